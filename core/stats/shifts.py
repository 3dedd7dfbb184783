"""Lasting shifts: the stretch in which a series stands furthest from its level at other times.

Least squares finds it (Levin and Kline 1985). It is then held against the other steps alone, counting as few
of them as their memory warrants, so a series that wanders must go much further than one that does not.
"""

from itertools import chain
from typing import NamedTuple

import numpy as np
import scipy
from scipy.special import stdtr

from ..runtime.parallel import spread
from ..runtime.progress import Progress, part, silent
from .arrays import blocks, orthonormal, zscores
from .series import interpolated, value_counts

SHORTEST, FEWEST_BEFORE = 5, 10
_LEAST_BEFORE = 0.04
_WORTH_A_TEST, _MOST_TESTED = 16.0, 300
_STILL_AWAY = 2.0
_SMOOTH_TERMS, _WANDERING_STEPS = 4, 8
_CAUTION, _FREEDOM_A_STEP = 1.15, 5
_SEARCHES_A_STEP = 10
"""How many independent tries the search amounts to, for each independent step. Found by simulation."""


class Shift(NamedTuple):
    series: int
    start: int
    stop: int
    size: float
    """The stretch's average, less what was usual."""
    spreads: float
    """That size, in usual standard deviations."""
    chance: float
    """That a series with no shift would show one as clear."""
    level: float
    slope: float
    """The usual level at step 0, and its rise for each step."""

    def usual(self, steps: slice) -> np.ndarray:
        return self.level + self.slope * np.arange(steps.start, steps.stop)


def memory(values: np.ndarray) -> float:
    """How many steps it takes to learn as much as from one independent value (Geyer 1992)."""
    spectrum = np.abs(np.fft.rfft(zscores(values), 2 * scipy.fft.next_fast_len(len(values), True))) ** 2
    correlations = np.fft.irfft(spectrum)[: len(values) // 2 * 2] / len(values)
    pairs = np.minimum.accumulate(correlations.reshape(-1, 2).sum(axis=1))
    return max(2 * float(pairs[pairs > 0].sum()) - 1, 1.0)


def lasting_shifts(values: np.ndarray, progress: Progress = silent) -> list[Shift]:
    """The likeliest shift of each series [step, series] that has a sign of one, the clearest first."""
    steps = len(values)
    first = max(FEWEST_BEFORE, int(_LEAST_BEFORE * steps))
    usable = np.flatnonzero(value_counts(values) >= first + SHORTEST)
    if not len(usable):
        return []
    filled = interpolated(values[:, usable])
    parts = [filled[:, some] for some in blocks(len(usable), steps)]
    scans = spread(_scanned, parts, first, progress=part(progress, 0, 0.5), message="Looking for shifts")
    plain, starts, stops, trending = np.hstack(scans)
    tried = [
        (int(usable[at]), filled[:, at], int(starts[at]), int(stops[at]), bool(trending[at]))
        for at in np.argsort(-plain)[: min(_MOST_TESTED, int((plain > _WORTH_A_TEST).sum()))]
    ]
    batches = [tried[some] for some in blocks(len(tried), steps)]
    tests = spread(_all_tested, batches, first, progress=part(progress, 0.5, 1), message="Testing the shifts")
    seen = ~np.isnan(values)
    found = [
        each
        for each in chain(*tests)
        if seen[each.start : each.stop, each.series].sum()
        >= SHORTEST
        <= seen[: each.start, each.series].sum()
    ]
    return sorted(found, key=lambda each: (each.chance, -abs(each.spreads)))


def _scanned(values: np.ndarray, first: int) -> np.ndarray:
    """By series: its likeliest stretch's F statistic, start and stop, and whether that is beside a trend."""
    steps, count = values.shape
    lengths = np.unique(np.geomspace(SHORTEST, steps - first, 30).astype(int))
    values, fits = zscores(values), []
    for trend in (False, True):
        scan = _Scan(values, trend)
        best = np.zeros((3, count))
        for length in (*lengths, None):  # None stands for every stretch that runs to the end.
            starts = np.arange(first, steps - (length or SHORTEST) + 1)
            stops = np.minimum(starts + (length or steps), steps)
            gains = scan.gains(starts, stops)
            at = gains.argmax(axis=1)
            most = gains[np.arange(count), at]
            best = np.where(most > best[0], [most, starts[at], stops[at]], best)
        fits.append((np.maximum(scan.squares - best[0], 1e-9), *best))
    trending = steps * np.log(fits[0][0] / fits[1][0]) > 2 * np.log(steps)
    left, gain, starts, stops = np.where(trending, fits[1], fits[0])
    return np.array([steps * gain / left, starts, stops, trending])


class _Scan:
    """What a level of its own for any stretch takes off the squared error, beside a constant or a trend."""

    def __init__(self, values: np.ndarray, trend: bool) -> None:
        self.line = zscores(np.arange(len(values), dtype=float)) / np.sqrt(len(values)) * trend
        left = values - values.mean(axis=0) - np.outer(self.line, self.line @ values)
        self.squares = np.square(left).sum(axis=0)
        self._sums = np.vstack([0 * left[0], left.cumsum(axis=0)]).T.copy()
        self._lines = np.r_[0, self.line.cumsum()]

    def information(self, starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
        lengths = stops - starts
        return lengths * (1 - lengths / len(self.line)) - (self._lines[stops] - self._lines[starts]) ** 2

    def gains(self, starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
        """[series, stretch]."""
        totals = self._sums.take(stops, axis=1) - self._sums.take(starts, axis=1)
        return totals**2 / self.information(starts, stops)


def _all_tested(batch: list[tuple[int, np.ndarray, int, int, bool]], first: int) -> list[Shift]:
    return [_tested(*each, first) for each in batch]


def _tested(series: int, values: np.ndarray, start: int, stop: int, trend: bool, first: int) -> Shift:
    scan, steps = _Scan(values[:, None], trend), np.arange(len(values) + 1)
    for _ in range(2):
        start = first + int(
            scan.gains(*np.broadcast_arrays(steps[first : stop - SHORTEST + 1], stop)).argmax()
        )
        stop = (
            start
            + SHORTEST
            + int(scan.gains(*np.broadcast_arrays(start, steps[start + SHORTEST :])).argmax())
        )
    inside = (steps[:-1] >= start) & (steps[:-1] < stop)
    smooth = orthonormal(np.polynomial.legendre.legvander(np.linspace(-1, 1, len(values)), _SMOOTH_TERMS))
    wanders = (
        np.square(values - smooth @ (smooth.T @ values)).sum()
        < scan.squares[0] - scan.gains(np.array([start]), np.array([stop])).item()
    )
    slope = np.linalg.lstsq(np.column_stack([steps[:-1] * trend, inside, ~inside]), values)[0][0]
    values = values - slope * steps[:-1]
    # Least squares cuts a gradual change in its middle. It began where the series left its usual range.
    gaps = values - np.median(values[~inside])
    away = np.sign(gaps[inside].mean()) * gaps > _STILL_AWAY * 1.48 * np.median(np.abs(gaps[~inside]))
    while start > first and away[start - 2 : start].all():
        start -= 1
    while stop < len(values) and away[stop : stop + 2].all():
        stop += 1
    during, usual = values[start:stop], np.r_[values[:start], values[stop:]]
    size = float(during.mean() - usual.mean())
    deviation = max(usual.std(ddof=1), 1e-3 * values.std())
    # A few spikes move the average, but not the middle half.
    quartiles = np.diff([np.quantile(each, [0.25, 0.5, 0.75]) for each in (usual, during)], axis=0)
    steady = np.clip(np.sign(size) * quartiles.mean(), 0, abs(size))
    tail = np.quantile(np.sign(size) * (usual - np.median(usual)), 0.975) / 1.96
    # If a smooth curve fits as well, it is taken for a series that wanders, unless it goes very far.
    slow = max(_CAUTION * memory(usual), wanders * len(usual) / _WANDERING_STEPS)
    t = (
        steady
        / max(deviation, tail)
        * np.sqrt(max(scan.information(np.array(start), np.array(stop)) / slow, 1))
    )
    freedom = np.clip(len(usual) / slow - 2, 1, _FREEDOM_A_STEP * len(during))
    chance = 2 * stdtr(freedom, -t) * _SEARCHES_A_STEP * len(values) / slow
    return Shift(
        series, start, stop, size, size / deviation, float(min(chance, 1)), float(usual.mean()), float(slope)
    )
