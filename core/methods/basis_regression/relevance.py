"""What a group of columns would add to the evidence of a ridge regression, and what one in it does add."""

from collections.abc import Sequence

import numpy as np

from ...stats.ridge import Posterior
from .design import Design

_VARIANCES_TO_TRY = np.geomspace(1e-6, 10, 36)
_SINGLE_ROUNDING = 1e-6


class Remainder:
    """What a fit leaves for new columns to explain. Weighing them is most of a search's work.

    It only nominates them, and `worth_keeping` has the last word, so single precision will do.
    """

    def __init__(self, current: Posterior, x: Design, z: np.ndarray) -> None:
        self.noise = current.noise
        self.residuals = (z - x @ current.weights).astype(np.float32)
        self.known = x.products(current.root / np.sqrt(current.noise))

    def gains(self, groups: Sequence[np.ndarray]) -> list[tuple[float, float]]:
        """The most that each new group can add to the log evidence, and the prior variance at which it does.

        This is Tipping and Faul's (2003) step, for a group of columns.
        """
        # One product for all the groups reads the fit's columns once.
        columns = np.concatenate([new.T for new in groups], dtype=np.float32)
        ends = np.cumsum([new.shape[1] for new in groups])[:-1]
        parts = (np.split(each, ends) for each in (columns, self.known(columns), columns @ self.residuals))
        return [self._gain(*each) for each in zip(*parts, strict=True)]

    def _gain(self, new: np.ndarray, known: np.ndarray, along: np.ndarray) -> tuple[float, float]:
        gram = new @ new.T
        sparsity, axes = np.linalg.eigh((gram - known @ known.T).astype(float))
        sparsity = np.maximum(sparsity, _SINGLE_ROUNDING * float(gram.max())) / self.noise
        quality = along @ axes / self.noise
        relative = _VARIANCES_TO_TRY[:, None] * sparsity
        gains = (_VARIANCES_TO_TRY[:, None] * quality**2 / (1 + relative) - np.log1p(relative)).sum(axis=1)
        best = int(gains.argmax())
        return 0.5 * float(gains[best]), float(_VARIANCES_TO_TRY[best])


def worth_keeping(current: Posterior, penalties: Sequence[float]) -> np.ndarray:
    """For each group: whether it adds at least its penalty to the log evidence.

    They are dropped one at a time, so that of two groups which can stand in for each other one stays.
    """
    weights = current.weights.copy()
    covariance = current.root @ current.root.T
    ends = np.cumsum(np.bincount(current.groups))
    spans = [slice(start, end) for start, end in zip([0, *ends[:-1]], ends, strict=True)]

    def surplus(group: int) -> float:
        """Savage and Dickey's ratio: the prior's density over the posterior's, where the weights are 0."""
        span = spans[group]
        values, axes = np.linalg.eigh(covariance[span, span])
        values = np.maximum(values, 1e-12 * current.variances[group])
        terms = (weights[span] @ axes) ** 2 / values + np.log(values / current.variances[group])
        return 0.5 * float(terms.sum()) - penalties[group]

    kept = np.ones(len(spans), bool)
    surpluses = {group: surplus(group) for group in range(len(spans)) if np.isfinite(penalties[group])}
    for group in sorted(surpluses, key=surpluses.__getitem__):
        if surpluses[group] < 0 and surplus(group) < 0:
            span = spans[group]
            pull = covariance[:, span] @ np.linalg.pinv(covariance[span, span], hermitian=True)
            weights -= pull @ weights[span]
            covariance -= pull @ covariance[span]
            kept[group] = False
    return kept
