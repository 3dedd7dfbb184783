"""Data: load a table, say what its columns mean, and ask it simple questions."""

import streamlit as st

from core import samples
from core.errors import InputError
from core.notes import Weight, weighing
from core.questions.summary.table_text import measure_list, roles_sentence, size_sentence, table_caveats
from core.questions.table import described_table, kept_table, ready_table, stated_roles
from core.tables.profile import profile
from pages.data_parts import calculating, carrying, loading, meanings, preparing, reading, summary, views
from pages.data_parts import roles as role_views
from pages.widgets import controls, jobs, show, state

SAMPLE = "shops"

previewing = state.project().dataset is None
if previewing:
    st.title("Ask your table a question")
    start, questions = st.columns([2, 1], gap="medium")
    with start:
        st.markdown("Load a table. Whycast answers in plain words, and checks each answer.")
        loading.ways_to_start()
    with questions:
        views.questions("Or try one on a sample", None)
else:
    st.title("Your table")
    with st.expander("Load another table", icon=":material/upload:", key=state.key("loader")):
        loading.ways_to_start()
failed = loading.receive()
carrying.notice()

project = state.shown(SAMPLE)
dataset = project.require_dataset()
with st.sidebar:
    reading.reading_controls(dataset, project.choices, failed)
try:
    described = described_table(project, jobs.run)
except InputError:
    calculating.listing(project)
    raise
with st.sidebar:
    preparation = preparing.preparation_controls(project, described.frame)
if previewing and preparation != project.choices.preparation:
    state.switch(project.choose(preparation=preparation))
if not previewing:
    state.remember(preparation=preparation)
    project = state.project()

table = ready_table(project, jobs.run)
kept = kept_table(project, jobs.run)
roles = stated_roles(project, jobs.run)
columns = jobs.run("Looking at the columns", profile, table.prepared)
notes = [*dataset.table.notes, *table.notes, *(note for each in columns for note in each.notes), *roles.notes]
caveats = table_caveats(columns, notes)
source = f"Showing a sample: {samples.SAMPLES[SAMPLE].title}." if previewing else f"{dataset.name}:"
meaning, beside = st.columns([2, 1], gap="medium")
with meaning:
    show.caption(f"{source} {size_sentence(len(table.frame), columns)}")
    show.headline(jobs.run("Describing the rows", roles_sentence, kept, roles), caveats)
    reading.remedies(dataset, project.choices.reading)
    if dataset.sample is None:
        role_views.outcome_question(project, kept, roles)
    role_views.by_role(kept.frame, roles)
    if context := weighing(Weight.CONTEXT, notes):
        show.caption(" ".join(context))
    changing = st.toggle("Change the roles", key="data-roles", help="Every page starts from these roles.")
with beside:
    if not previewing:
        views.questions("Then ask", table.roles)
    elif figure := views.glance(table, height=250):
        show.chart(figure, views.GLANCE)
if changing:
    role_views.controls(project, kept, roles)
if dataset.sample is None or changing:
    role_views.replies(project, roles)

match controls.view(["Rows", "Columns", "Summarise", "Add a column", "Correlations"], key="data-view"):
    case "Rows":
        views.rows(table.frame, None if previewing else views.glance(table))
    case "Columns":
        meanings.meaning_controls(project, described, roles)
        views.columns(columns, jobs.run("Looking at how they add up", measure_list, table.prepared))
    case "Summarise":
        summary.summary_view(table)
    case "Add a column":
        calculating.calculator(project, described)
    case _:
        views.related(table.prepared)

folded = (note for note in dict.fromkeys(notes) if note not in (*caveats, *context))
show.notes(folded, "How the table was read and prepared")
if dataset.sample in samples.SAMPLES:
    with st.expander("About this sample", icon=":material/info:"):
        loading.about_sample(dataset.sample)
