"""Which of a table's columns take part in the search for causes."""

from collections.abc import Sequence

import pandas as pd

from ...errors import InputError
from ...notes import Note, Weight
from ...tables.clues.identities import products_in
from ...tables.roles import Roles
from ...tables.schema import Table
from ...tables.tidy import is_identifier, number_columns, require_columns
from ...tables.time.structure import find_structure
from ...tables.variables import Variable
from ...words import named, quoted
from .knowledge import Knowledge
from .settings import MAX_CELLS, MAX_COLUMNS, MAX_LEVELS, MAX_MIXED, METHOD_NAMES, CausalSettings


def offered_columns(table: Table, roles: Roles | None) -> list[str]:
    """The columns that can be nodes: numbers and columns with a few levels."""
    apart = {*roles.time_columns, *roles.groups, *roles.ignored} if roles else set()
    return [
        name
        for name, column in table.frame.items()
        if name not in apart and (_holds_numbers(column) or _is_usable(table.schema[name]))
    ]


def default_columns(table: Table, roles: Roles | None = None) -> list[str]:
    """Those on offer, without IDs, and without those so empty that they would cost most of the rows."""
    return _filled(table.frame, _measurements(table, offered_columns(table, roles), roles))


def numbers_only(table: Table, knowledge: Knowledge | None) -> tuple[str, ...]:
    """The default columns that hold numbers, and those that the knowledge names."""
    wanted = {*_filled(table.frame, number_columns(table.frame)), *(knowledge.columns if knowledge else ())}
    return tuple(name for name in table.frame if name in wanted)


def choose_columns(
    table: Table, settings: CausalSettings, roles: Roles | None, keep: Sequence[str]
) -> tuple[dict[str, Variable], list[Note]]:
    """The columns for these settings, and notes on the others. `keep` joins the default ones."""
    frame = table.frame
    require_columns(frame, [*(settings.columns or ()), *keep])
    offered = offered_columns(table, roles)
    notes: list[Note] = []
    if settings.columns is None:
        measurements = _measurements(table, offered, roles)
        wanted = {*_filled(frame, measurements), *keep}
        names = [name for name in offered if name in wanted]
        notes += _default_notes(frame, roles, measurements, names)
    else:
        structural = (*roles.time_columns, *roles.groups, *roles.ignored) if roles else ()
        names = [name for name in settings.columns if name not in structural]
        if text := [name for name in names if name not in offered]:
            raise InputError(
                f"Finding causes needs numbers or a few categories, and there are none in {named(text)}. "
                "Leave it out, or change its type on the Data page."
            )
    if worded := _beyond_the_method(frame, names, settings):
        notes.append(worded)
        names = [name for name in names if name not in worded.columns]
    if roles and roles.outcome:
        products = _product_notes(frame, [name for name in names if name not in (*roles.consequences, *keep)])
        notes += products
        names = [name for name in names if all(name not in note.columns for note in products)]
    require_two(names, notes)
    _require_room(len(names), len(frame))
    return {name: _as_used(table.schema[name], settings) for name in names}, notes


def require_two(names: Sequence[str], notes: Sequence[str]) -> None:
    if len(names) < 2:
        found = f"only {named(names)} is usable" if names else "there are none"
        remedy = "Choose more columns, or check their types on the Data page."
        raise InputError(" ".join([f"Finding causes needs two columns, and {found}.", *notes, remedy]))


def _holds_numbers(column: pd.Series) -> bool:
    return column.dtype.kind in "biuf"


def _is_usable(variable: Variable) -> bool:
    if variable.kind == "category":
        return len(variable.levels) <= MAX_LEVELS
    return variable.kind in ("yes_no", "scale", "duration")


def _as_used(variable: Variable, settings: CausalSettings) -> Variable:
    """Numbers that stand for categories are plain numbers to a method that knows nothing else."""
    if variable.kind in ("category", "text") and not (settings.method == "auto" and _is_usable(variable)):
        return Variable(variable.name)
    return variable


def _measurements(table: Table, offered: list[str], roles: Roles | None) -> list[str]:
    frame = table.frame
    numbers = set(number_columns(frame))
    others = [name for name in offered if name not in numbers]
    if roles:
        others = [name for name in others if _is_usable(table.schema[name])]
    elif others:
        # What tells apart the rows of one date is a label, such as a shop's name, and not a measurement.
        structure = find_structure(table)
        keys = (*structure.time, *structure.groups) if structure.time else ()
        others = [name for name in others if name not in keys and not is_identifier(frame[name])]
    return [name for name in offered if name in numbers or name in others]


def _filled(frame: pd.DataFrame, names: list[str]) -> list[str]:
    counts = frame.count().loc[names]
    return list(counts.index[counts >= counts.median() / 2])


def _default_notes(
    frame: pd.DataFrame, roles: Roles | None, measurements: list[str], names: list[str]
) -> list[Note]:
    notes = []
    placed = {*names, *measurements, *((*roles.time_columns, *roles.groups) if roles else ())}
    if others := [name for name in frame.columns if name not in placed]:
        text = f"Left out {named(others)}: IDs, labels, text and dates are not measurements."
        notes.append(Note(text, "left_out", columns=others))
    if sparse := [name for name in measurements if name not in names]:
        text = f"Set aside {named(sparse)}: most rows lack a value there."
        notes.append(Note(text, "set_aside", Weight.CONTEXT, sparse))
    return notes


def _product_notes(frame: pd.DataFrame, names: list[str]) -> list[Note]:
    """As one term, a product is cheaper than its factors, and would take the credit for what they do."""
    return [
        Note(
            f"Set aside {quoted(name)}: it is about {quoted(first)} times {quoted(second)}.",
            "set_aside",
            Weight.CONTEXT,
            [name],
        )
        for name, (first, second) in products_in(frame, names).items()
    ]


def _beyond_the_method(frame: pd.DataFrame, names: list[str], settings: CausalSettings) -> Note | None:
    worded = [name for name in names if not _holds_numbers(frame[name])]
    if worded and settings.method != "auto":
        why = f"{METHOD_NAMES[settings.method]} takes only numbers. The automatic method takes every kind"
    elif worded and len(names) > MAX_MIXED:
        why = f"beyond {MAX_MIXED} columns, only numbers take part"
    else:
        return None
    return Note(f"Left out {named(worded, most=12)}: {why}.", "not_numbers", Weight.CONTEXT, worded)


def _require_room(count: int, rows: int) -> None:
    if count > MAX_COLUMNS:
        raise InputError(f"There are {count:,} columns. Choose at most {MAX_COLUMNS}.")
    if count * rows > MAX_CELLS:
        raise InputError(
            f"{rows:,} rows of {count} columns are more than {MAX_CELLS:,} values. "
            f"Choose fewer columns, or filter the table to {MAX_CELLS // count:,} rows."
        )
