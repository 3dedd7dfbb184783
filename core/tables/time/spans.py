"""A stretch of a panel's time: reading its ends as people write them, and naming it."""

import datetime
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ...errors import InputError
from ...words import counted, quoted
from .calendars import Months, Steps, period_days
from .panels.panel import Panel
from .timeline import when

_INSTANT = pd.Timedelta(microseconds=1)
_YEARS = (1000, 2500)


@dataclass(frozen=True)
class Span:
    """Both ends count. They are times on the local clock, or step numbers."""

    first: Any
    last: Any

    def holds(self, times: pd.Index | pd.Series) -> np.ndarray:
        times = local(pd.Index(times))
        return np.asarray((times >= self.first) & (times <= self.last))

    def positions(self, panel: Panel) -> np.ndarray:
        """The rows of the panel that it would hold, if the panel went on at both ends."""
        index = panel.frame.index
        ends = pd.Index([self.first, self.last])
        if isinstance(index, pd.DatetimeIndex):
            ends = ends.tz_localize(index.tz, ambiguous=np.ones(2, bool), nonexistent="shift_forward")
        low, high = panel.rows(ends)
        rows = np.arange(low - 1, high + 2)
        return rows[self.holds(local(panel.stamps(rows)))]

    def rows(self, panel: Panel) -> np.ndarray:
        return np.flatnonzero(self.holds(panel.frame.index))

    @property
    def ends(self) -> tuple[str, str]:
        """As settings hold them."""
        return _written(self.first), _written(self.last)


def local(times: pd.Index) -> pd.Index:
    return times.tz_localize(None) if isinstance(times, pd.DatetimeIndex) else times


def span_of_rows(panel: Panel, first: int, last: int) -> Span:
    start, end = local(panel.stamps(np.array([first, last])))
    if isinstance(panel.calendar, Steps) and panel.calendar.step % 1:  # Such steps are written rounded.
        return Span(start - panel.calendar.step / 10, end + panel.calendar.step / 10)
    return Span(start.normalize(), _day_end(end)) if period_days(panel.calendar) >= 1 else Span(start, end)


def read_moment(moment: Any, panel: Panel) -> Span:
    """All that a date stands for: "2024" is that year, and "2024-03-05" that whole day."""
    index = panel.frame.index
    if not isinstance(index, pd.DatetimeIndex):
        return Span(step := _step(moment, index, panel.unit), step)
    try:
        if isinstance(moment, datetime.date | np.datetime64):
            stamp = pd.Timestamp(moment)
            stamp = (stamp.tz_convert(index.tz) if stamp.tz and index.tz else stamp).tz_localize(None)
            return Span(stamp, _day_end(stamp) if stamp == stamp.normalize() else stamp)
        # A date that starts with its day or month could be read in two ways.
        if str(moment)[:4].isdecimal():
            period = pd.Period(str(moment)) if not isinstance(moment, pd.Period) else moment
            return Span(period.start_time, period.end_time.floor("us"))
    except ValueError:
        pass
    raise InputError(f"{quoted(moment)} is not a date that can be read. Write it as 2025-12-31.")


def _step(moment: Any, index: pd.Index, unit: str) -> float:
    try:
        return float(moment) if float(moment) % 1 else int(float(moment))
    except (TypeError, ValueError, OverflowError):
        stamp = pd.to_datetime(moment, format="ISO8601", errors="coerce")
    if pd.notna(stamp) and _YEARS[0] <= index[0] <= index[-1] <= _YEARS[1]:
        return int(stamp.year)
    raise InputError(
        f"The table counts {unit}s, from {index[0]} to {index[-1]}, and {quoted(moment)} is not one. "
        f"Give the {unit}'s number."
    )


def _day_end(stamp: pd.Timestamp) -> pd.Timestamp:
    return stamp.normalize() + pd.Timedelta(days=1) - _INSTANT


def _written(moment: Any) -> str:
    if isinstance(moment, pd.Timestamp) and moment in (moment.normalize(), _day_end(moment)):
        return moment.date().isoformat()
    return str(moment)


def span_name(span: Span, panel: Panel) -> str:
    """What follows "in": "March 2024", "Q1 2024", "the 13 weeks from 1 Jan 2024"."""
    stamps = local(panel.stamps(span.positions(panel)))
    calendar = panel.calendar
    if not len(stamps):
        return f"{panel.when(span.first)} to {panel.when(span.last)}"
    if not isinstance(stamps, pd.DatetimeIndex):
        if len(stamps) == 1:
            return panel.when(stamps[0])
        return f"{panel.unit}s {stamps[0]} to {stamps[-1]}"
    if isinstance(calendar, Months) and len(calendar.days) == 1:
        code = {1: "M", 3: "Q", 12: "Y"}.get(calendar.step)
        # A quarter or a year is dated by its first month or its last. Any other is a financial one.
        if code and stamps[0].month % calendar.step in (0, 1):
            span = Span(stamps[0].to_period(code).start_time, stamps[-1].to_period(code).end_time)
            return _whole_months(span) or ""
    elif period_days(calendar) <= 1 and (name := _whole_months(span)):
        return name
    if len(stamps) == 1:
        return when(stamps[0]) if period_days(calendar) <= 1 else f"the {panel.unit} of {when(stamps[0])}"
    if period_days(calendar) < 1 and span == Span(span.first.normalize(), _day_end(span.last)):
        days = (span.last - span.first).days + 1
        return when(span.first) if days == 1 else f"the {days} days from {when(span.first)}"
    return f"the {counted(len(stamps), panel.unit)} from {when(stamps[0])}"


def _whole_months(span: Span) -> str | None:
    first, last = span.first, span.last
    if first != first.to_period("M").start_time or last < last.to_period("M").end_time - _INSTANT:
        return None
    if (first.month, last.month) == (1, 12):
        return str(first.year) if first.year == last.year else f"{first.year} to {last.year}"
    closing = f"{last.month_name()} {last.year}"
    if first.year != last.year:
        return f"{first.month_name()} {first.year} to {closing}"
    if first.month % 3 == 1 and last.month == first.month + 2:
        return f"Q{first.quarter} {first.year}"
    return closing if first.month == last.month else f"{first.month_name()} to {closing}"
