"""Finding the row of names among titles and data."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Literal

from ..numerals import is_numeral, unmarked
from ..time.dates import is_date
from ..time.period_labels import year_label
from .grid import Grid
from .missing import is_missing
from .units import is_unit

Kind = Literal["blank", "missing", "number", "date", "text"]

HEAD_ROWS = 200
_HEAD_COLUMNS = 80


def kind_of(cell: str) -> Kind:
    if not cell:
        return "blank"
    if cell.removeprefix("-").replace(".", "", 1).isdecimal():
        return "number"
    if is_missing(cell):
        return "missing"
    if is_numeral(unmarked(cell)):
        return "number"
    if is_date(cell):
        return "date"
    label = year_label(cell)
    return "date" if label and label.spans and label.plainly else "text"


@dataclass(frozen=True)
class Head:
    """The first rows of a grid, judged against the kinds of value that its columns hold further down."""

    rows: list[list[str]]

    @classmethod
    def of(cls, grid: Grid) -> "Head":
        cells = [column[:HEAD_ROWS].to_pylist() for column in grid.columns[:_HEAD_COLUMNS]]
        return cls([[(cell or "").strip() for cell in row] for row in zip(*cells, strict=True)])

    @cached_property
    def kinds(self) -> list[list[Kind]]:
        return [[kind_of(cell) for cell in row] for row in self.rows]

    @cached_property
    def _lower(self) -> list[list[Kind]]:
        filled = [kinds for kinds in self.kinds if set(kinds) != {"blank"}]
        full = [kinds for kinds in filled if {"number", "date"} & set(kinds)] or filled
        # Of two rows, the first is probably the names, which may themselves be dates.
        return full[-1:] if len(filled) == 2 else full[len(full) // 3 :]

    @cached_property
    def valued(self) -> dict[int, Kind]:
        """The columns that hold numbers or dates."""
        found: dict[int, Kind] = {}
        for column, kinds in enumerate(zip(*self._lower, strict=True)):
            counts = Counter(kind for kind in kinds if kind not in ("blank", "missing"))
            best: Kind = "date" if counts["date"] >= counts["number"] else "number"
            if counts[best] and 2 * counts[best] >= counts.total():
                found[column] = best
        return found

    @cached_property
    def width(self) -> int:
        return sum(set(kinds) != {"blank"} for kinds in zip(*self._lower, strict=True))

    @cached_property
    def usually_filled(self) -> list[int]:
        columns = zip(*self.kinds[-20:], strict=True)
        return [n for n, kinds in enumerate(columns) if kinds.count("blank") < len(kinds) / 2]

    def tally(self, row: list[str]) -> tuple[int, int]:
        """How many of a row's cells suit their columns of numbers or dates, and how many do not."""
        kinds = [(kind_of(row[column]), kind) for column, kind in self.valued.items()]
        suited = sum(kind == due for kind, due in kinds)
        return suited, sum(kind not in ("blank", "missing") for kind, _ in kinds) - suited

    def is_names(self, position: int) -> bool:
        row = self.rows[position]
        suited, unsuited = self.tally(row)
        if unsuited or not self.valued:
            dated = any(kind == "date" and kind_of(row[n]) == "text" for n, kind in self.valued.items())
            return unsuited >= suited or dated or not any(map(any, self.rows[:position]))
        # Names that are numbers: years, or the 0, 1, 2 that programs write. Otherwise, names such as x or NA.
        cells = [unmarked(row[column]) for column in self.valued if row[column]]
        if not suited:
            return len(cells) == len(self.valued) and not any(map(any, self.rows[:position]))
        if not all(cell.isdecimal() and len(cell) < 7 for cell in cells) or len(cells) < 2:
            return False
        numbers = list(map(int, cells))
        steps = {b - a for a, b in pairwise(numbers)}
        years = all(1800 <= number <= 2100 for number in numbers) and (min(steps) > 0 or max(steps) < 0)
        below = [
            cell
            for other in self.rows[position + 1 : position + 4]
            for cell in (other[n] for n in self.valued)
        ]
        unlike = not all(re.fullmatch(r"(18|19|20)\d\d", cell) for cell in below)
        counting = steps == {1} and (not row[0] or (numbers[0] == 0 and not all(map(str.isdecimal, below))))
        return (years and unlike) or counting

    def is_units(self, row: list[str]) -> bool:
        """Whether a row is only dashes, or is mostly units, or leaves the first cell blank as units do."""
        suited, unsuited = self.tally(row)
        cells = [cell for cell in row if cell and cell != "-"]
        units = sum(is_unit(row[column]) for column in self.valued)
        ruled = not "".join(row).strip("-–—=:")
        return ruled or (
            not suited and unsuited > 0 and (2 * units >= len(cells) or (not row[0] and unsuited > 1))
        )

    def is_words(self, row: list[str]) -> bool:
        """Whether a row has words in every column of numbers or dates, and there are several of those."""
        return self.tally(row) == (0, len(self.valued)) and len(self.valued) > 1

    def header(self) -> int | None:
        """The position of the fullest row of names before the data have clearly begun, if there is one."""
        best = None
        data = 0
        for position, row in enumerate(self.rows):
            if not any(row):
                continue
            if self.is_names(position):
                full_enough = 2 * self._fill(position) >= self.width
                if full_enough and (best is None or self._beats(position, best, data)):
                    best = position
                    data = 0
            elif not _is_remark(row) and sum(map(bool, row)) > self.width / 2:
                data += 1
                if data >= (8 if best is None else 3):
                    break
        # Words with data above them and none below close a table that has no names.
        if best is not None and not any(self.tally(row)[0] for row in self.rows[best:]):
            return None if any(self.tally(row)[0] for row in self.rows[:best]) else best
        return best

    def _fill(self, position: int) -> int:
        """How many columns a row names. A first column of row labels often has no name."""
        row = self.rows[position]
        below = self.rows[position + 1 : position + 2]
        return sum(map(bool, row)) + any(not row[0] and each[0] for each in below)

    def _beats(self, later: int, earlier: int, data: int) -> bool:
        """Whether the earlier row is only a title, given how many rows like data lie between the two."""
        row, above = self.rows[later], self.rows[earlier]
        if row == above or (self._fill(earlier) >= self.width and self.is_units(row)):
            return False
        if self._fill(later) != self._fill(earlier) or not self.valued:
            return self._fill(later) > self._fill(earlier)
        # Lines such as "Exported, 3 May 2024" are as full as the names of a table with two columns.
        facts = later > earlier + 1 or bool({"number", "date"} & set(self.kinds[earlier]))
        only_words = not data and (self.width == 1 or (facts and self.is_words(row)))
        return only_words or not any(self.rows[later - 1]) or _is_remark(above)


def _is_remark(row: list[str]) -> bool:
    return row[0].endswith(":") or row[0].startswith("#")
