"""Ways to start from saved work: a project file, a template, an example."""

from collections.abc import Callable

import streamlit as st

from core.errors import InputError
from core.export import project_file
from core.export.template import apply_choices, apply_to_file
from core.project import Choices, Project
from core.samples import example_files

from . import jobs, show, state


def _load(label: str, function: Callable[..., Project], *args: object) -> None:
    """Replace the project, but only with one that was read whole."""
    try:
        project = jobs.run(label, function, *args)
    except InputError as problem:
        show.error(f"{problem} Your current work is unchanged.")
        return
    state.load(project)
    st.toast(
        show.plain(f"Ready: {project.require_dataset().name}, with the saved settings."),
        icon=":material/check:",
    )
    st.rerun()


def run_on_new_file(choices: Choices, *, key: str) -> None:
    file = st.file_uploader(
        "A new table, with the same columns",
        key=state.key(key),
        help="It is read, prepared and analysed with the saved settings.",
    )
    if file is not None:
        _load("Reading the new table", apply_to_file, choices, file.name, file.getvalue())


def open_project() -> None:
    file = st.file_uploader(
        "A project or a template",
        type="whycast",
        key=state.key("project-file"),
        help="A .whycast file from the Save and share page. It replaces the current table and settings.",
    )
    if file is None:
        return
    try:
        saved = jobs.run("Opening the project", project_file.open_project, file.getvalue())
    except InputError as problem:
        show.error(f"{problem} Your current work is unchanged.")
        return
    if saved.dataset is not None:
        _load("Opening the project", project_file.open_project, file.getvalue())
    show.info("This is a template: settings without data. Give it a table.")
    current = state.project().dataset
    if current is not None and st.button(show.plain(f"Use {current.name}"), icon=":material/table:"):
        if current.content is None:
            _load("Applying the template", apply_choices, saved.choices, current)
        else:
            _load("Applying the template", apply_to_file, saved.choices, current.name, current.content)
    run_on_new_file(saved.choices, key="template-table")


def examples() -> None:
    for title, path in example_files().items():
        if st.button(show.plain(title), icon=":material/folder_open:", help="Replaces the current work."):
            _load("Opening the project", project_file.open_project, path.read_bytes())
