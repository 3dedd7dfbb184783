"""Giving a column its type, from all its values."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa

from ...words import named
from ..numerals import DecimalMark, is_numeral, unmarked
from ..time.dates import is_date
from ..time.spellings import DateOrder
from .cells import Cells, Typed
from .date_columns import DURATION, date_column, duration_column, with_dates
from .distinct import Distinct
from .missing import is_missing
from .number_columns import number_column
from .plain_columns import plain_column
from .settings import ColumnType
from .text_columns import text_column, truth_column
from .units import shared_unit

_SAMPLE = 100
# With no more values than this, "5 kg" and "10 kg" are kinds of pack and not measurements.
_MOST_SIZES = 12


def type_column(
    cells: Cells, kind: ColumnType | None, decimal: DecimalMark | None, order: DateOrder | None
) -> Typed:
    """The column as `kind`, or as whatever nearly all its values are."""
    if typed := _as_stored(cells, kind):
        return typed
    if cells.text.type != pa.string():
        cells = replace(
            cells, text=pa.chunked_array([cells.text.to_pandas().astype("str")]).cast(pa.string())
        )
    if kind == "text":
        return text_column(cells, forced=True)
    typed = plain_column(cells, kind, decimal) or _spelled(cells, kind, decimal, order) or text_column(cells)
    return typed if kind == "number" else with_dates(typed, cells, forced=kind == "date")


def _as_stored(cells: Cells, kind: ColumnType | None) -> Typed | None:
    """A Parquet column in its own type, unless another is asked for."""
    stored = cells.text.type
    if stored == pa.string():
        return Typed(cells.text.to_pandas().array) if cells.settled and kind is None else None
    if pa.types.is_temporal(stored):
        return Typed(cells.text.to_pandas().array) if kind in (None, "date") else None
    if kind == "text":
        return None
    typed = Typed(np.asarray(cells.text.to_numpy()))
    may_be_dates = kind == "date" or (kind is None and not cells.settled)
    return with_dates(typed, cells, forced=kind == "date") if may_be_dates else typed


def _spelled(
    cells: Cells, kind: ColumnType | None, decimal: DecimalMark | None, order: DateOrder | None
) -> Typed | None:
    """Numbers, dates or durations however they are written. A sample tells which to try."""
    sample = _sample(cells.text)
    numerals = sum(is_numeral(unmarked(cell)) for cell in sample)
    dates = sum(map(is_date, sample))
    plain_numerals = any(map(is_numeral, sample))
    unit = "" if plain_numerals or dates else shared_unit(sample)
    if kind is None and sample:
        if {cell.lower() for cell in sample} <= {"true", "false"}:
            return truth_column(cells)
        if 3 * sum(bool(DURATION.fullmatch(cell)) for cell in sample) >= len(sample):
            return duration_column(Distinct(cells))
        if len(sample) <= _MOST_SIZES if unit else not (numerals or dates):
            return None

    distinct = Distinct(cells)
    if kind is None and distinct.missing.all():
        return _without_values(distinct)
    # 20240105 is both, and is read as a number first. 01.2024 is both, and is a month.
    both = dates == numerals and not any(re.fullmatch(r"\d\d\.\d{4}", cell) for cell in sample)
    mostly_dates = dates >= numerals or kind == "date" or _rest_are_serials(sample)
    if kind != "number" and dates and mostly_dates and not both:
        return date_column(distinct, order, forced=kind == "date")
    return number_column(distinct, decimal, forced=kind is not None, unit=unit)


def _sample(text: pa.ChunkedArray) -> set[str]:
    present = text.drop_null()
    cells = present.take(np.linspace(0, len(present) - 1, _SAMPLE, dtype=int)).to_pylist()
    return {cell for cell in map(str.strip, cells) if not is_missing(cell)}


def _without_values(distinct: Distinct) -> Typed | None:
    """None if the words for missing may be the values themselves: ticks, or a region called NA."""
    text = distinct.cells.text
    spellings = set(distinct.texts.to_pylist())
    ticks = text.null_count > 0 and spellings <= {"X", "x"}
    if ticks or spellings & {"NA", "None", "none", "unknown", "Unknown"}:
        return None
    typed = Typed(np.full(len(text), np.nan))
    return typed.remark("empty", f"There are no values in {{}}, only {named(sorted(spellings))}.")


def _rest_are_serials(sample: set[str]) -> bool:
    """Whether the cells that are not dates are all Excel's day numbers, as when a format was lost halfway."""
    return all(is_date(cell) != bool(re.fullmatch(r"[2-6]\d{4}", cell)) for cell in sample)
