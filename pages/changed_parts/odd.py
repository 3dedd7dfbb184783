"""The periods that stand out, and the way to keep one out of a forecast."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.questions.change.answer import dated_layout, find_odd
from core.questions.change.charts import odd_figure
from core.questions.change.tables import odd_headline, odd_line, odd_table
from core.questions.forecast.settings import PlanSettings
from core.tables.time.panels.panel import Panel
from pages.widgets import show, state


def odd_view(work: state.Workspace, panel: Panel, sidebar: DeltaGenerator) -> None:
    found = find_odd(work.table, dated_layout(work.table))
    plan = work.choices.plan or PlanSettings()
    show.headline(odd_headline(found))
    show.caption("What was expected allows for the trend, seasons, holidays, drivers and your own events.")
    chart_slot = st.container()
    shown = st.session_state.get(key := state.key("odd-shown"), 0)
    shown = shown if shown < len(found.table) else 0
    with chart_slot:
        show.chart(odd_figure(found, shown), "What happened, and what was expected")
    for row in range(len(found.table)):
        event = found.event(row)
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(show.plain(odd_line(found, row)), width="stretch")
            st.button(
                "Show",
                key=f"odd-show-{row}",
                disabled=row == shown,
                on_click=st.session_state.__setitem__,
                args=(key, row),
                help="Draw this one above.",
            )
            if st.button(
                "Make it an event",
                key=f"odd-event-{row}",
                disabled=event in plan.events,
                help="The forecast then treats it as a one-off, and keeps it out of the pattern.",
            ):
                state.override(plan=plan.with_event(event))
    if found.count > len(found.table):
        show.caption(f"These are the {len(found.table)} largest of {found.count:,}.")
    if len(found.table):
        show.download("Download the list", odd_table(found), "odd_periods")
    if plan.events:
        with st.container(horizontal=True, vertical_alignment="center"):
            show.caption(f"Events that the forecast knows: {'; '.join(event.name for event in plan.events)}.")
            st.page_link(show.page("forecast"), label="Forecast", icon=":material/trending_up:")
    show.notes(dict.fromkeys((*found.notes, *found.panel.notes)))
