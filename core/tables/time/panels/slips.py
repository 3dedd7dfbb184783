"""Values of a panel that lie so far from the rest of their series that they must be codes or slips."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ....notes import Note, Weight
from ....stats.anomalies import slips
from ....stats.series import quantile
from ....words import amount, counted, named
from ..calendars import DAY, ticks
from .panel import Cell, Panel

_FAR = 5
"""Only a series whose range is so many times that of its middle 80% is worth a closer look."""


def slip_cells(panel: Panel) -> np.ndarray:
    """A mask. A series that mostly has no sale is passed over, since any sale of its is a spike."""
    values = panel.values
    found = np.zeros(values.shape, bool)
    busy = 2 * (np.abs(values) > 0).sum(axis=0) > (panel.states < Cell.UNOPENED).sum(axis=0)
    middle = quantile(values, 0.9) - quantile(values, 0.1)
    days = days_of(panel.frame.index)
    for series in np.flatnonzero(
        busy & (np.fmax.reduce(values) - np.fmin.reduce(values) > _FAR * middle)
    ).tolist():
        if not panel.measures[series].variable.keep_outliers:
            found[:, series] = slips(values[:, series], days)
    return found


def days_of(times: pd.Index) -> np.ndarray:
    if not isinstance(times, pd.DatetimeIndex):
        return np.full(len(times), np.nan)
    return ticks(times, wall=False) / DAY


def without_slips(panel: Panel, cells: np.ndarray | None = None) -> Panel:
    """With a gap for each slip, or in these `cells`, and a note on them."""
    cells = slip_cells(panel) if cells is None else cells
    if not cells.any():
        return panel
    series, rows = np.nonzero(cells.T)
    note = slip_note(panel, series, rows, panel.values[rows, series])
    return replace(
        panel,
        frame=panel.frame.mask(cells),
        recorded=np.where(cells, np.nan, panel.recorded),
        states=np.where(cells, np.int8(Cell.MISSING), panel.states),
        notes=(note, *panel.notes),
    )


def slip_note(panel: Panel, series: np.ndarray, rows: np.ndarray, values: np.ndarray) -> Note:
    names = panel.frame.columns[np.unique(series)]
    value = amount(values[0], panel.measures[series[0]].variable.unit, 6)
    text = (
        f"Left out {counted(len(values), 'value')} of {named(names, most=3)}: {value} at "
        f"{panel.when(panel.stamps(rows[:1])[0])} lies so far from the others that it may be a code or a "
        f"slip. If {'it is' if len(values) == 1 else 'they are'} real, keep far values on the Data page, "
        "under Columns."
    )
    return Note(text, "wild", Weight.CAVEAT, names)
