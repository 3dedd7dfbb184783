"""None of these needs PyTorch."""

import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from core.methods.neural import support
from core.questions.forecast.settings import ForecastSettings
from core.samples import open_sample
from tests.pages.driver import open_page, words

ROOT = Path(__file__).resolve().parents[3]


@pytest.fixture
def no_torch(monkeypatch):
    monkeypatch.setattr(support, "find_spec", lambda name: None)


def python(code):
    setup = "import sys, numpy as np, pandas as pd; from core import backtest, forecast\n"
    setup += "panel = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 3)))\n"
    return subprocess.run([sys.executable, "-c", setup + code], cwd=ROOT, capture_output=True, text=True)


def test_pytorch_loads_only_when_asked_for_and_all_else_works_without_it():
    done = python(
        "print(sorted(backtest(panel, 3, windows=1).leaderboard.index), 'torch' in sys.modules)\n"
        "sys.modules['torch'] = None\n"
        "forecast(panel, 3, 'lstnet')"
    )
    assert "'auto'" in done.stdout and "lstnet" not in done.stdout, done.stderr
    assert done.stdout.split()[-1] == "False"
    assert "InputError: LSTNet needs PyTorch" in done.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="the quoting is that of a POSIX shell")
def test_the_command_suits_how_whycast_was_started(no_torch, monkeypatch, tmp_path):
    environment = tmp_path / "my files" / ".venv"
    environment.mkdir(parents=True)
    monkeypatch.setattr(support, "_HOME", environment.parent)
    monkeypatch.setattr(sys, "prefix", str(environment))
    monkeypatch.setattr(sys, "executable", str(environment / "python"))
    assert shlex.split(support.install_command()) == [sys.executable, "-m", "pip", "install", "torch"]
    (environment / "requirements.installed").touch()
    assert support.install_command() == "python start.py add neural"


def test_the_page_gives_the_command(no_torch):
    app = open_page("forecast", open_sample("employment"), forecast=ForecastSettings(24, "deepglo"))
    assert "needs PyTorch" in words(app)
    assert [code.value for code in app.code] == [support.install_command()]


def test_only_a_short_history_is_called_short():
    assert "only 120 steps" in support.outlook(120)
    assert "only" not in support.outlook(20_000)
