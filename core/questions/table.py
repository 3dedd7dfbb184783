"""The table that every question starts from."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import chain
from typing import Any

import pandas as pd

from ..errors import InputError
from ..notes import Note, Weight
from ..project import Project
from ..settings import arguments, given
from ..tables.calculating import with_inherited_role
from ..tables.cases import tidied
from ..tables.preparing import Prepared, prepare
from ..tables.role_proposal import roles_about, settled_roles
from ..tables.roles import Roles
from ..tables.schema import Table
from ..tables.settings import Calculation
from ..tables.tidy import as_names
from ..tables.time.times import row_times
from .answer import Call, Code, Run

FRAME = Code("frame")
"""The prepared table, in a script."""


@dataclass(frozen=True, eq=False)
class ReadyTable:
    steps: Prepared
    """What the preparation gave."""
    doubts: tuple[Note, ...]
    """Where the file could be read in another way."""
    calls: tuple[Call, ...]
    """The lines of a script that make `FRAME`."""
    project: Project
    run: Run

    @cached_property
    def _tidied(self) -> tuple[Table, tuple[Note, ...]]:
        return self.run("Looking at the rows", tidied, self.steps.table, self.roles.facts)

    @property
    def prepared(self) -> Table:
        """With what the roles state of it, and with copied rows counted once."""
        return self._tidied[0]

    @property
    def frame(self) -> pd.DataFrame:
        return self.prepared.frame

    @property
    def notes(self) -> tuple[str, ...]:
        """What was done to the table. What is open is asked, where it matters."""
        return (*self.steps.notes, *(note for note in self._tidied[1] if note.kind != "open"))

    def supposing(self, label: str, **facts: Any) -> Table:
        """`prepared`, were these stated too."""
        return self.run(
            f"Taking the table {label}", tidied, self.steps.table, replace(self.roles.facts, **facts)
        )[0]

    def own_name(self, name: Any) -> str:
        """What the roles call a column of `frame`."""
        variable = self.prepared.schema[name]
        return name if variable.delay else variable.source or name

    @cached_property
    def stated(self) -> Roles:
        return stated_roles(self.project, self.run)

    @cached_property
    def roles(self) -> Roles:
        """The saved roles or else the proposed ones, for the columns of `frame`, with their warnings."""
        roles, steps = self.stated, self.project.choices.preparation
        names = {
            name: steps.name_of(name)
            for name in (
                *roles.columns_used,
                *roles.ignored,
                *chain(*roles.earlier),
                *roles.designs,
                *as_names(roles.lever),
            )
        }
        followed = roles.renamed({old: new for old, new in names.items() if new in self.steps.table.frame})
        copies = [copy for copy, (source, _) in steps.copies.items() if source in followed.background]
        return replace(followed, background=(*followed.background, *copies)).noted(roles.notes)

    @property
    def script_roles(self) -> dict[str, Roles]:
        """The keyword for a call that needs only the facts, if any are stated."""
        facts = self.roles.facts
        return {"roles": facts} if facts != Roles(None, facts.time, facts.groups) else {}

    def roles_about(self, outcome: str) -> Roles:
        """The roles for a question about any column."""
        if outcome == self.roles.outcome:
            return self.roles
        return self.run("Looking for consequences", roles_about, self.prepared, self.roles, outcome)

    def notes_on(self, columns: Iterable[str]) -> tuple[str, ...]:
        """The notes for an answer that rests on these columns."""
        used = set(columns)
        return (*(doubt for doubt in self.doubts if used.intersection(doubt.columns)), *self.notes)


def ready_table(project: Project, run: Run) -> ReadyTable:
    dataset, choices = project.require_dataset(), project.choices
    prepared = run("Preparing the table", prepare, dataset.as_read, **arguments(choices.preparation))
    calls = (
        Call("table", "read_table", [dataset.name], given(choices.reading)),
        Call("frame", "prepare", [Code("table.frame")], given(choices.preparation), "frame"),
    )
    return ReadyTable(prepared, dataset.table.doubts, calls, project, run)


def described_table(project: Project, run: Run) -> Table:
    """All the rows and columns, with their kinds and the calculated ones."""
    table, steps = project.require_dataset().as_read, project.choices.preparation.meanings
    return run("Calculating the columns", prepare, table, **arguments(steps)).table


def kept_table(project: Project, run: Run) -> Table:
    """The columns that can have a role: the described ones, less those that are left out."""
    left_out = project.choices.preparation.leave_out
    return run("Leaving out columns", prepare, described_table(project, run), leave_out=left_out).table


def stated_roles(project: Project, run: Run) -> Roles:
    """The roles as a project holds them: by the columns' names before any log or difference."""
    table, saved = kept_table(project, run), project.choices.roles
    if saved is None:
        return run("Looking at the roles", _proposed, table, project.choices.preparation.calculated)
    return run("Looking at the roles", _checked, table, saved)


def _checked(table: Table, saved: Roles) -> Roles:
    """The saved roles of the columns that are there, with their warnings."""
    frame = table.frame
    roles = saved.renamed({name: name for name in frame.columns})
    roles.check(frame)
    roles = roles_about(table, roles, roles.outcome)
    try:
        row_times(frame, roles.time_columns)
    except InputError as problem:
        return roles.noted(
            [Note(str(problem), "unusable_time", Weight.CAVEAT, roles.time_columns), *roles.notes]
        )
    return roles


def _proposed(table: Table, calculated: tuple[Calculation, ...]) -> Roles:
    """Adding a column leaves the roles of the others as they were."""
    kept = [step for step in calculated if step.name in table.frame]
    as_read = table.drop(step.name for step in kept)
    roles = Roles() if as_read.frame.empty else settled_roles(as_read)
    return reduce(with_inherited_role, kept, roles).noted(roles.notes)
