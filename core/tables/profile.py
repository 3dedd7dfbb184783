"""A first look at a table: each column on its own, and how the columns of numbers go together."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..notes import Note
from .filters import labels
from .reading.settings import ColumnType
from .schema import Table
from .tidy import is_identifier, number_columns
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
    wild: int = 0
    """How many values are left out as codes or slips, here as in the analyses."""
    notes: tuple[Note, ...] = ()


@dataclass(frozen=True, eq=False)
class Correlations:
    matrix: pd.DataFrame
    """Pearson's correlation of each pair, over the rows that have both, and without wild values."""
    columns: int
    """How many columns could have been shown."""
    rows: int
    """How many rows were used, evenly spread over a long table."""


def column_type(column: pd.Series) -> ColumnType:
    return "date" if column.dtype.kind == "M" else "number" if column.dtype.kind in "iufb" else "text"


def profile(table: Table) -> tuple[ColumnProfile, ...]:
    return tuple(_screened_profile(table, name) for name in table.schema)


def _screened_profile(table: Table, name: str) -> ColumnProfile:
    column, variable = table.frame[name], table.schema[name]
    if is_identifier(column) or not len(wild := table.schema.wild_rows(name)):
        return _profile(column, variable)
    screened, notes = table.select([name]).screened([name])
    rest = _profile(screened.frame[name], variable)
    return replace(
        rest, missing=int(column.isna().sum()), distinct=column.nunique(), wild=len(wild), notes=tuple(notes)
    )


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


def correlations(table: Table) -> Correlations:
    some = slice(None, None, len(table.frame) // _MOST_ROWS + 1)
    rows = table.frame.iloc[some][number_columns(table.frame)]
    varying = rows.columns[rows.max() > rows.min()]
    shown = varying[:MOST_CORRELATED]
    screened = table.select(shown).screened(shown)[0]
    return Correlations(screened.frame.iloc[some].corr(min_periods=3), len(varying), len(rows))
