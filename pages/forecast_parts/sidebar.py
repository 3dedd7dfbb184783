"""The Forecast page's settings."""

import re
from dataclasses import replace
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.errors import InputError
from core.questions.forecast.engine.running import METHODS
from core.questions.forecast.planning import plan_settings, possible_drivers
from core.questions.forecast.settings import (
    AUTO,
    COMMON,
    MAX_DRIVERS,
    MAX_HORIZON,
    MAX_LAGS,
    MAX_RANK,
    METHOD_NAMES,
    PENALTIES,
    ForecastSettings,
    PlanSettings,
)
from core.questions.panel import ready_panel
from core.questions.table import ReadyTable
from core.settings import MAX_SEED
from core.tables.roles import Roles
from core.tables.time.holiday_calendars import countries, place_name, regions
from core.tables.time.settings import PanelSettings
from core.words import capitalised, exact_percent, quoted
from pages.widgets import controls, state

_PENALTIES = {
    "lambda_f": ("Penalty on loadings", "Higher makes the series follow the patterns more cautiously."),
    "lambda_x": (
        "Penalty on irregular patterns",
        "Higher holds each pattern closer to its own autoregression.",
    ),
    "lambda_w": ("Penalty on lag weights", "Higher makes the patterns fade sooner towards their average."),
}


def starting_point(saved: ForecastSettings | None, proposal: ForecastSettings, unit: str) -> ForecastSettings:
    """The saved settings, less those counted in periods if the visitor has just changed the period."""
    key = state.key("forecast-unit")
    before = st.session_state.get(key, unit)
    st.session_state[key] = unit
    if saved is not None and unit != before:
        return replace(saved, horizon=proposal.horizon, seasons=None, lags=None)
    return saved or proposal


def forecast_controls(
    start: ForecastSettings, unit: str, main: DeltaGenerator, advanced: DeltaGenerator
) -> ForecastSettings:
    with main:
        horizon = st.number_input(
            f"{capitalised(unit)}s ahead",
            1,
            MAX_HORIZON,
            start.horizon,
            key=state.key(f"forecast-horizon-{unit}"),
            help="How far to look ahead. The further, the less sure.",
        )
        method = controls.choose(
            "Method",
            {name: METHOD_NAMES[name] for name in METHODS},
            start.method,
            key="forecast-method",
            help="The blend tries several methods on your own history, and trusts each as far as it earned.",
        )
        level = controls.choose(
            "Band holds",
            sorted({0.5, 0.8, 0.9, 0.95, 0.99, start.level}),
            start.level,
            key="forecast-level",
            format_func=lambda level: f"{exact_percent(level)} of outcomes",
            help="A band that holds more of what may happen is wider.",
        )
    with advanced.expander("Advanced", expanded=method == "trmf", icon=":material/tune:"):
        seasons = _periods_box(
            "Season lengths",
            start.seasons,
            unit,
            f"In {unit}s, such as 7, 364. Type none for no season. Left empty, they are found in the data.",
        )
        st.caption("For the blend and TRMF, also when they are ranked under Accuracy:")
        trmf = _trmf_controls(start, unit)
        seed = start.seed
        if METHODS[method].slow:
            hint = "Another seed trains the network from another random start."
            seed = st.number_input("Seed", 0, MAX_SEED, seed, key=state.key("forecast-seed"), help=hint)
    trmf["lags"] = _periods("Lags", trmf["lags"])
    return ForecastSettings(horizon, method, level, seed, _periods("Season lengths", seasons), **trmf)


def _trmf_controls(start: ForecastSettings, unit: str) -> dict[str, Any]:
    def number(name: str, label: str, hint: str, limits: tuple[Any, Any], **extra: Any) -> Any:
        # With no starting value the box can be emptied, so a saved one goes in through the widget's state.
        key = state.key(f"forecast-{name}")
        st.session_state.setdefault(key, getattr(start, name))
        return st.number_input(label, *limits, None, key=key, help=hint, placeholder="Automatic", **extra)

    return {
        "rank": number("rank", "Shared patterns (rank)", "How many patterns TRMF looks for.", (1, MAX_RANK)),
        "lags": _periods_box(
            "Lags", start.lags, unit, "The earlier periods that predict a pattern, such as 1-3, 12."
        ),
        **{
            name: number(name, *words, PENALTIES, step=1.0, format="%g") for name, words in _PENALTIES.items()
        },
    }


def _periods_box(label: str, start: tuple[int, ...] | None, unit: str, hint: str) -> str:
    text = "" if start is None else ", ".join(map(str, start)) or "none"
    return st.text_input(
        label, text, key=state.key(f"forecast-{label}-{unit}"), help=hint, placeholder="Automatic"
    )


def _periods(label: str, text: str) -> tuple[int, ...] | None:
    """ "1-3, 12" is (1, 2, 3, 12)."""
    if text.strip().lower() in ("", "none"):
        return () if text.strip() else None
    periods: list[int] = []
    for word in re.split(r"[,;\s]+", re.sub(r"\s*[-–]\s*", "-", text.strip(" ,;"))):
        match = re.fullmatch(r"(\d{1,6})(?:-(\d{1,6}))?", word)
        run = range(int(match[1]), int(match[2] or match[1]) + 1) if match else range(0)
        if not run:
            raise InputError(
                f"{quoted(word)} cannot be read under {quoted(label)}. Type whole numbers, such as 1-3, 12."
            )
        periods += run[: MAX_LAGS + 1]
    return tuple(periods)


def plan_controls(table: ReadyTable, layout: PanelSettings) -> PlanSettings:
    ready = ready_panel(table, layout)
    saved = table.project.choices.plan or PlanSettings()
    start = plan_settings(table, ready).drivers or ()
    possible = possible_drivers(table, layout)
    is_dated = ready.panel.frame.index.dtype.kind == "M"
    with st.expander("Holidays and drivers", expanded=True, icon=":material/event:"):
        holidays = _holidays(saved.holidays, table.stated) if is_dated else saved.holidays and AUTO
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


def _holidays(start: str | None, roles: Roles) -> str | None:
    names = {AUTO: "Automatic", "": "None", COMMON: "Only the year’s end and feasts", **countries()}
    country = controls.choose(
        "Holidays",
        names,
        (start or "").partition("-")[0],
        key="plan-country",
        help="Automatic looks for the country whose holidays best explain the history. Type to search.",
    )
    if country in (AUTO, "", COMMON) or not regions(country):
        return country or None
    said = roles.place(country)
    local = {country: "The whole country" if said == country else place_name(str(said))} | {
        f"{country}-{code}": name for code, name in regions(country).items()
    }
    tip = "Some holidays are kept in only part of a country."
    return controls.choose("State or region", local, start, key=f"plan-region-{country}", help=tip)
