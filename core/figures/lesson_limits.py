"""Lesson 5's charts."""

import plotly.graph_objects as go

from ..lessons.limits import COOLING, HEAT, LOAD, SEASON, SUN, WEAR, Discoveries
from .lesson import Link, diagram
from .style import BLUE, GREY, RED

KEY = (
    "Red with ✗: a false or reversed edge. Red and dotted: a true arrow that was missed. No arrowhead: "
    "direction unknown. Dashed: LiNGAM is not confident."
)
_PLACES = {SUN: (0.4, 0.76), COOLING: (0.12, 0.52), HEAT: (0.46, 0.3), LOAD: (0.9, 0.6), WEAR: (0.8, 0.06)}
_HEIGHT = 350


def _found(result: Discoveries, method: str) -> list[Link]:
    links, joined = [], set()
    for edge in result.graphs[method].edges.itertuples():
        arrow = edge.cause, edge.effect
        right = arrow in result.truth or (not edge.directed and arrow[::-1] in result.truth)
        dash = "dash" if edge.verdict in ("uncertain", "weak") else "solid"
        links.append(Link(*arrow, "" if right else "✗", BLUE if right else RED, bool(edge.directed), dash))
        joined |= {arrow, arrow[::-1]}
    missed = [arrow for arrow in result.truth if arrow not in joined and SEASON not in arrow]
    return links + [Link(*arrow, "", RED, directed=False, dash="2px,6px") for arrow in missed]


def limits_figures(result: Discoveries) -> list[go.Figure]:
    places = _PLACES | ({SEASON: (0.75, 0.95)} if (SEASON, SUN) in result.truth else {})
    true = [Link(*arrow, colour=GREY) for arrow in result.truth]
    found = [diagram(_PLACES, _found(result, method), method, height=_HEIGHT) for method in result.graphs]
    return [diagram(places, true, "The truth", height=_HEIGHT), *found]
