"""The groups that a summary is by: a column's levels, bands of a number, or periods of a date."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from ...tables.bands import banded, round_edges
from ...tables.filters import labels
from ...tables.levels import natural_key
from ...tables.time.settings import Period
from ...tables.variables import Variable, local_dates

BLANK = "(blank)"
_FREQUENCIES: dict[Period, str] = {
    "hour": "h",
    "day": "D",
    "week": "W",
    "month": "M",
    "quarter": "Q",
    "year": "Y",
}
_MOST_PERIODS = 120
# Whole numbers may be years or codes, so more of them are kept apart than of measurements.
_MOST_WHOLE = 60
_MOST_MEASURED = 12
_FEWEST_REPEATS = 4
_EVEN = 1.3


@dataclass(frozen=True)
class Key:
    name: str
    kind: Literal["levels", "ordered", "periods"]
    period: Period | None = None
    partial: tuple[pd.Timestamp, ...] = ()
    """The first and last periods, where the dates cover only a part of them."""
    empty: int = 0
    """How many periods between those have no row."""


def grouping(column: pd.Series, variable: Variable, period: Period | None) -> tuple[Key, pd.Series]:
    """How the column parts the rows, and each row's group: a category, or the start of a period."""
    if variable.kind == "date":
        dates = local_dates(column)
        period = period or _fitting_period(dates)
        periods = dates.dt.to_period(_FREQUENCIES[period])
        empty = (periods.max() - periods.min()).n + 1 - periods.nunique() if periods.count() else 0
        return Key(column.name, "periods", period, _partial(dates, periods), empty), periods.dt.start_time
    if variable.kind in ("yes_no", "scale"):
        positions = np.nan_to_num(variable.numbers(column), nan=-1).astype(int)
        groups = pd.Categorical.from_codes(positions, labels(pd.Series(variable.levels)))
    elif variable.kind in ("number", "duration"):
        groups = _of_numbers(variable.numbers(column), variable.unit_of_numbers)
    elif isinstance(column.dtype, pd.CategoricalDtype):
        groups = pd.Categorical(column.cat.rename_categories(str))
    else:
        texts = labels(column).mask(column.isna())
        groups = pd.Categorical(texts, sorted(texts.dropna().unique(), key=natural_key))
    if groups.isna().any():
        groups = groups.set_categories(list(dict.fromkeys([*groups.categories, BLANK]))).fillna(BLANK)
    ordered = variable.kind not in ("category", "text") or isinstance(column.dtype, pd.CategoricalDtype)
    return Key(column.name, "ordered" if ordered else "levels"), pd.Series(groups, column.index)


def _of_numbers(values: np.ndarray, unit: str) -> pd.Categorical:
    distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    whole = np.array_equal(distinct, distinct.round())
    many = len(distinct) > (_MOST_WHOLE if whole else _MOST_MEASURED)
    # Codes, such as shops' numbers, all occur about equally often, and bands of them would mean nothing.
    if many and not (whole and _FEWEST_REPEATS <= counts.max() <= _EVEN * np.median(counts)):
        return banded(values, round_edges(values), unit)
    return pd.Categorical(values, distinct).rename_categories(lambda value: f"{value:.16g}")


def _fitting_period(dates: pd.Series) -> Period:
    """The shortest period that can be read on a chart, or a longer one that loses nothing."""
    distinct = dates.dropna().drop_duplicates()
    counts = {name: distinct.dt.to_period(frequency).nunique() for name, frequency in _FREQUENCIES.items()}
    most = next((count for count in counts.values() if count <= _MOST_PERIODS), counts["year"])
    fitting = [name for name, count in counts.items() if count == most]
    return fitting[-1] if most > 1 else "day"


def _partial(dates: pd.Series, periods: pd.Series) -> tuple[pd.Timestamp, ...]:
    """An end period is partial if it has fewer dates than the others, and room for more at its outer edge."""
    counts = dates.groupby(periods).nunique()
    if len(counts) < 2:
        return ()
    step = dates.dropna().drop_duplicates().sort_values().diff().median()
    usual = counts.iloc[1:-1].min() if len(counts) > 2 else 0.9 * counts.max()
    first, last = counts.index[0], counts.index[-1]
    room = {first: dates.min() - first.start_time >= 0.9 * step, last: last.end_time - dates.max() > step}
    return tuple(period.start_time for period in room if room[period] and counts[period] < usual)
