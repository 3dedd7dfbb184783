"""A test of independence whose cost is linear in the rows: HSIC on a few features of the ranks.

With f(u) = cos(k pi u), k = 1..4, of each variable's rank u, whitened, the statistic is
n |E f(x) f(y)'|^2. It is chi-squared if the two are independent. Ranks make it blind to units and outliers.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc

from .bases import rank_cosines

FEATURES = 4


@dataclass(frozen=True)
class Dependence:
    strength: float
    """The statistic per row: about 0.016 by chance at 1,000 rows, and 4 for a variable and itself."""
    p_value: float


def _cosines(ranks: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(rank_cosines(ranks, FEATURES).T)


def rank_features(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """White features [feature, row], and how their means respond to a small shift of the values.

    A variable with few distinct values has fewer features; the spare rows are zero.
    """
    levels, level_of, counts = np.unique(values, return_inverse=True, return_counts=True)
    shares = counts / len(values)
    ranks = np.cumsum(shares) - shares / 2
    raw = _cosines(ranks)
    raw -= (raw @ shares)[:, None]
    variances, axes = np.linalg.eigh(raw * shares @ raw.T)
    whitening = (axes / np.sqrt(np.where(variances > 1e-6, variances, np.inf))).T
    shift = 0.05 * np.ptp(np.interp([0.16, 0.84], ranks, levels))
    up, down = (_cosines(np.interp(levels + step, levels, ranks)) for step in (shift, -shift))
    return (whitening @ raw)[:, level_of], whitening @ (up - down) @ shares


def pairwise_dependence(variables: np.ndarray, *, fitted: bool) -> tuple[np.ndarray, np.ndarray]:
    """Strengths and p-values [i, j] for all pairs of rows.

    With `fitted`, j is taken for a residual whose slope on i was estimated. A slightly wrong slope leaves a
    dependence as large as the test's own noise, so that one direction is taken out of the statistic.
    """
    count, rows = variables.shape
    features, responses = map(np.array, zip(*map(rank_features, variables), strict=True))
    flat = features.reshape(-1, rows)
    cross = (flat @ flat.T / rows).reshape(count, FEATURES, count, FEATURES)
    strength = np.einsum("iajb,iajb->ij", cross, cross)
    sizes = features.any(axis=2).sum(axis=1)
    freedom = np.outer(sizes, sizes)
    if fitted:
        trends = np.einsum("iar,ir->ia", features, variables)
        strength -= np.einsum("ia,iajb,jb->ij", _unit(trends), cross, _unit(responses), optimize=True) ** 2
        freedom -= 1
    strength = np.maximum(strength, 0)
    return strength, np.where(freedom > 0, chdtrc(np.maximum(freedom, 1), rows * strength), 1.0)


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-300)


def independence_test(x: np.ndarray, y: np.ndarray, *, fitted: bool = False) -> Dependence:
    """A small p-value says that `x` and `y` are dependent. Pass `fitted` if `y` is a residual on `x`."""
    strength, p_values = pairwise_dependence(np.array([x, y], dtype=float), fitted=fitted)
    return Dependence(float(strength[0, 1]), float(p_values[0, 1]))
