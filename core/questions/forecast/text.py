"""A forecast in words: the headline, and what was used."""

from collections.abc import Hashable

import numpy as np
import pandas as pd

from ...tables.time.panels.measures import is_amount
from ...tables.time.panels.panel import Measure, Subtotal, is_sum
from ...words import amount, counted, difference, listed, named, number, percent, quoted
from .comparison import Part, PastComparison, compare
from .result import Forecast
from .settings import METHOD_NAMES

_MEMBERS = {
    "trmf": "shared patterns (TRMF)",
    "autoregression": "each series’ autoregression",
    "exponential_smoothing": "exponential smoothing",
    "seasonal_naive": "same as last season",
    "naive": "same as last value",
}
_SAME = 0.005
"""A change within this share is "about the same", and a part of a change that is so small is not named."""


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
    measure = measure_of(result, series)
    mean = result.path(series)["mean"]
    size = amount(mean.mean(), measure.variable.unit)
    expected = f"be {size}" if len(mean) == 1 else f"average {size} per {result.unit}"
    in_all = len(mean) > 1 and sums_over_time(result, measure)
    if in_all:
        expected += f" ({amount(mean.sum(), measure.variable.unit)} in all)"
    start = f"Over the next {ahead(len(mean), result.unit)}, {subject} is expected to {expected}"
    compared = compare(result, members)
    if compared is None:
        return f"{start}."
    change = _change(compared.before, compared.now, measure)
    parts = _parts(compared, measure, result.unit) if is_sum(series) else ""
    return f"{start}, {change} in {_stretch(result, compared, measure, in_all=in_all)}. {parts}".strip()


def advice(result: Forecast, series: Hashable | None) -> str:
    if not (result.panel.members(series) & result.panel.running).any():
        return ""
    path = result.path(series)
    unit = measure_of(result, series).variable.unit
    low, high = (amount(path[bound].mean(), unit) for bound in ("lower", "upper"))
    level = f"{100 * result.settings.level:g}%"
    return f"Plan for a typical {result.unit} to lie between {low} and {high}: {level} of outcomes should."


def subject_of(result: Forecast, series: Hashable | None) -> str:
    """What is forecast, as a sentence or a chart names it."""
    quantity = result.quantity
    if isinstance(series, Subtotal):
        return (
            f"the total {quoted(quantity.name)} for {quoted(series)}"
            if quantity
            else f"the total for {quoted(series)}"
        )
    if series is not None:
        return f"{quoted(quantity.name)} for {quoted(series)}" if quantity else quoted(series)
    total = f"the {counted(len(result.totalled), 'series', 'series')}"
    if result.panel.ended.any():
        total += " still running"
    return f"the total {quoted(quantity.name)} of {total}" if quantity else f"the total of {total}"


def measure_of(result: Forecast, series: Hashable | None) -> Measure:
    return result.panel.measures[int(result.panel.members(series).argmax())]


def ahead(count: int, unit: str) -> str:
    return unit if count == 1 else counted(count, unit)


def sums_over_time(result: Forecast, measure: Measure) -> bool:
    return is_amount(measure) or bool(result.quantity and measure.adds_up)


def _change(before: float, now: float, measure: Measure) -> str:
    """ "12% more than". A share of a log, of a change or of a percentage would mislead."""
    if abs(now - before) <= _SAME * abs(before):
        return "about the same as"
    variable = measure.variable
    in_shares = before > 0 and now >= 0 and not variable.transforms and variable.unit != "%"
    size = percent(abs(now / before - 1)) if in_shares else difference(abs(now - before), variable.unit)
    return f"{size} {'more' if now > before else 'less'} than"


def _stretch(result: Forecast, compared: PastComparison, measure: Measure, *, in_all: bool) -> str:
    """The stretch that the forecast is compared with, and what was recorded in it."""
    horizon = len(result.mean)
    unit = result.unit
    if compared.lag <= horizon:
        stretch = f"the last {ahead(compared.lag, unit)}"
    else:
        stretch = f"the same stretch {_span(compared.lag, result)} earlier"
    size = amount(compared.before * (horizon if in_all else 1), measure.variable.unit)
    if compared.periods == horizon:
        return f"{stretch} ({size} in all)" if in_all else f"{stretch} ({size})"
    before, now = (amount(each, measure.variable.unit) for each in (compared.before, compared.now))
    return f"{stretch}, going by the {counted(compared.periods, unit)} on record ({now} against {before})"


def _parts(compared: PastComparison, measure: Measure, unit: str) -> str:
    """How much of a total's change is only its series coming and going."""

    def size(value: float) -> str:
        return difference(value, measure.variable.unit, signed=True)

    def which(part: Part) -> str:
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
