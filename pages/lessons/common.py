"""The parts of every lesson's screen. A control's key is its name in the address, so keys never change."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

import pandas as pd
import plotly.graph_objects as go
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.export.text import to_csv
from core.project import Choices, Project, read_dataset
from pages.widgets import jobs, show, state

T = TypeVar("T")
Number = TypeVar("Number", int, float)

FIRST_SEED = 4
"""Ten points can be lucky, and hide overfitting. This seed's are not."""
_MOST_SEEDS = 9999
DRAWN = "drawn"
"""The part of the address that carries a sandbox's world."""
FOR_PRACTICE = (
    "The address holds all that is needed to find the answer, so exercises are for practice, and not for "
    "exams."
)
SHAREABLE: dict[str, Any] = {"bind": "query-params", "persist_state": "session"}
"""A control whose value is in the address, and is still there after a visit to another page."""


def resume() -> None:
    """Switching pages empties the address that Back returns to, and a run that Back starts obeys the address.

    A second run takes the controls as they were left.
    """
    if st.session_state.pop("lesson-left", False):
        st.rerun()


def begin(title: str) -> None:
    """Lays out the screen. On a phone the sidebar would cover the picture, so the controls stand under it."""
    st.title(title)
    if show.on_phone():
        st.markdown("[:material/arrow_downward: The controls are under the picture](#controls)")
    st.session_state["lesson-stage"] = st.container()
    st.session_state["lesson-controls"] = st.container(border=True) if show.on_phone() else st.sidebar
    if show.on_phone():
        controls().subheader("Controls", anchor="controls")


def stage() -> DeltaGenerator:
    return st.session_state["lesson-stage"]


def controls() -> DeltaGenerator:
    return st.session_state["lesson-controls"]


def slider(label: str, key: str, low: Number, high: Number, start: Number, step: Number, help: str) -> Number:
    return controls().slider(label, low, high, start, step, key=key, help=help, **SHAREABLE)


def option(label: str, key: str, options: dict[str, T], help: str) -> T:
    """The value whose name is chosen."""
    return options[controls().radio(label, list(options), key=key, help=help, **SHAREABLE)]


def part(key: str, names: Iterable[str]) -> str:
    """A tab for each part of a lesson, and the name of the one that is open."""
    names = list(names)
    return stage().segmented_control(
        "Part", names, default=names[0], required=True, key=key, label_visibility="collapsed", **SHAREABLE
    )


def parts(key: str, drawers: Mapping[str, Callable[[], None]]) -> None:
    drawers[part(key, drawers)]()


def _redraw() -> None:
    st.session_state.seed = (st.session_state.seed + 1) % (_MOST_SEEDS + 1)


def seed(again: str = "New noise") -> int:
    with controls().container(horizontal=True, vertical_alignment="bottom"):
        value = st.number_input(
            "Seed",
            0,
            _MOST_SEEDS,
            FIRST_SEED,
            key="seed",
            **SHAREABLE,
            width=85,
            help="The same seed gives the same noise.",
        )
        st.button(again, icon=":material/casino:", on_click=_redraw, help="Draw the random numbers again.")
    return value


def simulate(function: Callable[..., T], *controls: Any) -> T:
    return jobs.run("Running the lesson", function, *controls)


def present(
    result: Any,
    draw: Callable[..., list[go.Figure]],
    *options: Any,
    alts: Sequence[str],
    rows: Sequence[int | list[int]] = (),
) -> None:
    """The result's summary, then its charts. Each of `rows` is a number of columns, or their widths."""
    with stage():
        show.headline(result.summary)
        figures = jobs.run("Drawing the lesson", draw, result, *options)
        cells = [cell for row in rows or [len(figures)] for cell in st.columns(row)]
    for count, (cell, figure, alt) in enumerate(zip(cells, figures, alts, strict=True)):
        with cell:
            show.chart(figure, alt, key=f"lesson-chart-{count}")


def follow_up(tries: Sequence[str], mathematics: str) -> None:
    st.subheader("Things to try", anchor=False)
    show.bullets(tries)
    with st.expander("The mathematics", icon=":material/function:"):
        st.markdown(mathematics)


def send(name: str, table: pd.DataFrame, page: str, title: str, view: str = "", **choices: Any) -> None:
    """Offer to make the lesson's data the visitor's table. Another is replaced only if they agree."""
    current, label, icon = state.project().dataset, f"Open this data in {title}", ":material/arrow_forward:"
    if current is None or current is st.session_state.get("lesson-table"):
        agreed = st.button(label, icon=icon)
    else:
        with st.popover(label, icon=icon):
            show.text(
                f"This replaces your table, {current.name}, and its settings. To keep them, save a project "
                "file first, on Save and share."
            )
            agreed = st.button("Replace my table", type="primary")
    if agreed:
        settings = Choices(**choices)
        dataset = read_dataset(f"{name} (simulated).csv", to_csv(table), settings.reading)
        st.session_state["lesson-table"] = dataset
        st.session_state["lesson-left"] = True
        if view:
            st.session_state[f"{page}-view"] = view
        state.switch(Project(dataset, settings), page)
