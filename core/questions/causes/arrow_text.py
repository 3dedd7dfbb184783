"""Single edges of a causal graph in words, and the table of them all."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from ...words import capitalised, counted, difference, listed, named, number, quoted, unit_step
from ..fit.wording import is_plain_yes
from ..grading import Story
from .graph import Graph
from .trust import TRUST, has_head

DIRECTION_WORDS = {
    "time": "Time",
    "roles": "The roles",
    "knowledge": "What you know",
    "noise": "The noise's shape",
    "collider": "How the links meet (a collider)",
    "none": "Unknown",
}
HIDDEN = "Not in the table"
_SHAPE_WORDS = {"straight": "Straight", "curved": "Curved", "turning": "Up and down", "levels": "By category"}


def delay_words(period: str, delay: int) -> str:
    return f"{counted(delay, period or 'period')} later"


def hidden_words(group: Sequence[str]) -> str:
    return f"{named(group)} seem to share a cause that is not in the table."


def verb_of(edge: Mapping[Any, Any]) -> str:
    if edge.get("shape") == "turning":
        return "turns"
    if pd.isna(edge["weight"]):
        return "changes"
    return "raises" if edge["weight"] > 0 else "lowers"


def _second_level(graph: Graph, name: str) -> str | None:
    """What a column of two levels is when it counts as 1, unless that is a plain yes."""
    levels = graph.variables[name].levels
    return quoted(levels[1]) if len(levels) == 2 and not is_plain_yes(levels[1]) else None


def cause_words(graph: Graph, name: str) -> str:
    level = _second_level(graph, name)
    return f"{quoted(name)} being {level}" if level else quoted(name)


def effect_words(graph: Graph, name: str) -> str:
    two_levels = len(graph.variables[name].levels) == 2
    return f"the chance of {cause_words(graph, name)}" if two_levels else quoted(name)


def arrow_story(graph: Graph, edge: Mapping[Any, Any]) -> Story:
    """One row of `graph.edges`. Its verdict and reason are the caveats."""
    cause, effect = edge["cause"], edge["effect"]
    caveats = []
    if pd.notna(edge["verdict"]):
        caveats.append(
            edge["reason"]
            if edge["verdict"] == "required"
            else f"{TRUST[edge['verdict']]} trust. {edge['reason']}"
        )
    if caveats and edge["direction"] in ("noise", "collider"):
        caveats.append(f"Its direction comes from {DIRECTION_WORDS[edge['direction']].lower()}.")
    if not edge["directed"] or (edge["direction"] == "none" and pd.notna(edge["verdict"])):
        opening = (
            f"{named([cause, effect])} are linked, in a direction that is not known. If it runs this way, "
        )
        return Story(opening + _size(graph, edge), tuple(caveats[:1]))
    told = _size(graph, edge)
    return Story(capitalised(told), tuple(caveats))


def _size(graph: Graph, edge: Mapping[Any, Any]) -> str:
    cause, effect = edge["cause"], edge["effect"]
    later = f", {delay_words(graph.period, edge['delay'])}" if edge["delay"] else ""
    held = ", with its other causes held still" if (graph.edges["effect"] == effect).sum() > 1 else ""
    target = effect_words(graph, effect)
    verb = verb_of(edge)
    if verb == "turns":
        return f"{quoted(cause)} raises {target} in one part of its range, and lowers it in another{later}."
    if verb == "changes":
        return f"{target} differs with {quoted(cause)}{later}{held}."
    levels = graph.variables[cause].levels
    step = 1.0 if levels else unit_step(graph.model.deviation(cause))
    change = f"raising {quoted(cause)} by {difference(step, graph.variables[cause].unit)}"
    if len(levels) == 2:
        change = f"{quoted(cause)} being {quoted(levels[1])}, and not {quoted(levels[0])},"
    elif levels:
        change = f"one step up in {quoted(cause)}"
    if len(graph.variables[effect].levels) == 2:
        step, unit = 100 * step, "%"
    else:
        unit = "steps" if graph.variables[effect].levels else graph.variables[effect].unit
    amount = difference(abs(step * edge["weight"]), unit)
    average = " on average, along a curve" if edge["shape"] == "curved" else ""
    ranging = ""
    if edge["weight_low"] < edge["weight_high"]:
        ends = f"{number(step * edge['weight_low'])} to {number(step * edge['weight_high'])}"
        ranging = f" Over the graphs that fit equally well, the change ranges from {ends}."
    return f"{change} {verb} {target} by {amount}{average}{later}{held}.{ranging}"


def edges_table(graph: Graph) -> pd.DataFrame:
    """An undirected edge has no cause and no effect, so its ends stand in a column of their own."""
    edges = graph.edges
    directed = has_head(edges)
    ranged = edges["weight_low"] < edges["weight_high"]
    ends = zip(edges["cause"], edges["effect"], strict=True)
    columns = {
        "Cause": edges["cause"].where(directed),
        "Effect": edges["effect"].where(directed),
        "Linked, either way": pd.Series([f"{a} — {b}" for a, b in ends], edges.index, "str").mask(directed),
        "Delay": edges["delay"].map(lambda delay: delay_words(graph.period, delay)).where(edges["delay"] > 0),
        "Effect per unit": edges["weight"].mask(ranged | (edges["shape"] == "turning")),
        "At least": edges["weight_low"].where(ranged),
        "At most": edges["weight_high"].where(ranged),
        "Trust": edges["verdict"].map(TRUST),
        "Direction from": edges["direction"].map(DIRECTION_WORDS).where(edges["verdict"].notna()),
        "Shape": edges["shape"].map(_SHAPE_WORDS).where([graph.model.design.mixed] * len(edges)),
        "Strength (standard deviations)": edges["strength"],
        "Support": edges["support"].where(directed, edges["link_support"]),
        "Why": edges["reason"],
    }
    always = ("Cause", "Effect", "Effect per unit")
    table = pd.DataFrame(
        {name: each for name, each in columns.items() if name in always or each.notna().any()}
    )
    shared = [
        {
            "Cause": f"({HIDDEN.lower()})",
            "Effect": listed(group),
            "Trust": TRUST["uncertain"],
            "Why": hidden_words(group),
        }
        for group in graph.hidden
    ]
    return pd.concat([table, pd.DataFrame(shared)], ignore_index=True) if shared else table
