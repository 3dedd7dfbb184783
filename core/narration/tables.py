"""Sentences and summaries about a table itself."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..tables.profile import ColumnProfile, Correlations
from ..tables.settings import Preparation
from ..tables.time.timeline import when
from ..words import counted, listed, named, number, percent, quoted
from .story import Story


def table_story(rows: int, columns: Sequence[ColumnProfile], doubts: Sequence[str] = ()) -> Story:
    kinds: Counter[str] = Counter(column.kind for column in columns)
    nouns = {"number": "numbers", "date": "dates", "text": "text"}
    parts = listed(f"{kinds[kind]:,} of {noun}" for kind, noun in nouns.items() if kinds[kind])
    gaps = sum(column.missing for column in columns)
    share = percent(gaps / max(rows * len(columns), 1))
    missing = (
        f"{counted(gaps, 'value is', 'values are')} missing ({share})." if gaps else "Nothing is missing."
    )
    caveats = list(doubts[:4])
    if len(doubts) > 4:
        caveats.append(
            f"There {'is' if len(doubts) == 5 else 'are'} {len(doubts) - 4:,} more to check in the notes."
        )
    if not kinds["number"]:
        caveats.append("No column holds numbers, which every analysis needs. Check how the file is read.")
    return Story(
        f"{counted(rows, 'row')} and {counted(len(columns), 'column')}: {parts}. {missing}", tuple(caveats)
    )


def profile_table(columns: Sequence[ColumnProfile]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Column": [str(column.name) for column in columns],
            "Type": [
                "Counter or ID" if column.identifier else column.kind.capitalize() for column in columns
            ],
            "Missing": [column.missing for column in columns],
            "Different values": [column.distinct for column in columns],
            "Range": [_range(column) for column in columns],
            "Spread": [list(column.histogram) for column in columns],
        }
    )


def _range(column: ColumnProfile) -> str:
    if column.low is None or column.high is None:
        return ", ".join(column.commonest) + ", …" * (column.distinct > len(column.commonest))
    ends = [_end(column.low), _end(column.high)]
    return f"always {ends[0]}" if column.distinct == 1 else " to ".join(ends)


def _end(value: float | pd.Timestamp) -> str:
    if isinstance(value, pd.Timestamp):
        return when(value)
    # Four digits go without a comma, since they may be a year.
    return number(float(value), 4).replace(",", "" if abs(value) < 10_000 else ",")


def identifier_notes(columns: Sequence[ColumnProfile]) -> list[str]:
    names = [column.name for column in columns if column.identifier]
    return [f"Analyses leave out row counters and IDs unless you choose them: {named(names)}."] * bool(names)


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
