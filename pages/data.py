"""Data: load a table, see how it was read, and make it ready."""

import streamlit as st

from core import samples
from core.narration.tables import identifier_notes, table_story
from core.settings import arguments
from core.tables.preparing import prepare
from core.tables.profile import profile
from pages.data_parts import loading, preparing, views
from pages.widgets import controls, jobs, show, state

SAMPLE = "cars"
QUESTIONS = [
    ("fit", "**Fit a curve** to see how one column depends on another.", "show_chart"),
    ("causes", "**Find causes** to see which columns drive which.", "account_tree"),
    ("forecast", "**Forecast** to see what comes next in a table with dates.", "trending_up"),
]

st.title("Ask your table three questions")
introduction, start = st.columns(2, gap="medium")
with introduction, st.container(gap="xsmall"):
    st.markdown("Load a table here. Whycast answers in plain words, and checks each answer.")
    for page, line, icon in QUESTIONS:
        st.page_link(show.page(page), label=line, icon=f":material/{icon}:")
with start:
    loading.ways_to_start()
failed = loading.receive()

project = state.project()
previewing = project.dataset is None
if previewing:
    project = samples.overlay(project.choices, SAMPLE)
dataset, choices = project.require_dataset(), project.choices
table = dataset.table

with st.sidebar:
    loading.reading_controls(dataset, choices, failed)
    preparation = preparing.preparation_controls(table.frame, choices.preparation)
if previewing and preparation != choices.preparation:
    state.load(project.choose(preparation=preparation))
    st.rerun()
if not previewing:
    state.remember(preparation=preparation)

if previewing:
    sample = samples.SAMPLES[SAMPLE]
    show.caption(f"Showing a sample: {sample.title}. {sample.summary}")
else:
    show.caption(f"Table: {dataset.name}")
prepared = jobs.run("Preparing the table", prepare, table.frame, **arguments(preparation))
columns = jobs.run("Looking at the columns", profile, prepared.frame)
story = table_story(len(prepared.frame), columns, table.doubts)
show.story(story)

view = controls.view(["Rows", "Columns", "Correlations"], key="data-view")
if view == "Rows":
    views.rows(prepared.frame)
elif view == "Columns":
    views.columns(columns)
else:
    views.related(prepared.frame)

notes = [*table.notes, *prepared.notes, *identifier_notes(columns)]
if notes := [note for note in notes if note not in story.caveats]:
    st.subheader("How the table was read and prepared", anchor=False)
    show.bullets(notes)
if dataset.sample in samples.SAMPLES:
    with st.expander("About this sample", icon=":material/info:"):
        loading.about_sample(dataset.sample)
show.download("Download this table", prepared.frame, "table")
