"""A first look at a table: each column on its own, and how the columns of numbers go together."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from .reading.settings import ColumnType
from .tidy import is_identifier, number_columns

MOST_CORRELATED = 30
_MOST_ROWS = 50_000
_BINS = 16


@dataclass(frozen=True)
class ColumnProfile:
    name: str
    kind: ColumnType
    identifier: bool
    missing: int
    distinct: int
    low: float | pd.Timestamp | None
    high: float | pd.Timestamp | None
    commonest: tuple[str, ...]
    """For text, the most frequent values."""
    histogram: tuple[int, ...]
    """Counts in equal bins from `low` to `high` or, for text, of the most frequent values."""


@dataclass(frozen=True, eq=False)
class Correlations:
    matrix: pd.DataFrame
    """Pearson's correlation of each pair, over the rows that have both."""
    columns: int
    """How many columns could have been shown."""
    rows: int
    """How many rows were used, evenly spread over a long table."""


def column_type(column: pd.Series) -> ColumnType:
    return "date" if column.dtype.kind == "M" else "number" if column.dtype.kind in "iufb" else "text"


def profile(frame: pd.DataFrame) -> tuple[ColumnProfile, ...]:
    return tuple(_profile(name, column) for name, column in frame.items())


def _profile(name: str, column: pd.Series) -> ColumnProfile:
    kind, known = column_type(column), column.dropna()
    missing = len(column) - len(known)
    if kind == "text" or not len(known):
        counts = known.value_counts()
        top = tuple(map(str, counts.index[:3]))
        return ColumnProfile(
            name, kind, False, missing, len(counts), None, None, top, tuple(counts.iloc[:_BINS].tolist())
        )
    values = known.array.asi8.astype(float) if kind == "date" else known.to_numpy(float)
    values, distinct = values[np.isfinite(values)], known.nunique()
    spread = (values - values.min()) / (np.ptp(values) or 1) if len(values) else values
    bars = tuple(np.histogram(spread, min(distinct, _BINS), (0, 1))[0].tolist())
    return ColumnProfile(
        name, kind, is_identifier(column), missing, distinct, known.min(), known.max(), (), bars
    )


def correlations(frame: pd.DataFrame) -> Correlations:
    rows = frame.iloc[:: len(frame) // _MOST_ROWS + 1][number_columns(frame)]
    varying = rows.loc[:, rows.max() > rows.min()]
    return Correlations(varying.iloc[:, :MOST_CORRELATED].corr(min_periods=3), varying.shape[1], len(rows))
