"""The fast way to type a column that is written as programs write it. It gives what the slow way would."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..numerals import DecimalMark
from .cells import Cells, Typed, whole_if_possible
from .missing import PROGRAMS_MISSING, missing_remarks
from .settings import ColumnType

_HEAD = 200
_LONGEST_NUMBER = 10**15


def plain_column(cells: Cells, kind: ColumnType | None, decimal: DecimalMark | None) -> Typed | None:
    text = cells.text
    if text.null_count == len(text):
        return Typed(np.full(len(text), np.nan)).remark("empty", "There are no values in {}.")
    if cells.stored is not None and np.isnan(cells.stored).sum() == text.null_count:
        return Typed(whole_if_possible(cells.stored))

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
    head = text[:_HEAD].drop_null().to_pylist()
    if head and all(re.fullmatch(r"\d\d\.(19|20)\d\d", cell) for cell in head):
        return None
    for part in (text[:_HEAD], text):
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
        text[:_HEAD].cast(kind)  # Failing is slow, so most failures are found in a short stretch.
        return text.cast(kind)
    except pa.ArrowInvalid:
        return None
