"""Intervals from the errors in past windows.

An error is  (the series' scale) x (growth with the horizon) x (a power of the forecast's size) x z,
and the quantiles of z, pooled over the series, make the band. Each z is measured against a scale from other
windows than its own, so the band carries the doubt about the scale too.
"""

import itertools

import numpy as np
from scipy import special

from .arrays import average, last_seen, mostly_zero, ratio
from .past import FEWEST_VALUES, floor

_GROWTHS = [(0.0, 0.5), *itertools.product((0.01, 0.03, 0.1, 0.3, 1.0), (0.25, 0.5, 0.8))]
_POWERS = (0.0, 0.3, 0.6, 0.9)
_RECENCY = 0.88
"""How much a window counts, beside the one after it."""
_MOST_CELLS = 50_000


def band(
    mean: np.ndarray,
    trials: np.ndarray,
    actual: np.ndarray,
    history: np.ndarray,
    seasons: tuple[int, ...],
    level: float,
) -> tuple[np.ndarray, np.ndarray]:
    """Bounds for `mean` (horizon x series), from `trials` and `actual` (windows x horizon x series)."""
    horizon, lowest = len(mean), floor(history)
    jitter = _jitter(history, seasons)
    errors = np.where(jitter > 0, actual - trials, np.nan)
    known = ~np.isnan(errors)
    evidence = _evidence(known)
    size = np.where(lowest == 0, average(history), np.nan)

    def relative(forecast: np.ndarray) -> np.ndarray:
        return 0.1 + np.nan_to_num(ratio(forecast, size), nan=1.0).clip(0, 10)

    rate, bend, power = _shape(np.abs(errors), relative(trials), evidence)
    leads = np.arange(horizon)[:, None]
    errors = errors / ((1 + rate * leads) ** bend * relative(trials) ** power)

    # A series' own errors are few, so its scale is drawn towards what its steps suggest.
    recency = _RECENCY ** np.arange(len(errors))[::-1, None]
    sums, counts = recency * np.nansum(np.abs(errors), axis=1), recency * known.sum(axis=1)
    typical = ratio(ratio(sums.sum(axis=0), counts.sum(axis=0)), jitter)
    prior = np.nan_to_num(jitter) * (np.nanmedian(typical) if known.any() else 1.0)
    weight = max(3, counts.max(initial=0))
    scale = (sums.sum(axis=0) + weight * prior) / (counts.sum(axis=0) + weight)
    apart = (sums.sum(axis=0) - sums + weight * prior) / (counts.sum(axis=0) - counts + weight)
    below, above = _quantiles(ratio(errors, apart[:, None]), recency[..., None], level, evidence)

    # A series that ended early is forecast from further away. Beyond the leads tried, errors add up freely.
    leads = leads + (len(history) - 1 - last_seen(history)[-1])
    tried = np.flatnonzero(known.any(axis=(0, 2))).max(initial=0)
    growth = (1 + rate * np.minimum(leads, tried)) ** bend
    growth = growth * np.maximum((leads + 1) / (tried + 1), 1) ** (0.25 + 0.5 * min(rate, 1) * bend)
    width = scale * growth * relative(mean) ** power
    lower = np.maximum(mean + below * width, lowest)
    sporadic = (lowest == 0) & mostly_zero(history[-12:]) & (not seasons)
    return np.where(sporadic, 0.0, lower), mean + above * width


def _jitter(history: np.ndarray, seasons: tuple[int, ...]) -> np.ndarray:
    """The usual change over a step or a season, whichever is less. A new series gets a wide one."""
    changes = (history[lag:] - history[:-lag] for lag in (1, *seasons) if lag == 1 or 2 * lag <= len(history))
    usual = np.fmin.reduce([average(np.abs(change - average(change))) for change in changes])
    spread = average(np.abs(history - average(history)))
    new = (~np.isnan(history)).sum(axis=0) < FEWEST_VALUES
    usual = np.maximum(np.where(np.isnan(usual), spread, usual), 1e-3 * spread)
    varies = np.fmax.reduce(history) > np.fmin.reduce(history)
    return np.where(new, np.maximum(2 * spread, 0.25 * average(np.abs(history))), usual * varies)


def _evidence(known: np.ndarray) -> float:
    """Roughly how many independent errors there are: neighbouring steps, and series, err together."""
    return float(np.sqrt(known.any(axis=2).sum(axis=1) * known.any(axis=1).sum(axis=1)).sum())


def _shape(misses: np.ndarray, sizes: np.ndarray, evidence: float) -> tuple[float, float, float]:
    """The rate and bend of growth with the horizon, and the power of size, that best fit the misses."""
    usable = np.flatnonzero(average(misses, (0, 1)) > 0)
    usable = usable[:: 1 + misses.size // _MOST_CELLS]
    if evidence < 8 or not len(usable):
        return 1.0, 0.5, 0.0  # A random walk's.
    known, logs = ~np.isnan(misses[..., usable]), np.log(sizes[..., usable])
    counts, leads = known.sum(axis=0), np.arange(misses.shape[1])
    costs = {}
    for power in _POWERS:
        sums = np.nansum(misses[..., usable] * np.exp(-power * logs), axis=0)
        for rate, bend in _GROWTHS:
            growth = (1 + rate * leads) ** bend
            cost = counts.sum(axis=0) @ np.log(1 / growth @ sums) + np.log(growth) @ counts.sum(axis=1)
            costs[rate, bend, power] = cost + power * logs[known].sum()
    return min(costs, key=costs.__getitem__)


def _quantiles(z: np.ndarray, weights: np.ndarray, level: float, evidence: float) -> tuple[float, float]:
    """Those seen, drawn towards Student's where too few errors fall in the tails to place them."""
    known, tail = ~np.isnan(z), (1 - level) / 2
    z, weights = z[known], np.broadcast_to(weights, z.shape)[known]
    usual = np.average(np.abs(z).clip(max=10), weights=weights) if len(z) > 3 else 1.0
    student = usual * np.sqrt(np.pi / 2) * special.stdtrit(max(evidence / 2, 2), 1 - tail)
    below, above = (
        np.quantile(z, [tail, 1 - tail], weights=weights, method="inverted_cdf") if len(z) else (0, 0)
    )
    trust = evidence * tail / (evidence * tail + 3)
    return min(trust * below - (1 - trust) * student, 0), max(trust * above + (1 - trust) * student, 0)
