""" "X by Y": a sum, average, count or share for each group of rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

import numpy as np
import pandas as pd

from ...errors import InputError
from ...notes import Note, Weight
from ...stats.groups import group_codes
from ...tables.adding import Addends, addends, closing_rows, count_note, itemised, once_note
from ...tables.bands import banded, round_edges
from ...tables.cases import tidied
from ...tables.clues.counts import count_of
from ...tables.clues.measures import holders, measure_of, once_per
from ...tables.clues.units import unit_column
from ...tables.filters import labels
from ...tables.levels import natural_key
from ...tables.measures import Quantity, Ratio
from ...tables.roles import Roles
from ...tables.schema import Table, as_table
from ...tables.tidy import as_names, require_columns, require_unique_names
from ...tables.time.settings import Period
from ...tables.time.structure import structure_of
from ...tables.time.times import row_times
from ...tables.time.whole import is_covered
from ...tables.variables import LEVELLED, Variable, local_dates
from ...words import FRACTION, amount, counted, quoted
from .settings import MOST_KEYS, How, SummarySettings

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
    if periods.nunique() < 2:
        return ()
    ends = pd.PeriodIndex([periods.min(), periods.max()])
    covered = is_covered(pd.DatetimeIndex(dates), ends.start_time, ends.end_time.floor("us"))
    return tuple(ends.start_time[~covered])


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
    apart: str | None = None
    """The column of currencies or units, across which nothing is added or compared."""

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
    roles: Roles | None = None,
) -> Summary:
    """`value` for each group of `by`. Dates are gathered into periods, and many numbers into bands.

    A total and an average follow the column's measure, which `roles` may state.
    """
    settings = SummarySettings(value, as_names(by), how, period)
    require_unique_names(as_table(frame).frame)
    require_columns(as_table(frame).frame, settings.columns_used)
    table, told = tidied(frame, roles)
    notes = list(told)
    variable = None if value is None else table.schema[value]
    how, by = _how(variable, how), settings.by
    apart = unit_column(table, value) if value is not None and how != "count" else None
    if apart:
        by = tuple(dict.fromkeys((apart, *by)))[:MOST_KEYS] if apart not in by else by
        text = f"Amounts in different units are never added, so each {quoted(apart)} stands apart."
        notes.append(Note(text, "units", Weight.CONTEXT, [apart]))
    if value is not None and how in ("sum", "share") and (key := once_per(table, value)):
        table = itemised(table, value)
        notes.append(once_note(value, key))
    table = table.renumbered()
    found = [grouping(table.frame[name], table.schema[name], period) for name in by]
    keys = tuple(key for key, _ in found)
    groups = [column.rename(key.name) for key, column in found] or [pd.Series("All rows", table.frame.index)]
    parts = _addends(table, variable, how, notes)
    used = _used_rows(pd.Series(parts.amounts), table, value, groups, notes)
    every = used.copy()
    screened, wild = table.screened(() if how == "count" or parts.quantity.derived else as_names(value))
    if wild:
        used &= screened.frame[value].notna()

    figures = partial(_figures, table, parts, how)
    everyone = [pd.Series(0, table.frame.index)]
    values, overall = figures(used, groups), float(figures(used, everyone).iloc[0])
    if how == "share":
        values, overall = _shares(values, value), 100.0
    name, unit = _measure(variable, how, parts.quantity)
    if how == "sum" and unit in ("%", FRACTION) and not parts.quantity.derived:
        text = f"{quoted(value)} is in per cent, so its total means little. Take its average."
        notes.append(Note(text, "summed_rate", Weight.CAVEAT, as_names(value)))
    if variable and wild and wild[0].kind == "wild":
        notes.insert(0, _with_the_whole(wild[0], float(figures(every, everyone).iloc[0]), variable, how))
    if unit == FRACTION:
        values, overall, unit = 100 * values, 100 * overall, "%"
    counts = (
        pd.Series(1.0, used.index) if (count := count_of(table, value).column) is None else table.frame[count]
    )
    sizes = counts[used].groupby([column[used] for column in groups], observed=True).sum().round().astype(int)
    return Summary(
        values.rename(name), sizes, np.nan if apart else overall, unit, keys, how, tuple(notes), apart
    )


def _figures(
    table: Table, parts: Addends, how: How, used: pd.Series, groups: Sequence[pd.Series]
) -> pd.Series:
    amounts = pd.Series(parts.amounts)[used]
    weights = pd.Series(1.0 if parts.weights is None else parts.weights, used.index)[used]
    keys = [column[used] for column in groups]
    if how == "median":
        return (
            pd.DataFrame({"value": amounts / weights, "weight": weights})
            .groupby(keys, observed=True)
            .apply(_median)
        )
    if parts.quantity.over_time == "last" and (time := structure_of(table).time):
        times = row_times(table.frame, time)[0].factorize(sort=True)[0][used]
        periods = [key.to_numpy() for key in keys if key.dtype.kind == "M"] or [np.zeros(len(times))]
        amounts = amounts.where(closing_rows(times, holders(table)[used], group_codes(*periods)), 0.0)
    sums = amounts.groupby(keys, observed=True).sum()
    return sums / weights.groupby(keys, observed=True).sum() if parts.quantity.averaged else sums


def _median(rows: pd.DataFrame) -> float:
    """Halfway between the two middle cases."""
    rows = rows.dropna().sort_values("value")
    below = rows["weight"].cumsum().to_numpy()
    middle = [np.searchsorted(below, below[-1] / 2, side) for side in ("left", "right")] if len(rows) else []
    return float(rows["value"].iloc[np.minimum(middle, len(rows) - 1).astype(int)].mean())


def _with_the_whole(wild: Note, every: float, variable: Variable, how: How) -> Note:
    """A far value can be real, and a total without it is then wrong. So both figures are given."""
    how = "sum" if how == "share" else how
    figure = amount(every, variable.unit_of_numbers, 4)
    text = f"{wild} With every value, the overall {HOW_WORDS[how].lower()} would be {figure}."
    return Note(text, wild.kind, wild.weight, wild.columns)


def _how(variable: Variable | None, how: How) -> How:
    if variable is None:
        return how if how == "share" else "count"
    return "mean" if variable.kind == "yes_no" and how in ("share", "median") else how


def _addends(table: Table, variable: Variable | None, how: How, notes: list[Note]) -> Addends:
    """Whoever asks for a total has said that the column has one. Its measure says how that is made."""
    frame, name = table.frame, variable.name if variable else None
    if variable is None or how == "count":
        count = count_of(table, name).column
        notes += [count_note(table, count)] if count else []
        ones = np.nan_to_num(table.numbers(count)) if count else np.ones(len(frame))
        return Addends(
            Quantity(Variable(""), "sum"),
            ones if name is None else np.where(frame[name].isna(), np.nan, ones),
        )
    if variable.kind in _UNMEASURED:
        raise InputError(
            f"{quoted(name)} does not hold numbers, so it has no {HOW_WORDS[how].lower()}. "
            "Count the rows by it instead."
        )
    measure = measure_of(table, variable.name)
    if how in ("mean", "median"):
        parts = addends(table, variable.name, "mean")
    else:
        as_it_is = (
            not measure.is_open
            and measure.measure != "average"
            and (how == "sum" or not isinstance(measure.measure, Ratio))
        )
        parts = addends(table, variable.name, None if as_it_is else "sum")
    notes += parts.notes
    amounts = np.where(np.isinf(parts.amounts), np.nan, parts.amounts)
    if variable.kind == "scale":
        low, high, steps = variable.levels[0], variable.levels[-1], len(variable.levels)
        text = f"{quoted(name)} is counted from 1 for {quoted(low)} to {steps} for {quoted(high)}."
        notes.append(Note(text, "scale", Weight.CONTEXT, [variable.name]))
        count = count_of(table, name).column
        amounts = amounts + (table.numbers(count) if count else 1)
    if how == "median" and parts.quantity.derived:  # A median is of the rows as they stand.
        return Addends(replace(parts.quantity, derived=None), table.numbers(variable.name))
    return replace(parts, amounts=100 * amounts if variable.kind == "yes_no" and how == "mean" else amounts)


def _used_rows(
    numbers: pd.Series, table: Table, value: str | None, groups: list[pd.Series], notes: list[Note]
) -> pd.Series:
    used = pd.Series(True, numbers.index)
    # What a measure passes over, such as an order's further lines, is not lacking.
    written = (
        []
        if value is None or once_per(table, value)
        else [table.frame[value].replace([np.inf, -np.inf], np.nan)]
    )
    for column in (*written, *groups):
        if blank := int((used & column.isna()).sum()):
            text = f"Left out {blank:,} of {counted(len(used), 'row')}, where {quoted(column.name)} is blank."
            weight = Weight.CONTEXT if blank <= (1 - _NEARLY_ALL) * len(used) else Weight.CAVEAT
            notes.append(Note(text, "incomplete_rows", weight, [column.name]))
        used &= column.notna()
    used &= numbers.notna()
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


def _measure(variable: Variable | None, how: How, quantity: Quantity) -> tuple[str, str]:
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
    words = {"ratio": "Overall", "rise": "Rise in"}.get(quantity.derived or "", HOW_WORDS[how])
    return f"{'Latest' if quantity.over_time == 'last' else words} {name}", variable.unit_of_numbers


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
