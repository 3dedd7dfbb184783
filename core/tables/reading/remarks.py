"""The notes that reading a file leaves. A doubt is one that the user should check."""

from collections.abc import Iterable

from ...notes import Note, Weight
from ...words import named


class Notes:
    """What was guessed, dropped or changed. The same remark about several columns is given once."""

    def __init__(self) -> None:
        self._columns: dict[Note, list[str]] = {}

    def add(self, kind: str, text: str, *, doubt: bool = False, weight: Weight = Weight.DETAIL) -> None:
        self._columns[Note(text, kind, Weight.CAVEAT if doubt else weight)] = []

    def about(self, column: str, remarks: Iterable[Note]) -> None:
        """In each remark, the first {} stands for the column's name."""
        for remark in remarks:
            self._columns.setdefault(remark, []).append(column)

    def sentences(self) -> tuple[Note, ...]:
        return tuple(
            Note(note.replace("{}", named(columns), 1), note.kind, note.weight, columns) if columns else note
            for note, columns in self._columns.items()
        )
