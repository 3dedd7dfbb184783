"""The files that leave Whycast: report, workbook, project, template and script."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath

import streamlit as st

from core.export.project_file import save_project
from core.export.report import report
from core.export.script import script, table_file
from core.export.workbook import workbook
from core.project import Project
from core.questions.pins import PinnedAnswer
from pages.widgets import answers, show, state

_TYPING_SECONDS = 0.5


@dataclass
class _Typed:
    title: str = ""
    remarks: str = ""


def heading(project: Project) -> Callable[[], Project]:
    """The boxes for the title and remarks. What it returns gives the project with the latest of them.

    A click on a download both ends the typing and asks for the file. That is built outside the page's run,
    so it waits for the text that the same click has sent.
    """
    start, typed = project.choices.report, st.session_state.setdefault("report-typed", _Typed())
    title_key, remarks_key = state.key("report-title"), state.key("report-remarks")

    def note() -> None:
        typed.title = st.session_state[title_key]
        typed.remarks = st.session_state[remarks_key]

    st.text_input(
        "Title",
        start.title,
        key=title_key,
        on_change=note,
        help="Heads the report.",
        placeholder=f"Findings from {project.require_dataset().name}",
    )
    st.text_area(
        "Remarks", start.remarks, key=remarks_key, on_change=note, help="Your own words, under the title."
    )
    note()
    state.remember(report=replace(start, title=typed.title, remarks=typed.remarks))

    def latest() -> Project:
        time.sleep(_TYPING_SECONDS)
        return project.choose(report=replace(start, title=typed.title, remarks=typed.remarks))

    return latest


def keep(latest: Callable[[], Project], name: str) -> None:
    stem = PurePath(name).stem
    show.file(
        "Project", lambda: save_project(latest()), f"{stem}.whycast", help="The table and every setting."
    )
    show.file(
        "Template, without data",
        lambda: save_project(latest(), with_data=False),
        f"{stem}-template.whycast",
        help="The settings alone, to apply to another file with the same columns.",
    )


def share(latest: Callable[[], Project], name: str, pinned: Sequence[PinnedAnswer]) -> None:
    stem = PurePath(name).stem
    show.file(
        "Report",
        lambda: report(latest(), pinned),
        f"{stem}-report.html",
        type="primary",
        disabled=not pinned,
        help="The findings on one page, and their checks in an appendix.",
    )
    show.file(
        "Excel workbook",
        lambda: workbook(latest(), pinned),
        f"{stem}-results.xlsx",
        disabled=not pinned,
        help="Every table of results.",
    )


def code(project: Project, pinned: Sequence[PinnedAnswer]) -> None:
    source = script(project, pinned)
    name, content = table_file(project.require_dataset())
    with st.container(horizontal=True, vertical_alignment="center"):
        show.file("Script", lambda: source, "whycast_script.py", help="Gives the report's numbers again.")
        show.file("The table that it reads", content, name, help="Save it in the script's folder.")
        answers.copy_button("Copy the script", source)
    st.code(source, wrap_lines=True)
