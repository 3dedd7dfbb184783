"""Running a project's settings on another file. They remember what their table meant, not where it lay."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from difflib import SequenceMatcher

import pandas as pd

from ..errors import InputError
from ..project import PARTS, Choices, Dataset, Project
from ..questions.pins import pins_of
from ..settings import arguments
from ..tables.reading.like import read_like
from ..tables.reading.reader import read_table
from ..tables.reading.settings import ReadSettings
from ..tables.settings import Preparation
from ..words import listed, named, quoted


class MissingColumns(InputError):
    """The new file lacks columns. The app offers `matches`: for each, the likeliest of `spare`, or None."""

    def __init__(
        self, message: str, matches: Mapping[str, str | None] | None = None, spare: Sequence[str] = ()
    ) -> None:
        super().__init__(message)
        self.matches = matches or {}
        self.spare = spare


class OtherTable(MissingColumns):
    """It lacks most of them, so it may not be meant to follow the saved table at all."""


def rerun(
    saved: Project,
    name: str,
    content: bytes,
    matches: Mapping[str, str | None] | None = None,
    reading: ReadSettings | None = None,
) -> Project:
    """`matches` settles `MissingColumns`: each saved column's name in the file, or None if it is gone.

    The file is read as the saved one was, unless the user has given a `reading` of its own.
    """
    earlier = saved.dataset or saved.earlier or saved.require_dataset()
    matches = matches or {}
    renames = {new: old for old, new in matches.items() if new is not None}
    for new in renames:
        if len(claims := [old for old in matches if matches[old] == new]) > 1:
            raise InputError(f"{quoted(new)} cannot stand for both {named(claims)}. Choose it only once.")
    if reading is None:
        table = read_like(content, earlier.table, renames)
    else:
        table = read_table(content, **arguments(replace(reading, names=tuple(renames.items()))))
    choices = replace(saved.choices, reading=table.found)
    project = Project(Dataset(name, table, content), choices, replace(earlier, content=None))
    _require_columns(project, gone={old for old, new in matches.items() if new is None})
    return saved.on_first_table(project) if saved.on_first_table else project


def _require_columns(project: Project, gone: set[str]) -> None:
    """A column may go only if no setting names it, and no new column could be it under another name."""
    dataset = project.require_dataset()
    now = dataset.table.frame
    then = project.earlier.table.frame if project.earlier else now
    spare = [name for name in now.columns if name not in then.columns]
    lost = [name for name in then.columns if name not in now.columns]
    needs = _unmet(project.choices, [*now.columns, *lost], lost)
    if len(then.columns):  # What the saved table lacked as well is no fault of this file.
        needs = {name: parts for name, parts in needs.items() if name in lost}
    missing = list(dict.fromkeys([*needs, *(name for name in lost if spare and name not in gone)]))
    if not missing:
        return
    matches = _likely_matches(missing, spare, then, now)
    message = f"{quoted(dataset.name)} lacks columns that the project needs: {named(missing, most=50)}"
    users = dict.fromkeys(part for parts in needs.values() for part in parts)
    message += f" (used by {listed(users)})." if users else "."
    if guesses := [f"{quoted(old)} is now {quoted(new)}" for old, new in matches.items() if new]:
        message += f" Perhaps {listed(guesses)}."
    else:
        message += f" Its columns are {named(now.columns, most=12)}."
    problem = OtherTable if 2 * len(lost) > len(then.columns) else MissingColumns
    raise problem(f"{message} Rename or add the columns in the file, and try again.", matches, spare)


def _unmet(choices: Choices, columns: Sequence[str], lost: Sequence[str]) -> dict[str, list[str]]:
    """Each column that some setting names and the file lacks, with the parts that name it."""
    needs: dict[str, list[str]] = {}
    for each in (choices, *(pin.choices for pin in pins_of(choices))):
        known = _names_through(columns, each.preparation)
        for field, part in PARTS.items():
            for name in getattr(getattr(each, field), "columns_used", ()):
                source = known.get(name, name)
                if name not in known or source in lost:
                    needs.setdefault(source, []).append(part)
    return needs


def _names_through(columns: Iterable[str], steps: Preparation) -> dict[str, str]:
    """Every name that a column has or gives on the way through the preparation, with that column."""
    sources = {name: name for name in (*columns, *steps.added)}
    sources |= {steps.name_of(name): name for name in sources}
    return sources | {copy: sources[name] for copy, (name, _) in steps.copies.items() if name in sources}


def _likely_matches(
    missing: Sequence[str], spare: Sequence[str], then: pd.DataFrame, now: pd.DataFrame
) -> dict[str, str | None]:
    """Pairs of the same type, the most alike in name and place first."""

    def likeness(pair: tuple[str, str]) -> float:
        old, new = pair
        same_place = then.columns.get_loc(old) == now.columns.get_loc(new)
        return SequenceMatcher(None, old.casefold(), new.casefold()).ratio() + same_place / 2

    def family(column: pd.Series) -> str:
        return "number" if column.dtype.kind in "biuf" else column.dtype.kind

    pairs = [(old, new) for old in missing if old in then for new in spare]
    matches: dict[str, str | None] = dict.fromkeys(missing)
    for old, new in sorted(pairs, key=likeness, reverse=True):
        if matches[old] is None and new not in matches.values() and family(then[old]) == family(now[new]):
            matches[old] = new
    return matches
