"""A graph as a file: an SVG image, DOT for Graphviz, and GraphML for Gephi, yEd and Cytoscape."""

import re
from collections.abc import Sequence
from html import escape
from typing import Any

import pandas as pd

from ....charts import GREY
from ....words import number
from ..arrow_text import delay_words, verb_of
from ..trust import has_head
from .figure import LABEL_FONT, Unseen, label_spots, layout_for
from .layout import FONT, LINE
from .strokes import LINES, SIGNS, strokes


def _printable(name: object) -> str:
    """XML cannot hold control characters, even escaped."""
    return re.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f]", "\ufffd", str(name))


def to_svg(names: Sequence[str], edges: pd.DataFrame, period: str = "") -> str:
    """The drawing at its natural size, however wide that is."""
    layout = layout_for(names, edges)
    parts = []

    def text(x: float, y: float, words: str, colour: str = "#222") -> str:
        return (
            f'<text x="{x:.1f}" y="{y + 0.35 * FONT:.1f}" fill="{colour}">{escape(_printable(words))}</text>'
        )

    def line(points: str, colour: str, width: float, dash: str) -> str:
        dashes = "none" if dash == "solid" else dash
        return (
            f'<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="{width}" '
            f'stroke-dasharray="{dashes}"/>'
        )

    signs = []
    drawn = strokes(edges, period=period)
    for stroke in drawn:
        route = layout.routes[stroke.link].copy()
        tip_x, tip_y = route[-1]
        if stroke.head:
            heading = layout.heading(stroke.link)
            route[-1, 1] -= 10 * heading
            look = f'fill="{stroke.colour}"'
            parts.append(f'<path d="M{tip_x:.1f} {tip_y:.1f}l-6 {-11 * heading}h12z" {look}/>')
        parts.append(
            line(" ".join(f"{x:.1f},{y:.1f}" for x, y in route), stroke.colour, stroke.width, stroke.dash)
        )
        x, y = layout.middles[stroke.link]
        if stroke.sign:
            signs += [
                f'<circle cx="{x:.1f}" cy="{y:.1f}" r="8" fill="{stroke.colour}"/>',
                text(x, y, stroke.sign, "white"),
            ]
    labels = [
        text(spot.x, spot.y, stroke.label, stroke.colour) for stroke, spot in label_spots(layout, drawn)
    ]
    signs += [f'<g font-size="{LABEL_FONT}">', *labels, "</g>"]
    for box in layout.boxes.values():
        corner = f'x="{box.x - box.width / 2:.1f}" y="{box.y - box.height / 2:.1f}"'
        parts.append(
            f'<rect {corner} width="{box.width:.1f}" height="{box.height}" fill="#f0f1f2" stroke="{GREY}"/>'
        )
        parts += [
            text(box.x, box.y + LINE * (row - (len(box.lines) - 1) / 2), words)
            for row, words in enumerate(box.lines)
        ]
    key = [each for verdict, each in LINES.items() if verdict in {stroke.verdict for stroke in drawn}]
    for index, (name, dash) in enumerate(key):
        x = 10 + 190 * index
        y = layout.height + 20
        parts += [line(f"{x},{y} {x + 40},{y}", GREY, 3, dash), text(x + 105, y, name)]
    width = round(layout.width) + 20
    height = round(layout.height) + 50
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            'font-family="sans-serif" '
            f'font-size="{FONT}" text-anchor="middle">',
            '<rect width="100%" height="100%" fill="white"/><g transform="translate(10 10)">',
            *parts,
            *signs,
            "</g></svg>",
        ]
    )


def to_dot(names: Sequence[str], edges: pd.DataFrame, period: str = "") -> str:
    """Nodes are numbered and carry their names as labels, since DOT reads a colon in an ID as a port."""
    import pydot

    graph = pydot.Dot("causes")
    graph.set_node_defaults(shape="box")
    for position, name in enumerate(names):
        label = pydot.make_quoted(str(name).replace("\\", "\\\\"))
        graph.add_node(pydot.Node(str(position), label=label))
    styles = {"uncertain": "dashed", "weak": "dotted", "required": "bold"}
    for edge in edges.assign(directed=has_head(edges)).to_dict("records"):
        sign, colour = SIGNS[verb_of(edge)]
        weight = number(edge["weight"]) if edge["directed"] and sign != "~" else ""
        attributes: dict[str, Any] = {
            "label": f"{weight} {delay_words(period, edge['delay'])}".strip() if edge["delay"] else weight,
            "color": colour,
            "style": styles.get(edge["verdict"], "solid"),
            "dir": "forward" if edge["directed"] else "none",
        } | ({"tooltip": LINES[edge["verdict"]][0]} if pd.notna(edge["verdict"]) else {})
        graph.add_edge(pydot.Edge(names.index(edge["cause"]), names.index(edge["effect"]), **attributes))
    return graph.to_string()


def to_graphml(names: Sequence[str], edges: pd.DataFrame, period: str = "") -> str:
    """A cause that acts at several delays has an edge for each."""
    import networkx as nx

    several = edges.duplicated(["cause", "effect"]).any()
    graph = nx.MultiDiGraph(period=period) if several else nx.DiGraph(period=period)
    ids = {
        name: _printable(name) + (f" {name.number + 1}" if isinstance(name, Unseen) else "") for name in names
    }
    graph.add_nodes_from((ids[name], {"label": _printable(name)}) for name in names)
    for edge in edges.assign(directed=has_head(edges)).to_dict("records"):
        ends = ids[edge.pop("cause")], ids[edge.pop("effect")]
        graph.add_edge(*ends, **{str(key): value for key, value in edge.items() if pd.notna(value)})
    return "\n".join(nx.generate_graphml(graph, named_key_ids=True))
