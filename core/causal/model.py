"""The fitted linear model x = Bx + e, and the effects that follow from it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from .knowledge import reachable
from .methods.fitting import Fit


@dataclass(frozen=True, eq=False)
class Model:
    """Everything is standardised, and indexed by position in `names`."""

    names: list[str]
    summary: pd.DataFrame
    correlation: np.ndarray
    rows: int
    fit: Fit
    draws: np.ndarray | None
    """The weights of the graph refitted on each resample."""
    delayed: np.ndarray
    """The weights [delay - 1, cause, effect] of earlier values."""
    ruled_out: np.ndarray
    """[cause, effect]: by what the user said, no path can lead that way."""

    @property
    def deviations(self) -> np.ndarray:
        return self.summary["spread"].to_numpy()

    def deviation(self, name: str) -> float:
        return float(self.deviations[self.names.index(name)])

    @property
    def links(self) -> np.ndarray:
        """[cause, effect], with or without a delay. A column's own past does not count."""
        return ((self.fit.weights != 0) | self.delayed.any(axis=0)) & ~np.eye(len(self.names), dtype=bool)

    def course(self, cause: int, periods: int) -> np.ndarray:
        """How far each variable moves [period, variable] when `cause` alone is raised for one period."""
        totals = _totals(self.fit.weights, [cause])
        moved = [totals[cause]]
        while len(moved) < periods:
            arriving = np.zeros(len(totals))
            for earlier, weights in zip(reversed(moved), self.delayed, strict=False):
                arriving += earlier @ weights
            arriving[cause] = 0
            moved.append(arriving @ totals)
        return np.array(moved)

    def regress(self, target: int, regressors: Sequence[int]) -> tuple[np.ndarray, np.ndarray]:
        """Least-squares coefficients, and their covariance."""
        inverse = np.linalg.inv(self.correlation[np.ix_(regressors, regressors)])
        cross = self.correlation[list(regressors), target]
        coefficients = inverse @ cross
        left = max(1 - cross @ coefficients, 1e-15)
        return coefficients, inverse * left / max(1, self.rows - len(regressors) - 1)

    def parents(self, target: int) -> list[int]:
        return np.flatnonzero(self.fit.weights[:, target]).tolist()

    def weight_error(self, cause: int, effect: int) -> float:
        parents = self.parents(effect)
        return float(np.sqrt(np.diag(self.regress(effect, parents)[1])[parents.index(cause)]))

    def respond(self, pushes: np.ndarray, level: float, held: Sequence[int] = ()) -> np.ndarray:
        """How far all variables move for each row of `pushes`, with the arrows into `held` cut.

        Returns the estimates, lower ends and upper ends, each shaped like `pushes`. An interval spans the
        resamples' percentiles, which carry the doubt about the graph. It is never narrower than the delta
        method's, which takes the graph as given.
        """
        totals = _totals(self.fit.weights, held)
        moved = pushes @ totals
        variances = np.zeros(pushes.shape)
        for target in set(np.flatnonzero(moved.any(axis=0)).tolist()) - set(held):
            parents = self.parents(target)
            inputs = moved[:, parents]
            variances[:, target] = (inputs @ self.regress(target, parents)[1] * inputs).sum(axis=1)
        margin = stdtrit(max(1, self.rows - 3), (1 + level) / 2) * np.sqrt(variances @ totals**2)
        lower = moved - margin
        upper = moved + margin
        if self.draws is not None:
            tails = [(1 - level) / 2, (1 + level) / 2]
            low, high = np.quantile(pushes @ _totals(self.draws, held), tails, axis=0, method="weibull")
            lower = np.minimum(lower, low)
            upper = np.maximum(upper, high)
        return np.array([moved, lower, upper])

    def undecided(self, held: Sequence[int]) -> dict[int, tuple[int, int]]:
        """The variables whose response depends on which way an undirected edge points, each with that edge.

        Those are the ends of paths that leave a held variable by an undirected edge (Perković et al. 2018).
        """
        steps = (self.fit.weights != 0) | self.fit.undirected
        steps[:, list(held)] = False
        reach = reachable(steps) | np.eye(len(steps), dtype=bool)
        return {
            int(end): (start, int(neighbour))
            for start in held
            for neighbour in np.flatnonzero(self.fit.undirected[start] & steps[start])
            for end in np.flatnonzero(reach[neighbour])
        }


def _totals(weights: np.ndarray, held: Sequence[int]) -> np.ndarray:
    """(I - B)^-1 = (I + B)(I + B^2)(I + B^4)..., which ends as B has no loop, and keeps zeros exact."""
    power = weights.astype(float)
    power[..., list(held)] = 0
    totals = np.eye(weights.shape[-1]) + power
    while (power := power @ power).any():
        totals += totals @ power
    return totals
