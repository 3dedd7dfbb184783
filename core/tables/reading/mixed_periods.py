"""Rows for quarters or years among the rows for their months."""

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from ...words import quoted
from ..time.period_labels import are_seasons, year_label
from ..time.spellings import period_of
from .grid import Grid
from .header import Head
from .remarks import Notes

_SAMPLE = 120
_MOST_LABELS = 20_000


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
