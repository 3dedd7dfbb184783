"""The graph on a page: finding it while a first sketch is on show, and fitting it on the screen."""

from collections.abc import Callable
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from core.project import Project
from core.questions.causes import answer as causes
from core.questions.causes.analysis import discover
from core.questions.causes.drawing.figure import PAGE_WIDTH, PHONE_WIDTH, first_focus, result_figure
from core.questions.causes.graph import Graph
from core.runtime.jobs import call_key

from . import jobs, show

_ONE_OF_TWO = """<style>
@media (max-width: 700px) {div:has(> [class*=st-key-page-drawing]) {display: none}}
@media (min-width: 701px) {div:has(> [class*=st-key-phone-drawing]) {display: none}}
</style>"""


def found_graph(project: Project) -> causes.FoundGraph:
    return causes.found_graph(project, run_with_preview)


def run_with_preview(label: str, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    """`jobs.run`, but a graph is shown while it is being checked."""
    if function is discover:
        return _discover(label, args, kwargs)
    return jobs.run(label, function, *args, **kwargs)


def _discover(label: str, args: tuple[Any, ...], keywords: dict[str, Any]) -> Graph:
    """The checked graph. If its resamples take a while, the bare one stands under the progress bar."""
    call = call_key(discover, args, keywords)
    seen, ready = st.session_state.get("graph_call", (None, False))
    if seen != call:
        job = jobs.RUNNER.submit(discover, *args, **keywords)
        ready = not keywords["resamples"] or job.watch(0.5)
        st.session_state.graph_call = call, ready
    place = st.container(gap=None)
    progress = place.container()
    preview = place.empty()
    if not ready:
        with progress:
            bare = jobs.run("Finding the graph", discover, *args, **keywords | {"resamples": 0})
        with preview.container():
            show.caption("This is the graph before its checks. No arrow has been judged yet.")
            fitted_chart("preview", "The unchecked graph", result_figure, bare, first_focus(bare))
    with progress:
        graph = jobs.run(label, discover, *args, **keywords)
    preview.empty()
    st.session_state.graph_call = call, True
    return graph


def fitted_chart(
    name: str,
    alt: str,
    draw: Callable[..., go.Figure],
    *args: Any,
    options: Callable[[str], dict[str, Any]] = lambda key: {"key": key},
) -> None:
    """`draw(*args, width=...)`, for a page and for a phone, of which the browser shows one.

    Labels do not shrink with their boxes, and the server cannot know the screen's width.
    """
    st.html(_ONE_OF_TWO)
    for screen, width in (("page", PAGE_WIDTH), ("phone", PHONE_WIDTH)):
        figure = jobs.run(f"Drawing the {name} for a {screen}", draw, *args, width=width)
        with st.container(key=f"{screen}-drawing-{name}"):
            show.chart(figure, alt, **options(f"{name}-{screen}"))
