"""Adding a calculated column, by clicks."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import date
from typing import Any

import pandas as pd
import streamlit as st

from core.errors import InputError
from core.project import Project
from core.tables.bands import round_edges
from core.tables.calculating import describe, with_calculation, with_inherited_role
from core.tables.filters import filter_choices
from core.tables.schema import Table
from core.tables.settings import ARITHMETIC, CONDITIONS, DATE_PARTS, Calculation
from core.tables.variables import Variable
from core.words import quoted, unquoted
from pages.widgets import controls, jobs, show, state

from . import carrying

_PREVIEW_ROWS = 5
_WAYS = ("Arithmetic", "Bands", "Part of a date", "Yes or no")


def calculator(project: Project, table: Table) -> None:
    way = st.radio(
        "Make a column by", _WAYS, horizontal=True, key="calculate-way", help="No formulas are needed."
    )
    build = dict(zip(_WAYS, (_arithmetic, _bands, _date_part, _condition), strict=True))[way]
    try:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            step = build(table.frame)
        if step is not None:
            _offer(project, table, step)
    except InputError as problem:
        show.info(str(problem))
    listing(project)


def _offer(project: Project, table: Table, step: Calculation) -> None:
    for earlier in project.choices.preparation.calculated:
        if earlier == replace(step, name=earlier.name):
            st.success(show.plain(f"Added, as {quoted(earlier.name)}."), icon=":material/check:")
            return
    suggested = unquoted(describe(step)).removeprefix("the ").removeprefix("whether ")
    if step.operation == "bands":
        suggested = f"{step.column} band"
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input(
            "Call it", key=state.key("calculate-name"), placeholder=suggested, help="Its name.", width=380
        )
        add = st.button("Add the column", type="primary", icon=":material/add:")
    step = replace(step, name=name.strip() or suggested)
    sources = list(dict.fromkeys(step.sources))
    preview = jobs.run("Calculating the column", with_calculation, table, step)[0].frame
    if add:
        steps, roles = project.choices.preparation, project.choices.roles
        steps = replace(steps, calculated=(*steps.calculated, step))
        state.switch(project.choose(preparation=steps, roles=roles and with_inherited_role(roles, step)))
    show.table(
        preview[[*sources, step.name]].head(_PREVIEW_ROWS), "The new column's first rows", width="content"
    )


def listing(project: Project) -> None:
    for step in project.choices.preparation.calculated:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button(
                "Remove",
                key=f"remove-{step.name}",
                on_click=_remove,
                args=(project, step),
                icon=":material/delete:",
                help="Removes whatever was made of it too.",
            )
            show.text(f"{quoted(step.name)} is {describe(step)}.")


def _remove(project: Project, step: Calculation) -> None:
    steps = project.choices.preparation
    steps = replace(steps, calculated=tuple(each for each in steps.calculated if each != step))
    choices = carrying.fitting(replace(project.choices, preparation=steps), project.require_dataset())
    state.load(replace(project, choices=choices))


def _pick(label: str, options: Iterable[Any], help: str, **extra: Any) -> Any:
    key = f"calculate-{st.session_state['calculate-way']}-{label}"
    return controls.choose(label, options, None, key=key, help=help, width=220, **extra)


def _column(frame: pd.DataFrame, dtypes: str, lacking: str) -> pd.Series:
    names = [name for name, dtype in frame.dtypes.items() if dtype.kind in dtypes]
    if not names:
        raise InputError(f"The table has no column of {lacking}.")
    return frame[_pick("Column", names, "What the new column is made from.")]


def _operand(frame: pd.DataFrame, column: pd.Series, *, condition: bool) -> dict[str, Any] | None:
    """The right-hand side: a column of the same sort or a fixed value, which a condition mostly has."""
    dated = column.dtype.kind == "M"
    others = [name for name, dtype in frame.dtypes.items() if dtype.kind in ("M" if dated else "biufm")]
    fixed = "(a date)" if dated else "(a number)"
    options = [name for name in others if name != column.name]
    options = [fixed, *options] if condition else [*options, column.name, *([] if dated else [fixed])]
    other = _pick("With", options, "Another column, or a value that you give.")
    if other != fixed:
        return {"other": other}
    if dated:
        day = st.date_input(
            "Date", None, date(1500, 1, 1), date(2500, 1, 1), help="The whole day.", width=160
        )
        return None if day is None else {"values": (day.isoformat(),)}
    number = st.number_input("Number", value=None, format="%g", help="The same in every row.", width=160)
    return None if number is None else {"values": (number,)}


def _arithmetic(frame: pd.DataFrame) -> Calculation | None:
    several_dates = sum(dtype.kind == "M" for dtype in frame.dtypes) > 1
    column = _column(frame, "biufmM" if several_dates else "biufm", "numbers")
    dated = column.dtype.kind == "M"
    operations = ["minus"] if dated else list(ARITHMETIC)
    operation = _pick("Operation", operations, "A date minus a date gives days.", format_func=ARITHMETIC.get)
    operand = _operand(frame, column, condition=False)
    return Calculation("new", column.name, operation, **operand) if operand else None


def _bands(frame: pd.DataFrame) -> Calculation | None:
    column = _column(frame, "iufm", "numbers")
    numbers = Variable(column.name).numbers(column)
    proposed = [f"{edge:.15g}" for edge in round_edges(numbers)]
    typed = controls.choose_many(
        "A new band starts at",
        proposed,
        proposed,
        key=f"calculate-edges-{column.name}",
        help="Type a number and press Enter to add one. Write decimals with a point.",
        accept_new_options=True,
    )
    edges = pd.to_numeric(pd.Series(typed, dtype="str"), errors="coerce")
    if edges.hasnans:
        raise InputError("Each band starts at a number, such as 20 or 2.5. Remove what is not one.")
    return (
        Calculation("new", column.name, "bands", values=tuple(sorted(map(float, edges)))) if typed else None
    )


def _date_part(frame: pd.DataFrame) -> Calculation:
    column = _column(frame, "M", "dates")
    part = _pick("Part", DATE_PARTS, "Weeks are numbered as in ISO 8601.")
    return Calculation("new", column.name, part)


def _condition(frame: pd.DataFrame) -> Calculation | None:
    column = frame[_pick("Column", list(frame.columns), "What the new column is made from.")]
    tests = list(CONDITIONS) if column.dtype.kind in "iufmM" else ["equals", "is_blank"]
    test = _pick(
        "Yes where it", tests, "In other rows it is No, or blank if unknown.", format_func=CONDITIONS.get
    )
    if test == "is_blank":
        return Calculation("new", column.name, test)
    if test != "equals":
        operand = _operand(frame, column, condition=True)
        return Calculation("new", column.name, test, **operand) if operand else None
    options = [value for value in jobs.run("Listing the values", filter_choices, frame, column.name) if value]
    values = controls.choose_many(
        "Any of", options, (), key=f"calculate-values-{column.name}", help="The values that count as yes."
    )
    return Calculation("new", column.name, test, values=values) if values else None
