"""The outcome's average at each value of the lever, and the interval of any difference between those."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import stdtrit

from ...methods.doubly_robust.terms import group_sums
from ...stats.intervals import Estimate

_MOST_KNOTS = 10
_ROWS_A_KNOT = 30
_FEWEST_TO_BEND = 20


@dataclass(frozen=True, eq=False)
class LevelBasis:
    """The basis for a lever with levels: one indicator for each of these positions."""

    positions: np.ndarray

    def __call__(self, values: np.ndarray) -> np.ndarray:
        return (values[:, None] == self.positions).astype(float)


@dataclass(frozen=True, eq=False)
class SplineBasis:
    """The basis for a number: t, t^2 and (t - knot)^2 beyond each knot (Ruppert, Wand and Carroll 2003).

    Outside the observed range it goes straight on.
    """

    centre: float
    deviation: float
    ends: tuple[float, float]
    degree: int
    knots: np.ndarray

    @classmethod
    def over(cls, values: np.ndarray, units: float) -> Self:
        """`units` counts the independent settings of the lever: rows, or whole groups."""
        centre = float(values.mean())
        deviation = float(values.std())
        t = (values - centre) / deviation
        distinct = np.unique(t)
        count = min(_MOST_KNOTS, int(units) // _ROWS_A_KNOT)
        knots = np.unique(np.quantile(t, np.linspace(0, 1, count + 2)[1:-1], method="nearest"))
        knots = knots[(knots > distinct[0]) & (knots < distinct[-1])]
        degree = 2 if len(distinct) > 2 and units >= _FEWEST_TO_BEND else 1
        return cls(centre, deviation, (distinct[0], distinct[-1]), degree, knots)

    def __call__(self, values: np.ndarray) -> np.ndarray:
        t = (values - self.centre) / self.deviation
        inside = np.clip(t, *self.ends)[:, None]
        columns = np.hstack([inside ** np.arange(1, self.degree + 1), self._beyond(inside) ** 2 / self._gaps])
        return columns + self.slopes(values) * self.deviation * (t[:, None] - inside)

    def slopes(self, values: np.ndarray) -> np.ndarray:
        """The derivatives of the basis, per unit of the lever."""
        inside = np.clip((values - self.centre) / self.deviation, *self.ends)[:, None]
        powers = np.arange(1, self.degree + 1)
        return (
            np.hstack([powers * inside ** (powers - 1), 2 * self._beyond(inside) / self._gaps])
            / self.deviation
        )

    def _beyond(self, t: np.ndarray) -> np.ndarray:
        return np.maximum(t - self.knots, 0)

    @property
    def _gaps(self) -> np.ndarray:
        """Where rows lie close together, the curve may bend more sharply."""
        places = np.array([self.ends[0], *self.knots, self.ends[1]])
        return places[2:] - places[:-2]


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
        margins = np.zeros(len(contrasts))
        for clusters in self.clusterings:
            # A cluster that carries much of the answer hides part of its own error, and leaves few degrees
            # of freedom (after Bell and McCaffrey 2002).
            leverage = group_sums(squares, clusters) / (squares.sum(axis=0) + 1e-300)
            variance = np.sum(group_sums(errors, clusters) ** 2 / np.maximum(1 - leverage, 0.05), axis=0)
            if len(leverage) == 2:  # The difference between two groups could be all their own.
                variance = np.maximum(variance, middles**2)
            freedom = np.maximum((1 - 1 / len(leverage)) / (np.sum(leverage**2, axis=0) + 1e-12), 1)
            margins = np.maximum(margins, stdtrit(freedom, (1 + level) / 2) * np.sqrt(variance + unseen))
        return [
            Estimate(*ends) for ends in np.transpose([middles, middles - margins, middles + margins]).tolist()
        ]

    def change(self, contrast: np.ndarray, level: float) -> Estimate:
        return self.changes(contrast[None], level)[0]


@dataclass(frozen=True, eq=False)
class Response:
    """What an estimator finds. The coefficients are those of `basis`, for each delay from 0 up in turn."""

    basis: LevelBasis | SplineBasis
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

    def total(self, contrasts: np.ndarray) -> np.ndarray:
        """Contrasts of the basis, as contrasts of the coefficients that add up all the delays."""
        return np.tile(contrasts, self.delays + 1)

    def by_delay(self, contrast: np.ndarray) -> np.ndarray:
        return np.kron(np.eye(self.delays + 1), contrast)
