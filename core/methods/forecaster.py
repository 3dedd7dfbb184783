"""The one signature that every method has:  predict(history, task, progress) -> Prediction.

`history` is steps x series, in the data's units, with NaN for a gap, and must not be changed. No series in
it is blank or constant, but one may start late or end early.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ..runtime.progress import Progress


@dataclass(frozen=True)
class TrmfSettings:
    """None is left to tuning."""

    rank: int | None = None
    lags: tuple[int, ...] | None = None
    lambda_f: float | None = None
    lambda_x: float | None = None
    lambda_w: float | None = None


@dataclass(frozen=True)
class Task:
    horizon: int
    seasons: tuple[int, ...] = ()
    """The cycles that the data show, shortest first. Each is shorter than the history."""
    seed: int = 0
    calendar: tuple[int, ...] = ()
    """The cycles that the dates suggest, whether or not the data show them."""
    trmf: TrmfSettings = TrmfSettings()
    reach: int = 12
    """How far ahead every choice is judged. Were it the horizon, the first periods would depend on that."""
    clock: tuple[tuple[int, int], ...] = ()
    """Each step at which the clocks change, and by how many steps they go forward."""

    def within(self, steps: int) -> "Task":
        """This task, for a history that may be too short for some of the seasons."""
        return replace(self, seasons=tuple(season for season in self.seasons if season < steps))


@dataclass(frozen=True, eq=False)
class Factors:
    """The shared part of the series, in their own units, is `centre + patterns @ loadings.T`."""

    patterns: np.ndarray
    """The history's steps and then the horizon's, x rank."""
    loadings: np.ndarray
    """Series x rank."""
    centre: np.ndarray
    lags: tuple[int, ...] = ()
    weights: np.ndarray | None = None
    """Rank x lags, if each pattern follows an autoregression."""


@dataclass(frozen=True, eq=False)
class Prediction:
    mean: np.ndarray
    """Horizon x series."""
    factors: Factors | None = None


Predictor = Callable[[np.ndarray, Task, Progress], Prediction]
