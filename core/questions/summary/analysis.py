""" "X by Y": a sum, average, count or share for each group of rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd

from ...errors import InputError
from ...notes import Note, Weight
from ...tables.bands import banded, round_edges
from ...tables.filters import labels
from ...tables.levels import natural_key
from ...tables.roles import Roles
from ...tables.schema import Table, as_table
from ...tables.tidy import as_names, require_columns, require_unique_names
from ...tables.time.settings import Period
from ...tables.variables import LEVELLED, Variable, local_dates
from ...words import FRACTION, amount, counted, quoted
from .settings import How, SummarySettings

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

HOW_WORDS: dict[How, str] = {
    "sum": "Total",
    "mean": "Average",
    "median": "Median",
    "count": "Count",
    "share": "Share",
}
_UNMEASURED = ("category", "date", "text")
_NEARLY_ALL = 0.9
_MOST_BARS = 30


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


@dataclass(frozen=True, eq=False)
class Summary:
    values: pd.Series
    """The figure for each group, named for what it is. A share is in per cent."""
    rows: pd.Series
    """How many rows each figure rests on."""
    overall: float
    """The same figure for all the rows together."""
    unit: str
    keys: tuple[Key, ...]
    how: How
    """What was worked out. The share of a yes/no column is its "mean"."""
    notes: tuple[Note, ...]

    @property
    def heading(self) -> str:
        """What the figures are, for a column or an axis."""
        name = str(self.values.name).replace("“", "").replace("”", "")
        return f"{name} ({self.unit})" if self.unit else name

    @property
    def table(self) -> pd.DataFrame:
        """A row for each group: its labels, its figure, and its number of rows."""
        table = pd.DataFrame({self.heading: self.values})
        if self.how != "count":
            table["Rows"] = self.rows
        while not table.columns.intersection(table.index.names).empty:
            table = table.add_suffix(" (summary)")
        return table.reset_index(drop=not self.keys)


def summarise(
    frame: pd.DataFrame | Table,
    value: str | None = None,
    by: str | Sequence[str] = (),
    *,
    how: How = "mean",
    period: Period | None = None,
) -> Summary:
    """`value` for each group of `by`. Dates are gathered into periods, and many numbers into bands."""
    settings = SummarySettings(value, as_names(by), how, period)
    table = as_table(frame)
    require_unique_names(table.frame)
    require_columns(table.frame, settings.columns_used)
    table = table.select(settings.columns_used).renumbered()
    frame = table.frame
    variable = None if value is None else table.schema[value]
    how = _how(variable, how)
    notes: list[Note] = []
    numbers = _numbers(frame, variable, how, notes)
    screened, wild = table.screened(() if how == "count" else as_names(value))
    found = [grouping(frame[name], table.schema[name], period) for name in settings.by]
    keys = tuple(key for key, _ in found)
    groups = [column.rename(key.name) for key, column in found] or [pd.Series("All rows", frame.index)]
    used = _used_rows(numbers, value, groups, notes)
    every = numbers[used]
    if wild:
        used &= screened.frame[value].notna()
    numbers = numbers[used]
    grouped = numbers.groupby([column[used] for column in groups], observed=True)
    if how == "share":
        values, overall = _shares(grouped.sum(), value), 100.0
    else:
        values, overall = grouped.agg(how), float(numbers.agg(how))
    name, unit = _measure(variable, how)
    if how == "sum" and unit in ("%", FRACTION):
        text = f"{quoted(value)} is in per cent, so its total means little. Take its average."
        notes.append(Note(text, "summed_rate", Weight.CAVEAT, as_names(value)))
    if variable and wild:
        notes.insert(0, _with_the_whole(wild[0], every, variable, how))
    if unit == FRACTION:
        values, overall, unit = 100 * values, 100 * overall, "%"
    return Summary(values.rename(name), grouped.size(), overall, unit, keys, how, tuple(notes))


def _with_the_whole(wild: Note, every: pd.Series, variable: Variable, how: How) -> Note:
    """A far value can be real, and a total without it is then wrong. So both figures are given."""
    how = "sum" if how == "share" else how
    figure = amount(float(every.agg(how)), variable.unit_of_numbers, 4)
    text = f"{wild} With every value, the overall {HOW_WORDS[how].lower()} would be {figure}."
    return Note(text, wild.kind, wild.weight, wild.columns)


def _how(variable: Variable | None, how: How) -> How:
    if variable is None:
        return how if how == "share" else "count"
    return "mean" if variable.kind == "yes_no" and how in ("share", "median") else how


def _numbers(frame: pd.DataFrame, variable: Variable | None, how: How, notes: list[Note]) -> pd.Series:
    if variable is None:
        return pd.Series(1.0, frame.index)
    column = frame[variable.name]
    if how == "count":
        return pd.Series(1.0, frame.index).where(column.notna())
    if variable.kind in _UNMEASURED:
        raise InputError(
            f"{quoted(variable.name)} does not hold numbers, so it has no {HOW_WORDS[how].lower()}. "
            "Count the rows by it instead."
        )
    numbers = pd.Series(variable.numbers(column)).replace([np.inf, -np.inf], np.nan)
    if variable.kind == "scale":
        low, high, steps = variable.levels[0], variable.levels[-1], len(variable.levels)
        text = f"{quoted(variable.name)} is counted from 1 for {quoted(low)} to {steps} for {quoted(high)}."
        notes.append(Note(text, "scale", Weight.CONTEXT, [variable.name]))
        return numbers + 1
    return 100 * numbers if variable.kind == "yes_no" and how == "mean" else numbers


def _used_rows(
    numbers: pd.Series, value: str | None, groups: list[pd.Series], notes: list[Note]
) -> pd.Series:
    used = pd.Series(True, numbers.index)
    for column in (numbers.rename(value), *groups):
        if blank := int((used & column.isna()).sum()):
            text = f"Left out {blank:,} of {counted(len(used), 'row')}, where {quoted(column.name)} is blank."
            weight = Weight.CONTEXT if blank <= (1 - _NEARLY_ALL) * len(used) else Weight.CAVEAT
            notes.append(Note(text, "incomplete_rows", weight, [column.name]))
        used &= column.notna()
    if not used.any():
        raise InputError("No row has a value in all of these columns. Choose others.")
    return used


def _shares(totals: pd.Series, value: str | None) -> pd.Series:
    if (totals < 0).any() or not totals.any():
        raise InputError(
            f"Shares need amounts above zero, and {quoted(value)} does not add up to one in every group. "
            "Take its total instead."
        )
    whole = totals.groupby(level=0).transform("sum") if totals.index.nlevels > 1 else totals.sum()
    return (100 * totals / whole).fillna(0.0)


def _measure(variable: Variable | None, how: How) -> tuple[str, str]:
    """What the figures are called, and their unit."""
    if variable is None:
        return ("Share of rows", "%") if how == "share" else ("Number of rows", "")
    name = quoted(variable.name)
    if how == "count":
        return f"Number of rows with {name}", ""
    if variable.kind == "yes_no":
        where = f"rows where {name} is {variable.levels[1]}"
        return (f"Share of {where}", "%") if how == "mean" else (f"Number of {where}", "")
    if how == "share":
        return f"Share of {name}", "%"
    return f"{HOW_WORDS[how]} {name}", variable.unit_of_numbers


def measured_columns(table: Table) -> list[str]:
    """The columns that have an average."""
    return [name for name, variable in table.schema.items() if variable.kind not in _UNMEASURED]


def propose_summary(table: Table, roles: Roles) -> SummarySettings:
    """The outcome's average by the groups, or else by time, or else by the first column with a few levels."""
    outcome = roles.outcome
    kind = None if outcome is None else table.schema[outcome].kind
    if outcome is not None and kind in _UNMEASURED:
        return SummarySettings(by=(outcome,), how="count")
    settings = SummarySettings(
        outcome, how="count" if outcome is None else "share" if kind == "yes_no" else "mean"
    )
    inputs = roles.inputs(table.frame)[:100]
    variables = (table.schema[name] for name in inputs)
    levelled = [each.name for each in variables if each.kind in LEVELLED and len(each.levels) <= _MOST_BARS]
    return replace(settings, by=(*roles.groups, *roles.time_columns, *levelled, *inputs)[:1])
