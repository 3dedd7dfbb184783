"""Whether a column broke from its causes in some odd rows (after Budhathoki et al. 2022).

Its equation is fitted to the usual rows. If it only follows its causes, its residuals in the odd rows are
like those in the usual ones. They are compared on the normal scale, so that no shape of noise raises false
alarms.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtr, chdtrc, log_ndtr, ndtri, ndtri_exp

from ..stats.arrays import orthonormal, ratio
from ..stats.shifts import memory

KINDS = ("level", "spread", "relationship")
_TAIL = 0.05
_FARTHEST = 1000.0
_MISFIT = 3.0
"""Where the causes have moved far, the equation is so many times less sure than its own variance says."""
_STUCK = 10.0
_TIED = 0.05
"""Of a standard deviation. Holding a row out moves its residual a little, which must not break a tie."""


@dataclass(frozen=True, eq=False)
class Residuals:
    """Each array has an entry for each odd row, but for `expected`, which has one for every row."""

    expected: np.ndarray
    scores: np.ndarray
    """The residuals on the usual rows' normal scale."""
    reach: np.ndarray
    """[row, term]: the fit's error in a row has the squared length of this as its variance."""
    causes: np.ndarray
    spread: float
    """The usual residuals' standard deviation, in the column's own units."""
    usual_variance: float
    memory: float
    usual_rows: int

    def evidence(self, rows: int) -> np.ndarray:
        """Minus the log p-value of each of the `KINDS` of change, in the first so many odd rows."""
        scores, reach = self.scores[:rows], self.reach[:rows]
        slow = min(self.memory, rows)
        unsure = (self.memory + _MISFIT) * np.square(reach.mean(axis=0)).sum()
        level = -log_ndtr(-abs(scores.mean()) / np.sqrt(slow / rows + unsure)) - np.log(2)
        weights = 1 / (1 + _MISFIT * np.square(reach).sum(axis=1))
        left = (scores - np.average(scores, weights=weights)) * np.sqrt(weights)
        axes = orthonormal(self.causes[:rows] - self.causes[:rows].mean(axis=0))[:, : rows // 4]
        sloped, freedom = np.square(axes.T @ left).sum(), rows - 1 - axes.shape[1]
        rest = max(left @ left - sloped, 0.0)
        if freedom < 1:
            return np.array([level, 0, 0])
        stuck = (
            chdtr(freedom / slow, _STUCK * rest / max(self.usual_variance, 1e-300) / slow)
            if self.usual_variance > 0.5
            else 1
        )
        # The usual variance is itself an estimate.
        shrunk = freedom + (rest - freedom) / np.sqrt(1 + rows / self.usual_rows)
        spread = max(_surprise(shrunk / slow, freedom / slow), -np.log(stuck + 1e-300) * (rows > _STUCK))
        lingering = max(slow, memory(left - axes @ (axes.T @ left)))
        relationship = _surprise(
            sloped / max(rest / freedom, 1) / lingering / (1 + rows / self.usual_rows), axes.shape[1]
        )
        return np.array([level, spread, relationship])


def _surprise(squares: float, freedom: float) -> float:
    """Minus the log of chi-squared's tail, which goes straight on where that would underflow."""
    if not freedom:
        return 0.0
    within = min(squares, freedom + 500)
    return float(-np.log(chdtrc(freedom, within)) + (squares - within) / 2)


def normal_scores(values: np.ndarray, usual: np.ndarray) -> np.ndarray:
    """Each value's place among the `usual` ones. Their outer twentieths are taken to fall off
    exponentially."""
    usual = np.sort(usual)
    near = _TIED * usual.std()
    below, up_to = np.searchsorted(usual, values - near), np.searchsorted(usual, values + near, "right")
    places = (below + up_to + 1) / (2 * len(usual) + 2)
    scores = ndtri(places)
    for side in (-1, 1):
        edge = np.quantile(side * usual, 1 - _TAIL)
        excess = np.sort(side * usual)[-max(int(_TAIL * len(usual)), 3) :] - edge
        # A few values tell a tail's length only roughly, so it is taken to be no shorter than a normal one.
        scale = max(excess.mean() * (1 + 2 / len(excess) ** 0.5), usual.std() / 3)
        beyond = np.minimum(ratio(side * values - edge, scale, _FARTHEST), _FARTHEST)
        outside = side * values > edge + near
        scores[outside] = -side * ndtri_exp(np.log(_TAIL) - beyond[outside])
    return scores


def residuals(
    values: np.ndarray, design: np.ndarray, causes: np.ndarray, usual: np.ndarray, odd: np.ndarray
) -> Residuals:
    """`design` holds a constant and every term, and `causes` the plain causes. `usual` and `odd` are
    positions."""
    sizes = np.abs(design[usual]).max(axis=0)
    sizes[sizes == 0] = np.inf  # A term that the usual rows never saw predicts nothing.
    basis, lengths, axes = np.linalg.svd(design[usual] / sizes, full_matrices=False)
    kept = lengths > 1e-8 * lengths[0]
    basis, reach = basis[:, kept], design / sizes @ axes[kept].T / lengths[kept]
    middle = np.median(values[usual])
    expected = middle + reach @ (basis.T @ (values[usual] - middle))
    # As if each usual row had been held out.
    errors = (values - expected)[usual] / np.maximum(1 - np.square(basis).sum(axis=1), 0.1)
    own = normal_scores(errors, errors)
    scores = normal_scores((values - expected)[odd], errors) - own.mean()
    return Residuals(
        expected,
        scores,
        reach[odd],
        causes[odd],
        float(errors.std()),
        float(own.var()),
        memory(own),
        len(usual),
    )
