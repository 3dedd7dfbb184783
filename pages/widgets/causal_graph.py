"""The graph on a page: finding it, drawing it, and what a click on an arrow opens."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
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
from core.figures.causes import arrow_figure
from core.figures.graph import hub, result_figure, visible_part
from core.figures.graph_files import to_dot, to_graphml, to_svg
from core.jobs import call_key
from core.narration.causes import arrow_story, edges_table
from core.narration.tables import preparation_words
from core.project import Project
from core.settings import arguments
from core.tables.preparing import Prepared, prepare
from core.tables.settings import Preparation
from core.words import number
from pages.causes_parts import sidebar

from . import controls, jobs, show, state

_FILTERS = {"All arrows": (), "Not the weak ones": ("weak",), "Only confident ones": ("weak", "uncertain")}
_FILES = (
    ("Image (SVG)", to_svg, "svg"),
    ("DOT", to_dot, "dot"),
    ("GraphML", to_graphml, "graphml"),
)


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


def found(frame: pd.DataFrame, settings: CausalSettings) -> Graph:
    """The checked graph. If its resamples take a while, the bare one stands under the progress bar."""
    call = call_key(discover, (frame,), arguments(settings))
    seen, ready = st.session_state.get("graph_call", (None, False))
    if seen != call:
        job = jobs.RUNNER.submit(discover, frame, **arguments(settings))
        ready = not settings.resamples or job.watch(0.5)
        st.session_state.graph_call = call, ready
    place = st.container(gap=None)
    progress, preview = place.container(), place.empty()
    if not ready:
        with progress:
            bare = jobs.run("Finding the graph", discover, frame, **arguments(replace(settings, resamples=0)))
        with preview.container():
            show.caption("This is the graph before its checks. No arrow has a verdict yet.")
            show.chart(
                jobs.run("Drawing", result_figure, bare, hub(bare)), "The unchecked graph", key="preview"
            )
    with progress:
        graph = jobs.run("Checking every arrow", discover, frame, **arguments(settings))
    preview.empty()
    st.session_state.graph_call = call, True
    return graph


def found_graph(project: Project) -> FoundGraph:
    return causes.found_graph(project, run_with_preview)


def run_with_preview(label: str, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    """`jobs.run`, but a graph is shown while it is being checked."""
    if function is discover:
        return found(*args, CausalSettings(**kwargs))
    return jobs.run(label, function, *args, **kwargs)


def drawing(graph: Graph, settings: CausalSettings) -> None:
    with st.sidebar:
        hidden = _FILTERS[
            controls.choose(
                "Show",
                list(_FILTERS),
                None,
                key="causes-filter",
                persist_state="session",
                help="Hide the arrows that are less to be trusted.",
            )
        ]
        focus = controls.choose(
            "Focus on",
            [None, *graph.order],
            hub(graph),
            key=f"causes-focus-{hub(graph)}",
            help="Draw only one column's nearer causes and effects.",
            names=lambda name: "The whole graph" if name is None else str(name),
        )
    names, edges = visible_part(graph, focus, hidden)
    if len(names) < len(graph.order) or len(edges) < len(graph.edges):
        show.caption(
            f"Showing {len(names)} of {len(graph.order)} columns and {len(edges):,} of "
            f"{len(graph.edges):,} arrows. Change that under “Show” and “Focus on”."
        )
    figure = jobs.run("Drawing the graph", result_figure, graph, focus, hidden)

    def clicked(selection: Any) -> list[str] | None:
        return next((point["customdata"] for point in selection["points"] if "customdata" in point), None)

    graph_chart(
        figure,
        "The causal graph, with causes above effects",
        selection_mode="points",
        **_opens_arrow("graph", clicked),
    )
    if graph.resamples < settings.resamples:
        show.caption(
            f"To stay quick, the verdicts rest on {graph.resamples} resamples, not {settings.resamples}."
        )
    with st.container(horizontal=True, vertical_alignment="center"):
        show.caption(
            "Thicker is stronger. Click the + or − on an arrow to see its evidence, or to correct it."
        )
        st.page_link(show.page("what_if"), label="Rank the drivers", icon=":material/tune:")
        with st.popover("Download", icon=":material/download:"):
            for label, write, suffix in _FILES:
                show.file(label, partial(write, names, edges), f"causes.{suffix}")
            show.download("Table of arrows", lambda: edges_table(graph), "arrows")
    _open_arrow(graph, settings)


def graph_chart(figure: go.Figure, alt: str, **options: Any) -> None:
    """Labels do not shrink with their boxes, so on a narrow screen a graph scrolls sideways instead."""
    st.html(
        "<style>.st-key-wide-graph {overflow: auto hidden} .st-key-wide-graph > div "
        "{min-width: 640px}</style>"
    )
    with st.container(key="wide-graph"):
        show.chart(figure, alt, **options)


def table(graph: Graph, settings: CausalSettings) -> None:
    def clicked(selection: Any) -> list[str] | None:
        return next(([str(name) for name in graph.edges.iloc[row, :2]] for row in selection["rows"]), None)

    show.caption("Tick a row to see that arrow's evidence, or to correct it.")
    formats = {
        "Support": st.column_config.ProgressColumn(
            format="percent", width="small", help="The share of resamples with this arrow"
        ),
        "Strength (standard deviations)": st.column_config.NumberColumn(
            "Strength", format="%.2f", help="In standard deviations"
        ),
        "Effect per unit": st.column_config.NumberColumn(
            "Per unit", format="%.4g", help="The direct effect of one more unit of the cause"
        ),
    }
    shown = edges_table(graph)
    if graph.edges["directed"].all():
        shown = shown.drop(columns="Direction known", errors="ignore")
    st.dataframe(
        shown,
        hide_index=True,
        column_config=formats,
        selection_mode="single-row",
        **_opens_arrow("table", clicked),
    )
    show.download("Download the arrows", lambda: edges_table(graph), "arrows")
    _open_arrow(graph, settings)


def numbers(frame: pd.DataFrame) -> None:
    """A small table, with its numbers as the sentences give them."""
    st.dataframe(frame.map(lambda cell: number(cell) if isinstance(cell, float) else cell), hide_index=True)


def _opens_arrow(place: str, clicked: Callable[[Any], list[str] | None]) -> dict[str, Any]:
    """The key and callback of a selectable element. A new key clears it, so the same click works again."""
    clicks = st.session_state.get("arrow_clicks", 0)
    key = f"causes-{place}-{clicks}"

    def note() -> None:
        st.session_state.open_arrow = clicked(st.session_state[key]["selection"])
        st.session_state.arrow_clicks = clicks + 1

    return {"key": key, "on_select": note}


def _open_arrow(graph: Graph, settings: CausalSettings) -> None:
    if wanted := st.session_state.pop("open_arrow", None):
        for edge in graph.edges.to_dict("records"):
            if [str(edge["cause"]), str(edge["effect"])] == list(wanted):
                _arrow_dialog(graph, settings, edge)


@st.dialog("The evidence for this arrow", width="medium")
def _arrow_dialog(graph: Graph, settings: CausalSettings, edge: dict[Any, Any]) -> None:
    story, arrow = arrow_story(graph, edge), (edge["cause"], edge["effect"])
    for sentence in (story.answer, *story.caveats):
        show.text(sentence)
    show.chart(arrow_figure(graph, *arrow), "The effect against the cause, row by row")
    if edge["verdict"] != "required":
        sidebar.arrow_buttons(settings, arrow, "dialog", turnable=True)
