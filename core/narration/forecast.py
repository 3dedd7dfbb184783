"""A forecast in words."""

from collections.abc import Hashable

import numpy as np
import pandas as pd

from ..forecasting.forecast import Forecast
from ..forecasting.models.methods import BASELINES, METHODS
from ..forecasting.models.neural.support import outlook
from ..forecasting.panels import series_notes
from ..forecasting.settings import METHOD_NAMES
from ..tables.time.panel import is_level, likeliest_amount
from ..tables.time.timeline import when
from ..words import counted, listed, named, number, percent, quoted
from .story import Finding, Story

_MEMBERS = {
    "trmf": "shared patterns (TRMF)",
    "autoregression": "each series’ autoregression",
    "exponential_smoothing": "exponential smoothing",
    "seasonal_naive": "same as last season",
    "naive": "same as last value",
}
TIE = 0.02
"""Errors closer than this share are called equal."""
GOOD, FAIR = 0.1, 0.3


def forecast_story(result: Forecast, series: Hashable | None = None) -> Story:
    """What is expected of one series or, for None, of the total."""
    if series is None and result.mean.shape[1] == 1:
        series = result.mean.columns[0]
    return Story(_answer(result, series), tuple(_caveats(result, series)), tuple(_checks(result)))


def subject_of(result: Forecast, series: Hashable | None) -> str:
    """What is forecast, as a sentence or a chart names it."""
    quantity, total = result.quantity, f"the {counted(len(result.totalled), 'series', 'series')}"
    if series is None:
        return f"the total {quoted(quantity.name)} of {total}" if quantity else f"the total of {total}"
    return f"{quoted(quantity.name)} for {quoted(series)}" if quantity else quoted(series)


def headline_series(result: Forecast) -> Hashable | None:
    """What to show first: None for the total or, where adding the series makes no sense, one of them."""
    sizes = result.history[result.totalled].abs().mean().sort_values(ascending=False, kind="stable")
    if result.quantity:
        alike = result.quantity.adds_up
    else:
        few_and_unequal = len(sizes) <= 8 and sizes.iloc[0] > 100 * sizes.iloc[-1] > 0
        alike = not few_and_unequal and 5 * sum(map(is_level, sizes.index)) < len(sizes)
    return None if alike and result.mean.shape[1] > 1 else likeliest_amount(list(sizes.index))


def comparable_lag(result: Forecast) -> int:
    """How far back the last comparable period lies: whole seasons, where the history allows."""
    horizon, steps = len(result.mean), len(result.history)
    lags = [-(-horizon // season) * season for season in reversed(result.seasons)]
    return next((lag for lag in lags if lag <= steps), min(horizon, steps))


def comparison(result: Forecast) -> pd.DataFrame:
    """Each series' mean then and now, over the steps of the comparable period for which it has a value."""
    before = result.history.to_numpy()[-comparable_lag(result) :][: len(result.mean)]
    now = np.where(np.isnan(before), np.nan, result.mean.to_numpy()[: len(before)])
    names = result.mean.columns
    return pd.DataFrame(
        {"before": pd.DataFrame(before, columns=names).mean(), "now": pd.DataFrame(now, columns=names).mean()}
    )


def reliability(error: float) -> str:
    return "Untested" if np.isnan(error) else "Good" if error < GOOD else "Fair" if error < FAIR else "Poor"


def ahead(count: int, unit: str) -> str:
    return unit if count == 1 else counted(count, unit)


def _answer(result: Forecast, series: Hashable | None) -> str:
    unit, horizon, lag = result.unit, len(result.mean), comparable_lag(result)
    if series is None:
        (before, now), error = (
            comparison(result).loc[result.totalled].sum(min_count=1),
            result.trials.total_error,
        )
    else:
        (before, now), error = comparison(result).loc[series], result.trials.by_series[series]
    subject, mean = subject_of(result, series), result.path(series)["mean"]
    if mean.isna().all():
        return f"{subject} has no values, so it has no forecast."
    size = number(mean.mean())
    expected = f"be {size}" if horizon == 1 else f"average {size} per {unit}"
    if horizon > 1 and result.quantity and result.quantity.adds_up:
        expected += f" ({number(mean.sum())} in all)"
    then = (
        f"the last {ahead(lag, unit)}" if lag <= horizon else f"the same stretch {_span(lag, result)} earlier"
    )
    if np.isnan(before):
        change = ""
    elif abs(now - before) <= 0.005 * abs(before):
        change = f", about the same as in {then}"
    else:
        amount = percent(abs(now / before - 1)) if before > 0 and now >= 0 else number(abs(now - before))
        change = f", {amount} {'more' if now > before else 'less'} than in {then}"
    record = f" In past trials it was typically off by {percent(round(error, 4))}." if error >= 0 else ""
    return f"Over the next {ahead(horizon, unit)}, {subject} is expected to {expected}{change}.{record}"


def _span(steps: int, result: Forecast) -> str:
    """ "a week" for 168 hours, where the dates make that plain."""
    index = result.history.index.append(result.mean.index)
    if isinstance(index, pd.DatetimeIndex) and steps < len(index):
        days = (index[-1] - index[-1 - steps]) / pd.Timedelta(days=1)
        for noun, length in (("year", 365), ("week", 7), ("day", 1)):
            if (count := round(days / length)) and abs(days / length - count) < 0.02:
                return f"a {noun}" if count == 1 else counted(count, noun)
    return counted(steps, result.unit)


def _caveats(result: Forecast, series: Hashable | None) -> list[str]:
    history, trials, unit, method = result.history, result.trials, result.unit, result.settings.method
    shown = history if series is None else history[[series]]
    caveats = series_notes(shown, unit)[:2] if series is not None else _total_caveats(result)
    if method not in BASELINES and trials.error > (1 + TIE) * trials.baseline_error + 1e-4:
        caveats.append(
            f"Simply repeating {_baseline(result)} did better in past trials: off by "
            f"{percent(trials.baseline_error)}, against {percent(trials.error)}. See Accuracy."
        )
    error = trials.total_error if series is None else trials.by_series[series]
    if error >= FAIR and not caveats:
        caveats.append("This is hard to forecast: plan on the band, not on the line.")
    odd = result.set_aside
    last = odd["series"][(odd["time"] == history.index[-1]) & odd["series"].isin(shown.columns)]
    if len(last) and shown[last].abs().mean().sum() >= 0.1 * shown.abs().mean().sum():
        caveats.append(
            f"The latest value of {named(last, most=3)} ({when(history.index[-1])}) is unusual, "
            "and was taken for a passing oddity. If it marks a lasting change, the forecast misses that."
        )
    compared = history.index[-comparable_lag(result) :][: len(result.mean)]
    odd_then = odd["time"].isin(compared) & odd["series"].isin(shown.columns)
    if odd_then.sum() > 0.2 * len(compared) * shown.shape[1]:
        caveats.append("The stretch that it is compared with was unusual, so the change may mislead.")
    if 2 * len(result.mean) > len(history):
        caveats.append(
            f"With {counted(len(history), unit)} of history, a forecast this far ahead could not be "
            "tried, and its far end is a guess."
        )
    elif result.seasons and len(history) < 2 * result.seasons[0]:
        caveats.append(
            "The history is shorter than two seasons, so the seasonal shape is only roughly known."
        )
    if METHODS[method].slow:
        caveats.append(outlook(len(history)))
    return caveats


def _total_caveats(result: Forecast) -> list[str]:
    caveats, history = [], result.history
    if headline_series(result) is not None:
        caveats.append("These series do not look like amounts of one thing, so their total may mean nothing.")
    if len(gone := history.columns[history.notna().any()].difference(result.totalled, sort=False)):
        caveats.append(f"The total leaves out what ended long before the rest: {named(gone, most=3)}.")
    return caveats


def _baseline(result: Forecast) -> str:
    return "the last value" if result.trials.baseline == "naive" else "the last season"


def _checks(result: Forecast) -> list[Finding]:
    trials, title = result.trials, f"Against repeating {_baseline(result)}"
    if np.isnan(trials.error):
        return [Finding("caution", "Past trials", "No past error could be measured.", "Add older rows.")]
    text = (
        f"Tried from {counted(trials.windows, 'earlier cut-off')}, single series were off by "
        f"{percent(round(trials.error, 4))}; repeating {_baseline(result)} was off by "
        f"{percent(round(trials.baseline_error, 4))}. These trials also tuned the forecast: "
        "Accuracy has an independent test."
    )
    if trials.error > (1 + TIE) * trials.baseline_error + 1e-4:
        checks = [Finding("failed", title, text, "Compare the methods under Accuracy.")]
    else:
        checks = [Finding("passed", title, text)]
    poor = trials.by_series[trials.by_series >= FAIR].sort_values(ascending=False).index
    if len(poor) and len(trials.by_series) > 1:
        text = f"Past errors reached {percent(FAIR)} in {len(poor):,} of the series: {named(poor, most=3)}."
        checks.append(Finding("caution", "Series that are hard to forecast", text, "Plan on their bands."))
    return checks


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
