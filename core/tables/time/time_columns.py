"""Finding the columns that say when each row is."""

import re
from itertools import product

import numpy as np
import pandas as pd

from ..clues.names import mentions
from ..tidy import is_identifier, name_words
from .period_parts import fill_the_calendar, label_units, turn_with_the_years
from .times import as_dates, counted_part, part_of, part_values, possible_part

_STEP_NAME = re.compile(
    r"(?:t|time|time ?step|step|period|day|week|month|quarter|hour|date)(?: no| number| s)?"
)
_MOST_TRIED = 5


def find_time(frame: pd.DataFrame) -> tuple[str, ...]:
    columns = dict(frame.iloc[:, :200].items())
    parts: dict[str | None, str] = {}
    part_by_name = {name: part_of(column) for name, column in columns.items()}
    for name, part in part_by_name.items():
        parts.setdefault(part, name)
    hour = (parts["hour"],) if "hour" in parts else ()
    dated = [
        name for name, column in columns.items() if part_by_name[name] != "year" and _holds_dates(column)
    ]
    if dated:
        counts = {name: columns[name].nunique() for name in dated}
        best = next(name for name in dated if 2 * counts[name] >= max(counts.values()))
        dates = as_dates(columns[best]).dropna()
        whole_days_repeat = dates.has_duplicates and (dates == dates.normalize()).all()
        return (best, *hour) if whole_days_repeat and _spreads(frame, best, hour) else (best,)
    if not ("year" in parts and parts.keys() & {"month", "week"}):
        parts |= _paired_by_values(frame.iloc[:, :200])
    for pattern in (
        ("year", "month", "day"),
        ("year", "week"),
        ("year", "month"),
        ("year", "quarter"),
        ("year",),
    ):
        if all(part in parts for part in pattern):
            return (*(parts[part] for part in pattern), *(hour if "day" in pattern else ()))
    for position, (name, column) in enumerate(columns.items()):
        if column.dtype.kind not in "iuf":
            continue
        like_years = position == 0 and column.dropna().between(1800, 2100).all() and column.nunique() > 4
        named = _STEP_NAME.fullmatch(name_words(name))
        if (named or (like_years and not is_identifier(column, by_name=True))) and _evenly_spaced(column):
            return (name,)
    return ()


def _paired_by_values(frame: pd.DataFrame) -> dict[str | None, str]:
    """The columns of a year and of its month or week, where the names do not settle them."""
    parts = {name: possible_part(column) or counted_part(column) for name, column in frame.items()}
    years = [name for name, part in parts.items() if part == "year"]
    periods = [(name, part) for name, part in parts.items() if part in ("month", "week")]
    for year, (name, part) in product(years[:_MOST_TRIED], periods[:_MOST_TRIED]):
        if part and _divides_years(frame, year, name, part):
            return {"year": year, part: name}
    return {}


def _divides_years(frame: pd.DataFrame, year: str, name: str, part: str) -> bool:
    years, periods = part_values(frame[year], "year"), part_values(frame[name], part)
    if possible_part(frame[name]):
        return turn_with_the_years(years, periods, part) or fill_the_calendar(years, periods, part)
    if not turn_with_the_years(years, periods, part):
        return False
    # A record that starts or ends within a year is one of time. Whole years could list shops.
    if periods.groupby(years).nunique().nunique() > 1:
        return True
    named_as_unit = mentions(name, "unit") or is_identifier(frame[name], by_name=True)
    return not (named_as_unit or label_units(periods, frame.drop(columns=[year, name])))


def _evenly_spaced(column: pd.Series) -> bool:
    gaps = np.diff(np.unique(column.dropna()))
    return len(gaps) > 1 and bool(np.mean(np.isclose(gaps, gaps.min(), rtol=0.05)) >= 0.7)


def _spreads(frame: pd.DataFrame, date: str, hour: tuple[str, ...]) -> bool:
    """Whether the time of day varies within dates."""
    return bool(hour) and frame.groupby(date)[hour[0]].nunique().max() > 1


def _holds_dates(column: pd.Series) -> bool:
    if column.dtype.kind == "M" or isinstance(column.dtype, pd.PeriodDtype):
        return bool(column.notna().any())
    head = column.iloc[:5000].dropna().drop_duplicates()[:30] if column.dtype.kind == "O" else column.iloc[:0]
    return len(head) > 0 and not head.astype(str).str.isdecimal().any() and bool(as_dates(head).notna().all())
