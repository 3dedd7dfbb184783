"""Tables whose dates run across the top, as the names of columns."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from .spellings import MONTHS, folded
from .times import as_dates, row_times


def dated_columns(frame: pd.DataFrame) -> list[str]:
    """The columns of numbers that are named by a date, a year, a month or a quarter."""
    names = pd.Index([name for name, dtype in frame.dtypes.items() if dtype.kind in "iuf"], dtype=object)
    dates = as_dates(names)
    return list(names[(dates.year >= 1700) & (dates.year <= 2100)]) or [
        name for name in names if is_part_of_year(name)
    ]


def is_part_of_year(name: object) -> bool:
    return folded(str(name)).rstrip(".") in MONTHS or bool(re.fullmatch(r"[Qq][1-4]|\d\d?月", str(name)))


def cell_times(frame: pd.DataFrame, year: Sequence[str], headers: Sequence[str]) -> pd.Index:
    """The time of each cell under `headers`, row by row. With a `year` column, they name parts of a year."""
    rows, columns = np.divmod(np.arange(len(frame) * len(headers)), len(headers))
    if not year:
        return as_dates(pd.Index(headers, dtype=object))[columns].rename("date")
    part = "quarter" if str(headers[0])[0] in "Qq" else "month"
    parts = frame[list(year)].iloc[rows].assign(**{part: pd.Categorical.from_codes(columns, headers)})
    return row_times(parts, [*year, part])[0]
