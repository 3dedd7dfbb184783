"""Where in a grid the table lies: its names, its rows of data, and the labels that span several of those."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ...errors import InputError
from ...notes import Note, Weight
from ...words import counted
from ..lexicon import words_for
from .grid import Grid, excerpt
from .header import HEAD_ROWS, Head, distinct_names, header_rows, joined_names, kind_of, renamed
from .remarks import Notes
from .settings import HiddenRows, ReadSettings
from .totals import find_totals, longer_periods, summed_columns
from .units import unit_in_cell

_FOOTNOTE = re.compile(rf"(?i)[*#©※†(\[]|(?:{'|'.join(words_for('footnote'))})(?![a-z])")

_LEADING_COLUMNS = 8
_LEAST_BLANK = 0.3
_FILLED = Note("In {}, a label is written only where it changes, so it was repeated down.", "labels_filled")
_GUESSED = Note(f"{_FILLED} If the blanks mean none, set its type to text.", _FILLED.kind, Weight.CAVEAT)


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

    def leave_out(self, rows: np.ndarray | list[int], what: str, kind: str, *, doubt: bool = False) -> None:
        if len(rows):
            self.kept[rows] = False
            example = excerpt(self._grid.rows(rows[:1])[0])
            text = f"Left out {what}, in {self._grid.name_rows(rows)}: {example}."
            self._notes.add(kind, text, doubt=doubt)

    def leave_out_extras(self, header: int | None) -> None:
        if header is not None:
            self._leave_out_units(header)
            self.leave_out(self._repeats_of(header), "the names where they are repeated", "repeated_header")
        self.leave_out(self._second_table(), "what looks like a second table", "second_table", doubt=True)
        self.leave_out(self._footnotes(), "footnotes or headings", "footnotes")

    def leave_out_hidden(self, choice: HiddenRows | None) -> None:
        if hidden := [row for row in self._grid.hidden if self.kept[row]]:
            text = f"The sheet hides {len(hidden):,} of its {counted(len(self.rows), 'row')} of data."
            self.kept[hidden] = kept = choice != "leave_out"
            text += " Hidden rows were read too." if kept else " Hidden rows were left out."
            self._notes.add("hidden_rows", text, doubt=choice is None, weight=Weight.CONTEXT)

    def fill_labels(self, names: dict[int, str], with_totals: np.ndarray, as_written: set[str]) -> None:
        """Repeat down each label that is written once for a block, perhaps on its subtotal."""
        grid, head, rows = self._grid, self._head, self.rows
        leading = list(names)[:_LEADING_COLUMNS]
        gappy = [n for n in leading if grid.columns[n].null_count >= _LEAST_BLANK * len(rows)]
        if not gappy or len(rows) < 4:
            return
        written = pd.DataFrame({n: grid.columns[n].to_pandas() for n in leading}).iloc[with_totals]
        filled = written.ffill().loc[rows]
        blank = written.loc[rows].isna().mean()
        # Amounts are never carried down. A year or a shop's number may be, at the left edge.
        labels = [n for n in gappy if head.valued.get(n) != "number" or n == leading[0]]
        labels = [n for n in labels if blank[n] >= _LEAST_BLANK and names[n] not in as_written]
        sparse = [n for n in labels if filled[n].notna().all() and filled[n].nunique() > 1]
        if not sparse:
            return
        proved = _needed(filled, sparse, [n for n in leading if blank[n] < _LEAST_BLANK], head)
        first = leading[0]
        likely = first in sparse and head.valued.get(first) != "number" and blank[first] >= 0.5
        guessed = [first] if not proved and likely and written[first].dropna().is_unique else []
        for position in proved or guessed:
            grid.fill_down(position, with_totals)
            self._notes.about(names[position], [_GUESSED if guessed else _FILLED])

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


@dataclass(frozen=True, eq=False)
class TableArea:
    header_row: int
    """As in `ReadSettings`."""
    names: dict[int, str]
    """The table's columns, by their positions in the grid."""
    rows: np.ndarray
    """The positions of the rows of data."""
    units: dict[int, str]
    summed: tuple[str, ...] = ()
    """The columns that a total row adds up."""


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
    with_totals, totals = body.rows, body.rows[:0]
    if not settings.keep_all_rows and len(with_totals):
        longer = longer_periods(grid, head, body.rows, notes)
        body.leave_out(longer, "the subtotals of longer periods", "totals")
        if len(grid.hidden):  # A total may be of the rows on show alone.
            totals = find_totals(grid, head, np.setdiff1d(body.rows, grid.hidden), Notes())
        totals = np.union1d(totals, find_totals(grid, head, np.setdiff1d(body.rows, totals, True), notes))
        body.leave_out(totals, "totals", "totals")
    every = body.rows
    body.leave_out_hidden(settings.hidden_rows)
    if not len(rows := body.rows):
        raise InputError("The file has no rows of data, only names. Check the export, or choose a sheet.")
    if len(blank := np.flatnonzero(filled[start : rows[-1]] == 0) + start):
        notes.add("blank_rows", f"Left out {counted(len(blank), 'blank row')}: {grid.name_rows(blank)}.")
    if header is not None and grid.lengths is not None:
        names = _aligned(grid, names, grid.lengths[header], rows, notes)

    columns = _named_columns(grid, names, body, notes, has_header=header is not None)
    columns = dict(zip(columns, renamed(list(columns.values()), settings.names, notes), strict=True))
    as_written = {name for name, kind in settings.types if kind == "text"}
    body.fill_labels(columns, with_totals, as_written)
    summed = tuple(columns[n] for n in summed_columns(grid, head, every, totals) if n in columns)
    return TableArea(0 if header is None else header + grid.first_row, columns, rows, body.units, summed)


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


def _needed(filled: pd.DataFrame, sparse: list[int], full: list[int], head: Head) -> list[int]:
    """The sparse columns that stop rows from repeating: with them, each region has each month once."""
    labels = [n for n in full if head.valued.get(n) != "number"]
    next_number = [n for n in full if n > sparse[0] and n not in labels][:1]
    for keys in (labels, labels + next_number):
        if (
            keys
            and filled.duplicated(keys).mean() >= _LEAST_BLANK
            and not filled.duplicated(keys + sparse).any()
        ):
            others = {n: keys + [other for other in sparse if other != n] for n in sparse}
            return [n for n in sparse if n < min(keys) or filled.duplicated(others[n]).any()]
    return []
