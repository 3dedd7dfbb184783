"""The controls that say how a table is arranged in time."""

from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from core.errors import InputError
from core.questions.panel import proposed_settings, ready_panel
from core.tables.time.across import dated_columns
from core.tables.time.panels.panel import Panel
from core.tables.time.settings import PanelSettings

from . import controls, jobs, state

_DATE_PLACES = {"column": "In a column", "across": "Across the top", "rows": "No dates: one step per row"}
_PERIODS: dict[Any, str] = {
    "": "As in the table",
    "hour": "Hours",
    "day": "Days",
    "week": "Weeks",
    "month": "Months",
    "quarter": "Quarters",
    "year": "Years",
}
_COMBINE: dict[Any, str] = {"": "Automatic", "sum": "Add them up", "mean": "Average them"}
_ABSENT: dict[Any, str] = {"": "Automatic", "missing": "Missing: not known", "zero": "Zero: nothing happened"}


def panel_controls(work: state.Workspace) -> tuple[PanelSettings, Panel]:
    """Draw the controls, and give their settings with the panel that those make."""
    # Always asked for: a job takes a place on the page, and one that came and went would shift the controls.
    proposal = proposed_settings(work.table)
    start = work.choices.panel
    if start is None or not set(start.columns_used) <= set(work.frame.columns):
        start = proposal
    with st.expander("Dates and series", expanded=start.time is None, icon=":material/calendar_month:"):
        settings = _column_controls(work.frame, start)
        period_slot = st.container()
        combine = controls.choose(
            "Rows of the same period",
            list(_COMBINE),
            start.combine,
            key="panel-combine",
            names=_COMBINE.__getitem__,
            help="Automatic adds up amounts, such as sales, and averages levels, such as prices.",
        )
        absent = controls.choose(
            "A period without a value is",
            list(_ABSENT),
            start.absent,
            key="panel-absent",
            names=_ABSENT.__getitem__,
            help="A list of sales often has no row for a day on which nothing was sold: that is a zero. "
            "Automatic tells from the table, and says so beside the answer.",
        )
    settings = replace(settings, combine=combine or None, absent=absent or None)
    if settings.time is None:
        raise InputError(
            "This page follows numbers over time, and no time column is chosen. If the rows are people or "
            "things, ask on the Drivers page instead. If they follow one another in time, say how under "
            "“Dates and series”. If your dates were read as text, set their type on the Data page."
        )
    with period_slot:
        try:
            panel: Panel | None = ready_panel(work.table, settings).panel
        except InputError:
            panel = None  # A longer period may be the remedy. If it is not, the error comes again below.
        period: Any = controls.choose(
            "Periods",
            ["", *panel.coarser] if panel else list(_PERIODS),
            start.period,
            key="panel-period",
            names=_PERIODS.__getitem__,
            help="Gather the rows into longer periods, such as days into months.",
        )
    settings = replace(settings, period=period or None)
    # Until the visitor changes something, the panel goes on following the roles.
    state.remember(panel=None if work.choices.panel is None and settings == proposal else settings)
    return settings, ready_panel(work.table, settings).panel


def _column_controls(frame: pd.DataFrame, start: PanelSettings) -> PanelSettings:
    headers = jobs.run("Looking at the column names", dated_columns, frame)
    place = controls.choose(
        "Where the dates are",
        [key for key in _DATE_PLACES if key != "across" or headers],
        "across" if start.across else "rows" if start.time == () else "column",
        key="panel-dates",
        names=_DATE_PLACES.__getitem__,
        help="In most tables each row has a date. In some, the dates are the column names.",
    )
    across = place == "across"
    columns = list(frame.columns.difference(headers if across else [], sort=False))
    time = (start.time or ()) if across and start.across else ()
    if place == "column":
        time = controls.choose_many(
            "Time column",
            columns,
            start.time or (),
            key="panel-time",
            placeholder="Choose the dates",
            help="A column of dates or step numbers, or several that make a date, such as year and week.",
        )
    series: tuple[str, ...] = ()
    if place != "rows":
        series = controls.choose_many(
            "One series for each",
            [name for name in columns if name not in time],
            start.series,
            key="panel-series",
            placeholder="Row" if across else "Column of numbers",
            help="If the rows belong to different shops or products, choose the columns that name them.",
        )
    if across:
        return PanelSettings(time, series, across=True)
    value = controls.choose_many(
        "Values",
        [name for name, dtype in frame.dtypes.items() if dtype.kind in "iufb" and name not in time + series],
        start.value,
        key="panel-value",
        placeholder="All columns of numbers",
        help="The numbers to follow over time. Row counters and IDs are left out unless chosen here.",
    )
    return PanelSettings(time if time or place == "rows" else None, series, value)
