"""From a table to standardised arrays, setting aside what no method can use."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.linalg import solve_triangular

from ..errors import InputError
from ..tables.tidy import complete_rows, number_columns, require_columns
from ..words import counted, named, quoted
from .methods.fitting import correlate, standardise
from .settings import MAX_CELLS, MAX_COLUMNS, MIN_ROWS


@dataclass(frozen=True, eq=False)
class Columns:
    """The usable columns, sorted by name so that their order in the table cannot matter."""

    names: list[str]
    data: np.ndarray
    """Standardised, with a row for each column."""
    correlation: np.ndarray
    summary: pd.DataFrame
    """The mean, deviation, low and high of each, in the user's units."""
    positions: np.ndarray
    """Where the rows that were used stand in the table."""
    notes: tuple[str, ...]


def usable_columns(frame: pd.DataFrame, columns: Sequence[str] | None, keep: Sequence[str] = ()) -> Columns:
    """`keep` names the columns to prefer when one of several must go."""
    names, notes = _chosen(frame, columns, keep)
    data = np.array(frame[names].to_numpy(dtype=float, na_value=np.nan).T, order="C")
    positions = np.flatnonzero(np.isfinite(data).all(axis=0))
    if len(positions) < len(frame):
        data = np.take(data, positions, axis=1)
        notes += complete_rows(frame, names)[1]
    _require_rows(2, len(positions), notes)
    low = data.min(axis=1)
    high = data.max(axis=1)
    size = np.maximum(np.abs(low), np.abs(high))
    varying = np.flatnonzero(high - low > 4 * np.finfo(float).eps * size).tolist()
    if len(varying) < len(names):
        constant = [name for index, name in enumerate(names) if index not in varying]
        notes.append(f"Set aside {named(constant)}: a column that never changes cannot show a cause.")
    _require_rows(len(varying), len(positions), notes)

    data /= np.where(size > 0, size, 1)[:, None]  # Squares of huge or tiny units would leave float64's range.
    mean, deviation = standardise(data)
    correlation = correlate(data)
    by_priority = sorted(varying, key=lambda index: names[index] not in keep)
    kept = _independent(names, data, correlation, deviation * size, by_priority, keep, notes)
    _require_two([names[index] for index in kept], notes)
    kept.sort(key=lambda index: str(names[index]))
    summary = pd.DataFrame({"mean": mean * size, "spread": deviation * size, "low": low, "high": high}, names)
    return Columns(
        [names[index] for index in kept],
        data[kept],
        correlation[np.ix_(kept, kept)],
        summary.iloc[kept],
        positions,
        tuple(notes),
    )


def default_columns(frame: pd.DataFrame) -> list[str]:
    """The columns of numbers, without those so empty that they would cost most of the rows."""
    return _filled(frame, number_columns(frame))


def _filled(frame: pd.DataFrame, names: list[str]) -> list[str]:
    counts = frame.count().loc[names]
    return list(counts.index[counts >= counts.median() / 2])


def _chosen(
    frame: pd.DataFrame, columns: Sequence[str] | None, keep: Sequence[str]
) -> tuple[list[str], list[str]]:
    if not isinstance(frame, pd.DataFrame):
        raise InputError("The table must be a pandas DataFrame. Wrap an array in pandas.DataFrame(...).")
    if frame.columns.has_duplicates:
        repeated = frame.columns[frame.columns.duplicated()].unique()
        raise InputError(f"More than one column is called {named(repeated)}. Give each its own name.")
    require_columns(frame, [*(columns or ()), *keep])
    notes = []
    if columns is None:
        numbers = number_columns(frame)
        wanted = {*_filled(frame, numbers), *keep}
        columns = [name for name in frame.columns if name in wanted]
        if others := [name for name in frame.columns if name not in wanted and name not in numbers]:
            notes.append(f"Left out {named(others)}: text, dates and row counters are not measurements.")
        if sparse := [name for name in numbers if name not in wanted]:
            notes.append(f"Set aside {named(sparse)}: most rows lack a value there.")
    kinds = dict(frame.dtypes.items())
    if text := [name for name in columns if kinds[name].kind not in "biuf"]:
        raise InputError(
            f"Finding causes needs numbers, and there are none in {named(text)}. "
            "Leave it out, or change its type on the Data page."
        )
    _require_two(columns, notes)
    if len(columns) > MAX_COLUMNS:
        raise InputError(f"There are {len(columns):,} columns. Choose at most {MAX_COLUMNS}.")
    if len(columns) * len(frame) > MAX_CELLS:
        raise InputError(
            f"{len(frame):,} rows of {len(columns)} columns are more than {MAX_CELLS:,} values. "
            f"Choose fewer columns, or filter the table to {MAX_CELLS // len(columns):,} rows."
        )
    return list(columns), notes


def _require_two(names: Sequence[str], notes: list[str]) -> None:
    if len(names) < 2:
        found = f"only {named(names)} is usable" if names else "there are none"
        remedy = "Choose more columns, or check their types on the Data page."
        raise InputError(
            " ".join([f"Finding causes needs two columns of numbers, and {found}.", *notes, remedy])
        )


def _require_rows(count: int, rows: int, notes: list[str]) -> None:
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
    notes: list[str],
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
        notes.append(f"Set aside {quoted(names[gone])}: it {relation} {others}, so it adds nothing.")
        if gone != index:
            kept.remove(gone)
            rest = kept + candidates[candidates.index(index) :]
            return _independent(names, data, correlation, deviation, rest, keep, notes)
    return kept
