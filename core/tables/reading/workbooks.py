"""From a sheet of an xlsx, xls or ods workbook to a grid."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import Any
from xml.etree import ElementTree

import numpy as np
import pyarrow as pa
import python_calamine as calamine

from ...errors import InputError
from ...words import named, quoted
from ..limits import MAX_SHEET_CELLS, MAX_UNPACKED_BYTES
from .grid import Grid, Notes, require_size

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]+)(\d+)"[^>]*(?<!/)>')


def read_workbook(raw: bytes, sheet: str | None, notes: Notes) -> tuple[Grid, str, tuple[str, ...]]:
    """The grid, the name of its sheet, and the names of all the sheets."""
    with _opened(raw) as (archive, book, sheets):
        if sheet is not None and sheet not in sheets:
            raise InputError(
                f"The workbook has no sheet {quoted(sheet)}. Choose {named(sheets, joiner='or')}."
            )
        tried = {}
        for name in sheets if sheet is None else (sheet,):
            _require_small_span(archive, name)
            tried[name] = _grid(book.get_sheet_by_name(name))
            if all(_promise(tried[name])):
                break
        chosen = max(tried, key=lambda name: _promise(tried[name]))
    if sheet is None and len(sheets) > 1:
        others = named(name for name in sheets if name != chosen)
        notes.add(f"Read the sheet {quoted(chosen)}. The workbook also has {others}.")
    return tried[chosen], chosen, sheets


def sheet_names(raw: bytes) -> tuple[str, ...]:
    """Empty if the workbook cannot be opened at all."""
    try:
        with _opened(raw) as (_, _, sheets):
            return sheets
    except InputError:
        return ()


@contextmanager
def _opened(
    raw: bytes,
) -> Iterator[tuple[zipfile.ZipFile | None, calamine.CalamineWorkbook, tuple[str, ...]]]:
    """The workbook and its sheets, the hidden ones last. Whatever fails inside is the file's fault."""
    try:
        archive = _archive(raw)
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(raw))
        found = [each for each in book.sheets_metadata if each.typ == calamine.SheetTypeEnum.WorkSheet]
        found.sort(key=lambda each: each.visible != calamine.SheetVisibleEnum.Visible)
        yield archive, book, tuple(each.name for each in found)
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except calamine.PasswordError:
        raise InputError("The workbook has a password. Save a copy without one, and load that.") from None
    except BaseException as problem:  # A panic in the Rust reader is not an Exception.
        raise InputError(
            "The file is damaged, or is an archive or document rather than a workbook. Unpack it, or save "
            "the table again as xlsx or CSV."
        ) from problem


def _promise(grid: Grid) -> tuple[bool, bool, bool]:
    """How much a sheet looks like a table, and not like a cover or a page of notes."""
    numbers = 0 if grid.numbers is None else int((~np.isnan(grid.numbers)).any(axis=1).sum())
    return numbers > 2 or (grid.height > 20 and len(grid.columns) > 1), numbers > 0, grid.height > 1


def _archive(raw: bytes) -> zipfile.ZipFile | None:
    if not raw.startswith(b"PK"):
        return None
    archive = zipfile.ZipFile(io.BytesIO(raw))
    if (size := sum(part.file_size for part in archive.infolist())) > MAX_UNPACKED_BYTES:
        raise InputError(
            f"The workbook unpacks to {size / 2**20:,.0f} MB, and Whycast reads up to "
            f"{MAX_UNPACKED_BYTES // 2**20:,} MB. Save the sheet that you need as CSV."
        )
    return archive


def _require_small_span(archive: zipfile.ZipFile | None, sheet: str) -> None:
    """The reader sets aside memory for the whole rectangle of an xlsx sheet, however few cells are filled."""
    if archive is None or "xl/workbook.xml" not in archive.namelist():
        return
    entries = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    keys = next(entry for entry in entries if entry.get("name") == sheet).attrib.values()
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    key = next(value for value in reversed(keys) if any(link.get("Id") == value for link in links))
    target = next(link.attrib["Target"] for link in links if link.get("Id") == key)
    rows = columns = 0
    with archive.open(target[1:] if target.startswith("/") else f"xl/{target}") as part:
        text = part.read(2**16)
        declared = re.search(rb'dimension ref="\w+:([A-Z]+)(\d+)"', text)
        if declared and _column_number(declared[1]) * int(declared[2]) <= MAX_SHEET_CELLS:
            return
        # The declared size also counts cells that are only formatted.
        while text:
            if cells := _FILLED_CELL.findall(text):
                rows = max(rows, int(cells[-1][1]))
                columns = max(columns, *map(_column_number, {letters for letters, _ in cells}))
                require_size(rows, columns, MAX_SHEET_CELLS)
            more = part.read(2**22)
            text = more and text[-200:] + more


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def _grid(sheet: calamine.CalamineSheet) -> Grid:
    require_size(sheet.height, sheet.width, MAX_SHEET_CELLS)
    columns = list(map(list, zip(*sheet.to_python(), strict=True)))
    top, left = sheet.start or (0, 0)
    for (first, column), (last, _) in sheet.merged_cell_ranges or ():
        # A name or date that is merged down over several rows belongs to each. An amount does not.
        cells = columns[column - left] if 0 <= column - left < len(columns) and first >= top else []
        span = cells[first - top : last - top + 1]
        beside = (each[first - top + len(span) - 1] for each in columns)
        if len(span) > 1 and type(span[0]) not in (int, float) and {int, float} & set(map(type, beside)):
            cells[first - top : last - top + 1] = span[:1] * len(span)
    numbers = np.array(
        [[cell if type(cell) in (int, float) else np.nan for cell in cells] for cells in columns]
    )
    return Grid(
        [pa.chunked_array([list(map(_text, cells))], pa.string()) for cells in columns],
        first_row=top + 1,
        numbers=numbers.T if columns else None,
    )


def _text(cell: Any) -> str | None:
    if type(cell) is float:
        return f"{cell:.15g}"
    if isinstance(cell, datetime):
        # A time filled down by formula drifts by a few milliseconds.
        drift = (cell.microsecond + 500_000) % 1_000_000 - 500_000
        cell -= timedelta(microseconds=drift * (abs(drift) <= 5000))
    return str(cell) or None
