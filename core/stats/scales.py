"""The scale on which each series is measured, from arrays of steps x series:

z = (log(y + shift) - centre) / unit   where it is logged,   and   z = (y - centre) / unit   elsewhere.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from .arrays import ratio
from .series import average, standardised, value_counts, variance

_LEAST_SHIFT = 0.02
"""The share of a series' size that keeps its log finite at zero."""
_NEAR_ZERO = 0.2
_DEVIATIONS = 5
"""A series that can be negative has no size of its own, so this many standard deviations stand for it."""


@dataclass(frozen=True, eq=False)
class LogScale:
    """Each field has a value for each series."""

    logged: np.ndarray
    shift: np.ndarray
    centre: np.ndarray
    unit: np.ndarray

    @classmethod
    def of(cls, logged: Any, shift: Any = 0.0, centre: Any = 0.0, unit: Any = 1.0) -> Self:
        return cls(*np.broadcast_arrays(logged, shift, centre, unit))

    @classmethod
    def if_positive(cls, values: np.ndarray) -> Self:
        """Plain logs for the series that are above zero throughout."""
        return cls.of(np.fmin.reduce(values) > 0)

    @classmethod
    def shifted(cls, values: np.ndarray, logged: Any = True, share: Any = _LEAST_SHIFT) -> Self:
        """Logs of each value over its series' mean, plus `share`. Other series keep their own units."""
        size = average(values)
        size = np.where(size > 0, size, 1.0)
        return cls.of(logged, share * size, logged * np.log(size))

    @classmethod
    def relative(cls, values: np.ndarray, *, logs: bool = True) -> Self:
        """0.1 is about a tenth of each series' size. The more values are near zero, the larger the shift."""
        signed = (values < 0).any(axis=0)
        size = np.where(signed, _DEVIATIONS * np.sqrt(variance(values)), average(values))
        size = np.where(size > 0, size, 1.0)
        share = _LEAST_SHIFT + 2 * ratio((values < _NEAR_ZERO * size).sum(axis=0), value_counts(values), 0.0)
        logged = np.logical_and(logs, ~signed)
        centre = logged * np.log(size * (1 + share))
        return cls(logged, share * size, centre, np.where(logged, 1 / (1 + share), size))

    def __getitem__(self, series: Any) -> Self:
        return self.of(self.logged[series], self.shift[series], self.centre[series], self.unit[series])

    def forward(self, values: Any) -> np.ndarray:
        logs = np.log(np.where(self.logged, np.maximum(values, 0) + self.shift, 1.0))
        return (np.where(self.logged, logs, values) - self.centre) / self.unit

    def inverse(self, scaled: Any) -> np.ndarray:
        plain = self.centre + self.unit * scaled
        return np.where(self.logged, np.maximum(np.exp(np.minimum(plain, 300)) - self.shift, 0), plain)

    def factor_and_offset(self, effect: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """What an effect on this scale does to a series of its usual size: value x factor + offset."""
        factor = np.where(self.logged, ratio(self.inverse(effect), self.inverse(0.0)), 1.0)
        return factor, np.where(self.logged, 0.0, effect * self.unit)

    def slope(self, values: np.ndarray) -> np.ndarray:
        """How far these values move for each unit of a small effect."""
        return np.where(self.logged, values, self.unit)


def box_cox(values: np.ndarray, seasons: tuple[int, ...]) -> tuple[np.ndarray, LogScale]:
    """The series standardised, plain or in logs as makes their changes more likely; and the way back.

    That leads to a logged series' mean and not to its median, or totals would fall short.
    """
    low = np.fmin.reduce(values)
    possible = (low >= 0) & (5 * (values == 0).sum(axis=0) < value_counts(values))
    # The shift keeps values near zero from dominating, and growth from compounding too fast.
    shift = np.where(possible, average(values) - low, 0)
    logs = np.log(np.where(possible, values + shift, 1.0))
    lag = max([1, *(season for season in seasons if 2 * season <= len(values))])
    changes = logs[lag:] - logs[:-lag]
    jacobian = np.exp(average(logs[lag // 2 : len(logs) - lag // 2]))
    logged = possible & (variance(changes) * jacobian**2 < variance(values[lag:] - values[:-lag]))
    noise = np.fmin(variance(changes) / 2, variance(np.diff(changes, axis=0)) / 4)
    standard, centre, unit = standardised(np.where(logged, logs, values))
    return standard, LogScale(logged, shift, centre + np.where(logged, noise / 2, 0), unit)
