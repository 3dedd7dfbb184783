"""A method's forecast of what the effects leave, with the effects put back and the doubt about them added."""

from dataclasses import dataclass, replace

import numpy as np

from ....stats.arrays import ratio
from ....stats.intervals import critical_value
from ....stats.series import floor
from ..engine.running import Run
from ..engine.totals import total_band
from .adjustment import Adjustment

Band = tuple[np.ndarray, np.ndarray]


@dataclass(frozen=True, eq=False)
class AdjustedRun:
    adjustment: Adjustment
    rest: np.ndarray
    """The method's own forecast: horizon x series."""
    run: Run
    """Its forecast and trials with the fitted effects, but not those of events that the user has stated."""
    doubt: np.ndarray
    """The standard error that the effects' sizes add to each forecast."""

    @property
    def mean(self) -> np.ndarray:
        return self.run.mean * self._stated

    def band(self, values: np.ndarray, level: float) -> Band:
        values = self.adjustment.plan.without_events(values)
        lower, upper = _widened(self.run.band(values, level), self.run.mean, self.doubt, level)
        return np.maximum(lower, floor(values)) * self._stated, upper * self._stated

    def band_of_sum(self, values: np.ndarray, members: np.ndarray, level: float) -> Band:
        """The series share their effects in part, so their doubts are simply added."""
        values = self.adjustment.plan.without_events(values)
        mean = self.run.mean[:, members].sum(axis=1)
        doubt = self.doubt[:, members].sum(axis=1)
        lower, upper = _widened(total_band(self.run, values, members, level), mean, doubt, level)
        stated = ratio(np.abs(self.mean[:, members].sum(axis=1)), np.abs(mean), 1.0)
        return np.maximum(lower, floor(values)[members].min(initial=0)) * stated, upper * stated

    @property
    def _stated(self) -> np.ndarray | float:
        return self.adjustment.stated(self.adjustment.ahead)


def put_back(done: Run, adjustment: Adjustment) -> AdjustedRun:
    """`done` ran on the values that `adjustment` removed the effects from."""
    doubt = np.zeros(done.mean.shape)
    if not adjustment.changes_anything:
        return AdjustedRun(adjustment, done.mean, done, doubt)
    kept_out = np.isnan(adjustment.plan.without_events(np.zeros((adjustment.steps, 1))))
    trials = np.empty_like(done.trials)
    actual = np.empty_like(done.actual)
    for window, origin in enumerate(done.origins):
        rows = origin + np.arange(adjustment.horizon)
        # A driver that has to be forecast now is forecast in the trials too, so they show what that costs.
        foreseen = adjustment.as_foreseen(origin).with_effects(done.trials[window], rows)
        trials[window] = np.where(kept_out[rows.clip(max=adjustment.steps - 1)], np.nan, foreseen)
        actual[window] = adjustment.with_effects(done.actual[window], rows)
    mean = adjustment.with_effects(done.mean, adjustment.ahead)
    if effects := adjustment.effects:
        doubt = effects.doubt * effects.scale.slope(np.abs(mean))
    return AdjustedRun(adjustment, done.mean, replace(done, mean=mean, trials=trials, actual=actual), doubt)


def _widened(band: Band, mean: np.ndarray, doubt: np.ndarray, level: float) -> Band:
    if not doubt.any():
        return band
    reach = critical_value(level) * doubt
    return mean - np.hypot(mean - band[0], reach), mean + np.hypot(band[1] - mean, reach)
