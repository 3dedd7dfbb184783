"""Keeping the rows that meet a condition."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from ..errors import InputError
from ..notes import Note, Weight
from ..words import counted, named, quoted
from .levels import natural_key
from .schema import Table
from .settings import Filter


def filter_choices(frame: pd.DataFrame, column: str, most: int = 1000) -> list[str]:
    """The commonest values that a filter on `column` can name, in alphabetical order."""
    return sorted(labels(frame[column]).value_counts().index[:most], key=natural_key)


def labels(column: pd.Series) -> pd.Series:
    """A column's values as the text by which a filter names them. A missing value is the empty text."""
    return column.convert_dtypes().astype("str").fillna("")


def among(column: pd.Series, values: Iterable[object]) -> pd.Series:
    """Which rows hold one of `values`. A number or a date matches however it is written: 1, 1.0 or "1"."""
    texts = pd.Series(["" if pd.isna(value) else str(value) for value in values], dtype="str")
    match = labels(column).isin(texts)
    if column.dtype.kind in "biuf":
        # One by one, since converting them together would round long whole numbers to floats.
        numbers = [pd.to_numeric(text, errors="coerce") for text in texts]
        match |= column.isin([number for number in numbers if not np.isnan(number)])
    elif column.dtype.kind == "M":
        dates = [pd.to_datetime(text, format="ISO8601", errors="coerce") for text in texts]
        match |= column.dt.tz_localize(None).isin([date for date in dates if pd.notna(date) and not date.tz])
    return match


def comparable(column: pd.Series, bound: float | str) -> tuple[pd.Series, float | pd.Timestamp]:
    """The column and the bound on one scale. A bare date stands for its whole day, and a duration is days."""
    try:
        if column.dtype.kind == "m":
            return column / pd.Timedelta(days=1), float(bound)
        if column.dtype.kind != "M":
            return pd.to_numeric(column), float(bound)
        moment = pd.Timestamp(str(bound))
        if moment.tz is not None:
            return column.dt.tz_convert(moment.tz), moment
    except (TypeError, ValueError):
        raise InputError(
            f"The values of {quoted(column.name)} cannot be compared with {quoted(bound)}. "
            "Change that filter or condition."
        ) from None
    local = column.dt.tz_localize(None)
    return (local if ":" in str(bound) else local.dt.normalize()), moment


def matching(column: pd.Series, rule: Filter) -> tuple[pd.Series, list[str]]:
    """Which rows meet all of a filter's conditions, and those conditions in words."""
    match = pd.Series(True, column.index)
    conditions = []
    if rule.values is not None:
        match &= among(column, rule.values)
        conditions.append(named(rule.values, joiner="or") or "nothing")
    for bound, words, holds in ((rule.low, "at least", pd.Series.ge), (rule.high, "at most", pd.Series.le)):
        if bound is not None:
            match &= holds(*comparable(column, bound)).fillna(False).astype(bool)
            conditions.append(f"{words} {bound}" if isinstance(bound, str) else f"{words} {bound:,.15g}")
    return match, conditions


def filtered(table: Table, rule: Filter, notes: list[Note]) -> Table:
    match, conditions = matching(table.frame[rule.column], rule)
    if not conditions:
        return table
    kept = table.rows((match != rule.exclude).to_numpy())
    where = f"{quoted(rule.column)} is {' and '.join(conditions)}"
    if not len(kept.frame):
        raise InputError(f"No row is left by the filter where {where}. Loosen it on the Data page.")
    count = f"{match.sum():,} of {counted(len(match), 'row')}"
    text = f"A filter {'left out' if rule.exclude else 'kept'} {count}: those where {where}."
    notes.append(Note(text, "filter", Weight.CONTEXT, [rule.column]))
    return kept
