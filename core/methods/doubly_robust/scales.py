"""How a response turns into the outcome's average: as an amount, as a share of it, or through the odds.

`points` are rows of the response's basis. A change comes with its interval, and stays within what is
possible.
"""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from scipy.special import expit

from ...runtime.progress import Progress
from ...stats.arrays import standardised
from ...stats.bases import curvature
from ...stats.intervals import Estimate
from .learners import fit_ridge
from .partialling import free_terms, lever_terms, partialled_response
from .response import Estimates, Response
from .study import Study

_MOST_IMPOSSIBLE = 0.1
_MOST_ZEROS = 0.02
_MOST_LOG = 20.0  # Far outside the observed range, a factor would overflow.
_KNOTS = 4
_MOST_PENALTY = 1.0


@dataclass(frozen=True, eq=False)
class Amounts:
    """The lever adds the same to every row."""

    response: Response
    base: float
    """The outcome's average."""

    def change(self, before: np.ndarray, after: np.ndarray, level: float) -> Estimate:
        return self.response.estimates.change(self.response.total(after - before), level)

    def by_delay(self, before: np.ndarray, after: np.ndarray, level: float) -> np.ndarray:
        """What each further delay adds to that change."""
        return np.array(self.response.estimates.changes(self.response.by_delay(after - before), level))

    def heights(self, points: np.ndarray, middle: np.ndarray, level: float) -> np.ndarray:
        """The average at each point, with the interval of its difference from that at `middle`."""
        return (
            np.array(self.response.estimates.changes(self.response.total(points - middle), level)) + self.base
        )


class WeightedChances(Amounts):
    """Each coefficient is itself the chance at one level."""

    def change(self, before: np.ndarray, after: np.ndarray, level: float) -> Estimate:
        return super().change(before, after, level).within(-1, 1, level)

    def by_delay(self, before: np.ndarray, after: np.ndarray, level: float) -> np.ndarray:
        return np.array([self.change(before, after, level)])

    def heights(self, points: np.ndarray, middle: np.ndarray, level: float) -> np.ndarray:
        changes = self.response.estimates.changes(points - middle, level)
        chances = points @ self.response.estimates.values
        return np.array(
            [
                Estimate.around(p, each.margin).within(0, 1, level)
                for p, each in zip(chances, changes, strict=True)
            ]
        )


class Shares(Amounts):
    """Y = exp(f(D)) U, as a price acts on sales. The response is that of the outcome's log.

    The average at a value d is then exp(f(d)) times `base`, the average of Y exp(-f(D)) (Duan 1983).
    """

    def average(self, points: np.ndarray) -> np.ndarray:
        logs = self.response
        return self.base * _factor(logs.total(points) @ logs.estimates.values - logs.explained.mean())

    def share(self, before: np.ndarray, after: np.ndarray, level: float) -> Estimate:
        return Estimate(*(_factor(np.array(super().change(before, after, level))) - 1).tolist())

    def change(self, before: np.ndarray, after: np.ndarray, level: float) -> Estimate:
        return self.share(before, after, level).times(float(self.average(before)))

    def by_delay(self, before: np.ndarray, after: np.ndarray, level: float) -> np.ndarray:
        logs = super().by_delay(before, after, level)
        earlier = np.cumsum(logs[:, :1], axis=0) - logs[:, :1]
        return self.average(before) * _factor(earlier) * (_factor(logs) - 1)

    def heights(self, points: np.ndarray, middle: np.ndarray, level: float) -> np.ndarray:
        return self.average(middle) * _factor(super().heights(points, middle, level) - self.base)


def _factor(logs: np.ndarray) -> np.ndarray:
    return np.exp(np.minimum(logs, _MOST_LOG))


def as_shares(study: Study, amounts: Response, progress: Progress) -> Shares | None:
    """None unless the same amount for every row is impossible: it would take many of them below zero."""
    outcome = study.outcome
    if outcome.min() < 0 or np.mean(outcome == 0) > _MOST_ZEROS:
        return None
    usual = amounts.total(amounts.basis(np.quantile(study.lever, [0.1, 0.9])))
    moved = outcome - amounts.explained + (usual @ amounts.estimates.values).min()
    if np.mean(moved < 0) < _MOST_IMPOSSIBLE:
        return None
    logged = replace(study, outcome=np.log(np.maximum(outcome, outcome[outcome > 0].min())))
    logs = partialled_response(logged, None, amounts.compared, progress)
    return Shares(logs, float(np.mean(outcome * np.exp(logs.explained.mean() - logs.explained))))


@dataclass(frozen=True, eq=False)
class Odds(Amounts):
    """The lever adds to each row's log-odds, and the rows' chances are then averaged.

    What is held fixed enters by its two cross-fitted summaries, for the lever and for the outcome.
    """

    held: np.ndarray
    """The design's columns but the lever's, whose coefficients come first in `estimates`."""
    centre: np.ndarray
    """What was taken from the lever's columns."""
    estimates: Estimates

    def _chance(self, point: np.ndarray) -> np.ndarray:
        """The average chance with the lever at this point for every delay, and then its gradient."""
        own, others = point - self.centre, self.held.shape[1]
        chances = expit(self.held @ self.estimates.values[:others] + own @ self.estimates.values[others:])
        slopes = chances * (1 - chances) / len(chances)
        return np.concatenate([[chances.mean()], slopes @ self.held, slopes.sum() * own])

    def _between(self, before: np.ndarray, after: np.ndarray, level: float) -> Estimate:
        change = self._chance(after) - self._chance(before)
        return Estimate.around(change[0], self.estimates.change(change[1:], level).margin)

    def change(self, before: np.ndarray, after: np.ndarray, level: float) -> Estimate:
        return self._between(self.response.total(before), self.response.total(after), level).within(
            -1, 1, level
        )

    def by_delay(self, before: np.ndarray, after: np.ndarray, level: float) -> np.ndarray:
        start = self.response.total(before)
        steps = np.vstack([start, start + np.cumsum(self.response.by_delay(after - before), axis=0)])
        return np.array([self._between(a, b, level).within(-1, 1, level) for a, b in pairwise(steps)])

    def heights(self, points: np.ndarray, middle: np.ndarray, level: float) -> np.ndarray:
        chances = np.array([self._chance(point) for point in self.response.total(points)])
        changes = self.estimates.changes(chances[:, 1:], level)
        return np.array(
            [
                Estimate.around(p, each.margin).within(0, 1, level)
                for p, each in zip(chances[:, 0], changes, strict=True)
            ]
        )


def as_odds(study: Study, response: Response) -> Odds:
    assert response.summaries is not None
    lever = lever_terms(
        replace(study, lever_history=study.lever_history[: response.delays + 1]), response.basis
    )
    curves = {f"curve {k}": curvature(each, _KNOTS) for k, each in enumerate(response.summaries.T)}
    terms = {"lines": standardised(response.summaries)} | curves | lever
    free = ["lines", *free_terms(lever)]
    ridge = fit_ridge(terms, study.outcome, free=free, logistic=True, copies=study.grouping.copies)
    chances = expit(ridge.design @ ridge.weights)
    # The penalties were chosen on these rows, so the interval relies on them less than the estimate does.
    penalties = np.minimum(ridge.penalties, _MOST_PENALTY)
    inverse = np.linalg.inv(ridge.gram + np.diag(penalties))
    weights = ridge.design @ inverse
    influence = weights * (study.outcome - chances)[:, None]
    weights *= np.sqrt(chances * (1 - chances))[:, None]
    unseen = inverse * penalties @ inverse
    estimates = Estimates(ridge.weights, influence, weights, study.grouping.clusterings, unseen)
    centre = [response.basis(values).mean(axis=0) for values in study.lever_history[: response.delays + 1]]
    held = ridge.design[:, : ridge.blocks[0, "free"].start].copy()
    return Odds(response, float(study.outcome.mean()), held, np.concatenate(centre), estimates)
