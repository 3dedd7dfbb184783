"""What could be known at one cut-off. Every forecast, real or trial, is made from one of these."""

from dataclasses import dataclass, replace

import numpy as np

from ...progress import Progress, silent
from ..arrays import latest
from ..models.task import Prediction, Predictor, Task
from .outliers import ODD, surprise

FEWEST_VALUES = 5
"""A series with fewer keeps its last value."""


@dataclass(frozen=True, eq=False)
class Past:
    """Small enough to send to a worker: the table itself is passed beside it."""

    start: int
    origin: int
    """The first step that is not known."""
    modelled: np.ndarray
    """The series with enough values, not all alike."""
    odd: tuple[np.ndarray, np.ndarray]
    """The steps, counted from `start`, and the series of the values that are set aside."""
    expected: np.ndarray
    """What was to be expected in their place."""
    task: Task

    def recent(self, values: np.ndarray) -> np.ndarray:
        """A copy of the steps that the models see, with a gap in place of each odd value."""
        recent = values[self.start : self.origin].copy()
        recent[self.odd] = np.nan
        return recent

    def outcome(self, values: np.ndarray, origin: int) -> np.ndarray:
        """What followed an earlier cut-off, without the odd values, which no method could have foreseen."""
        actual = np.full((self.task.horizon, values.shape[1]), np.nan)
        actual[: self.origin - origin] = values[origin : min(origin + len(actual), self.origin)]
        leads = self.start + self.odd[0] - origin
        series = self.odd[1]
        inside = (leads >= 0) & (leads < len(actual))
        actual[leads[inside], series[inside]] = np.nan
        return actual

    def history(self, values: np.ndarray) -> np.ndarray:
        recent = self.recent(values)
        return recent if self.modelled.all() else np.ascontiguousarray(recent[:, self.modelled])


def memory(task: Task) -> int:
    """How many of the latest steps the models see. Older ones cost time, and say little of what is next."""
    return max(1000, 6 * max(task.seasons, default=0), 4 * task.horizon, 3 * max(task.trmf.lags or (0,)))


def past_at(origin: int, values: np.ndarray, task: Task, raw: bool = False) -> Past:
    start = max(0, origin - memory(task))
    recent = values[start:origin]
    task = task.within(origin - start)
    expected, distance = (recent, np.zeros_like(recent)) if raw else surprise(recent, task)
    odd = np.abs(distance) > ODD
    kept = np.where(odd, np.nan, recent)
    low, high = np.fmin.reduce(kept), np.fmax.reduce(kept)
    enough = (~np.isnan(kept)).sum(axis=0) >= FEWEST_VALUES
    steps, series = np.nonzero(odd)
    return Past(
        start, origin, enough & (high - low > 1e-12 * np.abs(high)), (steps, series), expected[odd], task
    )


def predict(job: tuple[Predictor, Past], values: np.ndarray, progress: Progress = silent) -> Prediction:
    """One predictor's forecast of every series, held to what each series makes believable."""
    predictor, past = job
    recent = past.recent(values)
    known = values[: past.origin]
    horizon = past.task.horizon
    last = latest(recent)
    mean = np.tile(np.where(np.isnan(last), latest(known), last), (horizon, 1))
    if not past.modelled.any():
        return Prediction(mean)
    history = recent if past.modelled.all() else np.ascontiguousarray(recent[:, past.modelled])
    prediction = predictor(history, past.task, progress)
    low, high = np.fmin.reduce(history), np.fmax.reduce(history)
    reach = (high - low) * (1 + 3 * np.arange(1, horizon + 1)[:, None] / (~np.isnan(history)).sum(axis=0))
    held = np.clip(prediction.mean, low - reach, high + reach)
    mean[:, past.modelled] = np.where(np.isnan(held), mean[:, past.modelled], held)
    return replace(prediction, mean=np.maximum(mean, floor(known)))


def floor(values: np.ndarray) -> np.ndarray:
    """A series that was never negative stays so."""
    return np.where((values < 0).any(axis=0), -np.inf, 0.0)
