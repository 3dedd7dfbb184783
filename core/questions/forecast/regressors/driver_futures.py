"""A driver's future, where the user has not given it: a yearly wave, and an autoregression of the rest."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ....methods.autoregression import autoregression
from ....methods.forecaster import Task
from ....stats.arrays import ratio
from ....stats.calendar import YEAR_DAYS
from ....stats.series import average, variance
from ..history.past import past_at, predict
from .calendar_effects import yearly_harmonics
from .drivers import DriverEffect
from .spans import Spans

_YEAR_SHARES = (0.25, 1.1)
"""A yearly wave is followed if it holds such a share of a driver's variance, as it does for the weather."""
_LOPSIDED = 0.25
"""A wave whose mean over the past is further from 0 has not turned once, and could fit any drift."""


@dataclass(frozen=True, eq=False)
class DriverFutures:
    unknown: dict[str, np.ndarray]
    """For each driver that has to be forecast, where: horizon x series x levels."""
    task: Task
    year: np.ndarray
    """Yearly waves in all periods. Without dates, or where the season is the year, it has no columns."""

    @classmethod
    def of(
        cls, effects: Sequence[DriverEffect], steps: int, horizon: int, season: int, spans: Spans | None
    ) -> "DriverFutures":
        gaps = {effect.name: np.isnan(effect.inputs[steps:]) for effect in effects}
        year = np.zeros((steps + horizon, 0))
        if spans is not None and spans.length < YEAR_DAYS / 4 and not (spans.monthly and season > 1):
            year = yearly_harmonics(spans)[0]
        task = Task(horizon, (season,) if season > 1 else ())
        return cls({name: where for name, where in gaps.items() if where.any()}, task, year)

    def completed(self, effect: DriverEffect, origin: int) -> DriverEffect:
        """Up to a horizon after `origin`, with the inputs that are unknown so far ahead forecast."""
        if effect.name not in self.unknown:
            return effect
        inputs = effect.inputs[: origin + self.task.horizon].copy()
        past = inputs[:origin].reshape(origin, -1).astype(float)
        wave = _yearly_wave(past, self.year[: len(inputs)])
        rest = past - wave[:origin]
        ahead = predict((autoregression, past_at(origin, rest, self.task, raw=True)), rest).mean
        ahead = (ahead + wave[origin:]).clip(past.min(axis=0), past.max(axis=0))
        np.copyto(inputs[origin:], ahead.reshape(inputs[origin:].shape), where=self.unknown[effect.name])
        return effect.given(inputs)


def _yearly_wave(past: np.ndarray, year: np.ndarray) -> np.ndarray:
    steps = len(past)
    basis = np.column_stack([np.ones(steps), np.linspace(-1, 1, steps), year[:steps]])
    wave = year @ np.linalg.lstsq(basis, past)[0][2:]
    share = ratio(variance(wave[:steps]), variance(past), 0.0)
    has_turned = np.abs(average(year[:steps])).max(initial=0) < _LOPSIDED
    return wave * ((share > _YEAR_SHARES[0]) & (share < _YEAR_SHARES[1]) & has_turned)
