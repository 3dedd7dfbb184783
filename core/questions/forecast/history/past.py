"""What could be known at one cut-off. Every forecast, real or trial, is made from one of these."""

from dataclasses import dataclass, field, replace

import numpy as np
import scipy

from ....methods.forecaster import Prediction, Predictor, Task
from ....runtime.progress import Progress, silent
from ....stats.anomalies import screen
from ....stats.arrays import ratio
from ....stats.folds import outcomes
from ....stats.series import floor, interpolated, latest, value_counts
from .borrowing import Borrowed, borrowed_seasons
from .breaks import Plateau, Shift, level_shifts, odd_limit, outages, plateaus
from .clock import on_the_wall, rows_by_the_wall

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
    shifts: tuple[Shift, ...] = ()
    plateaus: tuple[Plateau, ...] = ()
    borrowed: Borrowed = field(default_factory=Borrowed)
    surplus: np.ndarray | float = 0.0
    """The share that recurring odd values add to each series."""

    @property
    def rows(self) -> np.ndarray:
        """The table's row for each step that the models see."""
        return rows_by_the_wall(self.start, self.origin, self.task.clock)

    @property
    def isolated(self) -> np.ndarray:
        """A mask of the series whose odd values are mostly one episode, and so cannot be said to recur."""
        steps, series = (each[np.lexsort(self.odd)] for each in self.odd)
        starts = (np.diff(series, prepend=-1) > 0) | (np.diff(steps, prepend=0) > self.task.reach)
        longest = np.zeros(len(self.modelled))
        np.maximum.at(longest, series[starts], np.diff([*np.flatnonzero(starts), len(steps)]))
        return 2 * longest > np.bincount(series, minlength=len(longest))

    def with_surplus(self, forecast: np.ndarray) -> np.ndarray:
        """The models do not see odd values, but a forecast that is added up must allow for the next ones."""
        return forecast + self.surplus * np.abs(forecast)

    def recent(self, values: np.ndarray) -> np.ndarray:
        """A copy of the steps that the models see, with a gap in place of each odd value.

        What came before a step or a plateau is moved to the new level, and a borrowed season is taken out.
        """
        recent = values[self.rows]
        recent[self.odd] = np.nan
        _level(recent, self.shifts)
        for plateau in self.plateaus:
            recent[:, plateau.series] = recent[:, plateau.series] * plateau.factor + plateau.offset
        if len(self.borrowed.series):
            recent[:, self.borrowed.series] /= self.borrowed.factors[: len(recent)]
        return recent

    def outcome(self, values: np.ndarray, origin: int, leads: int) -> np.ndarray:
        """What followed an earlier cut-off, without odd values and steps, which no method could foresee."""
        (actual,) = outcomes(values[: self.origin], [origin], leads)
        ahead = self.rows[self.odd[0]] - origin
        series = self.odd[1]
        inside = (ahead >= 0) & (ahead < leads)
        actual[ahead[inside], series[inside]] = np.nan
        for shift in self.shifts:
            if (lead := self.start + shift.step - origin) >= 0:
                actual[lead:, shift.series] = np.nan
        return actual

    def history(self, values: np.ndarray) -> np.ndarray:
        recent = self.recent(values)
        return recent if self.modelled.all() else np.ascontiguousarray(recent[:, self.modelled])


def memory(task: Task) -> int:
    """How many of the latest steps the models see. Older ones cost time, and say little of what is next."""
    return max(1000, 6 * max(task.seasons, default=0), 3 * max(task.trmf.lags or (0,)))


def past_at(origin: int, values: np.ndarray, task: Task, raw: bool = False) -> Past:
    """With `raw`, the values are taken as they are."""
    start = max(0, origin - memory(task))
    recent = values[rows_by_the_wall(start, origin, task.clock)]
    task = task.within(origin - start)
    odd, expected = (np.zeros(recent.shape, bool), recent) if raw else _oddities(recent, task)
    kept = np.where(odd, np.nan, recent)
    low, high = np.fmin.reduce(kept), np.fmax.reduce(kept)
    modelled = (value_counts(kept) >= FEWEST_VALUES) & (high - low > 1e-12 * np.abs(high))
    steps, series = np.nonzero(odd)
    past = Past(start, origin, modelled, (steps, series), expected[odd], task)
    if raw:
        return past
    shifts = level_shifts(kept, task)
    _level(kept, shifts)
    return replace(
        past,
        shifts=shifts,
        plateaus=plateaus(kept, task),
        borrowed=borrowed_seasons(kept, task),
        surplus=_surplus(recent, odd, expected),
    )


def _surplus(values: np.ndarray, odd: np.ndarray, expected: np.ndarray) -> np.ndarray:
    """The odd values' net excess, shrunk by its own standard error: of one episode, nothing is left."""
    excess = np.nan_to_num(values - expected)[odd]
    # Steps of one series that touch make an episode.
    episodes = scipy.ndimage.label(odd, [[0, 1, 0]] * 3)[0][odd]
    series, count = np.nonzero(odd)[1], values.shape[1]
    net = np.bincount(series, excess, count)
    squares = np.bincount(series, excess * np.bincount(episodes, excess)[episodes], count)
    usual = np.nansum(np.abs(np.where(odd, expected, values)), axis=0)
    return ratio(net * (1 - ratio(squares, net**2, 1.0)).clip(min=0), usual, 0.0)


def _oddities(values: np.ndarray, task: Task) -> tuple[np.ndarray, np.ndarray]:
    """A mask of the values to set aside, and what was to be expected in each cell."""
    out = outages(values, task)
    working = np.where(out, np.nan, values)
    expected, z_scores = screen(working, task.seasons, task.calendar)
    if out.any():
        expected = np.where(out, interpolated(working), expected)
    return out | (np.abs(z_scores) > odd_limit(working, task)), expected


def _level(values: np.ndarray, shifts: tuple[Shift, ...]) -> None:
    for shift in sorted(shifts, key=lambda shift: shift.step):
        values[: shift.step, shift.series] *= shift.factor
        values[: shift.step, shift.series] += shift.offset


def predict(job: tuple[Predictor, Past], values: np.ndarray, progress: Progress = silent) -> Prediction:
    """One predictor's forecast of every series, held to what each series makes believable."""
    predictor, past = job
    recent = past.recent(values)
    known = values[: past.origin]
    leads = (
        on_the_wall(past.origin + np.arange(past.task.horizon), past.origin, past.task.clock) - past.origin
    )
    task = replace(past.task, horizon=max(past.task.horizon, int(leads.max()) + 1))
    horizon = task.horizon
    last = latest(recent)
    mean = np.tile(np.where(np.isnan(last), latest(known), last), (horizon, 1))
    factors = None
    if past.modelled.any():
        history = recent if past.modelled.all() else np.ascontiguousarray(recent[:, past.modelled])
        prediction = predictor(history, task, progress)
        factors = prediction.factors
        low, high = np.fmin.reduce(history), np.fmax.reduce(history)
        margin = (high - low) * (1 + 3 * np.arange(1, horizon + 1)[:, None] / value_counts(history))
        held = np.clip(prediction.mean, low - margin, high + margin)
        mean[:, past.modelled] = np.where(np.isnan(held), mean[:, past.modelled], held)
    mean = mean[leads.clip(min=0)]
    if len(past.borrowed.series):
        mean[:, past.borrowed.series] *= past.borrowed.factors[len(recent) :][: len(mean)]
    return Prediction(np.maximum(mean, floor(known)), factors)
