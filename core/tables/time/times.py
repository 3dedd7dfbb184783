"""The time of each row, from a column of dates or steps, or from its parts: a year and a month, say."""

import calendar
import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa

from ...errors import InputError
from ...notes import Note, Weight
from ...words import named, quoted
from ..lexicon import is_called
from ..tidy import require_columns
from .dates import read_dates
from .period_codes import dates_from_numbers
from .period_parts import PER_YEAR, come_in_turn, part_reached, week_starts
from .spellings import are_seasons, folded, month_of, time_of_day, year_label
from .timeline import as_stamps, uncounted

_RANGES = {"year": (1000, 2500), "quarter": (1, 4), "month": (1, 12), "week": (0, 53), "day": (1, 31)}
_MOST_DISTINCT = 86_400
_FEWEST_YEARS = 5
_YEARS = (1800, 2100)
_YEARS_AS_TIME = (1600, 2100)
# Fewer could be people: April, May and June.
_FEWEST_MONTHS = 6


def part_of(column: pd.Series) -> str | None:
    """Which part of a date a column holds, by its name and its values, if any."""
    part = possible_part(column)
    *qualifier, _ = uncounted(column.name).split() or [""]
    if part in PER_YEAR and qualifier and not is_called(qualifier[0], "fiscal") and column.dtype.kind != "O":
        # "Sales week" may hold a week's sales.
        return part if come_in_turn(part_values(column, part), part) else None
    return part


def possible_part(column: pd.Series) -> str | None:
    """The part of a date that a column's labels show, or that its name says and its values allow."""
    words = uncounted(column.name)
    part = _named_part(words)
    # A stroke means "per", as in "Days/month", unless it gives the same name twice.
    if part in PER_YEAR and part != _named_part(uncounted(str(column.name).partition("/")[0])):
        part = None
    if column.dtype.kind == "O":
        part = "year" if _holds_year_labels(column) else _labelled_part(column) or part
    if part is None or column.dtype.kind == "M":
        return None
    values = part_values(column, part).dropna()
    if part == "year" and " " in words:
        # "Sales year" may hold sales of about 2,000.
        values = values[values.between(*_YEARS)]
    return part if len(values) >= 0.9 * max(column.count(), 1) else None


def counted_part(column: pd.Series) -> str | None:
    """The part of a date that a column's whole numbers could count, whatever it is called."""
    if column.dtype.kind not in "iuf" or not column.count():
        return None
    low, high = float(column.min()), float(column.max())
    part = "year" if _YEARS[0] <= low and high <= _YEARS[1] else part_reached(high) if low >= 0 else None
    return part if part and part_values(column, part).count() == column.count() else None


def _named_part(words: str) -> str | None:
    """ "Fiscal year" is a year. "Last year" and "Per month" are amounts."""
    first, _, rest = words.partition(" ")
    qualified = ("year", *PER_YEAR) if len(rest) > 1 and not is_called(first, "relative") else ()
    parts = (*_RANGES, "hour")
    return next(
        (each for each in parts if is_called(words, each) or (each in qualified and is_called(rest, each))),
        None,
    )


def _labelled_part(column: pd.Series) -> str | None:
    """Whether the values are the names of months, or Q1 to Q4."""
    first = str(column.iloc[0]) if len(column) else ""
    if not is_part_of_year(first):
        return None
    texts = set(map(str, column.dropna().unique()))
    if texts == {"Q1", "Q2", "Q3", "Q4"}:
        return "quarter"
    return "month" if len(texts) >= _FEWEST_MONTHS and all(map(is_part_of_year, texts)) else None


def is_part_of_year(name: object) -> bool:
    return bool(month_of(str(name)) or re.fullmatch(r"[Qq][1-4]|\d\d?月", str(name)))


def _holds_year_labels(column: pd.Series) -> bool:
    """Whether the values are years such as FY2019 or 2008/09, whatever the column is called."""
    first = year_label(str(column.iloc[0])) if len(column) else None
    if not first:
        return False
    texts = [str(text) for text in column.dropna().unique()[:200]]
    if first.plainly:
        return not first.spans or are_seasons(texts)
    # Y2019 and 2019A could be codes, unless they follow one another as years do.
    years = sorted(
        {label.year for label in map(year_label, texts) if label and label.prefix in ("", "x", "y")}
    )
    return len(years) >= _FEWEST_YEARS and years[-1] - years[0] < len(years) == len(texts)


def part_values(column: pd.Series, part: str) -> pd.Series:
    """The number of the year, month and so on, or microseconds for a time of day. NaN where it is not one."""
    codes, distinct = column.factorize()
    if len(distinct) > _MOST_DISTINCT:
        return pd.Series(np.full(len(column), np.nan))
    return pd.Series(np.array([*(_part_value(value, part) for value in distinct), np.nan], float)[codes])


def _part_value(value: object, part: str) -> float:
    text = folded(str(value)).removesuffix(".0").removeprefix("0 days").strip(" .")
    if part == "hour":
        time = time_of_day(f"{text}:00" if text.isdecimal() else text)
        return time[0] if time else np.nan
    if part == "month" and (month := month_of(text)):
        return month
    if part == "year" and (label := year_label(text)):
        return label.year
    match = re.fullmatch(r"\D{0,8}?(\d{1,4})\D{0,3}", text)
    low, high = _RANGES[part]
    return int(match[1]) if match and low <= int(match[1]) <= high else np.nan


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
    parts = {possible_part(frame[name]) or counted_part(frame[name]) or "date": frame[name] for name in time}
    values = {part: part_values(column, part) for part, column in parts.items() if part != "date"}
    notes: list[str] = [Note(f"Made the dates from {named(time)}.", "date_parts", columns=time)]
    for part, column in parts.items():
        if part != "date" and not possible_part(column):
            text = f"{quoted(column.name)} was taken for the {part}, by its values."
            notes.append(Note(text, "date_part_by_values", Weight.CONTEXT, [column.name]))
    match sorted(set(parts) - {"hour"}) if len(parts) == len(time) else None:
        case ["date"]:
            dates = as_dates(parts["date"])
        case ["week", "year"]:
            dates, numbering = week_starts(values["year"].to_numpy(), values["week"].to_numpy())
            notes.append(
                Note(f"Each week is dated by its first day, and {numbering}.", "weeks", columns=time)
            )
        case ["quarter", "year"] | ["month", "year"] | ["day", "month", "year"]:
            month = values["month"] if "month" in values else 3 * values["quarter"] - 2
            first = _first_month(values["year"], month, step=1 if "month" in values else 3)
            dates = _dates(values["year"] + (month < first), month, values.get("day", 1))
            if first > 1:
                notes.append(_fiscal_note(str(parts["year"].name), first))
        case _:
            raise InputError(
                f"{named(time)} do not make a date together. Choose one column of dates, a date and a time "
                "of day, or a year with its quarter, month or week."
            )
    if "hour" in values:
        dates = dates + values["hour"].to_numpy().astype("timedelta64[us]")
    return dates.rename("date"), notes


def _first_month(year: pd.Series, month: pd.Series, step: int) -> int:
    """The month in which the table's years start: 4 if each runs from April, through December, to March."""
    rows = pd.DataFrame({"year": year, "month": month}).dropna().astype(int)
    counts = rows.groupby(["year", "month"], sort=False).size()
    years = [each.droplevel("year") for _, each in counts.groupby("year")]
    wrapping = [each for each in years if not each.index.is_monotonic_increasing]
    in_turn = all((np.diff(each.index) % 12 == step).all() for each in years)
    with_january = sum(1 in each.index and 13 - step in each.index for each in years)
    # A series that starts in April, listed before one that starts in January, also seems to wrap.
    alike = len(wrapping) > 1 or all(each.nunique() == 1 for each in wrapping)
    if not (wrapping and in_turn and alike and len(wrapping) == with_january):
        return 1
    return int(max(wrapping, key=len).index[0])


def _fiscal_note(column: str, first: int) -> Note:
    return Note(
        f"Each year of the table runs from {calendar.month_name[first]}, so its January was put in "
        "the next calendar year. If a year is named by its end instead, every date is one year late.",
        "fiscal_year",
        Weight.CONTEXT,
        [column],
    )


def _single(column: pd.Series) -> pd.Index:
    if part_of(column) == "year":
        return _dates(part_values(column, "year"), 1, 1)
    if column.dtype.kind in "iuf" and len(column):
        found = dates_from_numbers(column.to_numpy(float, na_value=np.nan), str(column.name), forced=False)
        if found:
            return found.dates
        months = column.astype(float) * 12
        timely = is_called(uncounted(column.name), "period", "date", "year")
        # Such as 1960.917 for December 1960.
        in_twelfths = (months - months.round()).abs().max() < 0.05
        if timely and in_twelfths and column.dropna().between(*_YEARS_AS_TIME).all():
            return _dates(months.round() // 12, months.round() % 12 + 1, 1)
        return as_stamps(pd.Index(column))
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
