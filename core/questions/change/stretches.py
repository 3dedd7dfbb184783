"""Which misses are odd, on arrays of periods x series.

A value is odd if chance would hardly give so large a miss anywhere in the table, and if the same time in
other years does not miss in the same way. Odd values that touch, in time or across series, are one stretch.

The misses are the smoother's: those of the forecast's running medians show a quarter fewer planted spikes.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy

from ...stats.arrays import ratio
from ...stats.intervals import critical_value
from ...stats.series import quantile

_FALSE_ALARMS = 0.1
"""How many the whole table may be expected to raise, however many series it has."""
_TAIL_DOF = 30
_OWN_TAIL = 0.97
_POOLED_TAIL = 0.998
_FEWEST_IN_TAIL = 30
_MOST_ODD = 4
_JOINS = 3.0
"""A miss of this many spreads joins an odd value beside it."""
_RECURS = 0.4
_COINCIDENCE = 0.001


class Stretch(NamedTuple):
    rows: slice
    series: np.ndarray
    """A mask."""
    worst: float
    """Its largest miss, in usual spreads."""


def odd_stretches(
    values: np.ndarray, expected: np.ndarray, spread: np.ndarray, times: pd.Index
) -> list[Stretch]:
    seen = np.isfinite(values)
    spreads = _in_spreads(values, expected, spread)
    # Series that are each a little off can be plainly odd together.
    jointly = ratio(np.nansum(spreads, axis=1), np.sqrt(seen.sum(axis=1)))[:, None]
    jointly = _with_normal_tails(jointly, _OWN_TAIL)
    spreads, jointly = (_unless_recurring(np.nan_to_num(each), times) for each in (spreads, jointly))
    limit = critical_value(1 - _FALSE_ALARMS / seen.sum(), _TAIL_DOF)

    found = []
    for side in (1, -1):
        taken = np.zeros(values.shape, bool)
        for rows, own, worst in _runs(side * spreads, limit):
            if not taken[rows, own].any():
                series = _companions(side * spreads, rows, own, seen) & ~taken[rows].any(axis=0)
                taken[rows, series] = True
                found.append(Stretch(rows, series, worst))
        for rows, _, worst in _runs(side * jointly, limit):
            if not taken[rows].any():
                found.append(Stretch(rows, seen[rows].any(axis=0), worst))
    return found


def _in_spreads(values: np.ndarray, expected: np.ndarray, spread: np.ndarray) -> np.ndarray:
    """Each miss over the usual one. Amounts have more room above than below, so they are measured in logs."""
    spreads = ratio(values - expected, spread)
    size = np.maximum(expected, 0) + spread
    amounts = ~(values < 0).any(axis=0)
    logged = ratio(size * np.log(np.fmax(ratio(values + spread, size), 1e-9)), spread)
    spreads = _with_normal_tails(np.where(amounts & (spreads > 0), logged, spreads), _OWN_TAIL)
    # One series has too few values to show how far its tail reaches, but many of a kind have enough.
    if np.isfinite(spreads).sum() * (1 - _POOLED_TAIL) >= _FEWEST_IN_TAIL:
        return _with_normal_tails(spreads.reshape(-1, 1), _POOLED_TAIL).reshape(spreads.shape)
    return spreads


def _with_normal_tails(spreads: np.ndarray, tail: float) -> np.ndarray:
    """Each side of each column, narrowed until its `tail` quantile is no further out than a normal one."""
    # The few largest misses must not set the measure by which they are judged.
    tail = max(min(tail, 1 - _MOST_ODD / len(spreads)), 0.75)
    above, below = (
        np.fmax(quantile(side * spreads, tail) / scipy.special.ndtri(tail), 1.0) for side in (1, -1)
    )
    return spreads / np.where(spreads > 0, above, below)


def _unless_recurring(spreads: np.ndarray, times: pd.Index) -> np.ndarray:
    """Zero where the same date, or the same weekday near it, missed alike in the year before or after."""
    if not isinstance(times, pd.DatetimeIndex) or times[-1] - times[0] < pd.Timedelta(weeks=52):
        return spreads
    step = (times[-1] - times[0]) / len(times)
    if step > pd.Timedelta(days=200):  # In yearly figures, the year before is only a neighbour.
        return spreads
    unique = ~times.duplicated()
    recurring = np.zeros(spreads.shape, bool)
    for shift in (pd.DateOffset(years=1), pd.Timedelta(weeks=52)):
        for other in (times + shift, times - shift):
            rows = times[unique].get_indexer(other, method="nearest", tolerance=step / 2)
            echo = np.where(rows[:, None] >= 0, spreads[unique][rows], 0.0) * np.sign(spreads)
            recurring |= echo > np.maximum(_JOINS, _RECURS * np.abs(spreads))
    return np.where(recurring, 0.0, spreads)


def _runs(spreads: np.ndarray, limit: float) -> list[tuple[slice, int, float]]:
    """The rows, the column and the peak of each run of misses that reaches `limit`, highest first."""
    runs, count = scipy.ndimage.label(spreads > _JOINS, [[0, 1, 0]] * 3)
    boxes = scipy.ndimage.find_objects(runs)
    peaks = np.zeros(count + 1)
    np.maximum.at(peaks, runs[runs > 0], spreads[runs > 0])
    highest = np.argsort(-peaks)[: int((peaks > limit).sum())]
    return [(boxes[run - 1][0], boxes[run - 1][1].start, float(peaks[run])) for run in highest]


def _companions(spreads: np.ndarray, rows: slice, own: int, seen: np.ndarray) -> np.ndarray:
    """The series that were off at the same time, if they are more than coincidence gives."""
    series = spreads[rows].mean(axis=0) > _JOINS
    others = int(seen[rows].any(axis=0).sum()) - 1
    rate = max((spreads > _JOINS).sum() / seen.sum(), scipy.special.ndtr(-_JOINS))
    few = others < 1 / rate / 10
    if few or scipy.special.bdtrc(series.sum() - 2, others, rate) < _COINCIDENCE:
        return series
    return np.arange(len(series)) == own
