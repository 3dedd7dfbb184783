"""How the sum of the pieces becomes a prediction: as it is, as a log, or as the log odds of a yes.

Each link turns its likelihood into weighted least squares about the current sum (Bishop, 4.3.3 and 4.5).
"""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from scipy.special import expit, logit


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
    start: ClassVar[float] = 0.0

    def mean(self, sums: np.ndarray) -> np.ndarray:
        return self.slope(sums) * (1 + np.maximum(sums - self.ceiling, 0.0))

    def slope(self, sums: np.ndarray) -> np.ndarray:
        return self.average * np.exp(np.clip(sums, -30, self.ceiling))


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

_LONGEST_STRIDE = 2.0


def misses(link: Link, y: np.ndarray, sums: np.ndarray) -> np.ndarray:
    """The residuals on the scale of the sums."""
    return (y - link.mean(sums)) / link.slope(sums)


def row_weights(link: Link, sums: np.ndarray, widths: np.ndarray) -> np.ndarray:
    """The precision of each row's miss, up to the noise variance. A chance sets its own."""
    return link.slope(sums) if isinstance(link, Logit) else widths**-2


def stride(link: Link, change: np.ndarray) -> np.ndarray:
    """As much of a change in the sums as one of Newton's steps can be trusted with."""
    return change if isinstance(link, IdentityLink) else np.clip(change, -_LONGEST_STRIDE, _LONGEST_STRIDE)


def left_out(link: Link, y: np.ndarray, sums: np.ndarray, leverage: np.ndarray) -> np.ndarray:
    """Each row's sum under the fit to all the others: exact for the identity, else one of Newton's steps."""
    return sums - stride(link, misses(link, y, sums) * leverage / np.maximum(1 - leverage, 1e-6))
