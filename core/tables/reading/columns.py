"""Giving a column its type, from all its values."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ...words import counted, listed, named, quoted
from ..numerals import DecimalMark, Numerals, is_numeral, read_numerals
from ..time.dates import ORDER_WORDS, dates_from_numbers, is_date, read_dates
from ..time.spellings import DateOrder
from .settings import ColumnType

# In a column of text, only the first of these mean missing: NA is also North America, and None a choice.
_MISSING_ANYWHERE = (
    r"#?n/a|nan|null|<na>|nat|\\n"
    r"|#(?:div/0|value|ref|name|num|null|nv|wert|zahl|bezug)[!?]?"
)
_MISSING = re.compile(
    rf"(?i)(?:{_MISSING_ANYWHERE}|n\.? ?[ad]\.?|n/d|k\.? ?a\.?|none|nil|missing|unknown"
    r"|not available|no data|\(?blank\)?"
    r"|x|[-–—−‐―－.…:?*#]+|欠測|欠損|不明|なし|)"
)


_PROGRAMS_MISSING = pa.array(
    ["NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None", "?", "-", "."]
)


def is_missing(cell: str) -> bool:
    return bool(_MISSING.fullmatch(cell))


@dataclass(frozen=True, eq=False)
class Cells:
    name: str
    text: pa.ChunkedArray
    stored: np.ndarray | None
    """The numbers that a workbook holds as numbers. NaN elsewhere."""
    name_rows: Callable[[np.ndarray], str]


@dataclass(eq=False)
class Typed:
    values: np.ndarray | pd.api.extensions.ExtensionArray
    remarks: list[str] = field(default_factory=list)
    """Each with {} for the column's name."""
    doubts: list[str] = field(default_factory=list)
    decimal: DecimalMark | None = None
    """The mark that the values prove."""
    order: DateOrder | None = None
    """The order in which the dates were read."""
    open_number: str | None = None
    """A value that the column leaves open, such as 1.234."""
    open_date: str | None = None
    """A date that could be read in the `rival` order too."""
    rival: DateOrder | None = None
    bare: bool = False
    """Beside the open values stand whole numbers without any mark."""


def type_column(
    cells: Cells, kind: ColumnType | None, decimal: DecimalMark | None, order: DateOrder | None
) -> Typed:
    """The column as `kind`, or as whatever nearly all its values are."""
    typed = None if kind == "text" else _plain(cells, kind, decimal) or _spelled(cells, kind, decimal, order)
    if typed is None:
        return _text(cells, forced=kind == "text")
    return with_dates(typed, cells.name, kind)


def with_dates(typed: Typed, name: str, kind: ColumnType | None) -> Typed:
    """The column as dates, if it holds numbers that stand for them."""
    if isinstance(typed.values, np.ndarray) and kind != "number":
        found = dates_from_numbers(typed.values, name, forced=kind == "date")
        if found:
            return Typed(
                found[0].array,
                [*typed.remarks, f"Read the numbers in {{}} as dates: {found[1]}."],
                typed.doubts,
            )
    return typed


def numbers_in(text: pa.ChunkedArray) -> np.ndarray:
    coded = pc.utf8_trim_whitespace(text).combine_chunks().dictionary_encode()
    return np.append(read_numerals(coded.dictionary, None).values, np.nan)[
        coded.indices.fill_null(-1).to_numpy()
    ]


def _cast(text: pa.ChunkedArray, kind: pa.DataType) -> pa.ChunkedArray | None:
    try:
        text[:200].cast(kind)  # Failing is slow, so most failures are found in a short stretch.
        return text.cast(kind)
    except pa.ArrowInvalid:
        return None


def _plain(cells: Cells, kind: ColumnType | None, decimal: DecimalMark | None) -> Typed | None:
    """The fast way, for a column written as programs write it. It gives what `_spelled` would."""
    text = cells.text
    if text.null_count == len(text):
        return Typed(np.full(len(text), np.nan), ["There are no values in {}."])
    if cells.stored is not None and np.isnan(cells.stored).sum() == text.null_count:
        return Typed(_whole_if_possible(cells.stored))

    def read(text: pa.ChunkedArray) -> Typed | None:
        numbers = None if cells.stored is not None else _plain_numbers(text, decimal)
        return numbers or (None if kind == "number" else _plain_dates(text))

    if typed := read(text):
        return typed
    absent = pc.is_in(text, _PROGRAMS_MISSING)
    if 0 < pc.sum(absent).as_py() < len(text) - text.null_count and (
        typed := read(pc.if_else(absent, None, text))
    ):
        typed.remarks += _missing_remark(pc.unique(text.filter(absent)))
    return typed


def _plain_numbers(text: pa.ChunkedArray, decimal: DecimalMark | None) -> Typed | None:
    if (whole := _cast(text, pa.int64())) is not None:
        padded = pc.any(pc.and_(pc.starts_with(text, "0"), pc.greater(pc.binary_length(text), 1))).as_py()
        return None if padded or pc.max(whole).as_py() >= 10**15 else Typed(whole.to_numpy())
    numbers = _cast(text, pa.float64()) if decimal != "," else None
    if numbers is None or not pc.all(pc.is_finite(numbers)).as_py():
        return None
    values = numbers.to_numpy()
    head = text[:200].drop_null().to_pylist()
    if head and all(re.fullmatch(r"\d\d\.(19|20)\d\d", cell) for cell in head):
        return None
    for part in (text[:200], text):
        points = pc.find_substring(part, ".").fill_null(-1).to_numpy()
        places = pc.binary_length(part).fill_null(0).to_numpy() - points - 1
        size = np.abs(values[: len(part)])
        if ((points >= 0) & ((places != 3) | (size < 1) | (size >= 1000))).any():
            return Typed(_whole_if_possible(values), decimal=".")
    if points.max() < 0:
        return None
    return Typed(
        values, open_number=text[int(points.argmax())].as_py(), bare=bool(((points < 0) & (size >= 10)).any())
    )


def _plain_dates(text: pa.ChunkedArray) -> Typed | None:
    dates = _cast(text, pa.timestamp("us"))
    if dates is None and pc.all(pc.ends_with(text, "Z")).as_py():
        dates = _cast(text, pa.timestamp("us", "UTC"))
    return None if dates is None else Typed(dates.to_pandas().array)


def _missing_remark(spellings: pa.Array) -> list[str]:
    words = sorted(filter(None, spellings.to_pylist()))
    return [f"In {{}}, took {named(words)} to mean missing."] * bool(words)


def _whole_if_possible(values: np.ndarray) -> np.ndarray:
    whole = (((part == np.rint(part)) & (np.abs(part) < 2**53)).all() for part in (values[:200], values))
    return values.astype(np.int64) if all(whole) else values


def _spelled(
    cells: Cells, kind: ColumnType | None, decimal: DecimalMark | None, order: DateOrder | None
) -> Typed | None:
    """Numbers or dates however they are written. Each distinct text is read once."""
    present = cells.text.drop_null()
    sample = {
        cell.strip() for cell in present.take(np.linspace(0, len(present) - 1, 100, dtype=int)).to_pylist()
    }
    sample = {cell for cell in sample if not is_missing(cell)}
    numerals, dates = sum(map(is_numeral, sample)), sum(map(is_date, sample))
    if kind is None and sample and {cell.lower() for cell in sample} <= {"true", "false"}:
        return _truths(cells)
    if kind is None and sample and not numerals and not dates:
        return None

    coded = pc.utf8_trim_whitespace(cells.text).combine_chunks().dictionary_encode()
    distinct = _Distinct(cells, coded.dictionary, coded.indices.fill_null(-1).to_numpy())
    if kind is None and distinct.missing.all():
        spellings = set(distinct.texts.to_pylist())
        ticks = cells.text.null_count > 0 and spellings <= {"X", "x"}
        if ticks or spellings & {"NA", "None", "none", "unknown", "Unknown"}:
            return None
        return Typed(
            np.full(len(cells.text), np.nan),
            [f"There are no values in {{}}, only {named(sorted(spellings))}."],
        )
    compact = dates == numerals and not any(re.fullmatch(r"\d\d\.\d{4}", cell) for cell in sample)
    if (
        kind != "number"
        and dates
        and (dates >= numerals or kind == "date" or _serials(sample))
        and not compact
    ):
        return _dates(distinct, order, forced=kind == "date")
    return _numbers(distinct, decimal, forced=kind is not None)


def _serials(sample: set[str]) -> bool:
    """Whether the cells that are not dates are all Excel's day numbers, as when a format was lost halfway."""
    return all(is_date(cell) != bool(re.fullmatch(r"[2-6]\d{4}", cell)) for cell in sample)


class _Distinct:
    """A column as its distinct texts."""

    def __init__(self, cells: Cells, texts: pa.Array, codes: np.ndarray) -> None:
        self.cells, self.texts, self.codes = cells, texts, codes
        self.counts = np.bincount(codes + 1, minlength=len(texts) + 1)[1:]
        self.missing = self.match(f"^{_MISSING.pattern}$")

    def match(self, pattern: str) -> np.ndarray:
        return pc.match_substring_regex(self.texts, pattern).to_numpy(zero_copy_only=False)

    def first(self, which: np.ndarray) -> str:
        return self.texts[int(which.argmax())].as_py()

    def accept(self, typed: Typed, read: np.ndarray, noun: str, *, forced: bool) -> Typed:
        """`typed` with notes on the texts that were not `read` or, if those are too many, text."""
        stray = ~read & ~self.missing
        good, bad = int(self.counts[read].sum()), int(self.counts[stray].sum())
        rows = np.flatnonzero(np.append(stray, False)[self.codes])
        examples = listed(
            f"{quoted(self.texts[int(code)].as_py()[:40])} in "
            f"{self.cells.name_rows(rows[self.codes[rows] == code])}"
            for code in np.flatnonzero(stray)[:5]
        ) + (", among others" if stray.sum() > 5 else "")
        # The same few words, such as "closed", may be frequent. Text like A12 suggests a column of codes.
        words = not self.match("[0-9]")[stray].any() and stray.sum() <= 3
        codes = self.match(r"^(?:[A-Z]+-?[0-9]+|[0-9]+-?[A-Z]+)[0-9A-Z]*$")[stray].all()
        allowed = (
            good - 1 if words else 0.02 * good if codes else max(0.1 * (good + bad), min(3, (good + 1) // 3))
        )
        if bad > allowed and not forced:
            text = _text(self.cells, forced=False)
            if good >= bad:
                text.doubts.append(
                    f"Kept {{}} as text: it holds {counted(good, noun)}, but also {examples}. Set its type "
                    f"to {noun} to treat those as missing."
                )
            return text
        if bad:
            typed.doubts.append(
                f"In {{}}, {counted(bad, 'value')} could not be read as a {noun} and became "
                f"missing: {examples}."
            )
        typed.remarks += _missing_remark(self.texts.filter(self.missing))
        return typed


def _numbers(distinct: _Distinct, decimal: DecimalMark | None, *, forced: bool) -> Typed:
    cells, texts = distinct.cells, distinct.texts
    values = np.full(len(texts) + 1, np.nan)
    stored = np.zeros(len(texts), bool)
    if cells.stored is not None:
        known = ~np.isnan(cells.stored)
        stored[distinct.codes[known]] = True
        texts = pc.if_else(stored, "", texts)
    numerals = read_numerals(texts, decimal)
    values[:-1] = numerals.values
    read = stored | ~np.isnan(numerals.values)
    digits = distinct.match("^[0-9]+$")
    if not forced and digits[read].all():
        padded, long = distinct.match("^0[0-9]+$"), distinct.match("^[0-9]{16,}$")
        if padded.any() or (long.any() and long[read].all()):
            text = _text(cells, forced=False)
            text.remarks.append(
                f"Kept {{}} as text, since {quoted(distinct.first(padded | long))} looks like a code."
            )
            return text
    column = (
        values[distinct.codes]
        if cells.stored is None
        else np.where(known, cells.stored, values[distinct.codes])
    )
    column[np.isinf(column)] = np.nan
    typed = Typed(_whole_if_possible(column))
    _describe(typed, numerals, distinct, int(read.sum()))
    return distinct.accept(typed, read & ~np.isinf(values[:-1]), "number", forced=forced)


def _describe(typed: Typed, numerals: Numerals, distinct: _Distinct, count: int) -> None:
    votes = numerals.votes
    if any(votes.values()):
        typed.decimal = max(votes, key=votes.__getitem__)
        if all(votes.values()):
            typed.doubts.append(
                "The numbers in {} mix decimal points and decimal commas. Check that they are right."
            )
        elif typed.decimal == ",":
            typed.remarks.append("Read {} with a decimal comma.")
    elif numerals.ambiguous.any():
        typed.open_number = distinct.first(numerals.ambiguous)
        typed.bare = bool(distinct.match("^-?[1-9][0-9]{1,2}$").any())
    if numerals.grouped:
        typed.remarks.append("Removed the thousands separators from {}.")
    if len(numerals.currencies) > 1:
        typed.doubts.append(
            f"The amounts in {{}} are in {named(numerals.currencies)}, and were not converted."
        )
    elif numerals.currencies:
        typed.remarks.append(f"Removed the currency {quoted(numerals.currencies[0])} from {{}}.")
    if numerals.percents:
        typed.remarks.append("Read the percentages in {} as fractions: 12% is 0.12.")
        if numerals.percents + int((numerals.values == 0).any()) < count:
            typed.doubts.append(
                "Only some values in {} have a percent sign. The others were not divided by 100."
            )
    if numerals.brackets:
        typed.remarks.append("Read the numbers in brackets in {} as negative.")


def _dates(distinct: _Distinct, order: DateOrder | None, *, forced: bool) -> Typed:
    dates = read_dates(distinct.texts, order, forced=forced)
    read = np.asarray(dates.values.notna())
    if not read.any() and not forced:
        text = _text(distinct.cells, forced=False)
        text.remarks.append("Kept {} as text, since its values do not clearly give a year and a month.")
        return text
    typed = Typed(
        dates.values.array.take(distinct.codes, allow_fill=True), list(dates.remarks), order=dates.order
    )
    if dates.rival and not dates.regular:
        typed.rival, typed.open_date = dates.rival, distinct.first(read)
    elif dates.order:
        reason = ", since only then do its days follow a regular calendar" * dates.regular
        typed.remarks.append(f"Read the dates in {{}} with the {ORDER_WORDS[dates.order]}{reason}.")
    elif not distinct.match(r"^\d{4}-\d\d-\d\d")[read].all():
        example = dates.values[int(read.argmax())]
        typed.remarks.append(f"Read {{}} as dates: {quoted(distinct.first(read))} is {example.date()}.")
    if dates.mixed:
        typed.doubts.append(
            "Some dates in {} make sense only in another order of day and month. Check the date order."
        )
    return distinct.accept(typed, read, "date", forced=forced)


def _truths(cells: Cells) -> Typed | None:
    text = pc.utf8_lower(pc.utf8_trim_whitespace(cells.text))
    if not all(cell in ("true", "false", None) or is_missing(cell) for cell in pc.unique(text).to_pylist()):
        return None
    values = pc.index_in(text, pa.array(["false", "true"])).cast(pa.int64()).to_numpy()
    return Typed(values, ["Read true and false in {} as 1 and 0."])


def _text(cells: Cells, *, forced: bool) -> Typed:
    text = pc.utf8_trim_whitespace(cells.text)
    short = pc.unique(text.filter(pc.less(pc.binary_length(text), 8)))
    absent = short.filter(
        pc.match_substring_regex(short, "^$" if forced else f"(?i)^(?:{_MISSING_ANYWHERE}|)$")
    )
    # Nan is a name, and Null a word.
    absent = absent.filter(pc.invert(pc.is_in(absent, pa.array(["Nan", "Nat", "nat", "Null"]))))
    if len(absent):
        text = pc.if_else(pc.is_in(text, absent), None, text)
    if not pc.all(pc.string_is_ascii(text), min_count=0).as_py():
        # Names that look the same on screen must be the same name, or they would make separate groups.
        text = pc.replace_substring(pc.utf8_normalize(text, "NFC"), "\u00a0", " ")
    return Typed(pd.array(text, dtype="str"), _missing_remark(absent))
