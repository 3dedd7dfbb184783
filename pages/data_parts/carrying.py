"""Carrying the visitor's settings over to a new file, to another reading of theirs, or to other roles."""

from contextlib import suppress
from dataclasses import fields, replace
from typing import Any

import streamlit as st

from core.export.record import column_notes, source_words
from core.export.rerun import OtherTable
from core.project import Choices, Dataset, Project, read_dataset
from core.questions.pins import pins_of
from core.tables.reading.settings import ReadSettings
from core.tables.roles import Roles
from core.words import counted, named, quoted
from pages.widgets import jobs, rerun, show, state

_BESIDE = "Save and share shows the earlier figures beside the new."
_UNDO = "Undo brings back the earlier table with its settings."


def announce(notice: str) -> None:
    """Keep a line on show until the project is next replaced."""
    st.session_state.notice = (state.key("notice"), notice)


def notice() -> None:
    edition, text = st.session_state.get("notice", (None, ""))
    if text and edition == state.key("notice"):
        show.info(text)


def new_file(name: str, content: bytes, reading: ReadSettings, *, afresh: bool) -> tuple[Project, str] | None:
    """The table under the settings of an earlier one like it, and a line that says so. None until matched."""
    current = state.project()
    at_stake = current.dataset is not None and current.dataset.sample is None and current.choices != Choices()

    def under(saved: Project) -> tuple[Project, str] | None:
        if project := rerun.carried(saved, name, content, None if reading == ReadSettings() else reading):
            kept = f"Kept the roles and settings that were made on {source_words(saved.require_dataset())}."
            return project, " ".join([kept, *column_notes(project), *_recomputed(project)])
        return None

    if at_stake and not afresh:
        with suppress(OtherTable):
            return under(current)
    dataset = jobs.run("Reading the file", read_dataset, name, content, reading)
    if not afresh and (saved := _latest_like(dataset)) and saved.choices != Choices():
        with suppress(OtherTable):
            return under(saved)
    pins = current.choices.report.pins
    lost = f"settings and {counted(len(pins), 'pinned answer')}" if pins else "settings"
    text = f"This table starts afresh, without the {lost} of the last. {_UNDO}"
    return Project(dataset, Choices(reading)), text if at_stake or pins else ""


def read_again(dataset: Dataset, reading: ReadSettings) -> tuple[Project, str]:
    """Going back to a reading that was tried before brings back the settings that it had."""
    saved = _latest_like(dataset) or state.project()
    wanted = replace(saved.choices, reading=reading)
    project = replace(saved, dataset=dataset, choices=fitting(wanted, dataset))
    last, notes = saved.require_dataset(), []
    if project.choices != wanted:
        gone = last.table.frame.columns.difference(dataset.table.frame.columns, sort=False)
        notes.append(f"The settings for {named(gone) or 'columns that are gone'} were dropped. {_UNDO}")
    if not last.table.frame.equals(dataset.table.frame) and pins_of(project.choices):
        # To mend how June's file is read is no reason to stop comparing it with May's.
        mended = (
            saved.earlier
            and saved.earlier.name != last.name
            and last.table.found.sheet == dataset.table.found.sheet
        )
        project = project if mended else replace(project, earlier=replace(last, content=None))
        notes += _recomputed(project)
    return project, " ".join(notes)


def _recomputed(project: Project) -> list[str]:
    if project.earlier is None or not pins_of(project.choices):
        return []
    now, then = (quoted(source_words(each)) for each in (project.require_dataset(), project.earlier))
    source = "this reading" if now == then else now
    return [f"The report will now take its answers from {source}. {_BESIDE}"]


def _latest_like(dataset: Dataset) -> Project | None:
    latest_first = (state.project(), *reversed(state.history().past))
    return next((each for each in latest_first if each.dataset and _alike(each.dataset, dataset)), None)


def _alike(first: Dataset, second: Dataset) -> bool:
    ours, theirs = set(first.table.frame.columns), set(second.table.frame.columns)
    return len(ours & theirs) > len(ours | theirs) / 2


def fitting(choices: Choices, dataset: Dataset) -> Choices:
    """The choices, without those that name a column which the table and its calculations do not give."""
    columns = list(dataset.table.frame.columns)
    steps = choices.preparation.within(columns)
    names = {*columns, *steps.added}
    roles = choices.roles and _roles_among(choices.roles, names)
    names |= {*map(steps.name_of, names), *steps.copies}
    changes: dict[str, Any] = {
        each.name: None
        for each in fields(choices)
        if each.default is None
        and not names.issuperset(getattr(getattr(choices, each.name), "columns_used", ()))
    }
    changes |= {"preparation": steps, "roles": roles}
    return replace(choices, **changes)


def _roles_among(saved: Roles, names: set[str]) -> Roles | None:
    """None, for a new proposal, if the outcome is gone or all the roles are."""
    roles = saved.renamed({name: name for name in names})
    lost = roles.outcome != saved.outcome or roles == Roles() != saved
    return None if lost else roles
