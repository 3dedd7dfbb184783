"""The effects that stay, for every series: taken out of the past, and put back into a forecast."""

from dataclasses import dataclass, replace

import numpy as np

from ....stats.arrays import ratio
from ....stats.scales import LogScale
from ....stats.series import floor
from ..history.seasons import find_seasons
from .candidates import calendar_candidates
from .driver_futures import DriverFutures
from .drivers import DriverEffect, driver_effect
from .fitted import FittedEffects, fitted_effects
from .fitting import Data
from .holiday_effects import NEIGHBOURS, PUBLIC_HOLIDAYS
from .plan import Plan
from .selection import fitted_rows, sample_of, select, smoothed_season
from .smoother import Smoother
from .spans import Spans, spans_of
from .trial import TrialVerdict

_MOST_ROWS = 30_000
"""No method looks further back."""
_CLOSED = 0.15
"""A period that an effect all but wipes out says nothing of what it would have been."""


@dataclass(frozen=True, eq=False)
class Adjustment:
    plan: Plan
    steps: int
    horizon: int
    smoother: Smoother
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
        return self.with_effects(rest, self.ahead) * self.stated(self.ahead)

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
    nothing = Adjustment(plan, steps, horizon, Smoother(season), place=plan.place)
    if not plan.is_told and (spans is None or not (plan.holidays or plan.calendar)):
        return nothing

    brief = bool(plan.events) or not all(driver.is_number for driver in plan.drivers)
    rows = fitted_rows(len(past), spans, season, thinned=not brief)
    smoother = nothing.smoother
    scale = LogScale.relative(past[rows.start :])
    trial_horizon = np.clip(horizon // rows.step, 1, max(1, len(past[rows]) // 8))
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
