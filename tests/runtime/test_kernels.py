"""The one use of numba that its manual does not promise: naming a cache file by `__qualname__`."""

import os
import subprocess
import sys

import numba

from core.runtime.kernels import kernel

from ..browser.driver import ROOT

HELPER = "from core.runtime.kernels import kernel\n@kernel()\ndef step(x):\n    return x + {}\n"
CALLER = "from helper import kernel, step\n@kernel()\ndef twice(x):\n    return 2 * step(x)\n"


def test_a_cache_is_named_by_its_module_and_follows_an_edit_of_a_helper(tmp_path):
    (tmp_path / "caller.py").write_text(CALLER)
    for added in (1, 20):
        (tmp_path / "helper.py").write_text(HELPER.format(added))
        code = f"from caller import twice; assert twice(0) == {2 * added}"
        env = os.environ | {"PYTHONPATH": str(ROOT), "NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        subprocess.run([sys.executable, "-c", code], cwd=tmp_path, env=env, check=True)
    assert list(tmp_path.rglob("caller.caller.twice*.nbi"))


def test_a_kernel_runs_where_no_cache_can_be_written(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "file" / "folder"))
    monkeypatch.setattr(numba.config, "CACHE_LOCATOR_CLASSES", "UserProvidedCacheLocator")

    @kernel()
    def double(x):
        return 2 * x

    assert double(21) == 42
