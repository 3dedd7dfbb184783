"""A causal graph in words: what acts on the outcome."""

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd

from ...words import capitalised, counted, listed, named, quoted, uncapitalised
from .arrow_text import cause_words, delay_words, effect_words, verb_of
from .graph import Graph

_MOST_NAMED = 3
_VERBS = {
    "raises": ("raises", "raise"),
    "lowers": ("lowers", "lower"),
    "turns": ("moves", "move"),
    "changes": ("affects", "affect"),
}

Edge = Mapping[Any, Any]


def outcome_of(graph: Graph) -> str | None:
    return graph.roles.outcome if graph.roles and graph.roles.outcome in graph.variables else None


def leading_edges(graph: Graph) -> pd.DataFrame:
    """The links that the answer speaks of, the strongest first: those into the outcome or, with none, all."""
    edges = _news(graph)
    if (outcome := outcome_of(graph)) is not None:
        edges = edges[edges["effect"] == outcome]
    return edges.sort_values("strength", key=abs, ascending=False, kind="stable")


def headline_edges(graph: Graph) -> pd.DataFrame:
    """Those of the leading links on which the answer stands or falls."""
    leading = leading_edges(graph)
    return leading if outcome_of(graph) is None else leading.drop_duplicates("cause").head(_MOST_NAMED)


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
    told = headline_edges(graph)
    confident = told["verdict"] == "confident"
    parts = [_as_causes(graph, told[confident]), _as_company(graph, told[~confident], also=confident.any())]
    first = " ".join(filter(None, parts))
    if rest := strongest["cause"].tolist()[_MOST_NAMED:]:
        return [first, f"Other solid {'links' if len(rest) > 1 else 'link'}: {named(rest, most=3)}."]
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
    best = _as_causes(graph, firm.head(1)) or _as_company(graph, leading.head(1))
    which = "strongest of those" if 0 < len(firm) < len(leading) else "strongest"
    return [f"{found}, {tally}.", f"The {which}: {uncapitalised(best)}"]


def _alike(edges: pd.DataFrame, verb: Callable[[Edge], str]) -> dict[tuple[str, int], list[str]]:
    """The causes that act in the same way and at the same delay."""
    causes: dict[tuple[str, int], list[str]] = {}
    for edge in edges.to_dict("records"):
        causes.setdefault((verb(edge), edge["delay"]), []).append(edge["cause"])
    return causes


def _later(graph: Graph, delay: int) -> str:
    return f" {delay_words(graph.period, delay)}" if delay else ""


def _joined(clauses: list[str]) -> str:
    *others, last = clauses
    return f"{', '.join(others)}, and {last}." if others else f"{last}."


def _as_causes(graph: Graph, edges: pd.DataFrame) -> str:
    """Confident arrows into one column."""
    clauses: list[str] = []
    for (verb, delay), causes in _alike(edges, verb_of).items():
        effect = "it" if clauses else effect_words(graph, edges["effect"].iloc[0])
        subject = listed(cause_words(graph, cause) for cause in causes)
        both_ways = " both ways" if verb == "turns" else ""
        clauses.append(f"{subject} {_VERBS[verb][len(causes) > 1]} {effect}{both_ways}{_later(graph, delay)}")
    return _joined(clauses) if clauses else ""


def _as_company(graph: Graph, edges: pd.DataFrame, *, also: bool = False) -> str:
    """Of links that are not confident, the words say only what goes with what."""

    def verb(edge: Edge) -> str:
        return {"raises": "rises", "lowers": "falls"}.get(verb_of(edge), "differs")

    if edges.empty:
        return ""
    clauses = [
        f"{moves} with {listed(cause_words(graph, cause) for cause in causes)}"
        + (f" of {counted(delay, graph.period)} before" if delay else "")
        for (moves, delay), causes in _alike(edges, verb).items()
    ]
    subject = "it also" if also else effect_words(graph, edges["effect"].iloc[0])
    return f"{capitalised(subject)} {_joined(clauses)}"


def tally(graph: Graph) -> str:
    edges = graph.edges
    if not graph.resamples or edges.empty:
        return ""
    solid = int((edges["link"] == "solid").sum())
    confident = int((edges["verdict"] == "confident").sum())
    return f"{counted(len(edges), 'link')} in all: {solid} solid, and {confident} of those confident."
