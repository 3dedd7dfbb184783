"""The calendar apart from holidays: the time of year, the day of the month, and each weekday's count."""

import numpy as np
import pandas as pd

from ....stats.calendar import HARMONICS, YEAR_DAYS, fourier
from .effects import CalendarEffect
from .holiday_effects import in_periods
from .spans import Spans

_PAYDAYS = (15, 25, 31)
"""Each moves to the working day before, when it falls on a weekend."""


def drift(count: int, steps: int) -> CalendarEffect:
    """A moving level lags behind steady growth, and the lag must not be put down to an effect."""
    return CalendarEffect("Growth", "trend", (np.arange(count)[:, None] / steps * 3,))


def yearly_harmonics(spans: Spans) -> tuple[np.ndarray, ...]:
    """From the broad shape of a year to its months, at each period's middle. Each band has its own prior."""
    turns = (spans.first.astype(float) + spans.stop.astype(float)) / 2 / YEAR_DAYS
    bands = (fourier(turns, band, YEAR_DAYS / spans.length) for band in HARMONICS[:3])
    return tuple(band for band in bands if band.size)


def day_of_month(spans: Spans) -> CalendarEffect:
    days = spans.days
    each = days.day.to_numpy()[:, None] == np.arange(1, 32)
    months = np.unique(days.to_numpy().astype("datetime64[M]"))
    first = months.astype("datetime64[D]")
    last = (months + 1).astype("datetime64[D]") - 1
    paydays = [np.busday_offset(np.minimum(first + day - 1, last), 0, "backward") for day in _PAYDAYS]
    special = [spans.marked(dates) for dates in (*paydays, last, np.busday_offset(first, 0, "forward"))]
    through = (days.day.to_numpy() - 0.5) / days.days_in_month.to_numpy()

    families = (np.column_stack([each, *special]), fourier(through, range(1, 4)))
    return CalendarEffect("Day of the month", "calendar", tuple(in_periods(spans, each) for each in families))


def working_days(spans: Spans) -> CalendarEffect:
    """A month with five Saturdays, or a leap day."""
    weekdays = pd.get_dummies(spans.days.day_of_week).to_numpy(float)
    working = weekdays[:, :5].sum(axis=1, keepdims=True)
    families = (working - 5 / 7, weekdays - 1 / 7, np.ones_like(working))
    return CalendarEffect("Working days", "calendar", tuple(in_periods(spans, each) for each in families))
