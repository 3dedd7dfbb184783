"""The periods that stand out, the way to keep one out of a forecast, and the way to its source."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.questions.change.answer import dated_layout
from core.questions.change.odd import text as words
from core.questions.change.odd.analysis import OddPeriods
from core.questions.change.odd.answer import chosen_value, measures, odd_answer
from core.questions.change.odd.charts import odd_figure
from core.questions.change.settings import OddSettings
from core.questions.forecast.settings import PlanSettings
from core.tables.time.panels.panel import Panel
from core.tables.time.spans import Span
from pages.widgets import answers, controls, jobs, show, state

from .common import source_button


def odd_view(work: state.Workspace, panel: Panel, sidebar: DeltaGenerator) -> None:
    with sidebar:
        settings = _settings(work)
    answer = odd_answer(work.project.choose(odd=settings), jobs.run)
    found, plan = answer.result, work.choices.plan or PlanSettings()
    shown = st.session_state.get(key := state.key(f"odd-shown-{settings.value}"), 0)
    shown = shown if shown < len(found.table) else 0
    answers.present(
        answer, lambda: show.chart(odd_figure(found, shown), "What happened, and what was expected")
    )
    for row in range(len(found.table)):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.markdown(show.plain(words.line(found, row)), width="stretch")
            st.button(
                "Show",
                f"odd-show-{row}",
                "Draw this one above.",
                st.session_state.__setitem__,
                (key, row),
                disabled=row == shown,
            )
            _event_button(found, row, plan)
    if found.count > len(found.table):
        show.caption(f"These are the {len(found.table)} largest of {found.count:,}.")
    with st.container(horizontal=True, vertical_alignment="center"):
        if len(found.table):
            odd = found.table.iloc[shown]
            # A shift may have begun sooner elsewhere, so its span is sought afresh.
            source_button(work, None if odd["lasting"] else Span(odd["start"], odd["end"]))
            show.download("Download the list", words.odd_table(found), "odd_periods")
    if plan.events:
        with st.container(horizontal=True, vertical_alignment="center"):
            show.caption(f"Events that the forecast knows: {'; '.join(event.name for event in plan.events)}.")
            st.page_link(show.page("forecast"), label="Forecast", icon=":material/trending_up:")
    answers.footnotes(answer)


def _settings(work: state.Workspace) -> OddSettings:
    """Only what is chosen here is kept. Until then, the view follows Up or down."""
    layout = dated_layout(work.table)
    offered, value = measures(work.table, layout), chosen_value(work.table, layout)
    options: dict[tuple[str, ...], str] = {(name,): name for name in offered}
    if len(offered) > 1 and not layout.series:
        options = {tuple(offered): "All columns"} | options
    start = value or layout.value
    if len(options) > 1:
        tip = "The number in which blips and lasting shifts are sought."
        options.setdefault(start, "The series as arranged")
        if (
            chosen := controls.choose("Look at", options, start, key=f"odd-value-{start}", help=tip)
        ) != start:
            state.override(odd=OddSettings(chosen))
    state.remember(odd=work.choices.odd or OddSettings())
    return OddSettings(value)


def _event_button(found: OddPeriods, row: int, plan: PlanSettings) -> None:
    event, lasts = found.event(row), words.goes_on(found, found.table.iloc[row])
    tip = (
        "It has not ended, so the forecast follows it."
        if lasts
        else "The forecast then treats it as a one-off, and keeps it out of the pattern."
    )
    if st.button("Make it an event", f"odd-event-{row}", tip, disabled=lasts or event in plan.events):
        state.override(plan=plan.with_event(event))
