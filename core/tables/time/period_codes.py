"""Numbers that stand for dates: 20240105, 202401, 2024.01, 20241, day numbers and Unix times.

The values must bear the reading out. A name only settles what they leave open.
"""

import re
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from ..lexicon import is_called, mentions, name_words, pattern
from .calendars import DAY, first_days

_DATE_WORD = pattern("date").pattern
_DATE_NAME = re.compile(
    rf"{_DATE_WORD}(?: (?:time|utc|local|serial|key|excel|\d))?日?$|^{_DATE_WORD} (?:of|de|du|der|des|\w+ed$)"
    r"|^(?:fecha|datum|timestamp)\b"
)
# "Cost to date" and "Stock at due date" are amounts.
_AMOUNT_AT_DATE = re.compile(rf"\w (?:to|at|on|by|per|this|since|until|as of|bis|zum|a la)\b.* {_DATE_WORD}")
_YEARS = (1800, 2099)
_SERIALS = (10_000, 80_000)  # 1927 to 2119
_RECENT_SERIALS = (30_000, 55_000)  # 1982 to 2050
_UNIX_SECONDS = (6e8, 4e9)  # 1989 to 2096
_LAST_SERIAL = 2_958_465
_PERIOD_GAPS = ((1,), (7,), (14,), (28, 29, 30, 31, 35), (89, 90, 91, 92), (365, 366))
_CALENDAR_GAPS = (2, 3, 4, *(gap for period in _PERIOD_GAPS for gap in period))
_FEWEST_UNNAMED = 6

Epoch = Literal[1900, 1904, 1960, 1970]
EPOCHS = {1900: "1900 (Excel)", 1904: "1904 (Excel on old Macs)", 1960: "1960 (SAS, Stata)", 1970: "1970 (R)"}
DAY_NUMBERS = "day numbers"
Hint = Literal["none", "amount", "period", "date", "forced"]
"""What else is known: nothing, a name such as Paid to date, Month or Order date, or the type."""


class Decoded(NamedTuple):
    dates: pd.DatetimeIndex
    how: str


class _Code(NamedTuple):
    """The period's number follows the year: code = year * `shift` + period, after the point is moved."""

    decimals: int
    shift: int
    per_year: int
    noun: str


_CODES = (
    _Code(0, 100, 12, "month"),
    _Code(2, 100, 12, "month"),
    _Code(0, 1000, 12, "month"),
    _Code(0, 10, 4, "quarter"),
    _Code(1, 10, 4, "quarter"),
    _Code(1, 10, 2, "half-year"),
    _Code(0, 100, 4, "quarter"),
    _Code(0, 100, 53, "week"),
    _Code(2, 100, 53, "week"),
)


def from_serials(days: np.ndarray, epoch: Epoch) -> pd.DatetimeIndex:
    """To the nearest second. Excel counts 1 January 1900 as day 1, and a 29 February that never was."""
    seconds = np.rint(np.where(np.abs(days) <= _LAST_SERIAL, days, np.nan) * (DAY / 1e6))
    zero = np.datetime64("1899-12-30" if epoch == 1900 else str(epoch), "us")
    return pd.DatetimeIndex(zero + seconds.astype("timedelta64[s]")).where((days > 0) | (epoch > 1904))


def dates_from_numbers(values: np.ndarray, name: str, forced: bool, epoch: Epoch = 1900) -> Decoded | None:
    """The dates that these numbers stand for, and how, if they do."""
    hint = "forced" if forced else _hint(name)
    if (swapped := _year_first(values)) is not None and (found := dates_from_numbers(swapped, "", False)):
        return found
    if hint == "none" and not _may_start_with_years(values[:200]):
        return None
    positions, distinct = pd.factorize(values.astype(float), sort=True)
    if not len(distinct) or not np.isfinite(distinct).all():
        return None
    found = _days(distinct, hint) or _seasons(distinct) or _periods(distinct, hint)
    found = found or _counted_time(distinct, hint, name, epoch)
    return found and Decoded(pd.DatetimeIndex(found.dates.array.take(positions, allow_fill=True)), found.how)


def _hint(name: str) -> Hint:
    words = name_words(name)
    dated = _DATE_NAME.search(words)
    periodic = is_called(name, "period", "quarter", "month", "week", "day", "hour")
    if not (periodic or mentions(name, "date") or re.fullmatch("data|yyyymm|year ?month", words)):
        return "none"
    if _AMOUNT_AT_DATE.search(words) or mentions(name, "sum of money"):
        return "amount"
    return "date" if dated else "period"


def _year_first(values: np.ndarray) -> np.ndarray | None:
    """202003 for 3.2020 or 32020, if all the values are of that form."""
    shift = 10_000 if values[0] < 13 else 1
    for part in (values[:20], values):
        if not _within(part * shift, (10_000, 130_000)) or not _whole(part * shift):
            return None
    months, years = np.divmod(np.rint(values * shift), 10_000)
    return years * 100 + months if _within(years, _YEARS) else None


def _may_start_with_years(values: np.ndarray) -> bool:
    known = values[values > 0]
    leading = known / 10 ** np.floor(np.log10(known) - 3)
    return len(known) > 0 and _within(np.floor(leading), _YEARS)


def _within(values: np.ndarray, limits: tuple[float, float]) -> bool:
    return bool(limits[0] <= values.min() and values.max() <= limits[1])


def _whole(values: np.ndarray) -> bool:
    return bool((np.abs(values - np.rint(values)) < 1e-6).all())


def _days(codes: np.ndarray, hint: Hint) -> Decoded | None:
    enough = hint != "none" or len(codes) >= _FEWEST_UNNAMED
    if not (enough and _whole(codes) and _within(codes // 10_000, _YEARS)):
        return None
    dates = pd.to_datetime([f"{code:.0f}" for code in codes], format="%Y%m%d", errors="coerce")
    return None if dates.hasnans else Decoded(dates.as_unit("us"), "year, month and day run together")


def _seasons(codes: np.ndarray) -> Decoded | None:
    for shift in (100, 10_000):
        years, following = np.divmod(codes, shift)
        if len(codes) > 2 and _within(years, _YEARS) and (following == (years + 1) % shift).all():
            return Decoded(first_days(years), "two years run together, dated by the first")
    return None


def _periods(values: np.ndarray, hint: Hint) -> Decoded | None:
    """The code in which the values best follow one another. Prices and IDs do not turn over with the year."""
    if values.max() > 10**8:
        return None
    fitting = []
    for code in _CODES:
        moved = values * 10**code.decimals
        years, periods = np.divmod(np.rint(moved).astype(np.int64), code.shift)
        if not (_whole(moved) and _within(years, _YEARS) and _within(periods, (1, code.per_year))):
            continue
        steps = np.diff(periods)
        ends_year = periods[:-1] >= min(code.per_year, 52)
        turns = (np.diff(years) == 1) & ends_year & (periods[1:] == 1)
        follows = turns | ((np.diff(years) == 0) & (steps == 1))
        share = follows.mean() if len(follows) else 0.0
        monthly = code.noun == "month" and code.shift == 100
        # Without a turn of the year, months still show themselves by starting at the first.
        complete = turns.any() or (monthly and periods[0] == 1)
        proved = len(values) >= _FEWEST_UNNAMED and share >= 0.8 and complete
        if proved or (monthly and hint != "none"):
            fitting.append((share, code, years, periods))
    if not fitting:
        return None
    _, code, years, periods = max(fitting, key=lambda each: each[0])
    how = f"year and {code.noun} run together"
    if code.noun != "week":
        return Decoded(first_days(years, (periods - 1) * (12 // code.per_year) + 1), how)
    new_year = first_days(years)
    mondays = new_year + pd.to_timedelta(7 * periods - 4 - (new_year.day_of_week + 3) % 7, unit="D")
    return Decoded(mondays, f"{how}, as in ISO 8601") if mondays.is_unique else None


def _counted_time(values: np.ndarray, hint: Hint, name: str, epoch: Epoch) -> Decoded | None:
    """Days or seconds since a starting point. Any amount could be one, so these need a hint."""
    if hint == "none":
        return None
    if hint == "forced" and _whole(values) and _within(values, (1000, 2500)):
        return Decoded(first_days(values), "years")
    named = hint in ("date", "forced")
    for per_second in (1, 1000):
        seconds = values / per_second
        days = seconds / (DAY / 1e6)
        clock = named or name_words(name) in ("time", "dt", "ds")
        ticks = _whole(np.diff(seconds) / 60) and _on_a_calendar(days)
        if _within(seconds, _UNIX_SECONDS) and (clock or ticks):
            micros = np.rint(seconds * 1e6).astype("timedelta64[us]")
            return Decoded(pd.DatetimeIndex(micros + np.datetime64(0, "us")), "Unix times, in UTC")
    by_name = named and _within(values, _SERIALS)
    regular = _in_step if hint == "amount" else _on_a_calendar
    # Periods may be numbered from 10,001 too, but not in leaps of a week or a month.
    in_leaps = hint == "period" and _in_step(values) and np.median(np.diff(values)) > 1
    by_values = _within(values, _SERIALS if in_leaps else _RECENT_SERIALS) and regular(values)
    # Times of day are seldom hundredths of a day, unless they are whole minutes too, as noon is.
    in_cents = _whole(values * 100) and not _whole(values * 24 * 60)
    if hint == "forced" or ((by_name or by_values) and not in_cents):
        return Decoded(from_serials(values, epoch), DAY_NUMBERS)
    return None


def _on_a_calendar(days: np.ndarray) -> bool:
    """Whether sorted day numbers mostly lie hours, days, weeks or months apart."""
    gaps = np.diff(days)
    return not len(gaps) or bool(np.mean(np.isin(gaps, _CALENDAR_GAPS) | (gaps < 1)) >= 0.8)


def _in_step(days: np.ndarray) -> bool:
    """Whether nearly all gaps are one and the same period. Amounts that crowd together lie days apart too."""
    gaps = np.diff(days)
    return len(gaps) > 1 and any(np.mean(np.isin(gaps, period)) >= 0.95 for period in _PERIOD_GAPS)
