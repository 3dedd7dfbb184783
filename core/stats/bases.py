"""Bases: each maps the values of one input to a few columns, whose weights a fit finds.

Under a ridge penalty a column's scale is its prior: the smaller it is, the less the fit relies on it.
"""

import math
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
import scipy

from .arrays import zscores

Basis = Literal["polynomial", "gaussian", "sigmoid"]

_FEW_VALUES = 12  # Up to so many different values are joined by straight lines.

Terms = dict[Hashable, np.ndarray]
"""Blocks of a design matrix. Each block gets a penalty of its own."""

_MOST_WAVES, _ROWS_A_WAVE = 10, 30
_FEWEST_TO_CURVE = 20


@dataclass(frozen=True)
class ClassicBasis:
    """`size` functions over values that run from `low` to `high` and average `middle` (Bishop 2006, 3.1).

    Polynomial: u^k, where u is x centred and scaled into [-1, 1].
    Gaussian: exp(-(x - m_k)^2 / 2s^2). Sigmoid: logistic((x - m_k) / s). The centres m_k are evenly spaced.
    """

    basis: Basis
    size: int
    low: float
    high: float
    middle: float
    width: float = 1.0

    @property
    def half_range(self) -> float:
        return max(self.high - self.middle, self.middle - self.low)

    @property
    def centres(self) -> np.ndarray:
        if self.size == 1:
            return np.array([(self.low + self.high) / 2])
        return np.linspace(self.low, self.high, self.size)

    @property
    def scale(self) -> float:
        """The s of the formulas, in the units of x."""
        return self.width * (self.high - self.low) / (self.size - 1 if self.size > 1 else 2)

    def __call__(self, x: np.ndarray) -> np.ndarray:
        """A row for each x and a column for each function, stored by column as LAPACK wants it."""
        if self.basis == "polynomial":
            powers = np.empty((self.size, len(x)))
            powers[:1] = (x - self.middle) / self.half_range
            for k in range(1, self.size):
                np.multiply(powers[k - 1], powers[0], out=powers[k])
            return powers.T
        distance = (x - self.centres[:, None]) / self.scale
        if self.basis == "sigmoid":
            return scipy.special.expit(distance).T
        # Beyond this the function is 0 for every purpose, and subnormal numbers would slow the solver.
        return np.exp(-0.5 * np.minimum(distance**2, 200.0)).T

    def as_powers(self, origin: float) -> np.ndarray:
        """Column k holds the coefficients of function k in 1, (x - origin), (x - origin)^2 and so on."""
        shift = np.float64(origin - self.middle) / self.half_range
        per_unit = np.float64(self.half_range) ** -np.arange(self.size + 1.0)
        matrix = np.zeros((self.size + 1, self.size))
        for k in range(1, self.size + 1):
            matrix[: k + 1, k - 1] = [math.comb(k, j) * shift ** (k - j) * per_unit[j] for j in range(k + 1)]
        return matrix


@dataclass(frozen=True)
class Powers:
    """Legendre's polynomials of the given degrees, over the range from `low` to `high`."""

    low: float
    high: float
    degrees: tuple[int, ...]

    def __call__(self, x: np.ndarray) -> np.ndarray:
        within = 2 * (x - self.low) / (self.high - self.low) - 1
        columns = np.polynomial.legendre.legvander(within, max(self.degrees))[:, self.degrees]
        return columns / np.square(self.degrees)


@dataclass(frozen=True)
class Threshold:
    """1 above `threshold`."""

    threshold: float

    def __call__(self, x: np.ndarray) -> np.ndarray:
        return (x > self.threshold)[:, None].astype(float)


@dataclass(frozen=True, eq=False)
class Indicators:
    codes: np.ndarray

    def __call__(self, x: np.ndarray) -> np.ndarray:
        return (x[:, None] == self.codes).astype(float)


@dataclass(frozen=True, eq=False)
class Spline:
    """Polynomials between knots, as plain arrays: a kept fit is drawn without importing SciPy's splines."""

    knots: np.ndarray
    coefficients: np.ndarray
    """By falling power of the place within a stretch (0 to 1), by stretch and by column."""

    def __call__(self, x: np.ndarray) -> np.ndarray:
        stretch = np.searchsorted(self.knots[1:-1], x, side="right")
        start = self.knots[stretch]
        place = ((x - start) / (self.knots[stretch + 1] - start))[:, None]
        columns = self.coefficients[0].take(stretch, axis=0)
        for each in self.coefficients[1:]:
            columns *= place
            columns += each.take(stretch, axis=0)
        return columns


@dataclass(frozen=True)
class Blank:
    """1 where the value is missing. No other shape is asked about such a row."""

    def __call__(self, x: np.ndarray) -> np.ndarray:
        return np.isnan(x)[:, None].astype(float)


def steps(x: np.ndarray) -> list[Threshold]:
    """Steps between neighbouring values of x, at evenly spaced quantiles."""
    distinct = np.unique(x)
    below = np.unique(np.searchsorted(distinct, np.quantile(x, np.linspace(0.03, 0.97, 48), method="lower")))
    below = np.unique(np.minimum(below, len(distinct) - 2))
    return [Threshold(float(middle)) for middle in (distinct[below] + distinct[below + 1]) / 2]


def rank_cosines(ranks: np.ndarray, count: int, decay: float = 0) -> np.ndarray:
    """cos(k pi r) / k^decay for k up to `count`, where the ranks r run from 0 to 1."""
    order = np.arange(1, count + 1)
    return np.cos(np.pi * np.outer(ranks, order)) / order**decay


def rank_spline(x: np.ndarray, count: int, decay: float) -> Spline:
    """Up to `count` of the `rank_cosines`, as splines in x.

    They bend most where the rows are, whatever the input's skew. A decay of 1 is the prior of a random walk,
    and 2 that of a smooth curve.
    """
    from scipy.interpolate import BSpline

    knots = np.unique(x)
    degree = 1 if len(knots) <= _FEW_VALUES else 3
    if degree > 1:
        knots = np.unique(np.quantile(x, np.linspace(0, 1, max(count, _FEW_VALUES) + 1), method="nearest"))
    padded = np.pad(knots, degree, mode="edge")
    middles = np.convolve(padded[1:-1], np.ones(degree) / degree, mode="valid")  # Greville's abscissae.
    ranks = np.interp(middles, knots, np.linspace(0, 1, len(knots)))
    spline = BSpline.construct_fast(padded, rank_cosines(ranks, min(count, len(middles) - 1), decay), degree)
    places = np.linspace(0, 1, degree + 1)
    heights = spline(knots[:-1] + np.outer(places, np.diff(knots)))
    return Spline(knots, np.tensordot(np.linalg.inv(np.vander(places)), heights, 1))


def curvature(x: np.ndarray, count: int) -> np.ndarray:
    """What a `rank_spline` adds to a straight line, with a total variance of 1."""
    if count < 2 or len(np.unique(x)) < 3:
        return np.empty((len(x), 0))
    columns = rank_spline(x, count, decay=1)(x)
    line = zscores(x[:, None])
    columns -= columns.mean(axis=0) + line @ (line.T @ columns) / len(x)
    return columns / np.sqrt(columns.var(axis=0).sum())


@dataclass(frozen=True, eq=False)
class SplineBasis:
    """t, t^2 and a smooth `rank_spline`, for t standardised. Beyond the range of x it goes straight on."""

    centre: float
    deviation: float
    ends: tuple[float, float]
    degree: int
    """How many powers of t come first."""
    spline: Spline

    @classmethod
    def over(cls, x: np.ndarray, units: float) -> Self:
        """`units` counts the independent values of x, such as rows or whole groups, and sets the detail."""
        distinct = np.unique(x)
        degree = 2 if len(distinct) > 2 and units >= _FEWEST_TO_CURVE else 1
        count = min(_MOST_WAVES, int(units) // _ROWS_A_WAVE) if len(distinct) > 3 else 0
        return cls(x.mean(), x.std(), (distinct[0], distinct[-1]), degree, rank_spline(x, count, decay=2))

    def __call__(self, x: np.ndarray) -> np.ndarray:
        inside = np.clip(x, *self.ends)
        columns = self._inside(inside)
        return columns + self.slopes(x) * (x - inside)[:, None] if (x != inside).any() else columns

    def slopes(self, x: np.ndarray) -> np.ndarray:
        """The derivatives of the basis, per unit of x."""
        x, step = np.clip(x, *self.ends), 1e-5 * self.deviation
        low, high = np.clip([x - step, x + step], *self.ends)
        return (self._inside(high) - self._inside(low)) / (high - low)[:, None]

    def _inside(self, x: np.ndarray) -> np.ndarray:
        t = (x[:, None] - self.centre) / self.deviation
        return np.hstack([t ** np.arange(1, self.degree + 1), self.spline(x)])


def b_splines(x: np.ndarray, pieces: int) -> np.ndarray:
    """Cubic B-splines on the sorted `x`, with knots halfway between even steps and quantiles.

    Quantiles alone would leave a long tail to one piece, whose misfit then looks like dependence: with
    `rank_spline`, the direction of a pair is found less often.
    """
    from scipy.interpolate import BSpline

    unit = (x - x[0]) / (x[-1] - x[0])
    halfway = (unit + np.linspace(0, 1, len(unit))) / 2
    knots = np.unique(np.interp(np.linspace(0, 1, pieces + pieces // 2 + 1), halfway, unit))
    return BSpline.design_matrix(unit, np.pad(knots, 3, mode="edge"), 3).toarray()
