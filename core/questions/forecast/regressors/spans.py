"""The days that each period covers, so that one daily calendar serves hours, days, weeks and months."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ....stats.calendar import HARMONICS, YEAR_DAYS, fourier

_MARGIN = 15
"""Days beyond each end, since a holiday just outside reaches in."""
_FRIDAY = 4


@dataclass(frozen=True, eq=False)
class Spans:
    first: np.ndarray
    """Each period's first day."""
    stop: np.ndarray
    """The day after its last. A period shorter than a day has its whole day."""
    length: float
    """The usual step from one period to the next, in days."""
    known: int | None = None
    """How many of the periods are the past. No column may depend on how many follow."""

    @cached_property
    def days(self) -> pd.DatetimeIndex:
        return pd.DatetimeIndex(np.arange(self.first[0] - _MARGIN, self.stop[-1] + _MARGIN))

    @property
    def years(self) -> range:
        return range(self.days[0].year, self.days[-1].year + 2)

    @property
    def daily(self) -> bool:
        """Whether no period is longer than a day."""
        return self.length <= 1

    @property
    def monthly(self) -> bool:
        """Whether periods are so long that a fixed date is simply part of the season."""
        return self.length >= 25

    def position(self, days: object) -> np.ndarray:
        """Where these dates stand in `days`. It may be outside."""
        return (np.asarray(days, "datetime64[D]") - (self.first[0] - _MARGIN)).astype(int)

    def marked(self, dates: object, offsets: Sequence[int] = (0,)) -> np.ndarray:
        """For each of `days`, whether it lies at one of these offsets from one of these dates."""
        places = (self.position(dates)[:, None] + np.array(offsets)).ravel()
        marks = np.zeros(len(self.days), bool)
        marks[places[(places >= 0) & (places < len(marks))]] = True
        return marks

    def counted(self, daily: np.ndarray) -> np.ndarray:
        """Days x anything, summed over each period."""
        first = self.position(self.first)
        if self.daily:
            return daily[first].astype(float)
        sums = np.cumsum(daily, axis=0, dtype=float)
        return sums[self.position(self.stop) - 1] - sums[first - 1]


def spans_of(index: pd.Index) -> Spans | None:
    """None for steps without dates. A stamp at a month's end, or from Friday to Sunday, ends its period."""
    if not isinstance(index, pd.DatetimeIndex) or len(index) < 2:
        return None
    stamps = index.tz_localize(None)
    days = stamps.to_numpy().astype("datetime64[D]")
    gaps = np.diff(stamps.to_numpy()) / np.timedelta64(1, "D")
    length = float(np.median(gaps))
    if length < 1.5 or (gaps == 1).any():
        return Spans(days, days + 1, min(length, 1.0))
    in_weeks = bool((gaps % 7 == 0).all())
    if length >= 25 and not in_weeks:
        count = round(12 * length / YEAR_DAYS)
        # A month end that falls on a weekend may be written a few days early.
        first = days.astype("datetime64[M]") - (count - 1 if (stamps.day >= 26).all() else 0)
        return Spans(
            first.astype("datetime64[D]"), (first + count).astype("datetime64[D]"), count * YEAR_DAYS / 12
        )
    step = round(length)
    if stamps[0].day_of_week >= _FRIDAY if in_weeks else stamps.is_month_end.mean() > 0.3:
        return Spans(np.append(days[0] - step, days[:-1]) + 1, days + 1, length)
    return Spans(days, np.append(days[1:], days[-1] + step), length)


def yearly_harmonics(spans: Spans) -> tuple[np.ndarray, ...]:
    """From the broad shape of a year to its months, at each period's middle. Each band has its own prior."""
    turns = (spans.first.astype(float) + spans.stop.astype(float)) / 2 / YEAR_DAYS
    bands = (fourier(turns, band, YEAR_DAYS / spans.length) for band in HARMONICS[:3])
    return tuple(band for band in bands if band.size)
