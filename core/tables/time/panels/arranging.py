"""Putting rows on a calendar: sorted, with one row for every period and a state for every cell."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from ....errors import InputError
from ....notes import Note, Weight
from ....words import counted, named, quoted
from ...measures import Quantity, open_measure_note
from ...variables import Variable
from ..calendar_inference import named_calendar, period_calendar
from ..calendars import DAY, Calendar, Clock, Steps, period_days
from ..settings import Absent, Period
from ..timeline import when
from .gathering import PanelArrays, gathered
from .panel import Cell, Panel
from .rows import CombinedRows, Rows, require_size, usable_rows
from .states import cell_states, gap_notes, likely_zeros, lists_transactions, zero_note

_PERIOD_DAYS: dict[Period, float] = {
    "hour": 1 / 24,
    "day": 1,
    "week": 7,
    "month": 30,
    "quarter": 90,
    "year": 360,
}
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_VERBS = {"sum": "sum", "mean": "mean (average)", "last": "latest value"}
_MOST_FINE_CELLS = 20_000_000


def arrange(
    rows: Rows,
    labels: pd.Index,
    measures: Sequence[Quantity],
    *,
    period: Period | None = None,
    absent: Absent | None = "missing",
    trim: bool = True,
) -> Panel:
    """`labels` name the series, group by group. `measures` go with the columns of values."""
    rows, notes = usable_rows(rows, trim=trim)
    if rows.group_count == 1 and not rows.times.is_monotonic_increasing:
        notes.append(Note("Sorted the rows by time.", "sorted"))
    distinct = rows.times.unique().sort_values()
    own = named_calendar(distinct)
    coarser = _coarser(own, distinct)
    if period is not None and period not in coarser and period != own.unit:
        remedy = f"Choose {named(coarser, joiner='or')}, or none" if coarser else "Leave the period unset"
        raise InputError(f"The table has a value per {own.unit}, so cannot give one per {period}. {remedy}.")
    calendar = period_calendar(period, distinct) if period and period in coarser else own
    require_size(rows, calendar)

    summed = np.array([measure.adds_up for measure in measures])
    grid = rows.on(calendar, measures)
    finer = None if calendar is own else _finer(rows, own, calendar, distinct)
    fine = rows.on(finer, measures) if finer else grid
    states, zero_notes = _states(rows, fine, measures, absent)
    notes += _pauses(calendar)
    notes += _moved(grid, distinct) if calendar is own else []
    notes += _combined(grid, measures, gathered=calendar is not own)
    if finer:
        cells, part_notes = gathered(fine, states, grid, np.tile(summed, rows.group_count), labels)
        notes += part_notes
    else:
        values = np.where(states == Cell.ZERO, 0.0, grid.values) if zero_notes else grid.values
        cells = PanelArrays(grid.index, values, values, states)
    values = np.nan_to_num(cells.recorded) if absent == "zero" else cells.values
    return Panel(
        frame=pd.DataFrame(values, cells.index, labels, copy=False),
        recorded=cells.recorded,
        states=cells.states,
        ended=states[-1] == Cell.CLOSED,
        calendar=calendar,
        keys=tuple((str(label),) for label in labels),
        measures=tuple(measures) * rows.group_count,
        volumes=_volumes(rows, calendar, cells.index),
        notes=(*notes, *(zero_notes or gap_notes(grid))),
        coarser=coarser,
    )


def _volumes(rows: Rows, calendar: Calendar, index: pd.Index) -> np.ndarray | None:
    if rows.weights is None:
        return None
    sums = [Quantity(Variable(""), "sum")] * rows.weights.shape[1]
    grid = replace(rows, numbers=rows.weights * ~np.isnan(rows.numbers), weights=None).on(calendar, sums)
    return np.nan_to_num(grid.values[grid.index.get_indexer(index)])


def _coarser(own: Calendar, distinct: pd.Index) -> tuple[Period, ...]:
    if isinstance(own, Steps):
        return ()
    days = period_days(own)
    if own.floor:
        # The period of irregular events was only a proposal, so any that their stamps can tell apart will do.
        days = 0 if (distinct != distinct.normalize()).any() else 0.5
    return tuple(period for period, length in _PERIOD_DAYS.items() if length > days)


def _finer(rows: Rows, own: Calendar, calendar: Calendar, distinct: pd.Index) -> Calendar | None:
    """The calendar on which to judge how much of each period is covered."""
    days = period_calendar("day", distinct)
    for finer in (days,) if own.floor else (own, period_calendar("hour", distinct), days):
        small = rows.period_count(finer) * rows.series_count <= _MOST_FINE_CELLS
        if small and period_days(finer) < period_days(calendar):
            return finer
    return None


def _states(
    rows: Rows, grid: CombinedRows, measures: Sequence[Quantity], absent: Absent | None
) -> tuple[np.ndarray, list[Note]]:
    """The state of each cell, and a note if any is taken for a zero."""
    empty = np.isnan(grid.values)
    states = cell_states(~empty, grid.calendar)
    if absent == "zero":
        states[states == Cell.MISSING] = Cell.ZERO
        count = int(empty.sum())
    elif absent is None and lists_transactions(
        rows, grid, amounts=any(measure.is_amount for measure in measures)
    ):
        zero = likely_zeros(states) & np.tile([measure.adds_up for measure in measures], rows.group_count)
        states[zero] = Cell.ZERO
        count = int(zero.sum())
    else:
        count = 0
    return states, [
        zero_note(count, grid.calendar.unit, proposed=absent is None, sure=rows.listed)
    ] if count else []


def _combined(grid: CombinedRows, measures: Sequence[Quantity], *, gathered: bool) -> list[Note]:
    unit, repeated = grid.calendar.unit, grid.row_counts > 1
    if not (gathered or repeated.any()):
        return []
    ways: dict[str, list[str]] = {}
    for measure in measures:
        ways.setdefault(
            "ratio of the sums" if measure.derived == "ratio" else _VERBS[measure.over_time], []
        ).append(measure.name)
    verb, *others = sorted(ways, key=lambda way: -len(ways[way]))
    verb += "".join(f" (for {named(ways[way], most=3)}, the {way})" for way in others)
    if gathered:
        text = f"Each {unit} holds the {verb} of its rows."
    else:
        same = unit if repeated.shape[1] == 1 else f"{unit} of one series"
        text = (
            f"Rows that repeat the same {same} were combined by their {verb}, in "
            f"{counted(int(repeated.sum()), 'place')}, first at "
            f"{when(grid.index[repeated.any(axis=1)][0], unit)}."
        )
    notes = [Note(text, "combined", Weight.DETAIL if verb == "sum" else Weight.CONTEXT)]
    if unsettled := [measure.name for measure in measures if not measure.settled]:
        notes.append(open_measure_note(unsettled))
    return notes


def _pauses(calendar: Calendar) -> list[Note]:
    if not isinstance(calendar, Clock) or len(calendar.slots) == 1:
        return []
    days, times = np.divmod(calendar.slots, DAY)
    closed = [f"{name}s" for day, name in enumerate(_WEEKDAYS) if day not in days]
    parts = []
    if closed:
        parts.append(f"leaves out {' and '.join(closed) if len(closed) < 3 else ', '.join(closed)}")
    if len(calendar.slots) * calendar.step < (7 - len(closed)) * DAY and calendar.step < DAY:
        opens, closes = (f"{pd.Timestamp(int(time), unit='us'):%H:%M}" for time in (times.min(), times.max()))
        parts.append(f"keeps to its times of day, from {opens} to {closes}")
    return [Note(f"Like the table, the calendar {' and '.join(parts)}.", "pauses")] if parts else []


def _moved(grid: CombinedRows, stamps: pd.Index) -> list[Note]:
    calendar = grid.calendar
    positions = calendar.positions(stamps)
    placed = grid.index[positions - positions.min()]
    off = abs(stamps - placed) > calendar.step / 50 if isinstance(calendar, Steps) else stamps != placed
    if not off.any():
        return []
    if calendar.floor:
        return [Note(f"The times are irregular, so the rows were gathered by {calendar.unit}.", "moved")]
    text = (
        f"Moved {counted(int(off.sum()), 'time')} to the nearest {calendar.unit}, such as "
        f"{quoted(stamps[off][0])} to {quoted(placed[off][0])}."
    )
    return [Note(text, "moved")]
