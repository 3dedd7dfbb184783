"""How each edge of a graph is drawn.

Colour and a sign say which way it moves its effect, width how strongly, and the line how far to trust it.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from ....charts import BLUE, GREY, PURPLE, RED, literal
from ....words import counted, number
from ..arrow_text import DIRECTION_WORDS, delay_words, verb_of
from ..trust import has_head

LINES = {
    "confident": ("High trust", "solid"),
    "uncertain": ("Medium trust", "8px,5px"),
    "weak": ("Low trust", "2px,4px"),
    "required": ("Required by you", "14px,3px,3px,3px"),
}
"""Each verdict's name and dashes."""
SIGNS = {"raises": ("+", BLUE), "lowers": ("−", RED), "turns": ("~", PURPLE), "changes": ("~", PURPLE)}
SIGN_WORDS = {"+": "raises", "−": "lowers", "~": "varies"}


@dataclass(frozen=True)
class Stroke:
    link: tuple[str, str]
    head: bool
    verdict: str | None
    colour: str
    opacity: float
    width: float
    sign: str
    label: str
    """Its delays."""
    hover: str

    @property
    def dash(self) -> str:
        return LINES[self.verdict or "confident"][1]


def strokes(
    edges: pd.DataFrame, lit: Collection[tuple[str, str]] | None = None, period: str = ""
) -> list[Stroke]:
    """One for each pair. A cause that acts at several delays is drawn as its strongest solid arrow."""
    by_pair = defaultdict(list)
    for edge in edges.assign(directed=has_head(edges)).to_dict("records"):
        by_pair[edge["cause"], edge["effect"]].append(edge)
    found = []
    for link, alike in by_pair.items():
        firm = [edge for edge in alike if edge.get("link") != "weak"] or alike
        edge = max(firm, key=lambda each: abs(each.get("strength", 0)))
        sign, colour = (
            SIGNS[verb_of(edge)]
            if ("shape" in edge and pd.notna(edge["shape"])) or pd.notna(edge.get("weight"))
            else ("", GREY)
        )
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
        verdict = edge.get("verdict") if edge.get("verdict") in LINES else None
        found.append(Stroke(link, edge["directed"], verdict, colour, opacity, width, sign, label, hover))
    return sorted(found, key=lambda stroke: stroke.opacity)


def _delays(delays: list[int], period: str) -> str:
    first, last = min(delays), max(delays)
    return f"{'up to ' * (first < last)}{counted(last, period or 'period')} later" if last else ""


def _hover(edge: Mapping[Any, Any], period: str) -> list[str]:
    directed = edge.get("directed", True)
    later = f", {delay_words(period, edge['delay'])}" if edge.get("delay") else ""
    lines = [f"<b>{literal(edge['cause'])} {'→' if directed else '—'} {literal(edge['effect'])}{later}</b>"]
    if edge.get("weight_low", 0) < edge.get("weight_high", 0):
        lines.append(f"Weight: {number(edge['weight_low'])} to {number(edge['weight_high'])} per unit")
    elif pd.notna(edge.get("weight")) and verb_of(edge) in ("raises", "lowers"):
        lines.append(f"Weight: {number(edge['weight'])} per unit")
    if edge.get("verdict") in LINES:
        support, trust = edge.get("link_support"), LINES[edge["verdict"]][0]
        lines.append(trust if pd.isna(support) else f"{trust}: in {support:.0%} of re-runs")
        if edge.get("direction") in DIRECTION_WORDS:
            lines.append(f"Direction from: {DIRECTION_WORDS[edge['direction']].lower()}")
    return lines
