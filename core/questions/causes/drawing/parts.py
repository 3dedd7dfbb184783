"""The drawing of what `discover` found: all of it, or the part that is asked for."""

from collections.abc import Collection

import pandas as pd
import plotly.graph_objects as go

from ..graph import Graph
from ..text import outcome_of
from .figure import PAGE_WIDTH, graph_figure, neighbourhood

_READABLE_COLUMNS = 24
_READABLE_EDGES = 24
_NEAR_COLUMNS = 14


def first_focus(graph: Graph) -> str | None:
    """The column to focus on when the whole graph is too large to read: the outcome, or the most linked."""
    if graph.edges.empty or (len(graph.order) <= _READABLE_COLUMNS and len(graph.edges) <= _READABLE_EDGES):
        return None
    links = pd.concat([graph.edges["cause"], graph.edges["effect"]]).value_counts()
    outcome = outcome_of(graph)
    return outcome if outcome in links.index else links.index[0]


def visible_part(
    graph: Graph, focus: str | None = None, hidden: Collection[str] = ()
) -> tuple[list[str], pd.DataFrame]:
    """The nodes and edges left once the verdicts `hidden` are filtered out, and `focus` is closed in on."""
    edges = graph.edges[~graph.edges["verdict"].isin(hidden)]
    if focus is None:
        return graph.order, edges
    names, near = neighbourhood(graph.order, edges, [focus], _NEAR_COLUMNS)
    if len(near) <= _READABLE_EDGES:
        return names, near
    own = near[(near["cause"] == focus) | (near["effect"] == focus)]
    return [name for name in names if name in {*own["cause"], *own["effect"]}], own


def result_figure(
    graph: Graph, focus: str | None = None, hidden: Collection[str] = (), width: float = PAGE_WIDTH
) -> go.Figure:
    """Pass `first_focus(graph)` for a drawing that is readable at any size."""
    marked = outcome_of(graph) if focus is None else focus
    return graph_figure(
        *visible_part(graph, focus, hidden),
        marked=[] if marked is None else [marked],
        width=width,
        period=graph.period,
    )
