"""From a file to a typed table, with a note on every guess."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd
import pyarrow as pa

from ...errors import InputError
from ...notes import Note, Weight, weighing
from ...progress import Progress, Step, silent
from ...words import named, quoted
from ..limits import MAX_BYTES
from ..numerals import DecimalMark
from ..time.dates import ORDER_WORDS
from ..time.spellings import DateOrder
from . import parquet, workbooks
from .columns import Cells, Typed, type_column, with_dates
from .delimited import read_delimited
from .grid import Grid, Notes
from .header import distinct_names
from .layout import find_layout
from .settings import ColumnType, ReadSettings
from .suspects import examine

Source = str | os.PathLike[str] | bytes | IO[Any]


@dataclass(frozen=True, eq=False)
class Table:
    frame: pd.DataFrame
    """Each column holds numbers, dates or text."""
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
    progress: Progress = silent,
) -> Table:
    """Read CSV or other text, xlsx, xls, ods or Parquet from a path, bytes or an open file.

    The content tells the format. The options, described in `ReadSettings`, override the reader's guesses.
    """
    kinds = dict(types)
    settings = ReadSettings(
        sheet,
        encoding,
        separator,
        decimal,
        header_row,
        date_order,
        tuple(kinds.items()),
        keep_all_rows,
        merge_spellings,
    )
    raw, notes = _content(source), Notes()
    found = ReadSettings(types=settings.types, keep_all_rows=keep_all_rows, merge_spellings=merge_spellings)
    sheets: tuple[str, ...] = ()
    progress(Step(0.0, "Finding the rows and columns"))
    if raw.startswith(parquet.SIGNATURE):
        columns = _stored_columns(raw, notes)
    else:
        if raw.startswith(workbooks.SIGNATURES):
            grid, sheet, sheets = workbooks.read_workbook(raw, sheet, notes)
            found = replace(found, sheet=sheet)
        else:
            grid, encoding, separator = read_delimited(raw, encoding, separator, notes)
            found = replace(found, encoding=encoding, separator=separator)
        del raw
        progress(Step(0.3, "Finding the names"))
        columns, header_row = _grid_columns(grid, settings, notes)
        found = replace(found, header_row=header_row)
    if unknown := kinds.keys() - {cells.name for cells in columns}:
        notes.add(
            f"A type is set for {named(sorted(unknown))}, but the table has no such column.", doubt=True
        )

    typed: dict[str, Typed] = {}
    open_cells: dict[str, Cells] = {}
    count = len(columns)
    while columns:
        # Each column's text is let go as soon as it has been read, unless it must be read again.
        cells = columns.pop(0)
        progress(Step(0.4 + 0.6 * len(typed) / count, "Reading the columns"))
        typed[cells.name] = column = _typed(cells, kinds.get(cells.name), decimal, date_order)
        if (column.open_number and not decimal) or column.open_date:
            open_cells[cells.name] = cells
    found = _settle(typed, open_cells, replace(found, decimal=decimal, date_order=date_order))
    for name, column in typed.items():
        examine(column, merge_spellings=merge_spellings)
        for text in (*column.remarks, *column.doubts):
            notes.about(name, text, doubt=text in column.doubts)
    frame = pd.DataFrame({name: column.values for name, column in typed.items()})
    return Table(frame, notes.sentences(), found, sheets)


def _content(source: Source) -> bytes:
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
        raise InputError(
            f"The file is larger than {MAX_BYTES // 2**20} MB, which is the limit. Remove some "
            "rows or columns."
        )
    if not raw:
        raise InputError("The file is empty: it has no rows. Check the export, or choose another file.")
    return raw


def _stored_columns(raw: bytes, notes: Notes) -> list[Cells]:
    names, columns = parquet.read_parquet(raw)
    if not columns or not len(columns[0]):
        raise InputError("The file has no rows. Check the export, or choose another file.")
    if not names[0] and pa.types.is_integer(columns[0].type):
        names[0] = "row number"
    name_rows = Grid([]).name_rows
    return [
        Cells(name, column, None, name_rows)
        for name, column in zip(distinct_names(names, notes), columns, strict=True)
    ]


def _grid_columns(grid: Grid, settings: ReadSettings, notes: Notes) -> tuple[list[Cells], int]:
    layout = find_layout(grid, settings, notes)
    rows, columns = layout.rows, []
    unbroken = rows[-1] - rows[0] + 1 == len(rows)
    for position, name in layout.names.items():
        text, grid.columns[position] = grid.columns[position], None
        text = text[rows[0] : rows[-1] + 1] if unbroken else text.take(rows)
        stored = None if grid.numbers is None else grid.numbers[rows, position]
        columns.append(Cells(name, text, stored, lambda positions: grid.name_rows(rows[positions])))
    return columns, layout.header_row


def _typed(
    cells: Cells, kind: ColumnType | None, decimal: DecimalMark | None, order: DateOrder | None
) -> Typed:
    stored = cells.text.type
    if stored == pa.string():
        return type_column(cells, kind, decimal, order)
    if pa.types.is_timestamp(stored) and kind in (None, "date"):
        return Typed(cells.text.to_pandas().array)
    if not pa.types.is_timestamp(stored) and kind != "text":
        return with_dates(Typed(np.asarray(cells.text.to_numpy())), cells.name, kind)
    return type_column(replace(cells, text=cells.text.cast(pa.string())), kind, decimal, order)


def _settle(typed: dict[str, Typed], open_cells: dict[str, Cells], found: ReadSettings) -> ReadSettings:
    """Read again, as the others suggest, the columns that leave their decimal mark or date order open."""
    marks = Counter(column.decimal for column in typed.values() if column.decimal)
    orders = Counter(column.order for column in typed.values() if column.order and not column.open_date)
    for name, cells in open_cells.items():
        column, kind = typed[name], dict(found.types).get(name)
        if column.open_number:
            mark, sure = _likely_mark(column, marks, found.separator)
            typed[name] = column if mark == "." else type_column(cells, kind, mark, None)
            typed[name].decimal = mark
            sign = "," if "," in column.open_number else "."
            role = "the decimal mark" if sign == mark else "a thousands separator"
            if not sure:
                typed[name].doubts.append(
                    f"The numbers in {{}} are ambiguous: in {quoted(column.open_number)}, the "
                    f"{quoted(sign)} was read as {role}. If that is wrong, choose the decimal mark."
                )
            elif sign == ",":
                typed[name].remarks.append(f"In {{}}, read the comma as {role}.")
        elif len(orders) == 1 and (order := next(iter(orders))) in (column.order, column.rival):
            typed[name] = type_column(cells, kind, None, order)
        elif column.order and column.rival:
            column.doubts.append(
                f"The dates in {{}} are ambiguous: {quoted(column.open_date)} could have the "
                f"{ORDER_WORDS[column.order]} or the {ORDER_WORDS[column.rival]}. They were read with the "
                f"{ORDER_WORDS[column.order]}. If that is wrong, choose the date order."
            )
    return replace(
        found,
        decimal=found.decimal or next((column.decimal for column in typed.values() if column.decimal), None),
        date_order=next((column.order for column in typed.values() if column.order), None),
    )


def _likely_mark(
    column: Typed, proved: Counter[DecimalMark], separator: str | None
) -> tuple[DecimalMark, bool]:
    """The decimal mark for a column of numbers such as 1.234, and whether there is little doubt of it."""
    point = "." in (column.open_number or "")
    if len(proved) == 1:
        return next(iter(proved)), True
    if separator == ",":
        return ".", point or column.bare
    if column.bare:
        # Beside 980, the value 1.234 is more likely a thousand and more than a little over one.
        return "," if point else ".", False
    return "," if separator == ";" and not point else ".", False
