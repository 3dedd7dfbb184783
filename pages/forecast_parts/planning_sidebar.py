"""The Forecast page's choice of holidays and drivers."""

from dataclasses import replace

import streamlit as st

from core.questions.forecast.planning import plan_settings, possible_drivers
from core.questions.forecast.regressors.settings import AUTO, COMMON, MAX_DRIVERS, PlanSettings
from core.questions.panel import ready_panel
from core.questions.table import ReadyTable
from core.tables.time.holiday_calendars import countries, regions
from core.tables.time.settings import PanelSettings
from pages.widgets import controls, state


def plan_controls(table: ReadyTable, layout: PanelSettings) -> PlanSettings:
    ready = ready_panel(table, layout)
    saved = table.project.choices.plan or PlanSettings()
    start = plan_settings(table, ready).drivers or ()
    possible = possible_drivers(table, layout)
    is_dated = ready.panel.frame.index.dtype.kind == "M"
    with st.expander("Holidays and drivers", expanded=True, icon=":material/event:"):
        holidays = _holidays(saved.holidays) if is_dated else saved.holidays and AUTO
        drivers = controls.choose_many(
            "Drivers",
            possible,
            start,
            key=f"plan-drivers-{hash(layout.columns_used)}",
            placeholder="None" if possible else "No other column changes over time",
            disabled=not possible,
            max_selections=MAX_DRIVERS,
            help="Columns that the forecast should follow, such as a price, a promotion or the weather. Give "
            "their future values in rows whose outcome is blank, or under Plans.",
        )
        calendar = saved.calendar
        if is_dated:
            calendar = st.toggle(
                "Other calendar effects",
                calendar,
                key=state.key("plan-calendar"),
                help="The time of year, the day of the month, and how many working days a month has. Each is "
                "used only if it improves past trials.",
            )
    # Until the visitor chooses others, the drivers go on following the table's future rows.
    is_proposed = saved.drivers is None and drivers == start
    settings = replace(saved, holidays=holidays, calendar=calendar, drivers=None if is_proposed else drivers)
    if settings != saved:
        state.remember(plan=settings)
    return settings


def _holidays(start: str | None) -> str | None:
    names = {AUTO: "Automatic", "": "None", COMMON: "Only the year’s end and feasts", **countries()}
    country = controls.choose(
        "Holidays",
        list(names),
        (start or "").partition("-")[0],
        key="plan-country",
        names=names.__getitem__,
        help="Automatic looks for the country whose holidays best explain the history. Type to search.",
    )
    if country in (AUTO, "", COMMON) or not regions(country):
        return country or None
    local = {country: "The whole country"} | {
        f"{country}-{code}": name for code, name in regions(country).items()
    }
    return controls.choose(
        "State or region",
        list(local),
        start,
        key=f"plan-region-{country}",
        names=local.__getitem__,
        help="Some holidays are kept in only part of a country.",
    )
