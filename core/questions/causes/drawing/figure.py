"""The drawing of a causal graph. The user clicks an edge's sign, since plotly's lines take no clicks."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ....charts import GREY, ORANGE, Trace, canvas, dots, faded, line, literal, texts
from ..graph import Graph
from ..text import outcome_of
from .layout import FONT, Box, Placement, lay_out
from .strokes import HEADS, LINES, SIGN_WORDS, Stroke, strokes

PAGE_WIDTH = 860
PHONE_WIDTH = 350
_LEGEND_LINE = 22
_HEAD_SYMBOLS = {1: "arrow-down", -1: "arrow-up"}

_READABLE_COLUMNS = 24
_READABLE_EDGES = 24
_NEAR_COLUMNS = 14


def true_edges(arrows: Iterable[tuple[str, str]]) -> pd.DataFrame:
    """Bare arrows, such as a known truth, as a table that `graph_figure` and `score` take."""
    return pd.DataFrame(list(arrows), columns=["cause", "effect"]).assign(directed=True)


def layout_for(names: Sequence[str], edges: pd.DataFrame, width: float = PAGE_WIDTH) -> Placement:
    """Arrows within one period run downwards. A delayed one may have to run up."""
    soonest_first = edges.sort_values("delay", kind="stable") if "delay" in edges else edges
    links = dict.fromkeys(zip(soonest_first["cause"], soonest_first["effect"], strict=True))
    return lay_out(names, list(links), width)


def graph_figure(
    names: Sequence[str],
    edges: pd.DataFrame,
    *,
    lit: Collection[tuple[str, str]] | None = None,
    marked: Collection[str] = (),
    width: float = PAGE_WIDTH,
    period: str = "",
) -> go.Figure:
    """`edges` has cause and effect, and any other columns of `Graph.edges`. Delays are counted in `period`s.

    `lit` dims every other edge, and `marked` highlights nodes. `width` is the room expected, in pixels.
    """
    layout = layout_for(names, edges, width)
    drawn = strokes(edges, lit, period)
    zoom = max(0.6, min(1, width / layout.width))
    key = _key(drawn)
    traces = [*_boxes(layout, marked, zoom), *_lines(layout, drawn, zoom), _heads(layout, drawn, zoom)]
    labels = [_label(layout, stroke, zoom) for stroke in drawn if stroke.label]
    hidden = {"visible": False, "fixedrange": len(names) <= 20}
    top = 4 + _LEGEND_LINE * int(np.ceil(len(key) / max(1, width // 230)))
    return canvas(
        traces=[*traces, _signs(layout, drawn, zoom), *key],
        height=max(60, int(layout.height * zoom)) + top + 4,
        margin={"l": 0, "r": 0, "t": top, "b": 4},
        xaxis=hidden | {"range": [-2, layout.width + 2]},
        yaxis=hidden | {"range": [layout.height, 0]},
        legend={"itemclick": False, "itemdoubleclick": False, "itemwidth": 36, "font": {"size": 12}},
        showlegend=True,
        hovermode="closest",
        annotations=labels,
    )


def joined(lines: Iterable[np.ndarray]) -> tuple[Any, Any]:
    """Several lines of points [x, y] as the x and the y of one trace."""
    gap = np.full((1, 2), np.nan)
    x, y = np.vstack([gap[:0], *(part for each in lines for part in (each, gap))]).astype(np.float32).T
    return x, y


def _outline(box: Box) -> np.ndarray:
    corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)])
    return corners * (box.width / 2, box.height / 2) + (box.x, box.y)


def _boxes(layout: Placement, marked: Collection[str], zoom: float) -> list[Trace]:
    frames = []
    for is_marked, colour, opacity, width in ((False, GREY, 0.12, 1), (True, ORANGE, 0.2, 3)):
        x, y = joined(_outline(box) for name, box in layout.boxes.items() if (name in marked) == is_marked)
        frames.append(
            line(x, y, "", colour, width, fill="toself", fillcolor=faded(colour, opacity), hoverinfo="skip")
        )
    boxes = layout.boxes.values()
    names = ["<br>".join(map(literal, box.lines)) for box in boxes]
    x, y = [box.x for box in boxes], [box.y for box in boxes]
    return [*frames, texts(x, y, names, size=round(FONT * zoom, 1), weight=600)]


def _lines(layout: Placement, drawn: list[Stroke], zoom: float) -> list[Trace]:
    alike = defaultdict(list)
    for stroke in drawn:
        route = layout.routes[stroke.link].copy()
        if stroke.head != "none":  # A line would blunt the arrowhead, or fill a hollow one.
            route[-1, 1] -= (12 if stroke.head == "found" else 9) * layout.heading(stroke.link)
        alike[faded(stroke.colour, stroke.opacity), stroke.width * zoom**2, stroke.dash].append(route)
    return [
        line(*joined(routes), "", colour, width, dash, hoverinfo="skip")
        for (colour, width, dash), routes in alike.items()
    ]


def _heads(layout: Placement, drawn: list[Stroke], zoom: float) -> Trace:
    arrows = [stroke for stroke in drawn if stroke.head != "none"]
    x, y = np.reshape([layout.routes[stroke.link][-1] for stroke in arrows], (-1, 2)).T
    symbols = [
        _HEAD_SYMBOLS[layout.heading(stroke.link)] + ("-open" if stroke.head == "found" else "")
        for stroke in arrows
    ]
    colours = [faded(stroke.colour, stroke.opacity) for stroke in arrows]
    sizes = np.array([(11 + stroke.width / 2) * zoom for stroke in arrows])
    outlines = np.array([2 if stroke.head == "found" else 0 for stroke in arrows])
    heads = dots(x, y, "", colours, sizes, symbols, marker={"line": {"width": outlines}, "opacity": 1})
    return heads | {"hoverinfo": "skip", "unselected": {"marker": {"opacity": 1}}}


def _signs(layout: Placement, drawn: list[Stroke], zoom: float) -> Trace:
    x, y = np.reshape([layout.middles[stroke.link] for stroke in drawn], (-1, 2)).T
    colours = [faded(stroke.colour, stroke.opacity if stroke.sign else 0) for stroke in drawn]
    symbols = ["diamond" if stroke.line == "Required by you" else "circle" for stroke in drawn]
    return dots(x.tolist(), y.tolist(), "", colours, 16 * zoom, symbols) | {
        "mode": "markers+text",
        "text": [stroke.sign for stroke in drawn],
        "textfont": {"color": "white", "size": 13 * zoom, "weight": "bold"},
        "customdata": [[str(name) for name in stroke.link] for stroke in drawn],
        "hovertext": [stroke.hover for stroke in drawn],
        "hoverinfo": "text",
        "selected": {"marker": {"size": 24}},
        "unselected": {"marker": {"opacity": 1}, "textfont": {"color": "white"}},
    }


def _label(layout: Placement, stroke: Stroke, zoom: float) -> dict[str, Any]:
    x, y = layout.middles[stroke.link]
    side = 1 if x < 0.6 * layout.width else -1
    return {
        "x": x,
        "y": y,
        "xanchor": "left" if side > 0 else "right",
        "xshift": 10 * side,
        "text": literal(stroke.label),
        "showarrow": False,
        "bgcolor": faded(stroke.colour, stroke.opacity),
        "font": {"color": "white", "size": 12 * zoom},
    }


def _key(drawn: list[Stroke]) -> list[Trace]:
    """Marks that stand only in the legend."""
    nowhere = [None], [None]
    colours = {stroke.sign: stroke.colour for stroke in drawn}
    lines = {stroke.line for stroke in drawn}
    heads = {stroke.head for stroke in drawn if stroke.line or stroke.head == "none"}
    symbols = {"given": "triangle-down", "found": "triangle-down-open", "none": "line-ns-open"}
    outline = {"line": {"width": 2, "color": GREY}}
    return [
        *(
            line(*nowhere, f"{sign} {word}", colours[sign])
            for sign, word in SIGN_WORDS.items()
            if sign in colours
        ),
        *(line(*nowhere, name, GREY, dash=dash) for name, dash in LINES.items() if name in lines),
        *(
            dots(*nowhere, name, GREY, 11, symbols[head], marker=outline)
            for head, name in HEADS.items()
            if head in heads
        ),
    ]


def neighbourhood(
    names: Sequence[str], edges: pd.DataFrame, centres: Collection[str], most: int = 25
) -> tuple[list[str], pd.DataFrame]:
    """The `centres` with their causes and effects, nearest first, for as many steps as stay within `most`."""
    import networkx as nx

    graph = nx.DiGraph(zip(edges["cause"], edges["effect"], strict=True))
    loose = edges[~edges["directed"]]
    graph.add_edges_from(zip(loose["effect"], loose["cause"], strict=True))
    graph.add_nodes_from(centres)
    steps = {
        name: distance
        for way in (graph, graph.reverse())
        for distance, layer in enumerate(nx.bfs_layers(way, list(centres)))
        for name in layer
    }
    distances = sorted(steps.values())
    farthest = max(1, distances[most] - 1) if len(distances) > most else distances[-1]
    kept = [name for name in names if steps.get(name, np.inf) <= farthest]
    return kept, edges[edges["cause"].isin(kept) & edges["effect"].isin(kept)]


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
