"""Columns that are only the lever or the outcome again: a part, a factor, a stage or a second measure of
it."""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np
import pandas as pd

from ...notes import Note
from ...stats.arrays import some_rows
from ...stats.identities import MOST_COLUMNS
from ...tables.clues.identities import find_identities, products_in, total_columns
from ...tables.lexicon import mentions, name_words
from ...tables.roles import Roles
from ...tables.schema import Table
from ...tables.tidy import goes_with
from ...words import amount, quoted
from .values import has_levels, is_yes_no
from .wording import value_words

_MOST_ROWS = 100_000
_SAME_ORDER, _SAME_STEPS = 0.995, 0.8
_BEYOND_CHANCE = 1e-5
_STRAYS = 0.01
_FEWEST_ROWS = 30


def tied(table: Table, lever: str, outcome: str, roles: Roles, names: Sequence[str]) -> set[str]:
    table = table.rows(some_rows(len(table.frame), _MOST_ROWS)) if len(table.frame) > _MOST_ROWS else table
    frame, doses = table.frame, table.numbers(lever)
    origins = {table.schema[each].source or each for each in (lever, outcome)}
    found = {
        name
        for name in names
        if ((table.schema[name].source or name) in origins)
        or _restates(table, name, lever, doses, lever in roles.groups)
    }
    found.update(
        product for product, factors in products_in(frame, [lever, *names]).items() if lever in factors
    )
    # A weighted formula that holds the lever may be the true law, whose other terms must be held fixed.
    formulas = (
        note.columns for note in roles.suspects if note.kind == "restatement" and len(note.columns) > 1
    )
    found.update(chain(*(columns for columns in formulas if lever not in columns)))
    found.update(
        _by_arithmetic(
            frame[[lever, outcome, *names][:MOST_COLUMNS]]
            .select_dtypes("number", exclude="timedelta")
            .astype(float),
            lever,
            outcome,
        )
    )
    return found.intersection(names)


def shares_a_word(name: str, lever: str, levers: Sequence[str] = ()) -> bool:
    """One that none of the other `levers` has, as "Search clicks" does with "Search spend"."""
    others = {word for each in levers if each != lever for word in name_words(each).split()}
    return any(
        len(word) > 1 for word in set(name_words(name).split()) & set(name_words(lever).split()) - others
    )


def own_counts(table: Table, lever: str, names: Sequence[str]) -> list[str]:
    """A channel's clicks or impressions: named as its spending is, and rising and falling with that."""
    if table.schema[lever].kind != "number" or mentions(lever, "events"):
        return []
    doses = pd.Series(table.numbers(lever))
    counts = (name for name in names if mentions(name, "events") and shares_a_word(name, lever))
    return [name for name in counts if doses.diff().corr(pd.Series(table.numbers(name)).diff()) > _SAME_STEPS]


def _restates(table: Table, name: str, lever: str, doses: np.ndarray, is_group: bool) -> bool:
    if has_levels(table.schema[lever]) and (is_group or table.schema[name].levels):
        return goes_with(table.frame, name, lever)
    values = table.numbers(name)
    known = ~np.isnan(values + doses)
    values, doses = values[known], doses[known]
    if len(values) < _FEWEST_ROWS or not (np.ptp(values) and np.ptp(doses)):
        return False
    if has_levels(table.schema[lever]):  # The size of an incentive, which is 0 just where there is none.
        return any(np.array_equal(values == values.min(), doses == level) for level in np.unique(doses)[:12])
    # Two things that grow down the rows have one order too, but not the same steps.
    pair = pd.DataFrame({0: values, 1: doses})
    return bool(
        abs(pair.corr("spearman").iat[0, 1]) > _SAME_ORDER and abs(pair.diff().corr().iat[0, 1]) > _SAME_STEPS
    )


def _by_arithmetic(numbers: pd.DataFrame, lever: str, outcome: str) -> Iterator[str]:
    wholes = [(each.whole, each.parts) for each in find_identities(numbers)]
    for whole, parts in (*wholes, *total_columns(numbers).items()):
        if whole == lever or outcome in (whole, *parts):
            yield from (whole, *parts)
        elif lever in parts:
            yield whole


def stages(table: Table, outcome: str, names: Sequence[str]) -> set[str]:
    """Yes/no columns without which there is never any outcome, as a visit is a stage of a purchase."""
    results = table.numbers(outcome)
    if (table.schema[outcome].levels and not is_yes_no(table.schema[outcome])) or np.nanmin(results) != 0:
        return set()
    happened = results > 0
    found = set()
    for name in (name for name in names if is_yes_no(table.schema[name])):
        passed = table.numbers(name)[~np.isnan(results)] == 1
        events = happened[~np.isnan(results)]
        if (passed[events]).all() and passed.mean() ** events.sum() < _BEYOND_CHANCE:
            found.add(name)
    return found


def cut_off(table: Table, lever: str, names: Sequence[str]) -> list[Note]:
    """If a yes/no lever is given just on one side of a value of another column."""
    variable, doses = table.schema[lever], table.numbers(lever)
    for name in (name for name in names if is_yes_no(variable) and table.schema[name].kind == "number"):
        values = table.numbers(name)
        known = np.flatnonzero(~np.isnan(values + doses))
        known = known[np.argsort(values[known], kind="stable")]
        values, marks = values[known], doses[known]
        if len(known) < _FEWEST_ROWS or not 0 < marks.mean() < 1:
            continue
        for below in (0, 1):
            strays = np.cumsum(marks != below) + np.sum(marks == below) - np.cumsum(marks == below)
            strays = np.where(np.diff(values) > 0, strays[:-1], len(known))
            place = int(strays.argmin())
            spread = values[0] < values[place] and values[place + 1] < values[-1]
            if spread and strays[place] <= 2 * _STRAYS * min(marks.sum(), (1 - marks).sum()):
                edge = _round_between(values[place], values[place + 1])
                text = (
                    f"A cut-off in {quoted(name)} decides {quoted(lever)}: it is "
                    f"{value_words(variable, variable.levels[below])} below about "
                    f"{amount(edge, table.schema[name].unit, 6)}."
                )
                return [Note(text, "cut_off", columns=[name])]
    return []


def _round_between(low: float, high: float) -> float:
    middles = (round((low + high) / 2, decimals) for decimals in range(-9, 12))
    return next((each for each in middles if low < each <= high), high)
