"""From a file to a typed table, with a note on every guess."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd
import pyarrow as pa

from ...errors import InputError
from ...notes import Note, Weight, weighing
from ...runtime.progress import Progress, Step, silent
from ...words import named, quoted
from ..limits import MAX_BYTES
from ..numerals import DecimalMark
from ..schema import Declarations, Table
from ..time.period_codes import Epoch
from ..time.spellings import DateOrder
from . import parquet, workbooks
from .ambiguity import settle
from .area import TableArea, find_area
from .cells import Cells, Typed
from .columns import examine, type_column
from .delimited import read_delimited
from .grid import Grid
from .header import distinct_names, renamed
from .remarks import Notes
from .settings import ColumnType, HiddenRows, ReadSettings
from .units import unit_in_name

Source = str | os.PathLike[str] | bytes | IO[Any]


@dataclass(frozen=True, eq=False)
class Reading:
    frame: pd.DataFrame
    """Each column holds numbers, dates, durations or text. The frame carries the units that were read."""
    notes: tuple[Note, ...] = ()
    """What was guessed, dropped or changed."""
    found: ReadSettings = field(default_factory=ReadSettings)
    """The settings that were used. None marks one that this file has no need of."""
    sheets: tuple[str, ...] = ()

    @property
    def doubts(self) -> tuple[Note, ...]:
        """The notes that the user should check, since the file could be read in another way."""
        return weighing(Weight.CAVEAT, self.notes)


def read_table(
    source: Source,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    decimal: DecimalMark | None = None,
    header_row: int | None = None,
    date_order: DateOrder | None = None,
    types: Mapping[str, ColumnType] | Iterable[tuple[str, ColumnType]] = (),
    keep_all_rows: bool = False,
    merge_spellings: bool = False,
    names: Mapping[str, str] | Iterable[tuple[str, str]] = (),
    hidden_rows: HiddenRows | None = None,
    epoch: Epoch | None = None,
    progress: Progress = silent,
) -> Reading:
    """Read CSV or other text, xlsx, xls, ods or Parquet from a path, bytes or an open file.

    The content tells the format. The options, described in `ReadSettings`, override the reader's guesses.
    """
    types, names = tuple(dict(types).items()), tuple(dict(names).items())
    layout = (sheet, encoding, separator, decimal, header_row, date_order)
    settings = ReadSettings(*layout, types, keep_all_rows, merge_spellings, names, hidden_rows, epoch)
    raw = content_of(source)
    notes = Notes()
    found = replace(settings, sheet=None, encoding=None, separator=None, header_row=None)
    sheets: tuple[str, ...] = ()
    stored = Declarations()
    progress(Step(0.0, "Finding the rows and columns"))
    if raw.startswith(parquet.SIGNATURE):
        columns, stored = _stored_columns(raw, settings, notes)
    else:
        if raw.startswith(workbooks.SIGNATURES):
            grid, sheet, sheets = workbooks.read_workbook(raw, sheet, notes)
            found = replace(found, sheet=sheet)
        else:
            grid, encoding, separator = read_delimited(raw, encoding, separator, notes)
            found = replace(found, encoding=encoding, separator=separator)
        del raw
        progress(Step(0.3, "Finding the names"))
        columns, area = _grid_columns(grid, settings, notes)
        found, stored = replace(found, header_row=area.header_row), Declarations(summed=area.summed)
    if unknown := dict(settings.types).keys() - {cells.name for cells in columns}:
        text = f"A type is set for {named(sorted(unknown))}, but the table has no such column."
        notes.add("unknown_column", text, doubt=True)
    frame, units, found = _typed_frame(columns, found, notes, progress)
    table = Table(frame, replace(stored, units=stored.units or units, typed=True))
    return Reading(table.to_frame(), notes.sentences(), found, sheets)


def _typed_frame(
    columns: list[Cells], found: ReadSettings, notes: Notes, progress: Progress
) -> tuple[pd.DataFrame, dict[str, str], ReadSettings]:
    kinds = dict(found.types)
    headings = {cells.name: cells.unit or unit_in_name(cells.name) for cells in columns}
    typed: dict[str, Typed] = {}
    open_cells: dict[str, Cells] = {}
    while columns:
        # Each column's text is let go as soon as it has been read, unless it must be read again.
        cells = columns.pop(0)
        progress(Step(0.4 + 0.6 * len(typed) / len(headings), "Reading the columns"))
        column = type_column(cells, kinds.get(cells.name), found.decimal, found.date_order)
        typed[cells.name] = column
        if (column.open_number and not found.decimal) or column.open_date:
            open_cells[cells.name] = cells
    found = settle(typed, open_cells, found)
    values: dict[str, Any] = {}
    for name, column in typed.items():
        examine(column, merge_spellings=found.merge_spellings)
        notes.about(name, column.remarks)
        values[name] = column.values
        if column.currencies is not None:
            values.setdefault(f"{name} currency", column.currencies)
    units = {name: unit for name, column in typed.items() if (unit := _unit(column, headings[name]))}
    return pd.DataFrame(values), units, found


def _unit(column: Typed, heading: str) -> str:
    if not isinstance(column.values, np.ndarray):
        return ""
    if column.unit is not None:
        return column.unit
    # Under "Margin (%)", 0.12 may be 12%, shown so by a format that the reader does not see.
    return "" if heading == "%" and not (np.abs(column.values) > 1).any() else heading


def content_of(source: Source) -> bytes:
    if isinstance(source, str | os.PathLike):
        try:
            size = Path(source).stat().st_size
            raw = Path(source).read_bytes() if size <= MAX_BYTES else b""
        except OSError as problem:
            raise InputError(f"The file {quoted(source)} cannot be opened: {problem.strerror}.") from None
    else:
        content = source if isinstance(source, bytes | bytearray) else source.read(MAX_BYTES + 1)
        raw = content.encode() if isinstance(content, str) else bytes(content)
        size = len(raw)
    if size > MAX_BYTES:
        raise InputError(f"The file is larger than the limit of {MAX_BYTES // 2**20} MB. Remove some rows.")
    if not raw:
        raise InputError("The file is empty: it has no rows. Check the export, or choose another file.")
    return raw


def _stored_columns(raw: bytes, settings: ReadSettings, notes: Notes) -> tuple[list[Cells], Declarations]:
    names, columns, stored = parquet.read_parquet(raw)
    if not columns or not len(columns[0]):
        raise InputError("The file has no rows. Check the export, or choose another file.")
    if not names[0] and pa.types.is_integer(columns[0].type):
        names[0] = "row number"
    given = renamed(distinct_names(names, notes), settings.names, notes)
    alike = (None, Grid([]).name_rows, "", stored.typed, settings.epoch)
    cells = [Cells(name, column, *alike) for name, column in zip(given, columns, strict=True)]
    return cells, stored.renamed(dict(zip(names, given, strict=True)))


def _grid_columns(grid: Grid, settings: ReadSettings, notes: Notes) -> tuple[list[Cells], TableArea]:
    area = find_area(grid, settings, notes)
    rows = area.rows
    unbroken = rows[-1] - rows[0] + 1 == len(rows)

    def name_rows(positions: np.ndarray) -> str:
        return grid.name_rows(rows[positions])

    columns = []
    for position, name in area.names.items():
        text = grid.columns[position]
        grid.columns[position] = None
        text = text[rows[0] : rows[-1] + 1] if unbroken else text.take(rows)
        stored = None if grid.numbers is None else grid.numbers[rows, position]
        unit = area.units.get(position, "")
        columns.append(Cells(name, text, stored, name_rows, unit, epoch=settings.epoch or grid.epoch))
    return columns, area
