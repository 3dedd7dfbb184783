"""The link from the sum of the components to a prediction, and how the noise widens with that sum.

Each link turns its likelihood into weighted least squares about the current sum (Bishop, 4.3.3 and 4.5).
"""

from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np
from scipy.special import expit, logit

from ...stats.groups import group_means, quantile_bins

_LONGEST_STEP = 2.0
_LEAST_SUM = -30.0

_ROWS_A_STRETCH = 25
_MOST_STRETCHES = 12
_NARROWEST = 0.2  # Against the typical width. Rows that happen to fit well must not take over the fit.


@dataclass(frozen=True)
class IdentityLink:
    """target = centre + scale * sum."""

    centre: float
    scale: float
    start: ClassVar[float] = 0.0
    """The sum that predicts the average."""

    def mean(self, sums: np.ndarray) -> np.ndarray:
        return self.centre + self.scale * sums

    def slope(self, sums: np.ndarray) -> np.ndarray:
        return np.full_like(sums, self.scale)


@dataclass(frozen=True)
class Log:
    """target = average * exp(sum): effects multiply. It is the mean that is logged, so zeros do no harm."""

    average: float
    ceiling: float
    """Above this sum the mean goes straight on, or one far-out input would predict something absurd."""
    floor: float = -np.inf
    """Below this sum the noise stops shrinking with the mean. Among zeros, any value is many times its
    mean."""
    start: ClassVar[float] = 0.0

    def mean(self, sums: np.ndarray) -> np.ndarray:
        return self.slope(sums) * (1 + np.maximum(sums - self.ceiling, 0.0))

    def slope(self, sums: np.ndarray) -> np.ndarray:
        return self.average * np.exp(np.clip(sums, _LEAST_SUM, self.ceiling))


@dataclass(frozen=True)
class Logit:
    """The chance of a yes is logistic(sum)."""

    share: float

    @property
    def start(self) -> float:
        return float(logit(self.share))

    def mean(self, sums: np.ndarray) -> np.ndarray:
        return expit(sums)

    def slope(self, sums: np.ndarray) -> np.ndarray:
        return np.maximum(expit(sums) * expit(-sums), 1e-5)


Link = IdentityLink | Log | Logit


def working_residuals(link: Link, y: np.ndarray, sums: np.ndarray) -> np.ndarray:
    """The residuals on the scale of the sums."""
    return (y - link.mean(sums)) / link.slope(sums)


def row_weights(link: Link, sums: np.ndarray, widths: np.ndarray) -> np.ndarray:
    """The precision of each row's miss, up to the noise variance. A chance sets its own."""
    if isinstance(link, Log):
        return expit(2 * (np.maximum(sums, _LEAST_SUM) - link.floor)) / widths**2
    return link.slope(sums) if isinstance(link, Logit) else widths**-2


def damped(link: Link, change: np.ndarray) -> np.ndarray:
    """As much of a change in the sums as one of Newton's steps can be trusted with."""
    return change if isinstance(link, IdentityLink) else np.clip(change, -_LONGEST_STEP, _LONGEST_STEP)


def left_out(link: Link, y: np.ndarray, sums: np.ndarray, leverage: np.ndarray) -> np.ndarray:
    """Each row's sum under the fit to all the others: exact for the identity, else one of Newton's steps."""
    return sums - damped(link, working_residuals(link, y, sums) * leverage / np.maximum(1 - leverage, 1e-6))


@dataclass(frozen=True, eq=False)
class NoiseScale:
    """The relative standard deviation of the noise at a few sums, joined by straight lines."""

    sums: np.ndarray = field(default_factory=lambda: np.zeros(1))
    widths: np.ndarray = field(default_factory=lambda: np.ones(1))

    def __call__(self, sums: np.ndarray) -> np.ndarray:
        return np.interp(sums, self.sums, self.widths)


def fit_noise_scale(sums: np.ndarray, misses: np.ndarray) -> NoiseScale:
    """The root mean square miss in equally filled stretches, as far as chance does not explain it."""
    count = min(len(sums) // _ROWS_A_STRETCH, _MOST_STRETCHES)
    if count < 2 or not misses.any():
        return NoiseScale()
    stretch = quantile_bins(sums, count)
    variances = group_means(misses**2, stretch) / np.mean(misses**2)
    widths = np.maximum(np.sqrt(variances), _NARROWEST)
    return NoiseScale(group_means(sums, stretch), widths ** _shrinkage(np.abs(misses), stretch))


def _shrinkage(sizes: np.ndarray, stretch: np.ndarray) -> float:
    """James and Stein's factor: the share of the differences between the stretches that is real."""
    means = group_means(sizes, stretch)[stretch]
    by_chance = (stretch.max() + 1) / len(sizes) * np.var(sizes - means)
    return max(0.0, 1 - by_chance / max(float(np.var(means)), 1e-12 * by_chance, 1e-300))
