"""A series that is younger than a season takes that season from the older series of its table."""

from dataclasses import dataclass, field

import numpy as np

from ....methods.forecaster import Task
from ....methods.profiles import seasonal_part
from ....stats.arrays import ratio
from ....stats.scales import LogScale
from ....stats.series import average, last_step, value_counts, variance

_STRENGTH_DOUBT = 0.5
"""Beforehand, a young series follows the others' season with a strength of 1, give or take this much."""
_LEAST_NOISE = 0.02


@dataclass(frozen=True, eq=False)
class Borrowed:
    series: np.ndarray = field(default_factory=lambda: np.zeros(0, int))
    factors: np.ndarray = field(default_factory=lambda: np.ones((0, 0)))
    """The history's steps and then the horizon's, x those series: what the season multiplies by."""


def borrowed_seasons(values: np.ndarray, task: Task) -> Borrowed:
    if not task.seasons:
        return Borrowed()
    steps = len(values)
    longest = task.seasons[-1]
    ages = np.minimum(steps - np.argmax(~np.isnan(values), axis=0), steps)
    counts = value_counts(values)
    amounts = (np.fmin.reduce(values) >= 0) & (average(values) > 0)
    known_after = longest + max(3, longest // 4)
    recent = last_step(values) >= steps - longest
    young = np.flatnonzero(amounts & recent & (ages < known_after))
    donors = amounts & (counts >= known_after)
    if not len(young) or not donors.any():
        return Borrowed()

    common = average(values[:, donors] / average(values[:, donors]), 1)[:, None]
    common = LogScale.shifted(common).forward(common)
    whole = seasonal_part(common, task.seasons, task.horizon)
    factors = np.empty((len(whole), len(young)))
    for own in {_own_seasons(age, task.seasons) for age in ages[young]}:
        alike = np.array([_own_seasons(age, task.seasons) == own for age in ages[young]])
        lacking = whole - seasonal_part(common, own, task.horizon) if own else whole
        own_values = values[:, young[alike]]
        strength = _strength(LogScale.shifted(own_values).forward(own_values), lacking[:steps])
        factors[:, alike] = np.exp(lacking * strength)
    return Borrowed(young, factors)


def _own_seasons(age: int, seasons: tuple[int, ...]) -> tuple[int, ...]:
    """The shorter seasons, which a series of this age knows for itself."""
    return tuple(season for season in seasons[:-1] if 3 * season <= age)


def _strength(logs: np.ndarray, season: np.ndarray) -> np.ndarray:
    """Each series' slope on the season, drawn towards 1 as far as its few values leave it open."""
    x = np.where(np.isnan(logs), np.nan, season)
    x = x - average(x)
    y = logs - average(logs)
    counts = value_counts(logs)
    slope = ratio(average(x * y), average(x * x), 1.0)
    noise = np.where(counts > 3, variance(y - slope * x), np.inf) + _LEAST_NOISE**2
    evidence = counts * average(x * x) / noise
    prior = 1 / _STRENGTH_DOUBT**2
    return np.clip((evidence * slope + prior) / (evidence + prior), 0, 2)
