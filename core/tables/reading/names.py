"""Giving every column a name of its own, from one row of names or from several."""

import re
from collections import Counter
from itertools import product, takewhile

from ...errors import InputError
from ...words import named, quoted
from .grid import Grid
from .header import Head
from .remarks import Notes

_MOST_FURTHER_ROWS = 3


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
