import importlib
import sys
from dataclasses import replace

import pytest


@pytest.fixture(autouse=True)
def one_thread():
    """Two test processes, each with a thread for every core, would mostly wait for each other."""
    torch = sys.modules.get("torch")
    threads = torch and torch.get_num_threads()
    if torch:
        torch.set_num_threads(1)
    yield
    if torch:
        torch.set_num_threads(threads)


@pytest.fixture
def brief(monkeypatch):
    """Very little training, for the tests that are not about accuracy."""
    from .pytorch import torch  # noqa: F401

    for name in ("deepglo", "lstnet"):
        module = importlib.import_module(f"core.methods.neural.{name}")
        monkeypatch.setattr(module, "_SCHEDULE", replace(module._SCHEDULE, batches=3, rounds=3))
