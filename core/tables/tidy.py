"""The tidying that every analysis does before it starts."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..errors import InputError
from ..notes import Note, Weight
from ..words import counted, listed, named, quoted
from .lexicon import ends_with, is_called, mentions, name_words

_NEARLY_ALL = 0.9
# A count from 0 or 1 is known for one sooner than a count from any other number.
_SHORTEST_COUNT = 8
_LONG_COUNT = 20
_FIRST_ROWS = 2000


def as_names(columns: Any) -> tuple[Any, ...]:
    """One column, or any list of them, as a tuple."""
    return tuple(columns) if pd.api.types.is_list_like(columns) else () if columns is None else (columns,)


def require_columns(frame: pd.DataFrame, columns: Iterable[str]) -> None:
    columns = list(columns)
    if missing := [name for name in columns if name not in frame.columns]:
        raise InputError(
            f"The table has no column {named(missing, joiner='or')}. "
            f"Choose from {named(frame.columns, most=12)}."
        )
    require_unique_names(frame, columns)


def require_unique_names(frame: pd.DataFrame, among: Iterable[str] | None = None) -> None:
    """Refuse a table in which two columns share a name or, given `among`, one of those names."""
    repeated = frame.columns[frame.columns.duplicated()].unique()
    if among is not None:
        repeated = repeated.intersection(list(among))
    if len(repeated):
        raise InputError(f"More than one column is called {named(repeated)}. Give each a name of its own.")


def is_named_code(name: object) -> bool:
    return ends_with(name, "code", "postcode") or name_words(name).startswith("id ")


def is_identifier(column: pd.Series, *, by_name: bool = False) -> bool:
    """Whether a column of numbers only counts or labels the rows. It is left out unless the user names it.

    Its values must be whole, and either its name says so or, unless `by_name`, it rises by one from row to
    row. Years, and scales such as an age or a dose that happen to rise by one, are not identifiers.
    """
    if column.dtype.kind not in "iuf" or len(column) < 3:
        return False
    name = "" if column.name is None else column.name
    named_code = is_named_code(name)
    named_counter = (
        not name_words(name)
        or is_called(re.sub(r"\W+\d+$", "", str(name)), "counter")
        or ends_with(name, "number")
    )
    head = np.empty(0) if by_name else column.array[:50].to_numpy(float, na_value=np.nan)
    starts_counting = len(head) >= _SHORTEST_COUNT and (np.diff(head) == 1).all()
    if not (named_code or named_counter or starts_counting):
        return False
    values = column.dropna().to_numpy(float)
    if not len(values) or (values != np.rint(values)).any():
        return False
    if named_code:
        return True
    could_be_years = values.min() >= 1500 and values.max() <= 2200
    if mentions(name, "scale") or could_be_years:
        return False
    steps = np.diff(values)
    if named_counter:
        shuffled_count = np.ptp(values) + 1 == len(np.unique(values)) == len(values)
        return bool((steps > 0).all() or shuffled_count)
    return bool((steps == 1).all() and (values[0] in (0, 1) or len(values) >= _LONG_COUNT))


def number_columns(frame: pd.DataFrame) -> list[str]:
    """The columns that an analysis offers by default: numbers, without row counters and IDs."""
    require_unique_names(frame)
    return [
        name
        for name, column in frame.items()
        if pd.api.types.is_numeric_dtype(column) and not is_identifier(column)
    ]


def complete_rows(frame: pd.DataFrame, columns: Sequence[str]) -> tuple[pd.DataFrame, list[str]]:
    """The rows with a value in each of `columns`, and a note if any were left out."""
    require_columns(frame, columns)
    chosen = frame[list(columns)]
    gaps = chosen.isna()
    keep = ~gaps.any(axis="columns")
    if keep.all():
        return chosen, []
    counts = gaps.sum().sort_values(ascending=False, kind="stable")
    where = listed(f"{quoted(name)} ({count:,})" for name, count in counts[counts > 0].items())
    text = f"Used {keep.sum():,} of {counted(len(frame), 'row')}. The others lack a value in {where}."
    weight = Weight.CONTEXT if keep.mean() < _NEARLY_ALL else Weight.DETAIL
    return chosen[keep], [Note(text, "incomplete_rows", weight, counts.index[counts > 0])]


def has_repeats(frame: pd.DataFrame, keys: Sequence[Any], most: float = 0) -> bool:
    """Whether more than `most` rows have an earlier one's keys. A long list's first rows often settle it."""
    first = _FIRST_ROWS + 3 * int(most)
    parts = (frame.head(first), frame) if len(frame) > 2 * first else (frame,)
    return any(part.duplicated(list(keys)).sum() > most for part in parts)


def has_few_values(column: pd.Series, most: float) -> bool:
    """Whether it has `most` different ones at most. Here too the first rows often settle it."""
    return column.head(_FIRST_ROWS).nunique() <= most and (
        len(column) <= _FIRST_ROWS or column.nunique() <= most
    )


def goes_with(frame: pd.DataFrame, name: Any, group: Any) -> bool:
    """Whether each group has one value of the column, as a shop has one region."""
    return bool(frame[name].groupby(frame[group]).nunique().max() == 1)
