"""Bringing the `project.json` of an earlier format version up to the current one, a version at a time.

A step works on plain JSON and names its values itself, so it does not change when the settings classes do.
"""

from collections.abc import Callable
from typing import Any

Json = dict[str, Any]

_DEFAULTS_1: dict[str, Json] = {
    "reading": {"keep_all_rows": False, "merge_spellings": False},
    "preparation": {"lags": [1]},
    "remedies": {"lags": [1]},
    "fit": {"basis": "polynomial", "method": "bayes", "width": 1.0, "categories": []},
    "causes": {"method": "auto", "resamples": 200, "seed": 0},
    "what_if": {"level": 0.95},
    "panel": {"across": False, "combine": "sum", "absent": "missing"},
    "forecast": {"horizon": 12, "method": "auto", "level": 0.8, "seed": 0},
}
"""What a key that was left out meant in version 1."""
_QUESTIONS_1 = ("fit", "causes", "what_if", "forecast")
_DETAIL = 0
_CAVEAT = 2


def _from_version_1(document: Json) -> Json:
    choices = document["choices"]
    for entry, defaults in _DEFAULTS_1.items():
        if choices.get(entry) is not None:
            choices[entry] = defaults | choices[entry]
    report = choices.get("report", {})
    asked = {
        *(report.get("sections") or ()),
        *(name for name in _QUESTIONS_1 if choices.get(name) is not None),
    }
    if asked & {"causes", "what_if"}:  # Its graphs were of numbers alone, with straight links and no roles.
        choices["causes"] = (choices.get("causes") or {}) | {"plain": True}
    if "forecast" in asked:  # Its forecasts knew only their own past.
        choices["plan"] = {"holidays": None, "calendar": False, "drivers": []}
    if (sections := report.pop("sections", None)) is not None:
        settings = {entry: value for entry, value in choices.items() if entry not in ("reading", "report")}
        report["pins"] = [
            {"question": name, "choices": settings} for name in _QUESTIONS_1 if name in sections
        ]
    if table := document["table"]:
        doubts = table.pop("doubts")
        table["notes"] = [
            {"text": text, "kind": "reading", "weight": _CAVEAT if text in doubts else _DETAIL}
            for text in table["notes"]
        ]
    return document


_STEPS: dict[int, Callable[[Json], Json]] = {1: _from_version_1}
FIRST_VERSION = min(_STEPS)
FORMAT_VERSION = max(_STEPS) + 1


def migrated(document: Json) -> Json:
    for version in range(document["version"], FORMAT_VERSION):
        document = _STEPS[version](document) | {"version": version + 1}
    return document
