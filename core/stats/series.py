"""Small operations on arrays of steps x series in which NaN is a gap. None warns about an empty series."""

import numpy as np

from ..runtime.kernels import kernel
from .arrays import ratio

Axes = int | tuple[int, ...] | None


def average(values: np.ndarray, axis: Axes = 0) -> np.ndarray:
    """The mean of what is there."""
    if axis == 0 and values.size:
        return _column_means(np.ascontiguousarray(values, float).reshape(len(values), -1)).reshape(
            values.shape[1:]
        )
    gaps = np.isnan(values)
    return ratio(np.where(gaps, 0.0, values).sum(axis=axis), (~gaps).sum(axis=axis))


@kernel(error_model="numpy")
def _column_means(values: np.ndarray) -> np.ndarray:
    sums = np.zeros(values.shape[1])
    counts = np.zeros(values.shape[1])
    for step in range(len(values)):
        for series in range(len(sums)):
            value = values[step, series]
            sums[series] += 0.0 if np.isnan(value) else value
            counts[series] += not np.isnan(value)
    for series in range(len(sums)):
        sums[series] /= counts[series]
    return sums


def variance(values: np.ndarray) -> np.ndarray:
    return average((values - average(values)) ** 2)


def relative_error(errors: np.ndarray, actual: np.ndarray, axis: Axes = None) -> np.ndarray:
    """ND: the sum of the absolute errors over the sum of the absolute values, where both are known."""
    known = ~np.isnan(errors + actual)
    return ratio(np.abs(errors).sum(axis, where=known), np.abs(actual).sum(axis, where=known))


def quantile(values: np.ndarray, share: float) -> np.ndarray:
    """A quantile of what is there, down the first axis. NumPy's own loops over the series in Python."""
    rows = np.array(values.reshape(len(values), -1).T, float, order="C")
    return _row_quantiles(rows, float(share)).reshape(values.shape[1:])


@kernel()
def _row_quantiles(rows: np.ndarray, share: float) -> np.ndarray:
    """Hoare's selection, without a branch on any value. It overwrites `rows`."""
    found = np.full(len(rows), np.nan)
    larger = np.empty(rows.shape[1])
    for number in range(len(rows)):
        row, count = rows[number], 0
        for place in range(len(row)):
            value = row[place]
            row[count] = value
            count += not np.isnan(value)
        position = share * (count - 1)
        rank, above = int(position), np.inf
        while count:
            a, b, c = row[count // 4], row[count // 2], row[3 * count // 4]
            pivot = max(min(a, b), min(max(a, b), c))
            less = more = 0
            for place in range(count):
                value = row[place]
                row[less] = larger[more] = value
                less += value < pivot
                more += value > pivot
            if rank < less:
                count, above = less, pivot
            elif rank >= count - more:
                rank, count = rank - (count - more), more
                for place in range(more):
                    row[place] = larger[place]
            else:
                above = pivot if rank + 1 < count - more else above
                for place in range(more):
                    above = min(above, larger[place])
                found[number] = pivot + (above - pivot) * (position % 1) if position % 1 else pivot
                break
    return found


def standardised(values: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each series with mean 0 and variance 1, then the means and the standard deviations."""
    centre = average(values)
    centred = values - centre
    scale = np.sqrt(average(centred**2))
    scale = np.where(scale > 1e-12 * np.abs(centre), scale, np.maximum(np.abs(centre), 1.0))
    return centred / scale, centre, scale


def value_counts(values: np.ndarray) -> np.ndarray:
    """How many values each series has."""
    return (~np.isnan(values)).sum(axis=0)


def varies(values: np.ndarray) -> np.ndarray:
    return np.fmax.reduce(values) > np.fmin.reduce(values)


def floor(values: np.ndarray) -> np.ndarray:
    """The least that each series can be: one that was never negative stays so."""
    return np.where((values < 0).any(axis=0), -np.inf, 0.0)


def mostly_zero(values: np.ndarray) -> np.ndarray:
    return 2 * (values == 0).sum(axis=0) > value_counts(values)


def last_seen(values: np.ndarray) -> np.ndarray:
    """For each cell, the latest step up to its own that holds a value, or -1."""
    steps = np.arange(len(values)).reshape(-1, *[1] * (values.ndim - 1))
    return np.maximum.accumulate(np.where(np.isnan(values), -1, steps), axis=0)


def last_step(values: np.ndarray) -> np.ndarray:
    """For each series, the last step that holds a value, or -1."""
    seen = ~np.isnan(values[::-1])
    return np.where(seen.any(axis=0), len(values) - 1 - seen.argmax(axis=0), -1)


def latest(values: np.ndarray) -> np.ndarray:
    """The last value of each series."""
    last = values[-1].copy()
    lacking = np.isnan(last)
    last[lacking] = values[last_step(values[:, lacking]), lacking]
    return last


def interpolated(values: np.ndarray, *, ends: bool = True) -> np.ndarray:
    """Gaps bridged by straight lines. With `ends`, the first and last values are carried outwards."""
    result = np.array(values, float, order="C")
    _bridge(result, ends)
    return result


@kernel(error_model="numpy")
def _bridge(values: np.ndarray, ends: bool) -> None:
    steps, count = values.shape
    known = np.full(count, -1)
    for step in range(steps):
        for series in range(count):
            value = values[step, series]
            last = known[series]
            if np.isnan(value):
                continue
            if last < step - 1 and (ends or last >= 0):
                slope = (value - values[last, series]) / (step - last) if last >= 0 else 0.0
                for gap in range(last + 1, step):
                    values[gap, series] = value - slope * (step - gap)
            known[series] = step
    for series in range(count if ends else 0):
        for gap in range(known[series] + 1, steps):
            values[gap, series] = values[known[series], series]


def cycles(values: np.ndarray, season: int) -> np.ndarray:
    """Cycles x phases x series, with gaps in front so that the last cycle is whole."""
    front = np.full((-len(values) % season, values.shape[1]), np.nan)
    return np.vstack([front, values]).reshape(-1, season, values.shape[1])


def repeated(cycle: np.ndarray, start: int, stop: int) -> np.ndarray:
    """One cycle, repeated. Step 0 is the first after the history, which ended with a whole cycle."""
    return cycle[np.arange(start, stop) % len(cycle)]


def moving_average(values: np.ndarray, width: int) -> np.ndarray:
    """The centred mean over `width` steps, carried to both ends along its own slope. No gaps are allowed."""
    sums = np.vstack([np.zeros(values.shape[1]), np.cumsum(values, axis=0)])
    means = (sums[width:] - sums[:-width]) / width
    if width % 2 == 0 and len(means) > 1:
        means = (means[1:] + means[:-1]) / 2
    lag = min(width, len(means) - 1)
    front = (len(values) - len(means)) // 2
    before = np.arange(-front, 0)[:, None] * (means[lag] - means[0]) / max(lag, 1)
    after = np.arange(1, len(values) - len(means) - front + 1)[:, None] * (means[-1] - means[-1 - lag])
    return np.vstack([means[0] + before, means, means[-1] + after / max(lag, 1)])
