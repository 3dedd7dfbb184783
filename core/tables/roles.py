"""What each column is for, said once and used by every question."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, get_args

import pandas as pd

from ..errors import InputError
from ..notes import Note
from ..settings import require_choice
from ..words import named
from .measures import Measure, require_measure
from .tidy import as_names, require_columns

Better = Literal["higher", "lower"]
Design = Literal["random", "rollout", "observed"]
Repeats = Literal["real", "copies"]
DESIGN_WORDS: dict[Design, str] = {
    "random": "At random",
    "rollout": "From a date on, in some groups",
    "observed": "By people or circumstance",
}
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
    better: Better | None = None
    """Which way the outcome should go."""
    count: str | None = None
    """The column that says how many cases a row stands for. Empty text says that there is none."""
    measures: Mapping[str, Measure] = field(default_factory=dict, hash=False)
    """How columns add up, by their names before any log or difference. The others' are settled or open."""
    repeats: Repeats | None = None
    """Whether rows that are the same in every column are "real", or "copies" that count once."""
    earlier: tuple[tuple[str, str], ...] = ()
    """Pairs of columns, of which the first was known before the second."""
    lever: str | None = None
    """The one that What if opens on. It is no role: the column stays what it is."""
    designs: Mapping[str, Design] = field(default_factory=dict, hash=False)
    """How levers were decided."""
    region: str | None = None
    """Such as "CA-ON", for when its country's holidays are chosen. "CA" leaves it to the history."""

    def __post_init__(self) -> None:
        for role in LISTS:
            object.__setattr__(self, role, as_names(getattr(self, role)))
        time = as_names(self.time)
        object.__setattr__(self, "time", time[0] if len(time) == 1 else time or None)
        object.__setattr__(self, "measures", dict(self.measures or {}))
        object.__setattr__(self, "earlier", tuple(dict.fromkeys(map(tuple, self.earlier))))
        object.__setattr__(self, "designs", dict(self.designs or {}))
        for design in self.designs.values():
            require_choice("designs", design, get_args(Design))
        require_choice("better", self.better, (None, *get_args(Better)))
        require_choice("repeats", self.repeats, (None, *get_args(Repeats)))
        for name, measure in self.measures.items():
            require_measure(name, measure)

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
            *as_names(self.count or None),
        )

    @property
    def facts(self) -> "Roles":
        """Only what is said of the rows and the measures, which holds for any outcome."""
        return Roles(
            None, self.time, self.groups, count=self.count, measures=self.measures, repeats=self.repeats
        )

    @property
    def notes(self) -> tuple[Note, ...]:
        """Why these roles were proposed, and what to beware of. Neither compared nor saved."""
        return self.__dict__.get("_notes", ())

    @property
    def suspects(self) -> tuple[Note, ...]:
        """The warnings on columns that may only say the outcome again."""
        return tuple(note for note in self.notes if note.kind in ("restatement", "timing"))

    def noted(self, notes: Iterable[Note]) -> "Roles":
        roles = replace(self)
        roles.__dict__["_notes"] = tuple(notes)
        return roles

    def place(self, holidays: str | None) -> str | None:
        """`holidays`, or the stated region if they are its country's."""
        return self.region if self.region and self.region.partition("-")[0] == holidays else holidays

    def order_around(self, name: str) -> tuple[set[str], set[str]]:
        """The columns that are stated to come before this one, and after it, also by way of others."""

        def reached(pairs: Sequence[tuple[str, ...]]) -> set[str]:
            found = {name}
            while more := {then for first, then in pairs if first in found} - found:
                found |= more
            return found - {name}

        return reached([pair[::-1] for pair in self.earlier]), reached(self.earlier)

    def ordered(self, *pairs: tuple[str, str]) -> "Roles":
        """With these pairs in `earlier`, in place of their opposites."""
        return replace(self, earlier=(*(pair for pair in self.earlier if pair[::-1] not in pairs), *pairs))

    @property
    def suspected(self) -> set[str]:
        """The columns that the `suspects` name."""
        return {name for note in self.suspects for name in note.columns}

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
        outcome = next(iter(kept(self.outcome)), None)
        lists: dict[str, Any] = {role: kept(getattr(self, role)) for role in LISTS}
        return replace(
            self,
            outcome=outcome,
            time=kept(self.time) if whole_time else None,
            better=None if outcome is None and self.outcome is not None else self.better,
            count=self.count and names.get(self.count),
            earlier=tuple((names.get(first, first), names.get(then, then)) for first, then in self.earlier),
            lever=self.lever and names.get(self.lever, self.lever),
            designs={names.get(name, name): design for name, design in self.designs.items()},
            **lists,
        )

    def assigned(self, role: str, columns: Iterable[str] | str | None) -> "Roles":
        """These roles, with `role` given to just these columns, which lose any other."""
        names = as_names(columns)
        change: dict[str, Any] = {role: next(iter(names), None) if role in ("outcome", "count") else names}
        return replace(self.without(names), **change)

    def without(self, columns: Iterable[str]) -> "Roles":
        """These roles, with `columns` set free."""
        names = {*self.columns_used, *self.ignored}.difference(columns)
        return self.renamed({name: name for name in names})
