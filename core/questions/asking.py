"""Asking a question by its name: of a project, or of a plain table."""

from collections.abc import Mapping
from dataclasses import fields, replace
from importlib import import_module
from typing import Any, get_args, get_origin, get_type_hints

import pandas as pd

from ..errors import InputError
from ..project import ANALYSES, Choices, Dataset, Pin, Project
from ..settings import arguments, require_choice
from ..tables.reading.reader import Reading
from ..tables.roles import Roles
from ..tables.schema import as_table
from ..tables.settings import Filter
from ..tables.tidy import as_names, require_columns, require_unique_names
from ..tables.time.panels.building import with_time_column
from ..words import named, quoted
from .answer import Answer, Details, Run, remembering
from .asks import Ask, Unsettled, required_outcome
from .change.settings import Within
from .panel import proposed_settings
from .table import ReadyTable, ready_table

_VIEWS = {
    "shortlist": "drivers.shortlist",
    "best": "fit.best",
    "worth": "effect.worth",
    "what_if": "effect.by_graph",
    "odd": "change.odd",
}
"""The questions that are a further view of another, and lie within its folder."""
_RESTS_ON = {
    "shortlist": ("drivers",),
    "best": ("fit",),
    "worth": ("effect",),
    "source": ("causes",),
    "what_if": ("causes",),
    "forecast": ("panel", "plan"),
    "change": ("panel", "plan"),
    "odd": ("panel", "plan"),
    "impact": ("panel", "plan"),
}
"""The further entries of `Choices` that a question takes keywords for."""


def ask(question: str, project: Project, run: Run) -> Answer[Any]:
    """Each of `ANALYSES` is answered by `NAME_answer` in its folder's `answer.py`, loaded only when asked.

    Where that has to ask, it goes on under the reading that claims least, and the answer is graded open.
    """
    module = import_module(f".{_VIEWS.get(question, question)}.answer", __package__)
    asks: list[Ask] = []
    found = None
    while found is None and (not asks or asks[-1].meanwhile is not None):
        try:
            found = getattr(module, f"{question}_answer")(project, run)
        except Unsettled as unsettled:
            asks.append(replace(unsettled.ask, roles=(asks[0] if asks else unsettled.ask).roles))
            if unsettled.ask.meanwhile is not None:
                project = project.choose(roles=unsettled.ask.reply(unsettled.ask.meanwhile))
        except InputError:
            if not asks:
                raise
            break  # Another reply may leave something to answer.
    return found if found and not asks else _waiting(question, project, found, asks)


def _waiting(question: str, project: Project, found: Answer[Any] | None, asks: list[Ask]) -> Answer[Any]:
    if found is None:
        settings = {question: getattr(project.choices, question)}
        found = Answer(
            question=ANALYSES[question],
            headline="",
            chart=None,
            result=None,
            settings=settings,
            calls=(),
            printed=(),
        )
    found = replace(found, asks=tuple(asks))
    headline = next((each.headline for each in asks if each.headline), "")
    if found.headline and not headline:
        return found
    headline = headline or "The answer depends on how the numbers add up."
    return replace(found, headline=headline, chart=None, notes=(), checks=(), printed=(), elaborate=Details)


def replied(project: Project, ask: Ask, option: int) -> Project:
    """The project with the reply in its roles, and in those of the pins that were waiting for it."""

    def told(pin: Pin) -> Pin:
        roles = pin.choices.roles
        if roles is None or (ask.kind == "outcome" and roles.outcome is not None):
            return pin
        return replace(pin, choices=replace(pin.choices, roles=ask.stating(roles, option)))

    report = project.choices.report
    pins = report.pins and tuple(map(told, report.pins))
    return project.choose(roles=ask.reply(option), report=replace(report, pins=pins))


def answer(frame: pd.DataFrame, question: str, *, roles: Roles | None = None, **settings: Any) -> Answer[Any]:
    """What the page shows for a question: its headline, grade and notes, or what it must ask first.

    `roles` count as stated. The keywords are the question's settings, as a project file holds them.
    """
    require_choice("question", question, ANALYSES)
    table = with_time_column(as_table(frame), None)
    require_unique_names(table.frame)
    if roles is not None:
        if not isinstance(roles, Roles):
            raise InputError(f"The setting {quoted('roles')} needs a Roles(...), or None.")
        roles.check(table.frame)
        require_columns(table.frame, roles.measures)
    project = Project(Dataset("table", Reading(table.to_frame())), Choices(roles=roles))
    run = remembering()
    try:
        project = _with_settings(project, question, settings, run)
    except Unsettled as unsettled:  # The settings lack the outcome or the lever.
        return _waiting(question, project, None, [unsettled.ask])
    return ask(question, project, run)


def _with_settings(project: Project, question: str, given: Mapping[str, Any], run: Run) -> Project:
    """Each keyword goes to the first entry that has it. What an entry needs beside them is proposed."""
    left = {"move" if key == "compare" else key: value for key, value in given.items()}
    hints, entries = get_type_hints(Choices), {}
    for entry in (question, *_RESTS_ON.get(question, ())):
        kind = get_args(hints[entry])[0]
        if own := {
            each.name: _as_stored(left.pop(each.name), each.type)
            for each in fields(kind)
            if each.name in left
        }:
            entries[entry] = kind, own
    if left:
        raise InputError(f"The question {quoted(question)} has no setting {named(left, joiner='or')}.")
    for entry, (kind, own) in reversed(entries.items()):
        value = own.get("value") or entries.get(question, (None, {}))[1].get("value")
        table = ready_table(project, run)
        if entry == "best":
            own = import_module(".fit.best.answer", __package__).started_best(table, own)
        project = project.choose(**{entry: kind(**_started(entry, own, table, value) | own)})
    return project


def _started(entry: str, own: Mapping[str, Any], table: ReadyTable, value: Any) -> dict[str, Any]:
    """The settings that have no default of their own, as the page would propose them."""
    if entry == "panel":
        found = proposed_settings(table, value)
        unasked = {"value": found.value} if "time" in own else arguments(found)
        return unasked | ({"series": found.series} if as_names(own.get("time")) == found.time else {})
    if entry == "fit":
        target = own["target"] if "target" in own else required_outcome(table)
        return (
            {"target": target, "basis": "auto"}
            if "inputs" in own
            else arguments(import_module(".fit.answer", __package__).propose_fit(table, target))
        )
    if entry not in ("drivers", "effect", "what_if", "budget"):
        return {}
    outcome = own["outcome"] if "outcome" in own else required_outcome(table)
    if entry == "drivers":
        return {"outcome": outcome}
    if entry == "budget":
        return {
            "outcome": outcome,
            "levers": import_module(".budget.answer", __package__).likely_spends(table, outcome),
        }
    lever = "lever" if entry == "effect" else "cause"
    asks = import_module(".effect.asks", __package__)
    return {"outcome": outcome, lever: own.get(lever) or asks.required_lever(table, outcome)}


def _as_stored(value: Any, kind: Any) -> Any:
    """Settings hold tuples, where a caller may give one name, a list or a mapping."""
    several = [each for each in (kind, *get_args(kind)) if get_origin(each) is tuple]
    if value is None or not several or get_origin(kind) is dict or isinstance(value, Filter):
        return value
    if isinstance(value, Mapping):
        inner: Any = get_args(several[0])[0]
        return tuple(inner(key, str(each)) if inner is Within else (key, each) for key, each in value.items())
    return (
        (value, value)
        if get_args(several[0]) == (str, str) and not pd.api.types.is_list_like(value)
        else as_names(value)
    )
