"""The columns of a table that are worked out from others, known by their arithmetic whatever their names."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...stats.arrays import some_rows
from ...stats.identities import (
    MOST_COLUMNS,
    NEARLY_ALL,
    Operation,
    pair_identities,
    rough_products,
    rounding_error,
    totals,
)
from ..lexicon import mentions

# A number that is rounded more finely than this was worked out, and not typed.
_FINE = 1e-4
_UNRELATED = 0.2


def _sample(frame: pd.DataFrame, rows: int) -> tuple[pd.Index, np.ndarray]:
    """The columns of numbers, and some rows of them."""
    sample = frame.iloc[some_rows(len(frame), rows), [dtype.kind in "iuf" for dtype in frame.dtypes]]
    values = sample.to_numpy(float, na_value=np.nan)
    return sample.columns, np.where(np.isfinite(values), values, np.nan)


def total_columns(frame: pd.DataFrame, *, average: bool = False) -> dict[str, tuple[str, ...]]:
    """Each column that is the sum of two or more others, or the mean of those beside it, with its parts."""
    names, values = _sample(frame, 500)
    found = totals(values, average=average) if min(values.shape) >= 3 else {}
    return {names[total]: tuple(names[parts]) for total, parts in found.items()}


def products_in(frame: pd.DataFrame, among: Sequence[str]) -> dict[str, tuple[str, str]]:
    """Each column that is about the product of two others, with those."""
    names, values = _sample(frame[list(among)], 2000)
    return {
        names[product]: (names[first], names[second]) for product, first, second in rough_products(values)
    }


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


def find_identities(numbers: pd.DataFrame) -> list[Identity]:
    """The sums and products of two, among the first columns."""
    rows = numbers.iloc[some_rows(len(numbers), 200), :MOST_COLUMNS]
    rows = rows.loc[:, rows.nunique() > 2]
    found = []
    for *positions, operation in pair_identities(rows.to_numpy(float)) if rows.size else ():
        trio = rows.iloc[:, positions].dropna()
        whole, *parts = trio.columns
        found.append(Identity(whole, tuple(parts), operation, _derived(trio, operation)))
    return found


def _derived(trio: pd.DataFrame, operation: Operation) -> str | None:
    """Of a whole and its two parts, the one that came last."""
    whole, *parts = trio.columns
    slack = {name: rounding_error(column.to_numpy()) for name, column in trio.items()}
    long = [name for name in parts if slack[name] < _FINE]
    # A price times a quantity hits the whole. A rounded ratio times its divisor misses it.
    hits = (trio[whole] - trio[parts].prod(axis="columns")).abs() <= 1.001 * slack[whole]
    if operation == "product" and not long and hits.mean() >= NEARLY_ALL:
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
