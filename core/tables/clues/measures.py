"""Which measure a column has: as stated, as its values or its name settle it, or open."""

import re
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from ...stats.arrays import some_rows
from ...stats.groups import values_at
from ...stats.identities import MOST_COLUMNS, is_counter, ratios, rounding_error
from ...words import FRACTION
from ..lags import row_groups
from ..lexicon import ends_with, head_sense, is_called, mentions, name_words, pattern
from ..measures import Measure, Measured, OncePer, Plain, Quantity, Ratio
from ..schema import Table, fact
from ..tidy import is_identifier
from ..time.structure import is_list, is_whole, structure_of
from ..time.times import row_times
from ..variables import Variable
from .identities import total_columns

AMOUNTS = ("sales", "profit", "money", "quantity", "events", "count")
_AVERAGES = ("price", "reading", "temperature")
_MOST_RATIO_COLUMNS = 25
_MOST_KEYS = 12
_FEWEST_REPEATED_KEYS = 5
_STEADY_STEPS = 24
_MOSTLY = 0.85
_MOST_GROWTH = 5
"""Rises that grow faster than this, from the first half to the second, may be those of a price index."""
_FROM_THE_START = 0.15
"""A running total's first value is at most this share of its last, if the table has seen it begin."""


@fact
def measure_of(table: Table, name: str) -> Measured:
    variable = table.schema[name]
    if variable.transforms or variable.delay:
        return _of_derived(table, variable)
    if name in table.stated.measures:
        return Measured(table.stated.measures[name])
    if variable.kind not in ("number", "duration"):
        return Measured("average")
    said = named_measure(variable)
    found = _ratio(table, name) if said in (None, "average") else None
    if said == "average":
        return Measured(found or "average")
    if found and _is_a_rate(table, name, found):
        return Measured(found)
    if key := once_per(table, name):
        return Measured(OncePer(key))
    if running_sum_of(table, name):
        return Measured("running")
    if said in ("level", "running"):
        return Measured(said)
    if counter := _of_a_counter(table, name, said):
        return counter
    # Deaths of 0.02 are a rate. Things that are counted come whole.
    if (
        said == "amount"
        and head_sense(name, *AMOUNTS) in ("events", "count")
        and _are_fractions(table.numbers(name))
    ):
        said = None
    if said == "amount" or name in table.declared.summed or _is_summed(table, name):
        return Measured("amount")
    fractions = _are_fractions(table.numbers(name))
    levels: tuple[Measure, ...] = ("level",) if structure_of(table).time and not is_list(table) else ()
    return Measured(
        "average" if fractions else "amount", ("amount", *levels, "average", *filter(None, [found]))
    )


def _are_fractions(values: np.ndarray) -> bool:
    return bool(not (np.abs(values) > 1).any() and (values % 1 > 0).any())


def named_measure(variable: Variable) -> Plain | None:
    """What its unit or its name says, if that has a single meaning."""
    name, unit = variable.name, variable.unit
    if mentions(name, "running"):
        return "running"
    # Sales per day add up over the days.
    words = re.sub(
        rf"{pattern('per').pattern} {pattern('year', 'quarter', 'month', 'week', 'day').pattern}",
        "",
        name_words(name),
    )
    if (
        unit in ("%", "‰", FRACTION)
        or "°" in unit
        or "/" in unit
        or mentions(words, "rate", "mean")
        or re.search(rf"{pattern('per').pattern} \w", words)
    ):
        return "average"
    head = head_sense(name, "level", "unclear", *AMOUNTS, *_AVERAGES)
    if head == "unclear" or is_called(words.partition(" ")[0], "date", "year", "month", "day"):
        return None
    if mentions(name, "level") and head not in _AVERAGES:
        flow = mentions(name, "new", "change")
        return "amount" if flow else "level" if head in ("level", "count", "quantity") else None
    if head in _AVERAGES:
        # "Total price" is an amount, and "Total score" is not.
        return ("amount" if head == "price" else None) if mentions(name, "total") else "average"
    if (
        head == "money"
        and not (ends_with(name, "money", "total") or mentions(name, "sum of money"))
        and not re.search(" (?:of|in|for) ", words)
    ):
        return None  # A further word often makes it a cost per something.
    return "amount" if head or is_called(name, "total") else None


def named_quantity(variable: Variable) -> Quantity:
    """For a series of which only the name is known, and whose values are taken as they stand."""
    said = "average" if "log" in variable.transforms else named_measure(variable)
    over_time: dict[Plain | None, Any] = {"average": "mean", "level": "last", "running": "last"}
    return Quantity(variable, over_time.get(said, "sum"), settled=said is not None)


def _of_derived(table: Table, variable: Variable) -> Measured:
    """A change adds up over time, unless it is that of an average. No log adds up."""
    source = str(variable.source)
    measure = table.stated.measures.get(source) or named_measure(Variable(source, unit=variable.unit))
    if {"log", "centre"} & set(variable.transforms) or measure == "average" or isinstance(measure, Ratio):
        return Measured("average")
    if measure is None:
        return Measured("amount", ("amount", "average"))
    return Measured("amount" if variable.transforms else measure)


@fact
def _numbers(table: Table) -> pd.DataFrame:
    """Some rows of the columns that arithmetic could join. A wide table's columns are series."""
    frame = table.frame.iloc[some_rows(len(table.frame), 200)].select_dtypes("number", exclude="timedelta")
    if frame.shape[1] > MOST_COLUMNS:
        return frame.iloc[:, :0]
    frame = frame.astype(float).replace([np.inf, -np.inf], np.nan)
    return frame.loc[:, frame.nunique() > 2]


@fact
def _ratio(table: Table, name: str) -> Ratio | None:
    numbers = _numbers(table)
    if name not in numbers:
        return None
    parts = [each for each in numbers if each != name and named_measure(table.schema[each]) != "average"]
    parts = parts[:_MOST_RATIO_COLUMNS]
    pairs = ratios(numbers[name].to_numpy(), numbers[parts].to_numpy()) if len(parts) > 1 else iter(())
    return next((Ratio(parts[above], parts[below]) for above, below in pairs), None)


def _is_a_rate(table: Table, name: str, found: Ratio) -> bool:
    """Of a column without a telling name. A quantity is a revenue over a price too, but it is whole."""
    column, below = table.frame[name], table.frame[found.below]
    return not is_whole(column) and (is_whole(below) or named_measure(table.schema[found.below]) == "amount")


def _is_summed(table: Table, name: str) -> bool:
    """Whether the table itself adds it: into a total, or as a part of a ratio over separate cases."""
    numbers = _numbers(table)
    if name not in numbers:
        return False
    for total, parts in _totals(table).items():
        said = {named_measure(table.schema[each]) for each in (total, *parts)} - {None}
        if name in (total, *parts) and said == {"amount"}:
            return True
    if not is_list(table):
        return False
    rates = ((each, _ratio(table, each)) for each in numbers if not is_whole(table.frame[each]))
    return any(
        found and name in (found.above, found.below) and _is_a_rate(table, each, found)
        for each, found in rates
    )


@fact
def _totals(table: Table) -> dict[str, tuple[str, ...]]:
    return total_columns(_numbers(table))


@fact
def occasions(table: Table) -> tuple[str, ...]:
    """The labels, such as an order's number, whose few rows are the lines of one occasion."""
    frame = table.frame.head(20_000)
    labels = [
        name
        for name in frame.columns[:MOST_COLUMNS]
        if frame[name].dtype.kind == "O"
        or is_identifier(frame[name], by_name=True)
        or ends_with(name, "number")
    ]
    labels = [
        name
        for name in labels
        if len(frame) / 50 <= frame[name].nunique() <= frame[name].count() - _FEWEST_REPEATED_KEYS
    ]
    if not labels:
        return ()
    if time := list(structure_of(table).time):
        # A customer's fee is the same on every row too, but it is paid each time.
        dated = [name for name in labels if name not in time and _fixed_within(frame, time[0], name)]
        return tuple(dated[:_MOST_KEYS]) if is_list(table) else ()
    return tuple(name for name in labels if mentions(name, "order"))


def _fixed_within(frame: pd.DataFrame, name: str, key: str) -> bool:
    """Whether, beyond chance, no key has two values. Blanks on its further rows are allowed."""
    keyed = frame[name].groupby(frame[key])
    several = keyed.size() > 1
    distinct = keyed.nunique()[several]
    varied = frame[name].value_counts(normalize=True).max() < 0.8
    return bool(varied and (distinct > 0).sum() >= _FEWEST_REPEATED_KEYS and (distinct > 1).mean() <= 0.01)


def once_per(table: Table, name: str) -> str | None:
    """The key, if that is the column's measure. It is quicker to find than the others."""
    if stated := table.stated.measures.get(name):
        return stated.key if isinstance(stated, OncePer) else None
    variable, frame = table.schema[name], table.frame.head(20_000)
    if variable.kind != "number" or variable.transforms or named_measure(variable) not in ("amount", None):
        return None
    return next((key for key in occasions(table) if key != name and _fixed_within(frame, name, key)), None)


@fact
def running_sum_of(table: Table, name: str) -> str | None:
    """The column that this one adds up from row to row, as a balance does its amounts."""
    numbers, said = _numbers(table), named_measure(table.schema[name])
    # From period to period, any level is the running sum of its own changes.
    listed = name in numbers and (said == "running" or is_list(table))
    sources = [
        each for each in numbers if each != name and (listed or named_measure(table.schema[each]) == "amount")
    ]
    if name not in numbers or not sources or (said == "level" and not listed):
        return None
    frame = table.frame.head(2000)
    column, others = frame[name].astype(float), frame[sources].astype(float)
    slack = 3 * rounding_error(column.to_numpy()) * (not is_whole(column)) + 1e-9
    labels = [each for each in frame.columns[:MOST_COLUMNS] if frame[each].dtype.kind == "O"][:_MOST_KEYS]
    for keys, step in product((np.zeros(len(frame)), *(frame[each] for each in labels)), (1, -1)):
        rise = column.groupby(keys).diff(step)
        telling = rise.notna() & (rise != 0)
        agreeing = (others[telling].sub(rise[telling], axis="index").abs() <= slack).mean()
        if telling.sum() >= max(10, len(frame) / 4) and agreeing.max() >= _MOSTLY:
            return None if mentions(agreeing.idxmax(), "change") else agreeing.idxmax()
    return None


@fact
def previous_rows(table: Table) -> np.ndarray:
    """For each row, the one before it in its series, or -1."""
    frame, found = table.frame, structure_of(table)
    times = row_times(frame, found.time)[0].factorize(sort=True)[0]
    series = np.where(times < 0, -1, holders(table))
    order = np.lexsort((times, series))
    before = np.full(len(frame), -1)
    follows = (np.diff(series[order]) == 0) & (series[order][1:] >= 0)
    before[order[1:][follows]] = order[:-1][follows]
    return before


@fact
def holders(table: Table) -> np.ndarray:
    """For each row, the number of the series, such as a site, whose level or running total it gives."""
    stated = [name for name in table.stated.groups if name in table.frame]
    return row_groups(table.frame, structure_of(table).groups or stated)


def _of_a_counter(table: Table, name: str, said: Plain | None) -> Measured | None:
    """A population that only grows looks like a running total, unless the table has seen that begin."""
    if not structure_of(table).time or ends_with(name, "number"):
        return None
    values, before = table.numbers(name), previous_rows(table)
    steps = values - values_at(values, before)
    if (steps < 0).any():
        return None
    order = np.lexsort((values, holders(table)))
    if not is_counter(steps[order]):
        return None
    ends = pd.Series(values).groupby(holders(table)).agg(["min", "max"]).sum()
    long = np.isfinite(steps).sum() >= _STEADY_STEPS
    early, late = (part.mean() for part in np.array_split(steps[order][np.isfinite(steps[order])], 2))
    steady = late <= _MOST_GROWTH * early
    if 0 <= ends["min"] <= _FROM_THE_START * ends["max"] and steady and (long or said is None):
        return Measured("running")
    return Measured("level", ("amount", "level", "average", "running")) if long or said is None else None
