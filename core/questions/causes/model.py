"""The fitted graph as a linear model, x(t) = B x(t) + sum_d B_d x(t - d) + e, and the effects that follow."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from ...methods.order_search.design import Design
from ...stats.graphs import leads_to
from ...stats.intervals import critical_value
from .fitting import GraphFit

HORIZON = 16
"""A total effect is what has arrived within this many periods of the longest delay."""
FLUKES = 0.01
"""How many false solid links a table of pure noise may give."""
_MOST_PARENT_SETS = 256


@dataclass(frozen=True, eq=False)
class GraphModel:
    """Everything is standardised, and indexed by position in `names`."""

    names: list[str]
    summary: pd.DataFrame
    design: Design
    """Its Gram matrix is of all the rows, and its data of a few thousand."""
    rows: int
    fit: GraphFit
    slope_draws: np.ndarray | None
    """The slopes [resample, term, column] of the graph refitted on each resample."""
    ruled_out: np.ndarray
    """[cause, effect]: by the user's knowledge and the roles, no path can lead that way."""

    @property
    def correlation(self) -> np.ndarray:
        return self.design.gram[: len(self.names), : len(self.names)]

    @cached_property
    def deviations(self) -> np.ndarray:
        return self.summary["deviation"].to_numpy()

    def deviation(self, name: str) -> float:
        return float(self.deviations[self.names.index(name)])

    @cached_property
    def delayed(self) -> np.ndarray:
        """The weights [delay - 1, cause, effect] of earlier values."""
        return self._delayed(self.fit.slopes)

    @property
    def links(self) -> np.ndarray:
        """[cause, effect], with or without a delay. A column's own past does not count."""
        return ((self.fit.weights != 0) | self.delayed.any(axis=0)) & ~np.eye(len(self.names), dtype=bool)

    def critical_value(self, level: float) -> float:
        return critical_value(level, max(1, self.design.rows - 3))

    def parents(self, target: int) -> list[int]:
        return np.flatnonzero(self.fit.weights[:, target]).tolist()

    def possible_parents(self, target: int) -> list[list[int]]:
        """Its sets of parents across the class: those that add no collider (Maathuis et al. 2009)."""
        import networkx as nx

        linked = (self.fit.weights != 0) | (self.fit.weights != 0).T
        sure = np.flatnonzero(self.fit.arrows[:, target]).tolist()
        loose = [each for each in np.flatnonzero(self.fit.undirected[target]) if linked[each, sure].all()]
        cliques = nx.enumerate_all_cliques(nx.from_numpy_array(linked[np.ix_(loose, loose)]))
        return [
            sure,
            *([*sure, *(int(loose[i]) for i in each)] for each in islice(cliques, _MOST_PARENT_SETS)),
        ]

    def regress(self, target: int, regressors: Sequence[int]) -> tuple[np.ndarray, np.ndarray]:
        """Least-squares slopes on these terms, and their covariance.

        The curves, levels and earlier values that the target or the first regressor depends on take part.
        """
        terms = np.array(regressors, int)
        count = len(self.names)
        used = np.concatenate([self.fit.equation(each % count).features for each in (target, *terms[:1])])
        owners = self.design.terms[used]
        features = np.union1d(terms, used[np.isin(owners, terms) | (owners >= count)])
        inverse = np.linalg.inv(self.design.ridged(features))
        cross = self.design.gram[features, target]
        coefficients = inverse @ cross
        noise = max(1 - cross @ coefficients, 1e-15) / max(1, self.design.rows - len(features) - 1)
        averaging = self.design.averaging(features, terms)
        return averaging @ coefficients, averaging @ inverse @ averaging.T * noise

    def chance(self, term: int, target: int, without: Sequence[int] = ()) -> float:
        """The p-value of `term` in the target's equation, when the terms `without` are taken out of that."""
        equation = self.fit.equation(target)
        features = equation.features[~np.isin(self.design.terms[equation.features], without)]
        others = features[self.design.terms[features] != term]
        left = self.design.solve(features, equation.outputs)[1] + 1e-15 * np.eye(len(equation.outputs))
        explained = self.design.solve(others, equation.outputs)[1] - left
        wald = max(1, self.design.rows - len(features) - 1) * np.trace(np.linalg.pinv(left) @ explained)
        return float(chdtrc((len(features) - len(others)) * len(equation.outputs), max(wald, 0)))

    def is_faint(self, term: int, target: int, without: Sequence[int] = ()) -> bool:
        """Whether chance could give such a link, among so many columns and delays."""
        return self.chance(term, target, without) * self.candidates > FLUKES

    @property
    def candidates(self) -> float:
        """How many links there could be."""
        return len(self.names) * (len(self.names) - 1) * (0.5 + self.design.delays)

    def errors(self, data: np.ndarray) -> np.ndarray:
        """What each column's causes leave of it, in the form in which it was fitted. `data` is a design's."""
        coefficients = np.zeros((len(self.names), len(data)))
        for column in range(len(self.names)):
            equation = self.fit.equation(column)
            coefficients[column, equation.features] = -self.design.solve(equation.features, equation.outputs)[
                0
            ][:, 0]
            coefficients[column, equation.outputs[0]] = 1
        return coefficients @ data

    def course(self, cause: int, periods: int) -> np.ndarray:
        """How far each variable moves [period, variable] when `cause` alone is raised for one period."""
        return _courses(self.fit.weights, self.delayed, [cause], periods)[:, cause]

    def respond(
        self, pushes: np.ndarray, level: float, held: Sequence[int] = (), only: int | None = None
    ) -> np.ndarray:
        """How far all variables move in all, for each row of `pushes`, with the arrows into `held` cut.

        Returns the estimates, lower ends and upper ends, each shaped like `pushes` or, far sooner, with
        just the column `only`. An interval spans the resamples' percentiles, which carry the doubt about the
        graph. It is never narrower than the delta method's, which takes the graph as given.
        """
        count = len(self.names)
        totals = self._totals(self.fit.slopes, held)
        moved = pushes @ totals
        variances = np.zeros(pushes.shape)
        for target in set(np.flatnonzero(moved.any(axis=0)).tolist()) - set(held):
            terms = np.flatnonzero(self.fit.slopes[:, target])
            inputs = moved[:, terms % count] * (pushes[:, [target]] == 0)
            variances[:, target] = (inputs @ self.regress(target, terms.tolist())[1] * inputs).sum(axis=1)
        margin = self.critical_value(level) * np.sqrt(np.abs(variances) @ totals**2)
        wanted = np.eye(count) if only is None else np.eye(count)[:, [only]]
        moved, margin = moved @ wanted, margin @ wanted
        lower, upper = moved - margin, moved + margin
        if self.slope_draws is not None:
            if self.design.delays:
                drawn = pushes @ self._totals(self.slope_draws, held) @ wanted
            else:
                drawn = _between(
                    pushes, self.slope_draws[:, :count] * ~np.isin(np.arange(count), held), wanted
                )
            low, high = np.quantile(drawn, [(1 - level) / 2, (1 + level) / 2], axis=0, method="weibull")
            lower, upper = np.minimum(lower, low), np.maximum(upper, high)
        return np.array([moved, lower, upper])

    def undecided(self, held: Sequence[int]) -> dict[int, tuple[int, int]]:
        """The variables whose response depends on which way an undirected edge points, each with that edge.

        Those are the ends of paths that leave a held variable by an undirected edge (Perković et al. 2018).
        """
        steps = self.links | self.fit.undirected
        steps[:, list(held)] = False
        downstream = leads_to(steps)
        return {
            int(end): (start, int(neighbour))
            for start in held
            for neighbour in np.flatnonzero(self.fit.undirected[start] & steps[start])
            for end in np.flatnonzero(downstream[neighbour])
        }

    def _delayed(self, slopes: np.ndarray) -> np.ndarray:
        count = len(self.names)
        earlier = slopes[..., count:, :].reshape(*slopes.shape[:-2], self.design.delays, count, count)
        return np.moveaxis(earlier * ~self.ruled_out, -3, 0)

    def _totals(self, slopes: np.ndarray, held: Sequence[int]) -> np.ndarray:
        periods = self.design.delays + HORIZON if self.design.delays else 1
        return _courses(slopes[..., : len(self.names), :], self._delayed(slopes), held, periods).sum(axis=0)


def _courses(weights: np.ndarray, delayed: np.ndarray, held: Sequence[int], periods: int) -> np.ndarray:
    """[period, ..., cause, effect]: the response to a push that lasts for one period."""
    instant = _instant_totals(weights, held)
    moved = [instant]
    while len(moved) < periods:
        arriving = np.zeros(instant.shape)
        for earlier, later in zip(reversed(moved), delayed, strict=False):
            arriving += earlier @ later
        arriving[..., list(held)] = 0
        spreading = arriving @ instant
        fed_back = np.diagonal(spreading, axis1=-2, axis2=-1)[..., None]
        moved.append(spreading - fed_back * instant)
    return np.array(moved)


def _instant_totals(weights: np.ndarray, held: Sequence[int]) -> np.ndarray:
    """(I - B)^-1 = (I + B)(I + B^2)(I + B^4)..., which ends as B has no loop, and keeps zeros exact."""
    power = weights.astype(float)
    power[..., list(held)] = 0
    totals = np.eye(weights.shape[-1]) + power
    while (power := power @ power).any():
        totals += totals @ power
    return totals


def _between(pushes: np.ndarray, weights: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """pushes (I + B + B^2 + ...) wanted, summed from the thinner side, so that no matrix is squared."""
    if wanted.shape[1] < len(pushes):
        return _between(wanted.T, weights.swapaxes(1, 2), pushes.T).swapaxes(1, 2)
    step = total = np.broadcast_to(pushes.astype(weights.dtype), (len(weights), *pushes.shape))
    while (step := step @ weights).any():
        total = total + step
    return total @ wanted
