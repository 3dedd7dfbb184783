"""Setting aside the columns that no method can use: the constant, and those that others determine."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.linalg import solve_triangular

from ...errors import InputError
from ...methods.order_search.design import correlate, standardise
from ...notes import Note, Weight
from ...stats.arrays import zscores
from ...stats.groups import demeaned
from ...tables.roles import Roles
from ...words import counted, named, quoted
from .arrangement import Arrangement
from .selection import require_two
from .settings import MIN_ROWS

_NOTHING_LEFT = 1e-7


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
