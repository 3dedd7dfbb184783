"""The controls and views of an outcome's drivers."""

import pandas as pd
import streamlit as st

from core.questions.drivers import text as words
from core.questions.drivers.answer import propose_drivers
from core.questions.drivers.charts import shape_figure
from core.questions.drivers.result import Driver, Drivers
from core.questions.drivers.settings import DriverSettings
from core.questions.effect.settings import EffectSettings
from core.questions.fit.auto_charts import why_figure
from core.questions.fit.prediction_text import why_sentence
from core.questions.fit.predictions import rows_with_predictions, without_logs
from pages.widgets import controls, show, state
from pages.widgets.outcome_controls import choose_outcome

_CARDS = 4


def each_driver(found: Drivers) -> None:
    cards = found.leaders[:_CARDS]
    for start in range(0, len(cards), 2):
        for place, driver in zip(st.columns(2), cards[start : start + 2], strict=False):
            with place:
                _card(found, driver)
    if rest := {each.column: each for each in found.drivers if each not in cards}:
        names = {column: str(found.own_name(column)) for column in rest}
        tip = "The other columns, from the most important."
        name = controls.choose("Another column", names, None, key="drivers-other", help=tip, width=320)
        _card(found, rest[name])


def _card(found: Drivers, driver: Driver) -> None:
    name = found.own_name(driver.column)
    with st.container(border=True):
        st.markdown(f"**{show.plain(name)}**")
        sentence = words.driver_sentence(found, driver)
        show.text(
            sentence if driver.clear else f"Not a clear driver, once the other columns are known. {sentence}"
        )
        if together := words.cluster_sentence(found, driver):
            show.caption(together)
        show.chart(shape_figure(found, driver), f"{found.own_name(found.outcome)} by {name}")
        if driver.column in found.levers and st.button(
            show.plain(f"What if {name} changed?"),
            key=f"drivers-what-if-{driver.position}",
            icon=":material/tune:",
            help="Going with is not causing. What if estimates the effect of a change.",
        ):
            state.switch(state.shown().choose(effect=EffectSettings(driver.column, found.outcome)), "what_if")


def segments(found: Drivers) -> None:
    sentences = words.segment_sentences(found)
    if not sentences:
        show.info("No simple rule marks out rows where the outcome is unusual, and also holds on other rows.")
        return
    show.bullets(sentences)
    show.caption("Each rule was found on half the rows, and held up on the other half. Segments can overlap.")
    show.download("Download the segments", words.segment_table(found), "segments")


def one_row(found: Drivers, frame: pd.DataFrame) -> None:
    numbers = frame.index + 1
    highest = found.fit.positions[found.fit.fitted.argmax()]
    number = st.number_input(
        "Row",
        int(numbers.min()),
        int(numbers.max()),
        int(numbers[highest]),
        key=f"drivers-row-{found.outcome}-{len(frame)}",
        persist_state="session",
        help="Its number in the table. At first, the row with the highest prediction.",
        width=200,
    )
    row = frame[numbers == number].head(1)
    if row.empty:
        show.info("A filter leaves this row out. Choose another.")
        return
    values = found.fit.encode(row)
    show.text(why_sentence(found.fit, values))
    show.chart(why_figure(found.fit, values), "What each column adds to this row's prediction")
    show.table(without_logs(found.fit, row), "The row")


def all_columns(found: Drivers) -> None:
    table = words.driver_table(found)
    rounded = dict.fromkeys(table.select_dtypes(float), st.column_config.NumberColumn(format="%,.1f"))
    show.table(table, "Every column's importance", column_config=rounded)
    show.download("Download the ranking", table, "drivers")


def next_steps(found: Drivers, frame: pd.DataFrame) -> None:
    with st.container(horizontal=True):
        show.download(
            "Download all rows with their predictions",
            lambda: rows_with_predictions(found.fit, frame),
            "rows_with_predictions",
        )
        if st.button(
            "Predict, or find the best setting",
            icon=":material/show_chart:",
            help="Opens this fit on Fit a curve.",
        ):
            state.switch(state.shown().choose(fit=found.fit.settings), "fit")


def driver_controls(work: state.Workspace) -> DriverSettings:
    saved = work.choices.drivers
    start = saved if saved and saved.outcome in work.frame else propose_drivers(work.table)
    outcome, yes = choose_outcome(
        "What goes with",
        work.prepared,
        start.outcome,
        start.yes,
        key="drivers-outcome",
        help="The outcome: a number, a yes or no, a scale or a category.",
    )
    leave_out = controls.choose_many(
        "Leave out",
        work.table.roles_about(outcome).inputs(work.frame),
        start.leave_out,
        key=f"drivers-leave-out-{outcome}",
        help="Columns not to consider, such as those that are known only afterwards.",
    )
    st.page_link(
        show.page("data"),
        label="Change the roles",
        icon=":material/table:",
        help="IDs and consequences are left out. The time and the groups are held fixed.",
    )
    return DriverSettings(outcome, yes, leave_out)
