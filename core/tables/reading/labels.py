"""Labels that are written once for a block of rows, as pivot tables and merged cells leave them."""

import numpy as np
import pandas as pd

from .grid import Grid
from .header import Head
from .remarks import Notes, Remark

_LEADING_COLUMNS = 8
_LEAST_BLANK = 0.3
_FILLED = "In {}, a label is written only where it changes, so it was repeated down the blanks below it."


def fill_labels(
    grid: Grid,
    head: Head,
    names: dict[int, str],
    with_totals: np.ndarray,
    rows: np.ndarray,
    as_written: set[str],
    notes: Notes,
) -> None:
    """Fill such columns of the grid. A label may stand on its block's subtotal, which `rows` lacks."""
    leading = list(names)[:_LEADING_COLUMNS]
    gappy = [n for n in leading if grid.columns[n].null_count >= _LEAST_BLANK * len(rows)]
    if not gappy or len(rows) < 4:
        return
    written = pd.DataFrame({n: grid.columns[n].to_pandas() for n in leading}).iloc[with_totals]
    filled = written.ffill().loc[rows]
    blank = written.loc[rows].isna().mean()
    # Amounts are never carried down. A year or a shop's number may be, at the left edge.
    sparse = [
        n
        for n in gappy
        if blank[n] >= _LEAST_BLANK
        and filled[n].notna().all()
        and filled[n].nunique() > 1
        and names[n] not in as_written
        and (head.valued.get(n) != "number" or n == leading[0])
    ]
    if not sparse:
        return
    proved = _needed(filled, sparse, [n for n in leading if blank[n] < _LEAST_BLANK], head)
    first = leading[0]
    likely = first in sparse and head.valued.get(first) != "number" and blank[first] >= 0.5
    guessed = [first] if not proved and likely and written[first].dropna().is_unique else []
    for position in proved or guessed:
        grid.fill_down(position, with_totals)
        advice = " If the blanks mean none, set its type to text." if guessed else ""
        notes.about(names[position], [Remark("labels_filled", _FILLED + advice, doubt=bool(guessed))])


def _needed(filled: pd.DataFrame, sparse: list[int], full: list[int], head: Head) -> list[int]:
    """The sparse columns that stop rows from repeating: with them, each region has each month once."""
    labels = [n for n in full if head.valued.get(n) != "number"]
    next_number = [n for n in full if n > sparse[0] and n not in labels][:1]
    for keys in (labels, labels + next_number):
        if (
            keys
            and filled.duplicated(keys).mean() >= _LEAST_BLANK
            and not filled.duplicated(keys + sparse).any()
        ):
            others = {n: keys + [other for other in sparse if other != n] for n in sparse}
            return [n for n in sparse if n < min(keys) or filled.duplicated(others[n]).any()]
    return []
