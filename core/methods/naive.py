"""The forecasts that anyone could make by hand, and that a model has to beat."""

import numpy as np

from ..runtime.progress import Progress
from ..stats.arrays import ratio
from ..stats.series import average, cycles, latest, repeated
from .forecaster import Prediction, Task


def naive(history: np.ndarray, task: Task, progress: Progress) -> Prediction:
    return Prediction(np.tile(latest(history), (task.horizon, 1)))


def seasonal_naive(history: np.ndarray, task: Task, progress: Progress) -> Prediction:
    """The latest value at the same point of the season."""
    cycle = latest(cycles(history, best_season(history, task)))
    return Prediction(repeated(np.where(np.isnan(cycle), latest(history), cycle), 0, task.horizon))


def best_season(history: np.ndarray, task: Task) -> int:
    """The season that has repeated itself most closely, or 1 if there is none."""
    seasons = task.seasons or tuple(season for season in task.calendar[:1] if season <= len(history))
    if len(seasons) < 2:
        return max(seasons, default=1)
    misses = np.array([average(np.abs(history[season:] - history[:-season])) for season in seasons])
    return seasons[int(np.argmin(np.nan_to_num(average(ratio(misses, misses.sum(axis=0)), axis=1))))]
