"""A whole and its part, which go together by arithmetic alone."""

from collections.abc import Sequence

import numpy as np

from ...notes import Note, Weight
from ...tables.clues.restatements import share_of
from ...tables.schema import Table
from ...words import percent, quoted

BY_ARITHMETIC = "A part rises with its whole whatever the cause, so this link is no lever."


def is_part_of(table: Table, outcome: str, whole: str) -> bool:
    """Whether the outcome counts some of what the other counts, as the dead are some of the injured."""
    frame = table.frame
    if table.schema[outcome].levels or any(frame[name].dtype.kind not in "iuf" for name in (outcome, whole)):
        return False
    return bool(share_of(frame[whole], frame[outcome].to_numpy(float, na_value=np.nan)))


def held_whole_notes(table: Table, outcome: str, held: Sequence[str]) -> list[Note]:
    return [
        Note(
            f"{quoted(outcome)} looks like a part of {quoted(name)}, which is held fixed. So this is only "
            f"the effect on its share: for the rest, ask what happens to {quoted(name)}.",
            "held_whole",
            Weight.CAVEAT,
            [name, outcome],
        )
        for name in held
        if is_part_of(table, outcome, name)
    ]


def part_notes(table: Table, outcome: str, causes: Sequence[str]) -> list[Note]:
    return [
        Note(
            f"{quoted(outcome)} looks like a part of {quoted(name)} (about "
            f"{percent(table.frame[outcome].mean() / table.frame[name].mean())} of it), so they rise "
            f"together by arithmetic alone. Ask what moves {quoted(name)}.",
            "part",
            Weight.CAVEAT,
            [name, outcome],
        )
        for name in causes
        if is_part_of(table, outcome, name)
    ]
