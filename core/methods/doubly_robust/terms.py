"""Columns of numbers that stand for a held-fixed column in a regression."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

Terms = dict[Hashable, np.ndarray]
"""Blocks of a design matrix. Each block gets a penalty of its own."""

_MOST_PAIRED = 10
_FEWEST_STEPS, _MOST_STEPS, _ALL_STEPS = 8, 40, 140
_ROWS_A_STEP = 25


@dataclass(frozen=True, eq=False)
class Covariate:
    """A column that is held fixed."""

    name: str
    values: np.ndarray
    """Numbers, or a category's positions among its levels. NaN where missing."""
    unordered: bool
    knots: int

    @cached_property
    def filled(self) -> np.ndarray:
        """The values, with a gap as a category of its own or else as the median."""
        return np.nan_to_num(self.values, nan=-1 if self.unordered else np.nanmedian(self.values))

    @cached_property
    def straight(self) -> np.ndarray:
        """The number and whether it is missing, or a category's indicators."""
        if self.unordered:
            marks = indicators(self.filled)
            return marks - marks.mean(axis=0)
        return standardised(np.column_stack([self.filled, np.isnan(self.values)]))

    @cached_property
    def curved(self) -> np.ndarray:
        return bends(self.filled, 0 if self.unordered else self.knots)


def indicators(codes: np.ndarray) -> np.ndarray:
    return (codes[:, None] == np.unique(codes)).astype(float)


def standardised(columns: np.ndarray) -> np.ndarray:
    """With mean 0 and variance 1, and without the columns that are constant."""
    varying = columns[:, np.ptp(columns, axis=0) > 0]
    return (varying - varying.mean(axis=0)) / varying.std(axis=0)


def bends(values: np.ndarray, knots: int) -> np.ndarray:
    """What a cubic spline adds to a line. A ridge penalty on these is a P-spline's (Eilers and Marx 1996)."""
    from scipy.interpolate import BSpline

    distinct = np.unique(values)
    if not knots or len(distinct) < 3:
        return np.empty((len(values), 0))
    # Quantiles crowd in the middle, so more of them are taken from the tails.
    shares = (1 - np.cos(np.linspace(0, np.pi, min(knots, len(distinct))))) / 2
    places = np.unique(np.quantile(values, shares))
    padded = np.pad(places, 3, mode="edge")
    splines = BSpline.design_matrix(values, padded, 3).toarray()
    # Summed twice, the weights are the second differences of the spline's own coefficients.
    summed = splines[:, ::-1].cumsum(axis=1).cumsum(axis=1)[:, :-2]
    summed -= summed.mean(axis=0)
    line = standardised(values[:, None])
    summed -= line @ (line.T @ summed) / len(values)
    return summed / np.sqrt(summed.var(axis=0).sum())


def steps(values: np.ndarray, count: int) -> np.ndarray:
    """Jumps at `count` quantiles. Business rules make thresholds, which a spline would blur."""
    places = np.unique(np.quantile(values, np.linspace(0, 1, count + 1)[:-1], method="lower"))
    if len(places) < _FEWEST_STEPS:
        return np.empty((len(values), 0))
    jumps = values[:, None] > places
    return ((jumps - jumps.mean(axis=0)) / np.sqrt(len(places))).astype(np.float32)  # The widest blocks.


def joined(blocks: Sequence[np.ndarray], rows: int) -> np.ndarray:
    return np.column_stack([np.empty((rows, 0), np.float32), *blocks])


def flexible_terms(covariates: Sequence[Covariate], target: np.ndarray) -> Terms:
    """A line and a curve for each number, each category's levels, and products of pairs of numbers."""
    numbers = [each for each in covariates if not each.unordered]
    lines = joined([each.straight for each in numbers], len(target))
    nearest = np.argsort(-np.abs(lines.T @ (target - target.mean())))[:_MOST_PAIRED]
    products = [lines[:, a] * lines[:, b] for a, b in combinations(sorted(nearest), 2)]
    terms: Terms = {"lines": lines, "pairs": joined(products, len(target))}
    for each in covariates:
        terms["own", each.name] = each.straight if each.unordered else each.curved
    count = min(_MOST_STEPS, _ALL_STEPS // max(len(numbers), 1), len(target) // _ROWS_A_STEP)
    return terms | {("steps", each.name): steps(each.filled, count) for each in numbers}


def group_sums(values: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """The sum of the rows of `values` for each code from 0 up."""
    if values.ndim == 1:
        return np.bincount(codes, values)
    return np.column_stack([np.bincount(codes, column) for column in values.T])


def within(values: np.ndarray, factors: Mapping[tuple[str, ...], np.ndarray]) -> np.ndarray:
    """What is left of each column when every level of every factor has its own constant."""
    if not values.size:
        return values
    sweeps = 1 if len(factors) < 2 else 8  # Crossed factors need alternating projections.
    for codes in [*factors.values()] * sweeps:
        means = (group_sums(values, codes).T / np.maximum(np.bincount(codes), 1)).T
        values = values - means[codes]
    return values
