"""Tables whose dates run across the top, as the names of columns."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd

from ...notes import Note, as_note
from .period_parts import PER_YEAR
from .spellings import YearLabel, are_seasons, period_of, year_label
from .structure import find_time
from .times import as_dates, is_part_of_year, part_of, row_times

_QUARTER = re.compile(r"[Qq][1-4]")


def dated_columns(frame: pd.DataFrame) -> list[str]:
    """The columns of numbers that are named by a date, a year, a month or a quarter.

    Where periods of several lengths stand together, the longer are subtotals, and are not among them.
    """
    names = [name for name, dtype in frame.dtypes.items() if dtype.kind in "iuf"]
    return _within_years(names) or _parts_of_year(names) or _years(frame, names)


def _within_years(names: list[str]) -> list[str]:
    """The names that are days, or else months, quarters or half-years."""
    dates = as_dates(pd.Index(names, dtype=object))
    dated = [name for name, year in zip(names, dates.year, strict=True) if 1700 <= year <= 2100]
    if are_seasons([str(name) for name in dated]):
        return []
    # A name with a time of day has no period.
    lengths = {name: period.months if (period := period_of(str(name))) else 0 for name in dated}
    shortest = min((length for length, count in Counter(lengths.values()).items() if count > 1), default=12)
    return [name for name in dated if lengths[name] == shortest < 12]


def _parts_of_year(names: list[str]) -> list[str]:
    parts = [name for name in names if is_part_of_year(name)]
    months = [name for name in parts if not _QUARTER.fullmatch(str(name))]
    return (months or parts) if len(parts) > 1 else []


def _years(frame: pd.DataFrame, names: list[str]) -> list[str]:
    """The largest family of names that differ in their year: "Sales 2019" and "Sales 2020", say."""
    labels = {name: label for name in names if (label := _year_of(name))}
    if not labels:
        return []
    prefix = Counter(label.prefix for label in labels.values()).most_common(1)[0][0]
    family = {name: label for name, label in labels.items() if label.prefix == prefix}
    if len({label.year for label in family.values()}) < len(family):
        # "2023 actual" beside "2023 budget". Otherwise a suffix is only a flag, as in 2024F.
        suffix = Counter(label.suffix for label in family.values()).most_common(1)[0][0]
        family = {name: label for name, label in family.items() if label.suffix == suffix}
    plainly = all(label.plainly or not (label.prefix or label.suffix) for label in family.values())
    # Beside a column of dates, "Store 2001" and "Store 2002" are series.
    return list(family) if plainly or not find_time(frame) else []


def _year_of(name: object) -> YearLabel | None:
    text = str(name)
    if re.fullmatch(r"17\d\d|2100", text):
        return YearLabel(int(text), "", "", spans=False, plainly=True)
    return year_label(text)


def side_time(frame: pd.DataFrame, headers: Sequence[str]) -> tuple[str, ...]:
    """The column that completes the headers' dates: years beside months across the top, or the reverse."""
    if _within_years(list(headers)):
        return ()
    wanted = ("year",) if is_part_of_year(headers[0]) else PER_YEAR
    others = frame.drop(columns=list(headers))
    return tuple(name for name, column in others.items() if part_of(column) in wanted)[:1]


def cell_times(frame: pd.DataFrame, side: Sequence[str], headers: Sequence[str]) -> pd.Index:
    """The time of each cell under `headers`, row by row. A `side` column holds the rest of the date."""
    if side:
        return _dated_cells(frame, side, headers)[0]
    return _header_dates(headers)[np.tile(np.arange(len(headers)), len(frame))].rename("date")


def fiscal_notes(frame: pd.DataFrame, side: Sequence[str], headers: Sequence[str]) -> list[Note]:
    """A note if a year's months run on into the next calendar year."""
    notes = _dated_cells(frame, side, headers)[1] if side else []
    return [note for note in map(as_note, notes) if note.kind == "fiscal_year"]


def _dated_cells(
    frame: pd.DataFrame, side: Sequence[str], headers: Sequence[str]
) -> tuple[pd.Index, list[str]]:
    rows, columns = np.divmod(np.arange(len(frame) * len(headers)), len(headers))
    if is_part_of_year(headers[0]):
        part = "quarter" if _QUARTER.fullmatch(str(headers[0])) else "month"
        values = pd.Categorical.from_codes(columns, headers)
    else:
        part, values = "year", _header_dates(headers).year[columns]
    parts = frame[list(side)].iloc[rows].assign(**{part: values})
    return row_times(parts, [*side, part])


def _header_dates(headers: Sequence[str]) -> pd.DatetimeIndex:
    dates = as_dates(pd.Index(headers, dtype=object))
    labels = [year_label(str(name)) for name in headers]
    if dates.hasnans and all(labels):
        return as_dates(pd.Index([str(label.year) for label in labels if label]))
    return dates
