"""The controls that say how a table is arranged in time."""

from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from core.errors import InputError
from core.settings import arguments
from core.tables.time.panel import build_panel, propose_panel
from core.tables.time.settings import Absent, Combine, PanelSettings
from core.tables.time.timeline import Timeline
from pages.widgets import controls, jobs, state

_LAYOUTS = {"column": "In a column", "across": "Across the top", "rows": "No dates: one step per row"}
_PERIODS: dict[Any, str] = {
    "": "As in the table",
    "hour": "Hours",
    "day": "Days",
    "week": "Weeks",
    "month": "Months",
    "quarter": "Quarters",
    "year": "Years",
}
_COMBINE: dict[Combine, str] = {"sum": "Add them up", "mean": "Average them"}
_ABSENT: dict[Absent, str] = {"missing": "Missing: not known", "zero": "Zero: nothing happened"}


def panel_controls(work: state.Workspace) -> tuple[pd.DataFrame, tuple[str, ...]]:
    """Draw the controls, remember them in the project, and give the panel with its notes."""
    # Always asked for: a job takes a place on the page, and one that came and went would shift the controls.
    start, proposal = work.choices.panel, jobs.run("Looking for the dates", propose_panel, work.frame)
    if start is None or not set(start.columns_used) <= set(work.frame.columns):
        start = proposal
    with st.expander("Dates and series", expanded=start.time is None, icon=":material/calendar_month:"):
        settings = _layout(work.frame, start)
        period = st.container()
        settings = replace(
            settings,
            combine=controls.choose(
                "Rows of the same period",
                list(_COMBINE),
                start.combine,
                key="panel-combine",
                names=_COMBINE.__getitem__,
                help="Add up amounts, such as sales. Average levels, such as prices or temperatures.",
            ),
            absent=controls.choose(
                "A period without a value is",
                list(_ABSENT),
                start.absent,
                key="panel-absent",
                names=_ABSENT.__getitem__,
                help="A list of sales often has no row for a day on which nothing was sold: that is a zero.",
            ),
        )
    state.remember(panel=settings)
    if settings.time is None:
        raise InputError(
            "A forecast needs to know the time of each row, and no time column is chosen. Under “Dates and "
            "series”, choose one, or say that each row is one step. If your dates were read as text, set "
            "their type on the Data page."
        )
    with period:
        try:
            timeline: Timeline | None = _build("Arranging the table by time", work.frame, settings)
        except InputError:
            timeline = None  # A longer period may be the remedy. If it is not, the error comes again below.
        chosen: Any = controls.choose(
            "Periods",
            ["", *timeline.coarser] if timeline else list(_PERIODS),
            start.period,
            key="panel-period",
            names=_PERIODS.__getitem__,
            help="Gather the rows into longer periods, such as days into months.",
        )
    if chosen or timeline is None:
        settings = replace(settings, period=chosen or None)
        state.remember(panel=settings)
        timeline = _build("Gathering the periods", work.frame, settings)
    return timeline.frame, timeline.notes


def _build(label: str, frame: pd.DataFrame, settings: PanelSettings) -> Timeline:
    return jobs.run(label, build_panel, frame, **arguments(settings))


def _layout(frame: pd.DataFrame, start: PanelSettings) -> PanelSettings:
    headers = jobs.run("Looking at the column names", frame)
    layout = controls.choose(
        "Where the dates are",
        [key for key in _LAYOUTS if key != "across" or headers],
        "across" if start.across else "rows" if start.time == () else "column",
        key="panel-layout",
        names=_LAYOUTS.__getitem__,
        help="In most tables each row has a date. In some, the dates are the column names.",
    )
    across = layout == "across"
    columns = list(frame.columns.difference(headers if across else [], sort=False))
    time = (start.time or ()) if across and start.across else ()
    if layout == "column":
        time = controls.choose_many(
            "Time column",
            columns,
            start.time or (),
            key="panel-time",
            placeholder="Choose the dates",
            help="A column of dates or step numbers, or several that make a date, such as year and week.",
        )
    series: tuple[str, ...] = ()
    if layout != "rows":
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
        help="The numbers to forecast. Row counters and IDs are left out unless you choose them here.",
    )
    return PanelSettings(time if time or layout == "rows" else None, series, value)
