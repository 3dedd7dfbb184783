"""A column's cells as a fit reads them, and as it writes them back."""

from datetime import tzinfo
from typing import Any

import numpy as np
import pandas as pd

from ...errors import InputError
from ...tables.variables import Variable, local_dates
from ...words import named, quoted

_DAY = pd.Timedelta(days=1)
_LARGEST = 1e100  # Sums of squares stay finite below this.
_OFFSET = r"(?<=\d\d:\d\d)(.*?)\s?(?:Z|[+-]\d\d:?\d\d)$"


def numbers(column: pd.Series) -> np.ndarray:
    """The column as floats, with NaN for gaps and infinities. Durations count in days."""
    if column.dtype.kind == "M":
        raise InputError(
            f"{quoted(column.name)} holds dates, where numbers are needed. Choose another column."
        )
    parsed = column / _DAY if column.dtype.kind == "m" else pd.to_numeric(column, errors="coerce")
    _require_read(column, parsed, "numbers")
    values = parsed.to_numpy(dtype=float, na_value=np.nan)
    values = np.where(np.isfinite(values), values, np.nan)
    if (np.abs(values) > _LARGEST).any():
        raise InputError(f"{quoted(column.name)} has values beyond {_LARGEST:g}. Filter those rows out.")
    return values


def dates(column: pd.Series, zone: tzinfo | None) -> pd.Series:
    """The column's `local_dates`, in `zone` if both have one. Text is read as ISO dates."""
    if column.dtype.kind == "M" or isinstance(column.dtype, pd.PeriodDtype):
        is_zoned = zone and isinstance(column.dtype, pd.DatetimeTZDtype)
        return local_dates(column.dt.tz_convert(zone) if is_zoned else column)
    if column.dtype.kind in "biuf" and column.notna().any():
        raise InputError(
            f"{quoted(column.name)} holds numbers, where dates are needed. Write them as 2024-01-31."
        )
    as_written = column.astype("string").str.replace(_OFFSET, r"\1", regex=True)
    parsed = pd.to_datetime(as_written, errors="coerce", format="ISO8601")
    _require_read(column, parsed, "dates")
    return parsed


def _require_read(column: pd.Series, parsed: pd.Series, kind: str) -> None:
    unread = column[parsed.isna().to_numpy() & column.notna().to_numpy()]
    if len(unread):
        raise InputError(
            f"{quoted(column.name)} holds text, such as {named(unread.unique()[:3])}, where {kind} "
            "are needed. "
            "Correct those cells, set the column's type on the Data page, or choose another column."
        )


def label(value: Any) -> str:
    """A category's text. 4.0 and 4 are both "4"."""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def moment(date: Any) -> str:
    """ISO text, with the time of day only if it has one."""
    return f"{pd.Timestamp(date):%Y-%m-%d %H:%M}".removesuffix(" 00:00")


def unit_to_add(variable: Variable) -> str:
    """The unit of a value beside its name: none if the name ends with it, as in "Age (years)"."""
    unit = variable.unit_of_numbers
    return "" if str(variable.name).endswith((f"({unit})", f"[{unit}]")) else unit


def folded(text: object) -> str:
    """Text as it is compared with a fit's: whatever its case and spacing."""
    return " ".join(str(text).casefold().split())
