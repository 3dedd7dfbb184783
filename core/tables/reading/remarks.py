"""The notes that reading a file leaves. A doubt is one that the user should check."""

from collections.abc import Iterable
from typing import NamedTuple

from ...notes import Note, Weight
from ...words import named


class Remark(NamedTuple):
    kind: str
    text: str
    """In a remark about a column, the first {} stands for its name."""
    doubt: bool = False


class Notes:
    """What was guessed, dropped or changed. The same remark about several columns is given once."""

    def __init__(self) -> None:
        self._columns: dict[Remark, list[str]] = {}

    def add(self, kind: str, text: str, *, doubt: bool = False) -> None:
        self._columns[Remark(kind, text, doubt)] = []

    def about(self, column: str, remarks: Iterable[Remark]) -> None:
        for remark in remarks:
            self._columns.setdefault(remark, []).append(column)

    def sentences(self) -> tuple[Note, ...]:
        return tuple(
            Note(
                text.replace("{}", named(columns), 1) if columns else text,
                kind,
                Weight.CAVEAT if doubt else Weight.DETAIL,
                columns,
            )
            for (kind, text, doubt), columns in self._columns.items()
        )
