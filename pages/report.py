"""Save the work, or share what it found."""

from pathlib import PurePath

import streamlit as st

from core.answers.questions import QUESTIONS, chosen_analyses
from core.errors import InputError
from core.export.project_file import save_project
from core.export.report import report
from core.export.script import script
from core.export.workbook import workbook
from core.project import ANALYSES, Project, ReportSettings
from pages.widgets import controls, jobs, project_files, show, state

st.title("Save and share")
work = state.workspace("factory")
project, stem = Project(work.dataset, work.choices), PurePath(work.dataset.name).stem
start, opened = work.choices.report, chosen_analyses(work.choices)

with st.sidebar:
    st.subheader("The report", anchor=False)
    title = st.text_input(
        "Title",
        start.title,
        key=state.key("report-title"),
        help="Heads the report.",
        placeholder=f"Findings from {work.dataset.name}",
    )
    remarks = st.text_area(
        "Remarks", start.remarks, key=state.key("report-remarks"), help="Your own words, under the title."
    )
    hint = "With the settings on its page or, if you have not been there, with those that Whycast proposes."
    keys = [
        key
        for key, name in ANALYSES.items()
        if st.checkbox(name, key in opened, key=state.key(f"report-{key}"), help=hint)
    ]
settings = ReportSettings(title, remarks, start.sections if keys == opened else tuple(keys))
state.remember(report=settings)
project = project.choose(report=settings)

share, keep = st.columns(2, border=True)
with keep:
    st.markdown("**Keep it, or hand it to a colleague**  \nThe file opens again on the Data page.")
    with st.container(horizontal=True):
        show.file(
            "Project", lambda: save_project(project), f"{stem}.whycast", help="The table and every setting."
        )
        hint = "The settings alone, to apply to another file with the same columns."
        show.file(
            "Template, without data",
            lambda: save_project(project, with_data=False),
            f"{stem}-template.whycast",
            help=hint,
        )
share.markdown("**Share the findings**  \nThe report opens in any browser, offline, and prints to PDF.")

view = controls.view(["In the report", "Run on new data", "Show the code"], key="report-view")
sections, built = [], []
for key in keys:
    try:
        section = QUESTIONS[key](project, jobs.run)
        section.details  # noqa: B018
    except InputError as problem:
        show.warning(f"{ANALYSES[key]} is left out of the report. {problem} Open that page to put it right.")
    else:
        project = project.choose(**section.settings)
        sections.append(section)
        built.append(key)
with share, st.container(horizontal=True):
    show.file(
        "Report",
        lambda: report(project, sections),
        f"{stem}-report.html",
        type="primary",
        disabled=not built,
        help="Findings, charts and caveats, for a reader who was not there.",
    )
    show.file(
        "Excel workbook",
        lambda: workbook(project, sections),
        f"{stem}-results.xlsx",
        disabled=not built,
        help="Every table of results.",
    )

if view == "Run on new data":
    show.text("Next month's export can take this table's place, and keep every setting.")
    project_files.run_on_new_file(project.choices, key="report-new-table")
    show.text("Or, with the project saved, without opening Whycast:")
    st.code("whycast run PROJECT.whycast --data NEW-TABLE.csv --out report.html", language=None)
elif not built:
    show.info("Tick an analysis in the sidebar to put it in the report.")
elif view == "In the report":
    for section in sections:
        st.subheader(section.question, anchor=False)
        show.headline(section.headline, section.caveats)
else:
    key = controls.choose(
        "Analysis",
        built,
        None,
        key="report-code",
        names=ANALYSES.__getitem__,
        help="Each has a Python script that gives its numbers again.",
        width=300,
    )
    st.code(code := script(sections[built.index(key)]), wrap_lines=True)
    with st.container(horizontal=True):
        show.file("Script", lambda: code, f"whycast_{key}.py")
        if content := work.dataset.content:
            show.file("The file that it reads", lambda: content or b"", work.dataset.name)

if state.project().dataset is not None:
    st.divider()
    with st.popover("Forget my work", icon=":material/delete:", help="For a computer that others use."):
        show.text("Whycast remembers this browser's table and settings for 12 hours, or until it is stopped.")
        st.button("Forget the table and all settings", on_click=state.load, args=(Project(),))
