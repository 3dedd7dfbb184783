"""Why is it up or down? A waterfall whose parts can be opened."""

from dataclasses import replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.questions.answer import Answer
from core.questions.change.answer import change_answer, further_charts
from core.questions.change.charts import part_bars
from core.questions.change.result import ExplainedChange
from core.questions.change.settings import ChangeSettings, Within
from core.questions.change.tables import parts_table
from core.tables.time.panels.panel import Panel
from pages.widgets import answers, jobs, show, state

from .change_controls import change_controls
from .common import rounded, source_button


def up_or_down_view(work: state.Workspace, panel: Panel, sidebar: DeltaGenerator) -> None:
    with sidebar:
        settings = change_controls(work)
    state.remember(change=settings)
    _way_back(settings)
    answer = change_answer(work.project.choose(change=settings), jobs.run)
    answers.present(answer, lambda: _waterfall(answer, settings))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.page_link(show.page("forecast"), label="What comes next?", icon=":material/trending_up:")
        source_button(work, answer.result.spans[1])
    answers.further_charts(further_charts(answer.result))
    if len(answer.result.parts) > 1:
        st.subheader("Every part", anchor=False)
        table = parts_table(answer.result)
        show.table(table, "Each part of the change", column_config=rounded(table))
        show.download("Download the parts", table, "change")
    answers.footnotes(answer)


def _way_back(settings: ChangeSettings) -> None:
    """A button for each level above the one that is shown."""
    if not settings.within:
        return
    with st.container(horizontal=True):
        for depth, name in enumerate(("the whole", *(step.label for step in settings.within[:-1]))):
            if st.button(
                show.plain(f"Back to {name}"), key=f"change-back-{depth}", icon=":material/arrow_back:"
            ):
                state.override(change=replace(settings, within=settings.within[:depth], by=None))


def _waterfall(answer: Answer[ExplainedChange], settings: ChangeSettings) -> None:
    change, chart = answer.result, answer.chart
    if chart is None:
        return
    if len(change.parts) < 2:
        answers.chart(chart)
        return
    key = state.key(f"change-waterfall-{chart.title}-{change.by}")
    event = show.chart(chart.figure, chart.title, on_select="rerun", selection_mode="points", key=key)
    parts = list(change.parts["part"]) if change.subject.apart else [bar.part for bar in part_bars(change)]
    clicked = [parts[point["point_index"]] for point in event.selection.points if not point["curve_number"]]
    picked = st.selectbox(
        "Look inside a part",
        change.parts["part"],
        None,
        key=f"{key}-part",
        placeholder="Click a bar, or choose a part here",
        label_visibility="collapsed",
        width=340,
    )
    if part := next(filter(None, (*clicked, picked)), None):
        state.override(
            change=replace(settings, within=(*settings.within, Within(change.by[0], part)), by=None)
        )
