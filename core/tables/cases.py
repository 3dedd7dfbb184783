"""The door through which every analysis takes its table, and the cases that its rows stand for."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..errors import InputError
from ..notes import Note, Weight, open_note
from ..words import counted, listed, quoted
from .adding import count_note, first_of_key, per_case
from .clues.counts import count_of
from .clues.measures import measure_of, once_per
from .clues.repeats import repeated_rows
from .clues.units import unit_column
from .roles import Roles
from .schema import Table, as_table

MOST_CASES = 200_000
"""Counts that come to more are scaled down, which only widens the intervals."""
_NOTICEABLE = 0.01


def tidied(frame: pd.DataFrame | Table, roles: Roles | None = None) -> tuple[Table, tuple[Note, ...]]:
    """The table with what the roles state of it, and with copied rows counted once. Done only once."""
    table = as_table(frame)
    if not isinstance(roles, Roles | None):
        raise InputError(f"The setting {quoted('roles')} needs a Roles(...), or None.")
    if table.declared.roles is not None:
        return table, ()
    table = table.stating(roles or Roles())
    if table.frame.columns.has_duplicates:  # The question says whether that matters to it.
        return table, ()
    found = repeated_rows(table)
    count = len(found.rows)
    if found.verdict == "copies" and count:
        text = f"Counted once, as they repeat earlier rows in every column: {name_rows(table, found.rows)}."
        rest = table.rows(np.delete(np.arange(len(table.frame)), found.rows))
        return rest, (Note(text, "copies", Weight.CONTEXT),)
    if found.verdict is None and count >= _NOTICEABLE * len(table.frame):
        text = (
            f"{counted(count, 'row')} repeat earlier ones in every column, more than chance "
            "explains. They were "
            'kept. If they are copies, say so with Roles(repeats="copies").'
        )
        return table, (open_note(text),)
    return table, ()


def name_rows(table: Table, rows: np.ndarray) -> str:
    """ "8 rows (1,457 to 1,464)", by the table's own numbering, which counts from 1."""
    index = table.frame.index
    numbers = index[rows] + 1 if index.dtype.kind in "iu" else rows + 1
    unbroken = len(rows) > 2 and numbers[-1] - numbers[0] == len(rows) - 1
    where = (
        f"{numbers[0]:,} to {numbers[-1]:,}"
        if unbroken
        else listed((f"{each:,}" for each in numbers), most=3)
    )
    return f"{counted(len(rows), 'row')} (no. {where})"


@dataclass(frozen=True, eq=False)
class Cases:
    """A row for each case, all in one unit: what a model of an outcome learns from."""

    table: Table
    positions: np.ndarray
    """The row of the given table that each stands in."""
    notes: tuple[Note, ...]
    count: str | None = None
    """The column that counted the cases, and which is no longer among the columns."""

    def without_count(self, roles: Roles) -> Roles:
        return roles.without([self.count]).noted(roles.notes) if self.count else roles


def cases_of(
    frame: pd.DataFrame | Table, roles: Roles | None, outcome: str | None, lever: str | None = None
) -> Cases:
    given = as_table(frame)
    table, notes = tidied(given.renumbered(), roles)
    count, is_open = None, False
    if table.frame.columns.is_unique:
        count, is_open = count_of(table, outcome)
        if outcome is not None and outcome in table.frame:
            table, on_outcome = comparable(table, outcome)
            notes += on_outcome
    if count is None or count == lever:
        positions = table.frame.index.to_numpy()
        return Cases(table.labelled(given.frame.index[positions]), positions, notes)
    counts = np.nan_to_num(table.numbers(count))
    note = count_note(table, count)
    notes += (
        open_note(f"{note} If it does not, say so with Roles(count='').", [count]) if is_open else note,
    )
    if outcome is not None and outcome in table.frame and table.schema[outcome].kind == "number":
        values = per_case(table.numbers(outcome), counts, measure_of(table, outcome))
        if not np.array_equal(values, table.numbers(outcome), equal_nan=True):
            table = table.assign({outcome: values})
            notes += (Note(f"{quoted(outcome)} is taken per case.", "per_case", Weight.CONTEXT, [outcome]),)
        if are_averages(values, counts) and table.frame.shape[1] > 2:
            text = f"{quoted(outcome)} is one figure for all of a row's cases, so each row counts once."
            groups = table.drop([count]).rows(counts > 0).stating(replace(table.stated, count=""))
            positions = groups.frame.index.to_numpy()
            notes = (
                *(each for each in notes if each != note),
                Note(text, "averages", Weight.CONTEXT, [outcome]),
            )
            return Cases(groups.labelled(given.frame.index[positions]), positions, notes, count)
    # Rounding the running sum keeps every row's share, also of counts that are not whole.
    edges = np.rint(np.cumsum(counts) * min(1.0, MOST_CASES / counts.sum())).astype(int)
    rows = np.arange(len(counts)).repeat(np.diff(edges, prepend=0))
    # Like cases in a run would pass for a trend.
    repeated = table.drop([count]).rows(np.random.default_rng(0).permutation(rows))
    cases = repeated.renumbered().stating(replace(table.stated, count="", repeats="real"))
    return Cases(cases, repeated.frame.index.to_numpy(), notes, count)


def are_averages(values: np.ndarray, counts: np.ndarray) -> bool:
    """Whether each value sums up a group. Cases that were merely counted share theirs with other rows."""
    return bool(2 * len(np.unique(values)) > len(values) and np.median(counts) > 1)


def comparable(table: Table, outcome: str) -> tuple[Table, tuple[Note, ...]]:
    """The rows whose outcomes are separate values, in one currency or unit."""
    notes: tuple[Note, ...] = ()
    if key := once_per(table, outcome):
        table = table.rows(first_of_key(table, outcome, key))
        text = f"{quoted(outcome)} counts once for each {quoted(key)}, with that one's first row."
        notes += (Note(text, "once", Weight.CONTEXT, [outcome]),)
    if label := unit_column(table, outcome):
        units = table.frame[label]
        commonest = units[table.frame[outcome].notna()].mode().iloc[0]
        table = table.rows((units == commonest).to_numpy(bool, na_value=False))
        text = (
            f"{quoted(outcome)} is in several units, so only the {counted(len(table.frame), 'row')} in "
            f"{quoted(commonest)} are used. For another, filter by {quoted(label)} on the Data page."
        )
        notes += (Note(text, "one_unit", Weight.CONTEXT, [outcome, label]),)
    return table, notes
