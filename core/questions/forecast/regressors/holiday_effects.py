"""Holidays as columns: public holidays and the days around them, the year's end, and moving feasts.

Each is marked day by day, and then counted in each period.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd

from ....stats.series import quantile
from ....tables.time.holiday_calendars import feast_days, public_holidays, weekend
from .effects import CalendarEffect
from .spans import Spans

PUBLIC_HOLIDAYS = "Public holidays"
NEIGHBOURS = "Days around holidays"
YEAR_END = "Year’s end"
FEAST_DAYS = range(-3, 3)
"""The days of a feast that each have their own effect: for Easter, Thursday to Tuesday."""
_FEAST_WEEKS = (range(-9, -3), range(3, 9))
_YEAR_END_DAYS = range(-14, 7)
"""18 December to 7 January, counted from New Year's Day."""
_YEAR_END_STRETCHES = (range(-14, -8), range(-8, 1), range(-5, 0), range(1, 7))
"""Before Christmas, the whole break, the days between the holidays, and after them."""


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
        named = [days for days in dates.values() if marked(days).sum() > 1]
        holiday = marked(every)
        working = ~self.spans.days.day_of_week.isin(weekend(self.place))
        if self.spans.monthly:
            return [self._effect(PUBLIC_HOLIDAYS, [[holiday & working]], likely=likely)]
        recurring = [marked(days) for days in named]
        reach = 1 if self.spans.daily else 7
        before = [marked(days, range(-reach, 0)) & ~holiday for days in (every, *named)]
        after = [marked(days, range(1, reach + 1)) & ~holiday for days in (every, *named)]
        off = holiday | ~working
        bridge = ~off & np.roll(off, 1) & np.roll(off, -1) & marked(every, (-1, 1))
        long_weekend = ~working & ~holiday & marked(self.spans.days[holiday & working], range(-2, 3))
        near = [[before[0]], [after[0]], [bridge], [long_weekend], before[1:] + after[1:]]
        days = [[holiday & working], [holiday & ~working], recurring]
        return [
            self._effect(PUBLIC_HOLIDAYS, days, [[holiday], recurring], likely=likely),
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
    usual = pd.DataFrame(counts).groupby(middle.month).transform("mean").to_numpy()
    return (counts - usual) * 7 / spans.length


def rest_gap(index: pd.Index, measured: np.ndarray, place: str | None) -> np.ndarray | None:
    """Periods x series: by how much the same time on the weekend's last day usually exceeds each period."""
    assert isinstance(index, pd.DatetimeIndex)
    hours = 24 * index.day_of_week.to_numpy() + index.hour.to_numpy()
    past = hours[: len(measured)]
    usual = np.full((7 * 24, measured.shape[1]), np.nan)
    for hour in np.unique(past):
        usual[hour] = quantile(measured[past == hour], 0.5)
    week = usual.reshape(7, 24, -1)
    gaps = np.nan_to_num(week[weekend(place)[-1]] - week).reshape(usual.shape)
    return gaps[hours] if gaps.any() else None
