"""The averages of arms that were drawn at random, with columns from before the draw to narrow them (Lin
2013)."""

from collections.abc import Sequence

import numpy as np

from ..stats.groups import group_sums
from ..stats.intervals import Estimate, critical_value
from .doubly_robust.response import Estimates

_ROWS_A_COLUMN = 10


def arm_means(
    values: np.ndarray, weights: np.ndarray, arms: np.ndarray, units: np.ndarray, before: np.ndarray
) -> Estimates:
    """Weighted averages, so also a sum over a sum. `arms` and `units` are codes, and a unit's rows share
    errors."""
    count = arms.max() + 1
    before = before - np.average(before, axis=0, weights=weights) if before.size else before
    usable = before.shape[1] * _ROWS_A_COLUMN <= np.bincount(arms).min()
    design = np.column_stack([np.ones(len(values)), before if usable else before[:, :0]])
    shares, errors = np.zeros((2, len(values), count))
    for arm in range(count):
        own = arms == arm
        weighted = design[own] * weights[own, None]
        solver = np.linalg.pinv(weighted.T @ design[own]) @ weighted.T
        shares[own, arm] = solver[0]
        spare = np.sqrt((own.sum() - 1) / max(own.sum() - design.shape[1], 1))
        errors[own, arm] = solver[0] * (values[own] - design[own] @ (solver @ values[own])) * spare
    return Estimates(values @ shares, errors, shares, [units], np.zeros((count, count)))


def known_means(means: np.ndarray, variances: np.ndarray) -> Estimates:
    """For arms of which only counts are known."""
    none = np.empty((0, len(means)))
    return Estimates(means, none, none, [], np.diag(variances))


def lift(means: Estimates, contrast: Sequence[float] | np.ndarray, level: float) -> Estimate:
    """Where a few large values make up most of the variance, it is itself in doubt (Satterthwaite 1946)."""
    found = means.change(np.array(contrast, float), level)
    freedom = tail_freedom(means, contrast)
    if np.isinf(freedom):
        return found
    squares = _squares(means, contrast)
    return Estimate.around(
        found.estimate, max(found.margin, critical_value(level, freedom) * squares.sum() ** 0.5)
    )


def tail_freedom(means: Estimates, contrast: Sequence[float] | np.ndarray) -> float:
    squares = _squares(means, contrast)
    spread = np.sum((squares - squares.mean()) ** 2) if len(squares) else 0.0
    return float(2 * squares.sum() ** 2 / spread) if spread > 0 else np.inf


def _squares(means: Estimates, contrast: Sequence[float] | np.ndarray) -> np.ndarray:
    return (
        group_sums(means.influence @ contrast, means.clusterings[0]) ** 2
        if means.clusterings
        else np.empty(0)
    )


def relative_lift(means: Estimates, control: int, arm: int, level: float) -> Estimate | None:
    """By the delta method on the log of the ratio. None unless both averages are clearly above zero."""
    each = np.eye(len(means.values))
    if not all(mean.lower > 0 for mean in means.changes(each[[control, arm]], 0.5)):
        return None
    base, mean = means.values[[control, arm]]
    margin = lift(means, each[arm] / mean - each[control] / base, level).margin
    return Estimate(*np.expm1(Estimate.around(np.log(mean / base), margin)).tolist())
