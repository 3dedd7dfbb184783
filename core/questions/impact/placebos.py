"""How far a counterfactual misses where nothing happened: at earlier dates, and in untouched series.

A miss is in logs where the series allow it. Each series' misses are measured against its own noise, so that
those of large and small series can be pooled (Abadie, Diamond and Hainmueller 2010).
"""

from dataclasses import dataclass

import numpy as np

from ...stats.folds import rolling_windows
from ...stats.intervals import critical_value
from ...stats.scales import LogScale

FEWEST_BEFORE = 6
"""The periods before an event that are needed to fit a counterfactual, and to try it."""
FEWEST_WITH_MANY, MANY_CONTROLS = 3, 10
"""With so many untouched series, so few periods will do."""
_FEWEST_RANKED, _FEWEST_ALONE = 19, 5
_MOST_SHRINKAGE = 0.6


def earlier_windows(start: int, horizon: int, count: int) -> list[slice]:
    """Stretches in the later half of the history that stand in for the event's, latest first."""
    length = min(horizon, start // 3)
    room = max(start // 2 - length, min(count - 1, start // 3 - 1))
    stride = int(np.clip(room // (count - 1), 1, length))
    return rolling_windows(start, length, min(count, room // stride + 1), stride)[::-1]


@dataclass(frozen=True, eq=False)
class Counterfactual:
    """The treated series comes first in each array, and then the placebos."""

    expected: np.ndarray
    """For the treated series, in every period. NaN where there is no fit."""
    scale: LogScale
    """That on which misses are measured."""
    noise: np.ndarray
    """Each series' root mean square miss in a single held-out period."""
    windows: list[slice]
    earlier: np.ndarray
    """The miss of each window's average: windows x series."""
    later: np.ndarray
    """The miss of the average from the event on."""
    single: np.ndarray
    """The misses of single periods in which nothing happened, over their series' noise."""
    horizon: int
    blend: np.ndarray
    donor_shares: np.ndarray
    """Each donor's share in the counterfactual."""

    @property
    def ranked(self) -> bool:
        """Whether there are enough untouched series for the interval to rest on them alone."""
        return len(self.later) - 1 >= _FEWEST_RANKED or self.windows[0].stop < FEWEST_BEFORE

    @property
    def placebos(self) -> np.ndarray:
        """The misses that the treated series could have had with no event."""
        if self.ranked:
            noise = _shrunk(self.noise) if self.scale.logged[0] else self.noise
            return self.later[1:] / noise[1:] * noise[0]
        others = self.later[1:] / self.noise[1:]
        # Misses that last grow with the horizon, at worst as a random walk does.
        growth = np.sqrt(self.horizon / self._length)
        return np.r_[others, growth * (self.earlier / self.noise).ravel()] * self.noise[0]

    @property
    def _length(self) -> int:
        return self.windows[0].stop - self.windows[0].start

    def moved(self, expected: np.ndarray | float, by: np.ndarray | float) -> np.ndarray:
        """The value of the treated series that would miss `expected` by this much."""
        return self.scale[0].inverse(self.scale[0].forward(expected) + by)

    def margin(self, level: float) -> float:
        """The miss of the average that is not exceeded with the chance `level`."""
        misses = np.sort(np.abs(self.placebos))
        rank = int(np.ceil(level * (len(misses) + 1) - 1e-9))
        if self.ranked and rank <= len(misses):
            return float(misses[rank - 1])
        # Windows that overlap count as the separate ones that would fit in their span. Those of one series
        # are alike.
        separate = (self.windows[0].stop - self.windows[-1].start) / self._length
        dof = len(misses) if self.ranked else separate + len(self.later) - 1
        student = critical_value(level, dof) * np.sqrt(np.mean(misses**2))
        if self.ranked:
            return float(max(student, misses[-1]))
        # Earlier windows chose the blend, and are shorter, so they may not make the donors' own misses look
        # small.
        others = self.placebos[: len(self.later) - 1]
        own = (
            critical_value(level, len(others)) * np.sqrt(np.mean(others**2))
            if len(others) >= _FEWEST_ALONE
            else 0
        )
        return float(max(student, own))

    def period_margin(self, level: float) -> float:
        """The same for one period."""
        return max(float(np.quantile(np.abs(self.single), level) * self.noise[0]), self.margin(level))


def _shrunk(noise: np.ndarray) -> np.ndarray:
    """Shrinkage of the log noise halfway to its median. Without it, intervals score 6% worse."""
    excess = np.log(noise / np.median(noise))
    return noise * np.exp(-np.clip(excess / 2, -_MOST_SHRINKAGE, _MOST_SHRINKAGE))


def miss(scale: LogScale, actual: np.ndarray, expected: np.ndarray) -> np.ndarray:
    return scale.forward(actual) - scale.forward(expected)


def placebo_misses(
    values: np.ndarray, paths: list[np.ndarray], windows: list[slice], scale: LogScale
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The noise, and the earlier, later and single misses, of `paths`: one for the event, then one for each
    window. A period in which the treated series has no value is left out for all.
    """
    after = values[windows[0].stop :]
    seen = ~np.isnan(after[:, 0])
    pairs = [(values[window], path) for window, path in zip(windows, paths[1:], strict=True)]
    held_out = np.vstack([miss(scale, actual, path) for actual, path in pairs])
    noise = np.sqrt(np.mean(held_out**2, axis=0))
    noise = np.maximum(noise, 1e-9 * (1.0 if scale.logged[0] else np.nanmax(np.abs(values)) or 1.0))
    earlier = np.array([miss(scale, actual.mean(axis=0), path.mean(axis=0)) for actual, path in pairs])
    later = miss(scale, after[seen].mean(axis=0), paths[0][seen].mean(axis=0))
    untouched = (miss(scale, after[seen], paths[0][seen]) / noise)[:, 1:]
    return noise, earlier, later, np.r_[untouched.ravel(), (held_out / noise).ravel()]
