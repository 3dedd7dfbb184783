"""The cells of a file before anything is known of them, and the notes that reading them leaves."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from ...errors import InputError
from ...notes import Note, Weight
from ...words import listed, named
from ..limits import MAX_CELLS, MAX_COLUMNS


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
        more = [f"{len(positions) - 8:,} more"] * (len(positions) > 8)
        return f"row{'s' * (len(positions) > 1)} {listed(numbers + more, most=9)}"


@dataclass
class Notes:
    """What was guessed, dropped or changed. A doubt is a note that the user should check."""

    _columns: dict[tuple[str, str | None, bool], list[str]] = field(default_factory=dict)

    def add(self, text: str, *, doubt: bool = False) -> None:
        self._columns[text, None, doubt] = []

    def about(self, column: str, text: str, *, doubt: bool = False) -> None:
        """The first {} in `text` stands for the column. The same note on several columns is given once."""
        before, _, after = text.partition("{}")
        self._columns.setdefault((before, after, doubt), []).append(column)

    def sentences(self) -> tuple[Note, ...]:
        return tuple(
            Note(
                f"{before}{named(columns)}{after or ''}",
                "reading",
                Weight.CAVEAT if doubt else Weight.DETAIL,
                columns,
            )
            for (before, after, doubt), columns in self._columns.items()
        )


def require_size(rows: int, columns: int, most: int = MAX_CELLS) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(
            f"The table has {columns:,} columns, and Whycast reads up to {MAX_COLUMNS:,}. Remove "
            "some columns."
        )
    if rows * columns > most:
        raise InputError(
            f"The table spans {rows:,} rows and {columns:,} columns, and Whycast reads up to {most:,} cells "
            "from this kind of file. Remove some rows or columns, and any stray cells far from the table."
        )


def excerpt(cells: Sequence[str], most: int = 60) -> str:
    """A row's text, short enough for a note."""
    text = ", ".join(" ".join(cell.split()) for cell in cells if cell)
    return f"“{text if len(text) <= most else text[: most - 1] + '…'}”"
