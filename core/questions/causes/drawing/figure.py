"""The drawing of a causal graph. The user clicks an edge's sign, since plotly's lines take no clicks."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ....charts import GREY, ORANGE, Trace, canvas, dots, faded, line, literal, texts
from ..arrow_text import HIDDEN
from ..graph import Graph
from ..text import outcome_of
from ..trust import has_head
from .layout import FONT, Box, Placement, lay_out
from .strokes import LINES, SIGN_WORDS, Stroke, strokes

PAGE_WIDTH = 860
PHONE_WIDTH = 350
LABEL_FONT = 12
HIDDEN_AT_FIRST = ("weak",)
_LEGEND_LINE = 22
_HEAD_SYMBOLS = {1: "arrow-down", -1: "arrow-up"}

_READABLE_COLUMNS = 24
_READABLE_EDGES = 24
_NEAR_COLUMNS = 14


@dataclass(frozen=True)
class Unseen:
    """The node of a hidden cause, which no column's name can be mistaken for."""

    number: int

    def __str__(self) -> str:
        return HIDDEN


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
    zoom = min(1, width / layout.width)
    key = _key(drawn)
    traces = [*_boxes(layout, marked, zoom), *_lines(layout, drawn, zoom), _heads(layout, drawn, zoom)]
    hidden = {"visible": False, "fixedrange": len(names) <= 20}
    top = 4 + _LEGEND_LINE * int(np.ceil(len(key) / max(1, width // 140)))
    return canvas(
        traces=[*traces, _signs(layout, drawn, zoom), _handles(layout, zoom), *key],
        height=max(60, int(layout.height * zoom)) + top + 4,
        margin={"l": 0, "r": 0, "t": top, "b": 4},
        xaxis=hidden | {"range": [-2, layout.width + 2]},
        yaxis=hidden | {"range": [layout.height, 0]},
        legend={"itemclick": False, "itemdoubleclick": False, "itemwidth": 36, "font": {"size": 12}},
        showlegend=True,
        hovermode="closest",
        annotations=[_label(stroke, spot, zoom) for stroke, spot in label_spots(layout, drawn)],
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
    looks = {
        "plain": (GREY, 0.12, 1, "solid"),
        "marked": (ORANGE, 0.2, 3, "solid"),
        "hidden": (GREY, 0, 1.5, "dot"),
    }
    kinds = {
        name: "hidden" if isinstance(name, Unseen) else "marked" if name in marked else "plain"
        for name in layout.boxes
    }
    for kind, (colour, opacity, width, dash) in looks.items():
        x, y = joined(_outline(box) for name, box in layout.boxes.items() if kinds[name] == kind)
        frames.append(
            line(
                x,
                y,
                "",
                colour,
                width,
                dash,
                fill="toself",
                fillcolor=faded(colour, opacity),
                hoverinfo="skip",
            )
        )
    boxes = layout.boxes.values()
    names = ["<br>".join(map(literal, box.lines)) for box in boxes]
    x, y = [box.x for box in boxes], [box.y for box in boxes]
    return [*frames, texts(x, y, names, size=round(FONT * zoom, 1), weight=600)]


def _lines(layout: Placement, drawn: list[Stroke], zoom: float) -> list[Trace]:
    alike = defaultdict(list)
    for stroke in drawn:
        route = layout.routes[stroke.link].copy()
        if stroke.head:  # A line would blunt it.
            route[-1, 1] -= 9 * layout.heading(stroke.link)
        alike[faded(stroke.colour, stroke.opacity), stroke.width * zoom**2, stroke.dash].append(route)
    return [
        line(*joined(routes), "", colour, width, dash, hoverinfo="skip")
        for (colour, width, dash), routes in alike.items()
    ]


def _heads(layout: Placement, drawn: list[Stroke], zoom: float) -> Trace:
    arrows = [stroke for stroke in drawn if stroke.head]
    x, y = np.reshape([layout.routes[stroke.link][-1] for stroke in arrows], (-1, 2)).T
    symbols = [_HEAD_SYMBOLS[layout.heading(stroke.link)] for stroke in arrows]
    colours = [faded(stroke.colour, stroke.opacity) for stroke in arrows]
    sizes = np.array([(11 + stroke.width / 2) * zoom for stroke in arrows])
    heads = dots(x, y, "", colours, sizes, symbols, marker={"line": {"width": 0}, "opacity": 1})
    return heads | {"hoverinfo": "skip", "unselected": {"marker": {"opacity": 1}}}


def _handles(layout: Placement, zoom: float) -> Trace:
    """Unseen marks along each column's box, which take its clicks."""
    spots = [
        (x, box.y, [str(name)])
        for name, box in layout.boxes.items()
        if not isinstance(name, Unseen)
        for x in np.linspace(
            box.x - box.width / 2 + 12, box.x + box.width / 2 - 12, int(box.width // 24) + 1
        ).tolist()
    ]
    x, y, names = (list(each) for each in zip(*spots, strict=True))
    return dots(x, y, "", faded(GREY, 0), 26 * zoom, "square") | {"customdata": names, "hoverinfo": "none"}


def _signs(layout: Placement, drawn: list[Stroke], zoom: float) -> Trace:
    x, y = np.reshape([layout.middles[stroke.link] for stroke in drawn], (-1, 2)).T
    colours = [faded(stroke.colour, stroke.opacity if stroke.sign else 0) for stroke in drawn]
    symbols = ["diamond" if stroke.verdict == "required" else "circle" for stroke in drawn]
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


def _label(stroke: Stroke, spot: Box, zoom: float) -> dict[str, Any]:
    return {
        "x": spot.x,
        "y": spot.y,
        "text": literal(stroke.label),
        "showarrow": False,
        "borderpad": 0,
        "bgcolor": faded(stroke.colour, stroke.opacity),
        "font": {"color": "white", "size": LABEL_FONT * zoom},
    }


def label_spots(layout: Placement, drawn: list[Stroke]) -> list[tuple[Stroke, Box]]:
    """Beside its sign, for each label that covers nothing there. The others are only in the hover text."""
    taken = [
        *layout.boxes.values(),
        *(Box(*layout.middles[each.link], 16, 16, ()) for each in drawn if each.sign),
    ]
    found = []
    for stroke in sorted((each for each in drawn if each.label), key=lambda each: -each.width):
        (x, y), width = layout.middles[stroke.link], 0.52 * LABEL_FONT * len(stroke.label) + 4
        spots = (Box(x + side * (width / 2 + 10), y, width, LABEL_FONT + 5, ()) for side in (1, -1))
        inside = (spot for spot in spots if width / 2 < spot.x < layout.width - width / 2)
        if spot := next((spot for spot in inside if not any(map(spot.overlaps, taken))), None):
            taken.append(spot)
            found.append((stroke, spot))
    return found


def _key(drawn: list[Stroke]) -> list[Trace]:
    """Marks that stand only in the legend."""
    nowhere = [None], [None]
    colours, verdicts = {stroke.sign: stroke.colour for stroke in drawn}, {stroke.verdict for stroke in drawn}
    return [
        *(
            line(*nowhere, f"{sign} {word}", colours[sign])
            for sign, word in SIGN_WORDS.items()
            if sign in colours
        ),
        *(
            line(*nowhere, name, GREY, dash=dash)
            for verdict, (name, dash) in LINES.items()
            if verdict in verdicts
        ),
    ]


def neighbourhood(
    names: Sequence[str], edges: pd.DataFrame, centres: Collection[str], most: int = 25
) -> tuple[list[str], pd.DataFrame]:
    """The `centres` with their causes and effects, nearest first, for as many steps as stay within `most`."""
    import networkx as nx

    graph = nx.DiGraph(zip(edges["cause"], edges["effect"], strict=True))
    loose = edges[~has_head(edges) | (edges.get("direction") == "hidden")]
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
    edges = graph.edges[~graph.edges["verdict"].isin(HIDDEN_AT_FIRST)].drop_duplicates(["cause", "effect"])
    if edges.empty or (len(graph.order) <= _READABLE_COLUMNS and len(edges) <= _READABLE_EDGES):
        return None
    links = pd.concat([edges["cause"], edges["effect"]]).value_counts()
    outcome = outcome_of(graph)
    return outcome if outcome in links.index else links.index[0]


def visible_part(
    graph: Graph, focus: str | None = None, hidden: Collection[str] = HIDDEN_AT_FIRST
) -> tuple[list[Any], pd.DataFrame]:
    """The nodes and edges left once the verdicts `hidden` are filtered out, and `focus` is closed in on."""
    names: list[Any] = graph.order
    edges = graph.edges
    if graph.hidden and "uncertain" not in hidden:
        facts = {
            "directed": True,
            "direction": "hidden",
            "verdict": "uncertain",
            "delay": 0,
            "strength": 0.25,
        }
        shared = [
            facts | {"cause": Unseen(number), "effect": name}
            for number, group in enumerate(graph.hidden)
            for name in group
        ]
        names, edges = (
            [*map(Unseen, range(len(graph.hidden))), *names],
            pd.concat([edges, pd.DataFrame(shared)], ignore_index=True),
        )
    edges = edges[~edges["verdict"].isin(hidden)].astype({"cause": object, "effect": object})
    if focus is None:
        return names, edges
    names, near = neighbourhood(names, edges, [focus], _NEAR_COLUMNS)
    if len(near.drop_duplicates(["cause", "effect"])) <= _READABLE_EDGES:
        return names, near
    own = near[(near["cause"] == focus) | (near["effect"] == focus)]
    return [name for name in names if name in {*own["cause"], *own["effect"]}], own


def result_figure(
    graph: Graph,
    focus: str | None = None,
    hidden: Collection[str] = HIDDEN_AT_FIRST,
    picked: str | None = None,
    width: float = PAGE_WIDTH,
) -> go.Figure:
    """Pass `first_focus(graph)` for a drawing that is readable at any size. `picked` is marked."""
    marked = next((name for name in (picked, focus, outcome_of(graph)) if name is not None), None)
    return graph_figure(
        *visible_part(graph, focus, hidden),
        marked=[] if marked is None else [marked],
        width=width,
        period=graph.period,
    )
