"""The views that say why a forecast is what it is, and that tell it of the visitor's plans."""

from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from core.questions.forecast import text as words
from core.questions.forecast.answer import ForecastInputs, shown_series
from core.questions.forecast.charts import parts_figure
from core.questions.forecast.planning import future_grid, with_edits
from core.questions.forecast.regressors.drivers import PlannedDriver
from core.questions.forecast.settings import Event, PlanSettings
from core.questions.forecast.tables import dated, time_title
from core.questions.forecast.text import event_words
from pages.widgets import jobs, show, state

from .common import moment, number_table, pick, pick_series, removable, save, some_series


def why(inputs: ForecastInputs) -> tuple[str, ...]:
    result = inputs.forecast()
    with st.container(horizontal=True):
        series = pick_series(inputs.panel, "why-series", shown_series(inputs.table, inputs.panel))
        periods = [None, *range(len(result.mean))] if len(result.mean) > 1 else [0]
        labels = [
            f"All {result.unit}s ahead" if at is None else words.period_name(result, at) for at in periods
        ]
        period = periods[pick(labels, "why-period", label="Period")]
    show.headline(words.parts_sentence(result, series, period))
    if (result.panel.members(series) & result.panel.running).any():
        show.chart(jobs.run("Drawing the parts", parts_figure, result, series), "The forecast and its parts")
        show.caption(words.PARTS_MEANING)
        show.download(
            "The parts, period by period", lambda: dated(words.parts_table(result, series)), "forecast-parts"
        )
    if len(result.effects):
        with st.expander("What was tried", icon=":material/fact_check:"):
            show.caption(
                "The later half of the history was forecast with each effect and without it, from earlier "
                "periods alone. One that you did not ask for must gain clearly."
            )
            number_table(words.effects_table(result), "Each effect, and the error that it saved")
    return result.notes


def plans(inputs: ForecastInputs) -> tuple[str, ...]:
    grid_controls(inputs)
    event_controls(inputs)
    for note in inputs.ready.notes:
        if getattr(note, "kind", "") == "event_outside":
            show.info(note)
    return ()


def grid_controls(inputs: ForecastInputs) -> None:
    st.subheader("Future values of the drivers", anchor=False)
    drivers = inputs.plan.drivers
    if not drivers:
        show.caption(
            "To tell the forecast of a price, a promotion or the weather, choose Drivers in the sidebar."
        )
        return
    show.caption(
        "Type the planned values, or paste them from a spreadsheet. Those in the table’s future rows are "
        "filled in already. Whycast forecasts what is left empty."
    )
    names = [None, *map(str, inputs.panel.frame.columns)] if len(inputs.panel.keys) > 1 else [None]
    differ = any(driver.values.shape[1] > 1 for driver in drivers)
    series = names[pick([name or "All series" for name in names], "plan-series", int(differ))]
    if series is None and differ:
        show.caption(
            "A cell in which the series differ is empty here. A value typed here holds for them all."
        )
    grid = future_grid(inputs.plan, inputs.panel, series)
    shown = grid.set_axis(grid.index.map(inputs.panel.when)).rename_axis(time_title(grid.index))
    planned = inputs.ready.settings.planned
    key = state.key(f"plan-grid-{hash((series, *shown.index, *shown.columns))}")
    with st.form(f"{key}-form", border=False):
        edited = st.data_editor(
            shown,
            key=key,
            height=min(len(shown), 8) * 35 + 38,
            column_config={"_index": st.column_config.Column(disabled=True)}
            | {driver.name: _column(driver) for driver in drivers},
            placeholder="",
            alt="Each driver's value in each period ahead",
        )
        with st.container(horizontal=True):
            if st.form_submit_button("Use these values"):
                save(
                    inputs,
                    planned=with_edits(planned, grid, pd.DataFrame(edited).set_axis(grid.index), series),
                )
            if planned and st.form_submit_button("Forget what I typed", type="tertiary"):
                save(inputs, planned=())


def _column(driver: PlannedDriver) -> Any:
    if driver.variable.levels:
        return st.column_config.SelectboxColumn(options=[str(level) for level in driver.variable.levels])
    return st.column_config.NumberColumn(format="localized")


def event_controls(inputs: ForecastInputs) -> None:
    st.subheader("Events", anchor=False)
    show.caption(
        "A one-off in the past, such as a closure, is kept out of the pattern. For something that comes "
        "back, add each date under one name: its effect is learnt from the earlier ones."
    )
    settings = inputs.table.project.choices.plan or PlanSettings()
    panel = inputs.panel
    described = partial(event_words, unit=panel.unit)
    if (left := removable(settings.events, described, key="event-remove")) is not None:
        save(inputs, events=left)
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
            with show.refusal():
                event = Event(name.strip(), start, end, series, yearly, percent)
                save(inputs, events=settings.with_event(event).events)
