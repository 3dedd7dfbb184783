"""Forecasts put together, over series and over the horizon, each with a band from its own past errors."""

from dataclasses import dataclass, replace
from itertools import compress

import numpy as np
import pandas as pd

from ...methods.forecaster import Task
from ...methods.smoothing import exponential_smoothing
from ...stats.arrays import ratio
from ...stats.folds import outcomes
from ...stats.series import average, floor, interpolated, relative_error
from ...tables.time.panels.panel import Panel
from .engine.bands import Record, band, band_of_total
from .history.past import past_at, predict
from .regressors.adjustment import AdjustedRun, widened

PARTS = ("mean", "lower", "upper")
_NEWCOMERS_CORRELATION = 0.3
"""How far the errors of series that could not be tried are taken to go together."""


def volumes_ahead(panel: Panel, task: Task) -> np.ndarray | None:
    """A forecast of what the panel's averages are taken over, such as a click rate's impressions."""
    if panel.volumes is None:
        return None
    volumes = np.where(np.isnan(panel.values), np.nan, panel.volumes)
    return np.nan_to_num(predict((exponential_smoothing, past_at(len(volumes), volumes, task)), volumes).mean)


def shares(panel: Panel, members: np.ndarray, volumes: np.ndarray | None, periods: int) -> np.ndarray:
    """Periods x series: what each of `members` counts for in their sum or, by `volumes`, in their average."""
    ones = np.tile(members * 1.0, (periods, 1))
    if not (panel.quantity and panel.quantity.averaged):
        return ones
    weights = ones if volumes is None else np.where((volumes @ members)[:, None] > 0, volumes * members, ones)
    return ratio(weights, weights.sum(axis=1, keepdims=True), 0.0)


@dataclass(frozen=True, eq=False)
class Total:
    """The sum or the average of some of the series that still run."""

    panel: Panel
    adjusted: AdjustedRun
    volumes: np.ndarray | None
    """Those of the periods ahead."""
    members: np.ndarray

    @property
    def shares(self) -> np.ndarray:
        return shares(self.panel, self.members, self.volumes, len(self.adjusted.mean))

    def of(self, each: np.ndarray) -> np.ndarray:
        """From the periods ahead x series."""
        return np.sum(each * self.shares, axis=1, where=self.members)

    def path(self, level: float) -> pd.DataFrame:
        """The mean, lower and upper of each period. NaN across units."""
        mean = self.of(self.adjusted.mean)
        bounds = self._band(level) if self.members.any() else (mean, mean)
        path = pd.DataFrame(dict(zip(PARTS, (mean, *bounds), strict=True)), self.panel.future(len(mean)))
        units = {measure.variable.unit for measure in compress(self.panel.measures, self.members)}
        return path * np.nan if self.panel.quantity and len(units) > 1 else path

    def overall(self, path: pd.DataFrame, level: float) -> pd.Series:
        """The mean, lower and upper of all of `path`: its sum if it adds up, or else its average."""
        measures = list(compress(self.panel.measures, self.members))
        if not measures or len(path) == 1:
            return path.sum(skipna=False)
        weights = np.ones(len(path))
        if not measures[0].is_amount:
            volumes = weights if self.volumes is None else self.volumes @ self.members
            weights = volumes / volumes.sum() if volumes.sum() > 0 else weights / len(path)
        mean, lower, upper = path.to_numpy().T * weights
        low, high = band_of_total(self._record(self.members), mean, (upper - lower) / 2, level)
        return pd.Series([mean.sum(), low, min(high, self._ceiling * round(weights.sum()))], PARTS)

    def past_errors(self) -> tuple[float, float]:
        """In the trials: that of single periods, and that of a whole horizon's average."""
        done = self.adjusted.run
        horizon = len(done.mean)
        actual = outcomes(self.panel.values[:, self.members], done.origins, horizon)
        errors = done.trials[:, :horizon, self.members] - actual
        known = ~np.isnan(errors).all(axis=2)
        weights = outcomes(self._past_shares()[:, self.members], done.origins, horizon)
        sums = np.where(
            known, np.nansum(np.where(np.isnan(errors), np.nan, actual * weights), axis=2), np.nan
        )
        misses = np.where(known, np.nansum(errors * weights, axis=2), np.nan)
        counts = known.sum(axis=1)
        long = 2 * counts >= counts.max(initial=0)
        of_average = relative_error(average(misses[long], 1), average(sums[long], 1))
        return float(relative_error(misses, sums)), float(of_average)

    @property
    def _ceiling(self) -> float:
        ceilings = np.broadcast_to(self.adjusted.adjustment.plan.ceiling, self.members.shape)
        return float(self.of(np.where(self.shares > 0, ceilings, 0.0)).max())

    @property
    def _values(self) -> np.ndarray:
        return self.adjusted.adjustment.plan.without_events(self.panel.values)

    def _past_shares(self) -> np.ndarray:
        return shares(self.panel, self.members, self.panel.volumes, len(self.panel.frame))

    def _band(self, level: float) -> tuple[np.ndarray, np.ndarray]:
        """A series that is too new to be among the past errors adds its own band."""
        adjusted, done = self.adjusted, self.adjusted.run
        counts = (~np.isnan(done.actual - done.trials)[:, : done.past.task.reach]).sum(axis=(0, 1))
        tried = self.members & (2 * counts >= counts[self.members].max())
        record = self._record(tried)
        margins = [np.abs(bound - record.mean)[:, 0] for bound in band(record, level)]
        if (new := self.members & ~tried).any():
            for side, bound in enumerate(done.band(self._values, level)):
                own = (np.abs(bound - done.mean) * self.shares)[:, new]
                together = _NEWCOMERS_CORRELATION * own.sum(axis=1) ** 2
                apart = (1 - _NEWCOMERS_CORRELATION) * (own**2).sum(axis=1)
                margins[side] = np.sqrt(margins[side] ** 2 + together + apart)
        # The series share their effects in part, so those doubts are simply added.
        mean = self.of(done.mean)
        lower, upper = widened(
            (mean - margins[0], mean + margins[1]), mean, self.of(adjusted.standard_error), level
        )
        stated = ratio(np.abs(self.of(adjusted.mean)), np.abs(mean), 1.0)
        lowest = floor(self._values)[self.members].min()
        return np.maximum(lower, lowest) * stated, np.minimum(upper * stated, self._ceiling)

    def _record(self, among: np.ndarray) -> Record:
        """That of the part which these of the members make up, as one series."""
        done = self.adjusted.run
        each = done.record(self._values)
        past = self._past_shares()[:, among]
        weights = np.nan_to_num(outcomes(past, done.origins, each.trials.shape[1]))
        trials, errors = each.trials[..., among] * weights, each.errors[..., among] * weights
        sizes = np.nan_to_num(np.abs(trials))

        def mostly(cells: np.ndarray) -> np.ndarray:
            return (cells.any(axis=2) & (2 * (sizes * cells).sum(axis=2) >= sizes.sum(axis=2)))[..., None]

        history = each.history[:, among]
        # Bridged, so that a gap in one series does not pass for a jump of the sum.
        sums = np.nansum(interpolated(history) * past[-len(history) :], axis=1)
        return replace(
            each,
            mean=(done.mean * self.shares)[:, among].sum(axis=1, keepdims=True),
            trials=np.nansum(trials, axis=2, keepdims=True),
            errors=np.where(mostly(~np.isnan(errors)), np.nansum(errors, axis=2, keepdims=True), np.nan),
            foreseeable=mostly(each.foreseeable[..., among]),
            history=np.where(np.isnan(history).all(axis=1), np.nan, sums)[:, None],
        )
