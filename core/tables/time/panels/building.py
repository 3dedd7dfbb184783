"""From a wide, long or dates-across-the-top table to a panel."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from ....errors import InputError
from ....notes import Note
from ....words import named, quoted
from ...cases import tidied
from ...clues.measures import named_quantity
from ...clues.units import unit_column
from ...measures import Quantity
from ...roles import Roles
from ...schema import Table, as_table
from ...tidy import as_names, require_columns
from ...variables import Variable
from ..across import cell_times, dated_columns, fiscal_notes
from ..settings import Absent, Combine, PanelSettings, Period
from ..timeline import when
from .arranging import arrange
from .frames import as_frame
from .overlaps import find_overlaps, overlap_notes
from .panel import Key, Panel
from .proposal import propose_panel
from .rows import Rows
from .source import Arranged, arranged_rows, group_keys, require_numbers
from .subtotals import find_groupings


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
    roles: Roles | None = None,
    undo_logs: object = None,  # Exported scripts pass it. Logs are always undone.
) -> pd.DataFrame:
    """A sorted frame with a row for each period of the table's calendar. NaN is a period without a value.

    `series` and `value` are omitted for a wide table. Without `time`, the layout is found from the table.
    Rows of the same period and series are combined by their measure, which `roles` may state, also when
    `period` asks for a coarser calendar. The frame carries its notes, keys and the state of each cell on
    to `forecast`.
    """
    times = None if time is None else as_names(time)
    settings = PanelSettings(times, as_names(series), as_names(value), across, combine, period, absent)
    table, notes = tidied(
        with_time_column(as_table(frame), settings.time), roles or Roles(None, times, settings.series)
    )
    panel = build_panel(table, settings)
    return as_frame(replace(panel, notes=(*notes, *panel.notes)), with_zeros=absent == "zero")


def with_time_column(table: Table, time: Sequence[str] | None) -> Table:
    """Dates that label the rows become a column, unless another time is named."""
    frame = table.frame
    if time or not isinstance(frame.index, pd.DatetimeIndex | pd.PeriodIndex):
        return table
    name = frame.index.name or "date"
    return Table(frame.drop(columns=name, errors="ignore").reset_index(names=name), table.declared)


def build_panel(table: Table, settings: PanelSettings) -> Panel:
    table = with_time_column(table, settings.time)
    frame = table.frame
    if not len(frame):
        raise InputError("The table has no rows. Loosen the filters on the Data page, or load another table.")
    require_columns(frame, settings.columns_used)
    if settings.time is None:
        settings = _completed(table, settings)
    chosen = (*(settings.time or ()), *settings.series, *settings.value)
    if twice := [name for name, count in Counter(chosen).items() if count > 1]:
        raise InputError(
            f"{named(twice[:1])} is chosen twice. A column is the time, a series name or a value."
        )
    return _from_across(table, settings) if settings.across else from_columns(arranged_rows(table, settings))


def _completed(table: Table, settings: PanelSettings) -> PanelSettings:
    found = propose_panel(table)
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
        period=settings.period or found.period,
    )


def from_columns(source: Arranged) -> Panel:
    settings, rows, notes = source.settings, source.rows, source.notes
    measures = [each.quantity for each in source.addends]
    if not settings.series:
        labels = pd.Index([measure.name for measure in measures])
        panel = arrange(rows, labels, measures, period=settings.period, absent=settings.absent)
        return _with_overlaps(replace(panel, notes=(*notes, *panel.notes)), rows.numbers)
    if len(measures) > 1:
        keys = [(*key, str(measure.name)) for key in source.keys for measure in measures]
        return _in_their_units(
            _keyed(rows, keys, (*settings.series, "Column"), measures, settings, notes), source
        )
    panel = _keyed(rows, source.keys, settings.series, measures, settings, notes)
    others = source.table.frame.drop(columns=[*(settings.time or ()), *settings.series, *settings.value])
    panel = replace(panel, quantity=measures[0], groupings=find_groupings(others, rows.groups))
    return _in_their_units(panel, source)


def _in_their_units(panel: Panel, source: Arranged) -> Panel:
    """A series that is told apart by its currency is in that currency."""
    labels = [unit_column(source.table, name) for name in source.settings.value] * len(source.keys)
    if not any(labels):
        return panel
    measures = (
        replace(each, variable=replace(each.variable, unit=key[panel.key_names.index(label)]))
        if label
        else each
        for each, label, key in zip(panel.measures, labels, panel.keys, strict=True)
    )
    return replace(panel, measures=tuple(measures), overlaps=())


def _with_overlaps(panel: Panel, values: np.ndarray) -> Panel:
    labels = [str(label) for label in panel.frame.columns]
    panel = replace(panel, overlaps=find_overlaps(values, labels, panel.keys))
    # What the table itself adds up does add up.
    summed = {
        place
        for each in panel.overlaps
        if each.exact and not (values[:, list(each.parts)] < 0).any()
        for place in (each.whole, *each.parts)
    }
    measures = panel.measures
    if 2 * len(summed) > len(measures):
        measures = tuple(replace(each, settled=True) for each in measures)
    return replace(panel, measures=measures, notes=(*overlap_notes(panel), *panel.notes))


def _from_across(table: Table, settings: PanelSettings) -> Panel:
    """The cells under dated column names become one long column."""
    frame, time = table.frame, list(settings.time or ())
    headers = list(settings.value or dated_columns(frame))
    if not headers:
        raise InputError(
            "No column of numbers is named by a date. Choose a layout with the dates in a column."
        )
    require_numbers(frame, headers)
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
    measure = _of_headers(table, headers, settings.combine)
    panel = _keyed(rows, keys, settings.series or ("Series",), [measure], settings, notes)
    # Each row is a measure of its own, as a wide table's column is: it may be a price among sales.
    measures = []
    for label, shared in zip(panel.frame.columns, panel.measures, strict=True):
        own = named_quantity(replace(measure.variable, name=label))
        measures.append(
            own if own.settled and not measure.settled else replace(shared, variable=own.variable)
        )
    return replace(panel, measures=tuple(measures))


def _of_headers(table: Table, headers: Sequence[str], combine: Combine | None) -> Quantity:
    """What is stated of any of the dated columns holds for all."""
    first = table.schema[headers[0]]
    kept = any(each.keep_outliers for name, each in table.declared.variables.items() if name in headers)
    stated = next((table.stated.measures[name] for name in headers if name in table.stated.measures), None)
    stated = stated or ("amount" if headers[0] in table.declared.summed else None)
    measure = named_quantity(Variable("", unit=first.unit, keep_outliers=kept))
    if not (combine or stated):
        return measure
    return Quantity(
        measure.variable,
        combine or ("sum" if stated == "amount" else "mean" if stated == "average" else "last"),
    )


def _keyed(
    rows: Rows,
    keys: Sequence[Key],
    key_names: Sequence[str],
    measures: Sequence[Quantity],
    settings: PanelSettings,
    notes: Sequence[Note],
) -> Panel:
    panel = arrange(rows, _labels(keys), measures, period=settings.period, absent=settings.absent)
    panel = replace(
        panel, keys=tuple(keys), key_names=tuple(map(str, key_names)), notes=(*notes, *panel.notes)
    )
    return _with_overlaps(panel, panel.recorded) if not any(each.averaged for each in measures) else panel


def _labels(keys: Sequence[Key]) -> pd.Index:
    """ "North | Bread". Keys that hold a bar themselves could read alike, and are then numbered."""
    uses = Counter[str]()
    labels = []
    for label in map(" | ".join, keys):
        uses[label] += 1
        labels.append(label if uses[label] == 1 else f"{label} ({uses[label]})")
    return pd.Index(labels)
