"""Asking a project a question by its name."""

from importlib import import_module
from typing import Any

from ..project import Project
from .answer import Answer, Run

_VIEWS = {"best": "fit.best", "what_if": "effect.by_graph"}
"""The questions that are a further view of another, and lie within its folder."""


def ask(question: str, project: Project, run: Run) -> Answer[Any]:
    """Each of `ANALYSES` is answered by `NAME_answer` in its folder's `answer.py`, loaded only when asked."""
    module = import_module(f".{_VIEWS.get(question, question)}.answer", __package__)
    return getattr(module, f"{question}_answer")(project, run)
