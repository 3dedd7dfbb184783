"""Bringing the `project.json` of an earlier format version up to the current one, a version at a time.

A step works on plain JSON and names its values itself, so it does not change when the settings classes do.
What cannot be converted without the table's rows is listed by the step, and finished once they are there.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from ..errors import InputError
from ..project import Choices, Project
from ..questions.causes.selection import numbers_only
from ..settings import arguments
from ..tables.preparing import prepare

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
_QUESTIONS_2 = (
    "summary",
    "drivers",
    "fit",
    "best",
    "causes",
    "effect",
    "what_if",
    "forecast",
    "change",
    "impact",
)
_ON_THE_GRAPH = ("causes", "what_if")
_MOST_PINS_2 = 30
_UNFINISHED = "(unfinished)"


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
            {"question": name, "choices": deepcopy(settings)} for name in _QUESTIONS_1 if name in sections
        ]
    if table := document["table"]:
        doubts = table.pop("doubts")
        table["notes"] = [
            {"text": text, "kind": "reading", "weight": _CAVEAT if text in doubts else _DETAIL}
            for text in table["notes"]
        ]
    return document


@dataclass(frozen=True)
class _Unfinished:
    """What one set of choices still needs from its table."""

    pin: int | None
    """Its place among the pins. None stands for the pages' own choices."""
    numbers_only: bool
    """Its graph was of the columns of numbers, which are now listed."""
    centred_values: bool
    """Its what-if's values were distances from a centred column's average, and are now in its own units."""


def _from_version_2(document: Json) -> Json:
    """Version 2 could give the graph a second preparation, and deny it the roles. Only a pin now can."""
    choices = document["choices"]
    if _has_own_search(choices):
        _pin_the_search(choices)
    unfinished = [_converted(choices, None)]
    for place, pin in enumerate(choices.get("report", {}).get("pins") or ()):
        if pin["question"] in _ON_THE_GRAPH:
            _give_the_search_its_table(pin["choices"])
        unfinished.append(_converted(pin["choices"], place))
    return document | {_UNFINISHED: [each for each in unfinished if each.numbers_only or each.centred_values]}


def _is_plain(choices: Json) -> bool:
    return bool((choices.get("causes") or {}).get("plain"))


def _has_remedies(choices: Json) -> bool:
    remedies = choices.get("remedies", {})
    return any(steps for key, steps in remedies.items() if key not in ("lags", "time", "groups"))


def _has_own_search(choices: Json) -> bool:
    return _is_plain(choices) or _has_remedies(choices)


def _pin_the_search(choices: Json) -> None:
    """The pages will go on with the full search, so the report keeps the answers as they were."""
    report = choices.setdefault("report", {})
    settings = {entry: value for entry, value in choices.items() if entry not in ("reading", "report")}
    asked = [name for name in _QUESTIONS_2 if choices.get(name) is not None]
    pins = report.get("pins")
    if pins is not None:
        held = {
            pin["question"]
            for pin in pins
            if all(
                pin["choices"].get(key) == choices.get(key) for key in ("remedies", "causes", pin["question"])
            )
        }
        asked = [name for name in asked if name in _ON_THE_GRAPH and name not in held]
    pins = [*(pins or ()), *({"question": name, "choices": settings} for name in asked)]
    # Copied one by one, since each is converted in its own way.
    report["pins"] = [deepcopy(pin) for pin in pins[:_MOST_PINS_2]]


def _give_the_search_its_table(choices: Json) -> None:
    if _is_plain(choices):
        choices["roles"] = {}
    if _has_remedies(choices):
        choices["preparation"] = _as_one(choices.get("preparation", {}), choices.pop("remedies"))


def _as_one(first: Json, second: Json) -> Json:
    """Two preparations in one. The second names the columns as the first leaves them."""
    logged = {f"log of {name}": name for name in first.get("logs", ())}
    renamed = logged | {f"change in {new}": old for new, old in logged.items()}
    renamed |= {f"change in {name}": name for name in first.get("differences", ())}
    steps = dict(first)
    for key, further in second.items():
        if key in ("logs", "differences", "centre", "lagged", "leave_out"):
            # A lagged copy is changed along with the column that it copies.
            names = (renamed.get(name, name) for name in further if not _is_copy(name))
            steps[key] = list(dict.fromkeys([*first.get(key, ()), *names]))
        elif key in ("time", "groups"):
            steps[key] = further or first.get(key, [])
        elif key != "lags":
            steps[key] = [*first.get(key, ()), *further]
    lags = {lag for each in (first, second) if each.get("lagged") for lag in each.get("lags", [1])}
    return steps | {"lags": sorted(lags) or [1]}


def _is_copy(name: str) -> bool:
    return name.endswith((" step earlier)", " steps earlier)"))


def _converted(choices: Json, pin: int | None) -> _Unfinished:
    causes, what_if = choices.get("causes") or {}, choices.get("what_if") or {}
    if choices.get("effect"):
        choices["effect"]["design"] = "observed"
    if _has_remedies(choices):  # The columns and values that only they gave are gone.
        copied = bool(choices["remedies"].get("lagged"))
        known = causes.get("knowledge") or {}
        for part in ("forbidden", "required") if copied else ():
            known[part] = [arrow for arrow in known.get(part, ()) if not any(map(_is_copy, arrow))]
        if copied:
            known["tiers"] = [
                [name for name in tier if not _is_copy(name)] for tier in known.get("tiers", ())
            ]
            causes["columns"] = [name for name in causes.get("columns") or () if not _is_copy(name)] or None
        what_if["values"] = []
    numbers_only = _is_plain(choices) and choices.get("roles") == {} and causes.get("columns") is None
    centred = bool(what_if.get("values") and choices.get("preparation", {}).get("centre"))
    return _Unfinished(pin, numbers_only, centred and not what_if.get("uncentred"))


def _finished(unfinished: Sequence[_Unfinished], project: Project) -> Project:
    choices = project.choices
    for each in unfinished:
        pins = list(choices.report.pins or ())
        with suppress(InputError):  # Steps that fail are still stored, and their page says what is wrong.
            if each.pin is None:
                choices = _with_its_table(choices, each, project)
            else:
                pins[each.pin] = replace(
                    pins[each.pin], choices=_with_its_table(pins[each.pin].choices, each, project)
                )
                choices = replace(choices, report=replace(choices.report, pins=tuple(pins)))
    return replace(project, choices=choices)


def _with_its_table(choices: Choices, needs: _Unfinished, project: Project) -> Choices:
    table = prepare(project.require_dataset().as_read, **arguments(choices.preparation)).table
    if needs.numbers_only and (causes := choices.causes):
        choices = replace(choices, causes=replace(causes, columns=numbers_only(table, causes.knowledge)))
    if needs.centred_values and (asked := choices.what_if):
        origins = {name: table.schema[name].origin for name, _ in asked.values if name in table.schema}
        values = tuple((name, value + origins.get(name, 0.0)) for name, value in asked.values)
        choices = replace(choices, what_if=replace(asked, values=values))
    return choices


_STEPS: dict[int, Callable[[Json], Json]] = {1: _from_version_1, 2: _from_version_2}
FIRST_VERSION = min(_STEPS)
FORMAT_VERSION = max(_STEPS) + 1


def migrated(document: Json) -> tuple[Json, Callable[[Project], Project]]:
    """The document in the current version, and what finishes its project once that has a table."""
    document[_UNFINISHED] = ()
    for version in range(document["version"], FORMAT_VERSION):
        document = _STEPS[version](document) | {"version": version + 1}
    return document, partial(_finished, document.pop(_UNFINISHED))
