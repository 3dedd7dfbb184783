"""A forecast in words: the headline, what was used, its parts and its scenarios."""

from collections.abc import Hashable, Sequence

import numpy as np
import pandas as pd

from ...tables.measures import Quantity
from ...tables.time.holiday_calendars import public_holidays
from ...tables.time.panels.panel import Subtotal, is_sum
from ...tables.time.timeline import when
from ...words import (
    FRACTION,
    amount,
    counted,
    difference,
    exact_percent,
    listed,
    named,
    number,
    percent,
    quoted,
)
from .comparison import Contribution, PastComparison, compare
from .regressors.adjustment import LEVEL, Part
from .result import Forecast
from .scenarios import Scenario
from .settings import METHOD_NAMES, Change, Event, Moment

_MEMBERS = {
    "trmf": "shared patterns (TRMF)",
    "autoregression": "each series’ autoregression",
    "exponential_smoothing": "exponential smoothing",
    "recent_smoothing": "smoothing of the latest third",
    "seasonal_naive": "same as last season",
    "naive": "same as last value",
}
_SAME = 0.005
"""A change within this share is "about the same", and a part of a change that is so small is not named."""

PARTS_MEANING = (
    "The level is an ordinary period, without holidays and with each driver’s average effect. A driver’s "
    "part is an association in the history, not proof of cause."
)
_PART_WORDS = {"season": "the season", "holidays": "holidays", "calendar": "the calendar"}
_SLIGHT = 0.002
"""A part under this share of the level is not named."""


def headline(result: Forecast, series: Hashable | None = None) -> str:
    """What is expected of one series or, for None, of the total."""
    panel = result.panel
    members = panel.members(series)
    subject = subject_of(result, series)
    if not (members & panel.running).any():
        known = np.flatnonzero(~np.isnan(panel.recorded[:, members]).all(axis=1))
        if not len(known):
            return f"{subject} has no values, so it has no forecast."
        last = panel.when(panel.frame.index[known[-1]])
        return f"{subject} has no value after {last}. It counts as closed, so nothing more is expected of it."
    measure = quantity_of(result, series)
    mean = result.path(series)["mean"]
    overall = result.overall(series)["mean"]
    size = amount(overall / len(mean) if measure.is_amount else overall, measure.variable.unit)
    expected = f"be {size}" if len(mean) == 1 else f"average {size}" + f" per {result.unit}" * measure.adds_up
    in_all = len(mean) > 1 and measure.is_amount
    if in_all:
        expected += f" ({amount(mean.sum(), measure.variable.unit)} in all)"
    start = f"Over the next {ahead(len(mean), result.unit)}, {subject} is expected to {expected}"
    compared = compare(result, members)
    if compared is None:
        return f"{start}."
    if abs(compared.unrecorded.amount) > max(
        abs(compared.now - compared.before) / 2, _SAME * abs(compared.before)
    ):
        # Most of that change would only be the gaps of the past.
        like = _change(compared.like_before, compared.like_now, measure)
        return (
            f"{start}. Like for like, that is {like} in {_when(result, compared)}, where values are missing."
        )
    change = _change(compared.before, compared.now, measure)
    parts = _parts(compared, measure, result.unit) if is_sum(series) else ""
    return f"{start}, {change} in {_stretch(result, compared, measure, in_all=in_all)}. {parts}".strip()


def advice(result: Forecast, series: Hashable | None) -> str:
    if not (result.panel.members(series) & result.panel.running).any():
        return ""
    measure, count = quantity_of(result, series), len(result.mean)
    path = result.path(series)
    margin = float((path["upper"] - path["lower"]).median() / 2)
    low, high = (amount(each, measure.variable.unit) for each in result.overall(series)[["lower", "upper"]])
    chance = f"{exact_percent(result.settings.level)} of outcomes should"
    if count == 1:
        return f"Plan for it to lie between {low} and {high}: {chance}."
    whole = f"the {counted(count, result.unit)} to {'come to' if measure.is_amount else 'average'}"
    return (
        f"Plan for {whole} between {low} and {high}, and for a single {result.unit} to lie within about "
        f"{difference(margin, measure.variable.unit, 2)} of its forecast: {chance}."
    )


def subject_of(result: Forecast, series: Hashable | None) -> str:
    """What is forecast, as a sentence or a chart names it."""
    rise = "the rise in " if quantity_of(result, series).derived == "rise" else ""
    return rise + _named(result, series)


def _named(result: Forecast, series: Hashable | None) -> str:
    quantity = result.quantity
    whole = "overall" if quantity and quantity.averaged else "total"
    if isinstance(series, Subtotal):
        return (
            f"the {whole} {quoted(quantity.name)} for {quoted(series)}"
            if quantity
            else f"the total for {quoted(series)}"
        )
    if series is not None:
        return f"{quoted(quantity.name)} for {quoted(series)}" if quantity else quoted(series)
    total = f"the {counted(len(result.totalled), 'series', 'series')}"
    if result.panel.ended.any():
        total += " still running"
    return f"the {whole} {quoted(quantity.name)} of {total}" if quantity else f"the total of {total}"


def quantity_of(result: Forecast, series: Hashable | None) -> Quantity:
    return result.panel.measures[int(result.panel.members(series).argmax())]


def ahead(count: int, unit: str) -> str:
    return unit if count == 1 else counted(count, unit)


def _change(before: float, now: float, measure: Quantity) -> str:
    """ "12% more than". A share of a log, of a change or of a percentage would mislead."""
    if abs(now - before) <= _SAME * abs(before):
        return "about the same as"
    variable = measure.variable
    in_shares = before > 0 and now >= 0 and not variable.transforms and variable.unit not in ("%", FRACTION)
    size = percent(abs(now / before - 1)) if in_shares else difference(abs(now - before), variable.unit)
    return f"{size} {'more' if now > before else 'less'} than"


def _when(result: Forecast, compared: PastComparison) -> str:
    if compared.lag <= len(result.mean):
        return f"the last {ahead(compared.lag, result.unit)}"
    return f"the same stretch {_span(compared.lag, result)} earlier"


def _stretch(result: Forecast, compared: PastComparison, measure: Quantity, *, in_all: bool) -> str:
    """The stretch that the forecast is compared with, and what was recorded in it."""
    horizon = len(result.mean)
    unit = result.unit
    stretch = _when(result, compared)
    size = amount(compared.before * (horizon if in_all else 1), measure.variable.unit)
    if compared.periods == horizon:
        return f"{stretch} ({size} in all)" if in_all else f"{stretch} ({size})"
    before, now = (amount(each, measure.variable.unit) for each in (compared.before, compared.now))
    return f"{stretch}, going by the {counted(compared.periods, unit)} on record ({now} against {before})"


def _parts(compared: PastComparison, measure: Quantity, unit: str) -> str:
    """How much of a total's change is only its series coming and going."""

    def size(value: float) -> str:
        return difference(value, measure.variable.unit, signed=True)

    def which(part: Contribution) -> str:
        return named(part.series, most=2) if len(part.series) < 4 else f"{len(part.series):,} series"

    causes = [
        (compared.new, "from {} (new)"),
        (compared.closed, "from {} (closed)"),
        (compared.unrecorded, "from values missing then in {}"),
    ]
    told = [
        f"{size(part.amount)} {words.format(which(part))}"
        for part, words in causes
        if abs(part.amount) > _SAME * abs(compared.before)
    ]
    if not told:
        return ""
    sentence = f"The change of {size(compared.now - compared.before)} per {unit} includes {listed(told)}."
    if not compared.like_before:
        return sentence
    return (
        f"{sentence} Like for like, it is {_change(compared.like_before, compared.like_now, measure)} before."
    )


def _span(steps: int, result: Forecast) -> str:
    """ "a week" for 168 hours, where the dates make that plain."""
    index = result.history.index.append(result.mean.index)
    if isinstance(index, pd.DatetimeIndex) and steps < len(index):
        days = (index[-1] - index[-1 - steps]) / pd.Timedelta(days=1)
        for noun, length in (("year", 365), ("week", 7), ("day", 1)):
            if (count := round(days / length)) and abs(days / length - count) < 0.02:
                return f"a {noun}" if count == 1 else counted(count, noun)
    return counted(steps, result.unit)


def method_sentence(result: Forecast) -> str:
    """What was used: the seasons, and the blend or the method."""
    settings = result.settings
    spans = listed(f"{counted(season, result.unit)}" for season in result.seasons)
    found = "as set" if settings.seasons is not None else "found in the data"
    parts = [f"Seasons {found}: {spans or 'none'}."]
    if result.weights.shape[1] > 1:
        shares = result.weights.mean().sort_values(ascending=False)
        used = listed(f"{_MEMBERS[name]} {share:.0%}" for name, share in shares.items() if share >= 0.005)
        parts.append(f"The blend, weighted by past errors: {used}.")
    else:
        parts.append(f"Method: {METHOD_NAMES[settings.method]}.")
    return " ".join([*parts, recipe_sentence(result)] if settings.method == "trmf" else parts)


def recipe_sentence(result: Forecast) -> str:
    recipe = result.recipe
    penalties = listed(number(each or 0) for each in (recipe.lambda_f, recipe.lambda_x, recipe.lambda_w))
    return f"TRMF has rank {recipe.rank}; lags {listed(recipe.lags or (), most=12)}; penalties {penalties}."


def parts_of(result: Forecast, series: Hashable | None) -> pd.DataFrame:
    """Future periods x parts, for one series or a total."""
    together = result.together(series)
    if not together.members.any():
        return pd.DataFrame()
    return pd.DataFrame(
        {part: together.of(each.to_numpy()) for part, each in result.parts.items()}, result.mean.index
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
    measure = quantity_of(result, series)
    unit = measure.variable.unit
    if period is not None:
        parts, span = table.iloc[period], f"For {period_name(result, period)}"
    elif measure.is_amount:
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
    measure = quantity_of(result, series)
    count = len(other.path)
    in_all = measure.is_amount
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
    band = f"{exact_percent(result.settings.level)} band"
    unsure = ", so it could go either way" if other.lower < 0 < other.upper else ""
    direction = "higher" if other.difference > 0 else "lower"
    return f"{start} {size}{share} {direction} {span}. The {band} is {low} to {high}{unsure}."


def scenarios_caption(result: Forecast, scenarios: Sequence[Scenario], series: Hashable | None) -> str:
    sentences = [scenario_sentence(result, each, series) for each in scenarios]
    return " ".join([*sentences, *dict.fromkeys(note for each in scenarios for note in each.notes)])


def scenarios_table(result: Forecast, scenarios: Sequence[Scenario]) -> pd.DataFrame:
    level = f"{exact_percent(result.settings.level)} band"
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


def effects_table(result: Forecast) -> pd.DataFrame:
    effects = result.effects.sort_values(["kept", "gain"], ascending=False)
    table = {
        "Effect": effects["effect"],
        "Used": np.where(effects["kept"], "Yes", "No"),
        # Adding zero turns a rounded −0.0 into 0.0.
        "Error saved (%)": (100 * effects["gain"].astype(float)).round(1) + 0.0,
    }
    return pd.DataFrame(table).reset_index(drop=True)
