"""Settling 1.234 and 01/02/2024, where a column leaves them open, by the table's other columns."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TypeVar

import pyarrow as pa
import pyarrow.compute as pc

from ...words import quoted
from ..numerals import DecimalMark, all_normal, matching
from ..time.dates import ORDER_WORDS
from .cells import Cells, Typed
from .columns import type_column
from .settings import ReadSettings

T = TypeVar("T")

# Currencies by the mark that parts their thousands. None has a subunit of a thousandth.
_WITH_COMMA = "(?:^|[^R])[$]|[£¥₹₩₪฿₱₦円元\\\\]|USD|GBP|JPY|CAD|AUD|NZD|CNY|INR|MXN|Rs"
_WITH_POINT = "R[$]|[₺₫]|BRL|DKK|[kK]r"
# The euro has both. Its place tells which, and only a small price, as of fuel, is given in thousandths.
_EURO = "(?:€|EUR)"
_MONEY_IN_THOUSANDS: dict[DecimalMark, str] = {
    ".": f"(?:{_WITH_COMMA}).*,|,.*(?:{_WITH_COMMA})|€[0-9],|{_EURO} ?[0-9]{{2,}},|[0-9]{{2}},.*{_EURO}",
    ",": f"(?:{_WITH_POINT}).*[0-9][.]|[0-9][.].*(?:{_WITH_POINT}|{_EURO})|{_EURO} ?[0-9]{{2,}}[.]",
}
"""By the decimal mark that they imply."""
_FEWEST_ALIKE = 8


def settle(typed: dict[str, Typed], open_cells: dict[str, Cells], found: ReadSettings) -> ReadSettings:
    """Read the open columns again, and give `found` the mark and the order that all columns share."""
    proved_mark = _agreed(column.decimal for column in typed.values())
    proved_order = _agreed(column.order for column in typed.values() if not column.open_date)
    hinted_mark = _agreed(_mark_beside_whole(column) for column in typed.values())
    for name, cells in open_cells.items():
        column = typed[name]
        kind = dict(found.types).get(name)
        if column.open_number:
            texts = _telling(cells.text)
            known = proved_mark or _mark_of_money(texts)
            mark, sure = (known, True) if known else _likely_mark(column, texts, found.separator, hinted_mark)
            typed[name] = column if mark == "." else type_column(cells, kind, mark, None)
            _describe_mark(typed[name], column.open_number, mark, sure=sure)
        elif proved_order and proved_order in (column.order, column.rival):
            typed[name] = type_column(cells, kind, None, proved_order)
        elif column.order and column.rival:
            taken = ORDER_WORDS[column.order]
            column.doubt(
                "ambiguous_date",
                f"The dates in {{}} are ambiguous: {quoted(column.open_date)} could have the {taken} or the "
                f"{ORDER_WORDS[column.rival]}. They were read with the {taken}. If that is wrong, choose the "
                "date order.",
            )
    return replace(
        found,
        decimal=found.decimal or _agreed(column.decimal for column in typed.values()),
        date_order=_agreed(column.order for column in typed.values()),
    )


def _agreed(choices: Iterable[T | None]) -> T | None:
    made = {choice for choice in choices if choice}
    return made.pop() if len(made) == 1 else None


def _telling(texts: pa.Array) -> pa.Array:
    """The distinct texts, but for whole numbers and 1.234 itself, which hold no clue and may be millions."""
    return all_normal(pc.unique(texts.filter(pc.match_substring_regex(texts, "[^-0-9.]"))))


def _mark_of_money(texts: pa.Array) -> DecimalMark | None:
    return _agreed(mark for mark, pattern in _MONEY_IN_THOUSANDS.items() if matching(texts, pattern).any())


def _mark_beside_whole(column: Typed) -> DecimalMark | None:
    """Beside 980, the value 1.234 is more likely a thousand and more than a little over one."""
    if not (column.open_number and column.bare):
        return None
    return "," if "." in column.open_number else "."


def _likely_mark(
    column: Typed, texts: pa.Array, separator: str | None, hinted: DecimalMark | None
) -> tuple[DecimalMark, bool]:
    """The decimal mark for a column of numbers such as 1.234, and whether there is little doubt of it."""
    point = "." in (column.open_number or "")
    # Measurements seldom all have five or six digits, three of them after a comma.
    grouped = matching(texts, "[0-9]{2},[0-9]{3}").sum() >= _FEWEST_ALIKE
    if separator == ",":
        return ".", point or column.bare or len(texts) >= _FEWEST_ALIKE
    if grouped and separator != ";":
        return ".", True
    if mark := _mark_beside_whole(column) or hinted:
        return mark, False
    return "," if separator == ";" and not point else ".", False


def _describe_mark(column: Typed, example: str, mark: DecimalMark, *, sure: bool) -> None:
    column.decimal = mark
    sign = "," if "," in example else "."
    role = "the decimal mark" if sign == mark else "a thousands separator"
    if not sure:
        column.doubt(
            "ambiguous_number",
            f"The numbers in {{}} are ambiguous: in {quoted(example)}, the {quoted(sign)} was read as "
            f"{role}. If that is wrong, choose the decimal mark.",
        )
    elif sign == ",":
        column.remark("decimal", f"In {{}}, read the comma as {role}.")
