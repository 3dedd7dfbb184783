"""Intervals from the errors in past windows: scaled conformal quantiles.

An error is  (the series' scale) x (growth with the horizon) x (a power of the forecast's size) x z,
and the quantiles of z, pooled over the series, make the band. Each z is measured against a scale from other
windows than its own, so the band carries the doubt about the scale too. Odd values and steps do not set the
scale, but they count among the z where they recur.
"""

import itertools
from dataclasses import dataclass

import numpy as np

from ....methods.forecaster import Task
from ....stats.arrays import ratio
from ....stats.intervals import critical_value
from ....stats.series import average, floor, last_step, mostly_zero, value_counts, varies
from ..history.past import FEWEST_VALUES

_GROWTHS = [(0.0, 0.5), *itertools.product((0.01, 0.03, 0.1, 0.3, 1.0), (0.25, 0.5, 0.8))]
_POWERS = (0.0, 0.3, 0.6, 0.9)
_RECENCY = 0.92
"""How much a window counts, beside the one after it."""
_MOST_CELLS = 50_000
_LEAST_PRIOR_COUNT = 3
_OPTIMISM = 1.04
"""The trials also chose the settings and the weights, so new errors are this much larger."""
_PERSISTENCE, _CALMEST = 0.7, 0.7
_PRIOR_CORRELATION = 0.5
"""Between the errors at two leads, before any trial."""


@dataclass(frozen=True, eq=False)
class Record:
    """A forecast, and how the same method fared from earlier cut-offs."""

    mean: np.ndarray
    """Horizon x series."""
    trials: np.ndarray
    """Windows x leads x series, like `errors` and `foreseeable`."""
    errors: np.ndarray
    foreseeable: np.ndarray
    history: np.ndarray
    task: Task


@dataclass(frozen=True, eq=False)
class _Scaled:
    z: np.ndarray
    """The errors, each over its own expected size."""
    weights: np.ndarray
    width: np.ndarray
    """The expected size of each error to come: horizon x series."""


def band(record: Record, level: float) -> tuple[np.ndarray, np.ndarray]:
    """Only the leads within the task's reach shape it, so the first periods do not depend on the horizon."""
    scaled = _scaled(record)
    below, above = _quantiles(scaled.z[:, : record.task.reach], scaled.weights, level)
    lowest = floor(record.history)
    lower = np.maximum(record.mean + below * scaled.width, lowest)
    sporadic = (lowest == 0) & mostly_zero(record.history[-12:]) & (not record.task.seasons)
    return np.where(sporadic, 0.0, lower), record.mean + above * scaled.width


def band_of_total(record: Record, mean: np.ndarray, margins: np.ndarray, level: float) -> tuple[float, float]:
    """For the sum of one series' `mean`, whose periods have bands of these half-widths.

    The errors at any two leads have one correlation. Their sum is lognormal if it cannot be negative.
    """
    scaled = _scaled(record)
    z = scaled.z[:, : len(mean), 0]
    counts = (~np.isnan(z)).sum(axis=1)
    # Overlapping windows share their errors, so only the periods that they cover count.
    windows = min(counts.sum(), len(record.history) // 3) / len(mean)
    correlation, deviation = _PRIOR_CORRELATION, 1 / critical_value(level)
    if counts.max(initial=0) > 1 and np.nanmax(np.abs(z)) > 0:
        most = np.nanquantile(np.abs(z), 0.98)
        z, weights = np.nan_to_num(z).clip(-most, most), scaled.weights[:, 0, 0]
        squares = (z**2).sum(axis=1)
        variance = weights @ squares / (weights @ counts)
        products = weights @ (z.sum(axis=1) ** 2 - squares) / (weights @ (counts * (counts - 1)))
        seen = np.clip(ratio(products, variance, 0.0), 0, 1)
        correlation = (windows * seen + 0.5 * _PRIOR_CORRELATION) / (windows + 0.5)
        below, above = _quantiles(scaled.z[:, : record.task.reach], scaled.weights, level)
        # Rare large errors hardly widen one period's band, but a sum feels them all.
        deviation = max(deviation, float(ratio(2 * np.sqrt(variance), above - below, 0.0)))
    error = deviation * np.sqrt(correlation * margins.sum() ** 2 + (1 - correlation) * (margins**2).sum())
    total, errors = float(mean.sum()), critical_value(level, 4 + 2 * windows)
    if floor(record.history)[0] < 0 or total <= 0:
        return max(total - errors * error, floor(record.history)[0]), total + errors * error
    spread = np.sqrt(np.log1p((error / total) ** 2))
    lower, upper = total * np.exp(np.array([-errors, errors]) * spread - spread**2 / 2)
    # A lognormal is never 0, but a few rare sales well may be.
    return 0.0 if mostly_zero(record.history)[0] and error > total / 2 else lower, max(upper, total)


def _scaled(record: Record) -> _Scaled:
    history, reach = record.history, record.task.reach
    volatility = _volatility(history, record.task.seasons)
    errors = np.where(volatility > 0, record.errors, np.nan)
    usual = np.where(record.foreseeable, errors, np.nan)[:, :reach]
    size = np.where(floor(history) == 0, average(history), np.nan)

    def relative(forecast: np.ndarray) -> np.ndarray:
        return 0.1 + np.nan_to_num(ratio(forecast, size), nan=1.0).clip(0, 10)

    rate, exponent, power = _shape(np.abs(usual), relative(record.trials[:, :reach]))
    furthest = np.flatnonzero(~np.isnan(usual).all(axis=(0, 2))).max(initial=0)

    def expected(forecast: np.ndarray, silence: np.ndarray | int = 0) -> np.ndarray:
        leads = np.arange(forecast.shape[-2])[:, None] + silence
        return _growth(leads, furthest, rate, exponent) * relative(forecast) ** power

    sizes = expected(record.trials)
    recency = _RECENCY ** np.arange(len(errors))[::-1, None]
    scale, held_out_scale = _scales(usual / sizes[:, :reach], recency, volatility)
    z = ratio(errors / sizes, held_out_scale[:, None])
    further = _further(np.where(record.foreseeable, z, np.nan), reach)
    # A series that ended early is forecast from further away.
    width = scale * expected(record.mean, len(history) - 1 - last_step(history))
    width *= _OPTIMISM * _lately(z[:, :reach]) * further[: len(width)]
    return _Scaled(z / further, recency[..., None], width)


def _lately(z: np.ndarray) -> float:
    """Calm and turmoil last: part of the latest window's excess over the others is carried on."""
    sizes = average(np.abs(z).clip(max=4), (1, 2))
    if np.isnan(sizes[-1:]).all() or not sizes[-1]:
        return 1.0
    evidence = _evidence(~np.isnan(z[-1:]))
    return float(max(sizes[-1] / np.nanmean(sizes), _CALMEST) ** (_PERSISTENCE * evidence / (evidence + 5)))


def _further(z: np.ndarray, reach: int) -> np.ndarray:
    """Beyond the reach, how much larger the errors were than expected, between half of each lead and it."""
    misses = average(np.abs(z).clip(max=10), (0, 2))
    tried = ~np.isnan(z).all(axis=2)
    sums, counts = (np.cumsum([0, *each]) for each in (np.nan_to_num(misses) * tried.sum(0), tried.sum(0)))
    ends = np.arange(1, len(misses) + 1)
    within = float(ratio(sums[reach], counts[reach], 1.0)) or 1.0
    prior = max(counts[reach], 1) / 2
    seen = ((sums[ends] - sums[ends // 2]) / within + prior) / (counts[ends] - counts[ends // 2] + prior)
    return np.maximum.accumulate(np.where(ends > reach, seen, 1.0))[:, None]


def _scales(errors: np.ndarray, recency: np.ndarray, volatility: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each series' mean absolute error, and for each window the same from the other windows alone.

    A series' own errors are few, so its scale is drawn towards what its steps suggest.
    """
    known = ~np.isnan(errors)
    sums = recency * np.nansum(np.abs(errors), axis=1)
    counts = recency * known.sum(axis=1)
    error_per_volatility = ratio(ratio(sums.sum(axis=0), counts.sum(axis=0)), volatility)
    prior = np.nan_to_num(volatility) * (np.nanmedian(error_per_volatility) if known.any() else 1.0)
    prior_count = max(_LEAST_PRIOR_COUNT, 0.3 * counts.max(initial=0))
    all_sums = sums.sum(axis=0) + prior_count * prior
    all_counts = counts.sum(axis=0) + prior_count
    return all_sums / all_counts, (all_sums - sums) / (all_counts - counts)


def _growth(leads: np.ndarray, furthest_tried: int, rate: float, exponent: float) -> np.ndarray:
    """How errors grow with the lead: as fitted where that was tried, and somewhat faster beyond."""
    fitted = (1 + rate * np.minimum(leads, furthest_tried)) ** exponent
    times_further = np.maximum((leads + 1) / (furthest_tried + 1), 1)
    beyond = 0.125 + 0.5 * min(rate, 1) * exponent
    return fitted * times_further**beyond


def _volatility(history: np.ndarray, seasons: tuple[int, ...]) -> np.ndarray:
    """The usual change over a step or a season, whichever is less. A new series gets a wide one."""
    changes = (history[lag:] - history[:-lag] for lag in (1, *seasons) if lag == 1 or 2 * lag <= len(history))
    usual = np.fmin.reduce([average(np.abs(change - average(change))) for change in changes])
    deviation = average(np.abs(history - average(history)))
    new = value_counts(history) < FEWEST_VALUES
    usual = np.maximum(np.where(np.isnan(usual), deviation, usual), 1e-3 * deviation)

    return np.where(new, np.maximum(2 * deviation, 0.25 * average(np.abs(history))), usual * varies(history))


def _evidence(known: np.ndarray) -> float:
    """Roughly how many independent errors there are: neighbouring steps, and series, err together."""
    return float(np.sqrt(known.any(axis=2).sum(axis=1) * known.any(axis=1).sum(axis=1)).sum())


def _shape(misses: np.ndarray, sizes: np.ndarray) -> tuple[float, float, float]:
    """The rate and exponent of growth with the horizon, and the power of size, that best fit the misses."""
    usable = np.flatnonzero(average(misses, (0, 1)) > 0)
    usable = usable[:: 1 + misses.size // _MOST_CELLS]
    if _evidence(~np.isnan(misses)) < 8 or not len(usable):
        return 1.0, 0.5, 0.0  # A random walk's.
    known = ~np.isnan(misses[..., usable])
    logs = np.log(sizes[..., usable])
    counts = known.sum(axis=0)
    leads = np.arange(misses.shape[1])
    costs = {}
    for power in _POWERS:
        sums = np.nansum(misses[..., usable] * np.exp(-power * logs), axis=0)
        for rate, exponent in _GROWTHS:
            growth = (1 + rate * leads) ** exponent
            cost = counts.sum(axis=0) @ np.log(1 / growth @ sums) + np.log(growth) @ counts.sum(axis=1)
            costs[rate, exponent, power] = cost + power * logs[known].sum()
    return min(costs, key=costs.__getitem__)


def _quantiles(z: np.ndarray, weights: np.ndarray, level: float) -> tuple[float, float]:
    """The width is the `level` quantile of |z|, drawn towards Student's where too few errors place it.

    It is shared between the two sides as the errors are skewed. A bias, which seldom lasts, only widens it.
    """
    known = ~np.isnan(z)
    evidence, tail = _evidence(known), (1 - level) / 2
    z, weights = z[known], np.broadcast_to(weights, z.shape)[known]
    student = np.sqrt(np.pi / 2) * critical_value(level, max(evidence / 2, 2))
    if len(z) <= 3:
        return -student, student
    student *= np.average(np.abs(z).clip(max=10), weights=weights)
    seen = np.quantile(np.abs(z), level, weights=weights, method="inverted_cdf")
    width = 2 * (student + (seen - student) * evidence * tail / (evidence * tail + 3))
    low, high = np.quantile(z, [tail, 1 - tail], weights=weights, method="inverted_cdf")
    upper = np.clip(ratio(high - np.average(z, weights=weights), high - low, 0.5), 0, 1)
    upper = 0.5 + (upper - 0.5) * evidence * tail / (evidence * tail + 10)
    return float(width * (upper - 1)), float(width * upper)
