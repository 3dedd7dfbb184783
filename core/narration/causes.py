"""A causal graph in words: what acts on the outcome, how far to trust that, and what was assumed."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from ..causal.graph import Graph
from ..notes import Note, Weight
from ..words import counted, listed, named, quoted
from .causal_arrows import cause_words, delay_words, effect_words, verb_of
from .causal_arrows import edges_table as edges_table
from .causal_checks import fault_words
from .story import Grade

_MOST_NAMED = 3
_MOSTLY = 0.75
_VERBS = {
    "raises": ("raises", "raise"),
    "lowers": ("lowers", "lower"),
    "turns": ("moves", "move"),
    "changes": ("affects", "affect"),
}

Edge = Mapping[Any, Any]


@dataclass(frozen=True)
class Judgement:
    grade: Grade
    reason: str
    advice: str


def outcome_of(graph: Graph) -> str | None:
    return graph.roles.outcome if graph.roles and graph.roles.outcome in graph.variables else None


def leading_edges(graph: Graph) -> pd.DataFrame:
    """The links that the answer speaks of, the strongest first: those into the outcome or, with none, all."""
    edges = _news(graph)
    if (outcome := outcome_of(graph)) is not None:
        edges = edges[edges["effect"] == outcome]
    return edges.sort_values("strength", key=abs, ascending=False, kind="stable")


def _news(graph: Graph) -> pd.DataFrame:
    """The solid links that were found. That a lagged copy foretells its own column is no news."""
    edges = graph.edges
    source = {name: variable.source or name for name, variable in graph.variables.items()}
    own_past = edges["cause"].map(source).astype(object) == edges["effect"].map(source).astype(object)
    return edges[(edges["link"] != "weak") & (edges["verdict"] != "required") & ~own_past]


def headline(graph: Graph) -> str:
    outcome = outcome_of(graph)
    leading = leading_edges(graph)
    required = graph.edges[graph.edges["verdict"] == "required"]
    yours = [f"You required {counted(len(required), 'arrow')}."] if len(required) else []
    if leading.empty:
        line = "" if graph.model.design.mixed or graph.method == "auto" else " along a straight line"
        other = " other" if yours else ""
        among = f"among the {len(graph.order)} columns" if outcome is None else f"into {quoted(outcome)}"
        return " ".join([f"Found no{other} solid link{line} {among}.", *yours])
    if outcome is None:
        return " ".join([*_whole_graph(graph, leading), *yours])
    return " ".join([*_into_outcome(graph, leading, outcome), *yours])


def _into_outcome(graph: Graph, leading: pd.DataFrame, outcome: str) -> list[str]:
    strongest = leading.drop_duplicates("cause")
    alike: dict[object, list[Edge]] = {}
    for edge in strongest.head(_MOST_NAMED).to_dict("records"):
        kind = (verb_of(edge), edge["delay"]) if edge["verdict"] == "confident" else edge["cause"]
        alike.setdefault(kind, []).append(edge)
    *others, last = (
        _clause(graph, edges, "it" if index else effect_words(graph, outcome))
        for index, edges in enumerate(alike.values())
    )
    first = _sentence(f"{', '.join(others)}, and {last}" if others else last)
    if rest := strongest["cause"].tolist()[_MOST_NAMED:]:
        return [
            first,
            f"It also has {'solid links' if len(rest) > 1 else 'a solid link'} from {named(rest, most=3)}.",
        ]
    direct = set(graph.edges["cause"][graph.edges["effect"] == outcome])
    behind = _news(graph).query("verdict == 'confident'").sort_values("strength", key=abs, ascending=False)
    behind = behind[behind["effect"].isin(strongest["cause"]) & ~behind["cause"].isin(direct)]
    if behind.empty:
        return [first]
    causes = behind["cause"].unique()[:_MOST_NAMED]
    through = behind["effect"][behind["cause"].isin(causes)].unique()
    return [
        first,
        f"{named(causes)} {'act' if len(causes) > 1 else 'acts'} through {named(through, joiner='or')}.",
    ]


def _whole_graph(graph: Graph, leading: pd.DataFrame) -> list[str]:
    firm = leading[leading["verdict"] == "confident"]
    found = f"Found {counted(len(leading), 'solid link' if graph.resamples else 'link')}"
    if not graph.resamples:
        return [f"{found} among {len(graph.order)} columns."]
    if len(firm) == len(leading):
        tally = "with a confident direction" if len(firm) == 1 else "all with a confident direction"
    else:
        tally = f"{len(firm) or 'none'} with a confident direction"
    best = (firm if len(firm) else leading).to_dict("records")[0]
    which = "strongest of those" if 0 < len(firm) < len(leading) else "strongest"
    return [
        f"{found}, {tally}.",
        f"The {which}: {_clause(graph, [best], effect_words(graph, best['effect']))}.",
    ]


def _clause(graph: Graph, alike: list[Edge], effect: str) -> str:
    """Only a confident arrow is told as a cause. Of any other, the words say just what goes with what."""
    edge = alike[0]
    later = f" {delay_words(graph.period, edge['delay'])}" if edge["delay"] else ""
    verb = verb_of(edge)
    if edge["verdict"] == "confident":
        one, several = _VERBS[verb]
        causes = listed(cause_words(graph, each["cause"]) for each in alike)
        both_ways = " both ways" if verb == "turns" else ""
        return f"{causes} {one if len(alike) == 1 else several} {effect}{both_ways}{later}"
    if verb in ("raises", "lowers") and not graph.variables[edge["cause"]].levels:
        return f"{effect} {'rises' if verb == 'raises' else 'falls'} with {quoted(edge['cause'])}{later}"
    return f"{effect} differs with {quoted(edge['cause'])}{later}"


def _sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}."


def judgement(graph: Graph) -> Judgement:
    """Of the links that the headline speaks of, and not of the whole graph."""
    if not graph.resamples:
        return Judgement(
            "fair", "With no resamples, no link was checked.", "Treat the graph as a first sketch."
        )
    outcome = outcome_of(graph)
    leading = leading_edges(graph)
    if outcome is not None:
        leading = leading.drop_duplicates("cause").head(_MOST_NAMED)
    confident = leading["verdict"] == "confident"
    failed = [check for check in graph.checks if check.status == "failed"]
    about_rows = [check for check in failed if check.kind in ("size", "time", "groups")]
    if about_rows and not confident.any():
        faults = "; ".join(map(fault_words, about_rows))
        return Judgement("poor", f"The rows can mislead: {faults}.", "Do not act on these links.")
    if leading.empty:
        reason = (
            f"{counted(graph.rows, 'row')} can hide a small effect, so this does not show that there is none."
        )
        return Judgement("fair", reason, "Look for causes that the table does not record.")
    if confident.mean() >= (1 if outcome is not None else _MOSTLY):
        return Judgement("good", _why_trusted(leading[confident]), _TRY_IT)
    doubted = leading[~confident].iloc[0]
    why = doubted["reason"]
    reason = f"Between {named([doubted['cause'], doubted['effect']])}, {why[0].lower()}{why[1:]}"
    return Judgement("fair", reason, "Treat the links in doubt as leads to test, and not as causes.")


_TRY_IT = "Try a change on a small scale first: a cause outside the table can look just like these."
_SOURCES = {
    "time": "time",
    "roles": "the roles",
    "knowledge": "what you know",
    "noise": "the shape of the noise",
    "collider": "how the links meet",
}


def _why_trusted(edges: pd.DataFrame) -> str:
    sources = listed(words for source, words in _SOURCES.items() if source in set(edges["direction"]))
    least = edges["link_support"].min()
    often = "every resample" if least == 1 else f"at least {least:.0%} of resamples"
    subject = "The link recurs" if len(edges) == 1 else "These links recur"
    return f"{subject} in {often}, with direction from {sources}. That is evidence, and not proof."


def assumptions(graph: Graph) -> list[Note]:
    """What the roles said, which the search did not question."""
    roles = graph.roles
    if roles is None:
        return []
    claims = []
    if background := [name for name in roles.background if name in graph.variables]:
        claims.append(f"nothing here causes {named(background, most=3, joiner='or')}")
    if (outcome := outcome_of(graph)) is not None:
        following = [name for name in roles.consequences if name in graph.variables]
        effects = f"can cause only {named(following, most=3)}" if following else "causes no other column"
        claims.append(f"{quoted(outcome)} {effects}")
    notes = [Note(f"Assumed: {'; '.join(claims)}.", "roles", Weight.CONTEXT)] if claims else []
    ways = []
    if roles.groups and not any(note.kind == "groups_unused" for note in graph.notes):
        ways.append(f"within each {named(roles.groups)}")
    if delays := graph.model.design.delays:
        ways.append(f"over delays of up to {counted(delays, graph.period)}")
    return [*notes, Note(f"Searched {listed(ways)}.", "arrangement", Weight.CONTEXT)] if ways else notes


def tally(graph: Graph) -> str:
    edges = graph.edges
    if not graph.resamples or edges.empty:
        return ""
    solid = int((edges["link"] == "solid").sum())
    confident = int((edges["verdict"] == "confident").sum())
    return f"{counted(len(edges), 'link')} in all: {solid} solid, and {confident} of those confident."
