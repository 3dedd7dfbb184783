"""Rows of totals, which are known by their labels and proved by their arithmetic."""

import numpy as np
import pyarrow.compute as pc

from .columns import numbers_in
from .grid import Grid, Notes, excerpt
from .header import Head, kind_of

_MEANS = "average|mean|mittelwert|durchschnitt|moyenne|平均"
_WORDS = (
    "(?:grand |sub-? "
    "?|sous-)?totals?|sum|(?:gesamt|zwischen)?summe|(?:ins)?gesamt(?:ergebnis)?|totaal|totale|totalt"
    f"|somme|suma|summa|overall|all|{_MEANS}"
)
_LABEL = (
    rf"(?i)^\s*(?:{_WORDS})(?:[\s:(].*)?$|\s(?:total|subtotal|ergebnis)\s*:?\s*$"
    r"|(?:合計|総計|小計|集計|平均|^計)\s*$"
)


def find_totals(grid: Grid, head: Head, body: np.ndarray, notes: Notes) -> np.ndarray:
    """Positions of the total rows among the `body` rows. A firm that is called Total is not one."""
    rows = np.flatnonzero(body)
    texts = [n for n in range(len(head.rows[0])) if n not in head.valued][:6]
    labelled, means = np.zeros((2, grid.height), bool)
    for position in {0, *texts, *(n for n, kind in head.valued.items() if kind == "date")}:
        column = grid.columns[position]
        # Digits sort before letters, which spares the pattern a whole column of numbers or dates.
        words = pc.unique(column.filter(pc.greater_equal(column, "A")) if position in head.valued else column)
        labels = words.filter(pc.match_substring_regex(words, _LABEL))
        if len(labels):
            labelled |= pc.is_in(column, labels).to_numpy()
            means |= pc.is_in(
                column, labels.filter(pc.match_substring_regex(labels, f"(?i){_MEANS}"))
            ).to_numpy()
    labelled &= body
    usual = [
        n for n, kind in enumerate(zip(*head.kinds[-20:], strict=True)) if kind.count("blank") < len(kind) / 2
    ]
    naming = [n for n in usual if head.valued.get(n) != "number"]

    def unnamed(row: list[str]) -> bool:
        """Whether the row lacks the dates or names that other rows have."""
        return any(
            not row[n] or (n in head.valued and kind_of(row[n]) == "text") for n in {0, *naming} & {*usual}
        )

    candidates = labelled.copy()
    if len(rows) > 2 and unnamed(grid.rows(rows[-1:])[0]):
        candidates[rows[-1]] = True
    if not candidates.any() or candidates.sum() > len(rows) * 0.6:
        return np.array([], int)

    positions = np.flatnonzero(candidates)
    proved, claims = np.zeros((2, len(positions)), int)
    for position in [n for n, kind in head.valued.items() if kind == "number"][:8]:
        values = np.where(body, numbers_in(grid.columns[position]), np.nan)
        proved += _adds_up(
            np.where(candidates, np.nan, values), positions, values[positions], means[positions]
        )
        claims += ~np.isnan(values[positions])
    # Where many rows carry the label, a few that add up by chance prove nothing.
    sure = (proved > 0) & (np.mean(proved > 0) >= 0.5) & (labelled[positions] | (proved == claims))
    for place in np.flatnonzero(~sure & labelled[positions])[-2000:]:
        (row,) = grid.rows(positions[place : place + 1])
        misplaced = any(kind_of(row[n]) == "text" for n in head.valued)
        sure[place] = misplaced or (unnamed(row) and positions[place] >= rows[-min(3, len(rows))])
    if len(kept := positions[~sure & labelled[positions]]):
        notes.add(
            f"Kept {grid.name_rows(kept)} ({excerpt(grid.rows(kept[:1])[0])}), labelled like a total but "
            "not the sum of the other rows. If it is a total, leave it out with a filter.",
            doubt=True,
        )
    return positions[sure]


def _adds_up(values: np.ndarray, positions: np.ndarray, claimed: np.ndarray, means: np.ndarray) -> np.ndarray:
    """Whether each claim is the sum or mean of all the values, or of the run just above or just below it."""
    sums, counts = (
        np.concatenate([[0], np.cumsum(each)]) for each in (np.nan_to_num(values), ~np.isnan(values))
    )
    edges = np.concatenate([[0], positions, [len(values)]])
    found = np.zeros(len(positions), bool)
    for start, end in ((0, len(values)), (edges[:-2], positions), (positions, edges[2:])):
        total, count = sums[end] - sums[start], counts[end] - counts[start]
        expected = np.where(means, total / np.maximum(count, 1), total)
        found |= (count > 0) & (claimed != 0) & np.isclose(claimed, expected, rtol=2e-3, atol=0)
    return found
