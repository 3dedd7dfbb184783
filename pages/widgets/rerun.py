"""Running saved settings on a new table, and matching the columns that it has renamed."""

from functools import partial
from typing import NoReturn

import streamlit as st

from core.errors import InputError
from core.export.rerun import MissingColumns, OtherTable, rerun
from core.project import Project
from core.tables.reading.settings import ReadSettings

from . import jobs, show, state


def offer(saved: Project, *, key: str) -> None:
    file = st.file_uploader(
        "A new table, with the same columns",
        key=state.key(key),
        help="It is read, prepared and analysed with the saved settings.",
    )
    if file is not None:
        run_on(saved, file.name, file.getvalue())


def run_on(saved: Project, name: str, content: bytes) -> None:
    """Replace the project, but only with one that was read whole."""
    try:
        if project := carried(saved, name, content, any_table=True):
            start_on(project)
    except InputError as problem:
        show.error(f"{problem} Your current work is unchanged.")


def carried(
    saved: Project, name: str, content: bytes, reading: ReadSettings | None = None, *, any_table: bool = False
) -> Project | None:
    """The saved work on a new file, or None while the page asks for its columns or says which it lacks.

    It raises if the file cannot be read or, unless `any_table`, is plainly another table.
    """
    run = partial(jobs.run, "Reading the new table", rerun, saved, name, content, reading=reading)
    try:
        return run()
    except MissingColumns as problem:
        if isinstance(problem, OtherTable) and not any_table:
            raise
        with show.refusal():
            if not problem.spare:
                raise
            if matches := _matches(name, problem):
                return run(matches)
    return None


def start_on(project: Project) -> NoReturn:
    state.load(project)
    name = project.require_dataset().name
    st.toast(show.plain(f"Ready: {name}, with the saved settings."), icon=":material/check:")
    st.rerun()


def _matches(name: str, problem: MissingColumns) -> dict[str, str | None] | None:
    """What each missing column is called now, once the visitor has confirmed it."""
    show.warning(f"Some of the saved columns are not in {name}. Say what each is called now.")
    options = [*problem.spare, None]
    with st.form("column-matches"):
        matches = {
            old: st.selectbox(
                show.plain(f"“{old}” is now"),
                options,
                options.index(likely),
                lambda option: "(no longer in the table)" if option is None else option,
                help="Whycast proposes the new column that is most like it.",
            )
            for old, likely in problem.matches.items()
        }
        return matches if st.form_submit_button("Run with these columns", type="primary") else None
