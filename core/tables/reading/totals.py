"""Rows of totals and averages. Arithmetic proves them; a label or a blank name only lowers the bar."""

import numpy as np
import pyarrow.compute as pc

from .grid import Grid, excerpt
from .header import Head, kind_of
from .number_columns import numbers_in
from .remarks import Notes
from .total_rows import adds_up, chance_of_match, subtotals

_MEANS = "average|mean|mittelwert|durchschnitt|moyenne|平均"
_WORDS = (
    "(?:grand |sub-? ?|sous-)?totals?|sum|(?:gesamt|zwischen)?summe|(?:ins)?gesamt(?:ergebnis)?"
    f"|totaal|totale|totalt|somme|suma|summa|overall|all|{_MEANS}"
)
_LABEL = (
    rf"(?i)^\s*(?:{_WORDS})(?:[\s:(].*)?$|\s(?:total|subtotal|ergebnis)\s*:?\s*$"
    r"|(?:合計|総計|小計|集計|平均|^計)\s*$"
)
_MOST_COLUMNS = 8
_MOST_CLOSING_ROWS = 4
# A longer table is searched only if its first and last rows give cause.
_ALWAYS_SEARCHED = 2000
# The chance of a coincidence that is accepted, for a row that has a name like the others and for one without.
_CHANCE_IF_NAMED = 0.004
_CHANCE_IF_NAMELESS = 0.05


def find_totals(grid: Grid, head: Head, rows: np.ndarray, notes: Notes) -> np.ndarray:
    """The total rows among `rows`. A firm that is called Total is not one."""
    labelled, means = (each[rows] for each in _labelled(grid, head))
    if len(rows) < 2 or labelled.mean() > 0.6:
        return rows[:0]
    if len(rows) > _ALWAYS_SEARCHED and not labelled.any() and not _gives_cause(grid, head, rows):
        return rows[:0]
    values = _values(grid, head, rows)
    found = np.zeros(len(rows), bool)
    if _naming_columns(head):
        found[subtotals(np.where(labelled[:, None], np.nan, values))] = True
    if found.any() and not _is_nameless(head, grid.rows(rows[found][:1])[0]):
        notes.add(
            "unlabelled_totals",
            f"Took {grid.name_rows(rows[found])} for subtotals, as each is the sum of the rows beside it. If "
            "they are data, keep all rows.",
            doubt=True,
        )
    found[_at_the_ends(grid, head, rows, values, ~labelled & ~found)] = True
    if labelled.any():
        found |= _by_label(grid, head, rows, values, labelled, means, found)
    if len(kept := rows[labelled & ~found]):
        notes.add(
            "kept_total",
            f"Kept {grid.name_rows(kept)} ({excerpt(grid.rows(kept[:1])[0])}), labelled like a total but "
            "not the sum of the other rows. If it is a total, leave it out with a filter.",
            doubt=True,
        )
    return rows[found]


def _values(grid: Grid, head: Head, rows: np.ndarray) -> np.ndarray:
    positions = [n for n, kind in head.valued.items() if kind == "number"][:_MOST_COLUMNS]
    return np.array([numbers_in(grid.columns[n].take(rows)) for n in positions]).reshape(-1, len(rows)).T


def _labelled(grid: Grid, head: Head) -> tuple[np.ndarray, np.ndarray]:
    """Which rows of the grid have a word for a total or an average, and which of them the latter."""
    texts = [n for n in range(len(head.rows[0])) if n not in head.valued][:6]
    labelled, means = np.zeros((2, grid.height), bool)
    for position in {0, *texts, *(n for n, kind in head.valued.items() if kind == "date")}:
        column = grid.columns[position]
        # Digits sort before letters, which spares the pattern a whole column of numbers or dates.
        words = pc.unique(column.filter(pc.greater_equal(column, "A")) if position in head.valued else column)
        labels = words.filter(pc.match_substring_regex(words, _LABEL))
        if len(labels):
            mean_labels = labels.filter(pc.match_substring_regex(labels, f"(?i){_MEANS}"))
            labelled |= pc.is_in(column, labels).to_numpy()
            means |= pc.is_in(column, mean_labels).to_numpy()
    return labelled, means


def _naming_columns(head: Head) -> list[int]:
    return [n for n in head.usually_filled if head.valued.get(n) != "number"]


def _is_nameless(head: Head, row: list[str]) -> bool:
    """Whether the row lacks the dates or names that other rows have."""
    naming = {0, *_naming_columns(head)} & set(head.usually_filled)
    return any(not row[n] or (n in head.valued and kind_of(row[n]) == "text") for n in naming)


def _gives_cause(grid: Grid, head: Head, rows: np.ndarray) -> bool:
    closing = rows[-_MOST_CLOSING_ROWS:]
    if any(_is_nameless(head, row) for row in grid.rows(closing)):
        return True
    values = _values(grid, head, np.concatenate([rows[:_ALWAYS_SEARCHED], closing]))
    sizes = np.abs(np.nan_to_num(values))
    ends = np.concatenate([sizes[:1], sizes[-len(closing) :]]).max(axis=0)
    inner = sizes[1 : -len(closing)].sum(axis=0)
    return bool((ends > inner / 2).any()) or len(subtotals(values[: -len(closing)])) > 0


def _at_the_ends(grid: Grid, head: Head, rows: np.ndarray, values: np.ndarray, data: np.ndarray) -> list[int]:
    """The last few rows, or the first, that sum up the `data` rows before them, or after."""

    def sums_up(place: int, others: slice) -> bool:
        (row,) = grid.rows(rows[place : place + 1])
        parts = values[others][data[others]]
        chance, all_sums = chance_of_match(values[place], parts)
        if _is_nameless(head, row):
            return all_sums or chance < _CHANCE_IF_NAMELESS
        naming = _naming_columns(head)
        dated = any(kind_of(row[n]) == "date" for n in naming)
        return bool(naming) and not dated and len(parts) > 2 and chance < _CHANCE_IF_NAMED

    for first in range(max(len(rows) - _MOST_CLOSING_ROWS, 2), len(rows)):
        if sums_up(first, slice(first)):
            return [place for place in range(first, len(rows)) if sums_up(place, slice(first))]
    return [0] if sums_up(0, slice(1, None)) else []


def _by_label(
    grid: Grid,
    head: Head,
    rows: np.ndarray,
    values: np.ndarray,
    labelled: np.ndarray,
    means: np.ndarray,
    found: np.ndarray,
) -> np.ndarray:
    """The labelled rows that add up in some column, or whose label stands where no name belongs."""
    candidates = labelled | found
    places = np.flatnonzero(candidates)
    proved = found.copy()
    for column in values.T:
        proved[places] |= adds_up(np.where(candidates, np.nan, column), places, column[places], means[places])
    # Where many rows carry the label, a few that add up by chance prove nothing.
    sure = proved if proved[places].mean() >= 0.5 else found.copy()
    for place in np.flatnonzero(labelled & ~sure)[-2000:]:
        (row,) = grid.rows(rows[place : place + 1])
        misplaced = any(kind_of(row[n]) == "text" for n in head.valued)
        sure[place] = misplaced or (_is_nameless(head, row) and place >= len(rows) - 3)
    return sure
