"""What a sheet tells before its cells are expanded: how large they will be, and how they are shown."""

import re
import struct
import zipfile
from array import array
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any
from xml.etree import ElementTree
from xml.parsers import expat

import numpy as np

from ...errors import InputError
from ..limits import MAX_REPEATED_CELLS, MAX_SHEET_CELLS, MAX_SHEET_TEXT_BYTES
from ..numerals import CURRENCY
from ..time.period_codes import Epoch
from .grid import require_size

Place = tuple[int, int]
"""A row and a column, counted from 0."""

_TAG = rb"(?:\w+:)?"
_FILLED_CELL = re.compile(rb' r="([A-Z]+)(\d+)"[^>]*(?<!/)>')
_FORMULA = re.compile(
    rb' r="([A-Z]+)(\d+)"([^>]*)>\s*<%bf\b[^>]*?(?:/>|>[^<]*</%bf>)\s*(?:<%bv>([^<]*))?' % (_TAG, _TAG, _TAG)
)
_SHARED_TEXT = re.compile(rb' t="s"[^>]*>\s*<%bv>(\d+)' % _TAG)
_ROW = re.compile(rb'<%brow\b(?:[^>]*? r="(\d+)")?' % _TAG)
_HIDDEN_ROW = re.compile(rb'<%brow\b(?=[^>]* hidden="(?:1|true)")[^>]*? r="(\d+)"' % _TAG)
_STYLED_CELL = rb'<%bc\b(?=[^>]*? s="(%%b)")[^>]*? r="([A-Z]+)(\d+)"[^>]*(?<!/)>' % _TAG
_CELL = re.compile(rb"<%bc[ >/]" % _TAG)
_LONG_TEXT = 100
# The types of record in an xlsb file, from Microsoft's [MS-XLSB], section 2.3.
_ROW_RECORD, _SHARED_CELL_RECORD, _SHARED_TEXT_RECORD, _SHEET_RECORD = 0, 7, 19, 156
_FILLED_CELL_RECORDS = range(2, 12)


@dataclass
class Survey:
    unsaved: list[Place] = field(default_factory=list)
    """The formulas whose results are not in the file."""
    merged: list[tuple[Place, Place]] = field(default_factory=list)
    """First and last cells, where the reader of the cells does not give them."""
    hidden: list[int] = field(default_factory=list)
    looks: dict[tuple[int, str], Any] = field(default_factory=lambda: defaultdict(lambda: array("q")))
    """For a column and a `_look`, the rows that have it."""
    epoch: Epoch | None = None


def survey_xlsx(archive: zipfile.ZipFile, sheet: str) -> Survey:
    """The reader sets aside memory for a sheet's whole rectangle, whose declared size may be stale."""
    book, looks = archive.read("xl/workbook.xml"), _looks_by_style(_part(archive, "xl/styles.xml"))
    survey = Survey(epoch=1904 if re.search(rb'date1904="(?:1|true)"', book) else 1900)
    texts = re.finditer(rb"<%bsi\b|</%bsst" % (_TAG, _TAG), _part(archive, "xl/sharedStrings.xml"))
    lengths = np.diff([match.start() for match in texts])
    rows = columns = text_bytes = 0
    zeros: list[Place] = []
    computed = False
    entry = {each.get("name"): each for each in ElementTree.fromstring(book).iterfind(".//{*}sheet")}[sheet]
    key = next(value for name, value in entry.attrib.items() if name.endswith("}id"))
    for xml in _whole_rows(archive, _linked_path(archive, "xl/_rels/workbook.xml.rels", key)):
        last_row, last_column = _extent(xml, rows)
        rows, columns = max(rows, last_row), max(columns, last_column)
        require_size(rows, columns, MAX_SHEET_CELLS)
        if lengths.max(initial=0) > _LONG_TEXT:
            text_bytes += int(lengths[list(map(int, _SHARED_TEXT.findall(xml)))].sum())
            _require_little_text(text_bytes)
        for letters, row, attributes, value in _FORMULA.findall(xml) if b"f>" in xml else ():
            if value == b"0" or not (value or b'"str"' in attributes):
                (zeros if value else survey.unsaved).append((int(row) - 1, _column_number(letters) - 1))
            else:
                computed = True
        survey.hidden += [int(row) - 1 for row in _HIDDEN_ROW.findall(xml)] if b" hidden=" in xml else []
        for style, letters, row in re.findall(_STYLED_CELL % b"|".join(looks), xml) if looks else ():
            survey.looks[_column_number(letters) - 1, looks[style]].append(int(row) - 1)
    # Some programs write 0 for every result, and ask the spreadsheet to work them out when it opens the file.
    if not computed and re.search(rb'fullCalcOnLoad="(?:1|true)"', book):
        survey.unsaved = sorted(survey.unsaved + zeros)
    return survey


def _part(archive: zipfile.ZipFile, path: str) -> bytes:
    return archive.read(path) if path in archive.namelist() else b""


def _looks_by_style(xml: bytes) -> dict[bytes, str]:
    styles = ElementTree.fromstring(xml or b"<styleSheet/>")
    codes = {each.get("numFmtId"): each.get("formatCode", "") for each in styles.iterfind("{*}numFmts/*")}
    codes = {"9": "0%", "10": "0.00%", **codes}  # These are built in.
    looks = (_look(codes.get(each.get("numFmtId"), "")) for each in styles.iterfind("{*}cellXfs/*"))
    return {b"%d" % style: look for style, look in enumerate(looks) if look}


def _look(code: str) -> str:
    """What a number format says of its number: "%", a currency, the zeros of a code, or nothing."""
    if "%" in re.sub(r'"[^"]*"|[\\_*].', "", code):
        return "%"
    # _€ only leaves room for the sign, and [$€-407] is the sign with a locale.
    shown = re.sub(r'[_*].|\[\$|["\\]', "", code)
    if currency := re.search(CURRENCY, shown):
        return currency[0]
    return "0" * shown.count("0") if re.fullmatch("0[-0 ]*0", shown) else ""


def _linked_path(archive: zipfile.ZipFile, index: str, key: str) -> str:
    links = ElementTree.fromstring(archive.read(index))
    target = next(link.attrib["Target"] for link in links if link.get("Id") == key)
    return target[1:] if target.startswith("/") else f"xl/{target}"


def _whole_rows(archive: zipfile.ZipFile, path: str) -> Iterator[bytes]:
    with archive.open(path) as part:
        rest = b""
        while more := part.read(max(2**22, len(rest))):
            xml, end, rest = (rest + more).rpartition(b"row>")
            yield xml + end


def _extent(xml: bytes, rows_before: int) -> tuple[int, int]:
    """The last row and column in use. Cells need not say where they are, and then follow one another."""
    if cells := _FILLED_CELL.findall(xml):
        letters, rows = map(set, zip(*cells, strict=True))
        return max(map(int, rows)), max(map(_column_number, letters))
    if re.search(rb' r="[A-Z]', xml) or not _CELL.search(xml):
        return 0, 0
    numbers = _ROW.findall(xml)
    last = max(rows_before + len(numbers), *(int(number or 0) for number in numbers))
    return last, max(len(_CELL.findall(row)) for row in xml.split(b"row>"))


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def _require_little_text(size: int) -> None:
    if size > MAX_SHEET_TEXT_BYTES:
        raise InputError(
            f"The workbook's cells hold more than {MAX_SHEET_TEXT_BYTES // 2**20} MB of text, which is the "
            "limit. Remove the columns of long text."
        )


def survey_xlsb(archive: zipfile.ZipFile, sheet: str) -> Survey:
    """Excel's binary workbook has the parts of an xlsx file, with records in place of XML."""
    keys = {}
    for kind, body in _records(archive, "xl/workbook.bin"):
        if kind == _SHEET_RECORD:
            end = 12 + 2 * int.from_bytes(body[8:12], "little")
            keys[body[end + 4 :].decode("utf-16-le")] = body[12:end].decode("utf-16-le")
    shared = _records(archive, "xl/sharedStrings.bin")
    lengths = [len(body) // 2 for kind, body in shared if kind == _SHARED_TEXT_RECORD]
    row = rows = columns = text_bytes = 0
    for kind, body in _records(archive, _linked_path(archive, "xl/_rels/workbook.bin.rels", keys[sheet])):
        if kind == _ROW_RECORD:
            (row,) = struct.unpack_from("<I", body)
        elif kind in _FILLED_CELL_RECORDS:
            rows, columns = max(rows, row + 1), max(columns, struct.unpack_from("<I", body)[0] + 1)
            if kind == _SHARED_CELL_RECORD:
                text_bytes += lengths[struct.unpack_from("<I", body, 8)[0]]
    require_size(rows, columns, MAX_SHEET_CELLS)
    _require_little_text(text_bytes)
    return Survey()


def _records(archive: zipfile.ZipFile, path: str) -> Iterator[tuple[int, bytes]]:
    """Each has a type and a size, written seven bits to a byte, and then its body."""
    data, at = _part(archive, path), 0

    def number() -> int:
        nonlocal at
        value = 0
        for shift in (0, 7, 14, 21):
            value |= (data[at] & 127) << shift
            at += 1
            if data[at - 1] < 128:
                break
        return value

    while at < len(data):
        kind, size = number(), number()
        yield kind, data[at : at + size]
        at += size


def survey_ods(archive: zipfile.ZipFile) -> dict[str, Survey]:
    """Every sheet at once, since the reader expands them all when it opens the file."""
    walk = _OdsWalk()
    parser = expat.ParserCreate()
    parser.StartElementHandler = walk.start
    parser.CharacterDataHandler = walk.text
    with archive.open("content.xml") as part:
        parser.ParseFile(part)
    return walk.surveys


class _OdsWalk:
    """An ODS file writes a row or a cell once, with the number of times that it is repeated."""

    def __init__(self) -> None:
        self.surveys: dict[str, Survey] = {}
        self._survey = Survey()
        self._row = self._row_repeats = self._column = self._copies = 0
        self._height = self._width = self._earlier_cells = 0
        self._repeated_cells = self._text_bytes = 0
        self._epoch: Epoch = 1900
        self._hidden = False
        self._number_columns = range(0)

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        match tag:
            case "table:table-cell" | "table:covered-table-cell":
                self._cell(attributes)
            case "table:table-row":
                self._row += self._row_repeats
                self._row_repeats = max(int(attributes.get("table:number-rows-repeated", 1)), 1)
                self._column = 0
                self._hidden = attributes.get("table:visibility") in ("collapse", "filter")
            case "table:null-date":
                self._epoch = 1904 if attributes.get("table:date-value", "").startswith("1904") else 1900
            case "text:s":
                self.count_text(int(attributes.get("text:c", 1)))
            case "table:table":
                self._survey = self.surveys[attributes.get("table:name", "")] = Survey(epoch=self._epoch)
                self._earlier_cells += self._height * self._width
                self._row = self._row_repeats = self._height = self._width = 0

    def text(self, shown: str) -> None:
        self.count_text(len(shown))
        if self._number_columns and re.fullmatch("0[0-9]+", shown):
            self._show_as("0" * len(shown))

    def _show_as(self, look: str) -> None:
        for column in self._number_columns:
            self._survey.looks[column, look].extend(range(self._row, self._height))

    def count_text(self, length: int) -> None:
        self._text_bytes += length * max(self._copies, 1)
        _require_little_text(self._text_bytes)

    def _cell(self, attributes: dict[str, str]) -> None:
        row, column = first = (self._row, self._column)
        repeats = max(int(attributes.get("table:number-columns-repeated", 1)), 1)
        self._column += repeats
        self._copies, self._number_columns = 0, range(0)
        has_value = any(name.startswith("office:") for name in attributes)
        if not has_value and "table:formula" not in attributes:
            return
        self._copies = repeats * self._row_repeats
        self._repeated_cells += self._copies - 1
        self.count_text(len(attributes.get("office:string-value", "") + attributes.get("table:formula", "")))
        self._height = row + self._row_repeats
        self._width = max(self._width, self._column)
        require_size(self._height, self._width, MAX_SHEET_CELLS - self._earlier_cells)
        if self._repeated_cells > MAX_REPEATED_CELLS:
            raise InputError(
                f"The workbook repeats cells more than {MAX_REPEATED_CELLS:,} times, as when a value is "
                "filled down a whole sheet. Remove those cells, or save the table as CSV."
            )
        if self._hidden:
            self._survey.hidden += range(row, self._height)
        self._number_columns = range(column, self._column if "office:value" in attributes else 0)
        if attributes.get("office:value-type") == "percentage":
            self._show_as("%")
        elif currency := _look(attributes.get("office:currency", "")):
            self._show_as(currency)
        if not has_value:
            self._survey.unsaved.append(first)
        if (spanned := int(attributes.get("table:number-rows-spanned", 1))) > 1:
            self._survey.merged.append((first, (row + spanned - 1, column)))
