"""The scale on which effects add up: logarithms, where they multiply, or the series' own units."""

from dataclasses import dataclass

import numpy as np

from ....stats.arrays import ratio
from ....stats.series import average, variance

_LEAST_SHIFT = 0.02
_NEAR_ZERO = 0.2
_DEVIATIONS = 5
"""A series that can be negative has no size of its own, so this many standard deviations stand for it."""


@dataclass(frozen=True, eq=False)
class EffectScale:
    """Each series is measured so that 0.1 is about a tenth of its usual size, and effects can be pooled."""

    size: np.ndarray
    shift: np.ndarray
    """What is added before taking logarithms, as a share of `size`, so that zeros do not dominate."""
    logged: np.ndarray

    def __getitem__(self, series: np.ndarray) -> "EffectScale":
        return EffectScale(self.size[series], self.shift[series], self.logged[series])

    def measured(self, values: np.ndarray) -> np.ndarray:
        relative = values / self.size
        stretch = 1 + self.shift
        logs = stretch * np.log(np.where(self.logged, relative + self.shift, 1.0) / stretch)
        return np.where(self.logged, logs, relative)

    def restored(self, measured: np.ndarray) -> np.ndarray:
        return self.size * np.where(self.logged, self._relative(measured), measured)

    def factor(self, effect: np.ndarray) -> np.ndarray:
        """With `offset`, what an effect does to a value: value x factor + offset."""
        return np.where(self.logged, self._relative(effect), 1.0)

    def offset(self, effect: np.ndarray) -> np.ndarray:
        return np.where(self.logged, 0.0, effect * self.size)

    def _relative(self, logs: np.ndarray) -> np.ndarray:
        stretch = 1 + self.shift
        return np.maximum(stretch * np.exp(np.minimum(logs / stretch, 20)) - self.shift, 0)


def scale_of(values: np.ndarray, *, multiplying: bool) -> EffectScale:
    signed = (values < 0).any(axis=0)
    size = np.where(signed, _DEVIATIONS * np.sqrt(variance(values)), average(values))
    size = np.where(size > 0, size, 1.0)
    small = ratio((values < _NEAR_ZERO * size).sum(axis=0), (~np.isnan(values)).sum(axis=0), 0.0)
    return EffectScale(size, _LEAST_SHIFT + 2 * small, np.logical_and(multiplying, ~signed))
