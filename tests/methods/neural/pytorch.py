"""Tests take PyTorch from here. Without it they skip, except in CI, where they must run."""

import os

import pytest

if os.environ.get("CI"):
    import torch
else:
    torch = pytest.importorskip("torch", reason="PyTorch is not installed: python start.py add neural")

CPU = torch.device("cpu")
