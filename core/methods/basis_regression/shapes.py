"""The shapes that one input can take. Each maps its values to a few columns, whose weights the fit finds.

A column's scale is its prior: the smaller it is, the less the fit leans on it.
"""

from dataclasses import dataclass

import numpy as np

_FEW_VALUES = 12  # Up to so many different values are joined by straight lines.
_DAYS_A_YEAR = 365.2425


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
class Logarithm:
    shift: float

    def __call__(self, x: np.ndarray) -> np.ndarray:
        return np.log(x + self.shift)[:, None]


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


@dataclass(frozen=True)
class Cycle:
    """Sines and cosines of a date, in days, that repeat with `period`."""

    period: float
    harmonics: int

    def __call__(self, days: np.ndarray) -> np.ndarray:
        order = np.arange(1, self.harmonics + 1)
        angles = np.outer(2 * np.pi * days / self.period, order)
        return np.hstack([np.cos(angles) / order, np.sin(angles) / order])


@dataclass(frozen=True)
class Weekdays:
    def __call__(self, days: np.ndarray) -> np.ndarray:
        return Indicators(np.arange(7))(np.floor(days) % 7)


def yearly(harmonics: int) -> Cycle:
    return Cycle(_DAYS_A_YEAR, harmonics)


def steps(x: np.ndarray) -> list[Threshold]:
    """Steps between neighbouring values of x, at evenly spaced quantiles."""
    distinct = np.unique(x)
    below = np.unique(np.searchsorted(distinct, np.quantile(x, np.linspace(0.03, 0.97, 48), method="lower")))
    below = np.unique(np.minimum(below, len(distinct) - 2))
    return [Threshold(float(middle)) for middle in (distinct[below] + distinct[below + 1]) / 2]


def waves(x: np.ndarray, count: int, decay: float) -> Spline:
    """Up to `count` cosines over the ranks of x, the k-th of height k^-decay, as splines in x.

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
    order = np.arange(1, min(count, len(middles) - 1) + 1)
    spline = BSpline.construct_fast(padded, np.cos(np.pi * np.outer(ranks, order)) / order**decay, degree)
    places = np.linspace(0, 1, degree + 1)
    heights = spline(knots[:-1] + np.outer(places, np.diff(knots)))
    return Spline(knots, np.tensordot(np.linalg.inv(np.vander(places)), heights, 1))
