"""What each column is for, said once and used by every question."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from ..errors import InputError
from ..notes import Note
from ..words import named
from .limits import MOST_REPEATS
from .tidy import as_names, require_columns

LISTS = ("groups", "background", "consequences", "ignored")


@dataclass(frozen=True)
class Roles:
    """A column with no role is a possible lever."""

    outcome: str | None = None
    time: str | tuple[str, ...] | None = None
    """A column of dates or steps, or the parts of a date, such as a year and a month."""
    groups: tuple[str, ...] = ()
    """What is measured again and again, such as a shop. Its values are labels, even if they are numbers."""
    background: tuple[str, ...] = ()
    """What nothing else in the table causes or can change."""
    consequences: tuple[str, ...] = ()
    """What follows from the outcome."""
    ignored: tuple[str, ...] = ()
    """IDs and free text."""

    def __post_init__(self) -> None:
        for role in LISTS:
            object.__setattr__(self, role, as_names(getattr(self, role)))
        time = as_names(self.time)
        object.__setattr__(self, "time", time[0] if len(time) == 1 else time or None)

    @property
    def time_columns(self) -> tuple[str, ...]:
        return as_names(self.time)

    @property
    def columns_used(self) -> tuple[str, ...]:
        """The columns that a new file must have. One that is ignored may go."""
        return (
            *as_names(self.outcome),
            *self.time_columns,
            *self.groups,
            *self.background,
            *self.consequences,
        )

    @property
    def notes(self) -> tuple[Note, ...]:
        """Why these roles were proposed, and what to beware of. Neither compared nor saved."""
        return self.__dict__.get("_notes", ())

    def noted(self, notes: Iterable[Note]) -> "Roles":
        roles = replace(self)
        roles.__dict__["_notes"] = tuple(notes)
        return roles

    def levers(self, frame: pd.DataFrame) -> list[str]:
        """The columns without a role, in the table's order."""
        taken = {*self.columns_used, *self.ignored}
        return [name for name in frame.columns if name not in taken]

    def inputs(self, frame: pd.DataFrame) -> list[str]:
        """What may explain the outcome: the levers and the background, in the table's order."""
        wanted = {*self.levers(frame), *self.background}
        return [name for name in frame.columns if name in wanted]

    def check(self, frame: pd.DataFrame) -> None:
        """Refuse a column that the table lacks, or that has two roles."""
        require_columns(frame, self.columns_used)
        counts = Counter((*self.columns_used, *self.ignored))
        if doubled := [name for name, count in counts.items() if count > 1]:
            raise InputError(f"More than one role is given to {named(doubled)}. Give each column one.")

    def renamed(self, names: Mapping[str, str]) -> "Roles":
        """The roles of the columns in `names`, under their new names. Other columns lose theirs."""

        def kept(columns: object) -> tuple[str, ...]:
            return tuple(names[name] for name in as_names(columns) if name in names)

        whole_time = len(kept(self.time)) == len(self.time_columns)
        return Roles(
            next(iter(kept(self.outcome)), None),
            kept(self.time) if whole_time else None,
            *(kept(getattr(self, role)) for role in LISTS),
        )

    def assigned(self, role: str, columns: Iterable[str] | str | None) -> "Roles":
        """These roles, with `role` given to just these columns, which lose any other."""
        names = as_names(columns)
        change: dict[str, Any] = {role: next(iter(names), None) if role == "outcome" else names}
        return replace(self.without(names), **change)

    def without(self, columns: Iterable[str]) -> "Roles":
        """These roles, with `columns` set free."""
        names = {*self.columns_used, *self.ignored}.difference(columns)
        return self.renamed({name: name for name in names})


def is_series(frame: pd.DataFrame, roles: Roles) -> bool:
    """Whether the time puts each group's rows in order. Events, such as orders, share their times."""
    keys = [*roles.time_columns, *roles.groups]
    return bool(roles.time) and bool(frame.dropna(subset=keys).duplicated(keys).mean() <= MOST_REPEATS)
