"""The cells of a file before anything is known of them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...errors import InputError
from ...words import listed
from ..limits import MAX_CELLS, MAX_COLUMNS
from ..time.period_codes import Epoch

# How exporters keep a spreadsheet from running a cell as a formula, or from dropping its zeros.
# The equals sign comes first, since one that an apostrophe guards is the user's own.
_GUARDS = (
    ("=", r'^=(?:T\()?"([^"]*)"\)?$|^=([-+]?[0-9][0-9.,]*)$'),
    ("'", r"^'([-+]?[0-9][0-9.,]*)'$|^'('*[-=+@|%\t\r].*|[($€£¥]*[0-9][-0-9.,:/ %€)]*)$"),
    ("’", r"^’(-[0-9][0-9.,]*)()$"),
    ("`", r"^`(-?[0-9][0-9.,]*)()$"),
)


@dataclass(eq=False)
class Grid:
    columns: list[pa.ChunkedArray]
    """Text, and null where a cell is blank."""
    first_row: int = 1
    """The number that a spreadsheet or an editor shows beside the first row."""
    numbers: np.ndarray | None = None
    """For a workbook, the cells that it stores as numbers, which need no reading. NaN elsewhere."""
    lengths: np.ndarray | None = None
    """For text, how many cells each row was given."""
    hidden: Sequence[int] = ()
    """The positions of the rows that a sheet hides."""
    epoch: Epoch | None = None

    def __post_init__(self) -> None:
        self.columns = [_without_blank_text(_unguarded(column)) for column in self.columns]

    @property
    def height(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    def rows(self, positions: Sequence[int] | np.ndarray, width: int = 80) -> list[list[str]]:
        """The first `width` cells of a few rows, trimmed."""
        return [
            [(column[int(row)].as_py() or "").strip() for column in self.columns[:width]] for row in positions
        ]

    def name_rows(self, positions: Sequence[int] | np.ndarray) -> str:
        """ "rows 3, 8 and 9", by their numbers in the file."""
        numbers = [str(row + self.first_row) for row in positions[:8]]
        if len(positions) > 8:
            numbers.append(f"{len(positions) - 8:,} more")
        return f"{'rows' if len(positions) > 1 else 'row'} {listed(numbers, most=9)}"

    def filled(self) -> np.ndarray:
        """How many cells of each row are not blank."""
        counts = np.zeros(self.height, np.int32)
        for column in self.columns:
            if column.null_count < len(column):
                counts += column.is_valid().to_numpy() if column.null_count else 1
        return counts

    def fill_down(self, position: int, rows: np.ndarray) -> None:
        """Give each blank among a column's `rows` the last value above it."""
        column = self.columns[position]
        sources = np.arange(self.height)
        sources[rows] = np.maximum.accumulate(np.where(column.is_valid().to_numpy()[rows], rows, rows[0]))
        self.columns[position] = column.take(sources)
        if self.numbers is not None:
            self.numbers[:, position] = self.numbers[sources, position]


def _bytes_of(column: pa.ChunkedArray) -> list[np.ndarray]:
    """A look at the bytes is the fastest way to tell that no cell holds some character."""
    return [np.frombuffer(part.buffers()[2] or b"", np.uint8) for part in column.chunks]


def _unguarded(column: pa.ChunkedArray) -> pa.ChunkedArray:
    for sign, pattern in _GUARDS:
        possible = any((part == sign.encode()[0]).any() for part in _bytes_of(column))
        if possible and pc.any(pc.starts_with(column, sign)).as_py():
            column = pc.replace_substring_regex(column, f"(?s){pattern}", r"\1\2")
    return column


def _without_blank_text(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Trimmed if any cell starts with a space, so that a cell of nothing else is blank."""
    spaced = any(part.min(initial=255) <= ord(" ") for part in _bytes_of(column))
    # Such a cell sorts first.
    if not spaced or (pc.min(column).as_py() or "!") >= "!":
        return column
    trimmed = pc.utf8_trim_whitespace(column)
    return pc.if_else(pc.equal(trimmed, ""), None, trimmed)


def require_size(rows: int, columns: int, most: int = MAX_CELLS) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(f"The table has {columns:,} columns, and the limit is {MAX_COLUMNS:,}. Remove some.")
    if rows * columns > most:
        raise InputError(
            f"The table spans {rows:,} rows and {columns:,} columns, and Whycast reads up to {most:,} cells "
            "from this kind of file. Remove some rows or columns, and any stray cells far from the table."
        )


def excerpt(cells: Sequence[str], most: int = 60) -> str:
    """A row's text, short enough for a note."""
    text = ", ".join(" ".join(cell.split()) for cell in cells if cell)
    return f"“{text if len(text) <= most else text[: most - 1] + '…'}”"
