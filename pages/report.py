"""Save the work, or share what it found."""

import streamlit as st

from core.export.record import rerun_notes
from core.questions.pins import PinnedAnswer, pins_of
from pages.report_parts import downloads, pins
from pages.widgets import controls, memory, rerun, show, state

st.title("Save and share")
work = state.workspace("factory")

with st.sidebar:
    st.subheader("The report", anchor=False)
    latest = downloads.heading(work.project)
project = state.shown()  # With the title and remarks that were just typed.

share, keep = st.columns(2, border=True)
with keep:
    st.markdown("**Keep it, or hand it to a colleague**  \nThe file opens again on the Data page.")
    with st.container(horizontal=True):
        downloads.keep(latest, work.dataset.name)
share.markdown("**Share the findings**  \nThe report opens offline, and prints to PDF.")

view = controls.view(["In the report", "Run on new data", "Show the code"], key="report-view")
chosen = pins_of(project.choices)
results = pins.answered(project, chosen)
pinned = [each for each in results if isinstance(each, PinnedAnswer)]
with share, st.container(horizontal=True):
    downloads.share(latest, work.dataset.name, pinned)

if view == "Run on new data":
    show.text("Next month's export can take this table's place, and keep every setting.")
    rerun.offer(project, key="report-new-table")
    show.text("Or, with the project saved, without opening Whycast:")
    st.code("whycast run PROJECT.whycast --data NEW-TABLE.csv --out report.html", language=None)
elif view == "Show the code" and pinned:
    downloads.code(project, pinned)
else:
    if not project.choices.report.pins:
        with st.container(horizontal=True, vertical_alignment="center"):
            pins.draft_button(project, primary=not chosen)
            so_far = "These are the answers that you have looked at." if chosen else "The report is empty."
            show.caption(f"{so_far} Let Whycast draft one, or press “Add to report” under any answer.")
    if changes := rerun_notes(project, pinned, figures=False):
        show.info(" ".join(changes))
    pins.cards(project, chosen, results)

if state.project().dataset is not None:
    st.divider()
    with st.popover("Forget my work", icon=":material/delete:", help="For a computer that others use."):
        show.text("Whycast remembers this browser's table and settings for 12 hours, or until it is stopped.")
        st.button("Forget the table and all settings", on_click=memory.forget)
