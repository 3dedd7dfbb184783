"""Sentences and summaries about a table itself."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..notes import Weight, weighing
from ..tables.bands import edge_words
from ..tables.profile import ColumnProfile, Correlations
from ..tables.settings import Preparation
from ..tables.time.timeline import when
from ..tables.variables import KIND_WORDS, Variable
from ..words import counted, listed, named, number, percent, quoted
from .story import Story

_MOST_CAVEATS = 3


def size_sentence(rows: int, columns: Sequence[ColumnProfile]) -> str:
    size = f"{counted(rows, 'row')} and {counted(len(columns), 'column')}"
    if not (blanks := sum(column.missing for column in columns)):
        return f"{size}, with no blanks."
    return f"{size}, with {counted(blanks, 'blank')} ({percent(blanks / (rows * len(columns)))})."


def table_caveats(columns: Sequence[ColumnProfile], notes: Sequence[str]) -> list[str]:
    """The warnings that stand above the table: a few at most, since the rest are listed below it."""
    doubts = weighing(Weight.CAVEAT, notes)
    caveats: list[str] = list(doubts[:_MOST_CAVEATS])
    if further := len(doubts) - len(caveats):
        caveats.append(f"The notes below have {counted(further, 'more thing')} to check.")
    if all(column.variable.kind in ("category", "date", "text") for column in columns):
        caveats.append("No column holds numbers, or yes and no. If one should, check how the file is read.")
    return caveats


def profile_table(columns: Sequence[ColumnProfile]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Column": [str(column.variable.name) for column in columns],
            "Kind": [KIND_WORDS[column.variable.kind] for column in columns],
            "Blanks": [column.missing for column in columns],
            "Different values": [column.distinct for column in columns],
            "Values": [_range(column) for column in columns],
            "Spread": [list(column.histogram) for column in columns],
        }
    )


def _range(column: ColumnProfile) -> str:
    if column.ends is None:
        more = ("…",) if column.distinct > len(column.examples) else ()
        return (" < " if column.variable.kind == "scale" else ", ").join(column.examples + more)
    low, high = (_end(value, column.variable) for value in column.ends)
    return f"always {low}" if column.distinct == 1 else f"{low} to {high}"


def _end(value: Any, variable: Variable) -> str:
    if variable.kind == "date":
        return when(value) if isinstance(value, pd.Timestamp) else str(value)
    return edge_words(value, variable.unit_of_numbers, 4)


def correlation_story(found: Correlations, rows: int) -> Story:
    matrix = found.matrix
    strength = np.triu(np.nan_to_num(np.abs(matrix.to_numpy())), 1)
    if not strength.any():
        return Story("Correlations need two columns of numbers that vary over the same rows.")
    first, second = np.unravel_index(strength.argmax(), strength.shape)
    caveats = []
    if found.columns > len(matrix):
        caveats.append(f"Showing the first {len(matrix)} of {found.columns:,} columns of numbers.")
    if found.rows < rows:
        caveats.append(f"Based on {found.rows:,} rows, spread evenly over the table.")
    return Story(
        f"{quoted(matrix.index[first])} and {quoted(matrix.index[second])} are the most closely related, "
        f"with a correlation of {number(matrix.iloc[first, second], 2)}. That alone does not show that one "
        "causes the other.",
        tuple(caveats),
    )


def preparation_words(steps: Preparation) -> str:
    """What was done to a table's values, in a few words. Empty if nothing was."""
    done = {
        "rows filtered": steps.filters,
        "logs taken": steps.logs,
        "values replaced by their changes": steps.differences,
        f"centred within {named(steps.groups)}" if steps.groups else "centred": steps.centre,
        "earlier values added": steps.lagged,
    }
    return listed(words for words, step in done.items() if step)
