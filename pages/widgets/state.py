"""The visitor's project, and the table that a page works on."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NoReturn

import pandas as pd
import streamlit as st

from core import samples
from core.export.record import source_words
from core.project import ANALYSES, Choices, Dataset, Project
from core.questions.summary.table_text import preparation_words
from core.questions.table import ReadyTable, ready_table
from core.tables.roles import Roles
from core.tables.schema import Table

from . import jobs, memory, show
from .undo_history import UndoHistory


def project() -> Project:
    if "project" not in st.session_state:
        st.session_state.project = memory.recall()
    return st.session_state.project


def shown(fallback: str | None = None) -> Project:
    """The visitor's project or, with no table loaded, the sample that the page falls back on."""
    if fallback is not None:
        st.session_state.fallback = fallback
    current = project()
    if current.dataset is None and "fallback" in st.session_state:
        return samples.overlay(current.choices, st.session_state.fallback)
    return current


def history() -> UndoHistory:
    return st.session_state.setdefault("history", UndoHistory())


def _store(new: Project) -> None:
    st.session_state.project = new
    memory.keep(new)


def key(name: str) -> str:
    """The key for a widget whose starting value comes from the project.

    It changes whenever the project is changed from outside the widgets, which makes them start afresh.
    """
    return f"{name}-{st.session_state.get('edition', 0)}"


def load(new: Project) -> None:
    """Replace the whole project. Call it in a callback, before any widget is drawn, or before a rerun."""
    if new != project():
        history().step(project())
    _restore(new)


def _restore(new: Project) -> None:
    _store(new)
    st.session_state.edition = st.session_state.get("edition", 0) + 1


def undo() -> None:
    _travel(history().past, history().future)


def redo() -> None:
    _travel(history().future, history().past)


def _travel(towards: list[Project], behind: list[Project]) -> None:
    if towards:
        behind.append(project())
        _restore(towards.pop())


def remember(**choices: Any) -> None:
    """Store what a page's widgets now say, by the field names of `Choices`."""
    before = project()
    if (after := before.choose(**choices)) != before:
        history().reported(before, after)
        _store(after)


def with_roles(project: Project, roles: Roles | None) -> Project:
    """Pages that the visitor has only looked at start again from the new roles. What they have set stays."""
    sample = project.require_dataset().sample
    preset = samples.SAMPLES[sample].choices if sample else Choices()
    proposals = history().proposals
    untouched = [
        name
        for name in (*ANALYSES, "panel")
        if getattr(project.choices, name) in (proposals.get(name), getattr(preset, name))
    ]
    return project.choose(roles=roles, **dict.fromkeys(untouched))


def override(**choices: Any) -> NoReturn:
    """Change settings on the visitor's behalf, as a one-click remedy does, and redraw with them."""
    switch(project().choose(**choices))


def switch(new: Project, page: str | None = None) -> NoReturn:
    """Replace the whole project, and draw this page again or go to another."""
    load(new)
    if page:
        st.switch_page(show.page(page))
    st.rerun()


@dataclass(frozen=True)
class Workspace:
    """What an analysis page starts from."""

    project: Project
    """The visitor's or, where they have loaded no table, a sample under their settings."""

    @cached_property
    def table(self) -> ReadyTable:
        """Prepared only when it is asked for, so that work whose preparation fails can still be saved."""
        return ready_table(self.project, jobs.run)

    @property
    def dataset(self) -> Dataset:
        return self.project.require_dataset()

    @property
    def choices(self) -> Choices:
        return self.project.choices

    @property
    def prepared(self) -> Table:
        """The table after the visitor's preparation."""
        return self.table.prepared

    @property
    def frame(self) -> pd.DataFrame:
        return self.table.frame

    @property
    def notes(self) -> tuple[str, ...]:
        return self.table.notes

    @property
    def roles(self) -> Roles:
        return self.table.roles


def workspace(fallback: str) -> Workspace:
    """The visitor's table or, when there is none, the sample `fallback`, with a line that says which."""
    current = shown(fallback)
    if project().dataset is None:
        sample = samples.SAMPLES[fallback]
        show.caption(
            f"Showing a sample: {sample.title}. {sample.summary} Load your own table on the Data page."
        )
    else:
        changes = preparation_words(current.choices.preparation)
        name = source_words(current.require_dataset())
        show.caption(f"Table: {name}. On the Data page: {changes}." if changes else f"Table: {name}")
    if show.on_phone():
        show.caption("The controls are behind » at the top left.")
    return Workspace(current)
