"""Reading a new file as an earlier one was read: by what its table meant, and not by where that lay."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import pandas as pd

from ...errors import InputError
from ...notes import Note, Weight
from ...settings import arguments
from ...words import named, quoted
from ..numerals import normal
from ..profile import column_type
from ..time.spellings import month_of, period_of, year_label
from . import parquet, workbooks
from .area import find_area
from .delimited import read_delimited
from .encodings import as_utf8
from .grid import Grid
from .header import Head
from .reader import Reading, Source, content_of, read_table
from .remarks import Notes
from .settings import ColumnType, ReadSettings

Score = Callable[[Sequence[str]], int]
"""How many of the earlier columns are among these names."""


@dataclass(frozen=True)
class _Place:
    """Somewhere that the table may be, and the names that it has there."""

    settings: ReadSettings
    names: list[str]


def read_like(source: Source, earlier: Reading, matches: Mapping[str, str] | None = None) -> Reading:
    """What the file leaves open follows the `earlier` table, and what it proves follows the file.

    Codes stay text and dates stay dates. `matches` gives the earlier name for a column that has a new one.
    `read_table` with the result's `found` reads the same table.
    """
    raw, before, matches = content_of(source), earlier.found, matches or {}
    if earlier.frame.columns.empty:  # With no columns to find the table by, it is where the settings say.
        return read_table(raw, **arguments(replace(before, names=(*before.names, *matches.items()))))
    wanted = {_key(old): new for old, new in before.names}
    wanted |= {_key(name): name for name in earlier.frame}
    wanted |= {_key(old): new for old, new in matches.items()}

    def score(names: Sequence[str]) -> int:
        return len({wanted[key] for key in map(_key, names) if key in wanted})

    place, notes = _best_place(list(_places(raw, before, score)), before, score)
    renames = _renames(place.names, wanted, matches)
    present = {renames.get(name, name) for name in place.names}
    absent_renames = {old: new for old, new in before.names if old not in place.names}
    settings = replace(
        before,
        **{name: getattr(place.settings, name) for name in ("sheet", "encoding", "separator", "header_row")},
        types=tuple(pair for pair in before.types if pair[0] in present),
        names=tuple((absent_renames | renames).items()),
    )
    table = read_table(raw, **arguments(settings))
    if (corrected := _corrected(settings, table, earlier.frame)) != settings:
        table = read_table(raw, **arguments(corrected))
    if table.found.encoding == before.encoding:  # A guess that was never confirmed is still one.
        notes += [doubt for doubt in earlier.doubts if doubt.kind == "encoding"]
    return replace(table, notes=(*notes, *table.notes))


def _key(name: str) -> str:
    return re.sub(r"[\s_]+", "", normal(str(name)).casefold())


def _places(raw: bytes, earlier: ReadSettings, score: Score) -> Iterator[_Place]:
    """The places to look, likeliest first. If there is none, `read_table` will say what is wrong."""
    start = ReadSettings(header_row=0 if earlier.header_row == 0 else None)
    if raw.startswith(parquet.SIGNATURE):
        yield _Place(start, parquet.read_parquet(raw)[0])
    elif raw.startswith(workbooks.SIGNATURES):
        book = workbooks.Workbook(raw)
        for sheet in book.sheets:
            with suppress(InputError):
                yield _in_grid(book.sheet(sheet).grid, replace(start, sheet=sheet), score)
    else:
        for encoding in _encodings(raw, earlier.encoding):
            for separator in dict.fromkeys([None, earlier.separator]):
                with suppress(InputError):
                    grid = read_delimited(raw, encoding, separator, Notes())[0]
                    yield _in_grid(grid, replace(start, encoding=encoding, separator=separator), score)
    yield _Place(start, [])


def _encodings(raw: bytes, earlier: str | None) -> list[str | None]:
    """Unicode proves itself. Between the older encodings, the earlier file is the better guide."""
    if not earlier or earlier.startswith("utf"):
        return [None]
    with suppress(InputError):
        if as_utf8(raw, None, Notes())[1].startswith("utf"):
            return [None]
    return [earlier, None]


def _in_grid(grid: Grid, settings: ReadSettings, score: Score) -> _Place:
    """The table as the reader finds it, unless another row holds more of the earlier names."""
    rows = [settings.header_row]
    if settings.header_row is None and (scores := [score(row) for row in Head.of(grid).rows]) and max(scores):
        rows.append(scores.index(max(scores)) + grid.first_row)
    places = [_Place(settings, [])]
    for row in rows:
        with suppress(InputError):
            area = find_area(grid, ReadSettings(header_row=row, keep_all_rows=True), Notes())
            places.insert(-1, _Place(replace(settings, header_row=row), list(area.names.values())))
    return max(places, key=lambda place: score(place.names))


def _best_place(places: list[_Place], earlier: ReadSettings, score: Score) -> tuple[_Place, list[Note]]:
    most = max(score(place.names) for place in places)
    fitting = [place for place in places if score(place.names) == most]
    sheets = {place.settings.sheet: place for place in fitting if place.settings.sheet and place.names}
    if not (sheets and most):
        # If no sheet is the earlier table, the reader's own choice is as good as any.
        return places[-1] if sheets else fitting[0], []
    # A sheet called May is followed by one called June. One called North is still wanted beside South.
    same = [name for name in sheets if name == earlier.sheet and not _names_a_period(name)]
    sheet = (same or list(sheets))[-1]
    text = f"The sheets {named(sheets)} all have the table's columns, and {quoted(sheet)} was read."
    doubt = Note(f"{text} If that is wrong, choose the sheet.", "several_sheets", Weight.CAVEAT)
    return sheets[sheet], [doubt] if len(sheets) > 1 else []


def _names_a_period(sheet: str) -> bool:
    return bool(period_of(sheet) or year_label(sheet) or any(map(month_of, re.findall(r"[^\W\d_]+", sheet))))


def _renames(names: list[str], wanted: dict[str, str], matches: Mapping[str, str]) -> dict[str, str]:
    """The earlier name for each that differs from it, unless another column has that name already."""
    renames = {old: new for old, new in matches.items() if old in names}
    taken = {renames.get(name, name) for name in names}
    for name in names:
        if name not in renames and (new := wanted.get(_key(name), name)) not in taken:
            renames[name] = new
            taken.add(new)
    return renames


def _corrected(settings: ReadSettings, table: Reading, columns: pd.DataFrame) -> ReadSettings:
    """Without the habits that the file contradicts, and with the types that it did not show by itself."""
    kinds = {note.kind for note in table.notes}
    if "other_decimal" in kinds:
        settings = replace(settings, decimal=None)
    if "other_order" in kinds:
        settings = replace(settings, date_order=None)
    types: dict[str, ColumnType] = {}
    for name in table.frame.columns.intersection(columns.columns):
        before, after = column_type(columns[name]), column_type(table.frame[name])
        # Words where numbers or dates were are not forced: that would only turn them into blanks.
        if before != after and after != "text" and columns[name].dtype.kind != "m":
            types[name] = before
    return replace(settings, types=tuple((types | dict(settings.types)).items()))
