"""Sentences about a table itself, and about its roles."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ...notes import caveats_among
from ...tables.bands import edge_words
from ...tables.profile import ColumnProfile, Correlations
from ...tables.roles import Roles, is_series
from ...tables.settings import Preparation
from ...tables.time.timeline import when
from ...tables.variables import KIND_WORDS, Variable
from ...words import counted, listed, named, number, percent, quoted
from ..grading import Story

_MOST_CAVEATS = 3

ROLE_WORDS = {
    "outcome": ("Outcome", "What you want to explain, predict or change."),
    "time": ("Time", "A column of dates or steps, or the parts of a date, such as a year and a month."),
    "groups": ("Groups", "What is measured again and again, such as a shop or a person."),
    "levers": (
        "Possible levers",
        "What could be changed to move the outcome: any column with no other role.",
    ),
    "background": ("Background", "What nothing else in the table can change, such as age or the weather."),
    "consequences": ("Consequences", "What follows from the outcome, such as a closing fee. Never a driver."),
    "ignored": ("Ignored", "IDs, free text, and whatever else should play no part."),
}
"""Each role's name and meaning."""


def size_sentence(rows: int, columns: Sequence[ColumnProfile]) -> str:
    size = f"{counted(rows, 'row')} and {counted(len(columns), 'column')}"
    if not (blanks := sum(column.missing for column in columns)):
        return f"{size}, with no blanks."
    return f"{size}, with {counted(blanks, 'blank')} ({percent(blanks / (rows * len(columns)))})."


def table_caveats(columns: Sequence[ColumnProfile], notes: Sequence[str]) -> list[str]:
    """The warnings that stand above the table: a few at most, since the rest are listed below it."""
    doubts = caveats_among(notes)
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
    far = f", and {counted(column.wild, 'far value')}" if column.wild else ""
    return f"always {low}" if column.distinct == 1 else f"{low} to {high}{far}"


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


def columns_by_role(frame: pd.DataFrame, roles: Roles) -> dict[str, list[str]]:
    """For each key of `ROLE_WORDS`, its columns."""
    return {
        "outcome": [] if roles.outcome is None else [roles.outcome],
        "time": list(roles.time_columns),
        "groups": list(roles.groups),
        "levers": roles.levers(frame),
        "background": list(roles.background),
        "consequences": list(roles.consequences),
        "ignored": list(roles.ignored),
    }


def roles_sentence(frame: pd.DataFrame, roles: Roles) -> str:
    """What a row is, and what the user cares about."""
    aim = "No outcome is chosen." if roles.outcome is None else f"You care about {quoted(roles.outcome)}."
    return f"{_row_sentence(frame, roles)} {aim}"


def _row_sentence(frame: pd.DataFrame, roles: Roles) -> str:
    groups, time = named(roles.groups), named(roles.time_columns)
    if not time:
        repeated = groups and frame.duplicated(list(roles.groups)).any()
        return f"Each {groups} has several rows." if repeated else "Each row is a separate case."
    if is_series(frame, roles):
        return f"Each row is one {groups} in one {time}." if groups else f"Each row is one {time}."
    whose = f" for one {groups}" if groups else ""
    return f"Each row is one record{whose}, dated by {time}."
