"""A column's rows, made ready to be combined by its measure. Every sum and average starts from these."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
import pandas as pd

from ..errors import InputError
from ..notes import Note, Weight
from ..stats.arrays import ratio
from ..stats.groups import values_at
from ..stats.identities import NEARLY_ALL, ratio_form
from ..stats.outliers import is_missing_code
from ..words import number, quoted
from .clues.counts import count_of
from .clues.measures import measure_of, previous_rows, running_sum_of
from .measures import Measured, OncePer, Quantity, Ratio
from .schema import Table, code_note, fact
from .tidy import require_columns
from .time.settings import Combine

REST, WHOLE = "(rest of the order)", "(whole order)"
"""The labels of what belongs to none of an order's lines."""
_RESTART = 0.5
"""A running total that falls below this share of its last value has started again, as at a year's end."""


@dataclass(frozen=True, eq=False)
class Addends:
    """The figure for any rows is the sum of their amounts, over that of their weights if it is an average.

    For a level, only `closing_rows` count.
    """

    quantity: Quantity
    amounts: np.ndarray
    """NaN where unknown."""
    weights: np.ndarray | None = None
    """None where each row of an average counts once."""
    notes: tuple[Note, ...] = ()


def addends(table: Table, name: str, combine: Combine | None = None) -> Addends:
    """`combine` overrules the measure, but a key still counts once, and a ratio's average is still
    weighted."""
    variable, found = table.schema[name], measure_of(table, name)
    values, notes = _known_values(table, name)
    measure = found.measure
    variable = replace(variable, kind="number", levels=(), either_way=False, unit=variable.unit_of_numbers)
    quantity = Quantity(variable, "sum", settled=bool(combine) or not found.is_open)
    if isinstance(measure, Ratio) and combine != "sum":
        amounts, weights = _of_ratio(table, name, measure)
        return Addends(replace(quantity, over_time="mean", derived="ratio"), amounts, weights, notes)
    if isinstance(measure, OncePer):
        values = np.where(
            first_of_key(table, name, measure.key), values, np.nan if combine == "mean" else 0.0
        )
        notes += (once_note(name, measure.key),)
    elif measure == "running" and combine != "mean":
        values, quantity = _rises(table, name, values), replace(quantity, derived="rise")
    counts = None
    if count := count_of(table, name).column:
        counts = np.nan_to_num(table.numbers(count))
        values = per_case(values, counts, found) * counts
        notes += (count_note(table, count),)
    if combine == "mean" or (measure == "average" and not combine):
        return Addends(replace(quantity, over_time="mean"), values, counts, notes)
    return Addends(
        replace(quantity, over_time="last" if measure == "level" and not combine else "sum"),
        values,
        None,
        notes,
    )


def per_case(values: np.ndarray, counts: np.ndarray, found: Measured) -> np.ndarray:
    """An amount that is steadier when divided by its row's count is that of all its cases together."""
    each = ratio(values, counts)
    both = pd.DataFrame({"row": values, "case": each}).dropna()
    spread = both.std() / both.abs().mean()
    return (
        each
        if found in (Measured("amount"), Measured("level")) and spread["case"] < spread["row"]
        else values
    )


def once_note(name: str, key: str) -> Note:
    return Note(f"{quoted(name)} counts once for each {quoted(key)}.", "once", Weight.CONTEXT, [name])


def count_note(table: Table, count: str) -> Note:
    counts = table.numbers(count)
    if table.schema[count].kind != "number" or (counts < 0).any() or not 0 < np.nansum(counts) < np.inf:
        raise InputError(f"{quoted(count)} must hold counts of zero or more, to say how many cases a row is.")
    text = (
        f"Each row stands for as many cases as its {quoted(count)} says: {number(np.nansum(counts))} in all."
    )
    return Note(text, "count", Weight.CONTEXT, [count])


def _known_values(table: Table, name: str) -> tuple[np.ndarray, tuple[Note, ...]]:
    values = table.numbers(name)
    if table.schema[name].keep_outliers or not (coded := is_missing_code(values)).any():
        return values, ()
    return np.where(coded, np.nan, values), (code_note(name, values[coded]),)


def _of_ratio(table: Table, name: str, measure: Ratio) -> tuple[np.ndarray, np.ndarray]:
    """From the two columns themselves, since the ratio is often rounded, and blank where it has no
    divisor."""
    require_columns(table.frame, [measure.above, measure.below])
    above, below = table.numbers(measure.above), table.numbers(measure.below)
    offset, factor = ratio_form(table.numbers(name), above, below)
    return offset * below + factor * above, np.nan_to_num(below)


def first_of_key(table: Table, name: str, key: str) -> np.ndarray:
    """The row that speaks for its key: the first with a value. A row without a key speaks for itself."""
    require_columns(table.frame, [key])
    keys = table.frame[key]
    return (
        (~keys.mask(table.frame[name].isna()).duplicated() & table.frame[name].notna()) | keys.isna()
    ).to_numpy()


def _rises(table: Table, name: str, values: np.ndarray) -> np.ndarray:
    if source := running_sum_of(table, name):
        return table.numbers(source)
    before = previous_rows(table)
    # After a blank, the rise is since the last value.
    while (blank := (before >= 0) & np.isnan(values[before]) & ~np.isnan(values)).any():
        before = np.where(blank, previous_rows(table)[before], before)
    rises = values - values_at(values, before)
    # Where the table has seen it begin, the first value is a rise too.
    begun = (before < 0) & (np.abs(values) <= 2 * np.fmax.reduce(np.abs(rises), initial=0))
    rises = np.where(begun, values, rises)
    restarts = values < _RESTART * values_at(values, before)
    return np.where(restarts, values, rises) if (restarts == (rises < 0)).all() else rises


def closing_rows(times: np.ndarray, holders: np.ndarray, periods: np.ndarray) -> np.ndarray:
    """A mask of the rows that give a level at its period's end: the last of each holder that is still there.

    `times` are numbers, and a row with a negative period is in none.
    """
    rows = pd.DataFrame({"time": times, "holder": holders, "period": periods}).sort_values(
        "time", kind="stable"
    )
    by_holder = rows.groupby("holder")["time"]
    usual_gap = by_holder.diff().groupby(rows["holder"]).transform("max").fillna(0)
    end = rows.groupby("period")["time"].transform("max")
    silence = end - by_holder.transform("max")
    last = ~rows.duplicated(["holder", "period"], keep="last") & (rows["period"] >= 0)
    return (last & ((silence <= 0) | (silence < usual_gap))).sort_index().to_numpy()


def in_own_units(table: Table, names: Sequence[str]) -> tuple[Table, list[str], list[Note]]:
    """With the logs among these columns undone, their names then, and a note on each."""
    names, notes = list(names), []
    for place, name in enumerate(names):
        variable = table.declared.variables.get(name)
        if variable and variable.source and variable.transforms == ("log",) and not variable.delay:
            names[place] = own = variable.source
            table = table.assign({own: np.exp(table.numbers(name))})
            table = table.declare([replace(variable, name=own, source=None, transforms=())])
            text = f"{quoted(own)} is given in its own units, not as a log."
            notes.append(Note(text, "log_undone", Weight.CONTEXT, [name]))
    return table, names, notes


@fact
def itemised(table: Table, name: str) -> Table:
    """The table with a `OncePer` column as a plain amount, which any column can split without a false share.

    An order's total does not belong to the product on its first line. Each line gets its own amount, if the
    table shows that, and what is left, such as the tax, goes on a further row that has no product.
    """
    measure = measure_of(table, name).measure
    if not isinstance(measure, OncePer):
        return table
    frame, key = table.frame, measure.key
    first = first_of_key(table, name, key)
    orders = np.where(frame[key].isna(), -1 - np.arange(len(frame)), frame[key].factorize()[0])
    varying = frame.columns[frame.groupby(orders).nunique().max() > 1]
    # Such an export also writes an order's other columns on its first line only.
    shared = frame.columns.difference(varying, sort=False)
    frame = frame.assign(
        **{
            str(each): frame[each].groupby(orders).transform("first")
            for each in shared
            if frame[each].hasnans
        }
    )
    lines = _line_amounts(table, name, orders, varying)
    rest = table.numbers(name) - pd.Series(lines).groupby(orders).transform("sum").to_numpy()
    whole = frame[first].copy()
    for each in varying:
        worded = frame[each].dtype.kind == "O"
        whole[each] = (REST if lines.any() else WHOLE) if worded else np.nan
    whole[name] = rest[first].round(8)
    parts = [frame.assign(**{name: lines}), whole[whole[name] != 0]] if lines.any() else [whole]
    kept = Table(pd.concat(parts, ignore_index=True), table.declared)
    return kept.stating(
        replace(table.stated, measures={**table.stated.measures, name: "amount"}, repeats="real")
    )


def _line_amounts(table: Table, name: str, orders: np.ndarray, varying: pd.Index) -> np.ndarray:
    """A column, or the product of two, whose sum over each order is one of the order's own columns. Or
    zeros."""
    numbers = table.frame.select_dtypes("number", exclude="timedelta").astype(float).reset_index(drop=True)
    own = numbers.columns.intersection(varying)[:8]
    wholes = (
        numbers.drop(columns=varying.drop(name, errors="ignore"), errors="ignore").groupby(orders).first()
    )
    # The lines make up a subtotal, and so most of the total. They are no part of the tax.
    near = wholes.columns[wholes.sum().between(0.5 * wholes[name].sum(), 1.5 * wholes[name].sum())]
    for factors in (*combinations(own, 2), *combinations(own, 1)):
        lines = numbers[list(factors)].prod(axis="columns", skipna=False).fillna(0.0)
        misses = wholes[near].sub(lines.groupby(orders).sum(), axis="index").abs()
        if ((misses <= 0.011 + 1e-3 * wholes[near].abs()).mean() >= NEARLY_ALL).any():
            return lines.to_numpy()
    return np.zeros(len(numbers))
