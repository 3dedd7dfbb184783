"""The effects that stay: taken out of the past, put back into a forecast and its band, and shown as parts."""

from dataclasses import dataclass, replace

import numpy as np

from ....stats.arrays import ratio
from ....stats.intervals import critical_value
from ....stats.scales import LogScale
from ....stats.series import floor, interpolated, moving_average
from ..engine.running import Run
from ..history.seasons import find_seasons
from .calendar_effects import NEIGHBOURS, PUBLIC_HOLIDAYS, calendar_candidates
from .closures import CLOSED
from .drivers import DriverEffect, DriverFutures, driver_effect
from .fitted import FittedEffects, fitted_effects
from .fitting import Data
from .plan import Plan
from .selection import TrialVerdict, fitted_rows, sample_of, select, smoothed_season
from .smoother import Smoother
from .spans import Spans, spans_of

_MOST_ROWS = 30_000
"""No method looks further back."""
_CLOSED = 0.15
"""A period that an effect all but wipes out says nothing of what it would have been."""

Band = tuple[np.ndarray, np.ndarray]

LEVEL = ("level", "Level")
SEASON = ("season", "Season")
HOLIDAYS = ("holidays", "Holidays")
CALENDAR = ("calendar", "Calendar")
_POOLED = {part[0]: part for part in (SEASON, HOLIDAYS, CALENDAR)}

Part = tuple[str, str]
"""A kind and a name. A driver may be called Season, too."""


@dataclass(frozen=True, eq=False)
class Adjustment:
    plan: Plan
    steps: int
    horizon: int
    smoother: Smoother
    highest: np.ndarray
    """The most that each series has been."""
    verdicts: tuple[TrialVerdict, ...] = ()
    place: str | None = None
    """The holidays that were given, or else those that were proposed and stayed."""
    effects: FittedEffects | None = None
    futures: DriverFutures | None = None

    @property
    def guessed(self) -> list[DriverEffect]:
        """The drivers that stayed, and had to be forecast themselves."""
        if self.effects is None or self.futures is None:
            return []
        return [effect for effect in self.effects.drivers if effect.name in self.futures.unknown]

    @property
    def ahead(self) -> np.ndarray:
        return self.steps + np.arange(self.horizon)

    @property
    def changes_anything(self) -> bool:
        return self.effects is not None or any(not event.is_learnt for event in self.plan.events)

    def removed(self, values: np.ndarray) -> np.ndarray:
        """The past as it would have been without the effects."""
        values = self.plan.without_events(values)
        if self.effects is None:
            return values
        factor, offset = self.effects.at(np.arange(self.steps))
        rest = ratio(values - offset, np.where(factor < _CLOSED, 0, factor))
        return np.maximum(rest, floor(values))

    def restored(self, rest: np.ndarray) -> np.ndarray:
        """A forecast of what `removed` left, with the effects put back."""
        return self.as_stated(self.saturated(self.with_effects(rest, self.ahead)))

    def saturated(self, forecast: np.ndarray) -> np.ndarray:
        """Beyond its record, a share comes ever more slowly towards its ceiling."""
        capped = np.isfinite(self.plan.ceiling)
        room = np.where(capped, self.plan.ceiling - self.highest, 1.0)
        beyond = (forecast - self.highest).clip(min=0)
        slowed = self.highest - room * np.expm1(-ratio(beyond, room, 0.0))
        return np.where(capped & (beyond > 0), slowed, forecast)

    def as_stated(self, forecast: np.ndarray) -> np.ndarray:
        return np.minimum(forecast * self.stated(self.ahead), self.plan.ceiling)

    def with_effects(self, rest: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """Values of these periods with the fitted effects."""
        if self.effects is None:
            return rest
        factor, offset = self.effects.at(rows)
        return np.maximum(rest * factor + offset, self.effects.lowest)

    def stated(self, rows: np.ndarray) -> np.ndarray | float:
        """The factor of the events whose effect the user has stated."""
        factor: np.ndarray | float = 1.0
        for event in self.plan.events:
            if event.percent is not None:
                factor = factor * (1 + event.percent / 100 * event.cover[rows].astype(float))
        return factor

    def as_foreseen(self, origin: int) -> "Adjustment":
        """As if the drivers that are unknown now had been as little known at an earlier cut-off."""
        if self.effects is None or self.futures is None or not self.guessed:
            return self
        guessed = [self.futures.completed(effect, origin - self.effects.start) for effect in self.guessed]
        return replace(self, effects=self.effects.given(guessed, slice(origin, origin + self.horizon)))


def adjust(values: np.ndarray, plan: Plan, horizon: int, seasons: tuple[int, ...]) -> Adjustment:
    """Fit on `values`, the plan's first periods, and on nothing later. `seasons` are the calendar's."""
    steps = len(values)
    start = max(0, steps - _MOST_ROWS)
    index = plan.index[start : steps + horizon]
    past = plan.without_events(values)[start:]
    spans = spans_of(index)
    if spans is None and plan.is_told:
        seasons = find_seasons(past)
    season = smoothed_season(seasons, spans, len(past))
    nothing = Adjustment(plan, steps, horizon, Smoother(season), np.fmax.reduce(values), place=plan.place)
    if not plan.is_told and (spans is None or not (plan.holidays or plan.calendar)):
        return nothing

    brief = any(event.name != CLOSED for event in plan.events) or not all(
        driver.is_number for driver in plan.drivers
    )
    rows = fitted_rows(len(past), spans, season, thinned=not brief)
    smoother = nothing.smoother
    scale = LogScale.relative(past[rows.start :])
    trial_horizon = np.clip(plan.reach // rows.step, 1, max(1, len(past[rows]) // 8))
    data = Data(past[rows], rows, scale, int(trial_horizon))
    sample = sample_of(data.values, smoother, told=plan.is_told)
    if not len(sample):
        return nothing

    calendar = calendar_candidates(plan, index, spans, scale.forward(past), sample, season)
    known = slice(start, steps + horizon)
    drivers = _driver_effects(plan, known, len(past), spans)
    futures = DriverFutures.of(drivers, len(past), horizon, season, spans)
    drivers = [futures.completed(effect, len(past)) for effect in drivers]
    events = _event_effects(plan, known, len(past))
    fit, verdicts = select(data, [*calendar.effects, *drivers, *events], smoother, sample)
    kept = {verdict.effect for verdict in verdicts if verdict.kept and verdict.kind == "holidays"}
    place = calendar.place if kept & {PUBLIC_HOLIDAYS, NEIGHBOURS} else plan.place
    tried = replace(nothing, verdicts=verdicts, place=place)
    if fit is None:
        return tried
    effects = fitted_effects(fit, start, len(past), floor(values))
    return replace(tried, smoother=fit.smoother, effects=effects, futures=futures)


def _driver_effects(plan: Plan, rows: slice, steps: int, spans: Spans | None) -> list[DriverEffect]:
    a_day = 1 if spans is None else max(1, round(1 / spans.length))
    effects = [driver_effect(replace(each, values=each.values[rows]), steps, a_day) for each in plan.drivers]
    return [effect for effect in effects if effect is not None]


def _event_effects(plan: Plan, rows: slice, steps: int) -> list[DriverEffect]:
    covers = {event.name: event.cover[rows] for event in plan.events if event.is_learnt}
    return [
        DriverEffect(name, cover[..., None] / cover[:steps].max(), kind="event")
        for name, cover in covers.items()
        if cover[:steps].any()
    ]


@dataclass(frozen=True, eq=False)
class AdjustedRun:
    adjustment: Adjustment
    rest: np.ndarray
    """The method's own forecast: horizon x series."""
    run: Run
    """Its forecast and trials with the fitted effects, but not those of events that the user has stated."""
    standard_error: np.ndarray
    """The standard error that the effects' sizes add to each forecast."""

    @property
    def mean(self) -> np.ndarray:
        return self.adjustment.as_stated(self.run.mean)

    def band(self, values: np.ndarray, level: float) -> Band:
        values = self.adjustment.plan.without_events(values)
        lower, upper = widened(self.run.band(values, level), self.run.mean, self.standard_error, level)
        return self.adjustment.as_stated(np.maximum(lower, floor(values))), self.adjustment.as_stated(upper)


def put_back(done: Run, adjustment: Adjustment) -> AdjustedRun:
    """`done` ran on the values that `adjustment` removed the effects from."""
    standard_error = np.zeros(done.mean.shape)
    if not adjustment.changes_anything:
        return AdjustedRun(
            adjustment, done.mean, replace(done, mean=adjustment.saturated(done.mean)), standard_error
        )
    kept_out = np.isnan(adjustment.plan.without_events(np.zeros((adjustment.steps, 1))))
    trials = np.empty_like(done.trials)
    actual = np.empty_like(done.actual)
    for window, origin in enumerate(done.origins):
        rows = (origin + np.arange(trials.shape[1])).clip(max=adjustment.steps - 1)
        # A driver that has to be forecast now is forecast in the trials too, so they show what that costs.
        foreseen = adjustment.as_foreseen(origin).with_effects(done.trials[window], rows)
        trials[window] = np.where(kept_out[rows], np.nan, foreseen)
        actual[window] = adjustment.with_effects(done.actual[window], rows)
    mean = adjustment.saturated(adjustment.with_effects(done.mean, adjustment.ahead))
    if effects := adjustment.effects:
        standard_error = effects.standard_error * effects.scale.slope(np.abs(mean))
    return AdjustedRun(
        adjustment, done.mean, replace(done, mean=mean, trials=trials, actual=actual), standard_error
    )


def widened(band: Band, mean: np.ndarray, standard_error: np.ndarray, level: float) -> Band:
    if not standard_error.any():
        return band
    margin = critical_value(level) * standard_error
    return mean - np.hypot(mean - band[0], margin), mean + np.hypot(band[1] - mean, margin)


def forecast_parts(adjusted: AdjustedRun, values: np.ndarray) -> dict[Part, np.ndarray]:
    """The level is the mean, over the longest season, of the history and the forecast without the effects."""
    adjustment = adjusted.adjustment
    level = adjusted.rest
    if seasons := adjusted.run.past.task.seasons:
        past = adjusted.run.past.recent(adjustment.removed(values))[-seasons[-1] :]
        level = moving_average(interpolated(np.vstack([past, level])), seasons[-1])[len(past) :]
    parts = split(adjustment, level, adjusted.rest, slice(adjustment.steps, adjustment.steps + len(level)))
    # What a ceiling takes off comes off the level.
    return parts | {LEVEL: level + adjusted.mean - sum(parts.values())}


def split(adjustment: Adjustment, level: np.ndarray, rest: np.ndarray, rows: slice) -> dict[Part, np.ndarray]:
    """Parts that add up to `rest`, the values in `rows` without the effects, with the effects put back.

    Effects that multiply share what they come to in proportion to their logarithms, so no part
    depends on the order in which they are taken.
    """
    parts = {LEVEL: level, SEASON: rest - level}
    whole = adjustment.with_effects(rest, np.arange(rows.start, rows.stop))
    if effects := adjustment.effects:
        sizes = [effects.size(effect, rows) for effect in effects.design.effects]
        total = np.sum(sizes, axis=0)
        # Where effects cancel, each is worth what it would be if it were small.
        slope = effects.scale.slope(rest)
        worth = np.where(np.abs(total) > 1e-9, ratio((whole - rest) * total, total**2, 0.0), slope)
        for effect, size in zip(effects.design.effects, sizes, strict=True):
            part = _POOLED.get(effect.kind, (effect.kind, effect.name))
            parts[part] = parts.get(part, 0) + worth * size
    for event in adjustment.plan.events:
        if event.percent is not None and event.cover[rows].any():
            parts["event", event.name] = whole * event.percent / 100 * event.cover[rows]
            whole = whole + parts["event", event.name]
    return parts
