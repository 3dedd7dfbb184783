"""From a text file to a grid: its separator and its rows."""

import csv
import html
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from ...errors import InputError
from ...words import quoted
from ..numerals import is_numeral, unmarked
from ..time.dates import is_date
from .encodings import as_utf8
from .grid import Grid, require_size
from .remarks import Notes
from .units import shared_unit

SEPARATORS = {"\t": "tab", ";": "semicolon", "|": "vertical bar", ",": "comma", " ": "space"}

_WEB_PAGE = re.compile(
    rb"(?is)\s*(?:<\?xml.*?>\s*|<!--.*?-->\s*)*"
    rb"<(?:!doctype html|html|head|body|meta|script|title|h1|div|table)[\s>]"
)
_DOCUMENT = re.compile(rb'(?i)\s*(?:<\?xml|<!doctype|%PDF|\{\\rtf|\[?\s*\{\s*"[^"]*"\s*:)')
_NO_SEPARATOR = "\x1f"
_SAMPLE_CHARACTERS = 2**19


def read_delimited(
    raw: bytes, encoding: str | None, separator: str | None, notes: Notes
) -> tuple[Grid, str, str | None]:
    """The grid, with the encoding and the separator that were used. A single column has no separator."""
    text, codec = as_utf8(raw, encoding, notes)
    _require_plain_text(text)
    first_row = 1
    if declared := re.match(rb'"?sep=([^\r\n"\x80-\xff])"?[^\w\r\n]*(\r\n?|\n)', text[:4096], re.I):
        text = text[declared.end() :]
        first_row = 2
        notes.add(
            "separator", f"Left out row 1, which declares the separator {quoted(declared[1].decode())}."
        )
        separator = separator or declared[1].decode()
    lines = list(islice(_lines(text[:_SAMPLE_CHARACTERS]), 300))
    lines = lines[:-1] if len(text) > _SAMPLE_CHARACTERS and len(lines) > 1 else lines
    if separator is None:
        separator = max((_NO_SEPARATOR, *SEPARATORS), key=lambda each: _merit(lines, each))
        if separator != _NO_SEPARATOR:
            notes.add("separator", f"Split the columns at each {SEPARATORS[separator]}.")
    grid = _split(text, separator, lines, first_row)
    return grid, codec, None if separator == _NO_SEPARATOR else separator


def _require_plain_text(text: bytes) -> None:
    if b"\0" in text:
        raise InputError("The file holds binary data among its text, so it may be damaged. Export it again.")
    remedy = "Open it in a spreadsheet program and save it as xlsx or CSV, or paste its cells."
    start = text[:_SAMPLE_CHARACTERS]
    if _WEB_PAGE.match(start[:1000]):
        heading = re.search(rb"(?i)<(?:title|h1)[^<>]*>([^<]{1,200})<", start)
        title = " ".join(html.unescape(heading[1].decode(errors="replace")).split()) if heading else ""
        if not re.search(rb"(?i)<table[\s>]", start):
            remedy = "A site sends such a page when a download fails. Sign in again, and repeat the download."
        called = f" called {quoted(title)}" if title else ""
        raise InputError(f"This is a web page (HTML){called}, whatever the file's name says. {remedy}")
    if _DOCUMENT.match(start[:300]):
        raise InputError(f"This is a document, XML or JSON file, whatever its name says. {remedy}")


def _lines(text: bytes) -> Iterator[str]:
    return io.TextIOWrapper(io.BytesIO(text), "utf-8", errors="replace", newline="")


def _records(lines: Iterable[str], separator: str, first_row: int | None = None) -> Iterator[list[str]]:
    """With `first_row`, quotation marks must pair up: one left open would swallow the rows after it."""
    spaced = separator == " "
    lines = (line.replace("\t", " ").strip() + "\n" for line in lines) if spaced else lines
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=first_row is not None)
    start = 0
    try:
        for record in reader:
            yield record
            start = reader.line_num
    except csv.Error:
        if first_row is not None:
            raise InputError(
                f"A quotation mark on line {start + first_row:,} is never closed, or its cell is too long. "
                "Remove or close the mark, or export the file again."
            ) from None


def _is_value(cell: str) -> bool:
    return is_numeral(unmarked(cell)) or is_date(cell) or bool(shared_unit({cell}))


def _merit(lines: list[str], separator: str) -> float:
    """High if the separator gives rows of equal length, and leaves their numbers and dates whole."""
    rows = [row for row in _records(lines, separator) if row and not row[0].startswith("#")]
    if not rows:
        return 0.0
    width, count = Counter(map(len, reversed(rows))).most_common(1)[0]
    cells = [cell.strip() for row in rows[-15:] for cell in row[:20] if cell.strip()]
    lengths = [len(cell) for cell in cells if _is_value(cell)]
    values = len(lengths) / max(len(cells), 1)
    if separator == _NO_SEPARATOR:
        # A column of 1,5 and 2,5 is one column if its name has no comma, and two if it reads x,y.
        return 1 + values if values > 0.6 and not re.search("[,;\t|]", rows[0][0]) else 0.3
    tabs = {line.strip().count("\t") for line in lines if line.strip()}
    # Where every line has as many tabs, its spaces lie within the cells.
    if width == 1 or (separator == " " and (values < 0.3 or (len(tabs) == 1 and tabs != {0}))):
        return 0.0
    # Rows that stop early, and titles, count for something, but rows that run on count for nothing.
    short = sum(1 < len(row) < width for row in rows)
    evenness = (count + 0.5 * short) / len(rows)
    # By characters, since a cut at a decimal comma gives as many numbers, only shorter.
    whole = sum(lengths) / max(sum(map(len, cells)), 1)
    return evenness + (whole * values - 0.2 if separator == " " else whole)


def _split(text: bytes, separator: str, lines: list[str], first_row: int) -> Grid:
    widths = Counter(len(row) for row in _records(lines, separator) if row)
    if not widths:
        list(_records(lines, separator, first_row))
        return Grid([])
    width = widths.most_common(1)[0][0]
    line_count = (text.count(b"\n") or text.count(b"\r")) + (not text.endswith((b"\n", b"\r")))
    require_size(line_count, width)
    if separator == " " or any(f'{separator} "' in line for line in lines):
        # Arrow's parser, the fast one, knows neither runs of spaces nor a space before a quotation mark.
        plain = io.StringIO()
        csv.writer(plain, lineterminator="\n").writerows(_records(_lines(text), separator, first_row))
        text = plain.getvalue().encode()
        separator = ","

    odd: dict[int, list[str]] = {}

    def set_aside(row: pa.csv.InvalidRow) -> str:
        odd[row.number - 1] = next(_records([row.text], separator), [])
        return "skip"

    names = [str(position) for position in range(width)]
    try:
        table = pa.csv.read_csv(
            pa.BufferReader(text),
            pa.csv.ReadOptions(column_names=names, use_threads=False, block_size=max(2**22, 4096 * width)),
            pa.csv.ParseOptions(
                delimiter=separator,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            pa.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()),
                null_values=[""],
                strings_can_be_null=True,
                check_utf8=False,
            ),
        )
    except pa.ArrowInvalid:
        _require_closed_quotes(text, separator, first_row)
        raise InputError("A row is too long to be part of a table. Check the file's line endings.") from None
    height = len(table) + len(odd)
    if b'"' in text and (height != line_count or height - 1 in odd):
        _require_closed_quotes(text, separator, first_row)
    lengths = np.full(height, width, np.int32)
    lengths[list(odd)] = [len(row) for row in odd.values()]
    return Grid(_merged(table.columns, odd, height) if odd else table.columns, first_row, lengths=lengths)


def _require_closed_quotes(text: bytes, separator: str, first_row: int) -> None:
    padded = re.compile(f'" +(?={re.escape(separator)}|\\r|$)')
    for _ in _records((padded.sub('"', line) for line in _lines(text)), separator, first_row):
        pass


def _merged(columns: list[pa.ChunkedArray], odd: dict[int, list[str]], height: int) -> list[pa.ChunkedArray]:
    """The columns with the longer and shorter rows back in their places."""
    regular = height - len(odd)
    width = max(len(columns), *map(len, odd.values()))
    require_size(height, width)
    is_odd = np.zeros(height, bool)
    is_odd[list(odd)] = True
    order = pa.array(np.where(is_odd, regular + np.cumsum(is_odd), np.cumsum(~is_odd)) - 1)
    merged = []
    for position in range(width):
        chunks = columns[position].chunks if position < len(columns) else [pa.nulls(regular, pa.string())]
        extra = pa.array(
            [(row[position] or None) if position < len(row) else None for row in odd.values()], pa.string()
        )
        merged.append(pc.take(pa.chunked_array([*chunks, extra]), order))
    return merged
