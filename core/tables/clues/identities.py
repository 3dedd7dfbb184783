"""Columns that are worked out from two others: whole = first + second, or whole = first × second."""

from dataclasses import dataclass
from itertools import combinations
from typing import Literal

import numpy as np
import pandas as pd

from ...stats.arrays import some_rows
from .names import mentions

Operation = Literal["sum", "product"]

MOST_COLUMNS = 40
_FEWEST_ROWS = 12
_ROWS = 200
# An identity holds in this share of the rows, so that a few corrections by hand do not hide it.
_NEARLY_ALL = 0.97
_MOST_DECIMALS = 6
# A number that is rounded more finely than this was worked out, and not typed.
_FINE = 1e-4
_UNRELATED = 0.2


@dataclass(frozen=True)
class Identity:
    whole: str
    parts: tuple[str, str]
    operation: Operation
    derived: str | None
    """The one of the three that was worked out from the others, where the table shows which."""

    @property
    def columns(self) -> tuple[str, ...]:
        return (self.whole, *self.parts)


def rounding(values: np.ndarray) -> float:
    """How far these values may be from what they were rounded from."""
    values = values[np.isfinite(values)]
    for decimals in range(_MOST_DECIMALS + 1):
        if np.allclose(values, values.round(decimals), rtol=1e-13, atol=1e-11):
            return 0.5 * 10.0**-decimals
    return 1e-7 * float(np.abs(values).max())


def find_identities(numbers: pd.DataFrame) -> list[Identity]:
    """The sums and products among the first columns. One part of a product may be a percentage."""
    rows = numbers.iloc[some_rows(len(numbers), _ROWS), :MOST_COLUMNS]
    rows = rows.loc[:, rows.nunique() > 2]
    values = rows.to_numpy(float)
    slack = np.array([rounding(column) for column in values.T])
    spread = rows.std().to_numpy()
    size = rows.abs().mean().to_numpy()
    found = []
    for i, j in combinations(range(rows.shape[1]), 2):
        first, second = values[:, [i]], values[:, [j]]
        error = np.abs(first) * slack[j] + np.abs(second) * slack[i]
        effect = min(spread[i] * size[j], spread[j] * size[i])
        # Each has its result, the error that rounding the parts leaves in it, and the lesser part's effect.
        trials: list[tuple[Operation, np.ndarray, np.ndarray, float]] = [
            ("sum", first + second, slack[i] + slack[j], min(spread[i], spread[j])),
            ("product", first * second, error, effect),
            ("product", first * second / 100, error / 100, effect / 100),
        ]
        for operation, result, error, effect in trials:
            # Rounding excuses a miss only while it is small beside what either part contributes.
            allowed = np.minimum(1.001 * (slack + error), 0.2 * effect)
            for k in set(_matching(values, result, allowed)) - {i, j}:
                trio = rows.iloc[:, [k, i, j]].dropna()
                whole, *parts = trio.columns
                found.append(Identity(whole, tuple(parts), operation, _derived(trio, operation)))
    return found


def _matching(values: np.ndarray, result: np.ndarray, allowed: np.ndarray) -> np.ndarray:
    """The columns that equal `result`. Rows of zeros prove nothing, so they do not count."""
    misses = np.abs(values - result)
    telling = np.isfinite(misses) & ((values != 0) | (result != 0))
    count = telling.sum(axis=0)
    hits = (telling & (misses <= allowed)).sum(axis=0)
    return np.flatnonzero((hits >= _NEARLY_ALL * count) & (count >= _FEWEST_ROWS))


def _derived(trio: pd.DataFrame, operation: Operation) -> str | None:
    """Of a whole and its two parts, the one that came last."""
    whole, *parts = trio.columns
    slack = {name: rounding(column.to_numpy()) for name, column in trio.items()}
    long = [name for name in parts if slack[name] < _FINE]
    # A price times a quantity hits the whole. A rounded ratio times its divisor misses it.
    hits = (trio[whole] - trio[parts].prod(axis="columns")).abs() <= 1.001 * slack[whole]
    if operation == "product" and not long and hits.mean() >= _NEARLY_ALL:
        return whole
    if len(named := [name for name in parts if mentions(name, "remainder")]) == 1:
        return named[0]
    if operation == "product" and len(long) == 1 and slack[whole] > _FINE:
        return long[0]
    # Two things that arose apart are unrelated, and each is related to what was made of them.
    likeness = trio.corr("spearman").to_numpy()
    between = abs(likeness[1, 2])
    apart = between < _UNRELATED and min(likeness[0, 1:]) > between + _UNRELATED
    return whole if apart or mentions(whole, "total") else None
