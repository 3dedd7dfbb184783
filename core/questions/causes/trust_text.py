"""How far the answer from a causal graph can be trusted, and what it took for granted."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ...notes import Note, Weight
from ...stats.checks import Status
from ...words import counted, listed, named, uncapitalised
from ..grading import Finding, observed
from .arithmetic import BY_ARITHMETIC
from .arrow_text import hidden_words
from .check_text import fault_words
from .graph import Graph
from .text import headline_edges, outcome_of, unsteady_edges

_MOSTLY = 0.75
_CLEARLY = 0.1
_STAND_INS = "Such a link comes and goes when columns that are much alike can stand in for one another."
_TRY_IT = "Try any change on a small scale first."
_ANTICIPATE = "These causes cannot be changed: use them to anticipate what follows."
_SOURCES = {
    "time": "time",
    "roles": "the columns' roles",
    "knowledge": "what was stated beforehand",
    "noise": "the shape of the noise",
    "collider": "how the links meet",
}


def headline_check(graph: Graph) -> Finding:
    """Of the links that the headline speaks of, and not of the whole graph. Its remedy is the advice."""

    def found(status: Status, text: str, advice: str) -> Finding:
        return Finding(status, "The headline's links", text, advice)

    if not graph.resamples:
        return found("caution", "With no re-runs, no link was checked.", "Treat the graph as a first sketch.")
    outcome = outcome_of(graph)
    leading = headline_edges(graph)
    confident = leading["verdict"] == "confident"
    failed = [check for check in graph.checks if check.status == "failed"]
    about_rows = [check for check in failed if check.kind in ("size", "groups")]
    if about_rows and not confident.any():
        faults = "; ".join(map(fault_words, about_rows))
        return found(
            "failed",
            f"The rows can mislead: {faults}.",
            "Name the dates and the groups, or add rows.",
        )
    if leading.empty and len(unsteady_edges(graph)):
        return found("caution", _STAND_INS, "Leave out columns that measure nearly the same thing.")
    if leading.empty and graph.hidden:
        reason = (
            "A hidden cause fits the rows, and an arrow either way does not. Other patterns can look alike."
        )
        return found("caution", reason, "Do not expect a change in one of them to move the other.")
    if leading.empty:
        reason = (
            f"{counted(graph.rows, 'row')} can hide a small effect, so this does not show that there is none."
        )
        return found("caution", reason, "Look for causes that the table does not record.")
    if wholes := [
        note.columns[0]
        for note in graph.notes
        if note.kind == "part" and note.columns[0] in set(leading["cause"])
    ]:
        return found("caution", BY_ARITHMETIC, f"Ask what moves {named(wholes)}.")
    if confident.mean() >= (1 if outcome is not None else _MOSTLY):
        given = graph.roles is not None and leading["cause"].isin(graph.roles.background).all()
        unproven = observed("these columns were", _why_trusted(leading[confident]))
        return replace(unproven, remedy=_ANTICIPATE if given else _TRY_IT)
    doubted = leading[~confident].iloc[0]
    why = uncapitalised(doubted["reason"])
    reason = f"Between {named([doubted['cause'], doubted['effect']])}, {why}"
    return found("caution", reason, "Treat the links of medium trust as leads to test, and not as causes.")


def _why_trusted(edges: pd.DataFrame) -> str:
    sources = listed(words for source, words in _SOURCES.items() if source in set(edges["direction"]))
    least = edges["link_support"].min()
    often = "every" if least == 1 else f"{int(100 * least)}% or more of the"
    subject = "the link shows" if len(edges) == 1 else "the links show"
    return (
        f"Still, {subject} in {often} {'re-run' if least == 1 else 're-runs'} on other draws of the "
        f"rows, with direction from {sources}."
    )


def assumptions(graph: Graph) -> list[Note]:
    """What the roles said, which the search did not question."""
    roles = graph.roles
    if roles is None:
        return []
    claims = []
    if background := [name for name in roles.background if name in graph.variables]:
        claims.append(f"nothing here causes {named(background, most=4, joiner='or')}")
    if following := [name for name in roles.consequences if name in graph.variables]:
        claims.append(f"{named(following, most=3)} came after the rest")
    notes = [Note(f"Assumed: {'; '.join(claims)}.", "roles", Weight.CONTEXT)] if claims else []
    ways = []
    if roles.groups and not any(note.kind == "groups_unused" for note in graph.notes):
        ways.append(f"within each {named(roles.groups)}")
    if delays := graph.model.design.delays:
        ways.append(f"over delays of up to {counted(delays, graph.period)}")
    return [*notes, Note(f"Searched {listed(ways)}.", "arrangement", Weight.CONTEXT)] if ways else notes


def hidden_notes(graph: Graph) -> list[Note]:
    """The hidden causes that the headline has no room for."""
    told = [group for group in graph.hidden if outcome_of(graph) in (None, *group)][:1]
    others = [group for group in graph.hidden if group not in told]
    return [
        Note(hidden_words(group), "hidden", Weight.CONTEXT if place < 2 else Weight.DETAIL, group)
        for place, group in enumerate(others)
    ]


def unsteady(graph: Graph) -> list[Note]:
    """Why a column that goes strongly with the outcome, as on Drivers, is not in the headline."""
    weak = unsteady_edges(graph)
    if weak.empty or headline_edges(graph).empty:
        return []
    names = weak["cause"].unique().tolist()
    text = f"Strong but unsteady: {named(names, most=3)}. {_STAND_INS}"
    return [Note(text, "unsteady", Weight.CONTEXT, names)]


def reversals(graph: Graph) -> list[Note]:
    """Why a link in the headline runs against what a plain chart of its two columns shows."""
    against = []
    for edge in (
        headline_edges(graph)
        .head(3 * (outcome_of(graph) is not None))
        .query("delay == 0 and shape != 'turning'")
        .to_dict("records")
    ):
        x, y = (
            pd.Series(graph.variables[name].numbers(graph.sample[name]))
            for name in (edge["cause"], edge["effect"])
        )
        if min(x.nunique(), y.nunique()) > 1 and x.corr(y) * np.sign(edge["weight"]) < -_CLEARLY:
            against.append(edge["cause"])
    held = "other causes and the groups" if graph.roles and graph.roles.groups else "other causes"
    text = f"Taken alone, {named(against)} goes the opposite way: here the {held} are held still."
    return [Note(text, "reversal", Weight.CONTEXT, against)] if against else []
