"""The column that says how many cases a row stands for, in a table that was counted up."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ..lexicon import is_called, mentions, name_words
from ..limits import COINCIDENCES
from ..schema import Table, fact
from ..tidy import has_few_values, has_repeats, is_identifier
from ..time.structure import is_whole, structure_of
from ..variables import LEVELLED

_FEW_VALUES = 12
_MOST_COLUMNS = 12


class Counted(NamedTuple):
    column: str | None = None
    is_open: bool = False


@fact
def count_of(table: Table, outcome: str | None = None) -> Counted:
    """For a question about `outcome`. A count that is itself asked about weighs nothing."""
    frame, roles = table.frame, table.stated
    if roles.count is not None:
        return Counted(roles.count if roles.count in frame and roles.count != outcome else None)
    if not 2 < frame.shape[1] <= _MOST_COLUMNS or len(frame) < 4:
        return Counted()
    taken = (outcome, *roles.time_columns, *roles.groups, *roles.measures)
    whole = [name for name in frame if name not in taken and _may_count(table, name)]
    called = [name for name in whole if is_called(name, "count") or name_words(name) == "n"]
    for name in called or whole:
        rest = frame.columns.drop(name)
        keys = [each for each in rest if each in roles.time_columns or _classifies(table, each)]
        if not keys or has_repeats(frame, keys):
            continue
        # Nobody collects one case for each value of the outcome, in every class of the other columns.
        crossed = (
            outcome in keys
            and len(keys) > 1
            and frame.duplicated([each for each in keys if each != outcome]).mean() > 0.25
        )
        if called and len(keys) == len(rest) and (crossed or not structure_of(table).time):
            return Counted(name)
        if (called and outcome is not None and not structure_of(table).time) or (
            crossed and _is_key(frame[keys])
        ):
            return Counted(name, is_open=True)
    return Counted()


def _may_count(table: Table, name: str) -> bool:
    column = table.frame[name]
    if table.schema[name].kind != "number" or table.schema[name].unit or not is_whole(column):
        return False
    other = mentions(name, "sales", "profit", "money", "price", "reading", "rate", "year")
    return bool(
        column.min() >= 0 and not has_few_values(column, 2) and not other and not is_identifier(column)
    )


def _classifies(table: Table, name: str) -> bool:
    column = table.frame[name]
    return table.schema[name].kind in (*LEVELLED, "date") or has_few_values(
        column, min(_FEW_VALUES, len(column) / 2)
    )


def _is_key(frame: pd.DataFrame) -> bool:
    """Of rows that all differ: whether they fill their classes, or chance would have made many alike."""
    classes = np.prod(frame.nunique().to_numpy(float))
    return bool(len(frame) >= classes or len(frame) ** 2 / (2 * classes) >= COINCIDENCES)
