"""Columns of numbers that stand for a held-fixed column in a regression."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from ...stats.arrays import joined, standardised
from ...stats.bases import Terms, curvature
from ...stats.groups import indicators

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
        return curvature(self.filled, 0 if self.unordered else self.knots)


def _jumps(values: np.ndarray, count: int) -> np.ndarray:
    """Jumps at `count` quantiles. Business rules make thresholds, which a spline would blur."""
    places = np.unique(np.quantile(values, np.linspace(0, 1, count + 1)[:-1], method="lower"))
    if len(places) < _FEWEST_STEPS:
        return np.empty((len(values), 0))
    jumps = values[:, None] > places
    return ((jumps - jumps.mean(axis=0)) / np.sqrt(len(places))).astype(np.float32)  # The widest blocks.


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
    return terms | {("steps", each.name): _jumps(each.filled, count) for each in numbers}
