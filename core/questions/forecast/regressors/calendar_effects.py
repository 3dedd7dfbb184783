"""The calendar as effects: holidays, feasts, the time of year, the day of the month and the working days.

Each is marked day by day, and then counted in each period.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import partial

import numpy as np
import pandas as pd

from ....stats.calendar import YEAR_DAYS, fourier
from ....stats.series import quantile
from ....tables.time.holiday_calendars import (
    FEASTS,
    days_off,
    feast_days,
    left_to_regions,
    public_holidays,
    ramadan_days,
    weekend,
)
from ..settings import AUTO
from .countries import FEAST_DAYS, likely_feasts, likely_place, residuals_of
from .effects import CalendarEffect, Kind, Regressor
from .plan import Plan
from .spans import Spans, yearly_harmonics

_PAYDAYS = (15, 25, 31)
"""Each moves to the working day before, when it falls on a weekend."""


PUBLIC_HOLIDAYS = "Public holidays"
NEIGHBOURS = "Days around holidays"
YEAR_END = "Year’s end"
_FEAST_WEEKS = (range(-9, -3), range(3, 9))
RAMADAN = "Ramadan"
_YEAR_END_DAYS = range(-14, 7)
"""18 December to 7 January, counted from New Year's Day."""
_YEAR_END_STRETCHES = (range(-14, -8), range(-8, 1), range(-5, 0), range(1, 7))
"""Before Christmas, the whole break, the days between the holidays, and after them."""

_DAYS_FOR_MONTHS = 110
_DAYS_FOR_HOLIDAYS = 180
_YEARS_FOR_SEASON = 1.3
_YEARS_OF_MONTHS = 3
"""The least history for each kind of effect that is tried unasked."""
_AROUND_YEAR_END = 21


def drift(count: int, steps: int) -> CalendarEffect:
    """A moving level lags behind steady growth, and the lag must not be put down to an effect."""
    return CalendarEffect("Growth", "trend", (np.arange(count)[:, None] / steps * 3,))


def day_of_month(spans: Spans, place: str | None) -> CalendarEffect:
    days = spans.days
    each = days.day.to_numpy()[:, None] == np.arange(1, 32)
    months = np.unique(days.to_numpy().astype("datetime64[M]"))
    first = months.astype("datetime64[D]")
    last = (months + 1).astype("datetime64[D]") - 1
    rest = np.array(days_off(place, spans.years)[0], "datetime64[D]")
    moved = partial(np.busday_offset, offsets=0, weekmask="1111111", holidays=rest)
    paydays = [moved(np.minimum(first + day - 1, last), roll="backward") for day in _PAYDAYS]
    special = [spans.marked(dates) for dates in (*paydays, last, moved(first, roll="forward"))]
    through = (days.day.to_numpy() - 0.5) / days.days_in_month.to_numpy()

    families = (np.column_stack([each, *special]), fourier(through, range(1, 4)))
    return CalendarEffect("Day of the month", "calendar", tuple(in_periods(spans, each) for each in families))


def working_days(spans: Spans, place: str | None) -> CalendarEffect:
    """A month with five Saturdays, or a leap day."""
    weekdays = pd.get_dummies(spans.days.day_of_week).to_numpy(float)
    working = 1.0 - spans.marked(days_off(place, spans.years)[0])[:, None]
    families = (working - 5 / 7, weekdays - 1 / 7, np.ones_like(working))
    return CalendarEffect("Working days", "calendar", tuple(in_periods(spans, each) for each in families))


@dataclass(frozen=True, eq=False)
class HolidayColumns:
    spans: Spans
    place: str | None
    rest_gap: np.ndarray | None

    def public(self, *, likely: bool) -> list[CalendarEffect]:
        """All holidays alike, and each one's difference from that. The same for their neighbours."""
        assert self.place
        dates = defaultdict(list)
        for day, name in public_holidays(self.place, self.spans.years):
            dates[name].append(day)
        marked = self.spans.marked
        every = [day for days in dates.values() for day in days]
        named = [
            days
            for days in dates.values()
            if marked(days)[: self.spans.position(self.spans.stop[: self.spans.known][-1])].any()
        ]
        holiday = marked(every)
        rest, made_up = map(marked, days_off(self.place, self.spans.years))
        working = ~rest | made_up
        if self.spans.monthly:
            return [
                self._effect(
                    PUBLIC_HOLIDAYS, [[holiday & working], [made_up] * bool(made_up.any())], likely=likely
                )
            ]
        recurring = [marked(days) for days in named]
        near_by = 1 if self.spans.daily else 7
        before = [marked(days, range(-near_by, 0)) & ~holiday for days in (every, *named)]
        after = [marked(days, range(1, near_by + 1)) & ~holiday for days in (every, *named)]
        off = holiday | ~working
        bridge = ~off & np.roll(off, 1) & np.roll(off, -1) & marked(every, (-1, 1))
        long_weekend = ~working & ~holiday & marked(self.spans.days[holiday & working], range(-2, 3))
        near = [[before[0]], [after[0]], [bridge], [long_weekend], before[1:] + after[1:]]
        days = [[holiday & working], [holiday & ~working], recurring]
        worked = [[made_up] * bool(made_up.any())]
        return [
            self._effect(PUBLIC_HOLIDAYS, days + worked, [[holiday], recurring, *worked], likely=likely),
            self._effect(NEIGHBOURS, near, [[before[0]], [after[0]], [bridge], after[1:]]),
        ]

    def year_end(self) -> CalendarEffect:
        years = self.spans.years
        new_years = [date(year, 1, 1) for year in range(years.start, years.stop + 1)]
        marks = [self.spans.marked(new_years, [offset]) for offset in _YEAR_END_DAYS]
        stretches = [self.spans.marked(new_years, days) for days in _YEAR_END_STRETCHES]
        return self._effect(YEAR_END, [stretches, marks], [stretches, marks[5:-5]], likely=True)

    def feast(self, name: str) -> CalendarEffect:
        dates = feast_days(name, self.spans.years)
        weeks = [self.spans.marked(dates, week) for week in _FEAST_WEEKS]
        if self.spans.monthly:
            return self._effect(name, [[*weeks, self.spans.marked(dates, FEAST_DAYS)]])
        days = [self.spans.marked(dates, [offset]) for offset in FEAST_DAYS]
        return self._effect(name, [weeks, days], [weeks, days])

    def ramadan(self) -> CalendarEffect:
        """A month is too long to stand out from its neighbours, so the trial alone decides."""
        month = [self.spans.marked(ramadan_days(self.spans.years))]
        return self._effect(RAMADAN, [month], [month])

    def _effect(
        self,
        name: str,
        plain: Sequence[Sequence[np.ndarray]],
        resting: Sequence[Sequence[np.ndarray]] = (),
        *,
        likely: bool = False,
    ) -> CalendarEffect:
        def columns(families: Sequence[Sequence[np.ndarray]]) -> tuple[np.ndarray, ...]:
            return tuple(in_periods(self.spans, np.column_stack(family)) for family in families if family)

        if self.rest_gap is None:
            return CalendarEffect(name, "holidays", columns(plain), likely=likely)
        return CalendarEffect(name, "holidays", columns(plain), columns(resting), self.rest_gap, likely)


def in_periods(spans: Spans, daily: np.ndarray) -> np.ndarray:
    """Each period's count. For months, only how it differs from that month's usual, which is its season."""
    counts = spans.counted(daily)
    if not spans.monthly:
        return counts
    middle = pd.DatetimeIndex(spans.first + (spans.stop - spans.first) // 2)
    past = slice(spans.known)
    usual = pd.DataFrame(counts[past]).groupby(middle.month[past]).mean().reindex(middle.month, fill_value=0)
    return (counts - usual.to_numpy()) * 7 / spans.length


def rest_gap(index: pd.Index, measured: np.ndarray, place: str | None) -> np.ndarray | None:
    """Periods x series: by how much the same time on the weekend's last day usually exceeds each period.

    For a day of rest that is worked, it is the same time on a Wednesday.
    """
    assert isinstance(index, pd.DatetimeIndex)
    hours = 24 * index.day_of_week.to_numpy() + index.hour.to_numpy()
    past = hours[: len(measured)]
    usual = np.full((7 * 24, measured.shape[1]), np.nan)
    for hour in np.unique(past):
        usual[hour] = quantile(measured[past == hour], 0.5)
    week = usual.reshape(7, 24, -1)
    years = range(index[0].year, index[-1].year + 1)
    worked = np.isin(
        index.tz_localize(None).to_numpy().astype("datetime64[D]"),
        np.array(days_off(place, years)[1], "datetime64[D]"),
    )
    gaps = np.nan_to_num(week[np.where(worked, 2, weekend(place)[-1]), hours % 24] - usual[hours])
    return gaps if gaps.any() else None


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
    spans = replace(spans, known=steps)
    days = int((spans.stop[steps - 1] - spans.first[0]).astype(int))
    long_enough = not spans.monthly or days >= _YEARS_OF_MONTHS * YEAR_DAYS - 1
    if plan.holidays:
        feasts = list(FEASTS) if spans.monthly and long_enough else []
        if not spans.monthly and days >= _DAYS_FOR_HOLIDAYS:
            residuals = residuals_of(spans, measured[:, sample])
            feasts = likely_feasts(residuals)
            if plan.holidays == AUTO:
                place = likely_place(residuals, feasts)
            elif place and "-" not in place and left_to_regions(place):
                place = likely_place(residuals, feasts, place) or place
        columns = HolidayColumns(spans, place, rest_gap(index, measured, place) if spans.daily else None)
        effects += columns.public(likely=plan.holidays != AUTO) if place else []
        effects += [columns.feast(feast) for feast in feasts]
        effects += [columns.ramadan()] if long_enough and days >= _YEARS_FOR_SEASON * YEAR_DAYS else []
        if not spans.monthly and _has_seen_a_year_end(spans, steps):
            effects.append(columns.year_end())
    if plan.calendar and spans.length > 7 and long_enough:
        effects.append(working_days(spans, place))
    if plan.calendar and spans.length <= 7 and days >= _DAYS_FOR_MONTHS:
        effects.append(day_of_month(spans, place))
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
