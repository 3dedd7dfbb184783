"""Where in a grid the table lies: its row of names, its columns and its rows."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...errors import InputError
from ...words import counted
from .extras import Body
from .grid import Grid, excerpt
from .header import HEAD_ROWS, Head, kind_of
from .labels import fill_labels
from .mixed_periods import longer_periods
from .names import distinct_names, header_rows, joined_names, renamed
from .remarks import Notes
from .settings import ReadSettings
from .totals import find_totals


@dataclass(frozen=True, eq=False)
class TableArea:
    header_row: int
    """As in `ReadSettings`."""
    names: dict[int, str]
    """The table's columns, by their positions in the grid."""
    rows: np.ndarray
    """The positions of the rows of data."""
    units: dict[int, str]


def find_area(grid: Grid, settings: ReadSettings, notes: Notes) -> TableArea:
    filled = grid.filled()
    if not filled.any():
        raise InputError("The file is empty: it has no rows. Choose another file or sheet.")
    head = Head.of(grid)
    header = _header(grid, head, settings, filled)
    start, names = _top(grid, head, header, filled, settings, notes)
    body = Body(grid, head, filled, start, notes)
    if not settings.keep_all_rows:
        body.leave_out_extras(header)
    with_totals = body.rows
    if not settings.keep_all_rows and len(with_totals):
        body.leave_out(
            longer_periods(grid, head, body.rows, notes), "the subtotals of longer periods", "totals"
        )
        body.leave_out(find_totals(grid, head, body.rows, notes), "totals", "totals")
    if not len(rows := body.rows):
        raise InputError(
            "The file has no rows of data, only names. Check the export, or choose another sheet."
        )
    if len(blank := np.flatnonzero(filled[start : rows[-1]] == 0) + start):
        notes.add("blank_rows", f"Left out {counted(len(blank), 'blank row')}: {grid.name_rows(blank)}.")
    if header is not None and grid.lengths is not None:
        names = _aligned(grid, names, grid.lengths[header], rows, notes)

    columns = _named_columns(grid, names, body, notes, has_header=header is not None)
    columns = dict(zip(columns, renamed(list(columns.values()), settings.names, notes), strict=True))
    as_written = {name for name, kind in settings.types if kind == "text"}
    fill_labels(grid, head, columns, with_totals, rows, as_written, notes)
    return TableArea(0 if header is None else header + grid.first_row, columns, rows, body.units)


def _header(grid: Grid, head: Head, settings: ReadSettings, filled: np.ndarray) -> int | None:
    if not settings.header_row:
        return head.header() if settings.header_row is None else None
    header = settings.header_row - grid.first_row
    if not (0 <= header < grid.height and filled[header]):
        raise InputError(
            f"Row {settings.header_row} is empty, so it cannot hold the names. Choose another row."
        )
    return header


def _top(
    grid: Grid, head: Head, header: int | None, filled: np.ndarray, settings: ReadSettings, notes: Notes
) -> tuple[int, list[str]]:
    """Where the data start, and the names as they stand."""
    guessed = settings.header_row is None
    if header is None:
        start = next((n for n, row in enumerate(head.rows) if head.tally(row)[0]), 0) if guessed else 0
        block = range(start, start)
        names = [""] * len(grid.columns)
        if guessed:
            notes.add(
                "header",
                "Found no row of names, so the columns are numbered. If there is one, choose it as the "
                "header row.",
                doubt=True,
            )
    else:
        block = header_rows(grid, head, header)
        names = joined_names(grid.rows(block, len(grid.columns)))
        if len(block) > 1:
            notes.add("header", f"Joined the names from {grid.name_rows(block)}.")
        elif guessed:
            notes.add("header", f"Took the names from {grid.name_rows(block)}.")
    if len(above := np.flatnonzero(filled[: block.start])):
        rows = grid.rows(above[:HEAD_ROWS])
        like_data = any(head.tally(row)[0] and sum(map(bool, row)) >= head.width for row in rows)
        notes.add(
            "title",
            f"Left out the title above the table, in {grid.name_rows(above)}: {excerpt(rows[0])}.",
            doubt=like_data and guessed,
        )
    return block.stop, names


def _named_columns(
    grid: Grid, names: list[str], body: Body, notes: Notes, *, has_header: bool
) -> dict[int, str]:
    """The columns that have a name or a value, each with a name of its own."""

    def has_values(column: pa.ChunkedArray) -> bool:
        return column.null_count < len(column) and pc.any(pc.and_(column.is_valid(), body.kept)).as_py()

    used = [n for n, name in enumerate(names) if name or has_values(grid.columns[n])]
    if gaps := used[-1] + 1 - len(used):
        notes.add("empty_columns", f"Left out {counted(gaps, 'empty column')}.")
    if not has_header:
        return {position: f"column {number}" for number, position in enumerate(used, 1)}
    names = [names[n] for n in used]
    if not names[0] and _counts_rows(grid.columns[used[0]].take(body.rows[:1000])):
        names[0] = "row number"
        notes.add(
            "names", "The first column has no name and only numbers the rows, so it is called “row number”."
        )
    return dict(zip(used, distinct_names(names, notes), strict=True))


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
                "row_labels",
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
            "short_rows",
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
