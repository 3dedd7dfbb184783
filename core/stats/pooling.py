"""Ridge regression for many series at once: each one's coefficients are common ones, plus its own departure.

    b_s = m + d_s,    m ~ N(0, diag(common)),    d_s ~ N(0, diag(own))

The prior variances maximise the evidence (MacKay's updates; Bishop, PRML 3.5.2 and 7.2). Each is drawn
towards that of its family, such as all days of the month: so one payday can stand out while the rest shrink
to nothing. A series with little history follows the others, and one with much goes its own way.
"""

from dataclasses import dataclass

import numpy as np

_FAMILY_PULL = 1.0
"""As if each coefficient had been seen so many times at its family's usual size."""
_TINY = 1e-12


@dataclass(frozen=True, eq=False)
class Prior:
    common: np.ndarray
    own: np.ndarray

    def __getitem__(self, columns: np.ndarray) -> "Prior":
        return Prior(self.common[columns], self.own[columns])


@dataclass(frozen=True, eq=False)
class PooledPosterior:
    common: np.ndarray
    common_covariance: np.ndarray
    coefficients: np.ndarray
    """Series x columns."""
    following: np.ndarray
    """Series x columns x columns: how each one's coefficients move with the common ones."""
    prior: Prior

    def covariances(self) -> np.ndarray:
        inherited = self.following @ self.common_covariance @ self.following.transpose(0, 2, 1)
        return self.following * self.prior.own + inherited


def solve(grams: np.ndarray, prior: Prior, independent: float = 1.0) -> PooledPosterior:
    """From each series' [X y]'[X y] over its noise variance. They count as this share of their number."""
    gram, moment = grams[:, :-1, :-1], grams[:, :-1, -1]
    following = _following(gram, prior)
    free = np.flatnonzero(prior.own)
    through_own = np.tensordot(gram[:, :, free], following[:, free], ((0, 2), (0, 1)))
    precision = independent * (gram.sum(axis=0) * (prior.own == 0) + through_own)
    covariance = np.linalg.inv(precision + np.diag(1 / prior.common))
    common = covariance @ (independent * np.einsum("sji,sj->i", following, moment))
    coefficients = np.einsum("sij,sj->si", following, common + prior.own * moment)
    return PooledPosterior(common, covariance, coefficients, following, prior)


def solve_beside(grams: np.ndarray, pool: PooledPosterior) -> PooledPosterior:
    """Any series, with the common coefficients as the pool found them."""
    following = _following(grams[:, :-1, :-1], pool.prior)
    coefficients = np.einsum("sij,sj->si", following, pool.common + pool.prior.own * grams[:, :-1, -1])
    return PooledPosterior(pool.common, pool.common_covariance, coefficients, following, pool.prior)


def _following(gram: np.ndarray, prior: Prior) -> np.ndarray:
    """(I + diag(own) X'X)^-1, which stays well behaved as a variance goes to 0."""
    following = np.tile(np.eye(gram.shape[1]), (len(gram), 1, 1))
    free = np.flatnonzero(prior.own)
    if len(free):
        # The rows of the columns without departures are those of the identity.
        rows = prior.own[free, None] * gram[:, free]
        inverse = np.linalg.inv(np.eye(len(free)) + rows[:, :, free])
        rows = -inverse @ rows
        rows[:, :, free] = inverse
        following[:, free] = rows
    return following


def updated(posterior: PooledPosterior, families: np.ndarray) -> Prior:
    """The variances that this posterior suggests: squared size over how well it was determined."""
    prior = posterior.prior
    determined = 1 - np.diag(posterior.common_covariance) / prior.common
    common = _drawn_together(posterior.common**2, determined, prior.common, families)
    free = np.flatnonzero(prior.own)
    determined = (1 - posterior.following[:, free, free]).sum(axis=0)
    # The departures sum to about nothing, since the common part has taken their mean.
    determined *= 1 - 1 / len(posterior.following)
    squares = ((posterior.coefficients - posterior.common)[:, free] ** 2).sum(axis=0)
    own = prior.own.copy()
    own[free] = _drawn_together(squares, determined, own[free], families[free])
    return Prior(common, own)


def _drawn_together(
    squares: np.ndarray, determined: np.ndarray, variances: np.ndarray, families: np.ndarray
) -> np.ndarray:
    """The family's usual variance is a harmonic mean, which its few large members do not raise."""
    determined = np.maximum(determined, _TINY)
    usual = np.bincount(families, squares / variances + _TINY)[families]
    usual = usual / np.bincount(families, determined / variances)[families]
    return np.maximum((squares + _FAMILY_PULL * usual) / (determined + _FAMILY_PULL), _TINY)
