"""Ridge regression whose penalties maximise the evidence (MacKay 1992; Bishop 2006, 3.5 and 7.2).

z = Xw + noise. The columns of X come in groups, and the weights of group g have the prior N(0, variance_g I).
The variances maximise the evidence, so a group that the data does not need shrinks to nothing.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import add

import numpy as np
from scipy.linalg import cho_solve, cholesky, lapack

_LEAST_VARIANCE = 1e-12
MOST_VARIANCE = 100.0
"""The target has a variance near 1. This bound keeps the weights finite where yes and no separate."""
FLAT_VARIANCE = 2 * MOST_VARIANCE
_SETTLED = 0.1  # A change in the log evidence that is not worth another step.
_SETTLED_A_WEIGHT = 0.005


@dataclass(frozen=True, eq=False)
class Moments:
    """All that the evidence needs to know of the rows, each already multiplied by the root of its weight."""

    rows: int
    gram: np.ndarray
    """X'X. The prior keeps the system well conditioned, so that squaring the rounding does no harm."""
    cross: np.ndarray
    """X'z."""
    square: float
    """z'z."""

    @property
    def least_noise(self) -> float:
        """A noise variance below this is lost in the rounding of the sums."""
        return 1e-13 * max(self.square, self.gram[0, 0])

    def __add__(self, more: "Moments") -> "Moments":
        return Moments(
            self.rows + more.rows, self.gram + more.gram, self.cross + more.cross, self.square + more.square
        )

    def only(self, columns: np.ndarray) -> "Moments":
        return Moments(self.rows, self.gram[np.ix_(columns, columns)], self.cross[columns], self.square)


def moments_of(blocks: Iterable[tuple[np.ndarray, np.ndarray]]) -> Moments:
    """From (X, z), a block of rows at a time."""
    return reduce(add, (Moments(len(z), x.T @ x, z @ x, float(z @ z)) for x, z in blocks))


@dataclass(frozen=True, eq=False)
class Posterior:
    moments: Moments
    groups: np.ndarray
    """The group of each column, counting up from 0."""
    variances: np.ndarray
    """The prior variance of each group."""
    noise: float
    weights: np.ndarray
    root: np.ndarray
    """The weights have the covariance root @ root.T."""

    @property
    def penalties(self) -> np.ndarray:
        """For each column, the ridge penalty that gives these weights."""
        return self.noise / self.variances[self.groups]

    @cached_property
    def determined(self) -> np.ndarray:
        """How many of each group's weights the data determines: Bishop's gamma."""
        doubt = np.einsum("ij,ij->i", self.root, self.root) / self.variances[self.groups]
        return np.maximum(np.bincount(self.groups, 1 - doubt), 1e-12)

    @cached_property
    def squared_error(self) -> float:
        moments = self.moments
        explained = self.weights @ (2 * moments.cross - moments.gram @ self.weights)
        return max(float(moments.square - explained), 0.0)

    @cached_property
    def log_evidence(self) -> float:
        """The log density of z, with the weights integrated out."""
        prior = self.variances[self.groups]
        misfit = self.squared_error / self.noise + np.sum(self.weights**2 / prior)
        complexity = np.log(prior).sum() - 2 * np.log(np.diag(self.root)).sum()
        return float(-0.5 * (self.moments.rows * np.log(2 * np.pi * self.noise) + misfit + complexity))


def posterior(moments: Moments, groups: np.ndarray, variances: np.ndarray, noise: float) -> Posterior:
    """Solved in units of each weight's prior deviation, where no eigenvalue of the precision is below 1."""
    deviations = np.sqrt(variances[groups])
    precision = moments.gram * (deviations / noise)
    precision *= deviations[:, None]
    # Where the fit is all but perfect, rounding in the Gram matrix would outweigh that 1.
    precision.flat[:: len(precision) + 1] += 1 + 1e-11 * precision.diagonal()
    factor = cholesky(precision.T, overwrite_a=True, check_finite=False)
    weights = deviations * cho_solve((factor, False), deviations * moments.cross / noise, check_finite=False)
    root = lapack.dtrtri(factor, overwrite_c=True)[0]
    root *= deviations[:, None]
    return Posterior(moments, groups, variances, noise, weights, root)


def likelier_variances(current: Posterior) -> np.ndarray:
    """One of MacKay's steps toward the variances of greatest evidence.

    Group 0, the constant, keeps its own. So does a group whose prior is flat.
    """
    squares = np.bincount(current.groups, current.weights**2)
    variances = np.clip(squares / current.determined, _LEAST_VARIANCE, MOST_VARIANCE)
    fixed = current.variances > MOST_VARIANCE
    fixed[0] = True
    return np.where(fixed, current.variances, variances)


def tuned(current: Posterior, steps: int, *, known_noise: bool = False, copies: float = 1) -> Posterior:
    """After at most so many steps. `copies` is how many rows carry one row's worth of evidence."""
    moments = current.moments
    for _ in range(steps):
        determined = current.determined.sum()
        noise = max(copies * current.squared_error / max(moments.rows - determined, 1.0), moments.least_noise)
        before = current.log_evidence
        variances = likelier_variances(current)
        current = posterior(moments, current.groups, variances, current.noise if known_noise else noise)
        if abs(current.log_evidence - before) < _SETTLED + _SETTLED_A_WEIGHT * determined:
            break
    return current
