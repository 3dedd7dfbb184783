"""Columns that go together by arithmetic alone: a product and its factors, a whole and its part."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ...notes import Note, Weight
from ...stats.arrays import some_rows
from ...tables.clues.restatements import share_of
from ...tables.schema import Table
from ...words import percent, quoted

_FEWEST_ROWS, _MOST_ROWS = 30, 2000
_MOST_COLUMNS = 60
_POSITIVE = 0.95
_LEFT_OVER = 0.03
"""What a product may leave, in logs, of the variance of its steadier factor."""
BY_ARITHMETIC = "A part rises with its whole whatever the cause, so this link is no lever."


def products_in(frame: pd.DataFrame, names: Sequence[str]) -> dict[str, tuple[str, str]]:
    """Each such column among `names`, with its factors. A constant factor, as for a unit, is allowed."""
    numbers = frame.iloc[some_rows(len(frame), _MOST_ROWS)][list(names)].select_dtypes("number", "timedelta")
    if len(numbers) < _FEWEST_ROWS:
        return {}
    values = numbers.to_numpy(float, na_value=np.nan)
    positive = (values > 0) & np.isfinite(values)
    amounts = np.flatnonzero(positive.mean(axis=0) >= _POSITIVE)[:_MOST_COLUMNS]
    logs = np.log(values[positive[:, amounts].all(axis=1)][:, amounts])
    if len(amounts) < 3 or len(logs) < _FEWEST_ROWS:
        return {}
    covariance = np.cov(logs.T)
    own = np.diag(covariance)
    of_pair = own[:, None] + own + 2 * covariance
    # [product, factor, factor]: the variance of log c - log a - log b.
    left = own[:, None, None] + of_pair - 2 * (covariance[:, :, None] + covariance[:, None])
    fits = np.triu(left < _LEFT_OVER * np.minimum.outer(own, own), 1)
    fits &= np.minimum.outer(own, own) > 1e-12
    columns = numbers.columns[amounts]
    return {columns[c]: (columns[a], columns[b]) for c, a, b in np.argwhere(fits)}


def is_part_of(table: Table, outcome: str, whole: str) -> bool:
    """Whether the outcome counts some of what the other counts, as the dead are some of the injured."""
    frame = table.frame
    if table.schema[outcome].levels or any(frame[name].dtype.kind not in "iuf" for name in (outcome, whole)):
        return False
    return bool(share_of(frame[whole], frame[outcome].to_numpy(float, na_value=np.nan)))


def held_whole_notes(table: Table, outcome: str, held: Sequence[str]) -> list[Note]:
    return [
        Note(
            f"{quoted(outcome)} looks like a part of {quoted(name)}, which is held fixed. So this is only "
            f"the effect on its share: for the rest, ask what happens to {quoted(name)}.",
            "held_whole",
            Weight.CAVEAT,
            [name, outcome],
        )
        for name in held
        if is_part_of(table, outcome, name)
    ]


def part_notes(table: Table, outcome: str, causes: Sequence[str]) -> list[Note]:
    return [
        Note(
            f"{quoted(outcome)} looks like a part of {quoted(name)} (about "
            f"{percent(table.frame[outcome].mean() / table.frame[name].mean())} of it), so they rise "
            f"together by arithmetic alone. Ask what moves {quoted(name)}.",
            "part",
            Weight.CAVEAT,
            [name, outcome],
        )
        for name in causes
        if is_part_of(table, outcome, name)
    ]
