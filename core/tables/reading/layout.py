"""Telling a grid's table from what surrounds it: titles, units, blank rows, totals and footnotes."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...errors import InputError
from ...words import counted
from .grid import Grid, Notes, excerpt
from .header import Head, distinct_names, joined_names, kind_of
from .settings import ReadSettings
from .totals import find_totals

_HEAD_ROWS = 200
_FOOTNOTE = re.compile(
    r"(?i)[*#©※†(\[]|(?:sources?|notes?|quelle|generated|exported|printed|page|end of)\b|出典|注|資料"
)


@dataclass(frozen=True, eq=False)
class Layout:
    header_row: int
    """As in `ReadSettings`."""
    names: dict[int, str]
    """The table's columns, by their positions in the grid."""
    rows: np.ndarray
    """The positions of the rows of data."""


def find_layout(grid: Grid, settings: ReadSettings, notes: Notes) -> Layout:
    grid.columns[:] = map(_without_blank_text, grid.columns)
    filled = np.zeros(grid.height, np.int32)
    for column in grid.columns:
        filled += column.is_valid().to_numpy() if column.null_count else 1
    if not filled.any():
        raise InputError("The file is empty: it has no rows. Choose another file or sheet.")
    cells = [column[:_HEAD_ROWS].to_pylist() for column in grid.columns[:80]]
    head = Head([[(cell or "").strip() for cell in row] for row in zip(*cells, strict=True)])

    header = head.header() if settings.header_row is None else settings.header_row - grid.first_row
    if settings.header_row == 0:
        header = None
    elif header is not None and not (0 <= header < grid.height and filled[header]):
        raise InputError(
            f"Row {settings.header_row} is empty, so it cannot hold the names. Choose another row."
        )
    body = filled > 0
    start, names = _top(grid, head, header, body, settings, notes)
    body[:start] = False
    if not settings.keep_all_rows:
        _leave_out_extras(grid, head, header, body, filled, notes)
    rows = np.flatnonzero(body)
    if not len(rows):
        raise InputError(
            "The file has no rows of data, only names. Check the export, or choose another sheet."
        )
    if len(blank := np.flatnonzero(filled[start : rows[-1]] == 0) + start):
        notes.add(f"Left out {counted(len(blank), 'blank row')}: {grid.name_rows(blank)}.")
    if header is not None and grid.lengths is not None:
        names = _aligned(grid, names, grid.lengths[header], rows, notes)

    used = [
        n for n, name in enumerate(names) if name or pc.any(pc.and_(grid.columns[n].is_valid(), body)).as_py()
    ]
    if gaps := used[-1] + 1 - len(used):
        notes.add(f"Left out {counted(gaps, 'empty column')}.")
    if header is None:
        names = [f"column {number}" for number in range(1, len(used) + 1)]
    else:
        names = [names[n] for n in used]
        if not names[0] and _counts_rows(grid.columns[used[0]].take(rows[:1000])):
            names[0] = "row number"
            notes.add("The first column has no name and only numbers the rows, so it is called “row number”.")
    names = distinct_names(names, notes)
    return Layout(0 if header is None else header + grid.first_row, dict(zip(used, names, strict=True)), rows)


def _without_blank_text(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Trimmed if any cell starts with a space, so that a cell of nothing else is blank."""
    if pc.any(pc.starts_with(column[:_HEAD_ROWS], '="')).as_py():
        # Exports write ="007" to keep Excel from dropping the zeros.
        column = pc.replace_substring_regex(column, '^="([^"]*)"$', r"\1")
    # Most stretches hold no space at all, which their bytes tell fastest. In others, such a cell sorts first.
    spaced = (
        part
        for part in column.chunks
        if np.frombuffer(part.buffers()[2] or b"", np.uint8).min(initial=255) <= 32
    )
    if all((pc.min(part).as_py() or "!") >= "!" for part in spaced):
        return column
    trimmed = pc.utf8_trim_whitespace(column)
    return pc.if_else(pc.equal(trimmed, ""), None, trimmed)


def _top(
    grid: Grid, head: Head, header: int | None, body: np.ndarray, settings: ReadSettings, notes: Notes
) -> tuple[int, list[str]]:
    """Where the data start, and the names as they stand."""
    width = len(grid.columns)
    if header is None:
        titles = start = 0
        if settings.header_row is None:
            titles = start = next((n for n, row in enumerate(head.rows) if head.tally(row)[0]), 0)
            notes.add(
                "Found no row of names, so the columns are numbered. If there is one, choose it as "
                "the header row.",
                doubt=True,
            )
        names = [""] * width
    else:
        titles, start, (names,) = header, header + 1, grid.rows([header], width)
        if header and (joined := joined_names(grid.rows([header - 1], width)[0], names)):
            titles, names = header - 1, joined
            notes.add(f"Joined the names from {grid.name_rows([header - 1, header])}.")
        elif settings.header_row is None:
            notes.add(f"Took the names from {grid.name_rows([header])}.")
    if len(above := np.flatnonzero(body[:titles])):
        rows = grid.rows(above[:_HEAD_ROWS])
        like_data = any(head.tally(row)[0] and sum(map(bool, row)) >= head.width for row in rows)
        notes.add(
            f"Left out the title above the table, in {grid.name_rows(above)}: {excerpt(rows[0])}.",
            doubt=like_data and settings.header_row is None,
        )
    return start, names


def _leave_out_extras(
    grid: Grid, head: Head, header: int | None, body: np.ndarray, filled: np.ndarray, notes: Notes
) -> None:
    def leave_out(rows: np.ndarray | list[int], what: str, *, doubt: bool = False) -> None:
        if len(rows):
            body[rows] = False
            notes.add(
                f"Left out {what}, in {grid.name_rows(rows)}: {excerpt(grid.rows(rows[:1])[0])}.", doubt=doubt
            )

    if header is not None:
        for row in np.flatnonzero(body)[:2]:
            cells, names = grid.rows([row, header])
            units = head.is_units(cells)
            if cells == names or not (units or (head.is_words(cells) and 0 in head.valued)):
                break
            leave_out([row], "a row of units or descriptions", doubt=not units)
        repeats = body & bool(head.valued)
        for column in grid.columns:
            if repeats.any() and column[header].is_valid:
                repeats &= pc.equal(column, column[header]).fill_null(False).to_numpy()
        leave_out(np.flatnonzero(repeats), "the names where they are repeated")

    after_gaps = np.flatnonzero(body[1:] & (filled[1:] > 1) & (filled[:-1] <= 1))[:200] + 1
    for row in after_gaps[after_gaps > body.argmax()]:
        suited, unsuited = head.tally(grid.rows([row])[0])
        if not suited and unsuited > 1 and body[row + 1 :].any():
            leave_out(np.flatnonzero(body[row:]) + row, "what looks like a second table", doubt=True)
            break

    if head.width > 1:
        lone = np.flatnonzero(body & (filled <= max(1, head.width // 3)))[-2000:]
        data = body.copy()
        data[lone] = False
        end = np.flatnonzero(data)[-1] if data.any() else grid.height
        remarks = [row for row in lone if _is_remark(grid, head, row, end, filled)]
        leave_out(remarks, "footnotes or headings")
    leave_out(find_totals(grid, head, body, notes), "totals")


def _is_remark(grid: Grid, head: Head, row: int, end: int, filled: np.ndarray) -> bool:
    """Whether a nearly empty row is a footnote or a heading, and not a row of data with gaps."""
    (cells,) = grid.rows([row])
    position, text = next(((n, cell) for n, cell in enumerate(cells) if cell), (0, ""))
    if kind_of(text) != "text" or head.tally(cells)[0]:
        return False
    short = grid.lengths is not None and grid.lengths[row] == 1
    apart = row > end and (not filled[end:row].all() or short or bool(_FOOTNOTE.match(text)))
    return apart or (position == 0 and (0 in head.valued or (short and text.startswith("#"))))


def _aligned(grid: Grid, names: list[str], given: int, rows: np.ndarray, notes: Notes) -> list[str]:
    """The names, once rows with more or fewer cells than there are names have been accounted for."""
    assert grid.lengths is not None
    lengths = grid.lengths[rows]
    beyond = np.zeros(len(rows), bool)
    for column in grid.columns[given:]:
        beyond |= column.is_valid().to_numpy()[rows]
    if (lengths == given + 1).all() and beyond.all():
        first = grid.columns[0].take(rows)
        if pc.count_distinct(first).as_py() == len(rows) and (
            _counts_rows(first) or kind_of(first[0].as_py()) == "text"
        ):
            notes.add(
                "Each row has one cell more than there are names, so the first is taken as its label.",
                doubt=True,
            )
            return ["", *names[:-1]]
    if beyond.any():
        row = rows[beyond][0]
        raise InputError(
            f"Row {row + grid.first_row} has {grid.lengths[row]} cells, but there are "
            f"{counted(given, 'name')}: {excerpt(grid.rows([row])[0])}. A value that contains the "
            "separator, such as 1,200 in a file split at commas, needs quotation marks. Mend that row, or "
            "choose another separator or header row."
        )
    named_width = max(n for n, name in enumerate(names) if name) + 1
    if len(short := rows[lengths < named_width]):
        notes.add(
            f"There are fewer cells than names in {grid.name_rows(short)}. The last cells count as missing.",
            doubt=True,
        )
    return names


def _counts_rows(column: pa.ChunkedArray) -> bool:
    cells = column.to_pylist()
    if not all(
        cell and cell.isdecimal() and len(cell) < 10 and (cell == "0" or cell[0] != "0") for cell in cells
    ):
        return False
    numbers = [int(cell) for cell in cells]
    return len(set(numbers)) == len(numbers) and not (min(numbers) >= 1500 and max(numbers) <= 2200)
