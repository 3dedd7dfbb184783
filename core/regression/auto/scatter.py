"""How the width of the noise changes with the prediction."""

from dataclasses import dataclass, field

import numpy as np

_ROWS_A_STRETCH = 25
_MOST_STRETCHES = 12
_FLAT = 0.2  # Sums that vary less than this share of the mean miss cannot tell rows apart.
_NARROWEST = 0.2  # Against the typical width. Rows that happen to fit well must not take over the fit.


@dataclass(frozen=True, eq=False)
class Scatter:
    """The relative standard deviation of the noise at a few sums, joined by straight lines."""

    sums: np.ndarray = field(default_factory=lambda: np.zeros(1))
    widths: np.ndarray = field(default_factory=lambda: np.ones(1))

    def __call__(self, sums: np.ndarray) -> np.ndarray:
        return np.interp(sums, self.sums, self.widths)


def learn_scatter(sums: np.ndarray, misses: np.ndarray) -> Scatter:
    """The mean miss in equally filled stretches, shrunk toward one width as far as chance explains them."""
    count = min(len(sums) // _ROWS_A_STRETCH, _MOST_STRETCHES)
    if count < 2 or sums.std() <= _FLAT * np.abs(misses).mean() or not misses.any():
        return Scatter()
    stretch = np.searchsorted(np.quantile(sums, np.arange(1, count) / count), sums)
    stretch = np.unique(stretch, return_inverse=True)[1]
    rows = np.bincount(stretch)
    sizes = np.abs(misses) / np.abs(misses).mean()
    means = np.maximum(np.bincount(stretch, sizes) / rows, _NARROWEST)
    logs = np.log(means) - np.average(np.log(means), weights=rows)
    by_chance = len(rows) * np.var(sizes - means[stretch]) / np.average(means**2, weights=rows)
    trust = max(0.0, 1 - by_chance / max(rows @ logs**2, 1e-12))  # James and Stein's factor.
    return Scatter(np.bincount(stretch, sums) / rows, np.maximum(np.exp(trust * logs), _NARROWEST))
