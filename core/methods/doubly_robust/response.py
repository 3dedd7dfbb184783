"""The outcome's average at each value of the lever, and the interval of any difference between those."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...stats.bases import Indicators, SplineBasis
from ...stats.groups import group_sums
from ...stats.intervals import Estimate, critical_value
from .study import FADES


@dataclass(frozen=True, eq=False)
class Estimates:
    """Coefficients that are, to first order, sums over the rows."""

    values: np.ndarray
    influence: np.ndarray
    """[row, coefficient]: the row's share of the coefficient's error."""
    weights: np.ndarray
    """[row, coefficient]: how far the coefficient moves for one more unit of the row's outcome."""
    clusterings: Sequence[np.ndarray]
    """Ways in which rows may share their errors. The widest of their intervals is given."""
    unseen: np.ndarray
    """The covariance that the residuals cannot show, such as the bias of smoothing."""

    def changes(self, contrasts: np.ndarray, level: float) -> list[Estimate]:
        """The estimate and interval for each row of `contrasts`, a weighted sum of the coefficients."""
        errors = self.influence @ contrasts.T
        squares = (self.weights @ contrasts.T) ** 2
        unseen = np.sum(contrasts @ self.unseen * contrasts, axis=1)
        middles = contrasts @ self.values
        margins = critical_value(level) * np.sqrt(unseen)
        for clusters in self.clusterings:
            # A cluster that carries much of the answer hides part of its own error, and leaves few degrees
            # of freedom (after Bell and McCaffrey 2002).
            leverage = group_sums(squares, clusters) / (squares.sum(axis=0) + 1e-300)
            variance = np.sum(group_sums(errors, clusters) ** 2 / np.maximum(1 - leverage, 0.05), axis=0)
            if len(leverage) == 2:  # The difference between two groups could be all their own.
                variance = np.maximum(variance, middles**2)
            freedom = np.maximum((1 - 1 / len(leverage)) / (np.sum(leverage**2, axis=0) + 1e-12), 1)
            margins = np.maximum(margins, critical_value(level, freedom) * np.sqrt(variance + unseen))
        return list(map(Estimate.around, middles, margins))

    def change(self, contrast: np.ndarray, level: float) -> Estimate:
        return self.changes(contrast[None], level)[0]


@dataclass(frozen=True, eq=False)
class Response:
    """What an estimator finds. The coefficients are those of `basis`, for each delay from 0 up in turn."""

    basis: Indicators | SplineBasis
    estimates: Estimates
    delays: int
    """The longest delay that counts."""
    explained: np.ndarray
    """The lever's part of each row's outcome."""
    compared: np.ndarray
    """The rows among which the answer holds."""
    overlap: float
    """The share of the rows that have counterparts or, after partialling out, of the lever's variance."""
    tilt: np.ndarray
    """Weights of the rows, which sum to zero. A column's weighted sum is its imbalance."""
    scores: tuple[np.ndarray, np.ndarray]
    """The effect within some rows is their sum of the first, over their sum of the second."""
    fading: bool = False
    """Whether the last of the delays are the study's `FADES`, which count as one."""
    summaries: np.ndarray | None = None
    """After partialling out: what all that is held fixed predicts of each row's lever, and of its outcome."""

    def total(self, contrasts: np.ndarray) -> np.ndarray:
        """Contrasts of the basis, as contrasts of the coefficients that add up all the delays."""
        return np.tile(contrasts, self.delays + 1)

    def by_delay(self, contrast: np.ndarray) -> np.ndarray:
        each = np.eye(self.delays + 1)
        if self.fading:
            each = np.vstack([each[: -len(FADES)], each[-len(FADES) :].sum(axis=0)])
        return np.kron(each, contrast)
