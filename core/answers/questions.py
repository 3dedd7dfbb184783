"""Asking a project a question by its name."""

from importlib import import_module
from typing import Any

from ..project import Project
from .answer import Answer, Run


def ask(question: str, project: Project, run: Run) -> Answer[Any]:
    """Each of `ANALYSES` is answered by `NAME_answer` in `NAME.py`, which is loaded only when asked."""
    module = import_module(f".{question}", __package__)
    return getattr(module, f"{question}_answer")(project, run)
