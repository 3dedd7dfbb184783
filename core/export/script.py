"""The code behind the clicks: a script on the public API that gives an analysis's numbers again."""

from dataclasses import is_dataclass
from typing import Any

import numpy as np

from ..project import ANALYSES, Project
from ..settings import given
from ..tables.settings import Preparation
from ..version import VERSION

_WIDTH = 96

# For each analysis, its calls as (result, function, first argument, field of `Choices`), and what to print.
_GRAPH = ("graph", "discover", "frame", "causes")
_RECIPES = {
    "fit": ([("fit", "fit_curve", "frame", "fit")], ["fit.weights", "fit.noise_variance"]),
    "causes": ([_GRAPH], ["graph.order", "graph.edges.to_string()"]),
    "what_if": (
        [_GRAPH, ("result", "what_if", "graph", "what_if")],
        [
            "result.effect.estimate, result.effect.lower, result.effect.upper",
            "result.drivers",
            "result.scenario",
        ],
    ),
    "forecast": (
        [("panel", "to_panel", "frame", "panel"), ("result", "forecast", "panel", "forecast")],
        ["result.mean", "result.lower", "result.upper", "result.total"],
    ),
}


def script(project: Project, key: str) -> str:
    """The script of one of `ANALYSES`, which has its settings. Users' text appears only in strings."""
    calls, printed = _RECIPES[key]
    calls = [
        ("table", "read_table", repr(project.require_dataset().name), "reading"),
        ("frame", "prepare", "table.frame", "preparation"),
        *calls,
    ]
    if _GRAPH in calls and project.choices.remedies != Preparation():
        calls.insert(2, ("frame", "prepare", "frame", "remedies"))
    names: set[str] = set()
    lines = []
    for result, function, first, field in calls:
        names.add(function)
        words = [first, *_keywords(getattr(project.choices, field), names)]
        start, end = f"{result} = {function}(", ").frame" if function == "prepare" else ")"
        line = start + ", ".join(words) + end
        lines += [line] if len(line) <= _WIDTH else [start, *(f"    {word}," for word in words), end]
    imports = ", ".join(sorted(names))
    return "\n".join(
        [
            f"# {ANALYSES[key]}, as set up in Whycast {VERSION}. Run it in the folder of the table's file.",
            "try:",
            f"    from whycast.core import {imports}",
            "except ModuleNotFoundError:  # Not installed: put this script in Whycast's own folder.",
            f"    from core import {imports}",
            "",
            *lines,
            "",
            *(f"print({value})" for value in printed),
            "",
        ]
    )


def _keywords(settings: Any, names: set[str]) -> list[str]:
    return [f"{name}={_literal(value, names)}" for name, value in given(settings).items()]


def _literal(value: Any, names: set[str]) -> str:
    """Python source for a setting. The classes that it needs are added to `names`."""
    if is_dataclass(value):
        names.add(name := type(value).__name__)
        return f"{name}({', '.join(_keywords(value, names))})"
    if isinstance(value, tuple):
        return f"[{', '.join(_literal(each, names) for each in value)}]"
    return repr(value.item() if isinstance(value, np.generic) else value)
