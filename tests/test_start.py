"""The launcher, `start.py`."""

import os
import subprocess
import sys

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
