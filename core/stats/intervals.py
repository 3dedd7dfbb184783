"""Estimates with their intervals, and tests of many things at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
import scipy

FALSE_ALARMS = 0.05


def critical_value(level: Any, freedom: Any = np.inf) -> Any:
    """How many standard errors an interval spans on each side: Student's t, which tends to the normal."""
    return -scipy.special.stdtrit(freedom, (1 - level) / 2)


class Estimate(NamedTuple):
    estimate: float
    lower: float
    upper: float

    @classmethod
    def around(cls, estimate: float, margin: float) -> Self:
        return cls(float(estimate), float(estimate - margin), float(estimate + margin))

    @property
    def clear(self) -> bool:
        """Whether the interval leaves out zero."""
        return self.lower > 0 or self.upper < 0

    @property
    def margin(self) -> float:
        return (self.upper - self.lower) / 2

    def within(self, low: float, high: float, level: float) -> Self:
        """For a quantity with these bounds: on each side, the `level` share of the likelihood that is
        possible."""
        error = self.margin / critical_value(level) + 1e-300
        rooms = np.array([self.estimate - low, high - self.estimate]).clip(min=0) / error
        down, up = error * scipy.special.ndtri(0.5 + level * (scipy.special.ndtr(rooms) - 0.5))
        return type(self)(self.estimate, float(self.estimate - down), float(self.estimate + up))

    def times(self, factor: float) -> Self:
        return type(self)(factor * self.estimate, *sorted((factor * self.lower, factor * self.upper)))


@dataclass(frozen=True)
class ClusteredMean:
    mean: float
    error: float
    freedom: int

    @property
    def margin(self) -> float:
        """The half-width of the 95% interval."""
        return float(critical_value(0.95, self.freedom) * self.error)

    def over(self, whole: float) -> Self:
        return type(self)(self.mean / whole, self.error / whole, self.freedom)

    @property
    def p_value(self) -> float:
        """Two-sided, though only a positive mean counts: a fit takes up a chance pattern of either sign."""
        return (
            float(2 * scipy.special.stdtr(self.freedom, -self.mean / self.error))
            if self.mean > 0 < self.error
            else 1.0
        )


def clustered_mean(terms: np.ndarray, units: Sequence[np.ndarray]) -> ClusteredMean:
    """The mean of one term a row, with the cluster-robust error of whichever units make it least sure."""
    mean = float(terms.mean())
    estimates = []
    for codes in (np.arange(len(terms)), *units):
        totals = np.bincount(codes, terms - mean)
        if (clusters := len(np.unique(codes))) > 1:
            error = np.sqrt(totals @ totals * clusters / (clusters - 1)) / len(terms)
            estimates.append(ClusteredMean(mean, float(error), clusters - 1))
    return max(estimates, key=lambda each: each.margin)


def holm(p_values: np.ndarray, false_alarms: float = FALSE_ALARMS) -> np.ndarray:
    """Which are significant, such that the chance of any false alarm is at most `false_alarms`.

    statsmodels has this too, but takes half a second to import, and collects all garbage at each call.
    """
    order = np.argsort(p_values, kind="stable")
    passed = np.empty(len(order), bool)
    passed[order] = np.logical_and.accumulate(p_values[order] * np.arange(len(order), 0, -1) <= false_alarms)
    return passed
