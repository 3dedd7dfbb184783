"""The controls for what one column's values mean: its kind, order, blanks and far values."""

from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from core.project import Project
from core.tables.filters import labels
from core.tables.meanings import possible_kinds
from core.tables.measures import PLAIN_WORDS, OncePer, Ratio
from core.tables.roles import Roles
from core.tables.schema import Table
from core.tables.settings import ColumnKind, Preparation
from core.tables.tidy import number_columns
from core.tables.variables import KIND_WORDS, MEASURED, Variable
from pages.widgets import controls, show, state

_BLANKS = {False: "Unknown", True: "None"}
_FAR = {False: "Left out", True: "Kept"}


def meaning_controls(project: Project, table: Table, roles: Roles) -> None:
    """`table` has its meanings already."""
    start = project.choices.preparation
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.selectbox(
            "Change a column",
            table.frame.columns,
            None,
            key="meaning-column",
            placeholder="Choose a column",
            help=(
                "Set its kind or its order, say how it adds up or what its blanks "
                "mean, or keep its far values."
            ),
            width=240,
        )
        if name is None:
            return
        as_read = project.require_dataset().as_read
        as_read = as_read if name in as_read.schema else table
        steps = _blanks(as_read, name, _kind(table, as_read, name, start))
        if table.schema[name].kind in MEASURED:
            steps = _far_values(name, steps)
        if table.schema[name].kind in ("number", "duration"):
            _measure(project, table, name, roles)
    if steps == start:
        steps = _order(table.schema[name], start)
    if steps != start:
        state.switch(project.choose(preparation=steps))


def _said(steps: Preparation, said: ColumnKind) -> Preparation:
    return replace(steps, kinds=(*(each for each in steps.kinds if each.column != said.column), said))


def _kind(table: Table, as_read: Table, name: str, steps: Preparation) -> Preparation:
    current = table.schema[name].kind
    kind = controls.choose(
        "Kind",
        {kind: KIND_WORDS[kind] for each in (as_read, table) for kind in possible_kinds(each, name)},
        current,
        key=f"meaning-kind-{name}",
        help="Numbers that are only codes are a category. Words from low to high are an ordered scale. "
        "To make numbers or dates of text, change how the file is read.",
        width=165,
    )
    return steps if kind == current else _said(steps, ColumnKind(name, kind))


def _blanks(as_read: Table, name: str, steps: Preparation) -> Preparation:
    before = name in steps.blank_means_none
    none = controls.choose(
        "A blank means",
        _BLANKS,
        before,
        key=f"meaning-blank-{name}",
        help="None makes a blank 0, No, or a category of its own. Unknown leaves it missing.",
        disabled=as_read.schema[name].kind == "date" or not (before or as_read.frame[name].hasnans),
        width=165,
    )
    return replace(steps, blank_means_none=_listing(steps.blank_means_none, name, none))


def _far_values(name: str, steps: Preparation) -> Preparation:
    kept = controls.choose(
        "Far values are",
        _FAR,
        name in steps.keep_outliers,
        key=f"meaning-far-{name}",
        help="A value very far from all the others is taken for a slip or a code, and left out with a "
        "warning. Keep such values if they are real.",
        width=165,
    )
    return replace(steps, keep_outliers=_listing(steps.keep_outliers, name, kept))


def _measure(project: Project, table: Table, name: str, roles: Roles) -> None:
    stated = roles.measures.get(name)
    others = {column: each for column, each in roles.measures.items() if column != name}
    numbers = [each for each in number_columns(table.frame) if each != name]
    keys = [each for each in table.frame.columns if each != name and each not in numbers]
    ways: dict[Any, str] = {**PLAIN_WORDS}
    ways |= {"ratio": "One column over another"} if len(numbers) > 1 else {}
    ways |= {"once": "Once for each key, like an order's total"} if keys else {}
    chosen = controls.choose_or_none(
        "Over many rows it is",
        ways,
        "ratio" if isinstance(stated, Ratio) else "once" if isinstance(stated, OncePer) else stated,
        none="As the table shows",
        key=f"meaning-measure-{name}",
        help="Every total, average and forecast follows this.",
        width=260,
    )

    def column(label: str, options: list[str], start: object, help: str) -> Any:
        return controls.choose_or_none(
            label, options, start, none="Choose", key=f"meaning-{label}-{name}", help=help, width=165
        )

    if chosen == "ratio":
        above = column("Above", numbers, getattr(stated, "above", None), "For a click rate, the clicks.")
        below = column("Below", numbers, getattr(stated, "below", None), "For a click rate, the impressions.")
        chosen = Ratio(above, below) if above and below else stated
    elif chosen == "once":
        key = column("Key", keys, getattr(stated, "key", None), "For an order's total, the order's number.")
        chosen = OncePer(key) if key else stated
    if chosen != stated:
        state.switch(
            project.choose(roles=replace(roles, measures=others | ({name: chosen} if chosen else {})))
        )


def _listing(names: tuple[str, ...], name: str, wanted: bool) -> tuple[str, ...]:
    return tuple(each for each in dict.fromkeys((*names, name)) if wanted or each != name)


def _order(variable: Variable, steps: Preparation) -> Preparation:
    if variable.kind not in ("yes_no", "scale"):
        return steps
    levels = tuple(labels(pd.Series(variable.levels, dtype=object)))
    order = controls.choose_many(
        "From low to high" if variable.kind == "scale" else "No, then yes",
        levels,
        levels,
        key=f"meaning-order-{variable.name}",
        help="To move a value to the end, remove it and choose it again.",
        placeholder="Choose the lowest first",
    )
    if len(order) < len(levels):
        show.caption("The new order takes effect once every value is in it.")
    elif order != levels:
        return _said(steps, ColumnKind(variable.name, variable.kind, order))
    return steps
