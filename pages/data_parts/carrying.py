"""Carrying the visitor's settings over to a new file, to another reading of theirs, or to other roles."""

from dataclasses import fields, replace
from typing import Any

import streamlit as st

from core.errors import InputError
from core.export.rerun import rerun
from core.project import Choices, Dataset, Project
from core.tables.reading.settings import ReadSettings
from core.tables.roles import Roles
from pages.widgets import jobs, show, state

_UNDO = "Undo brings back the earlier table with its settings."


def announce(notice: str) -> None:
    """Keep a line on show until the project is next replaced."""
    st.session_state.notice = (state.key("notice"), notice)


def notice() -> None:
    edition, text = st.session_state.get("notice", (None, ""))
    if text and edition == state.key("notice"):
        show.info(text)


def new_file(dataset: Dataset, reading: ReadSettings) -> tuple[Project, str]:
    """The table under the settings of an earlier one with the same columns, and a line that says so."""
    fresh, current = Project(dataset, Choices(reading)), state.project()
    # A file that needs the visitor's overrides shows its columns only when it is read with them.
    overridden = current.dataset is not None and current.choices.reading != ReadSettings()
    saved = _latest_like(dataset) or (current if overridden else None)
    if saved is None or saved.choices == Choices():
        lost = current.dataset is not None and current.dataset.sample is None and current.choices != Choices()
        return fresh, f"This table has other columns, so it starts afresh. {_UNDO}" if lost else ""
    if reading != ReadSettings():
        saved = saved.choose(reading=reading)
    try:
        project = jobs.run("Reading the new table", rerun, saved, dataset.name, dataset.content)
    except InputError:
        project = None
    if project is None or not _alike(project.require_dataset(), saved.require_dataset()):
        return fresh, f"The earlier settings do not fit this table, so it starts afresh. {_UNDO}"
    return project, f"Kept the roles and settings that were made on {saved.require_dataset().name}."


def read_again(dataset: Dataset, reading: ReadSettings) -> tuple[Project, str]:
    """Going back to a reading that was tried before brings back the settings that it had."""
    saved = _latest_like(dataset) or state.project()
    wanted = replace(saved.choices, reading=reading)
    choices = fitting(wanted, dataset)
    dropped = "" if choices == wanted else f"Settings for columns that are gone were dropped. {_UNDO}"
    return replace(saved, dataset=dataset, choices=choices), dropped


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
