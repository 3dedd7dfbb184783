"""Columns of numbers, however they are written."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...words import FRACTION, named, quoted
from ..numerals import DecimalMark, Numerals, all_unmarked, read_numerals
from .cells import Cells, Typed, whole_if_possible
from .distinct import Distinct
from .plain_columns import plain_numbers
from .text_columns import text_column

_MARK_WORDS = {".": "point", ",": "comma"}


def number_column(distinct: Distinct, decimal: DecimalMark | None, *, forced: bool, unit: str = "") -> Typed:
    """With `unit`, that follows each number in its cell."""
    cells = distinct.cells
    stored = np.zeros(len(distinct.texts), bool)
    if cells.stored is not None:
        stored[distinct.codes[~np.isnan(cells.stored)]] = True
    texts = (
        pc.utf8_rtrim_whitespace(pc.replace_substring(distinct.texts, unit, "")) if unit else distinct.texts
    )
    bare = all_unmarked(texts)
    numerals = read_numerals(pc.if_else(stored, "", bare), decimal)
    read = stored | np.isfinite(numerals.values)
    marked = read & pc.not_equal(bare, texts).to_numpy(zero_copy_only=False)
    if not forced and (code := _code(distinct, read, marked)):
        return text_column(cells).remark(
            "codes", f"Kept {{}} as text, since {quoted(code)} looks like a code."
        )

    values = np.append(numerals.values, np.nan)[distinct.codes]
    if cells.stored is not None:
        values = np.where(np.isnan(cells.stored), values, cells.stored)
    values[np.isinf(values)] = np.nan
    typed = Typed(whole_if_possible(values))
    _describe_marks(typed, numerals, distinct, decimal)
    _describe_signs(typed, numerals, int(read.sum()))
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
        typed.doubt(
            "mixed_currencies",
            f"The amounts in {{}} are in {named(numerals.currencies)}, and were not converted.",
        )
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
