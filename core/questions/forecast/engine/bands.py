"""Intervals from the errors in past windows.

An error is  (the series' scale) x (growth with the horizon) x (a power of the forecast's size) x z,
and the quantiles of z, pooled over the series, make the band. Each z is measured against a scale from other
windows than its own, so the band carries the doubt about the scale too.
"""

import itertools

import numpy as np

from ....stats.arrays import ratio
from ....stats.intervals import critical_value
from ....stats.series import average, floor, last_step, mostly_zero, value_counts, varies
from ..history.past import FEWEST_VALUES

_GROWTHS = [(0.0, 0.5), *itertools.product((0.01, 0.03, 0.1, 0.3, 1.0), (0.25, 0.5, 0.8))]
_POWERS = (0.0, 0.3, 0.6, 0.9)
_RECENCY = 0.88
"""How much a window counts, beside the one after it."""
_MOST_CELLS = 50_000
_LEAST_PRIOR_COUNT = 3
_LEAST_GROWTH = 0.25
"""Beyond the leads that were tried, errors grow at least as this power of the lead."""


def band(
    mean: np.ndarray,
    trials: np.ndarray,
    actual: np.ndarray,
    history: np.ndarray,
    seasons: tuple[int, ...],
    level: float,
) -> tuple[np.ndarray, np.ndarray]:
    """Bounds for `mean` (horizon x series), from `trials` and `actual` (windows x horizon x series)."""
    horizon = len(mean)
    lowest = floor(history)
    volatility = _volatility(history, seasons)
    errors = np.where(volatility > 0, actual - trials, np.nan)
    known = ~np.isnan(errors)
    evidence = _evidence(known)
    size = np.where(lowest == 0, average(history), np.nan)

    def relative(forecast: np.ndarray) -> np.ndarray:
        return 0.1 + np.nan_to_num(ratio(forecast, size), nan=1.0).clip(0, 10)

    rate, exponent, power = _shape(np.abs(errors), relative(trials), evidence)
    leads = np.arange(horizon)[:, None]
    errors = errors / ((1 + rate * leads) ** exponent * relative(trials) ** power)

    recency = _RECENCY ** np.arange(len(errors))[::-1, None]
    scale, held_out_scale = _scales(errors, recency, volatility)
    below, above = _quantiles(ratio(errors, held_out_scale[:, None]), recency[..., None], level, evidence)

    # A series that ended early is forecast from further away.
    silence = len(history) - 1 - last_step(history)
    furthest_tried = np.flatnonzero(known.any(axis=(0, 2))).max(initial=0)
    width = scale * _growth(leads + silence, furthest_tried, rate, exponent) * relative(mean) ** power
    lower = np.maximum(mean + below * width, lowest)
    sporadic = (lowest == 0) & mostly_zero(history[-12:]) & (not seasons)
    return np.where(sporadic, 0.0, lower), mean + above * width


def _scales(errors: np.ndarray, recency: np.ndarray, volatility: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each series' mean absolute error, and for each window the same from the other windows alone.

    A series' own errors are few, so its scale is drawn towards what its steps suggest.
    """
    known = ~np.isnan(errors)
    sums = recency * np.nansum(np.abs(errors), axis=1)
    counts = recency * known.sum(axis=1)
    error_per_volatility = ratio(ratio(sums.sum(axis=0), counts.sum(axis=0)), volatility)
    prior = np.nan_to_num(volatility) * (np.nanmedian(error_per_volatility) if known.any() else 1.0)
    prior_count = max(_LEAST_PRIOR_COUNT, counts.max(initial=0))
    all_sums = sums.sum(axis=0) + prior_count * prior
    all_counts = counts.sum(axis=0) + prior_count
    return all_sums / all_counts, (all_sums - sums) / (all_counts - counts)


def _growth(leads: np.ndarray, furthest_tried: int, rate: float, exponent: float) -> np.ndarray:
    """How errors grow with the lead: as fitted where that was tried, and somewhat faster beyond."""
    fitted = (1 + rate * np.minimum(leads, furthest_tried)) ** exponent
    times_further = np.maximum((leads + 1) / (furthest_tried + 1), 1)
    beyond = _LEAST_GROWTH + 0.5 * min(rate, 1) * exponent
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


def _shape(misses: np.ndarray, sizes: np.ndarray, evidence: float) -> tuple[float, float, float]:
    """The rate and exponent of growth with the horizon, and the power of size, that best fit the misses."""
    usable = np.flatnonzero(average(misses, (0, 1)) > 0)
    usable = usable[:: 1 + misses.size // _MOST_CELLS]
    if evidence < 8 or not len(usable):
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


def _quantiles(z: np.ndarray, weights: np.ndarray, level: float, evidence: float) -> tuple[float, float]:
    """Those seen, drawn towards Student's where too few errors fall in the tails to place them."""
    known = ~np.isnan(z)
    tail = (1 - level) / 2
    z, weights = z[known], np.broadcast_to(weights, z.shape)[known]
    usual = np.average(np.abs(z).clip(max=10), weights=weights) if len(z) > 3 else 1.0
    student = usual * np.sqrt(np.pi / 2) * critical_value(level, max(evidence / 2, 2))
    below, above = (
        np.quantile(z, [tail, 1 - tail], weights=weights, method="inverted_cdf") if len(z) else (0, 0)
    )
    trust = evidence * tail / (evidence * tail + 3)
    return min(trust * below - (1 - trust) * student, 0), max(trust * above + (1 - trust) * student, 0)
