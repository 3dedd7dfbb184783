"""Finding the rows of names among titles and data, and giving every column a name of its own."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, product, takewhile
from typing import Literal

from ...errors import InputError
from ...words import named, quoted
from ..numerals import is_numeral, unmarked
from ..time.dates import is_date
from ..time.spellings import year_label
from .cells import is_missing
from .grid import Grid
from .remarks import Notes
from .units import is_unit

Kind = Literal["blank", "missing", "number", "date", "text"]

HEAD_ROWS = 200
_HEAD_COLUMNS = 80

_MOST_FURTHER_ROWS = 3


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


def header_rows(grid: Grid, head: Head, header: int) -> range:
    """The row of names, and as many of its neighbours as it takes to tell the columns apart."""
    (names,) = grid.rows([header], len(grid.columns))
    below_header = (column[header + 1 :] for column in grid.columns)
    used = [n for n, cells in enumerate(below_header) if names[n] or cells.null_count < len(cells)]

    def nameless(names: list[str], first: int = 0) -> int:
        """How many columns have no name, or one that an earlier column has."""
        given = [names[n] for n in used[first:]]
        return len(given) - len(set(filter(None, given)))

    if not nameless(names):
        return range(header, header + 1)
    near = range(max(header - _MOST_FURTHER_ROWS, 0), min(header + _MOST_FURTHER_ROWS + 1, grid.height - 1))
    rows = {**dict(zip(near, grid.rows(near, len(names)), strict=True)), header: names}
    # Without this, a first row of data that reads "A, closed, closed" would do as names.
    may_go_on = 0 in head.valued or nameless(names, first=1) > 0

    def holds_names(position: int) -> bool:
        if position < header:
            return any(rows[position][1:])
        suited, unsuited = head.tally(rows[position])
        return may_go_on and unsuited > 0 and not suited

    above = list(takewhile(holds_names, range(header - 1, near.start - 1, -1)))
    below = list(takewhile(holds_names, range(header + 1, near.stop)))
    blocks = [range(first, last + 1) for first, last in product([header, *above], [header, *below])]
    block = min(blocks, key=lambda block: (nameless(joined_names([rows[n] for n in block])), len(block)))
    # A heading over several columns belongs to their names, even where they could do without it.
    while len(block) > 1 and (upper := block.start - 1) in above and _is_heading(rows[upper]):
        block = range(upper, block.stop)
    return block


def _is_heading(row: list[str]) -> bool:
    return not row[0] and sum(map(bool, row)) > 1


def joined_names(rows: list[list[str]]) -> list[str]:
    """Each column's cells, top to bottom. A heading also covers the blanks to its right, as when merged."""
    names = []
    left = [""] * len(rows)
    for column in zip(*rows, strict=True):
        cells = list(column)
        for level, cell in enumerate(cells):
            under_the_same_heading = cells[:level] == left[:level]
            if not cell and under_the_same_heading and any(cells[level + 1 :]):
                cells[level] = left[level]
        names.append(" ".join(dict.fromkeys(filter(None, cells))))
        left = cells if any(cells) else left
    return names


def distinct_names(names: list[str], notes: Notes) -> list[str]:
    names = [re.sub(r"\s*[\r\n]\s*", " ", name).strip() for name in names]
    taken = set(names)
    seen: Counter[str] = Counter()
    result, given = [], []
    for position, name in enumerate(names, 1):
        if not name or seen[name]:
            base = name or f"column {position}"
            while (new := f"{base} ({seen[base] + 1})" if seen[base] else base) in taken:
                seen[base] += 1
            if name:
                notes.add(
                    "names",
                    f"The name {quoted(name)} is repeated, so column {position} is called {quoted(new)}.",
                )
            else:
                given.append(new)
            name = new
        taken.add(name)
        seen[name] += 1
        result.append(name)
    if given:
        notes.add("names", f"Columns without a name are called {named(given)}.")
    return result


def renamed(names: list[str], pairs: tuple[tuple[str, str], ...], notes: Notes) -> list[str]:
    """The names with each pair's first replaced by its second. A pair that does not apply is skipped."""
    wanted = dict(pairs)
    result = [wanted.get(name, name) for name in names]
    if twice := [name for name, count in Counter(result).items() if count > 1]:
        raise InputError(f"Two columns would be called {named(twice)}. Give each a name of its own.")
    for old, new in zip(names, result, strict=True):
        if old != new:
            notes.add("renamed", f"Took the column {quoted(old)} for {quoted(new)}.")
    return result
