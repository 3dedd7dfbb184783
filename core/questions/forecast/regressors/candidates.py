"""The effects that are worth a trial, given the calendar and the length of the history."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ....stats.calendar import YEAR_DAYS
from ....tables.time.holiday_calendars import FEASTS
from .calendar_effects import day_of_month, drift, working_days, yearly_harmonics
from .effects import CalendarEffect, Kind, Regressor
from .holiday_effects import HolidayColumns, rest_gap
from .plan import Plan
from .proposal import likely_feasts, likely_place, surprises_of
from .settings import AUTO
from .spans import Spans

_DAYS_FOR_MONTHS = 110
_DAYS_FOR_HOLIDAYS = 180
_YEARS_FOR_SEASON = 1.3
_YEARS_OF_MONTHS = 3
"""The least history for each kind of effect that is tried unasked."""
_AROUND_YEAR_END = 21


@dataclass(frozen=True, eq=False)
class CalendarCandidates:
    effects: list[Regressor]
    place: str | None


def calendar_candidates(
    plan: Plan, index: pd.Index, spans: Spans | None, measured: np.ndarray, sample: np.ndarray, season: int
) -> CalendarCandidates:
    """`measured` is the past of `index`. `season` is the cycle that the smoother already follows."""
    steps = len(measured)
    effects: list[Regressor] = [drift(len(index), steps)]
    place = plan.place
    if spans is None or spans.length > YEAR_DAYS / 3:
        return CalendarCandidates(effects, place)
    days = int((spans.stop[steps - 1] - spans.first[0]).astype(int))
    long_enough = not spans.monthly or days >= _YEARS_OF_MONTHS * YEAR_DAYS - 1
    if plan.holidays:
        feasts = list(FEASTS) if spans.monthly and long_enough else []
        if not spans.monthly and days >= _DAYS_FOR_HOLIDAYS:
            surprises = surprises_of(spans, measured[:, sample])
            feasts = likely_feasts(surprises)
            place = likely_place(surprises, feasts) if plan.holidays == AUTO else place
        columns = HolidayColumns(spans, place, rest_gap(index, measured, place) if spans.daily else None)
        effects += columns.public(likely=plan.holidays != AUTO) if place else []
        effects += [columns.feast(feast) for feast in feasts]
        if not spans.monthly and _has_seen_a_year_end(spans, steps):
            effects.append(columns.year_end())
    if plan.calendar and spans.length > 7 and long_enough:
        effects.append(working_days(spans))
    if plan.calendar and spans.length <= 7 and days >= _DAYS_FOR_MONTHS:
        effects.append(day_of_month(spans))
    if days >= _YEARS_FOR_SEASON * YEAR_DAYS and not (spans.monthly and season > 1):
        # The methods know a year of weeks or months. One of days or hours is too long for them.
        kind: Kind = "season" if spans.daily and plan.calendar else "trend"
        effects.append(CalendarEffect("Time of year", kind, yearly_harmonics(spans)))
    return CalendarCandidates(effects, place)


def _has_seen_a_year_end(spans: Spans, steps: int) -> bool:
    """With weeks before and after it. At the very start or end, a dip cannot be told from a new level."""
    first, last = pd.DatetimeIndex(
        [spans.first[0] + _AROUND_YEAR_END, spans.stop[steps - 1] - _AROUND_YEAR_END]
    ).year
    return last > first
