"""The rows of a study as arrays, and the columns that stand for what is held fixed."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations
from typing import TypeVar

import numpy as np
import pandas as pd

from ...stats.arrays import joined, standardised
from ...stats.bases import Terms, curvature
from ...stats.groups import indicators
from ...stats.timeline import Timeline
from .grouping import Grouping

_MOST_PAIRED = 10
_FEWEST_STEPS, _MOST_STEPS, _ALL_STEPS = 8, 40, 140
_ROWS_A_STEP = 25
_FEWEST_BOOSTED_GROUPS = 200
_TREE_BINS = 48
FADES = (0.55, 0.85)
"""What each period keeps of the one after. A weighted sum of the two comes near any steady fading."""
_FEWEST_TO_FADE = 40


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


@dataclass(frozen=True, eq=False)
class Study:
    """The rows in use. The lever's values are numbers, or positions among its levels."""

    lever_history: list[np.ndarray]
    """The lever now, one period earlier, and so on."""
    outcome: np.ndarray
    yes_no: bool
    covariates: list[Covariate]
    grouping: Grouping
    timeline: Timeline | None
    """None for a table with no time, or one of events."""
    calendar: Terms
    lagged: Terms
    """The earlier values of the covariates."""
    fading: bool = field(default=False, kw_only=True)
    """Whether `lever_history` ends with the `FADES`: running averages of all that came earlier still."""

    @property
    def lever(self) -> np.ndarray:
        return self.lever_history[0]

    @property
    def rows(self) -> int:
        return len(self.outcome)

    @property
    def lever_features(self) -> np.ndarray:
        """What trees may predict the lever from: nothing, where they would learn a few groups by heart."""
        copies = self.grouping.copies
        few = copies > 1 and self.rows / copies < _FEWEST_BOOSTED_GROUPS
        return tree_features([] if few else self.covariates, self.rows)


Studied = TypeVar("Studied", bound=Study)


def with_fading_past(study: Studied) -> Studied | None:
    """None unless the series are regular, and long enough to show a slow fading."""
    line = study.timeline
    if (
        line is None
        or len(study.lever_history) < 2
        or study.rows < _FEWEST_TO_FADE * len(np.unique(line.series))
    ):
        return None
    fades = np.empty((len(FADES), study.rows))
    for members in pd.Series(line.series).groupby(line.series).indices.values():
        rows = members[np.argsort(line.periods[members])]
        oldest = study.lever_history[-1][rows]
        for fade, kept in zip(fades, FADES, strict=True):
            # Before its first row, a series is taken to have been at its average.
            fade[rows] = pd.Series(np.r_[oldest.mean(), oldest[:-1]]).ewm(alpha=1 - kept, adjust=False).mean()
    return replace(study, lever_history=[*study.lever_history, *fades], fading=True)


def tree_features(covariates: Sequence[Covariate], rows: int) -> np.ndarray:
    """The columns in bins, which is all that trees look at. Binning once spares each fold the work."""
    steps = np.linspace(0, 1, _TREE_BINS)
    binned = [
        each.filled if each.unordered else np.searchsorted(np.quantile(each.filled, steps), each.filled)
        for each in covariates
    ]
    return joined(binned, rows)
