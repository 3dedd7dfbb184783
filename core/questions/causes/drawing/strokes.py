"""How each edge of a graph is drawn.

Colour and a sign say which way it moves its effect, and width how strongly. The line says whether the link
is solid, and the head where its direction comes from.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, Literal

import pandas as pd

from ....charts import BLUE, GREY, PURPLE, RED, literal
from ....words import counted, listed, number
from ..arrow_text import DIRECTION_WORDS, delay_words, verb_of

Head = Literal["given", "found", "none"]
LINES = {
    "Solid link": "solid",
    "Solid, but in doubt": "8px,5px",
    "Weak link": "2px,4px",
    "Required by you": "14px,3px,3px,3px",
}
HEADS: dict[Head, str] = {
    "given": "Direction from time, roles or you",
    "found": "Direction from the data",
    "none": "No head: direction unknown",
}
SIGNS = {"raises": ("+", BLUE), "lowers": ("−", RED), "turns": ("~", PURPLE), "changes": ("~", PURPLE)}
SIGN_WORDS = {"+": "raises", "−": "lowers", "~": "varies"}
_HEAD_OF: dict[str, Head] = {"noise": "found", "collider": "found", "none": "none"}


@dataclass(frozen=True)
class Stroke:
    link: tuple[str, str]
    head: Head
    line: str | None
    """A key of `LINES`, if the edge was judged."""
    colour: str
    opacity: float
    width: float
    sign: str
    label: str
    """Its delays."""
    hover: str

    @property
    def dash(self) -> str:
        return LINES.get(self.line or "", "solid")


def strokes(
    edges: pd.DataFrame, lit: Collection[tuple[str, str]] | None = None, period: str = ""
) -> list[Stroke]:
    """One for each pair. A cause that acts at several delays is drawn as its strongest solid arrow."""
    by_pair = defaultdict(list)
    for edge in edges.to_dict("records"):
        by_pair[edge["cause"], edge["effect"]].append(edge)
    found = []
    for link, alike in by_pair.items():
        firm = [edge for edge in alike if edge.get("link") != "weak"] or alike
        edge = max(firm, key=lambda each: abs(each.get("strength", 0)))
        line = _line(edge)
        head = _HEAD_OF.get(edge.get("direction", ""), "given") if line else "given"
        sign, colour = SIGNS[verb_of(edge)] if "weight" in edge else ("", GREY)
        opacity = 0.6 if edge.get("verdict") == "weak" else 1.0
        width = 1.5 + round(4 * min(1, abs(edge.get("strength", 0.25))))
        label = _delays(
            [each.get("delay", 0) for each in firm if each.get("strength", 0) * edge.get("strength", 0) >= 0],
            period,
        )
        if edge.get("link") == "weak":  # Such labels would bury the solid links. The hover text has it.
            label = ""
        if lit is not None and link not in lit:
            sign, colour, opacity, width, label = "", GREY, 0.3, 1.5, ""
        hover = "<br>".join(text for each in alike for text in _hover(each, period))
        head = head if edge.get("directed", True) else "none"
        found.append(Stroke(link, head, line, colour, opacity, width, sign, label, hover))
    return sorted(found, key=lambda stroke: stroke.opacity)


def _line(edge: Mapping[Any, Any]) -> str | None:
    match edge.get("verdict"):
        case "required":
            return "Required by you"
        case "weak":
            return "Weak link"
        case "uncertain" if edge.get("direction") != "none":
            return "Solid, but in doubt"
        case "uncertain" | "confident":
            return "Solid link"
    return None


def _delays(delays: list[int], period: str) -> str:
    *sooner, last = sorted(delays)
    if not last:
        return ""
    return listed([*(delay or "at once" for delay in sooner), counted(last, period or "period")]) + " later"


def _hover(edge: Mapping[Any, Any], period: str) -> list[str]:
    directed = edge.get("directed", True)
    later = f", {delay_words(period, edge['delay'])}" if edge.get("delay") else ""
    lines = [f"<b>{literal(edge['cause'])} {'→' if directed else '—'} {literal(edge['effect'])}{later}</b>"]
    if edge.get("weight_low", 0) < edge.get("weight_high", 0):
        lines.append(f"Weight: {number(edge['weight_low'])} to {number(edge['weight_high'])} per unit")
    elif "weight" in edge and verb_of(edge) in ("raises", "lowers"):
        lines.append(f"Weight: {number(edge['weight'])} per unit")
    if line := _line(edge):
        support = edge.get("link_support")
        lines.append(line if pd.isna(support) else f"{line}: in {support:.0%} of resamples")
        if "direction" in edge:
            lines.append(f"Direction from: {DIRECTION_WORDS[edge['direction']].lower()}")
    return lines
