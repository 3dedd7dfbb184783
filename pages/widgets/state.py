"""The visitor's project, and the table that a page works on."""

from dataclasses import dataclass
from typing import Any, NoReturn

import pandas as pd
import streamlit as st

from core import samples
from core.narration.tables import preparation_words
from core.project import Choices, Dataset, Project
from core.settings import arguments
from core.tables.preparing import prepare

from . import jobs, memory, show


def project() -> Project:
    if "project" not in st.session_state:
        st.session_state.project = memory.recall()
    return st.session_state.project


def _store(new: Project) -> None:
    if new != project():
        st.session_state.project = new
        memory.keep(new)


def key(name: str) -> str:
    """The key for a widget whose starting value comes from the project.

    It changes whenever the project is changed from outside the widgets, which makes them start afresh.
    """
    return f"{name}-{st.session_state.get('edition', 0)}"


def load(new: Project) -> None:
    """Replace the whole project. Call it in a callback, before any widget is drawn, or before a rerun."""
    _store(new)
    st.session_state.edition = st.session_state.get("edition", 0) + 1


def remember(**choices: Any) -> None:
    """Store what a page's widgets now say, by the field names of `Choices`."""
    _store(project().choose(**choices))


def override(**choices: Any) -> NoReturn:
    """Change settings on the visitor's behalf, as a one-click remedy does, and redraw with them."""
    load(project().choose(**choices))
    st.rerun()


@dataclass(frozen=True)
class Workspace:
    """What an analysis page starts from."""

    dataset: Dataset
    frame: pd.DataFrame
    """The table after the visitor's preparation."""
    notes: tuple[str, ...]
    """What the preparation did."""
    choices: Choices
    """The visitor's settings and, where they have made none, the sample's."""

    @property
    def project(self) -> Project:
        return Project(self.dataset, self.choices)


def workspace(fallback: str) -> Workspace:
    """The visitor's table or, when there is none, the sample `fallback`, with a line that says which."""
    current = project()
    if current.dataset is None:
        sample = samples.SAMPLES[fallback]
        current = samples.overlay(current.choices, fallback)
        show.caption(
            f"Showing a sample: {sample.title}. {sample.summary} Load your own table on the Data page."
        )
    else:
        changes = preparation_words(current.choices.preparation)
        show.caption(f"Table: {current.dataset.name}" + f". On the Data page: {changes}." * bool(changes))
    dataset = current.require_dataset()
    prepared = jobs.run(
        "Preparing the table", prepare, dataset.table.frame, **arguments(current.choices.preparation)
    )
    return Workspace(dataset, prepared.frame, tuple(prepared.notes), current.choices)
