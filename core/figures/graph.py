"""The drawing of a causal graph.

Colour and a sign say which way an arrow moves its effect, width says how strongly, and the dash says how far
to trust it. The sign is also what the user clicks, since plotly's lines take no clicks.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import networkx as nx
import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ..words import number
from .graph_layout import FONT, Box, Placement, lay_out
from .style import BLUE, GREY, ORANGE, RED, canvas, faded, literal

if TYPE_CHECKING:
    from ..causal.graph import Graph

PAGE_WIDTH = 860
READABLE = 40
DASHES = {"confident": "solid", "uncertain": "8px,5px", "weak": "2px,4px", "required": "14px,3px,3px,3px"}
VERDICT_NAMES = {
    "confident": "Confident",
    "uncertain": "Uncertain",
    "weak": "Weak",
    "required": "◆ Required by you",
}


@dataclass(frozen=True)
class Stroke:
    """How one edge is drawn."""

    link: tuple[str, str]
    directed: bool
    colour: str
    opacity: float
    width: float
    dash: str
    sign: str
    required: bool
    hover: str


def true_edges(arrows: Iterable[tuple[str, str]]) -> pd.DataFrame:
    """Bare arrows, such as a known truth, as a table that `graph_figure` and `score` take."""
    return pd.DataFrame(list(arrows), columns=["cause", "effect"]).assign(directed=True)


def strokes(edges: pd.DataFrame, lit: Collection[tuple[str, str]] | None = None) -> list[Stroke]:
    found = []
    for edge in edges.to_dict("records"):
        link = (edge["cause"], edge["effect"])
        directed = edge.get("directed", True)
        weight = edge.get("weight")
        verdict = edge.get("verdict") if edge.get("verdict") in DASHES else None
        hover = [f"<b>{literal(link[0])} {'→' if directed else '—'} {literal(link[1])}</b>"]
        if weight is not None:
            hover.append(f"Weight: {number(weight)} per unit" if directed else "Direction unknown")
        if verdict:
            support = "" if pd.isna(edge["support"]) else f": in {edge['support']:.0%} of resamples"
            hover.append(VERDICT_NAMES[verdict] + support)
        dimmed = lit is not None and link not in lit
        found.append(
            Stroke(
                link,
                directed,
                GREY if weight is None or dimmed else BLUE if weight > 0 else RED,
                0.3 if dimmed else 0.6 if verdict == "weak" else 1.0,
                1.5 if dimmed else 1.5 + round(4 * min(1, abs(edge.get("strength", 0.25)))),
                DASHES.get(verdict or "", "solid"),
                "" if weight is None or dimmed else "+" if weight > 0 else "−",
                verdict == "required",
                "<br>".join(hover),
            )
        )
    return sorted(found, key=lambda stroke: stroke.opacity)


def layout_for(names: Sequence[str], edges: pd.DataFrame, width: float = PAGE_WIDTH) -> Placement:
    return lay_out(names, list(zip(edges["cause"], edges["effect"], strict=True)), width)


def graph_figure(
    names: Sequence[str],
    edges: pd.DataFrame,
    *,
    lit: Collection[tuple[str, str]] | None = None,
    marked: Collection[str] = (),
    width: float = PAGE_WIDTH,
    legend: bool = True,
    layout: Placement | None = None,
) -> go.Figure:
    """`edges` has cause and effect, and any of directed, weight, strength, verdict and support.

    `lit` dims every other edge, and `marked` highlights nodes. `width` is the room expected, in pixels.
    """
    layout = layout or layout_for(names, edges, width)
    drawn = strokes(edges, lit)
    zoom = max(0.6, min(1, width / layout.width))
    traces = [*_boxes(layout, marked, zoom), *_lines(layout, drawn, zoom), _heads(layout, drawn, zoom)]
    traces += [_signs(layout, drawn, zoom), *(_key(edges, drawn) if legend else [])]
    hidden = {"visible": False, "fixedrange": len(names) <= 20}
    top = 36 if legend else 4
    return canvas(
        traces=traces,
        height=max(60, int(layout.height * zoom)) + top + 4,
        margin={"l": 0, "r": 0, "t": top, "b": 4},
        xaxis=hidden | {"range": [-2, layout.width + 2]},
        yaxis=hidden | {"range": [layout.height, 0]},
        legend={"itemclick": False, "itemdoubleclick": False, "itemwidth": 40, "font": {"size": 13}},
        showlegend=legend,
        hovermode="closest",
    )


def joined(lines: Iterable[np.ndarray]) -> dict[str, np.ndarray]:
    """Several lines of points [x, y] as the x and y of one trace."""
    gap = np.full((1, 2), np.nan)
    points = np.vstack([gap[:0], *(part for line in lines for part in (line, gap))]).astype(np.float32)
    return {"x": points[:, 0], "y": points[:, 1]}


def _outline(box: Box) -> np.ndarray:
    corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)])
    return corners * (box.width / 2, box.height / 2) + (box.x, box.y)


_QUIET: dict[str, Any] = {"type": "scatter", "showlegend": False, "hoverinfo": "skip"}


def _boxes(layout: Placement, marked: Collection[str], zoom: float) -> list[dict[str, Any]]:
    boxes = layout.boxes
    frames = [
        _QUIET
        | joined(_outline(box) for name, box in boxes.items() if (name in marked) == is_marked)
        | {"mode": "lines", "fill": "toself", "fillcolor": faded(colour, opacity)}
        | {"line": {"color": colour, "width": 1 + 2 * is_marked}}
        for is_marked, colour, opacity in ((False, GREY, 0.12), (True, ORANGE, 0.2))
    ]
    labels = {
        "mode": "text",
        "x": [box.x for box in boxes.values()],
        "y": [box.y for box in boxes.values()],
        "text": ["<br>".join(map(literal, box.lines)) for box in boxes.values()],
        "textfont": {"size": round(FONT * zoom, 1), "weight": 600},
    }
    return [*frames, _QUIET | labels]


def _lines(layout: Placement, drawn: list[Stroke], zoom: float) -> list[dict[str, Any]]:
    alike = defaultdict(list)
    for stroke in drawn:
        route = layout.routes[stroke.link].copy()
        route[-1, 1] -= 8 * stroke.directed  # A thick line would blunt the arrowhead.
        alike[faded(stroke.colour, stroke.opacity), stroke.width * zoom**2, stroke.dash].append(route)
    return [
        _QUIET | joined(routes) | {"mode": "lines", "line": {"color": colour, "width": width, "dash": dash}}
        for (colour, width, dash), routes in alike.items()
    ]


def _heads(layout: Placement, drawn: list[Stroke], zoom: float) -> dict[str, Any]:
    arrows = [stroke for stroke in drawn if stroke.directed]
    return _QUIET | {
        "mode": "markers",
        "x": [layout.routes[stroke.link][-1, 0] for stroke in arrows],
        "y": [layout.routes[stroke.link][-1, 1] for stroke in arrows],
        "marker": {
            "symbol": "arrow-down",
            "size": np.array([(9 + stroke.width) * zoom for stroke in arrows]),
            "color": [faded(stroke.colour, stroke.opacity) for stroke in arrows],
            "line": {"width": 0},
            "opacity": 1,
        },
        "unselected": {"marker": {"opacity": 1}},
    }


def _signs(layout: Placement, drawn: list[Stroke], zoom: float) -> dict[str, Any]:
    return _QUIET | {
        "mode": "markers+text",
        "x": [layout.middles[stroke.link][0] for stroke in drawn],
        "y": [layout.middles[stroke.link][1] for stroke in drawn],
        "text": [stroke.sign for stroke in drawn],
        "textfont": {"color": "white", "size": 13 * zoom, "weight": "bold"},
        "marker": {
            "size": 16 * zoom,
            "symbol": ["diamond" if stroke.required else "circle" for stroke in drawn],
            "color": [faded(stroke.colour, stroke.opacity if stroke.sign else 0) for stroke in drawn],
        },
        "customdata": [[str(name) for name in stroke.link] for stroke in drawn],
        "hovertext": [stroke.hover for stroke in drawn],
        "hoverinfo": "text",
        "selected": {"marker": {"size": 24}},
        "unselected": {"marker": {"opacity": 1}, "textfont": {"color": "white"}},
    }


def _key(edges: pd.DataFrame, drawn: list[Stroke]) -> list[dict[str, Any]]:
    signs = {stroke.sign for stroke in drawn}
    verdicts = set(edges.get("verdict", ()))
    entries = [
        (f"{sign} {word}", colour, "solid")
        for sign, word, colour in (("+", "raises", BLUE), ("−", "lowers", RED))
        if sign in signs
    ]
    entries += [
        (VERDICT_NAMES[verdict], GREY, dash) for verdict, dash in DASHES.items() if verdict in verdicts
    ]
    if not all(stroke.directed for stroke in drawn):
        entries.append(("No arrowhead: direction unknown", faded(GREY, 0), "solid"))
    blank = {"type": "scatter", "x": [None], "y": [None], "mode": "lines"}
    return [
        blank | {"name": name, "line": {"color": colour, "dash": dash, "width": 3}}
        for name, colour, dash in entries
    ]


def neighbourhood(
    names: Sequence[str], edges: pd.DataFrame, centres: Collection[str], most: int = 25
) -> tuple[list[str], pd.DataFrame]:
    """The `centres` with their causes and effects, nearest first, for as many steps as stay within `most`."""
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


def hub(graph: "Graph") -> str | None:
    """The column to focus on when the whole graph is too large to read."""
    ends = pd.concat([graph.edges["cause"], graph.edges["effect"]])
    return ends.value_counts().index[0] if len(graph.order) > READABLE and len(ends) else None


def visible_part(
    graph: "Graph", focus: str | None = None, hidden: Collection[str] = ()
) -> tuple[list[str], pd.DataFrame]:
    """The nodes and edges left once the verdicts `hidden` are filtered out, and `focus` is closed in on."""
    edges = graph.edges[~graph.edges["verdict"].isin(hidden)]
    return (graph.order, edges) if focus is None else neighbourhood(graph.order, edges, [focus])


def result_figure(
    graph: "Graph", focus: str | None = None, hidden: Collection[str] = (), width: float = PAGE_WIDTH
) -> go.Figure:
    """What `discover` found. Pass `focus=hub(graph)` for a drawing that is readable at any size."""
    return graph_figure(
        *visible_part(graph, focus, hidden), marked=[focus] if focus is not None else [], width=width
    )
