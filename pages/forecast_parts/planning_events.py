"""The visitor's own events."""

from functools import partial

import streamlit as st

from core.errors import InputError
from core.questions.forecast.answer import Asked
from core.questions.forecast.planning_text import event_words
from core.questions.forecast.regressors.settings import Event, PlanSettings
from pages.widgets import show, state

from .planning_forms import moment, removable, save, some_series


def event_controls(asked: Asked) -> None:
    st.subheader("Events", anchor=False)
    show.caption(
        "A one-off in the past, such as a closure, is kept out of the pattern. For something that comes "
        "back, add each date under one name: its effect is learnt from the earlier ones."
    )
    settings = asked.table.project.choices.plan or PlanSettings()
    panel = asked.panel
    described = partial(event_words, unit=panel.unit)
    if (left := removable(settings.events, described, key="event-remove")) is not None:
        save(asked, events=left)
    day = "day" if panel.frame.index.dtype.kind == "M" else panel.unit
    with (
        st.expander("Add an event", icon=":material/add:", key=state.key("event-open")),
        st.form(state.key("event"), border=False, enter_to_submit=False),
    ):
        naming, starting, ending = st.columns([2, 1, 1])
        name = naming.text_input("Name", key=state.key("event-name"), help="Such as Refit, or Summer fair.")
        with starting:
            start = moment(f"First {day}", panel, key="event-start", help="When it began, or will.")
        with ending:
            end = moment(f"Last {day}", panel, key="event-end", help="Leave it empty for a single one.")
        where, size = st.columns(2)
        with where:
            series = some_series(panel, key="event-series")
        percent = size.number_input(
            "Expected change (%)",
            -100.0,
            10_000.0,
            None,
            format="%g",
            key=state.key("event-percent"),
            placeholder="Learn it from the past",
            help="Only for something that the history has not seen. A closure is −100.",
        )
        yearly = st.checkbox("Every year", key=state.key("event-yearly"), help="On the same dates.")
        if st.form_submit_button("Add event"):
            try:
                event = Event(name.strip(), start, end, series, yearly, percent)
                save(asked, events=settings.with_event(event).events)
            except InputError as problem:
                show.error(str(problem))
