"""Automatic relevance determination on arrays (Bishop, Pattern Recognition and Machine Learning, 7.2).

z = Xw + noise. The columns of X come in groups, and the weights of group g have the prior N(0, variance_g I).
The variances maximise the evidence, so a group that the data does not need shrinks to nothing.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import add

import numpy as np
from scipy.linalg import cho_solve, cholesky, lapack

LEAST_VARIANCE = 1e-12
MOST_VARIANCE = 100.0
"""The target has a variance near 1. This bound keeps the weights finite where yes and no separate."""
_POOLING = 2.0  # How many weights' worth of pull a group's variance feels toward that of its family.
_SETTLED = 0.1  # A change in the log evidence that is not worth another step.
_SETTLED_A_WEIGHT = 0.005
_VARIANCES_TO_TRY = np.geomspace(1e-6, 10, 36)
_SINGLE_ROUNDING = 1e-6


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
    precision.flat[:: len(precision) + 1] += 1
    factor = cholesky(precision.T, overwrite_a=True, check_finite=False)
    weights = deviations * cho_solve((factor, False), deviations * moments.cross / noise, check_finite=False)
    root = lapack.dtrtri(factor, overwrite_c=True)[0]
    root *= deviations[:, None]
    return Posterior(moments, groups, variances, noise, weights, root)


def tuned(current: Posterior, pooled: np.ndarray, steps: int, *, known_noise: bool) -> Posterior:
    """MacKay's steps toward the variances of greatest evidence. Group 0, the constant, keeps its own.

    A group of one or two weights says little about its variance, so the `pooled` groups are drawn toward
    their middle. Where most inputs are useless that shrinks them further; where most matter it spares them.
    """
    moments = current.moments
    for _ in range(steps):
        determined = current.determined
        own = np.bincount(current.groups, current.weights**2) / determined
        own = np.clip(own, LEAST_VARIANCE, MOST_VARIANCE)
        usual = np.exp(np.log(own[pooled]).mean()) if pooled.any() else 0.0
        variances = np.where(pooled, (own * determined + usual * _POOLING) / (determined + _POOLING), own)
        variances[0] = MOST_VARIANCE
        spare = max(moments.rows - determined.sum(), 1.0)
        noise = current.noise if known_noise else max(current.squared_error / spare, moments.least_noise)
        before = current.log_evidence
        current = posterior(moments, current.groups, variances, noise)
        if abs(current.log_evidence - before) < _SETTLED + _SETTLED_A_WEIGHT * determined.sum():
            break
    return current


class Remainder:
    """What a fit leaves for new columns to explain. Weighing them is most of a search's work.

    It only nominates them, and `worth_keeping` has the last word, so single precision will do.
    """

    def __init__(self, current: Posterior, x: np.ndarray, z: np.ndarray) -> None:
        self.noise = current.noise
        self.residuals = (z - x @ current.weights).astype(np.float32)
        self.taken = (x @ (current.root / np.sqrt(current.noise))).astype(np.float32)

    def gains(self, groups: Sequence[np.ndarray]) -> list[tuple[float, float]]:
        """The most that each new group can add to the log evidence, and the prior variance at which it does.

        This is Tipping and Faul's (2003) step, for a group of columns.
        """
        # One product for all the groups reads the fit's columns once.
        columns = np.concatenate([new.T for new in groups], dtype=np.float32)
        ends = np.cumsum([new.shape[1] for new in groups])[:-1]
        parts = (np.split(each, ends) for each in (columns, columns @ self.taken, columns @ self.residuals))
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


def worth_keeping(current: Posterior, prices: Sequence[float]) -> np.ndarray:
    """For each group: whether it adds at least its price to the log evidence.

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
        return 0.5 * float(terms.sum()) - prices[group]

    kept = np.ones(len(spans), bool)
    surpluses = {group: surplus(group) for group in range(len(spans)) if np.isfinite(prices[group])}
    for group in sorted(surpluses, key=surpluses.__getitem__):
        if surpluses[group] < 0 and surplus(group) < 0:
            span = spans[group]
            pull = covariance[:, span] @ np.linalg.pinv(covariance[span, span], hermitian=True)
            weights -= pull @ weights[span]
            covariance -= pull @ covariance[span]
            kept[group] = False
    return kept
