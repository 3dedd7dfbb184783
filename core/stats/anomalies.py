"""The screen for odd values in series: brief departures such as a spike, an outage or a holiday.

With the seasons taken out, a value is odd if it lies far from the median of the steps before it and, on the
same side, from the median of those after it. So a change that lasts is not odd, once it has lasted longer
than a day of hourly data, or than one step of any other. Arrays are steps x series.

Every trial window of a forecast is screened afresh, and statsmodels' robust STL takes 700 times as long.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import scipy

from ..runtime.kernels import kernel
from .arrays import blocks
from .calendar import YEAR_DAYS
from .outliers import ALIKE, is_wild
from .scales import box_cox
from .series import cycles, interpolated, moving_average, quantile, value_counts

ODD = 4.5
"""How many usual deviations from expectation make a value odd."""
_FEWEST_STEPS = 10
_WEEKS_OFF = 5
"""How far a feast moves from year to year."""
_BLOCK_CELLS = 120_000
"""Series are taken a few at a time, so that the working arrays stay in the processor's cache."""
NORMAL_80 = 1.28
_NORMAL_90 = 1.645
"""80% and 90% of a normal variable lie within so many standard deviations."""


class Screen(NamedTuple):
    expected: np.ndarray
    z_scores: np.ndarray
    """By how many robust standard deviations each value exceeded what was expected. 0 in a gap."""


def day_length(periods: Sequence[int]) -> int:
    """The steps in a day, where these cycles show several, and otherwise 1."""
    known = sorted(set(periods))
    days = (day for day in known if day % 24 == 0 or any(days * day in known for days in (5, 6, 7)))
    return next(days, 1)


def screen(values: np.ndarray, seasons: tuple[int, ...], calendar: tuple[int, ...] = ()) -> Screen:
    """`seasons` are taken out. Those of the `calendar` only help to tell how long a day is."""
    expected = values.copy()
    z_scores = np.zeros_like(values)
    steps = len(values)
    day = day_length((*seasons, *calendar))
    if steps < _FEWEST_STEPS:
        return Screen(expected, z_scores)
    half_window = day if steps >= 5 * day else 1
    longest = max(seasons, default=0)
    proven = proven_season(seasons, steps)
    for block in blocks(values.shape[1], steps, _BLOCK_CELLS):
        clipped, least_deviation = winsorised(values[:, block])
        scaled, scale = box_cox(clipped, seasons)
        least_deviation = np.maximum(np.where(scale.logged, 0, least_deviation / scale.unit), 0.02)
        usual, far = _departures(scaled, proven, half_window, least_deviation)
        if longest != proven:
            # Two cycles cannot outvote an oddity, but they can show that it recurs.
            second = _departures(scaled, longest, half_window, least_deviation)[1]
            far = np.sign(far) * np.minimum(np.abs(far), 2 * np.abs(second))
        expected[:, block] = np.clip(scale.inverse(usual), np.fmin.reduce(clipped), np.fmax.reduce(clipped))
        z_scores[:, block] = _zeroed(far)
    z_scores[:, value_counts(values) < _FEWEST_STEPS] = 0
    return Screen(expected, z_scores)


def seasonal_shape(values: np.ndarray, seasons: tuple[int, ...]) -> np.ndarray:
    """What the longest well-proven season adds at each step, by medians, which a break does not bend."""
    season = proven_season(seasons, len(values))
    if not season:
        return np.zeros_like(values)
    return np.hstack(
        [
            _typical_cycle(values[:, block], season)
            for block in blocks(values.shape[1], len(values), _BLOCK_CELLS)
        ]
    )


def proven_season(seasons: tuple[int, ...], steps: int) -> int:
    """The longest season that was seen three times over, or 0."""
    return max((season for season in seasons if 3 * season <= steps), default=0)


def winsorised(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The values with wild ones drawn in, and a least deviation for series in which any sale is a spike."""
    low, high = quantile(values, 0.05), quantile(values, 0.95)
    sparse = 3 * (values == 0).sum(axis=0) > value_counts(values)
    spiky = sparse | (high == low)
    sale = np.zeros(len(low))
    sales = np.abs(values[:, spiky])
    sale[spiky] = np.nan_to_num(quantile(np.where(sales == 0, np.nan, sales), 0.5))
    fence = np.maximum(3 * (high - low), 20 * sale)
    return np.clip(values, low - fence, high + fence), np.where(sparse, 2 * sale, 0)


def _departures(
    values: np.ndarray, season: int, half_window: int, least_deviation: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    rest = values - _typical_cycle(values, season) if season else values
    steps = len(rest)
    # SciPy's running median is quick only along one flat array. Its ends are not used.
    flat = _zeroed(interpolated(rest)).T.ravel()
    medians = scipy.ndimage.median_filter(flat, 2 * half_window + 1).reshape(rest.shape[::-1]).T.copy()
    sides = []
    for centres in (np.arange(steps) - half_window - 1, np.arange(steps) + half_window + 1):
        gap = rest - medians[centres.clip(half_window, steps - half_window - 1)]
        gap[(centres < 0) | (centres >= steps)] = np.nan
        sides.append(gap - quantile(gap, 0.5))
    before, after = sides
    nearest = _nearer(before, after)
    # A high quantile, so that a series whose spikes are its nature keeps them.
    deviation = np.maximum(quantile(np.abs(before), 0.9) / _NORMAL_90, least_deviation)
    z_scores = nearest / deviation
    if half_window > 1:
        # A whole day can be plainly odd although no single hour of it is.
        daily, usual = (
            scipy.ndimage.uniform_filter1d(_zeroed(each), half_window, axis=0) for each in (nearest, before)
        )
        daily /= np.maximum(
            quantile(np.where(np.isnan(before), np.nan, np.abs(usual)), 0.8) / NORMAL_80, deviation / 2
        )
        _raise_to_daily(z_scores, daily, half_window)
    return values - (before + after) / 2, z_scores


def _zeroed(values: np.ndarray) -> np.ndarray:
    return np.where(np.isnan(values), 0.0, values)


@kernel()
def _nearer(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """The smaller of two departures, or 0 if they are opposed. Each fills the other's gaps, in place."""
    nearest = np.empty_like(before)
    for step in range(len(before)):
        for series in range(before.shape[1]):
            first, second = before[step, series], after[step, series]
            first = second if np.isnan(first) else first
            second = first if np.isnan(second) else second
            before[step, series], after[step, series] = first, second
            smaller = second if abs(second) < abs(first) else first
            nearest[step, series] = smaller if first * second > 0 else 0.0
    return nearest


@kernel()
def _raise_to_daily(z_scores: np.ndarray, daily: np.ndarray, day: int) -> None:
    """A value that is well off in the direction of its day is as far off as the worst day around it."""
    steps, count = z_scores.shape
    for step in range(steps):
        for series in range(count):
            side = np.sign(daily[step, series])
            if z_scores[step, series] * side > 1:
                worst = abs(z_scores[step, series])
                for near in range(max(0, step - day // 2), min(steps, step - day // 2 + day)):
                    worst = max(worst, abs(daily[near, series]))
                z_scores[step, series] = side * worst


def _typical_cycle(values: np.ndarray, season: int) -> np.ndarray:
    """The median of each phase over the five nearest cycles, so that the shape may change slowly."""
    shape: Any = 0.0
    for _ in range(2 if np.isnan(values).any() else 1):
        folded = cycles(values - moving_average(interpolated(values - shape) + shape, season), season)
        count = len(folded)
        medians = _medians_of_five(np.ascontiguousarray(folded).reshape(count, -1))
        local = medians[(np.arange(count) - 2).clip(0, len(medians) - 1)]
        shape = local.reshape(-1, values.shape[1])[-len(values) :]
    return shape


@kernel()
def _medians_of_five(rows: np.ndarray) -> np.ndarray:
    """For each run of five rows, or for all if there are fewer, the median of what is there, or 0."""
    count, width = rows.shape
    filled = np.full((max(count, 5), width), np.inf)
    for row in range(count):
        for column in range(width):
            filled[row, column] = np.inf if np.isnan(rows[row, column]) else rows[row, column]
    medians = np.empty((len(filled) - 4, width))
    for row in range(len(medians)):
        for column in range(width):
            a, b, c = filled[row, column], filled[row + 1, column], filled[row + 2, column]
            d, e = filled[row + 3, column], filled[row + 4, column]
            # A sorting network, which has no branch to mispredict. The gaps come last.
            a, d, b, e = min(a, d), max(a, d), min(b, e), max(b, e)
            a, c, b, d = min(a, c), max(a, c), min(b, d), max(b, d)
            a, b, c, e = min(a, b), max(a, b), min(c, e), max(c, e)
            b, c, d, e = min(b, c), max(b, c), min(d, e), max(d, e)
            c, d = min(c, d), max(c, d)
            lower = c if e < np.inf else b if c < np.inf else a
            upper = c if d < np.inf else b if b < np.inf else a
            medians[row, column] = lower + (upper - lower) * 0.5 if a < np.inf else 0.0
    return medians


def slips(values: np.ndarray, days: np.ndarray) -> np.ndarray:
    """The wild values among these, less peaks of about one size that lie a year apart. `days` may be NaN."""
    wild = is_wild(values)
    sizes, first = np.unique(values[wild], return_index=True)
    low, high = np.sort([sizes / ALIKE, sizes * ALIKE], axis=0)
    starts, stops = np.searchsorted(sizes, low), np.searchsorted(sizes, high, "right")
    apart = np.abs(days[wild][first[starts]] - days[wild][first[stops - 1]])
    recurs = np.abs(apart - YEAR_DAYS) <= _WEEKS_OFF * 7
    return wild & ~np.isin(values, sizes[recurs])
