"""A table, its roles and the settings, turned into what the methods work on."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ...errors import InputError
from ...methods.order_search.design import Design, Rules
from ...notes import Note, Weight
from ...stats.arrays import some_rows
from ...tables.cases import cases_of
from ...tables.roles import Roles
from ...tables.schema import Table
from ...tables.tidy import complete_rows
from ...tables.variables import Variable
from ...words import counted, named, quoted
from .arrangement import Arrangement, arrange, with_calendar
from .expansion import expand, has_few_values
from .fitting import shows_a_curve
from .knowledge import Knowledge, arrow_name
from .rules import rules_for
from .selection import choose_columns, require_rows, usable_columns
from .settings import MAX_CELLS, MAX_COLUMNS, MAX_COLUMNS_OF, MAX_MIXED, METHOD_NAMES, CausalSettings

_MOST_TERMS = 400
_MOST_ROWS = 50_000
"""Of a dated table, or under the mixed score."""
_MOST_MIXED_CELLS = 2_000_000
_SCREENED_ROWS = 5000
_MANY_LOST = 0.2


@dataclass(frozen=True, eq=False)
class Problem:
    variables: Mapping[str, Variable]
    """The columns in use, sorted by name so that their order in the table cannot matter."""
    summary: pd.DataFrame
    """The mean, deviation (within groups and the calendar), low and high of each, in the user's units."""
    rows: Arrangement
    design: Design
    knowledge: Knowledge
    """The part of the user's knowledge that bears on the columns in use."""
    roles: Roles | None
    rules: Rules
    notes: tuple[Note, ...]
    table: Table
    """The cases, among which `rows` has its positions."""

    @property
    def names(self) -> list[str]:
        return list(self.variables)


def problem_of(table: Table, settings: CausalSettings, roles: Roles | None = None) -> Problem:
    _require_table(table.frame, roles)
    cases = cases_of(table, roles, roles.outcome if roles else None)
    table, roles = cases.table, roles and cases.without_count(roles)
    if settings.columns:
        settings = replace(settings, columns=tuple(name for name in settings.columns if name != cases.count))
    given = settings.knowledge or Knowledge()
    keep = (*given.columns, *([roles.outcome] if roles and roles.outcome is not None else []))
    variables, notes = choose_columns(table, settings, roles, keep)
    table, wild = table.screened(variables)
    frame, notes = table.frame, [*cases.notes, *notes, *wild]
    values = np.array([_numbers(frame[name], variable) for name, variable in variables.items()])
    rows = _rows(frame, variables, values, settings, roles or Roles(), notes)
    kept, summary = usable_columns(list(variables), values, rows, keep, roles, notes)
    variables = {name: variables[name] for name in summary.index}
    values = values[kept]
    _require_feasible(settings, variables, given, notes)
    if roles and roles.outcome is not None and roles.outcome not in variables:
        text = f"The outcome, {quoted(roles.outcome)}, is not among the columns in use."
        notes.append(Note(text, "no_outcome", Weight.CAVEAT, [roles.outcome]))
    rules = rules_for(variables, given.completed(variables), roles, notes)

    mixed = _needs_mixed_score(values, variables, rows, rules, settings, roles)
    if mixed:
        rows = _sampled(rows, _most_mixed_rows(len(values), rows), notes)
    design = expand(values, list(variables.values()), rows, mixed=mixed)
    return Problem(
        variables, summary, rows, design, given.about(variables), roles, rules, tuple(notes), cases.table
    )


def _require_table(frame: pd.DataFrame, roles: Roles | None) -> None:
    if frame.columns.has_duplicates:
        repeated = frame.columns[frame.columns.duplicated()].unique()
        raise InputError(f"More than one column is called {named(repeated)}. Give each its own name.")
    if not isinstance(roles, Roles | None):
        raise InputError(f"The setting {quoted('roles')} needs a Roles(...), or None.")
    if roles:
        roles.check(frame)


def _numbers(column: pd.Series, variable: Variable) -> np.ndarray:
    if column.dtype.kind in "biuf" and not variable.levels:
        return column.to_numpy(float, na_value=np.nan)
    return variable.numbers(column)


def _rows(
    frame: pd.DataFrame,
    variables: Mapping[str, Variable],
    values: np.ndarray,
    settings: CausalSettings,
    roles: Roles,
    notes: list[Note],
) -> Arrangement:
    complete = np.isfinite(values).all(axis=0)
    if not complete.all():
        weight = Weight.CONTEXT if complete.mean() < 1 - _MANY_LOST else Weight.DETAIL
        notes += [Note(text, "incomplete", weight) for text in complete_rows(frame, list(variables))[1]]
    require_rows(2, int(complete.sum()), notes)
    # Each delay adds a copy of every column.
    room = min(_MOST_TERMS, MAX_CELLS // len(frame), int(complete.sum()) // 3) // len(variables) - 1
    if roles.time and (copies := [name for name, variable in variables.items() if variable.delay]):
        text = (
            f"No delays were sought beyond those of the table's own lagged copies, {named(copies, most=3)}."
        )
        notes.append(Note(text, "no_delays", Weight.CONTEXT, copies))
        room = 0
    rows, told = arrange(frame, roles, complete, settings.longest_delay, max(room, 0))
    notes += told
    if len(rows.earlier) and (lost := int(complete.sum()) - len(rows.positions)):
        text = (
            f"Left out {counted(lost, 'row')} that lack the {counted(len(rows.earlier), rows.period)} before."
        )
        notes.append(Note(text, "no_past"))
    if rows.timeline:  # The calendar takes up to a hundred terms for each row.
        mixed = settings.method == "auto" and len(variables) <= MAX_MIXED
        rows = _sampled(rows, _most_mixed_rows(len(values), rows) if mixed else _MOST_ROWS, notes)
    return with_calendar(rows, list(variables), values, notes)


def _most_mixed_rows(count: int, rows: Arrangement) -> int:
    return min(_MOST_ROWS, _MOST_MIXED_CELLS // (count * (len(rows.earlier) + 1)))


def _sampled(rows: Arrangement, most: int, notes: list[Note]) -> Arrangement:
    if len(rows.positions) <= most:
        return rows
    text = f"To stay quick, {most:,} of the {len(rows.positions):,} rows were drawn at random."
    notes.append(Note(text, "sampled"))
    return rows.take(some_rows(len(rows.positions), most))


def _require_feasible(
    settings: CausalSettings, variables: Mapping[str, Variable], given: Knowledge, notes: list[Note]
) -> None:
    most = MAX_COLUMNS_OF.get(settings.method, MAX_COLUMNS)
    if len(variables) > most:
        raise InputError(
            f"{METHOD_NAMES[settings.method]} is too slow beyond {most} columns, and there are "
            f"{len(variables)}. Choose fewer columns, or the automatic method."
        )
    wordy = {name for note in notes if note.kind == "not_numbers" for name in note.columns}
    for arrow in given.about(set(settings.columns or given.columns) - wordy).required:
        if lost := [name for name in arrow if name not in variables]:
            problem = f"{arrow_name(*arrow)} is required, but {named(lost)} cannot be used."
            raise InputError(" ".join([problem, *notes, "Remove the requirement."]))
    if unused := [name for name in given.columns if name not in variables]:
        text = f"What you know of {named(unused)} plays no part, as it is not among the columns in use."
        notes.append(Note(text, "knowledge_unused", Weight.CONTEXT, unused))


def _needs_mixed_score(
    values: np.ndarray,
    variables: Mapping[str, Variable],
    rows: Arrangement,
    rules: Rules,
    settings: CausalSettings,
    roles: Roles | None,
) -> bool:
    """Where all is numbers and straight lines, LiNGAM's own score is the sharper and the quicker."""
    if settings.method != "auto" or len(variables) > MAX_MIXED:
        return False
    if rows.timeline or any(each.levels and not each.delay for each in variables.values()):
        return True
    rows = rows.take(some_rows(len(rows.positions), _SCREENED_ROWS))
    if roles and any(has_few_values(column[rows.positions]) for column in values):
        return True
    return shows_a_curve(expand(values, list(variables.values()), rows, mixed=True), rules)
