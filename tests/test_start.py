"""The launcher, `start.py`."""

import os
import shutil
import subprocess
import sys
import zipfile

import pytest

import start


def test_a_library_with_no_build_is_named_and_not_blamed_on_the_connection(tmp_path, monkeypatch):
    (tmp_path / "wanted.txt").write_text("--no-index\nllvmlite==0.0.1\n")
    for name, value in {"HOME": tmp_path, "VENV": tmp_path, "PYTHON": sys.executable}.items():
        monkeypatch.setattr(start, name, value)
    with pytest.raises(SystemExit, match="llvmlite has no build for Python 3") as stop:
        start.install("wanted.txt", "a library")
    assert "connection" not in stop.value.code
    assert not list(tmp_path.glob("*.installed"))


def test_a_lost_connection_is_told_from_a_missing_build():
    errors = (
        "Retrying after connection broken by 'NewConnectionError'\nNo matching distribution found for numba"
    )
    assert "Check the connection" in start.why_it_failed(errors)


def write_wheel(folder, name, version):
    info = f"{name}-{version}.dist-info"
    with zipfile.ZipFile(folder / f"{name}-{version}-py3-none-any.whl", "w") as wheel:
        wheel.writestr(f"{name}.py", f"__version__ = {version!r}")
        wheel.writestr(f"{info}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n")
        wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        wheel.writestr(f"{info}/RECORD", "")


def test_adding_neural_makes_the_environment_and_installs_the_pinned_pytorch_once(tmp_path):
    """In a copy of the launcher, whose pip sees only a folder of small wheels in place of the real ones."""
    shutil.copy(start.__file__, tmp_path)
    shutil.copytree(start.HOME / "requirements", tmp_path / "requirements")
    (tmp_path / "requirements.txt").write_text("library==1.0\n")
    (tmp_path / "s.py").write_text("import library, torch\nprint(torch.__version__)")
    pinned = (tmp_path / "requirements/neural.txt").read_text().strip().removeprefix("torch==")
    for name, version in (("library", "1.0"), ("torch", pinned), ("torch", "99.0")):
        write_wheel(tmp_path, name, version)
    env = os.environ | {"PIP_CONFIG_FILE": os.devnull, "PIP_NO_INDEX": "1", "PIP_FIND_LINKS": "."}

    def launch(*arguments):
        command = [sys.executable, "start.py", *arguments]
        return subprocess.check_output(command, cwd=tmp_path, env=env, text=True)

    assert "Installing the neural extra" in launch("add", "neural")
    assert launch("script", "s.py").strip() == pinned
    assert launch("add", "neural") == ""


def test_an_unknown_extra_is_refused():
    with pytest.raises(SystemExit, match="neural or dask"):
        start.main(["add", "torch"])


@pytest.mark.skipif(
    not list(start.VENV.glob("requirements.installed")), reason="start.py has not made this environment"
)
class TestInItsOwnEnvironment:
    def test_a_script_runs_from_any_folder(self, tmp_path):
        (tmp_path / "table.csv").write_text("a,b\n1,2\n3,4\n")
        (tmp_path / "s.py").write_text(
            "from core import read_table\nprint(read_table('table.csv').frame.b.sum())"
        )
        command = [sys.executable, start.__file__, "script", "s.py"]
        assert subprocess.check_output(command, cwd=tmp_path, text=True).split()[-1] == "6"

    @pytest.mark.skipif(os.name == "nt", reason="Windows has no such signal")
    def test_a_signal_to_stop_reaches_the_server(self):
        import psutil

        from .browser.driver import serving

        before = set(psutil.Process().children())
        with serving([sys.executable, start.__file__]):
            (launcher,) = set(psutil.Process().children()) - before
            family = [launcher, *launcher.children(recursive=True)]
            launcher.terminate()
            assert psutil.wait_procs(family, timeout=120)[1] == []
