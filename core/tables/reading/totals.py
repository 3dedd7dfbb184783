"""Rows of totals and averages, and rows for quarters or years among those for their months.

Arithmetic proves a total. A label or a blank name only lowers the bar.
"""

import math

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from ...stats.identities import rounding_step
from ...words import quoted
from ..lexicon import words_for
from ..time.spellings import are_seasons, period_of, year_label
from .grid import Grid, excerpt
from .header import Head, kind_of
from .number_columns import numbers_in
from .remarks import Notes

_MEANS = "|".join(words_for("mean"))
_WORDS = words_for("total row", "mean")
_LABEL = (
    rf"(?i)^\s*(?:{'|'.join(_WORDS)})(?:[\s:(].*)?$|\s(?:total|subtotal|ergebnis)\s*:?\s*$"
    rf"|(?:{'|'.join(word for word in _WORDS if not word.isascii())}|^計)\s*$"
)
_MOST_COLUMNS = 8
_MOST_CLOSING_ROWS = 4
# A longer table is searched only if its first and last rows give cause.
_ALWAYS_SEARCHED = 2000
# The chance of a coincidence that is accepted, for a row that has a name like the others and for one without.
_CHANCE_IF_NAMED = 0.004
_CHANCE_IF_NAMELESS = 0.05

# Published parts and totals are rounded apart from each other, and a label is evidence too.
_LABELLED_TOLERANCE = 2e-3
# How much less a match says for each column that does not match, such as a ratio or an ID.
_MISMATCH_COST = 10
_LEAST_SUBTOTAL_STEPS = 20
_LONGEST_BLOCK = 1000

_SAMPLE = 120
_MOST_LABELS = 20_000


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
        found = _by_label(values, labelled | found, means, found)
        for place in np.flatnonzero(labelled & ~found)[-2000:]:
            (row,) = grid.rows(rows[place : place + 1])
            misplaced = any(kind_of(row[n]) == "text" for n in head.valued)
            found[place] = misplaced or (_is_nameless(head, row) and place >= len(rows) - 3)
    if len(kept := rows[labelled & ~found]):
        notes.add(
            "kept_total",
            f"Kept {grid.name_rows(kept)} ({excerpt(grid.rows(kept[:1])[0])}), labelled like a total but "
            "not the sum of the other rows. If it is a total, leave it out with a filter.",
            doubt=True,
        )
    return rows[found]


def summed_columns(grid: Grid, head: Head, rows: np.ndarray, totals: np.ndarray) -> list[int]:
    """The positions of the columns in which one of `totals` is the sum of `rows` that stand around it."""
    if not len(totals):
        return []
    every = np.union1d(rows, totals)
    places = np.searchsorted(every, np.sort(totals))
    positions = [n for n, kind in head.valued.items() if kind == "number"]
    values = _values(grid, head, every)
    claims, values[places] = values[places], np.nan
    columns = zip(positions, values.T, claims.T, strict=False)
    return [n for n, parts, claimed in columns if adds_up(parts, places, claimed, np.array(False)).any()]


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
        if dated or len(parts) <= 2 or chance >= _CHANCE_IF_NAMED:
            return False
        # A total has a name of its own, in some column.
        return any(not pc.any(pc.equal(grid.columns[n].take(rows[others]), row[n])).as_py() for n in naming)

    for first in range(max(len(rows) - _MOST_CLOSING_ROWS, 2), len(rows)):
        if sums_up(first, slice(first)):
            return [place for place in range(first, len(rows)) if sums_up(place, slice(first))]
    return [0] if sums_up(0, slice(1, None)) else []


def _by_label(values: np.ndarray, marked: np.ndarray, means: np.ndarray, found: np.ndarray) -> np.ndarray:
    """Those `found`, and the `marked` rows that add up in some column."""
    places = np.flatnonzero(marked)
    proved = found.copy()
    for column in values.T:
        proved[places] |= adds_up(np.where(marked, np.nan, column), places, column[places], means[places])
    # Where many rows carry the label, a few that add up by chance prove nothing.
    return proved if proved[places].mean() >= 0.5 else found


def adds_up(values: np.ndarray, positions: np.ndarray, claimed: np.ndarray, means: np.ndarray) -> np.ndarray:
    """Whether each claim is the sum or mean of all the values, or of the run just above or just below it."""
    sums = np.concatenate([[0], np.nancumsum(values)])
    counts = np.concatenate([[0], np.cumsum(~np.isnan(values))])
    edges = np.concatenate([[0], positions, [len(values)]])
    found = np.zeros(len(positions), bool)
    spread = (np.nanstd(values) if counts[-1] else 0.0) or np.inf
    for start, end in ((0, len(values)), (edges[:-2], positions), (positions, edges[2:])):
        total = sums[end] - sums[start]
        count = counts[end] - counts[start]
        expected = np.where(means, total / np.maximum(count, 1), total)
        # Where values hardly differ, as temperatures in Kelvin do, any of them is near their mean.
        allowed = np.minimum(_LABELLED_TOLERANCE * np.abs(expected), np.where(means, spread / 20, np.inf))
        found |= (count > 0) & (claimed != 0) & (np.abs(claimed - expected) <= allowed)
    return found


def chance_of_match(row: np.ndarray, parts: np.ndarray) -> tuple[float, bool]:
    """Roughly how often a row of data would match the sums or means as well, and whether all are sums."""
    chance = 1.0
    sums = means = mismatches = 0
    for claimed, column in zip(row, parts.T, strict=True):
        known = column[~np.isnan(column)]
        if np.isnan(claimed) or len(known) < 2 or (known == claimed).all():
            continue
        if as_sum := _chance_as_sum(claimed, known):
            chance *= as_sum
            sums += 1
        elif as_mean := _chance_as_mean(claimed, known):
            chance *= as_mean
            means += 1
        else:
            chance *= _MISMATCH_COST
            mismatches += 1
    return 1.0 if mismatches and not sums else chance, sums > 0 and not (means or mismatches)


def _chance_as_sum(claimed: float, parts: np.ndarray) -> float | None:
    error = abs(claimed - parts.sum())
    if not claimed or error > _allowed(len(parts), rounding_step(np.append(claimed, parts)), claimed):
        return None
    largest = np.abs(parts).max()
    doubling = abs(claimed / largest - 2) < 0.02 if largest else True
    if doubling:
        # In 1, 2, 4, 8 each value is nearly the sum of those before.
        return 1.0
    distance = max(parts.std(), abs(claimed - parts.mean()))
    standing_out = np.count_nonzero(parts) if abs(claimed) > 2 * largest else 1
    return min(1.0, (2 * error + _resolution(np.append(claimed, parts))) / distance / standing_out)


def _chance_as_mean(claimed: float, parts: np.ndarray) -> float | None:
    error = abs(claimed - parts.mean())
    step = rounding_step(np.array([claimed]))
    if error > step / 2 + rounding_step(parts) / math.sqrt(12 * len(parts)) + 1e-9 * abs(claimed):
        return None
    window = max(2 * error, _resolution(np.append(claimed, parts)))
    return min(1.0, window / (math.sqrt(2 * math.pi) * parts.std())) if parts.std() else 1.0


def _allowed(count: int, step: float, total: float) -> float:
    """Rounding errors add up like a random walk. This is about three of its standard deviations."""
    return step * min(count / 2, math.sqrt(count)) + 1e-9 * abs(total)


def _resolution(values: np.ndarray) -> float:
    """The step of the grid that the values lie on: 100 for 300, 400 and 700, which match by chance easily."""
    step = rounding_step(values)
    if not step or np.abs(values).max() / step > 2**53:
        return 1e-9 * np.abs(values).max()
    return step * float(np.gcd.reduce(np.rint(values[:1000] / step).astype(np.int64)))


def subtotals(values: np.ndarray) -> np.ndarray:
    """The rows that cut the whole table into blocks, each being the sum of the block above it, or below."""
    down = np.arange(len(values))
    for column in values.T[:3]:
        # Either way, a grand total may come first.
        for order in (down, down[1:], down[::-1], down[-2::-1]):
            positions = np.sort(order[_block_ends(column[order])])
            if len(positions) and _hold_in_most_columns(values, positions):
                return positions
    return np.array([], int)


def _block_ends(column: np.ndarray) -> np.ndarray:
    step = rounding_step(column)
    ends: list[int] = []
    sizes: list[int] = []
    total = size = 0
    for row, value in enumerate(column.tolist()):
        if math.isnan(value):
            continue
        if size > _LONGEST_BLOCK:
            return np.array([], int)
        allowed = _allowed(size, step, value) if size > 1 else 0
        if value and size >= (1 if ends else 2) and abs(value - total) <= allowed:
            ends.append(row)
            sizes.append(size)
            total = size = 0
        else:
            total += value
            size += 1
    if len(ends) < 2:
        return np.array([], int)
    # What is left over may be a grand total, or a last block that is not finished.
    covering = size <= (max(sizes) if len(ends) > 2 else 1)
    # Doses of 10, 20 and 30, over and over, add up too.
    claims = column[ends]
    varied = 2 * len(set(claims)) > len(claims)
    fine = np.median(np.abs(claims)) >= _LEAST_SUBTOTAL_STEPS * _resolution(column[~np.isnan(column)])
    return np.array(ends if covering and varied and fine and np.median(sizes) >= 2 else [], int)


def _hold_in_most_columns(values: np.ndarray, positions: np.ndarray) -> bool:
    parts = values.copy()
    parts[positions] = np.nan
    holding = claiming = 0
    for column, claimed in zip(parts.T, values[positions].T, strict=True):
        as_sums = adds_up(column, positions, claimed, np.array(False))
        as_means = adds_up(column, positions, claimed, np.array(True))
        holding += np.mean(as_sums | as_means) >= 0.5
        claiming += not np.isnan(claimed).all()
    return 2 * holding >= claiming


def longer_periods(grid: Grid, head: Head, rows: np.ndarray, notes: Notes) -> np.ndarray:
    """The rows whose period is already covered by shorter ones of the same series."""
    for position in [n for n, kind in head.valued.items() if kind == "date"][:1]:
        column = grid.columns[position]
        sample = np.union1d(rows[:_SAMPLE], rows[np.linspace(0, len(rows) - 1, _SAMPLE, dtype=int)])
        if _mixed(_periods(pc.unique(column.take(sample)).to_pylist())):
            labels = column.take(rows).to_pandas()
            periods = _periods(labels.dropna().unique()[:_MOST_LABELS].tolist())
            if _mixed(periods):
                return _covered(grid, head, rows, periods.reindex(labels), notes)
    return rows[:0]


def _periods(labels: list[str | None]) -> pd.DataFrame:
    """For each label of a period: its first month, counted from year 0, and its length in months."""
    texts = list(filter(None, labels))
    found = {}
    for text in [] if are_seasons(texts) else texts:
        if period := period_of(text.strip()):
            year = period.year + 2000 if period.year < 100 else period.year
            found[text] = (12 * year + period.month - 1, period.months)
        elif (label := year_label(text)) and label.plainly:
            found[text] = (12 * label.year, 12)
    return pd.DataFrame(list(found.values()), list(found), ["start", "months"])


def _mixed(periods: pd.DataFrame) -> bool:
    """Among days, a lone month is more likely an event whose day is unknown."""
    return periods["months"].nunique() > 1 and periods["months"].min() > 0


def _covered(grid: Grid, head: Head, rows: np.ndarray, periods: pd.DataFrame, notes: Notes) -> np.ndarray:
    start = periods["start"].to_numpy()
    months = periods["months"].to_numpy()
    shortest = months == np.nanmin(months)
    longer = months > np.nanmin(months)

    # Sorted keys of series and month let each longer period count the shorter ones within it.
    texts = {
        n: grid.columns[n].take(rows).to_pandas() for n in range(len(head.rows[0])) if n not in head.valued
    }
    series = pd.DataFrame(texts).groupby(list(texts), dropna=False).ngroup().to_numpy() if texts else 0
    keys = series * 12 * 10_000 + start
    short_keys = np.sort(keys[shortest])
    covered = longer & (np.searchsorted(short_keys, keys + months) > np.searchsorted(short_keys, keys))
    for position in head.valued:
        has_value = grid.columns[position].take(rows).is_valid().to_numpy()
        if not has_value[shortest].any():
            # A figure that is only given by the quarter would be lost.
            covered &= ~has_value
    if (kept := longer & ~covered).any():
        notes.add(
            "mixed_periods",
            f"The periods are of different lengths, such as {quoted(periods.index[shortest][0])} and "
            f"{quoted(periods.index[kept][0])} ({grid.name_rows(rows[kept])}). Each is dated by its first "
            "day, so keep only one kind before comparing them.",
            doubt=True,
        )
    return rows[covered]
