"""Columns of numbers, however they are written. Those that a program wrote take a faster way."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...words import FRACTION, named, quoted
from ..numerals import CURRENCY, DecimalMark, Numerals, all_unmarked, read_numerals
from .cells import PROGRAMS_MISSING, Cells, Distinct, Typed, missing_remarks, text_column, whole_if_possible
from .settings import ColumnType

_FIRST_ROWS = 200
_LONGEST_NUMBER = 10**15

_MARK_WORDS = {".": "point", ",": "comma"}


def plain_column(cells: Cells, kind: ColumnType | None, decimal: DecimalMark | None) -> Typed | None:
    text = cells.text
    if text.null_count == len(text):
        return Typed(np.full(len(text), np.nan)).remark("empty", "There are no values in {}.")
    if cells.stored is not None and np.isnan(cells.stored).sum() == text.null_count:
        formatted = pc.any(pc.match_substring_regex(text, "[% ]|^0[0-9]")).as_py()
        return None if formatted else Typed(whole_if_possible(cells.stored))

    def read(text: pa.ChunkedArray) -> Typed | None:
        numbers = None if cells.stored is not None else plain_numbers(text, decimal)
        return numbers or (None if kind == "number" else _dates(text))

    if typed := read(text):
        return typed
    absent = pc.is_in(text, PROGRAMS_MISSING)
    some_absent = 0 < pc.sum(absent).as_py() < len(text) - text.null_count
    if some_absent and (typed := read(pc.if_else(absent, None, text))):
        typed.remarks += missing_remarks(pc.unique(text.filter(absent)))
    return typed


def plain_numbers(text: pa.ChunkedArray, decimal: DecimalMark | None) -> Typed | None:
    if (whole := _cast(text, pa.int64())) is not None:
        padded = pc.any(pc.and_(pc.starts_with(text, "0"), pc.greater(pc.binary_length(text), 1))).as_py()
        return None if padded or (pc.max(whole).as_py() or 0) >= _LONGEST_NUMBER else Typed(whole.to_numpy())
    numbers = _cast(text, pa.float64()) if decimal != "," else None
    if numbers is None or not pc.all(pc.is_finite(numbers)).as_py():
        return None
    values = numbers.to_numpy()
    head = text[:_FIRST_ROWS].drop_null().to_pylist()
    if head and all(re.fullmatch(r"\d\d\.(19|20)\d\d", cell) for cell in head):
        return None
    for part in (text[:_FIRST_ROWS], text):
        points = pc.find_substring(part, ".").fill_null(-1).to_numpy()
        places = pc.binary_length(part).fill_null(0).to_numpy() - points - 1
        size = np.abs(values[: len(part)])
        like_thousands = (places == 3) & (size >= 1) & (size < 1000)
        if ((points >= 0) & ~like_thousands).any():
            return Typed(whole_if_possible(values), decimal=".")
    if points.max() < 0:
        return None
    bare = bool(((points < 0) & (size >= 10)).any())
    return Typed(values, open_number=text[int(points.argmax())].as_py(), bare=bare)


def _dates(text: pa.ChunkedArray) -> Typed | None:
    dates = _cast(text, pa.timestamp("us"))
    if dates is None and pc.all(pc.ends_with(text, "Z")).as_py():
        dates = _cast(text, pa.timestamp("us", "UTC"))
    return None if dates is None else Typed(dates.to_pandas().array)


def _cast(text: pa.ChunkedArray, kind: pa.DataType) -> pa.ChunkedArray | None:
    try:
        text[:_FIRST_ROWS].cast(kind)  # Failing is slow, so most failures are found in a short stretch.
        return text.cast(kind)
    except pa.ArrowInvalid:
        return None


def number_column(distinct: Distinct, decimal: DecimalMark | None, *, forced: bool, unit: str = "") -> Typed:
    """With `unit`, that follows each number in its cell."""
    cells = distinct.cells
    stored = np.full(len(distinct.texts) + 1, np.nan)
    if cells.stored is not None:
        stored[distinct.codes[np.isfinite(cells.stored)]] = cells.stored[np.isfinite(cells.stored)]
    is_stored, texts = np.isfinite(stored[:-1]), distinct.texts
    texts = pc.utf8_rtrim_whitespace(pc.replace_substring(texts, unit, "")) if unit else texts
    bare = all_unmarked(texts)
    # Of a stored number only the signs are read: its point says nothing of the typed ones.
    signs = pc.replace_substring_regex(bare, "[0-9][-+.0-9e]*", "1") if is_stored.any() else bare
    numerals = read_numerals(pc.if_else(is_stored, signs, bare), decimal)
    read = is_stored | np.isfinite(numerals.values)
    marked = read & pc.not_equal(bare, texts).to_numpy(zero_copy_only=False)
    if not forced and (code := _code(distinct, read, marked)):
        return text_column(cells).remark(
            "codes", f"Kept {{}} as text, since {quoted(code)} looks like a code."
        )

    values = np.where(np.isnan(stored), np.append(numerals.values, np.nan), stored)[distinct.codes]
    values[np.isinf(values)] = np.nan
    typed = Typed(whole_if_possible(values))
    _describe_marks(typed, numerals, distinct, decimal)
    _describe_signs(typed, numerals, int(read.sum()))
    if len(numerals.currencies) > 1:
        typed.currencies = cells.text.to_pandas().str.extract(f"({CURRENCY})", expand=False).array
    if marked.any():
        example = quoted(distinct.first(marked))
        typed.remark(
            "footnote_marks", f"Dropped the footnote marks from the numbers in {{}}, as in {example}."
        )
    if unit:
        typed.unit = unit
        typed.remark("unit", f"Read {{}} as numbers in {quoted(unit)}.")
    return distinct.accept(typed, read, "number", forced=forced)


def _code(distinct: Distinct, read: np.ndarray, marked: np.ndarray) -> str | None:
    """An example, if the numbers are labels: 007, a card's number, or classes such as "5 a" and "5 b"."""
    if marked.any() and distinct.match("^[0-9]{1,2} [a-z]$")[read].all():
        return distinct.first(marked)
    if not distinct.match("^[0-9]+$")[read].all():
        return None
    padded = distinct.match("^0[0-9]+$")
    long = distinct.match("^[0-9]{16,}$")
    return distinct.first(padded | long) if padded.any() or (long.any() and long[read].all()) else None


def _describe_marks(typed: Typed, numerals: Numerals, distinct: Distinct, given: DecimalMark | None) -> None:
    votes = numerals.votes
    if any(votes.values()):
        typed.decimal = mark = max(votes, key=votes.__getitem__)
        if all(votes.values()):
            typed.doubt(
                "mixed_decimals",
                "The numbers in {} mix decimal points and decimal commas. Check that they are right.",
            )
        if given not in (None, mark):
            typed.remark(
                "other_decimal", f"Numbers in {{}} make sense only with a decimal {_MARK_WORDS[mark]}."
            )
        elif not votes["."]:
            typed.remark("decimal", "Read {} with a decimal comma.")
    elif numerals.ambiguous.any():
        typed.open_number = distinct.first(numerals.ambiguous)
        typed.bare = bool(distinct.match("^-?[1-9][0-9]{1,2}$").any())
    if numerals.grouped:
        typed.remark("thousands", "Removed the thousands separators from {}.")


def _describe_signs(typed: Typed, numerals: Numerals, count: int) -> None:
    if len(numerals.currencies) > 1:
        typed.unit = ""
        text = (
            f"The amounts in {{}} are in {named(numerals.currencies)}. A further column says which, and "
            "they are never added."
        )
        typed.doubt("mixed_currencies", text)
    elif numerals.currencies:
        typed.unit = numerals.currencies[0].replace("\\", "¥")
        typed.remark("unit", f"Read {{}} as amounts in {quoted(typed.unit)}.")
    if numerals.percents:
        typed.unit = FRACTION
        typed.remark("percent", "Read the percentages in {} as fractions: 12% is 0.12.")
        zeros = int((numerals.values == 0).any())
        if numerals.percents + zeros < count:
            typed.doubt(
                "mixed_percent",
                "Only some values in {} have a percent sign. The others were not divided by 100.",
            )
    if numerals.brackets:
        typed.remark("brackets", "Read the numbers in brackets in {} as negative.")


def numbers_in(text: pa.ChunkedArray) -> np.ndarray:
    """The likeliest numbers, without notes, for checking sums. NaN where a cell holds none."""
    typed = plain_numbers(text, None)
    if typed is None or typed.open_number:
        distinct = Distinct(Cells("", text, None, str))
        typed = number_column(distinct, None, forced=True)
        if typed.open_number and typed.bare:
            typed = number_column(distinct, "," if "." in typed.open_number else ".", forced=True)
    return np.asarray(typed.values, float)
