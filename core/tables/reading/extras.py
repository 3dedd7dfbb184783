"""The rows under the names that are not data: units, repeated names, a second table and footnotes."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow.compute as pc

from .grid import Grid, excerpt
from .header import Head, kind_of
from .remarks import Notes
from .units import unit_in_cell

_FOOTNOTE = re.compile(
    r"(?i)[*#©※†(\[]|(?:sources?|notes?|quelle|generated|exported|printed|page|end of)\b|出典|注|資料"
)


class Body:
    """The rows of a grid from `start` on, less those that are left out, each time with a note."""

    def __init__(self, grid: Grid, head: Head, filled: np.ndarray, start: int, notes: Notes) -> None:
        self._grid = grid
        self._head = head
        self._filled = filled
        self._notes = notes
        self.kept = filled > 0
        self.kept[:start] = False
        self.units: dict[int, str] = {}

    @property
    def rows(self) -> np.ndarray:
        return np.flatnonzero(self.kept)

    def leave_out(
        self, rows: np.ndarray | Sequence[int], what: str, kind: str, *, doubt: bool = False
    ) -> None:
        if len(rows):
            self.kept[rows] = False
            example = excerpt(self._grid.rows(rows[:1])[0])
            self._notes.add(
                kind, f"Left out {what}, in {self._grid.name_rows(rows)}: {example}.", doubt=doubt
            )

    def leave_out_extras(self, header: int | None) -> None:
        if header is not None:
            self._leave_out_units(header)
            self.leave_out(self._repeats_of(header), "the names where they are repeated", "repeated_header")
        self.leave_out(self._second_table(), "what looks like a second table", "second_table", doubt=True)
        self.leave_out(self._footnotes(), "footnotes or headings", "footnotes")

    def _leave_out_units(self, header: int) -> None:
        grid, head = self._grid, self._head
        for row in self.rows[:2]:
            cells, names = grid.rows([row, header])
            units = head.is_units(cells)
            if cells == names or not (units or (head.is_words(cells) and 0 in head.valued)):
                break
            self.leave_out([row], "a row of units or descriptions", "units_row", doubt=not units)
            found = map(unit_in_cell, grid.rows([row], len(grid.columns))[0])
            self.units |= {position: unit for position, unit in enumerate(found) if unit}

    def _repeats_of(self, header: int) -> np.ndarray:
        repeats = self.kept & bool(self._head.valued)
        for column in self._grid.columns:
            if repeats.any() and column[header].is_valid:
                repeats &= pc.equal(column, column[header]).fill_null(False).to_numpy()
        return np.flatnonzero(repeats)

    def _second_table(self) -> np.ndarray:
        """Everything from a row of words that follows a gap."""
        kept, filled = self.kept, self._filled
        after_gaps = np.flatnonzero(kept[1:] & (filled[1:] > 1) & (filled[:-1] <= 1))[:200] + 1
        for row in after_gaps[after_gaps > kept.argmax()]:
            suited, unsuited = self._head.tally(self._grid.rows([row])[0])
            if not suited and unsuited > 1 and kept[row + 1 :].any():
                return np.flatnonzero(kept[row:]) + row
        return np.array([], int)

    def _footnotes(self) -> list[int]:
        if self._head.width <= 1:
            return []
        nearly_empty = np.flatnonzero(self.kept & (self._filled <= max(1, self._head.width // 3)))[-2000:]
        data = self.kept.copy()
        data[nearly_empty] = False
        end = np.flatnonzero(data)[-1] if data.any() else self._grid.height
        return [row for row in nearly_empty if self._is_footnote(row, end)]

    def _is_footnote(self, row: int, end: int) -> bool:
        """Whether a nearly empty row is a footnote or a heading, and not a row of data with gaps."""
        grid, head = self._grid, self._head
        (cells,) = grid.rows([row])
        position, text = next(((n, cell) for n, cell in enumerate(cells) if cell), (0, ""))
        if kind_of(text) != "text" or head.tally(cells)[0]:
            return False
        alone = grid.lengths is not None and grid.lengths[row] == 1
        below_the_data = row > end and (
            not self._filled[end:row].all() or alone or bool(_FOOTNOTE.match(text))
        )
        out_of_place = position == 0 and (0 in head.valued or (alone and text.startswith("#")))
        return below_the_data or out_of_place
