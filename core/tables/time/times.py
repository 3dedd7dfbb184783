"""The time of each row, from a column of dates or steps, or from its parts: a year and a month, say."""

import re
from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa

from ...errors import InputError
from ...words import named, quoted
from ..tidy import name_words, require_columns
from .dates import dates_from_numbers, read_dates
from .spellings import MONTHS, folded, time_of_day
from .timeline import as_stamps

_PART_NAMES = {
    "year": r"(?:\w+ )?(?:year|yr)|fy|jahr|annee|ano|anno|jaar|年度?",
    "quarter": r"(?:\w+ )?(?:quarter|qtr)|q|quartal|trimestre|四半期",
    "month": r"(?:\w+ )?month|mon|mo|monat|mois|mes|mese|maand|月",
    "week": r"(?:\w+ )?(?:week|wk)|woche|kw|semaine|semana|週",
    "day": r"day|day of month|tag|jour|dia|日",
    "hour": r"hour|hr|time|time of day|stunde|uhrzeit|zeit|heure|hora|時|時刻",
}
_MOST = {"quarter": 4, "month": 12, "week": 53, "day": 31}


def part_of(column: pd.Series) -> str | None:
    """Which part of a date a column holds, by its name and its values, if any."""
    words = re.sub(r" (?:no|nr|num|number|name|of year)$", "", folded(name_words(column.name)))
    part = next((part for part, pattern in _PART_NAMES.items() if re.fullmatch(pattern, words)), None)
    if part is None or column.dtype.kind == "M":
        return None
    return part if _part_values(column, part).notna().sum() >= 0.9 * max(column.count(), 1) else None


def _part_values(column: pd.Series, part: str) -> pd.Series:
    """The number of the year, month and so on, or microseconds for a time of day. NaN where it is not one."""

    def read(value: object) -> float:
        text = folded(str(value)).removesuffix(".0").strip(" .")
        if part == "hour":
            time = time_of_day(f"{text}:00" if text.isdecimal() else text)
            return time[0] if time else np.nan
        match = re.fullmatch(r"\D{0,8}?(\d{1,4})\D{0,3}", text)
        number = MONTHS[text] if part == "month" and text in MONTHS else int(match[1]) if match else -1
        low, high = (1000, 2500) if part == "year" else (int(part != "week"), _MOST[part])
        return number if low <= number <= high else np.nan

    codes, distinct = column.factorize()
    numbers = [read(value) for value in distinct] if len(distinct) <= 86_400 else [np.nan] * len(distinct)
    return pd.Series(np.array([*numbers, np.nan], float)[codes])


def as_dates(values: pd.Series | pd.Index) -> pd.DatetimeIndex:
    """Dates, periods or text as dates. NaT where a value is not one."""
    if values.dtype.kind == "M" or isinstance(values.dtype, pd.PeriodDtype):
        return as_stamps(pd.Index(values))
    codes, distinct = values.factorize()
    texts = [f"{text}年" if re.fullmatch(r"\d{4}", text) else text for text in map(str, distinct)]
    return read_dates(pa.array([*texts, ""], pa.string())).values[codes]


def row_times(frame: pd.DataFrame, time: Sequence[str]) -> tuple[pd.Index, list[str]]:
    """The time of each row, and notes on how it was made. Without any column, each row is one step."""
    require_columns(frame, time)
    if not time:
        return pd.RangeIndex(1, len(frame) + 1, name="step"), []
    if len(time) == 1:
        return _single(frame[time[0]]).rename(time[0]), []
    parts = {part_of(frame[name]) or "date": frame[name] for name in time}
    values = {part: _part_values(column, part) for part, column in parts.items() if part != "date"}
    notes = [f"Made the dates from {named(time)}."]
    match sorted(set(parts) - {"hour"}) if len(parts) == len(time) else None:
        case ["date"]:
            dates = as_dates(parts["date"])
        case ["week", "year"]:
            dates, numbering = _weeks(values["year"].to_numpy(), values["week"].to_numpy())
            notes.append(f"Each week is dated by its first day, and {numbering}.")
        case ["quarter", "year"]:
            dates = _dates(values["year"], 3 * values["quarter"] - 2, 1)
        case ["month", "year"] | ["day", "month", "year"]:
            dates = _dates(values["year"], values["month"], values.get("day", 1))
        case _:
            raise InputError(
                f"{named(time)} do not make a date together. Choose one column of dates, a date and a time "
                "of day, or columns named like Year with Quarter, Month or Week."
            )
    if "hour" in values:
        dates = dates + values["hour"].to_numpy().astype("timedelta64[us]")
    return dates.rename("date"), notes


def _single(column: pd.Series) -> pd.Index:
    if part_of(column) == "year":
        return _dates(_part_values(column, "year"), 1, 1)
    if column.dtype.kind in "iuf" and len(column):
        found = dates_from_numbers(column.to_numpy(float, na_value=np.nan), str(column.name), forced=False)
        return found[0] if found else as_stamps(pd.Index(column))
    dates = as_dates(column)
    if dates.notna().sum() < 0.5 * max(column.count(), 1):
        raise InputError(
            f"{quoted(column.name)} holds neither dates nor step numbers. Choose another time column, or set "
            "this one's type or date order on the Data page."
        )
    return dates


def _dates(year: pd.Series, month: pd.Series | int, day: pd.Series | int) -> pd.DatetimeIndex:
    parts = pd.DataFrame({"year": year, "month": month, "day": day})
    return pd.DatetimeIndex(pd.to_datetime(parts, errors="coerce")).as_unit("us")


# Each gives the first day of week 1 from the day number of 1 January. Day 0, 1 January 1970, is a Thursday.
_WEEK_ONE: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "weeks run from Monday, numbered as in ISO 8601": lambda new_year: new_year + 3 - (new_year + 6) % 7,
    "weeks run from Sunday, numbered as in US health statistics": lambda new_year: (
        new_year + 3 - new_year % 7
    ),
    "week 1 starts on a year's first Monday": lambda new_year: new_year + (4 - new_year) % 7,
    "week 1 is the week from Sunday that holds 1 January": lambda new_year: new_year - (new_year + 4) % 7,
}


def _weeks(year: np.ndarray, week: np.ndarray) -> tuple[pd.DatetimeIndex, str]:
    """Weeks in the numbering that best explains which years have a week 53 or a week 0."""
    known = ~np.isnan(year + week)
    pairs, which = np.unique(np.where(known, year * 100 + week, 197001).astype(int), return_inverse=True)
    years, weeks = np.divmod(pairs, 100)
    real = np.isin(np.arange(len(pairs)), which[known])
    new_year, next_year = ((years + n - 1970).astype("datetime64[Y]").astype("datetime64[D]") for n in (0, 1))

    def starts(numbering: str) -> np.ndarray:
        return _WEEK_ONE[numbering](new_year.astype(int)) + 7 * (weeks - 1)

    def faults(numbering: str) -> tuple[int, int]:
        days = starts(numbering)
        beyond = (days >= _WEEK_ONE[numbering](next_year.astype(int))) | (days + 6 < new_year.astype(int))
        shared = numbering.endswith("January")
        return int(beyond[real].sum() > 0 and not shared) * 2 + shared, int((np.diff(days[real]) > 7).sum())

    numbering = min(_WEEK_ONE, key=faults)
    dates = starts(numbering).astype("datetime64[D]").astype("datetime64[us]")
    return pd.DatetimeIndex(dates[which]).where(known), numbering
