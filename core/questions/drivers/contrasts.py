"""The outcome in a few classes of a driver: as the rows have it, and with the other columns held fixed."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from ...stats.arrays import some_rows
from ..fit.auto import AutoFit
from ..fit.classes import BLANK, FEW_VALUES, classes_of
from ..fit.predictions import unlogged
from ..fit.terms import Curve
from .design import ALL_BUT_CONSTANT
from .importance import Fold, swapped

_THIRDS = ("in the lowest third", "in the middle third", "in the highest third")
_SOME_OF_IT = 0.25
_MOST_CLASSES = 20
_ROWS_TO_AVERAGE = 300
_FAITHFUL = 0.3  # Of the adjusted range, the share that the plain averages' highest and lowest must span.


@dataclass(frozen=True, eq=False)
class Contrast:
    classes: pd.DataFrame
    """By class: rows, average, and adjusted (the mean prediction, were all rows in it), without logs."""
    is_banded: bool
    """Whether the classes are stretches of numbers, rather than the user's own words."""
    is_relative: bool
    """Whether they say how high a value is for its own group."""

    def ends(self, column: str) -> tuple[str, str]:
        """The classes that are highest and lowest by `column`, among those with enough rows to go by."""
        rows = self.classes["rows"].to_numpy()
        enough = np.flatnonzero(rows >= min(max(0.02 * rows.sum(), 10), np.sort(rows)[-2:][0]))
        ranked = enough[np.argsort(self.classes[column].to_numpy()[enough], kind="stable")]
        return self.classes.index[ranked[-1]], self.classes.index[ranked[0]]

    @property
    def is_misleading(self) -> bool:
        """Whether the plain averages tell another story than the fit does, as in Simpson's paradox."""
        adjusted = self.classes["adjusted"]
        seen, whole = (
            adjusted[high] - adjusted[low] for high, low in map(self.ends, ("average", "adjusted"))
        )
        return bool(seen < _FAITHFUL * whole)

    @property
    def speaks_for_itself(self) -> bool:
        """Whether a rule on the column's plain values would say what the fit says."""
        return not (self.is_misleading or self.is_relative)


def _differs_by_group(x: np.ndarray, groups: np.ndarray) -> bool:
    """Whether bands of x would mostly compare groups, though x also varies within them."""
    if not groups.any():
        return False
    ranks = pd.Series(x).rank()
    between = ranks.groupby(groups).transform("mean").var() / (ranks.var() or 1.0)
    return bool(_SOME_OF_IT < between < 1 - ALL_BUT_CONSTANT and len(np.unique(x)) > FEW_VALUES)


def _classes_within(x: np.ndarray, groups: np.ndarray) -> pd.Categorical:
    grouped = pd.Series(x).groupby(groups)
    place = (grouped.rank() - 0.5) / grouped.transform("count")
    return pd.Categorical.from_codes((3 * place).fillna(3).astype(int), [*_THIRDS, BLANK])


def contrast(fit: AutoFit, position: int, cluster: Sequence[int], groups: np.ndarray) -> Contrast:
    """`cluster` holds the inputs that move with this one, and itself. `groups` numbers each row's group."""
    term = fit.terms[position]
    x = fit.values[position]
    relative = isinstance(term, Curve) and _differs_by_group(x, groups)
    classes = _classes_within(x, groups) if relative else classes_of(term, x)
    sizes = np.bincount(classes.codes)
    shown = np.sort(np.argsort(-sizes, kind="stable")[: min(_MOST_CLASSES, np.count_nonzero(sizes))])
    outcome = fit.target.variable
    observed = unlogged(outcome, fit.observed)
    averages = np.bincount(classes.codes, observed)[shown] / sizes[shown]
    rows = some_rows(len(fit.observed), _ROWS_TO_AVERAGE)
    sample = Fold(rows, fit.model, fit.sums[rows])
    among = groups if relative else np.zeros_like(groups)
    donors = np.vstack([_donors(np.flatnonzero(classes.codes == code), among, rows) for code in shown])
    means = (
        unlogged(outcome, swapped(sample, fit.values, cluster, donors)).reshape(len(shown), -1).mean(axis=1)
    )
    # The sample's own average is off by chance, and a fit of logs is too low, alike in every class.
    sample_mean = unlogged(outcome, fit.fitted[rows]).mean()
    if fit.target.is_chance:
        means = expit(logit(means) + logit(observed.mean()) - logit(sample_mean))
    elif observed.min() >= 0 and sample_mean > 0 and means.min() >= 0:
        means *= observed.mean() / sample_mean
    else:
        means += observed.mean() - sample_mean
    table = {"rows": sizes[shown], "average": averages, "adjusted": means}
    names = [str(name) for name in classes.categories[shown]]
    return Contrast(pd.DataFrame(table, names), isinstance(term, Curve), relative)


def _donors(members: np.ndarray, groups: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """For a few repeats of `rows`: a member of the same group each, or the row itself if there is none."""
    members = members[np.argsort(groups[members], kind="stable")]
    first = np.searchsorted(groups[members], groups[rows])
    available = np.searchsorted(groups[members], groups[rows], side="right") - first
    shares = np.random.default_rng(0).random((_ROWS_TO_AVERAGE // len(rows), len(rows)))
    picks = np.minimum(first + (shares * available).astype(int), len(members) - 1)
    return np.where(available > 0, members[picks], rows)
