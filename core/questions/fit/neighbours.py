"""How far a row lies from the nearest fitted row, taking the inputs together.

Numbers are compared by Mahalanobis's distance, so a mix that never occurs is far even when each of its
values is common. A date also counts by its time of year. Each category that differs adds a fixed amount.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...stats.arrays import some_rows
from ...stats.calendar import YEAR_DAYS, fourier
from .terms import Curve, Term

_MOST_ROWS = 10_000
_CELLS_IN_ALL = 200_000_000
_CELLS_AT_ONCE = 4_000_000
_THINNEST = 0.003  # The least variance in any direction, so that columns which repeat others can be rounded.
_OTHER_CATEGORY = 1.5  # In standard deviations.
_ALWAYS_NEAR = 0.3
_DAYS_TO_SHOW_SEASONS = 550
_SLACK = 0.1  # How far past the fitted values an input may lie, as a share of their range.


@dataclass(frozen=True, eq=False)
class Neighbours:
    values: np.ndarray
    """The fitted rows' encoded inputs."""
    is_number: np.ndarray
    is_seasonal: np.ndarray
    ranges: np.ndarray
    centre: np.ndarray
    scale: np.ndarray
    whitening: np.ndarray
    gaps: np.ndarray
    """For some of the fitted rows, the distance to the nearest that differs."""

    def limit(self, share: float = 0.99) -> float:
        """The distance within which this share of the fitted rows have a neighbour."""
        return max(float(np.quantile(self.gaps, share)), _ALWAYS_NEAR)

    def unusual(self, values: np.ndarray) -> np.ndarray:
        outside = np.logical_or.reduce(self.outside(values))
        far = ~outside
        # Most rows have a neighbour among a few of the fitted ones, and need no longer search.
        for most in (500, _MOST_ROWS, _CELLS_IN_ALL // max(values.shape[1] // 100, 1)):
            far[far] = self.nearest(values[:, far], most) > self.limit()
            if most >= self.values.shape[1] or not far.any():
                break
        return far | outside

    def outside(self, values: np.ndarray) -> np.ndarray:
        """For each value: whether it is a new category, or a number well beyond the fitted ones."""
        low, high = self.ranges.T[:, :, None]
        slack = _SLACK * (high - low) * self.is_number[:, None]
        return (values < low - slack) | (values > high + slack)

    def nearest(self, values: np.ndarray, most: int = _MOST_ROWS, *, apart: bool = False) -> np.ndarray:
        """Each row's distance from the nearest of `most` fitted rows: with `apart`, that differs."""
        fitted = self.values[:, some_rows(self.values.shape[1], most)]
        points = self._points(fitted)
        step = max(_CELLS_AT_ONCE // fitted.shape[1], 1)
        least = np.empty(values.shape[1])
        for start in range(0, len(least), step):
            squares = self._squares(values[:, start : start + step], fitted, points)
            if apart:
                squares[squares < 1e-9] = np.inf
            least[start : start + step] = squares.min(axis=1)
        return np.sqrt(np.maximum(least, 0.0))

    def by_distance(self, row: np.ndarray) -> np.ndarray:
        """The positions of the fitted rows, from that which is nearest to one row."""
        squares = self._squares(row[:, None], self.values, self._points(self.values))[0]
        return np.argsort(squares, kind="stable")

    def coordinates(self, values: np.ndarray) -> np.ndarray:
        """The categories, then the numbers, then the dates' times of year."""
        return np.vstack([values[~self.is_number], _numbers(values, self.is_number, self.is_seasonal)])

    def _squares(self, values: np.ndarray, fitted: np.ndarray, points: np.ndarray) -> np.ndarray:
        new = self._points(values)
        squares = new @ (-2 * points.T)
        squares += np.square(new).sum(axis=1)[:, None]
        squares += np.square(points).sum(axis=1)
        differing = np.zeros(squares.shape, np.uint8)
        for codes, known in zip(values[~self.is_number], fitted[~self.is_number], strict=True):
            differing += (codes[:, None] != known) & ~np.isnan(codes)[:, None]
        return squares + _OTHER_CATEGORY**2 * differing

    def _points(self, values: np.ndarray) -> np.ndarray:
        """The numbers, whitened. A gap takes the value that the row's other numbers make likeliest."""
        numbers = _numbers(values, self.is_number, self.is_seasonal)
        standard = np.clip((numbers.T - self.centre) / self.scale, -1e6, 1e6)
        missing = np.isnan(standard)
        standard[missing] = 0.0
        precision = self.whitening @ self.whitening.T
        for column in np.tile(np.flatnonzero(missing.any(axis=0)), 10):  # Gauss and Seidel's sweeps.
            rows = missing[:, column]
            standard[rows, column] -= standard[rows] @ precision[column] / precision[column, column]
        return standard @ self.whitening


def _numbers(values: np.ndarray, is_number: np.ndarray, is_seasonal: np.ndarray) -> np.ndarray:
    return np.vstack(
        [values[is_number], *(fourier(days / YEAR_DAYS, range(1, 2)).T for days in values[is_seasonal])]
    )


def neighbours_of(terms: Sequence[Term], values: np.ndarray) -> Neighbours:
    is_number = np.array([isinstance(term, Curve) or term.ordered for term in terms])
    ranges = np.array([term.range for term in terms], float)
    is_date = np.array([isinstance(term, Curve) and term.epoch is not None for term in terms])
    is_seasonal = is_date & (np.ptp(ranges, axis=1) > _DAYS_TO_SHOW_SEASONS)
    numbers = _numbers(values, is_number, is_seasonal)
    centre = np.nanmean(numbers, axis=1)
    ranges_seen = np.nanmax(numbers, axis=1) - np.nanmin(numbers, axis=1)
    ranges_seen[ranges_seen == 0] = 1.0
    scale = ranges_seen * np.maximum(np.nanstd(numbers / ranges_seen[:, None], axis=1), 1e-6)
    scale[is_number.sum() :] = 0.5**0.5  # As over whole years, even if the dates all fall in one season.
    standard = np.nan_to_num((numbers.T - centre) / scale)
    variances, axes = np.linalg.eigh(standard.T @ standard / len(standard))
    # Few rows make some directions look thin by chance.
    whitening = axes / np.sqrt(variances + _THINNEST + len(numbers) / len(standard))
    space = Neighbours(values, is_number, is_seasonal, ranges, centre, scale, whitening, np.zeros(1))
    gaps = space.nearest(values[:, some_rows(values.shape[1], 600)], apart=True)
    return replace(space, gaps=np.nan_to_num(gaps, posinf=0.0))
