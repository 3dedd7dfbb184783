"""From an xlsx, xlsb, xls or ods workbook to the grid of the sheet that holds its data."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from datetime import datetime, timedelta
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import python_calamine as calamine

from ...errors import InputError
from ...notes import Weight
from ...words import counted, named, quoted
from ..lexicon import is_called
from ..limits import MAX_SHEET_CELLS, MAX_UNPACKED_BYTES
from ..time.dates import is_date
from .grid import Grid, require_size
from .remarks import Notes
from .sheet_survey import Place, Survey, survey_ods, survey_xlsb, survey_xlsx

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# A sheet of no more than this `size` may only list or describe one that is several times larger.
_SMALL_SHEET, _MUCH_MORE, _FEW_ROWS = 100, 3, 10

_NUMBERS = (int, float)
_MOST_DRIFT_MICROSECONDS = 5000


class Sheet(NamedTuple):
    name: str
    grid: Grid
    unsaved: list[Place]

    @property
    def numbers(self) -> int:
        return 0 if self.grid.numbers is None else int(np.isfinite(self.grid.numbers).sum())

    @property
    def size(self) -> int:
        """Its numbers and its rows of several cells. A cover or a page of notes has few of either."""
        return self.numbers + len(self.unsaved) + int((self.grid.filled() > 1).sum()) + (self.grid.height > 1)

    @property
    def may_be_list(self) -> bool:
        """Whether it is small, and has words on all but a few rows, as a list of variables does."""
        if self.size > _SMALL_SHEET:
            return False
        rows = self.grid.rows(np.flatnonzero(self.grid.filled() > 1))
        worded = [any(cell and cell[0].isalpha() and not is_date(cell) for cell in row) for row in rows]
        return worded.count(False) <= _FEW_ROWS


class Workbook:
    def __init__(self, raw: bytes) -> None:
        with _blaming_the_file():
            self._archive = _archive(raw)
            self._parts = self._archive.namelist() if self._archive else []
            self._surveys: dict[str, Survey] = {}
            if self._archive and "content.xml" in self._parts:
                self._surveys = survey_ods(self._archive)
            self._book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(raw))
        found = [each for each in self._book.sheets_metadata if each.typ == calamine.SheetTypeEnum.WorkSheet]
        self.visible = [each.name for each in found if each.visible == calamine.SheetVisibleEnum.Visible]
        self.sheets = tuple(dict.fromkeys([*self.visible, *(each.name for each in found)]))
        """The hidden ones come last."""
        if not self.sheets:
            raise InputError("The workbook has no sheet of cells. Choose another file.")

    def sheet(self, name: str) -> Sheet:
        if name not in self.sheets:
            raise InputError(
                f"The workbook has no sheet {quoted(name)}. Choose {named(self.sheets, joiner='or')}."
            )
        with _blaming_the_file():
            if self._archive and "xl/workbook.xml" in self._parts:
                self._surveys[name] = survey_xlsx(self._archive, name)
            elif self._archive and "xl/workbook.bin" in self._parts:
                self._surveys[name] = survey_xlsb(self._archive, name)
            survey = self._surveys.get(name, Survey())
            return Sheet(name, sheet_grid(self._book.get_sheet_by_name(name), survey), survey.unsaved)


def read_workbook(raw: bytes, name: str | None, notes: Notes) -> tuple[Grid, str, tuple[str, ...]]:
    """The grid, the name of its sheet, and the names of all the sheets."""
    book = Workbook(raw)
    sheet = _data_sheet(book) if name is None else book.sheet(name)
    if others := named(other for other in book.sheets if other != sheet.name):
        text = f"Read the sheet {quoted(sheet.name)}. The workbook also has {others}."
        notes.add("sheet", text, weight=Weight.CONTEXT)
    if sheet.unsaved:
        _tell_of_formulas(sheet, notes)
    return sheet.grid, sheet.name, book.sheets


def sheet_names(raw: bytes) -> tuple[str, ...]:
    """Empty if the workbook cannot be opened at all."""
    try:
        return Workbook(raw).sheets
    except InputError:
        return ()


def _data_sheet(book: Workbook) -> Sheet:
    """The first sheet with a table, unless that only lists or describes a larger one that follows."""
    best = book.sheet(book.sheets[0])
    for name in book.visible[1:]:
        cover = is_called(best.name, "cover")
        if not (cover or best.may_be_list):
            break
        with suppress(InputError) if best.numbers else nullcontext():
            if (sheet := book.sheet(name)).size > (1 if cover else _MUCH_MORE) * best.size:
                best = sheet
    return best


def _tell_of_formulas(sheet: Sheet, notes: Notes) -> None:
    from xlsxwriter.utility import xl_rowcol_to_cell

    count = len(sheet.unsaved)
    first = xl_rowcol_to_cell(*sheet.unsaved[0])
    problem = f"The sheet has {counted(count, 'formula')} with no saved value, first in {first}"
    remedy = "Open the workbook in a spreadsheet program and save it again."
    if not sheet.numbers:
        raise InputError(f"{problem}, and no other numbers. {remedy}")
    notes.add("unsaved_formulas", f"{problem}. Those cells count as missing. {remedy}", doubt=True)


@contextmanager
def _blaming_the_file() -> Iterator[None]:
    try:
        yield
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except calamine.PasswordError:
        raise InputError("The workbook has a password. Save a copy without one, and load that.") from None
    except BaseException as problem:  # A panic in the Rust reader is not an Exception.
        raise InputError(
            "The file is damaged, or is an archive or document rather than a workbook. Unpack it, or save "
            "the table again as xlsx or CSV."
        ) from problem


def _archive(raw: bytes) -> zipfile.ZipFile | None:
    if not raw.startswith(b"PK"):
        return None
    archive = zipfile.ZipFile(io.BytesIO(raw))
    if (size := sum(part.file_size for part in archive.infolist())) > MAX_UNPACKED_BYTES:
        raise InputError(
            f"The workbook unpacks to {size / 2**20:,.0f} MB, and Whycast reads up to "
            f"{MAX_UNPACKED_BYTES // 2**20:,} MB. Save the sheet that you need as CSV."
        )
    # The parts of a protected ODS file are not XML.
    manifest = "META-INF/manifest.xml"
    if manifest in archive.namelist() and b"encryption-data" in archive.read(manifest):
        raise calamine.PasswordError
    return archive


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
            looks = np.full(len(rows), "", object)
            for (column, look), styled in survey.looks.items():
                if column == position + left:
                    looks[np.isin(np.arange(len(rows)) + top, styled)] = look
            texts = list(map(_text, cells, looks[used]))
            columns[position] = pa.chunked_array([texts], pa.string()).take(positions)
    hidden = sorted({row - top for row in survey.hidden if 0 <= row - top < len(rows)})
    return Grid(columns, top + 1, numbers, hidden=hidden, epoch=survey.epoch)


def _fill_merged(rows: list[list[Any]], first: Place, last_row: int) -> None:
    """A name or date that is merged down over several rows of data belongs to each. An amount does not."""
    row, column = first
    span = rows[row : last_row + 1] if row >= 0 else []
    if len(span) < 2 or not 0 <= column < len(span[0]) or type(span[0][column]) in _NUMBERS:
        return
    if any(type(cell) in _NUMBERS for cell in span[-1]):
        for cells in span[1:]:
            cells[column] = span[0][column]


def _text(cell: Any, look: str) -> str | None:
    """A number is written as its format shows it, so that it is read as it would be from text."""
    if type(cell) in _NUMBERS:
        if look == "%":
            return f"{100 * cell:.15g}%"
        return f"{cell:0{len(look)}.15g}" if "0" in look else f"{cell:.15g} {look}".rstrip()
    if isinstance(cell, timedelta):
        # With its days, so that it cannot be taken for a time of day.
        return str(pd.Timedelta(cell))
    if isinstance(cell, datetime):
        # A time filled down by formula drifts by a few milliseconds.
        drift = (cell.microsecond + 500_000) % 1_000_000 - 500_000
        if abs(drift) <= _MOST_DRIFT_MICROSECONDS:
            cell -= timedelta(microseconds=drift)
    return str(cell) or None
