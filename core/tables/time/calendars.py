"""Calendars, which number the periods of a series: `positions` goes from stamps to numbers, `stamps` back.

A stamp between two periods gets the number of the nearer one, or of the earlier one under `floor`.
"""

from dataclasses import dataclass
from datetime import tzinfo
from typing import Any

import numpy as np
import pandas as pd

# Times are whole microseconds since Monday 29 December 1969, so that a week's cycle starts on a Monday.
SECOND = 1_000_000
MINUTE, HOUR, DAY, WEEK = 60 * SECOND, 3600 * SECOND, 86_400 * SECOND, 604_800 * SECOND
_SHIFT = 3 * DAY

_CLOCK_UNITS = {"week": WEEK, "day": DAY, "hour": HOUR, "minute": MINUTE, "second": SECOND}


def ticks(index: pd.DatetimeIndex, *, wall: bool = True) -> np.ndarray:
    """The times as the local clock shows them or, without `wall`, as time elapsed."""
    return (index.tz_localize(None) if wall else index).as_unit("us").asi8 + _SHIFT


def _index(times: np.ndarray, zone: tzinfo | None, *, wall: bool = True) -> pd.DatetimeIndex:
    index = pd.DatetimeIndex((times - _SHIFT).astype("datetime64[us]"))
    if zone is None:
        return index
    if wall:
        return index.tz_localize(zone, ambiguous=np.ones(len(index), bool), nonexistent="shift_forward")
    return index.tz_localize("UTC").tz_convert(zone)


@dataclass(frozen=True)
class Steps:
    """Evenly spaced numbers."""

    start: float
    step: float
    unit: str = "step"

    floor = False
    seasons = ()
    horizon = 10

    def positions(self, index: pd.Index) -> np.ndarray:
        return np.rint((index.to_numpy() - self.start) / self.step).astype(np.int64)

    def stamps(self, positions: np.ndarray) -> pd.Index:
        return pd.Index(np.round(self.start + self.step * positions, 10))


@dataclass(frozen=True)
class Clock:
    """Periods that begin at `slots` in each `cycle`: one slot if they never pause, else a week's worth."""

    cycle: int
    slots: tuple[int, ...]
    zone: tzinfo | None = None
    wall: bool = True
    floor: bool = False

    def positions(self, index: pd.Index) -> np.ndarray:
        times = ticks(index, wall=self.wall)
        cycles, within = np.divmod(times, self.cycle)
        before = cycles * len(self.slots) + np.searchsorted(self.slots, within, side="right") - 1
        if self.floor:
            return before
        return before + (self._ticks(before + 1) - times < times - self._ticks(before))

    def stamps(self, positions: np.ndarray) -> pd.Index:
        return _index(self._ticks(positions), self.zone, wall=self.wall)

    def _ticks(self, positions: np.ndarray) -> np.ndarray:
        cycles, slot = np.divmod(positions, len(self.slots))
        return cycles * self.cycle + np.asarray(self.slots)[slot]

    @property
    def step(self) -> int:
        return int(np.diff([*self.slots, self.slots[0] + self.cycle]).min())

    @property
    def unit(self) -> str:
        if len(self.slots) > 1 and self.step >= DAY:
            return "working day" if len(self.slots) >= 5 else "recorded day"
        days = np.asarray(self.slots) // DAY
        within_days = np.diff(self.slots)[np.diff(days) == 0]
        if len(within_days) and np.mean(within_days == self.step) < 0.7:
            return "reading"  # At uneven times of day, so no one length is true of them.
        if self.step == HOUR // 2:
            return "half-hour"
        for name, length in _CLOCK_UNITS.items():
            if self.step % length == 0:
                return name if self.step == length else f"{self.step // length}-{name} period"
        return "step"

    @property
    def seasons(self) -> tuple[int, ...]:
        if len(self.slots) > 1:
            daily = np.unique(np.asarray(self.slots) // DAY, return_counts=True)[1]
            lengths = [int(daily[0]), len(self.slots)] if np.ptp(daily) == 0 else [len(self.slots)]
        else:
            spans = [HOUR] * (self.step < 10 * MINUTE) + [DAY, WEEK] + [52 * WEEK] * (self.step >= DAY)
            lengths = [span // self.step for span in spans if span % self.step == 0]
        return tuple(dict.fromkeys(length for length in lengths if length > 1))

    @property
    def horizon(self) -> int:
        """A day of finer periods, two weeks of days, a quarter of weeks."""
        span = DAY if self.step < DAY else 2 * WEEK if self.step < WEEK else 13 * WEEK
        if len(self.slots) > 1 and span == DAY:
            return min(int(np.bincount(np.asarray(self.slots) // DAY).max()), 96)
        return min(max(span * len(self.slots) // self.cycle, 4), 96)


@dataclass(frozen=True)
class Months:
    """Periods on `days` of every `step`-th month. Day 31 is the last day of any month."""

    step: int
    phase: int
    days: tuple[int, ...] = (1,)
    time: int = 0
    zone: tzinfo | None = None
    roll: Any = None
    """"forward" or "backward", if a date that falls on a weekend moves to a weekday."""
    floor: bool = False

    def positions(self, index: pd.Index) -> np.ndarray:
        months = month_numbers(index)
        if not self.floor and len(self.days) == 1:
            # The 30th is nearer to the 1st of the next month, and the 2nd to the end of the last.
            months = months + np.trunc((index.day.to_numpy() - self.days[0]) / 26).astype(np.int64)
        months = (months - self.phase) // self.step
        slot = np.searchsorted(self.days[:-1], index.day, side="left")
        return months * len(self.days) + slot

    def stamps(self, positions: np.ndarray) -> pd.Index:
        cycles, slot = np.divmod(positions, len(self.days))
        months = (cycles * self.step + self.phase).astype("datetime64[M]")
        last = (months + 1).astype("datetime64[D]") - 1
        dates = np.minimum(months.astype("datetime64[D]") + np.asarray(self.days)[slot] - 1, last)
        if self.roll:
            dates = np.busday_offset(dates, 0, roll=self.roll)
        return _index(dates.astype(np.int64) * DAY + self.time + _SHIFT, self.zone)

    @property
    def unit(self) -> str:
        if len(self.days) > 1:
            return "half-month" if len(self.days) == 2 else "ten-day period"
        longer = f"{self.step // 12}-year period" if self.step % 12 == 0 else f"{self.step}-month period"
        return {1: "month", 3: "quarter", 6: "half-year", 12: "year"}.get(self.step, longer)

    @property
    def seasons(self) -> tuple[int, ...]:
        return (12 // self.step * len(self.days),) if self.step in (1, 2, 3, 4, 6) else ()

    @property
    def horizon(self) -> int:
        return min(max(self.seasons[0], 4), 12) if self.seasons else 5


@dataclass(frozen=True)
class Retail:
    """Quarters of 13 weeks, in periods of 4, 4 and 5 weeks in some order. Period 0 is dated `start`."""

    start: int
    long: int
    """The period of each three whose date is followed by five weeks."""
    leaps: tuple[int, ...] = ()
    """The periods whose date is followed by the extra week of a 53-week year."""
    zone: tzinfo | None = None

    floor = False
    unit = "retail month"
    seasons = (3, 12)
    horizon = 12

    def positions(self, index: pd.Index) -> np.ndarray:
        times = ticks(index)
        roughly = np.rint((times - self.start) / (13 * WEEK / 3)).astype(np.int64)
        near = roughly[:, None] + np.arange(-1 - len(self.leaps), 2)
        return near[np.arange(len(near)), np.abs(self._ticks(near) - times[:, None]).argmin(axis=1)]

    def stamps(self, positions: np.ndarray) -> pd.Index:
        return _index(self._ticks(positions), self.zone)

    def _ticks(self, positions: np.ndarray) -> np.ndarray:
        fifth_weeks = (positions + 2 - self.long) // 3
        return self.start + WEEK * (4 * positions + fifth_weeks + np.searchsorted(self.leaps, positions))


Calendar = Steps | Clock | Months | Retail


def period_days(calendar: Calendar) -> float:
    """About how many days a period lasts, or 0 for numbered steps."""
    if isinstance(calendar, Clock):
        return calendar.step / DAY
    if isinstance(calendar, Months):
        return calendar.step * 30 / len(calendar.days)
    return 30 if isinstance(calendar, Retail) else 0


def first_days(years: np.ndarray, months: np.ndarray | int = 1) -> pd.DatetimeIndex:
    since_1970 = (years.astype(int) - 1970) * 12 + months - 1
    return pd.DatetimeIndex(since_1970.astype("datetime64[M]").astype("datetime64[us]"))


def month_numbers(index: pd.DatetimeIndex) -> np.ndarray:
    """Months since January 1970."""
    return (index.year.to_numpy(np.int64) - 1970) * 12 + index.month.to_numpy(np.int64) - 1
