"""The controls that say how a table is arranged in time."""

from dataclasses import replace
from typing import get_args

import pandas as pd
import streamlit as st

from core.errors import InputError
from core.questions.panel import proposed_settings, ready_panel
from core.tables.time.across import dated_columns
from core.tables.time.panels.panel import Panel
from core.tables.time.settings import PanelSettings, Period

from . import controls, jobs, state

_DATE_PLACES = {"column": "In a column", "across": "Across the top", "rows": "No dates: one step per row"}
_COMBINE: dict[str, str] = {"sum": "Add them up", "mean": "Average them"}
_ABSENT: dict[str, str] = {"missing": "Missing: not known", "zero": "Zero: nothing happened"}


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
        combine = controls.choose_or_none(
            "Rows of the same period",
            _COMBINE,
            start.combine,
            key="panel-combine",
            help="Automatic adds up amounts, such as sales, and averages levels, such as prices.",
        )
        absent = controls.choose_or_none(
            "A period without a value is",
            _ABSENT,
            start.absent,
            key="panel-absent",
            help="A list of sales often has no row for a day on which nothing was sold: that is a zero. "
            "Automatic tells from the table, and says so beside the answer.",
        )
    settings = replace(settings, combine=combine, absent=absent)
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
        period = controls.choose_or_none(
            "Periods",
            {name: f"{name.capitalize()}s" for name in (panel.coarser if panel else get_args(Period))},
            start.period,
            key="panel-period",
            none="As in the table",
            help="Gather the rows into longer periods, such as days into months.",
        )
    settings = replace(settings, period=period)
    # Until the visitor changes something, the panel goes on following the roles.
    state.remember(panel=None if work.choices.panel is None and settings == proposal else settings)
    return settings, ready_panel(work.table, settings).panel


def _column_controls(frame: pd.DataFrame, start: PanelSettings) -> PanelSettings:
    headers = jobs.run("Looking at the column names", dated_columns, frame)
    place = controls.choose(
        "Where the dates are",
        {key: name for key, name in _DATE_PLACES.items() if key != "across" or headers},
        "across" if start.across else "rows" if start.time == () else "column",
        key="panel-dates",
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
