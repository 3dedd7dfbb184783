"""What a result says about how it was made, and the one rule for where that is shown."""

from collections.abc import Iterable
from enum import IntEnum
from typing import Self


class Weight(IntEnum):
    DETAIL = 0
    """Routine work, which is folded away."""
    CONTEXT = 1
    """A choice that the answer rests on. It stands quietly beside the headline."""
    CAVEAT = 2
    """A reason why the answer may mislead. It stands beside the headline as a warning."""


class Note(str):
    """A sentence for people. Code reads its `kind`, `weight` and `columns`, and never its words."""

    kind: str
    weight: Weight
    columns: tuple[str, ...]

    def __new__(
        cls, text: str, kind: str = "", weight: Weight = Weight.DETAIL, columns: Iterable[str] = ()
    ) -> Self:
        note = super().__new__(cls, text)
        note.kind = kind
        note.weight = Weight(weight)
        note.columns = tuple(columns)
        return note


def open_note(text: str, columns: Iterable[str] = ()) -> Note:
    """A function cannot ask. It says which reading it took of a fact that the table leaves open."""
    return Note(text, "open", Weight.CAVEAT, columns)


def as_note(text: str) -> Note:
    """A plain sentence is a detail."""
    return text if isinstance(text, Note) else Note(text)


def weighing(weight: Weight, notes: Iterable[str]) -> tuple[Note, ...]:
    """The notes of one weight. A sentence that is given twice counts once, at its heaviest."""
    heaviest_first = sorted(map(as_note, notes), key=lambda note: -note.weight)
    return tuple(note for note in dict.fromkeys(heaviest_first) if note.weight == weight)


def caveats_among(notes: Iterable[str]) -> tuple[Note, ...]:
    """The warnings. The reader's doubt about a code such as -999 is not repeated where that was left out."""
    caveats = weighing(Weight.CAVEAT, notes)
    wild = {name for note in caveats if note.kind == "wild" for name in note.columns}
    return tuple(note for note in caveats if note.kind != "missing_code" or not wild.issuperset(note.columns))
