"""Giving a column its type from all its values, and doubting those that may not mean what they say."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ...stats.outliers import missing_code
from ...words import counted, named, quoted
from ..lexicon import mentions
from ..numerals import DecimalMark, is_numeral, normal, unmarked
from ..time.dates import ORDER_WORDS, Dates, is_date, read_dates
from ..time.period_codes import DAY_NUMBERS, dates_from_numbers
from ..time.spellings import DateOrder, are_seasons
from ..time.timeline import when
from .cells import Cells, Distinct, Typed, is_missing, text_column, truth_column
from .number_columns import number_column, plain_column
from .settings import ColumnType
from .units import shared_unit

_SAMPLE = 100
# With no more values than this, "5 kg" and "10 kg" are kinds of pack and not measurements.
_MOST_SIZES = 12

_CLOCK = r"-?[0-9]+:[0-5][0-9]:[0-5][0-9](?:[.][0-9]+)?"
_WORDED = (
    rf"-?[0-9]+ days?,? [+]?{_CLOCK}|-?P(?:[0-9]+D)?T(?:[0-9.]+[HMS])+"
    r"|(?:[0-9]+ ?(?:h|hrs?|hours?|m|mins?|minutes?|s|secs?|seconds?)\b ?){2,}|[0-9]+h[0-9]+m(?:[0-9]+s)?"
)
_ONE_PART = r"[0-9]+ ?(?:days?|h|hrs?|hours?|m|mins?|minutes?|s|secs?|seconds?)"
DURATION = re.compile(f"{_CLOCK}|{_WORDED}")
_BEYOND_A_DAY = r"^(?:-|0*(?:2[5-9]|[3-9][0-9]|[1-9][0-9]{2,}):)"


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
    both = both and all(map(is_numeral, filter(is_date, sample)))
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


def date_column(distinct: Distinct, order: DateOrder | None, *, forced: bool) -> Typed:
    dates = read_dates(distinct.texts, order, forced=forced, epoch=distinct.cells.epoch or 1900)
    typed = _described(dates, distinct, forced=forced)
    if dates.mixed:
        typed.doubt(
            "other_order",
            "Some dates in {} make sense only in another order of day and month. Check the date order.",
        )
    elif dates.regular_otherwise:
        typed.remark("other_order", "In another order, the dates in {} would follow a regular calendar.")
    return typed


def _described(dates: Dates, distinct: Distinct, *, forced: bool) -> Typed:
    read = np.asarray(dates.values.notna())
    if not read.any() and not forced:
        if are_seasons(distinct.texts[:200].to_pylist()):
            return text_column(distinct.cells).remark("year_labels", "Each value in {} spans two years.")
        return text_column(distinct.cells).remark(
            "kept_as_text", "Kept {} as text, since its values do not clearly give a year and a month."
        )
    typed = Typed(dates.values.array.take(distinct.codes, allow_fill=True), order=dates.order)
    for text in dates.remarks:
        typed.remark("dates", text)
    if dates.rival and not dates.regular:
        typed.rival, typed.open_date = dates.rival, dates.example
    elif dates.order:
        reason = ", since only then do its days follow a regular calendar" if dates.regular else ""
        typed.remark("date_order", f"Read the dates in {{}} with the {ORDER_WORDS[dates.order]}{reason}.")
    elif not distinct.match(r"^\d{4}-\d\d-\d\d")[read].all():
        example = dates.values[int(read.argmax())]
        typed.remark("dates", f"Read {{}} as dates: {quoted(distinct.first(read))} is {example.date()}.")
    return distinct.accept(typed, read, "date", forced=forced)


def with_dates(typed: Typed, cells: Cells, *, forced: bool) -> Typed:
    """The column as dates, if it holds numbers that stand for them."""
    if not isinstance(typed.values, np.ndarray) or typed.unit is not None:
        return typed
    found = dates_from_numbers(_padded_months(typed.values, cells), cells.name, forced, cells.epoch or 1900)
    if not found:
        return typed
    remarks = [remark for remark in typed.remarks if remark.kind not in ("decimal", "other_decimal")]
    dated = Typed(found.dates.array, remarks)
    if found.how != DAY_NUMBERS:
        return dated.remark("dates", f"Read the numbers in {{}} as dates: {found.how}.")
    span = f"{when(found.dates.min().floor('D'))} to {when(found.dates.max().floor('D'))}"
    text = f"Read the numbers in {{}} as days since {cells.epoch or 1900}, which gives {span}."
    if cells.epoch:
        return dated.remark("epoch", text)
    return dated.doubt("epoch", f"{text} If that is wrong, choose where the days count from.")


def _padded_months(values: np.ndarray, cells: Cells) -> np.ndarray:
    """2020.1 as 2020.01, where the text goes on to 2020.9 and 2020.10. As numbers, those two are one."""
    if values.dtype.kind != "f" or not 1800 < values[0] < 2100 or cells.text.type != "string":
        return values
    text = cells.text
    if not pc.all(pc.match_substring_regex(text, r"^[0-9]{4}[.,](?:[1-9]|1[0-2])$")).as_py():
        return values
    months = pc.utf8_slice_codeunits(text, 5).cast("float64").to_numpy()
    return np.floor(values) + months / 100 if np.nanmax(months) > 9 else values


def duration_column(distinct: Distinct) -> Typed | None:
    """Elapsed times. 1:30:00 is also a time of day, so other values or the name must rule that out."""
    worded = distinct.match(f"^(?:{_WORDED})$")
    clocks = distinct.match(f"^{_CLOCK}$")
    long = clocks & distinct.match(_BEYOND_A_DAY)
    if not (worded.any() or long.any() or mentions(distinct.cells.name, "duration")):
        return None
    readable = worded | clocks | distinct.match(f"^{_ONE_PART}$")
    texts = pc.if_else(readable, distinct.texts, None).to_pylist()
    durations = pd.to_timedelta(texts, errors="coerce").as_unit("us")
    typed = Typed(durations.array.take(distinct.codes, allow_fill=True))
    typed.remark("durations", "Read {} as lengths of time.")
    return distinct.accept(typed, np.asarray(durations.notna()), "duration", forced=False)


def examine(column: Typed, *, merge_spellings: bool) -> None:
    """Add the doubts to `column` or, if asked, give each of its categories one spelling."""
    if isinstance(column.values, np.ndarray):
        if code := missing_code(column.values):
            rows = counted(int((column.values == code).sum()), "row")
            column.doubt(
                "missing_code",
                f"In {{}}, {code:.0f} ({rows}) lies far from every other value, and may be a code for "
                "missing. If it is, leave those rows out with a filter.",
            )
    elif column.values.dtype.kind == "O" and (usual := _lookalikes(cells := pd.Series(column.values))):
        rare, common = next(iter(usual.items()))
        if merge_spellings:
            column.values = cells.map(usual).fillna(cells).astype(cells.dtype).array
            others = f", and merged {counted(len(usual) - 1, 'other spelling')}" if len(usual) > 1 else ""
            column.remark("spellings_merged", f"In {{}}, took {named([rare])} for {named([common])}{others}.")
        else:
            column.doubt(
                "lookalikes",
                f"In {{}}, {named([common, rare])} count as different. If they are the same, merge "
                "look-alike spellings.",
            )


def _lookalikes(text: pd.Series) -> dict[str, str]:
    """For each rarer spelling in a column of categories, the commonest."""
    head = text[:1000]
    if 2 * head.nunique() > len(head):
        return {}
    commonest: dict[str, str] = {}
    usual = {}
    for cell in text.value_counts().index[:5000]:
        key = " ".join(normal(cell).casefold().rstrip(".").split())
        if len(key) > 1 and commonest.setdefault(key, cell) != cell:
            usual[cell] = commonest[key]
    return usual
