"""A first look at a table: each column on its own, and how the columns of numbers go together."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from .filters import labels
from .reading.settings import ColumnType
from .schema import Table
from .tidy import number_columns
from .variables import Variable

MOST_CORRELATED = 30
_MOST_ROWS = 50_000
_BINS = 16


@dataclass(frozen=True)
class ColumnProfile:
    variable: Variable
    missing: int
    distinct: int
    ends: tuple[float, float] | tuple[pd.Timestamp, pd.Timestamp] | None
    """The lowest and highest number, date or duration in days."""
    examples: tuple[str, ...]
    """A scale's levels in their order, or else the commonest values of a column without `ends`."""
    histogram: tuple[int, ...]
    """Counts in equal bins between the `ends`, or of the values in the order of `examples`."""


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


def profile(table: Table) -> tuple[ColumnProfile, ...]:
    return tuple(_profile(table.frame[name], variable) for name, variable in table.schema.items())


def _profile(column: pd.Series, variable: Variable) -> ColumnProfile:
    known = column.dropna()
    missing = len(column) - len(known)
    if variable.kind in ("yes_no", "scale"):
        counts = np.bincount(variable.numbers(known).astype(int), minlength=len(variable.levels))
        levels = tuple(labels(pd.Series(variable.levels)))
        return ColumnProfile(variable, missing, int((counts > 0).sum()), None, levels, tuple(counts.tolist()))
    if variable.kind in ("category", "text") or not len(known):
        found = known.value_counts().loc[lambda counts: counts > 0]
        commonest = tuple(labels(found.index[:3].to_series()))
        return ColumnProfile(
            variable, missing, len(found), None, commonest, tuple(found.iloc[:_BINS].tolist())
        )
    values, distinct = variable.numbers(known), known.nunique()
    ends = (known.min(), known.max()) if variable.kind == "date" else (values.min(), values.max())
    values = values[np.isfinite(values)]
    scaled = (values - values.min()) / (np.ptp(values) or 1) if len(values) else values
    bars = np.histogram(scaled, min(distinct, _BINS), (0, 1))[0]
    return ColumnProfile(variable, missing, distinct, ends, (), tuple(bars.tolist()))


def correlations(frame: pd.DataFrame) -> Correlations:
    rows = frame.iloc[:: len(frame) // _MOST_ROWS + 1][number_columns(frame)]
    varying = rows.loc[:, rows.max() > rows.min()]
    return Correlations(varying.iloc[:, :MOST_CORRELATED].corr(min_periods=3), varying.shape[1], len(rows))
