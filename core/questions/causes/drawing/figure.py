"""The drawing of a causal graph. The user clicks an edge's sign, since plotly's lines take no clicks."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ....charts import GREY, ORANGE, canvas, faded, literal
from .layout import FONT, Box, Placement, lay_out
from .strokes import HEADS, LINES, SIGN_WORDS, Stroke, strokes

PAGE_WIDTH = 860
PHONE_WIDTH = 350
_LEGEND_LINE = 22
_HEAD_SYMBOLS = {1: "arrow-down", -1: "arrow-up"}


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
    legend: bool = True,
    period: str = "",
) -> go.Figure:
    """`edges` has cause and effect, and any other columns of `Graph.edges`. Delays are counted in `period`s.

    `lit` dims every other edge, and `marked` highlights nodes. `width` is the room expected, in pixels.
    """
    layout = layout_for(names, edges, width)
    drawn = strokes(edges, lit, period)
    zoom = max(0.6, min(1, width / layout.width))
    key = _key(drawn) if legend else []
    traces = [*_boxes(layout, marked, zoom), *_lines(layout, drawn, zoom), _heads(layout, drawn, zoom)]
    labels = [_label(layout, stroke, zoom) for stroke in drawn if stroke.label]
    extras: dict[str, Any] = {"annotations": labels} if labels else {}
    hidden = {"visible": False, "fixedrange": len(names) <= 20}
    top = 4 + _LEGEND_LINE * int(np.ceil(len(key) / max(1, width // 230)))
    return canvas(
        traces=[*traces, _signs(layout, drawn, zoom), *key],
        height=max(60, int(layout.height * zoom)) + top + 4,
        margin={"l": 0, "r": 0, "t": top, "b": 4},
        xaxis=hidden | {"range": [-2, layout.width + 2]},
        yaxis=hidden | {"range": [layout.height, 0]},
        legend={"itemclick": False, "itemdoubleclick": False, "itemwidth": 36, "font": {"size": 12}},
        showlegend=legend,
        hovermode="closest",
        **extras,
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
        if stroke.head != "none":  # A line would blunt the arrowhead, or fill a hollow one.
            route[-1, 1] -= (12 if stroke.head == "found" else 9) * layout.heading(stroke.link)
        alike[faded(stroke.colour, stroke.opacity), stroke.width * zoom**2, stroke.dash].append(route)
    return [
        _QUIET | joined(routes) | {"mode": "lines", "line": {"color": colour, "width": width, "dash": dash}}
        for (colour, width, dash), routes in alike.items()
    ]


def _heads(layout: Placement, drawn: list[Stroke], zoom: float) -> dict[str, Any]:
    arrows = [stroke for stroke in drawn if stroke.head != "none"]
    return _QUIET | {
        "mode": "markers",
        "x": [layout.routes[stroke.link][-1, 0] for stroke in arrows],
        "y": [layout.routes[stroke.link][-1, 1] for stroke in arrows],
        "marker": {
            "symbol": [
                _HEAD_SYMBOLS[layout.heading(stroke.link)] + ("-open" if stroke.head == "found" else "")
                for stroke in arrows
            ],
            "size": np.array([(11 + stroke.width / 2) * zoom for stroke in arrows]),
            "color": [faded(stroke.colour, stroke.opacity) for stroke in arrows],
            "line": {"width": np.array([2 if stroke.head == "found" else 0 for stroke in arrows])},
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
            "symbol": ["diamond" if stroke.line == "Required by you" else "circle" for stroke in drawn],
            "color": [faded(stroke.colour, stroke.opacity if stroke.sign else 0) for stroke in drawn],
        },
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


def _key(drawn: list[Stroke]) -> list[dict[str, Any]]:
    def entry(name: str, **look: Any) -> dict[str, Any]:
        return {"type": "scatter", "x": [None], "y": [None], "name": name, "mode": "lines", **look}

    colours = {stroke.sign: stroke.colour for stroke in drawn}
    lines = {stroke.line for stroke in drawn}
    heads = {stroke.head for stroke in drawn if stroke.line or stroke.head == "none"}
    symbols = {"given": "triangle-down", "found": "triangle-down-open", "none": "line-ns-open"}
    return [
        *(
            entry(f"{sign} {word}", line={"color": colours[sign], "width": 3})
            for sign, word in SIGN_WORDS.items()
            if sign in colours
        ),
        *(
            entry(name, line={"color": GREY, "dash": dash, "width": 3})
            for name, dash in LINES.items()
            if name in lines
        ),
        *(
            entry(
                name,
                mode="markers",
                marker={
                    "color": GREY,
                    "size": 11,
                    "symbol": symbols[head],
                    "line": {"width": 2, "color": GREY},
                },
            )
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
