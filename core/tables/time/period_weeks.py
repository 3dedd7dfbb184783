"""The dates of numbered weeks, whichever way the table numbers them."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd


class _Numbering(NamedTuple):
    words: str
    week_one: Callable[[np.ndarray], np.ndarray]
    """The first day of week 1, from the day number of 1 January. Day 0, 1 January 1970, is a Thursday."""
    splits_weeks: bool = False
    """The week of the new year is both one year's last and the next one's first."""


_NUMBERINGS = (
    _Numbering("weeks run from Monday, numbered as in ISO 8601", lambda day: day + 3 - (day + 6) % 7),
    _Numbering("weeks run from Sunday, numbered as in US health statistics", lambda day: day + 3 - day % 7),
    _Numbering("week 1 starts on a year's first Monday", lambda day: day + (4 - day) % 7),
    _Numbering("week 1 is the week from Sunday that holds 1 January", lambda day: day - (day + 4) % 7, True),
)


def week_starts(year: np.ndarray, week: np.ndarray) -> tuple[pd.DatetimeIndex, str]:
    """Weeks in the numbering that best explains which years have a week 53 or a week 0, and its name."""
    known = ~np.isnan(year + week)
    pairs, which = np.unique((year * 100 + week)[known].astype(int), return_inverse=True)
    years, weeks = np.divmod(pairs, 100)
    new_year = _new_year(years)

    def starts(numbering: _Numbering) -> np.ndarray:
        return numbering.week_one(new_year) + 7 * (weeks - 1)

    def faults(numbering: _Numbering) -> tuple[bool, bool, int]:
        days = starts(numbering)
        outside_year = (days >= numbering.week_one(_new_year(years + 1))) | (days + 6 < new_year)
        impossible = bool(outside_year.any()) and not numbering.splits_weeks
        return impossible, numbering.splits_weeks, int((np.diff(days) > 7).sum())

    numbering = min(_NUMBERINGS, key=faults)
    dates = np.full(len(year), "NaT", "datetime64[us]")
    dates[known] = starts(numbering).astype("datetime64[D]")[which]
    return pd.DatetimeIndex(dates), numbering.words


def _new_year(years: np.ndarray) -> np.ndarray:
    return (years - 1970).astype("datetime64[Y]").astype("datetime64[D]").astype(int)
