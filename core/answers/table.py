"""The table that every question starts from."""

from collections.abc import Iterable
from dataclasses import dataclass

import pandas as pd

from ..notes import Note
from ..project import Project
from ..settings import arguments, given
from ..tables.preparing import prepare
from .answer import Call, Code, Run

FRAME = Code("frame")
"""The prepared table, in a script."""


@dataclass(frozen=True, eq=False)
class ReadyTable:
    frame: pd.DataFrame
    notes: tuple[str, ...]
    """What the preparation did."""
    doubts: tuple[Note, ...]
    """Where the file could be read in another way."""
    calls: tuple[Call, ...]
    """The lines of a script that make `FRAME`."""

    def notes_on(self, columns: Iterable[str]) -> tuple[str, ...]:
        """The notes for an answer that rests on these columns."""
        used = set(columns)
        return (*(doubt for doubt in self.doubts if used.intersection(doubt.columns)), *self.notes)


def ready_table(project: Project, run: Run) -> ReadyTable:
    dataset, choices = project.require_dataset(), project.choices
    prepared = run("Preparing the table", prepare, dataset.table.frame, **arguments(choices.preparation))
    calls = (
        Call("table", "read_table", [dataset.name], given(choices.reading)),
        Call("frame", "prepare", [Code("table.frame")], given(choices.preparation), "frame"),
    )
    return ReadyTable(prepared.frame, prepared.notes, dataset.table.doubts, calls)
