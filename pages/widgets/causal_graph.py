"""The graph on a page: finding it while a first sketch is on show, and fitting it on the screen."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from core.answers import causes
from core.answers.causes import FoundGraph
from core.causal.discovery import discover
from core.causal.graph import Graph
from core.causal.settings import CausalSettings
from core.errors import InputError
from core.figures.graph_parts import first_focus, result_figure
from core.jobs import call_key
from core.narration.tables import preparation_words
from core.project import Project
from core.settings import arguments
from core.tables.preparing import Prepared, prepare
from core.tables.roles import Roles
from core.tables.settings import Preparation
from core.words import number

from . import jobs, show, state


def remedied(work: state.Workspace) -> Prepared:
    """The table in which causes are sought. Remedies that no longer fit it are undone."""
    steps = work.choices.remedies
    try:
        table = jobs.run("Applying the remedies", prepare, work.frame, **arguments(steps))
    except InputError:
        st.session_state.remedies_undone = True
        state.override(remedies=Preparation())
    if st.session_state.pop("remedies_undone", False):
        show.info("The earlier remedies do not fit the table as it is now, and were undone.")
    if changes := preparation_words(steps):
        show.caption(f"For causes and what-ifs only: {changes}.")
    return table


def found(frame: pd.DataFrame, settings: CausalSettings, roles: Roles | None = None) -> Graph:
    """The checked graph. If its resamples take a while, the bare one stands under the progress bar."""
    keywords = arguments(settings) | {"roles": roles}
    call = call_key(discover, (frame,), keywords)
    seen, ready = st.session_state.get("graph_call", (None, False))
    if seen != call:
        job = jobs.RUNNER.submit(discover, frame, **keywords)
        ready = not settings.resamples or job.watch(0.5)
        st.session_state.graph_call = call, ready
    place = st.container(gap=None)
    progress, preview = place.container(), place.empty()
    if not ready:
        with progress:
            bare = jobs.run("Finding the graph", discover, frame, **keywords | {"resamples": 0})
        with preview.container():
            show.caption("This is the graph before its checks. No arrow has a verdict yet.")
            show.chart(
                jobs.run("Drawing", result_figure, bare, first_focus(bare)),
                "The unchecked graph",
                key="preview",
            )
    with progress:
        graph = jobs.run("Checking every arrow", discover, frame, **keywords)
    preview.empty()
    st.session_state.graph_call = call, True
    return graph


def found_graph(project: Project) -> FoundGraph:
    return causes.found_graph(project, run_with_preview)


def run_with_preview(label: str, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    """`jobs.run`, but a graph is shown while it is being checked."""
    if function is discover:
        roles = kwargs.pop("roles")
        return found(args[0], CausalSettings(**kwargs), roles)
    return jobs.run(label, function, *args, **kwargs)


def graph_chart(figure: go.Figure, alt: str, **options: Any) -> None:
    """Labels do not shrink with their boxes, so on a narrow screen a graph scrolls sideways instead."""
    st.html(
        "<style>.st-key-wide-graph {overflow: auto hidden} .st-key-wide-graph > div "
        "{min-width: 640px}</style>"
    )
    with st.container(key="wide-graph"):
        show.chart(figure, alt, **options)


def numbers(frame: pd.DataFrame) -> None:
    """A small table, with its numbers as the sentences give them."""
    st.dataframe(frame.map(lambda cell: number(cell) if isinstance(cell, float) else cell), hide_index=True)
