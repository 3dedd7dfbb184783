"""Finding the columns that say when each row is."""

import re

import numpy as np
import pandas as pd

from ..tidy import is_identifier, name_words
from .times import as_dates, part_of

_STEP_NAME = re.compile(
    r"(?:t|time|time ?step|step|period|day|week|month|quarter|hour|date)(?: no| number| s)?"
)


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


def _evenly_spaced(column: pd.Series) -> bool:
    gaps = np.diff(np.unique(column.dropna()))
    return len(gaps) > 1 and bool(np.mean(np.isclose(gaps, gaps.min(), rtol=0.05)) >= 0.7)


def _spreads(frame: pd.DataFrame, date: str, hour: tuple[str, ...]) -> bool:
    """Whether the time of day varies within dates."""
    return bool(hour) and frame.groupby(date)[hour[0]].nunique().max() > 1


def _holds_dates(column: pd.Series) -> bool:
    if column.dtype.kind == "M" or isinstance(column.dtype, pd.PeriodDtype):
        return bool(column.notna().any())
    head = column.iloc[:30].dropna() if column.dtype.kind == "O" else column.iloc[:0]
    return len(head) > 0 and not head.astype(str).str.isdecimal().any() and bool(as_dates(head).notna().all())
