"""Every question that a project can be asked."""

from collections.abc import Callable
from typing import Any

from ..project import ANALYSES, Choices, Project
from .answer import Answer, Run
from .causes import causes_answer
from .fit import fit_answer
from .forecast import forecast_answer
from .what_if import what_if_answer

QUESTIONS: dict[str, Callable[[Project, Run], Answer[Any]]] = {
    "fit": fit_answer,
    "causes": causes_answer,
    "what_if": what_if_answer,
    "forecast": forecast_answer,
}


def chosen_analyses(choices: Choices) -> list[str]:
    if choices.report.sections is None:
        return [key for key in ANALYSES if getattr(choices, key) is not None]
    return [key for key in ANALYSES if key in choices.report.sections]
