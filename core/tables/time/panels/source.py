"""A table's rows, each with its time, its series and what it adds: what a panel and a change are made of."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ....errors import InputError
from ....notes import Note, Weight, as_note
from ....stats.groups import first_rows
from ....words import named
from ...adding import Addends, addends, in_own_units, itemised, once_note
from ...cases import name_rows
from ...clues.identities import total_columns
from ...clues.measures import holders, once_per, previous_rows
from ...clues.units import unit_column
from ...lexicon import mentions
from ...schema import Table
from ..settings import PanelSettings
from ..structure import is_list, lists_events
from ..times import row_times
from .panel import Key
from .proposal import value_columns
from .rows import Rows, require_recurring_keys

BLANK = "(blank)"
_A_SERIES_OF_ITS_OWN = 0.02
"""With so large a share of the rows, a blank label is no slip, but means "none of the others"."""


@dataclass(frozen=True, eq=False)
class Arranged:
    table: Table
    """It has a row for each of `rows`."""
    settings: PanelSettings
    """With the columns of values as `table` names them, and any column of units among the series."""
    rows: Rows
    keys: list[Key]
    addends: list[Addends]
    notes: list[Note]


def arranged_rows(table: Table, settings: PanelSettings, *, every_row: bool = False) -> Arranged:
    """Without `every_row`, the few rows that belong to no series are left out."""
    time, series = settings.time or (), settings.series
    names, notes = _value_names(table.frame, settings)
    if not table.stated.time and time:
        table = table.stating(replace(table.stated, time=time, groups=series))
    table, names, on_logs = in_own_units(table, names)
    notes += on_logs
    labels = dict.fromkeys(label for name in names if (label := unit_column(table, name)))
    if added := tuple(label for label in labels if label not in series):
        series += added
        text = f"Amounts in different units are never added, so each {named(added)} stands apart."
        notes.append(Note(text, "units", Weight.CONTEXT, added))
    if len(names) == 1 and settings.combine != "mean" and (key := once_per(table, names[0])):
        table = itemised(table, names[0])
        notes.append(once_note(names[0], key))
    times, time_notes = row_times(table.frame, time)
    notes += map(as_note, time_notes)
    if series:
        require_recurring_keys(table.frame, series, times)
        table = _relabelled(table, times, series, notes)
    parts = [addends(table, name, settings.combine) for name in names]
    groups, keys = _groups(table.frame, series)
    rows = Rows(times, np.column_stack([each.amounts for each in parts]), groups, len(keys))
    if any(each.weights is not None for each in parts):
        weights = [np.ones(len(times)) if each.weights is None else each.weights for each in parts]
        rows = replace(rows, weights=np.column_stack(weights))
    if any(each.quantity.over_time == "last" for each in parts):
        rows = replace(rows, holders=holders(table))
    notes += dict.fromkeys(note for each in parts for note in each.notes)
    # A running total's first row has no rise, and is no gap either.
    unused = (
        (previous_rows(table) < 0) & np.isnan(rows.numbers).all(axis=1)
        if any(each.quantity.derived == "rise" for each in parts)
        else np.zeros(len(times), bool)
    )
    blank = table.frame[list(series)].isna().any(axis="columns").to_numpy()
    lost = blank & ~np.isnan(rows.numbers).all(axis=1)
    if not every_row and 0 < lost.sum() <= max(2, _A_SERIES_OF_ITS_OWN * len(blank)) < len(blank):
        text = f"Left out {name_rows(table, np.flatnonzero(lost))} with no {named(series, joiner='or')}."
        notes.append(Note(text, "blank_labels", Weight.CONTEXT, series))
        unused |= blank
    unused |= blank & ~lost
    rows = replace(rows, listed=is_list(table) and lists_events(table.frame, time, series))
    if unused.any() and not unused.all():
        table = table.rows(~unused)
        groups, keys = _groups(table.frame, series)
        rows = replace(rows.kept(~unused), groups=groups, group_count=len(keys))
    return Arranged(table, replace(settings, series=series, value=tuple(names)), rows, keys, parts, notes)


def _groups(frame: pd.DataFrame, series: Sequence[str]) -> tuple[np.ndarray, list[Key]]:
    return group_keys(frame, series) if series else (np.zeros(len(frame), np.int64), [()])


def _value_names(frame: pd.DataFrame, settings: PanelSettings) -> tuple[list[str], list[Note]]:
    taken = (*(settings.time or ()), *settings.series)
    names, notes = list(settings.value or value_columns(frame, taken)), []
    require_numbers(frame, names)
    if settings.value:
        return names, []
    if len(unused := frame.columns.difference([*names, *taken], sort=False)):
        notes.append(Note(f"Not used as series: {named(unused)}.", "unused", columns=unused))
    # A sum of other columns under another name, such as revenue beside cost and profit, stays a series.
    likely = [name for name in names if mentions(name, "total", "total row") and not settings.series]
    if totals := [name for name in total_columns(frame[names]) if name in likely] if likely else []:
        text = f"Left out {named(totals)}, for only adding up other columns."
        notes.append(Note(text, "total_column", Weight.CONTEXT, totals))
    return [name for name in names if name not in totals], notes


def _relabelled(table: Table, times: pd.Index, series: Sequence[str], notes: list[Note]) -> Table:
    """A row without a label belongs to the one series that lacks a row at its time, if there is just one."""
    labels = table.frame[list(series)].reset_index(drop=True)
    blank = labels.isna().any(axis="columns").to_numpy()
    if not 0 < blank.sum() <= 200 or labels[~blank].assign(**{"": times[~blank]}).duplicated().any():
        return table
    known, found = labels[~blank].set_axis(times[~blank]), {}
    distinct = times.dropna().unique().sort_values()
    for row in np.flatnonzero(blank & times.notna()):
        place = distinct.get_loc(times[row])
        around = known[known.index.isin(distinct[max(place - 1, 0) : place + 2])].drop_duplicates()
        lacking = around[
            ~pd.MultiIndex.from_frame(around).isin(pd.MultiIndex.from_frame(known[known.index == times[row]]))
        ]
        own = labels.iloc[row].dropna()
        lacking = lacking[(lacking[own.index] == own).all(axis="columns")]
        if len(lacking) == 1 and np.sum(blank & (times == times[row])) == 1:
            found[row] = lacking.iloc[0]
    if not found:
        return table
    labels = labels.fillna(pd.DataFrame(found).T)
    text = (
        f"Took {name_rows(table, np.array([*found]))} with no {named(series, joiner='or')} for the one "
        "that was missing then."
    )
    notes.append(Note(text, "relabelled", Weight.CONTEXT, series))
    return table.assign({name: labels[name].array for name in series})


def require_numbers(frame: pd.DataFrame, names: Sequence[str]) -> None:
    if words := [name for name in names if not pd.api.types.is_numeric_dtype(frame[name])]:
        raise InputError(
            f"{named(words)} must hold numbers to be a series. Choose another column, or set its type to "
            "number on the Data page."
        )
    if not names:
        raise InputError(
            "The table has no column of numbers to use as a series. Check its types on the Data page."
        )


def group_keys(frame: pd.DataFrame, columns: Sequence[str]) -> tuple[np.ndarray, list[Key]]:
    """Each row's group as a number, and the keys of the groups in the order of their first rows."""
    codes = frame.groupby(list(columns), sort=False, dropna=False, observed=True).ngroup().to_numpy()
    firsts = frame[list(columns)].iloc[first_rows(codes)].convert_dtypes().astype(object)
    keys = [tuple(map(str, row)) for row in firsts.where(firsts.notna(), BLANK).to_numpy()]
    numbers = {key: number for number, key in enumerate(dict.fromkeys(keys))}
    return np.array([numbers[key] for key in keys])[codes], list(numbers)
