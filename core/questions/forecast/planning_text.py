"""Holidays, drivers, events and scenarios in words and tables."""

from collections.abc import Hashable, Sequence

import numpy as np
import pandas as pd

from ...tables.time.holiday_calendars import public_holidays
from ...tables.time.timeline import when
from ...words import amount, difference, listed, named, number, percent, quoted
from ..grading import Finding
from .backtesting import Backtest
from .checks import off
from .regressors.parts import LEVEL, Part
from .regressors.scenarios import Scenario
from .regressors.settings import Change, Event, Moment
from .result import Forecast
from .text import ahead, measure_of, subject_of, sums_over_time

PARTS_MEANING = (
    "The level is an ordinary period, without holidays and with each driver’s average effect. A driver’s "
    "part is an association in the history, not proof of cause."
)
_PART_WORDS = {"season": "the season", "holidays": "holidays", "calendar": "the calendar"}
_SLIGHT = 0.002
"""A part under this share of the level is not named."""
_TIE = 0.02


def parts_of(result: Forecast, series: Hashable | None) -> pd.DataFrame:
    """Future periods x parts, for one series or a total."""
    members = result.panel.members(series) & result.panel.running
    if not members.any():
        return pd.DataFrame()
    return pd.DataFrame(
        {part: each.loc[:, members].sum(axis="columns") for part, each in result.parts.items()}
    )


def parts_table(result: Forecast, series: Hashable | None) -> pd.DataFrame:
    parts = parts_of(result, series)
    names = [name if kind in (*_PART_WORDS, LEVEL[0]) else quoted(name) for kind, name in parts.columns]
    return parts.set_axis(names, axis="columns").assign(Forecast=parts.sum(axis="columns"))


def parts_sentence(result: Forecast, series: Hashable | None, period: int | None = None) -> str:
    """For one of the periods ahead or, with None, for all of them."""
    table = parts_of(result, series)
    if table.empty:
        return f"There is no forecast of {subject_of(result, series)} to split."
    measure = measure_of(result, series)
    unit = measure.variable.unit
    if period is not None:
        parts, span = table.iloc[period], f"For {period_name(result, period)}"
    elif sums_over_time(result, measure):
        parts, span = table.sum(), f"Over the next {ahead(len(table), result.unit)}"
    else:
        parts, span = table.mean(), f"In an average {result.unit} ahead"
    level = parts.pop(LEVEL)
    start = f"{span}, {subject_of(result, series)} is expected to be {amount(level + parts.sum(), unit)}"
    notable = parts[parts.abs() > _SLIGHT * abs(level)].sort_values(key=abs, ascending=False)
    if notable.empty:
        return f"{start}. That is simply its level."
    each = (
        f"{difference(size, unit, signed=True)} for {_part_words(part)}" for part, size in notable.items()
    )
    return f"{start}: a level of {amount(level, unit)}, with {listed(each, most=8)}."


def _part_words(part: Part) -> str:
    return _PART_WORDS.get(part[0], quoted(part[1]))


def period_name(result: Forecast, period: int) -> str:
    """With the holiday's name, if it is one."""
    stamp = result.mean.index[period]
    if result.holidays is None or "day" not in result.unit:
        return result.panel.when(stamp)
    holidays = public_holidays(result.holidays, range(stamp.year, stamp.year + 1))
    names = [name for day, name in holidays if day == stamp.date()]
    return f"{when(stamp)} ({names[0]})" if names else when(stamp)


def scenario_sentence(result: Forecast, other: Scenario, series: Hashable | None) -> str:
    measure = measure_of(result, series)
    count = len(other.path)
    in_all = sums_over_time(result, measure)
    start = f"Under {quoted(other.name)}, {subject_of(result, series)} would be"
    if other.lower == other.upper == 0:
        return f"{start} no different."
    size, low, high = (
        difference(each / (1 if in_all else count), measure.variable.unit, signed=signed)
        for each, signed in ((abs(other.difference), False), (other.lower, True), (other.upper, True))
    )
    base = other.path["base"].sum()
    share = f" ({percent(abs(other.difference) / base)})" if base > 0 and in_all else ""
    span = f"{'over' if in_all or count == 1 else 'on average over'} the next {ahead(count, result.unit)}"
    band = f"{100 * result.settings.level:g}% band"
    unsure = ", so it could go either way" if other.lower < 0 < other.upper else ""
    direction = "higher" if other.difference > 0 else "lower"
    return f"{start} {size}{share} {direction} {span}. The {band} is {low} to {high}{unsure}."


def scenarios_caption(result: Forecast, scenarios: Sequence[Scenario], series: Hashable | None) -> str:
    sentences = [scenario_sentence(result, each, series) for each in scenarios]
    return " ".join([*sentences, *dict.fromkeys(note for each in scenarios for note in each.notes)])


def scenarios_table(result: Forecast, scenarios: Sequence[Scenario]) -> pd.DataFrame:
    level = f"{100 * result.settings.level:g}% band"
    titles = ["Forecast", "Under the scenario", "Difference", f"Lower ({level})", f"Upper ({level})"]
    paths = {each.name: each.path.set_axis(titles, axis="columns") for each in scenarios}
    return pd.concat(paths, names=["Scenario"]).reset_index("Scenario")


def change_words(change: Change, unit: str = "step") -> str:
    """ "Price +5% from 1 Mar 2026"."""
    if change.how == "set":
        what = f"set to {change.amount if isinstance(change.amount, str) else number(change.amount, 6)}"
    else:
        what = amount(float(change.amount), "%" if change.how == "percent" else "", 6, signed=True)
    start = "" if change.start is None else f" from {_moment(change.start, unit)}"
    end = "" if change.end is None else f" to {_moment(change.end, unit)}"
    return f"{change.driver} {what}{start}{end}{_among(change.series)}"


def event_words(event: Event, unit: str = "step") -> str:
    end = "" if event.end in (None, event.start) else f" to {_moment(event.end, unit)}"
    yearly = ", every year" if event.yearly else ""
    stated = "" if event.percent is None else f", {amount(event.percent, '%', signed=True)}"
    return f"{event.name}: {_moment(event.start, unit)}{end}{yearly}{_among(event.series)}{stated}"


def _moment(moment: Moment | None, unit: str) -> str:
    return when(pd.Timestamp(moment) if isinstance(moment, str) else moment, unit)


def _among(series: tuple[str, ...]) -> str:
    return f" in {named(series, most=3)}" if series else ""


def adjustment_finding(test: Backtest) -> Finding | None:
    """The error with the effects and without. None if the backtest used none."""
    own = test.leaderboard[test.settings.method]
    if np.isnan(own) or np.isclose(own, test.unadjusted, rtol=1e-9, atol=0):
        return None
    title = "With and without holidays, drivers and events"
    text = f"With them it was off by {off(own)}; without, by {off(test.unadjusted)}."
    if own > test.unadjusted * (1 + _TIE):
        remedy = "These windows may have held few of the periods that they bear on. If not, switch them off."
        return Finding("caution", title, f"{text} Here they did harm.", remedy)
    return Finding("passed", title, text)


def effects_table(result: Forecast) -> pd.DataFrame:
    effects = result.effects.sort_values(["kept", "gain"], ascending=False)
    table = {
        "Effect": effects["effect"],
        "Used": np.where(effects["kept"], "Yes", "No"),
        # Adding zero turns a rounded −0.0 into 0.0.
        "Error saved (%)": (100 * effects["gain"].astype(float)).round(1) + 0.0,
    }
    return pd.DataFrame(table).reset_index(drop=True)
