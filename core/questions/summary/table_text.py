"""Sentences about a table itself, and about its roles."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ...notes import caveats_among
from ...tables.bands import edge_words
from ...tables.cases import tidied
from ...tables.clues.measures import measure_of, occasions, once_per
from ...tables.clues.units import unit_column
from ...tables.lexicon import mentions
from ...tables.measures import measure_words
from ...tables.profile import ColumnProfile, Correlations
from ...tables.roles import DESIGN_WORDS, Roles
from ...tables.schema import Table
from ...tables.settings import Preparation
from ...tables.tidy import is_identifier
from ...tables.time.holiday_calendars import place_name
from ...tables.time.structure import lists_events
from ...tables.time.timeline import when
from ...tables.variables import KIND_WORDS, Variable
from ...words import counted, listed, named, number, percent, quoted, uncapitalised, unquoted
from ..grading import Story

_MOST_CAVEATS = 3
_MOST_APART = 5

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
    "count": ("Count", "How many cases a row stands for, in a table that was counted up."),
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


def measure_list(table: Table) -> list[str]:
    """How each column adds up, in words."""

    def words(name: str) -> str:
        if (
            table.schema[name].kind != "number"
            or name in table.stated.columns_used
            or is_identifier(table.frame[name])
        ):
            return ""
        found = measure_of(table, name)
        if label := unit_column(table, name):
            return f"Each {label} apart"
        return "Asked when it matters" if found.is_open else unquoted(measure_words(found.measure))

    return [words(name) for name in table.frame]


def stated_facts(roles: Roles) -> list[tuple[str, Roles]]:
    """Each reply in a sentence, with the roles as they would be without it."""
    told = []
    for measure in dict.fromkeys(roles.measures.values()):
        names = [name for name, each in roles.measures.items() if each == measure]
        for some in [names] if len(names) > _MOST_APART else ([name] for name in names):
            rest = {name: each for name, each in roles.measures.items() if name not in some}
            told.append(
                (
                    f"{named(some, most=3)}: {uncapitalised(measure_words(measure))}.",
                    replace(roles, measures=rest),
                )
            )
    for pair in roles.earlier:
        freed = roles.without(set(pair).intersection(roles.consequences))
        text = f"{quoted(pair[0])} was known before {quoted(pair[1])}."
        told.append((text, replace(freed, earlier=tuple(each for each in roles.earlier if each != pair))))
    for name, design in roles.designs.items():
        others = {other: each for other, each in roles.designs.items() if other != name}
        told.append(
            (
                f"{quoted(name)} was decided {uncapitalised(DESIGN_WORDS[design])}.",
                replace(roles, designs=others),
            )
        )
    if roles.repeats:
        text = "are all real" if roles.repeats == "real" else "are copies, and count once"
        told.append((f"Rows that are the same in every column {text}.", replace(roles, repeats=None)))
    if roles.region:
        told.append((f"The holidays are those of {place_name(roles.region)}.", replace(roles, region=None)))
    if roles.count == "":
        told.append(("Each row is one case.", replace(roles, count=None)))
    return told


def profile_table(columns: Sequence[ColumnProfile], measures: Sequence[str]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Column": [str(column.variable.name) for column in columns],
            "Kind": [KIND_WORDS[column.variable.kind] for column in columns],
            "Over many rows": measures,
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
        "count": [roles.count] if roles.count else [],
        "ignored": list(roles.ignored),
    }


def roles_sentence(table: Table, roles: Roles) -> str:
    """What a row is, and what the user cares about."""
    aim = "" if roles.outcome is None else f" You care about {quoted(roles.outcome)}."
    return _row_sentence(tidied(table, roles)[0], roles) + aim


def _row_sentence(table: Table, roles: Roles) -> str:
    frame, groups, time = table.frame, named(roles.groups), named(roles.time_columns)
    if roles.count:
        return f"Each row stands for as many cases as its {quoted(roles.count)} says."
    if not time:
        repeated = groups and frame.duplicated(list(roles.groups)).any()
        return f"Each {groups} has several rows." if repeated else "Each row is a separate case."
    if not lists_events(frame, roles.time_columns, roles.groups):
        return f"Each row is one {groups} in one {time}." if groups else f"Each row is one {time}."
    orders = [
        name
        for name in occasions(table)
        if mentions(name, "order") or any(once_per(table, each) == name for each in frame)
    ]
    what = f"a line of one {quoted(orders[0])}" if orders else "one record"
    whose = f", one of several for its {groups}" if groups else ""
    return f"Each row is {what}{whose}, dated by {time}."
