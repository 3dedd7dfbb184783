"""Brief departures that should not be carried into a forecast: a spike, an outage, a holiday.

With the seasons taken out, a value is odd if it lies far from the median of the steps before it and, on the
same side, from the median of those after it. So a change that lasts is not odd, once it has lasted longer
than a day of hourly data, or than one step of any other.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import ndimage

from ..arrays import blocks, cycles, interpolated, quantile
from ..models.profiles import rescaled, trend
from ..models.task import Task

ODD = 4.5
"""How many usual deviations from expectation make a value odd."""
_FEWEST_STEPS = 10
NORMAL_80 = 1.28
_NORMAL_90 = 1.645
"""80% and 90% of a normal variable lie within so many standard deviations."""


def day_length(task: Task) -> int:
    """The steps in a day, where the data come several times a day, and otherwise 1."""
    known = sorted({*task.seasons, *task.calendar})
    days = (day for day in known if day % 24 == 0 or any(days * day in known for days in (5, 6, 7)))
    return next(days, 1)


def surprise(values: np.ndarray, task: Task) -> tuple[np.ndarray, np.ndarray]:
    """What was to be expected in each cell, and by how many usual deviations the value exceeded that."""
    expected = values.copy()
    distance = np.zeros_like(values)
    steps = len(values)
    day = day_length(task)
    if steps < _FEWEST_STEPS:
        return expected, distance
    patience = day if steps >= 5 * day else 1
    longest = max(task.seasons, default=0)
    proven = proven_season(task, steps)
    for block in blocks(values.shape[1], steps, 500_000):
        clipped, least_deviation = winsorised(values[:, block])
        scaled, scale = rescaled(clipped, task.seasons)
        least_deviation = np.maximum(np.where(scale.logged, 0, least_deviation / scale.deviation), 0.02)
        usual, far = _departures(scaled, proven, patience, least_deviation)
        if longest != proven:
            # Two cycles cannot outvote an oddity, but they can show that it recurs.
            second = _departures(scaled, longest, patience, least_deviation)[1]
            far = np.sign(far) * np.minimum(np.abs(far), 2 * np.abs(second))
        restored = scale.restore(usual)
        expected[:, block] = np.clip(restored, np.fmin.reduce(clipped), np.fmax.reduce(clipped))
        distance[:, block] = np.nan_to_num(far)
    distance[:, (~np.isnan(values)).sum(axis=0) < _FEWEST_STEPS] = 0
    return expected, distance


def seasonal_shape(values: np.ndarray, task: Task) -> np.ndarray:
    """What the longest well-proven season adds at each step, by medians, which a break does not bend."""
    season = proven_season(task, len(values))
    if not season:
        return np.zeros_like(values)
    return np.hstack(
        [_typical_cycle(values[:, block], season) for block in blocks(values.shape[1], len(values), 500_000)]
    )


def proven_season(task: Task, steps: int) -> int:
    """The longest season that was seen three times over, or 0."""
    return max((season for season in task.seasons if 3 * season <= steps), default=0)


def winsorised(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The values with wild ones drawn in, and a least deviation for series in which any sale is a spike."""
    low, high = quantile(values, 0.05), quantile(values, 0.95)
    sparse = 3 * (values == 0).sum(axis=0) > (~np.isnan(values)).sum(axis=0)
    sale = np.nan_to_num(quantile(np.where(values == 0, np.nan, np.abs(values)), 0.5))
    reach = np.maximum(3 * (high - low), np.where(sparse | (high == low), 20 * sale, 0))
    return np.clip(values, low - reach, high + reach), np.where(sparse, 2 * sale, 0)


def _departures(
    values: np.ndarray, season: int, patience: int, least_deviation: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    rest = values - _typical_cycle(values, season) if season else values
    steps = len(rest)
    bridged = np.nan_to_num(interpolated(rest))
    # SciPy's running median is quick only along one flat array. Its ends are not used.
    medians = ndimage.median_filter(bridged.T.ravel(), 2 * patience + 1).reshape(rest.shape[::-1]).T
    sides = []
    for centres in (np.arange(steps) - patience - 1, np.arange(steps) + patience + 1):
        gap = rest - medians[centres.clip(patience, steps - patience - 1)]
        gap[(centres < 0) | (centres >= steps)] = np.nan
        sides.append(gap - quantile(gap, 0.5))
    before = np.where(np.isnan(sides[0]), sides[1], sides[0])
    after = np.where(np.isnan(sides[1]), *sides)
    nearest = np.where(before * after > 0, np.where(np.abs(after) < np.abs(before), after, before), 0.0)
    # A high quantile, so that a series whose spikes are its nature keeps them.
    deviation = np.maximum(quantile(np.abs(before), 0.9) / _NORMAL_90, least_deviation)
    distance = nearest / deviation
    if patience > 1:
        # A whole day can be plainly odd although no single hour of it is.
        daily, usual = (
            ndimage.uniform_filter1d(np.nan_to_num(each), patience, axis=0) for each in (nearest, before)
        )
        daily /= np.maximum(
            quantile(np.where(np.isnan(before), np.nan, np.abs(usual)), 0.8) / NORMAL_80, deviation / 2
        )
        daily = np.sign(daily) * ndimage.maximum_filter1d(np.abs(daily), patience, axis=0)
        distance = np.where(
            (distance * np.sign(daily) > 1) & (np.abs(daily) > np.abs(distance)), daily, distance
        )
    return values - (before + after) / 2, distance


def _typical_cycle(values: np.ndarray, season: int) -> np.ndarray:
    """The median of each phase over the five nearest cycles, so that the shape may change slowly."""
    shape = np.zeros_like(values)
    for _ in range(2 if np.isnan(values).any() else 1):
        level = trend(np.nan_to_num(interpolated(values - shape)) + shape, season)
        folded = cycles(values - level, season)
        count = len(folded)
        width = min(5, len(folded))
        local = quantile(np.moveaxis(sliding_window_view(folded, width, axis=0), -1, 0), 0.5)
        local = local[(np.arange(count) - width // 2).clip(0, count - width)]
        shape = np.nan_to_num(local.reshape(-1, values.shape[1])[-len(values) :])
    return shape
