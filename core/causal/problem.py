"""A table and settings, turned into what the methods work on."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..errors import InputError
from ..tables.variables import variable_of
from ..words import named
from .columns import Columns, usable_columns
from .knowledge import Knowledge, Rules, arrow_name
from .settings import MAX_COLUMNS, MAX_COLUMNS_OF, METHOD_NAMES, CausalSettings


@dataclass(frozen=True, eq=False)
class Problem:
    table: Columns
    knowledge: Knowledge
    """The part of the user's knowledge that bears on the columns in use."""
    rules: Rules
    past: np.ndarray
    """Which columns are lagged copies. They come first, and are taken as given."""
    notes: tuple[str, ...]


def pose(frame: pd.DataFrame, settings: CausalSettings) -> Problem:
    given = settings.knowledge or Knowledge()
    table = usable_columns(frame, settings.columns, given.columns)
    names, notes = table.names, list(table.notes)
    most = MAX_COLUMNS_OF.get(settings.method, MAX_COLUMNS)
    if len(names) > most:
        raise InputError(
            f"{METHOD_NAMES[settings.method]} is too slow beyond {most} columns, and there are {len(names)}. "
            "Choose fewer columns, or the automatic method."
        )
    past = np.array([variable_of(frame[name]).delay > 0 for name in names])
    past &= ~past.all()
    present = [name for name, is_past in zip(names, past, strict=True) if not is_past]
    for arrow in given.about(settings.columns or given.columns).required:
        if lost := [name for name in arrow if name not in names]:
            problem = f"{arrow_name(*arrow)} is required, but {named(lost)} cannot be used."
            raise InputError(" ".join([problem, *notes, "Remove the requirement."]))
        if arrow[1] not in present:
            raise InputError(f"{arrow_name(*arrow)} leads into the past. Remove the requirement.")
    if unused := [name for name in given.columns if name not in names]:
        notes.append(
            f"What you know of {named(unused)} plays no part, as it is not among the columns in use."
        )
    if past.any():
        notes.append(
            "The earlier values form a first tier, and are taken as given: no arrow leads into them."
        )
    knowledge = given.about(names)
    rules = Rules.of(replace(knowledge, tiers=knowledge.about(present).tiers), names)
    rules = Rules(rules.before | np.outer(past, ~past), rules.allowed & ~past, rules.required)
    return Problem(table, knowledge, rules, past, tuple(notes))
