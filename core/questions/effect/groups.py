"""What groups of rows do to an estimate: they are held fixed, and they share their errors."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...methods.doubly_robust.terms import within
from ...stats.collinearity import count
from .timeline import Timeline

_FOLDS = 10
_VARIES = 0.01  # The share of the lever's variance that must lie within groups, for them to be held fixed.
_VARIES_IN_PERIOD = 0.1
_FEWEST_CLUSTERS = 10
_MANY_CLUSTERS = 30
_FEWEST_HELD_OUT = 4
_FEWEST_BLOCKS = 5


@dataclass(frozen=True, eq=False)
class Grouping:
    absorbed: dict[tuple[str, ...], np.ndarray]
    """The columns whose every level has a constant of its own, with each row's level."""
    assigned: tuple[str, ...]
    """The columns within whose groups the lever never changes."""
    clusters: np.ndarray | None
    """The groups whose rows share their errors, if the interval rests on those."""
    clusterings: list[np.ndarray]
    folds: np.ndarray

    @property
    def copies(self) -> float:
        """How many rows repeat one independent setting of the lever."""
        return len(self.clusters) / count(self.clusters) if self.assigned and self.clusters is not None else 1


def _codes(values: np.ndarray) -> np.ndarray:
    return np.unique(values, return_inverse=True, axis=0)[1]


def arrange(
    lever: np.ndarray,
    labels: Mapping[str, np.ndarray],
    timeline: Timeline | None,
    time: tuple[str, ...],
    moments: np.ndarray | None,
) -> Grouping:
    """`labels` are the columns of groups. `moments` are the times of events, which may share them."""
    singles: dict[tuple[str, ...], np.ndarray] = {(name,): _codes(values) for name, values in labels.items()}
    singles = {key: codes for key, codes in singles.items() if 1 < count(codes) < len(lever)}
    changing = {key: codes for key, codes in singles.items() if _left(lever, {key: codes}) > _VARIES}
    absorbed = dict(changing)
    if len(changing) > 1:
        cells = {sum(changing, ()): _codes(np.column_stack([*changing.values()]))}
        absorbed = cells if timeline and _left(lever, cells) > _VARIES else absorbed
    if timeline:
        with_periods = absorbed | {time: _codes(timeline.periods)}
        if _left(lever, with_periods) > _VARIES_IN_PERIOD * _left(lever, absorbed):
            absorbed = with_periods

    constant = {key: codes for key, codes in singles.items() if key not in changing}
    # A few groups that are held fixed are the whole population, and no sample of one.
    enough = [codes for codes in changing.values() if count(codes) >= _FEWEST_CLUSTERS]
    clusters = min([*constant.values()] or enough, key=count, default=None)
    blocks = timeline.blocks() if timeline else None if moments is None else _codes(moments)
    clusterings = [] if clusters is None else [clusters]
    if blocks is not None and count(blocks) >= _FEWEST_BLOCKS:
        clusterings.append(blocks)
    rows = np.arange(len(lever))
    if all(count(codes) < _MANY_CLUSTERS for codes in clusterings):
        clusterings.append(rows)
    if clusters is not None and count(clusters) >= (_FEWEST_HELD_OUT if constant else _MANY_CLUSTERS):
        folds = _folds(lever, clusters)
    else:
        folds = _folds(lever, rows)
    return Grouping(absorbed, sum(constant, ()), clusters, clusterings, folds)


def _left(lever: np.ndarray, factors: Mapping[tuple[str, ...], np.ndarray]) -> float:
    return float(within(lever, factors).var() / lever.var())


def _folds(lever: np.ndarray, units: np.ndarray) -> np.ndarray:
    """Whole units are dealt out in the order of their lever, so each fold has its share of a rare one."""
    means = pd.Series(lever).groupby(units).mean().to_numpy()
    rng = np.random.default_rng(0)
    ranks = np.argsort(np.lexsort([rng.random(len(means)), means]))
    rounds = rng.permuted(np.tile(np.arange(_FOLDS), (len(means) // _FOLDS + 1, 1)), axis=1)
    return _codes(rounds.ravel()[ranks])[units]
