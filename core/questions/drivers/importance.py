"""How much worse held-out rows are predicted when some columns are shuffled (Breiman 2001)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...methods.basis_regression.model import AutoModel, train
from ...stats.intervals import ClusteredMean, clustered_mean
from ..fit.terms import Term
from .design import RowClasses

_SHUFFLED_ROWS = 6000  # Over all repeats.
_MOST_REPEATS = 20
_ROUNDS_OF_PAIRS = 2  # Later rounds cost the most, and the pairs that they add run wild on shuffled rows.
_TAIL = 0.005  # Outcomes beyond this quantile count as if at it, or a few rows would decide everything.


@dataclass(frozen=True)
class Verdict:
    importance: ClusteredMean
    p_value: float
    testable: bool
    """False for what differs only between groups, when those are too few to compare."""
    clear: bool = False
    """Whether it is beyond chance, given how many columns were looked at."""


@dataclass(frozen=True, eq=False)
class Fold:
    """A fit to all rows but `rows`, and its sums for those."""

    rows: np.ndarray
    model: AutoModel
    sums: np.ndarray


def fit_fold(
    held: np.ndarray, terms: Sequence[Term], values: np.ndarray, y: np.ndarray, chance: bool
) -> Fold:
    model = train(terms, values[:, ~held], y[~held], chance, rounds_of_pairs=_ROUNDS_OF_PAIRS)
    return Fold(np.flatnonzero(held), model, model.sums(values[:, held]))


def swapped(fold: Fold, values: np.ndarray, positions: Sequence[int], donors: np.ndarray) -> np.ndarray:
    """The fold's predictions when some inputs come from other rows. `donors` has a row for each repeat."""
    model = fold.model
    own = values[:, fold.rows]
    changed = np.tile(own, len(donors))
    changed[list(positions)] = values[np.ix_(np.array(positions), donors.ravel())]
    sums = np.tile(fold.sums, (len(donors), 1))
    for component in model.components:
        if set(component.positions).intersection(positions):
            sums += model.part(component, changed).reshape(sums.shape) - model.part(component, own)
    return model.link.mean(sums)


def importance(
    positions: Sequence[int], folds: Sequence[Fold], design: RowClasses, values: np.ndarray, y: np.ndarray
) -> Verdict:
    """The share of the outcome's variance that goes with these inputs, and how sure it is to be above 0.

    Shuffling an input that explains a variance v adds 2v to the squared error.
    """
    ends = np.quantile(y, [_TAIL, 1 - _TAIL])
    if len(np.unique(y)) == 2 or ends[0] == ends[1]:
        ends = np.array([y.min(), y.max()])
    y = np.clip(y, *ends)

    def predicted(donors: np.ndarray) -> np.ndarray:
        means = np.empty(donors.shape)
        for fold in folds:
            means[:, fold.rows] = swapped(fold, values, positions, donors[:, fold.rows])
        return np.clip(means, *ends)

    donors = _donors(design.strata)
    (intact,) = predicted(np.arange(len(y))[None])
    shuffled = predicted(donors)
    rises = np.square(y - shuffled).mean(axis=0) - np.square(y - intact)
    found = clustered_mean(rises / (2 * y.var()), design.units)
    p_value = found.p_value if design.testable else 1.0
    if detrender := design.detrender:
        # Any two things that drift, or share a season, go together. These must also do so apart from that.
        first_in_stretch = np.unique(detrender.stretches, return_index=True)[1][detrender.stretches]
        without = predicted(donors[:, first_in_stretch]).mean(axis=0)  # Held still along each stretch.
        agreement = detrender(np.column_stack([intact - without, y - without])).prod(axis=1)
        p_value = max(p_value, clustered_mean(agreement, design.units).p_value)
    return Verdict(found, p_value, design.testable)


def _donors(strata: np.ndarray) -> np.ndarray:
    """For each repeat and row: a row of the same stratum, each used once."""
    random = np.random.default_rng(0)
    donors = np.empty((np.clip(_SHUFFLED_ROWS // len(strata), 2, _MOST_REPEATS), len(strata)), int)
    in_order = np.argsort(strata, kind="stable")
    for each in donors:
        each[in_order] = np.lexsort((random.random(len(strata)), strata))
    return donors
