"""The tidying that every analysis does before it starts."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from ..errors import InputError
from ..words import counted, listed, named, quoted


def require_columns(frame: pd.DataFrame, columns: Iterable[str]) -> None:
    missing = [name for name in columns if name not in frame.columns]
    if missing:
        raise InputError(
            f"The table has no column {named(missing, joiner='or')}. Choose from {named(frame.columns, most=12)}."
        )


def is_identifier(column: pd.Series) -> bool:
    """Whether a column only numbers the rows. Such a column is left out unless the user names it."""
    if not pd.api.types.is_numeric_dtype(column) or len(column) < 3:
        return False
    values = column.to_numpy(dtype=float, na_value=np.nan)
    return bool(values[0] in (0, 1) and (np.diff(values) == 1).all())


def number_columns(frame: pd.DataFrame) -> list[str]:
    """The columns that an analysis offers by default: numbers, without row counters and IDs."""
    return [
        name
        for name, column in frame.items()
        if pd.api.types.is_numeric_dtype(column) and not is_identifier(column)
    ]


def complete_rows(frame: pd.DataFrame, columns: Sequence[str]) -> tuple[pd.DataFrame, list[str]]:
    """The rows with a finite value in each of `columns`, and a note if any were left out."""
    require_columns(frame, columns)
    chosen = frame[list(columns)]
    gaps = chosen.isna() | chosen.isin([np.inf, -np.inf])
    keep = ~gaps.any(axis="columns")
    if keep.all():
        return chosen, []
    counts = gaps.sum().sort_values(ascending=False, kind="stable")
    where = listed(f"{quoted(name)} ({count:,})" for name, count in counts[counts > 0].items())
    note = f"Used {keep.sum():,} of {counted(len(frame), 'row')}. The others lack a value in {where}."
    return chosen[keep], [note]
