"""The way in to the neural methods, and what can be said about them without loading PyTorch."""

import os
import shlex
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from ...errors import InputError
from ...runtime.progress import Progress, Step
from ...words import counted
from ..forecaster import Prediction, Task

FEWEST_STEPS = 36
_AMPLE_STEPS = 1_000
_HOME = Path(__file__).resolve().parents[3]


def predict_deepglo(history: np.ndarray, task: Task, progress: Progress) -> Prediction:
    _prepare("DeepGLO", history, progress)
    from .deepglo import deepglo

    return deepglo(history, task, progress)


def predict_lstnet(history: np.ndarray, task: Task, progress: Progress) -> Prediction:
    _prepare("LSTNet", history, progress)
    from .lstnet import lstnet

    return lstnet(history, task, progress)


def _prepare(name: str, history: np.ndarray, progress: Progress) -> None:
    if command := install_command():
        raise InputError(f"{name} needs PyTorch, which is not installed. To add it, run: {command}")
    steps = int((~np.isnan(history)).any(axis=1).sum())
    if steps < FEWEST_STEPS:
        raise InputError(
            f"{name} needs at least {FEWEST_STEPS} steps of history to learn from, and has only {steps}. "
            "Choose the automatic blend, which copes with a short history, or bring a longer table."
        )
    progress(Step(0.0, f"Setting up {name}"))


def install_command() -> str | None:
    """The one command that adds PyTorch to the Python that is running, or None if it is there."""
    if find_spec("torch"):
        return None
    environment = Path(sys.prefix).resolve()
    if environment == (_HOME / ".venv").resolve() and (environment / "requirements.installed").exists():
        return "python start.py add neural"
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    return join([sys.executable, "-m", "pip", "install", "torch"])


def outlook(steps: int) -> str:
    """What to expect of a neural method on a history of this length."""
    if steps < _AMPLE_STEPS:
        return (
            f"With only {counted(steps, 'step')} of history, a neural network is unlikely to beat the "
            "automatic blend. Its place on the leaderboard tells whether it does."
        )
    return (
        "A neural network is unlikely to beat the automatic blend on series that mostly follow a trend and "
        "seasons. Its place on the leaderboard tells whether it does."
    )
