"""The table that every question starts from."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, reduce

import pandas as pd

from ..errors import InputError
from ..notes import Note, Weight
from ..project import Project
from ..settings import arguments, given
from ..tables.calculating import with_inherited_role
from ..tables.preparing import prepare
from ..tables.role_proposal import propose_roles, roles_about
from ..tables.roles import Roles
from ..tables.settings import Calculation
from ..tables.time.times import row_times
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
    project: Project
    run: Run

    @cached_property
    def roles(self) -> Roles:
        """The saved roles or else the proposed ones, for the columns of `frame`, with their warnings."""
        roles, steps = stated_roles(self.project, self.run), self.project.choices.preparation
        names = {name: steps.name_of(name) for name in (*roles.columns_used, *roles.ignored)}
        followed = roles.renamed({old: new for old, new in names.items() if new in self.frame})
        copies = [copy for copy, (source, _) in steps.copies.items() if source in followed.background]
        return replace(followed, background=(*followed.background, *copies)).noted(roles.notes)

    def roles_about(self, outcome: str) -> Roles:
        """The roles for a question about any column."""
        if outcome == self.roles.outcome:
            return self.roles
        return self.run("Looking for consequences", roles_about, self.frame, self.roles, outcome)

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
    return ReadyTable(prepared.frame, prepared.notes, dataset.table.doubts, calls, project, run)


def described_frame(project: Project, run: Run) -> pd.DataFrame:
    """All the rows and columns, with their kinds and the calculated ones."""
    frame, steps = project.require_dataset().table.frame, project.choices.preparation.meanings
    return run("Calculating the columns", prepare, frame, **arguments(steps)).frame


def kept_frame(project: Project, run: Run) -> pd.DataFrame:
    """The columns that can have a role: the described ones, less those that are left out."""
    left_out = project.choices.preparation.leave_out
    return run("Leaving out columns", prepare, described_frame(project, run), leave_out=left_out).frame


def stated_roles(project: Project, run: Run) -> Roles:
    """The roles as a project holds them: by the columns' names before any log or difference."""
    frame, saved = kept_frame(project, run), project.choices.roles
    if saved is None:
        return run("Looking at the roles", _proposed, frame, project.choices.preparation.calculated)
    return run("Looking at the roles", _checked, frame, saved)


def _checked(frame: pd.DataFrame, saved: Roles) -> Roles:
    """The saved roles of the columns that are there, with their warnings."""
    roles = saved.renamed({name: name for name in frame.columns})
    roles.check(frame)
    roles = roles_about(frame, roles, roles.outcome)
    try:
        row_times(frame, roles.time_columns)
    except InputError as problem:
        return roles.noted(
            [Note(str(problem), "unusable_time", Weight.CAVEAT, roles.time_columns), *roles.notes]
        )
    return roles


def _proposed(frame: pd.DataFrame, calculated: tuple[Calculation, ...]) -> Roles:
    """Adding a column leaves the roles of the others as they were."""
    kept = [step for step in calculated if step.name in frame]
    as_read = frame.drop(columns=[step.name for step in kept])
    roles = Roles() if as_read.empty else propose_roles(as_read)
    return reduce(with_inherited_role, kept, roles).noted(roles.notes)
