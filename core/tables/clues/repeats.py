"""Rows that are the same in every column: sales that happen to be alike, or rows that were pasted twice."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy

from ...stats.arrays import some_rows
from ..lags import row_groups
from ..roles import Repeats
from ..schema import Table, fact
from ..tidy import is_identifier, is_named_code
from ..time.structure import is_list, structure_of

_BEYOND_CHANCE = 1e-4
_PASTED_ROWS = 5
_MOST_COPIES = 3
_SAMPLED_ROWS = 20_000


@dataclass(frozen=True, eq=False)
class RepeatedRows:
    rows: np.ndarray
    """The positions of those that repeat an earlier one."""
    verdict: Repeats | None = "real"
    """None where the table cannot tell."""


@fact
def repeated_rows(table: Table) -> RepeatedRows:
    if table.stated.repeats == "real" or table.frame.empty:
        return RepeatedRows(np.empty(0, int))
    first = _first_alike(table.frame)
    repeated = first < np.arange(len(first))
    rows = np.flatnonzero(repeated & table.frame.notna().any(axis="columns")) if repeated.any() else first[:0]
    if not len(rows) or table.stated.repeats:
        return RepeatedRows(rows, table.stated.repeats or "real")
    # A paste doubles some rows. Where they come by the dozen, the key is only a class of many cases.
    if np.bincount(first).max() <= _MOST_COPIES and _has_a_key(table.rows(~repeated)):
        return RepeatedRows(rows, "copies")
    chance = scipy.special.pdtrc(len(rows) - 1, 2 * _expected(table) + 0.01)
    return RepeatedRows(rows, None if chance < _BEYOND_CHANCE or _is_a_block(first, repeated) else "real")


def _first_alike(frame: pd.DataFrame) -> np.ndarray:
    """For each row, the first that is the same. Most rows drop out after a column or two."""
    first = np.arange(len(frame))
    rows, classes = first.copy(), np.zeros(len(frame), np.int64)
    for position in np.argsort([dtype.kind != "f" for dtype in frame.dtypes], kind="stable").tolist():
        codes, values = frame.iloc[rows, position].factorize(use_na_sentinel=False)
        classes = pd.factorize(classes * len(values) + codes)[0]
        shared = np.bincount(classes)[classes] > 1
        rows, classes = rows[shared], classes[shared]
        if not len(rows):
            return first
    first[rows] = pd.Series(rows).groupby(classes).transform("first")
    return first


def _has_a_key(table: Table) -> bool:
    """Whether, without the repeats, an ID or a period of a series says which row is which."""
    frame, found = table.frame, structure_of(table)
    codes = (name for name in frame.columns[:200] if is_named_code(name) or is_identifier(frame[name]))
    if len(frame) > _PASTED_ROWS and any(frame[name].is_unique for name in codes):
        return True
    if not found.time or is_list(table) or frame.duplicated([*found.time, *found.groups]).any():
        return False
    # Sales at fixed prices would leave one row for each day and product too.
    distinct = len(frame.drop(columns=list(found.time)).drop_duplicates())
    return distinct > 2 * (row_groups(frame, found.groups).max() + 1)


def _expected(table: Table) -> float:
    """The repeats that chance would give: as often as rows at different times are otherwise alike."""
    frame, time = table.frame, list(structure_of(table).time)
    sample = frame.iloc[some_rows(len(frame), _SAMPLED_ROWS)]
    others = sample.columns.difference(time, sort=False)
    if len(sample.drop_duplicates()) < len(sample) / (_MOST_COPIES + 1):  # Cases of a few kinds.
        return len(frame)
    if time and len(others):
        return _pairs(frame, time) * (_pairs(sample, list(others)) + 1) / (len(sample) ** 2 / 2)
    # Columns of separate cases go together in unknown ways. No more would agree in all than in just one.
    partly = min(_pairs(sample, [name]) for name in sample) - _pairs(sample, list(sample))
    return (partly + 1) * (len(frame) / len(sample)) ** 2


def _pairs(frame: pd.DataFrame, columns: Sequence[str]) -> float:
    """How many pairs of rows agree in these columns."""
    sizes = np.bincount(row_groups(frame, columns))
    return float(sizes @ (sizes - 1.0) / 2)


def _is_a_block(first: np.ndarray, repeated: np.ndarray) -> bool:
    """Whether a run of different rows repeats an earlier run in its order."""
    follows = repeated[1:] & repeated[:-1] & (np.diff(first) == 1)
    longest = np.bincount(np.cumsum(~follows), follows).max(initial=0)
    # Among many rows of a few kinds, short runs recur by chance.
    kinds = len(first) - repeated.sum()
    return bool(longest >= _PASTED_ROWS and longest * np.log(kinds) > np.log(len(first) / _BEYOND_CHANCE))
