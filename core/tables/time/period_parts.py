"""Months and weeks in a column of their own, beside a year: how their values show them, and their dates."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd

from .calendars import DAY, first_days

PER_YEAR = {"quarter": 4, "month": 12, "week": 52}
_MOSTLY = 0.8
_UNBROKEN = 0.9
# The share of a column's variance that lies between the codes, if they are shops of different sizes.
_OWN_LEVELS = 0.5
# Half the squared step between neighbours, over the variance: 1 if unrelated, 0.13 for a yearly wave.
_ROUGH = 0.6


def part_reached(highest: float) -> str | None:
    """What a year has this many of. Only weeks go beyond the days of a month."""
    return "week" if 31 < highest <= 53 else {4.0: "quarter", 12.0: "month"}.get(highest)


def come_in_turn(periods: pd.Series, part: str) -> bool:
    """Whether the rows go round the year in small steps, forwards or backwards. Amounts jump about."""
    steps = np.diff(periods.dropna())
    steps, count = steps[steps != 0], PER_YEAR[part]
    longest = max(1, count // 8)
    return not len(steps) or any(np.mean(way * steps % count <= longest) >= _MOSTLY for way in (1, -1))


def fill_the_calendar(years: pd.Series, periods: pd.Series, part: str) -> bool:
    """Whether nearly every period from the first to the last is there, in any order."""
    places = (years * PER_YEAR[part] + periods).dropna().unique()
    return len(places) > 1 and bool(len(places) >= _UNBROKEN * (np.ptp(places) + 1))


def turn_with_the_years(years: pd.Series, periods: pd.Series, part: str) -> bool:
    """Whether the periods come in turn, and go round once for each of two or more years."""
    span = years.max() - years.min() + 1
    if not (1 < span == years.nunique() and come_in_turn(periods, part)):
        return False
    year_changes, period_changes = (np.count_nonzero(np.diff(each.dropna())) for each in (years, periods))
    rounds = period_changes / PER_YEAR[part]
    return bool(0.5 * year_changes <= rounds <= 2 * year_changes + 1)


def label_units(codes: pd.Series, others: pd.DataFrame) -> bool:
    """Twelve shops, listed year by year, come in turn too. But each has its own level, unlike the next's."""
    numbers = others.select_dtypes("number", exclude="timedelta").astype(float).reset_index(drop=True)
    levels = numbers.groupby(codes.to_numpy()).mean()
    own = levels.var() / numbers.var()
    rough = (levels.diff() ** 2).mean() / (2 * levels.var())
    # With few rows a code, noise alone gives each a level.
    chance = len(levels) / len(numbers)
    return bool(((own > chance + _OWN_LEVELS * (1 - chance)) & (rough > _ROUGH)).any())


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
    new_year, next_year = (first_days(each).asi8 // DAY for each in (years, years + 1))

    def starts(numbering: _Numbering) -> np.ndarray:
        return numbering.week_one(new_year) + 7 * (weeks - 1)

    def faults(numbering: _Numbering) -> tuple[bool, bool, int]:
        days = starts(numbering)
        outside_year = (days >= numbering.week_one(next_year)) | (days + 6 < new_year)
        impossible = bool(outside_year.any()) and not numbering.splits_weeks
        return impossible, numbering.splits_weeks, int((np.diff(days) > 7).sum())

    numbering = min(_NUMBERINGS, key=faults)
    dates = np.full(len(year), "NaT", "datetime64[us]")
    dates[known] = starts(numbering).astype("datetime64[D]")[which]
    return pd.DatetimeIndex(dates), numbering.words
