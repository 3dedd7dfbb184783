"""The calendar apart from holidays: the time of year, the day of the month, and each weekday's count."""

import numpy as np
import pandas as pd

from .effects import CalendarEffect
from .holiday_effects import in_periods
from .spans import YEAR, Spans

_HARMONICS = (range(1, 3), range(3, 7), range(7, 13))
"""From the broad shape of a year to its months. Each set has its own prior."""
_PAYDAYS = (15, 25, 31)
"""Each moves to the working day before, when it falls on a weekend."""


def drift(count: int, steps: int) -> CalendarEffect:
    """A moving level lags behind steady growth, and the lag must not be put down to an effect."""
    return CalendarEffect("Growth", "trend", (np.arange(count)[:, None] / steps * 3,))


def waves(turns: np.ndarray, per_cycle: float) -> tuple[np.ndarray, ...]:
    """Sines and cosines of a cycle that has so many periods."""
    families = []
    for harmonics in _HARMONICS:
        angles = 2 * np.pi * turns[:, None] * [each for each in harmonics if each <= per_cycle / 2 + 0.1]
        families.append(np.hstack([np.sin(angles), np.cos(angles)]))
    return tuple(family for family in families if family.size)


def year_turns(spans: Spans) -> np.ndarray:
    """The middle of each period, in years."""
    return (spans.first.astype(float) + spans.stop.astype(float)) / 2 / YEAR


def day_of_month(spans: Spans) -> CalendarEffect:
    days = spans.days
    each = days.day.to_numpy()[:, None] == np.arange(1, 32)
    months = np.unique(days.to_numpy().astype("datetime64[M]"))
    first = months.astype("datetime64[D]")
    last = (months + 1).astype("datetime64[D]") - 1
    paydays = [np.busday_offset(np.minimum(first + day - 1, last), 0, "backward") for day in _PAYDAYS]
    special = [spans.marked(dates) for dates in (*paydays, last, np.busday_offset(first, 0, "forward"))]
    through = (days.day.to_numpy() - 0.5) / days.days_in_month.to_numpy()
    smooth = waves(through, 6)
    families = (np.column_stack([each, *special]), np.hstack(smooth))
    return CalendarEffect("Day of the month", "calendar", tuple(in_periods(spans, each) for each in families))


def working_days(spans: Spans) -> CalendarEffect:
    """A month with five Saturdays, or a leap day."""
    weekdays = pd.get_dummies(spans.days.day_of_week).to_numpy(float)
    working = weekdays[:, :5].sum(axis=1, keepdims=True)
    families = (working - 5 / 7, weekdays - 1 / 7, np.ones_like(working))
    return CalendarEffect("Working days", "calendar", tuple(in_periods(spans, each) for each in families))
