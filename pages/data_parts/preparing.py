"""The controls that make a table ready for analysis."""

from dataclasses import replace
from datetime import date
from typing import Any

import pandas as pd
import streamlit as st

from core.project import Project
from core.questions.table import stated_roles
from core.tables.filters import filter_choices
from core.tables.limits import MAX_LAG
from core.tables.profile import column_type
from core.tables.settings import Filter, Preparation
from core.tables.time.structure import is_series
from pages.widgets import controls, jobs, show, state

_STEPS = {
    "logs": ("Take logs of", "For amounts that grow by percentages, or span several powers of ten."),
    "differences": (
        "Take differences of",
        "Replaces each value by its change since the period before. Removes a trend.",
    ),
    "centre": (
        "Centre within groups",
        "Subtracts each group's average, so that big and small shops can be compared.",
    ),
    "lagged": ("Add earlier values of", "Adds lagged copies, for effects that come after a delay."),
}


def preparation_controls(project: Project, frame: pd.DataFrame) -> Preparation:
    start = project.choices.preparation
    columns = list(frame.columns)
    numbers = [name for name, dtype in frame.dtypes.items() if dtype.kind in "iufb"]

    def pick(field: str, label: str, options: list[Any], value: Any, help: str) -> tuple[Any, ...]:
        return controls.choose_many(
            label, options, value, key=f"prepare-{field}", help=help, placeholder="None"
        )

    narrowed = bool(start.filters or start.leave_out)
    with st.expander("Columns and rows", expanded=narrowed, icon=":material/filter_alt:"):
        leave_out = pick("out", "Leave out columns", columns, start.leave_out, "No analysis will see these.")
        before = {rule.column: rule for rule in start.filters}
        filtered = pick(
            "filters", "Filter rows by", columns, before, "Keep only some values, or a range of them."
        )
        filters = []
        for name in filtered:
            # A project made by a program may hold several filters on one column.
            for position, rule in enumerate(
                [each for each in start.filters if each.column == name] or [Filter(name)]
            ):
                with st.container(border=True):
                    filters.append(_filter(frame, rule, f"filter-{position}-{name}"))

    shaped = any(getattr(start, field) for field in _STEPS)
    with st.expander("Logs, differences and lags", expanded=shaped, icon=":material/function:"):
        steps: dict[str, Any] = {
            field: pick(field, label, numbers, getattr(start, field), help)
            for field, (label, help) in _STEPS.items()
        }
        if steps["lagged"]:
            lags = sorted({*range(1, 61), 168, 364, 365, MAX_LAG, *start.lags})
            steps["lags"] = pick(
                "lags", "Steps back", lags, start.lags, "One copy for each. A step is one period."
            )
        ordered = steps["differences"] or steps["lagged"]
        if ordered or steps["centre"]:
            roles = stated_roles(project, jobs.run)
            # Orders and other events have a time, yet several share it, so it does not put them in order.
            ordering = roles.time_columns if jobs.run("Checking the times", is_series, frame, roles) else ()
            steps["groups"] = pick(
                "groups",
                "Groups",
                columns,
                start.groups if start.differences or start.lagged or start.centre else roles.groups,
                "The columns that name a shop, a machine or the like. Each group is treated on its own.",
            )
            if ordered:
                steps["time"] = pick(
                    "time",
                    "In the order of",
                    columns,
                    start.time if start.differences or start.lagged else ordering,
                    "The time column. Without one, the rows are taken as they stand.",
                )
    return replace(start.meanings, filters=tuple(filters), leave_out=leave_out, **steps)


def _filter(frame: pd.DataFrame, start: Filter, key: str) -> Filter:
    """Every condition that the filter holds is on show, even one that does not suit the column's type."""
    column = frame[start.column]
    bounded = start.low is not None or start.high is not None
    listed = start.values is not None or (column.dtype.kind not in "biufmM" and not bounded)
    rule = start
    show.caption(f"{start.column}, in days" if column.dtype.kind == "m" else start.column)
    if listed:
        options = jobs.run("Listing the values", filter_choices, frame, start.column)
        chosen = tuple(map(str, start.values or ()))
        values = controls.choose_many(
            "Values",
            [*chosen, *options],
            chosen,
            key=f"{key}-values",
            format_func=lambda value: value or "(blank)",
            accept_new_options=True,
            placeholder="Any",
            help="The commonest values are listed. Type any other.",
        )
        rule = replace(rule, values=values or None)
    if bounded or not listed:
        low = _bound("From", start.low, column, f"{key}-From")
        rule = replace(rule, low=low, high=_bound("To", start.high, column, f"{key}-To"))
    exclude = st.checkbox(
        "Leave these rows out",
        start.exclude,
        key=state.key(f"{key}-exclude"),
        help="Otherwise only they are kept.",
    )
    return replace(rule, exclude=exclude)


def _bound(label: str, value: float | str | None, column: pd.Series, key: str) -> float | str | None:
    key = state.key(key)
    options: dict[str, Any] = {"key": key, "help": "This end is included. Leave it empty for no limit."}
    # A box that is given a starting `value` cannot be emptied, so that goes through its key.
    if column_type(column) == "date":
        first = pd.Timestamp(value).date() if isinstance(value, str) else None
        st.session_state.setdefault(key, first)
        day = st.date_input(label, None, date(1500, 1, 1), date(2500, 1, 1), **options)
        if day is None:
            return None
        return value if day == first else day.isoformat()
    st.session_state.setdefault(key, None if value is None or isinstance(value, str) else float(value))
    if column_type(column) == "number" and column.count():
        options["placeholder"] = f"{column.min() if label == 'From' else column.max():.10g}"
    return st.number_input(label, value=None, format="%.15g", **options)
