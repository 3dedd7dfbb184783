"""A graph that a method found, drawn against the true one."""

from collections.abc import Collection

from ..charts import BLUE, GREY, ORANGE, RED
from ..questions.causes.graph import Graph
from ..questions.causes.knowledge import Arrow
from .charts import Link

KEY = "Blue: right. Grey, with no head: direction unknown. ↺: reversed. ✗: extra. Dotted: missing."


def marked_links(graph: Graph, truth: Collection[Arrow]) -> list[Link]:
    links, joined = [], set()
    for edge in graph.edges.itertuples():
        arrow = edge.cause, edge.effect
        if arrow not in truth and arrow[::-1] not in truth:
            mark, colour = "✗", RED
        elif not edge.directed:
            mark, colour = "", GREY
        else:
            mark, colour = ("", BLUE) if arrow in truth else ("↺", ORANGE)
        dash = "dash" if edge.verdict in ("uncertain", "weak") else "solid"
        links.append(Link(*arrow, mark, colour, bool(edge.directed), dash))
        joined |= {arrow, arrow[::-1]}
    missed = [arrow for arrow in truth if arrow not in joined]
    return links + [Link(*arrow, "", RED, directed=False, dash="2px,6px") for arrow in missed]
