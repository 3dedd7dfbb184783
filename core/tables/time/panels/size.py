"""Refusing, from counts alone, a panel that would be too large or all but empty."""

from collections.abc import Sequence

import pandas as pd

from ....errors import InputError
from ....words import counted, named
from ...limits import MAX_CELLS, MAX_PERIODS
from ..calendars import Calendar
from ..timeline import when
from .rows import Rows

_HARMLESS_CELLS = 1_000_000
_ID_SHARE = 0.7
"""Keys with so many different values for each row are an ID."""
_LEAST_FILL = 0.05
_MOST_SPARSE_CELLS = 20_000_000
_MOST_SPARSE_SERIES = 20_000
"""Beyond either of these, a panel must have `_LEAST_FILL` of its cells from the table."""


def require_recurring_keys(frame: pd.DataFrame, keys: Sequence[str], times: pd.Index) -> None:
    count = len(frame) - int(frame.duplicated(list(keys)).sum())
    if count > _ID_SHARE * len(frame) and count * times.nunique() > _HARMLESS_CELLS:
        raise InputError(
            f"{named(keys)} would make {count:,} series of the table's {len(frame):,} rows, as an ID does, "
            "so hardly any would have a history. Tell the series apart by a column whose values recur, such "
            "as a shop or a product, or by none."
        )


def require_size(rows: Rows, calendar: Calendar) -> None:
    count = rows.period_count(calendar)
    cells = count * rows.series_count
    many = rows.group_count > _MOST_SPARSE_SERIES and cells > _HARMLESS_CELLS
    sparse = rows.numbers.size < _LEAST_FILL * cells and (many or cells > _MOST_SPARSE_CELLS)
    if sparse and rows.group_count > count:
        each = counted(max(1, round(len(rows.times) / rows.group_count)), "row")
        raise InputError(
            f"There would be {rows.group_count:,} series with about {each} each, spread over "
            f"{counted(count, calendar.unit)}: too many, and nearly empty. Tell the series apart by a "
            "broader column, such as a region instead of a customer, or choose a longer period."
        )
    if sparse or count > MAX_PERIODS or cells > MAX_CELLS:
        first, last = (when(end, calendar.unit) for end in (rows.times.min(), rows.times.max()))
        raise InputError(
            f"From {first} to {last} there are {counted(count, calendar.unit)}, which is too many for "
            f"{rows.series_count:,} series. Check those two dates, or choose a longer period or fewer series."
        )
