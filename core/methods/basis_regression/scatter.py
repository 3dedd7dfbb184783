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
    """The root mean square miss in equally filled stretches, as far as chance does not explain it."""
    count = min(len(sums) // _ROWS_A_STRETCH, _MOST_STRETCHES)
    if count < 2 or sums.std() <= _FLAT * np.abs(misses).mean() or not misses.any():
        return Scatter()
    stretch = np.searchsorted(np.quantile(sums, np.arange(1, count) / count), sums)
    stretch = np.unique(stretch, return_inverse=True)[1]
    rows = np.bincount(stretch)
    variances = np.bincount(stretch, misses**2) / rows / np.mean(misses**2)
    # A stretch that happens to lack a rare large miss is not for that reason precise.
    variances = np.convolve(np.pad(variances, 1, mode="edge"), [0.15, 0.7, 0.15], mode="valid")
    widths = np.maximum(np.sqrt(variances), _NARROWEST)
    return Scatter(np.bincount(stretch, sums) / rows, widths ** _trust(np.abs(misses), stretch))


def _trust(sizes: np.ndarray, stretch: np.ndarray) -> float:
    """James and Stein's factor: the share of the differences between the stretches that is real."""
    means = (np.bincount(stretch, sizes) / np.bincount(stretch))[stretch]
    by_chance = (stretch.max() + 1) / len(sizes) * np.var(sizes - means)
    return max(0.0, 1 - by_chance / max(float(np.var(means)), 1e-12 * by_chance, 1e-300))
