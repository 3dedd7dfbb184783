"""Settling 1.234 and 01/02/2024, where a column leaves them open, by the table's other columns."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TypeVar

from ...words import quoted
from ..numerals import DecimalMark
from ..time.dates import ORDER_WORDS
from .cells import Cells, Typed
from .columns import type_column
from .settings import ReadSettings

T = TypeVar("T")


def settle(typed: dict[str, Typed], open_cells: dict[str, Cells], found: ReadSettings) -> ReadSettings:
    """Read the open columns again, and give `found` the mark and the order that all columns share."""
    proved_mark = _agreed(column.decimal for column in typed.values())
    proved_order = _agreed(column.order for column in typed.values() if not column.open_date)
    for name, cells in open_cells.items():
        column = typed[name]
        kind = dict(found.types).get(name)
        if column.open_number:
            mark, sure = (proved_mark, True) if proved_mark else _likely_mark(column, found.separator)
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


def _likely_mark(column: Typed, separator: str | None) -> tuple[DecimalMark, bool]:
    """The decimal mark for a column of numbers such as 1.234, and whether there is little doubt of it."""
    point = "." in (column.open_number or "")
    if separator == ",":
        return ".", point or column.bare
    if column.bare:
        # Beside 980, the value 1.234 is more likely a thousand and more than a little over one.
        return "," if point else ".", False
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
