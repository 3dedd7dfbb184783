"""Which of a table's columns take part in the search for causes, and which are set aside."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.linalg import solve_triangular

from ...errors import InputError
from ...methods.order_search.design import correlate, standardise
from ...notes import Note, Weight
from ...stats.arrays import zscores
from ...stats.groups import demeaned
from ...tables.clues.identities import products_in
from ...tables.roles import Roles
from ...tables.schema import Table
from ...tables.tidy import is_identifier, number_columns, require_columns
from ...tables.time.structure import find_structure
from ...tables.variables import Variable
from ...words import counted, named, quoted
from .arrangement import Arrangement
from .knowledge import Knowledge
from .settings import MAX_CELLS, MAX_COLUMNS, MAX_LEVELS, MAX_MIXED, METHOD_NAMES, MIN_ROWS, CausalSettings

_NOTHING_LEFT = 1e-4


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


def usable_columns(
    names: list[str],
    values: np.ndarray,
    rows: Arrangement,
    keep: Sequence[str],
    roles: Roles | None,
    notes: list[Note],
) -> tuple[list[int], pd.DataFrame]:
    """The positions of the usable columns, by name, and their summary. Of several alike, `keep` stays."""
    data = np.take(values, rows.positions, axis=1)
    require_rows(2, data.shape[1], notes)
    low = data.min(axis=1)
    high = data.max(axis=1)
    size = np.maximum(np.abs(low), np.abs(high))
    varies = high - low > 4 * np.finfo(float).eps * size
    if constant := [name for name, fine in zip(names, varies, strict=True) if not fine]:
        text = f"Set aside {named(constant)}: a column that never changes cannot show a cause."
        notes.append(Note(text, "set_aside", columns=constant))

    data /= np.where(size > 0, size, 1)[:, None]  # Squares of huge or tiny units would leave float64's range.
    mean, deviation = standardise(data)
    if roles and rows.constants > 1:
        rows.centre(data)
        within = standardise(data)[1]
        deviation *= within
        for at in np.flatnonzero(varies & (within < _NOTHING_LEFT)):
            by_group = np.ptp(demeaned(zscores(values[at, rows.positions]), rows.groups)) < _NOTHING_LEFT
            why = (
                f"never changes within one {named(roles.groups)}" if by_group else "only follows the calendar"
            )
            text = f"Set aside {quoted(names[at])}: it {why}."
            notes.append(Note(text, "set_aside", Weight.CONTEXT, [names[at]]))
        varies &= within >= _NOTHING_LEFT
    require_rows(int(varies.sum()), data.shape[1], notes)

    last = roles.consequences if roles else ()
    candidates = np.flatnonzero(varies).tolist()
    candidates.sort(key=lambda index: (names[index] not in keep, names[index] in last))
    kept = _independent(names, data, correlate(data), deviation * size, candidates, keep, notes)
    require_two([names[index] for index in kept], notes)
    kept.sort(key=lambda index: str(names[index]))
    summary = pd.DataFrame(
        {"mean": mean * size, "deviation": deviation * size, "low": low, "high": high}, names
    )
    return kept, summary.iloc[kept]


def require_rows(count: int, rows: int, notes: Sequence[str]) -> None:
    needed = max(count + 2, MIN_ROWS)
    if rows < needed:
        problem = (
            f"There are too few rows: {counted(rows, 'complete row')}, where at least {needed} are needed"
        )
        scope = f" for {count} columns." if count > 2 else "."
        remedy = "Add rows or choose fewer columns; ten rows a column, and 100 in all, is a sound start."
        raise InputError(" ".join([problem + scope, *notes, remedy]))


def _independent(
    names: list[str],
    data: np.ndarray,
    correlation: np.ndarray,
    deviation: np.ndarray,
    candidates: list[int],
    keep: Sequence[str],
    notes: list[Note],
) -> list[int]:
    """Leave out each column that the earlier ones determine or, where one is the others' total, that one."""
    kept: list[int] = []
    factor = np.zeros((len(names), len(names)))
    for index in candidates:
        lower = factor[: len(kept), : len(kept)]
        row = solve_triangular(lower, correlation[kept, index], lower=True, check_finite=False)
        left = 1 - row @ row
        # A total that was rounded when it was saved differs from the sum by about its last digit.
        if left > 1e-4 or left > max(1e-12, np.diff(np.unique(data[index])).min() ** 2 / 2):
            factor[len(kept), : len(kept) + 1] = *row, np.sqrt(left)
            kept.append(index)
            continue
        weights = solve_triangular(lower.T, row)
        involved = np.abs(weights) > max(1e-5, 3 * np.sqrt(max(left, 0)))
        members = np.append(np.array(kept)[involved], index)
        terms = np.append(weights[involved], -1) / deviation[members] * deviation[index]
        odd = [m for m, term in zip(members, terms, strict=True) if (terms * term > 0).sum() == 1]
        is_total = len(odd) == 1 and np.allclose(np.abs(terms), 1, atol=0.01) and names[odd[0]] not in keep
        gone = odd[0] if is_total else index
        others = named(names[member] for member in members if member != gone)
        relation = (
            "is the sum of" if is_total else "repeats" if len(members) == 2 else "can be worked out from"
        )
        text = f"Set aside {quoted(names[gone])}: it {relation} {others}, so it adds nothing."
        notes.append(Note(text, "set_aside", Weight.CONTEXT, [names[gone]]))
        if gone != index:
            kept.remove(gone)
            rest = kept + candidates[candidates.index(index) :]
            return _independent(names, data, correlation, deviation, rest, keep, notes)
    return kept
