"""From one sheet of a workbook to a grid."""

from datetime import datetime, timedelta
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import python_calamine as calamine

from ..limits import MAX_SHEET_CELLS
from .grid import Grid, require_size
from .sheet_survey import Place, Survey

_NUMBERS = (int, float)
_MOST_DRIFT_MICROSECONDS = 5000


def sheet_grid(sheet: calamine.CalamineSheet, survey: Survey) -> Grid:
    require_size(sheet.height, sheet.width, MAX_SHEET_CELLS)
    top, left = sheet.start or (0, 0)
    rows = sheet.to_python()
    for row, column in survey.unsaved:
        if 0 <= row - top < len(rows) and 0 <= column - left < len(rows[0]):
            rows[row - top][column - left] = ""
    for (first, column), (last, _) in sheet.merged_cell_ranges or survey.merged:
        _fill_merged(rows, (first - top, column - left), last - top)
    if not rows:
        return Grid([])

    # One stray cell far from the table leaves a great many empty rows and columns, which are not visited.
    used = np.array([row.count("") < len(row) for row in rows])
    numbers = np.full((len(rows), len(rows[0])), np.nan, order="F")
    positions = pa.array(np.cumsum(used) - 1, mask=~used)
    columns = [pa.chunked_array([pa.nulls(len(rows), pa.string())])] * len(rows[0])
    for position, cells in enumerate(zip(*(rows[row] for row in np.flatnonzero(used)), strict=True)):
        if cells.count("") < len(cells):
            numbers[used, position] = [cell if type(cell) in _NUMBERS else np.nan for cell in cells]
            columns[position] = pa.chunked_array([list(map(_text, cells))], pa.string()).take(positions)
    return Grid(columns, first_row=top + 1, numbers=numbers)


def _fill_merged(rows: list[list[Any]], first: Place, last_row: int) -> None:
    """A name or date that is merged down over several rows of data belongs to each. An amount does not."""
    row, column = first
    span = rows[row : last_row + 1] if row >= 0 else []
    if len(span) < 2 or not 0 <= column < len(span[0]) or type(span[0][column]) in _NUMBERS:
        return
    if any(type(cell) in _NUMBERS for cell in span[-1]):
        for cells in span[1:]:
            cells[column] = span[0][column]


def _text(cell: Any) -> str | None:
    if type(cell) is float:
        return f"{cell:.15g}"
    if isinstance(cell, timedelta):
        # With its days, so that it cannot be taken for a time of day.
        return str(pd.Timedelta(cell))
    if isinstance(cell, datetime):
        # A time filled down by formula drifts by a few milliseconds.
        drift = (cell.microsecond + 500_000) % 1_000_000 - 500_000
        if abs(drift) <= _MOST_DRIFT_MICROSECONDS:
            cell -= timedelta(microseconds=drift)
    return str(cell) or None
