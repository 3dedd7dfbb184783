"""Ways to start from saved work: a project file, a template, an example."""

import streamlit as st

from core.errors import InputError
from core.export import project_file
from core.export.script import table_file
from core.samples import example_files

from . import jobs, rerun, show, state


def open_project() -> None:
    file = st.file_uploader(
        "A project or a template",
        type="whycast",
        key=state.key("project-file"),
        help="A .whycast file from the Save and share page. It replaces the current table and settings.",
    )
    if file is not None:
        open_saved(file.getvalue())


def open_saved(content: bytes) -> None:
    """Load a project, or ask for a template's table."""
    try:
        saved = jobs.run("Opening the project", project_file.open_project, content)
    except InputError as problem:
        show.error(f"{problem} Your current work is unchanged.")
        return
    if saved.dataset is not None:
        rerun.start_on(saved)
    show.info("This is a template: settings without data. Give it a table.")
    current = state.project().dataset
    hint = "Put the table that is open under the template's settings."
    if current and st.toggle(show.plain(f"Use {current.name}"), key=state.key("template-here"), help=hint):
        name, read = table_file(current)
        rerun.run_on(saved, name, read())
    else:
        rerun.offer(saved, key="template-table")


def examples() -> None:
    for title, path in example_files().items():
        if st.button(show.plain(title), icon=":material/folder_open:", help="Replaces the current work."):
            open_saved(path.read_bytes())
