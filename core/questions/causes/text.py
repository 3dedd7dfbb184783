"""A causal graph in words: what acts on the outcome."""

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd

from ...words import capitalised, counted, listed, named, quoted, uncapitalised
from .arrow_text import cause_words, delay_words, effect_words, hidden_words, verb_of
from .edges import RECURS
from .graph import Graph
from .trust import TRUST, has_head

_MOST_NAMED = 3
_STRONG, _BEYOND_CHANCE = 0.3, 5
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
        turned = edges[(edges["cause"] == outcome) & ~has_head(edges)]
        edges = pd.concat(
            [edges[edges["effect"] == outcome], turned.assign(cause=turned["effect"], effect=outcome)]
        )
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
    shared = [hidden_words(group) for group in graph.hidden if outcome in (None, *group)][:1]
    if not leading.empty:
        told = _whole_graph(graph, leading) if outcome is None else _into_outcome(graph, leading, outcome)
    elif len(unsteady := unsteady_edges(graph)):
        others = named(unsteady["cause"].unique(), most=3)
        told = [f"{quoted(outcome)} goes with {others}, but no one link to it holds up."]
    else:
        line = "" if graph.model.design.mixed or graph.method == "auto" else " along a straight line"
        other = " other" if yours or shared else ""
        among = f"among the {len(graph.order)} columns" if outcome is None else f"into {quoted(outcome)}"
        told = [f"Found no{other} link{line} {among} that holds up."]
    return " ".join([*told, *_out_of_outcome(graph), *shared, *yours])


def unsteady_edges(graph: Graph) -> pd.DataFrame:
    """The outcome's links that come and go, although they are stronger than some that are told."""
    told, edges, outcome = headline_edges(graph), graph.edges, outcome_of(graph)
    edges = edges[
        (edges["effect"] == outcome) & (edges["link_support"] < RECURS) & ~edges["cause"].isin(told["cause"])
    ]
    least = told["strength"].abs().min() if len(told) else max(_STRONG, _BEYOND_CHANCE / graph.rows**0.5)
    return edges[edges["strength"].abs() > least]


def _out_of_outcome(graph: Graph) -> list[str]:
    edges, outcome = _news(graph), outcome_of(graph)
    edges = edges[
        (edges["cause"] == outcome) & (edges["verdict"] == "confident") & (edges["direction"] != "roles")
    ]
    if edges.empty:
        return []
    return [f"{quoted(outcome)} itself seems to move {named(edges['effect'].unique(), most=2)}."]


def _into_outcome(graph: Graph, leading: pd.DataFrame, outcome: str) -> list[str]:
    strongest = leading.drop_duplicates("cause")
    told = headline_edges(graph)
    confident = told["verdict"] == "confident"
    parts = [_as_causes(graph, told[confident]), _as_company(graph, told[~confident], also=confident.any())]
    first = " ".join(filter(None, parts))
    if rest := strongest["cause"].tolist()[_MOST_NAMED:]:
        return [first, f"Also linked to it: {named(rest, most=3)}."]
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
    found = f"Found {counted(len(leading), 'link')}"
    if not graph.resamples:
        return [f"{found} among {len(graph.order)} columns."]
    every = "" if len(leading) == 1 else "all "
    tally = (every if len(firm) == len(leading) else f"{len(firm) or 'none'} ") + "with high trust"
    # A pair's weaker link may be only the rebound of its stronger one, and alone would say the opposite.
    pairs = leading[["cause", "effect"]].apply(frozenset, axis="columns")
    clearest = firm[~pairs.duplicated()[firm.index]]
    best = _as_causes(graph, clearest.head(1)) or _as_company(graph, leading.head(1))
    which = "clearest of those" if 0 < len(clearest) < len(leading) else "strongest"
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
    counts = edges["verdict"].value_counts()
    parts = [f"{counts[verdict]:,} {word.lower()}" for verdict, word in TRUST.items() if verdict in counts]
    return f"{counted(len(edges), 'link')} in all, by trust: {listed(parts)}."
