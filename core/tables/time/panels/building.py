"""From a wide, long or dates-across-the-top table to a panel."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from ....errors import InputError
from ....notes import Note, Weight, as_note
from ....words import named, quoted
from ...clues.identities import total_columns
from ...schema import Declarations, Table, as_table
from ...tidy import as_names, name_words, require_columns
from ...variables import Variable
from ..across import cell_times, dated_columns, fiscal_notes
from ..settings import Absent, Combine, PanelSettings, Period
from ..timeline import when
from ..times import row_times
from .arranging import arrange
from .frames import as_frame
from .measures import proposed_combine, value_variables
from .overlaps import find_overlaps, overlap_notes
from .panel import Key, Measure, Panel
from .proposal import propose_panel, value_columns
from .rows import Rows, require_recurring_keys
from .subtotals import find_groupings

_TOTAL_NAME = re.compile(r"total|\b(?:sum|summe|all|overall)\b|gesamt|合計|総計")
"""A sum of other columns under another name, such as revenue beside cost and profit, stays a series."""


def to_panel(
    frame: pd.DataFrame,
    time: str | Sequence[str] | None = None,
    series: str | Sequence[str] | None = (),
    value: str | Sequence[str] | None = (),
    *,
    across: bool = False,
    combine: Combine | None = None,
    period: Period | None = None,
    absent: Absent | None = None,
    undo_logs: object = None,  # Exported scripts pass it. Logs are always undone.
) -> pd.DataFrame:
    """A sorted frame with a row for each period of the table's calendar. NaN is a period without a value.

    `series` and `value` are omitted for a wide table. Without `time`, the layout is found from the table.
    Rows of the same period and series are combined, also when `period` asks for a coarser calendar.
    The frame carries its notes, keys and the state of each cell on to `forecast`.
    """
    times = None if time is None else as_names(time)
    settings = PanelSettings(times, as_names(series), as_names(value), across, combine, period, absent)
    return as_frame(build_panel(as_table(frame), settings), with_zeros=absent == "zero")


def build_panel(table: Table, settings: PanelSettings) -> Panel:
    frame = table.frame
    if not len(frame):
        raise InputError("The table has no rows. Loosen the filters on the Data page, or load another table.")
    if isinstance(frame.index, pd.DatetimeIndex | pd.PeriodIndex) and not settings.time:
        name = frame.index.name or "date"
        frame = frame.drop(columns=name, errors="ignore").reset_index(names=name)
    require_columns(frame, settings.columns_used)
    if settings.time is None:
        settings = _completed(frame, settings)
    chosen = (*(settings.time or ()), *settings.series, *settings.value)
    if twice := [name for name, count in Counter(chosen).items() if count > 1]:
        raise InputError(
            f"{named(twice[:1])} is chosen twice. A column is the time, a series name or a value."
        )
    return (_from_across if settings.across else _from_columns)(frame, table.declared, settings)


def _completed(frame: pd.DataFrame, settings: PanelSettings) -> PanelSettings:
    found = propose_panel(frame)
    if found.time is None and not settings.across:
        raise InputError(
            "The table has no time column. Choose one, set a column's type to date on the Data page, or take "
            "the rows in their order as steps."
        )
    named_any = settings.series or (settings.value and not found.series)
    return replace(
        settings,
        time=found.time or (),
        across=settings.across or found.across,
        series=settings.series if named_any else found.series,
        value=settings.value or found.value,
    )


def _from_columns(frame: pd.DataFrame, declared: Declarations, settings: PanelSettings) -> Panel:
    time = settings.time or ()
    times, time_notes = row_times(frame, time)
    notes = [as_note(note) for note in time_notes]
    names = list(settings.value or value_columns(frame, (*time, *settings.series)))
    _require_numbers(frame, names)
    if not settings.value:
        if len(unused := frame.columns.difference([*names, *time, *settings.series], sort=False)):
            notes.append(Note(f"Not used as series: {named(unused)}.", "unused", columns=unused))
        if not settings.series and (totals := _named_totals(frame[names])):
            text = f"Left out {named(totals)}, for only adding up other columns."
            notes.append(Note(text, "total_column", Weight.CONTEXT, totals))
            names = [name for name in names if name not in totals]
    if settings.series:
        require_recurring_keys(frame, settings.series, times)

    numbers = frame[names].to_numpy(float, na_value=np.nan, copy=True)
    measures = []
    for position, variable in enumerate(value_variables(declared, names)):
        name = variable.name
        if variable.source and variable.transforms == ("log",):
            numbers[:, position] = np.exp(numbers[:, position])
            variable = replace(variable, name=variable.source, source=None, transforms=())
            text = f"{quoted(variable.name)} is given in its own units, not as a log."
            notes.append(Note(text, "log_undone", Weight.CONTEXT, [name]))
        measures.append(Measure(variable, settings.combine or proposed_combine(variable)))

    if not settings.series:
        rows = Rows(times, numbers, np.zeros(len(frame), np.int64))
        labels = pd.Index([measure.name for measure in measures])
        panel = arrange(rows, labels, measures, period=settings.period, absent=settings.absent)
        return _with_overlaps(replace(panel, notes=(*notes, *panel.notes)), numbers)
    groups, keys = group_keys(frame, settings.series)
    rows = Rows(times, numbers, groups, len(keys))
    if len(measures) == 1:
        panel = _keyed(rows, keys, settings.series, measures, settings, notes)
        others = frame.drop(columns=[*time, *settings.series, *names])
        return replace(panel, quantity=measures[0], groupings=find_groupings(others, groups))
    keys = [(*key, str(measure.name)) for key in keys for measure in measures]
    return _keyed(rows, keys, (*settings.series, "Column"), measures, settings, notes)


def _named_totals(numbers: pd.DataFrame) -> list[str]:
    likely = [name for name in numbers if _TOTAL_NAME.search(name_words(name))]
    return [name for name in total_columns(numbers) if name in likely] if likely else []


def _with_overlaps(panel: Panel, values: np.ndarray) -> Panel:
    labels = [str(label) for label in panel.frame.columns]
    panel = replace(panel, overlaps=find_overlaps(values, labels, panel.keys))
    return replace(panel, notes=(*overlap_notes(panel), *panel.notes))


def _from_across(frame: pd.DataFrame, declared: Declarations, settings: PanelSettings) -> Panel:
    """The cells under dated column names become one long column."""
    time = list(settings.time or ())
    headers = list(settings.value or dated_columns(frame))
    if not headers:
        raise InputError(
            "No column of numbers is named by a date. Choose a layout with the dates in a column."
        )
    _require_numbers(frame, headers)
    cells = frame[headers].to_numpy(float, na_value=np.nan).ravel()
    times = cell_times(frame, time, headers)
    if settings.series:
        groups, keys = group_keys(frame, settings.series)
    elif time:
        groups, keys = np.zeros(len(frame), np.int64), [("value",)]
    else:
        groups, keys = np.arange(len(frame)), [(f"row {number + 1}",) for number in range(len(frame))]
    text = f"Took the dates from the column names: {quoted(headers[-1])} is {when(times[len(headers) - 1])}."
    notes = [Note(text, "across"), *fiscal_notes(frame, time, headers)]
    if len(unused := frame.columns.difference([*headers, *time, *settings.series], sort=False)):
        notes.append(Note(f"Not used: {named(unused)}.", "unused", columns=unused))
    # The months before a first year's start are not part of the record.
    begun = ~(times < times[~np.isnan(cells)].min())
    rows = Rows(times, cells[:, None], groups.repeat(len(headers)), len(keys)).kept(begun)
    measure = Measure(Variable("value"), settings.combine or "sum")
    panel = _keyed(rows, keys, settings.series or ("Series",), [measure], settings, notes)
    # Each row is a measure of its own, as a wide table's column is: it may be a price among sales.
    kept = any(variable.keep_outliers for variable in value_variables(declared, headers))
    measures = tuple(
        replace(measure, variable=Variable(label, keep_outliers=kept)) for label in panel.frame.columns
    )
    return replace(panel, measures=measures)


def _keyed(
    rows: Rows,
    keys: Sequence[Key],
    key_names: Sequence[str],
    measures: Sequence[Measure],
    settings: PanelSettings,
    notes: Sequence[Note],
) -> Panel:
    panel = arrange(rows, _labels(keys), measures, period=settings.period, absent=settings.absent)
    panel = replace(
        panel, keys=tuple(keys), key_names=tuple(map(str, key_names)), notes=(*notes, *panel.notes)
    )
    return _with_overlaps(panel, panel.recorded) if all(each.adds_up for each in measures) else panel


def _require_numbers(frame: pd.DataFrame, names: Sequence[str]) -> None:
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
    firsts = frame[list(columns)].iloc[np.unique(codes, return_index=True)[1]].convert_dtypes().astype(object)
    keys = [tuple(map(str, row)) for row in firsts.where(firsts.notna(), "(blank)").to_numpy()]
    numbers = {key: number for number, key in enumerate(dict.fromkeys(keys))}
    return np.array([numbers[key] for key in keys])[codes], list(numbers)


def _labels(keys: Sequence[Key]) -> pd.Index:
    """ "North | Bread". Keys that hold a bar themselves could read alike, and are then numbered."""
    uses = Counter[str]()
    labels = []
    for label in map(" | ".join, keys):
        uses[label] += 1
        labels.append(label if uses[label] == 1 else f"{label} ({uses[label]})")
    return pd.Index(labels)
