"""A causal graph in words, and its tables for people."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ..causal.comparison import Comparison
from ..causal.formation import Formation, Stage
from ..causal.graph import Graph
from ..causal.pair import CLEAR_PATTERN, NO_PATTERN, Direction, PairResult
from ..causal.settings import METHOD_NAMES
from ..causal.trust.verdicts import VERDICTS
from ..words import counted, listed, named, number, quoted
from .causal_checks import check_finding, suitability
from .effects import change_words, step_of
from .story import Story


def graph_story(graph: Graph) -> Story:
    """The first of its checks is the verdict on the whole table."""
    verdict = suitability(graph)
    unsuited = [] if verdict.status == "passed" else [f"{verdict.title}. {verdict.text}"]
    return Story(
        _answer(graph), tuple(unsuited), (verdict, *(check_finding(graph, check) for check in graph.checks))
    )


def _answer(graph: Graph) -> str:
    edges = graph.edges
    counts, found = edges["verdict"].value_counts(), edges[edges["verdict"] != "required"]
    yours = f" You required {counted(counts['required'], 'other')}." if "required" in counts else ""
    if found.empty:
        yours = yours.replace("other", "arrow")
        return (
            f"Found no sign that any of the {len(graph.order)} columns moves another along a straight "
            f"line.{yours}"
        )
    opening = f"Found {counted(len(found), 'arrow' if found['directed'].all() else 'link')}"
    if not graph.resamples:
        return f"{opening} among {len(graph.order)} columns.{yours}"
    tally = ": " + listed(f"{counts[verdict]} {verdict}" for verdict in VERDICTS[:3] if verdict in counts)
    if found["verdict"].nunique() == 1:
        tally = f", {'rated' if len(found) == 1 else 'all'} {found['verdict'].iloc[0]}"
    firm = found[found["verdict"] == "confident"]
    if firm.empty:
        return f"{opening}{tally}. None is firm enough to act on.{yours}"
    # That a column follows its own past is no news.
    own_past = np.array(
        [
            graph.variables[a].delay > 0 and graph.variables[a].source == (graph.variables[b].source or b)
            for a, b in zip(firm["cause"], firm["effect"], strict=True)
        ]
    )
    if own_past.all():
        return f"{opening}{tally}. The confident ones only say that columns follow their own past.{yours}"
    best = firm.loc[firm["strength"][~own_past].abs().idxmax()]
    lead = "strongest" if len(firm) == len(found) else "strongest confident one"
    lead += " between different columns" * bool(own_past.any())
    verb = "raises" if best["weight"] > 0 else "lowers"
    return f"{opening}{tally}. The {lead}: {quoted(best['cause'])} {verb} {quoted(best['effect'])}.{yours}"


def arrow_story(graph: Graph, edge: Mapping[Any, Any]) -> Story:
    """One row of `graph.edges`. Its verdict and reason are the caveat."""
    cause, effect = edge["cause"], edge["effect"]
    reason = (f"{edge['verdict'].capitalize()}. {edge['reason']}",) if pd.notna(edge["verdict"]) else ()
    if not edge["directed"]:
        return Story(
            f"{named([cause, effect])} are linked, in a direction that this method cannot tell.", reason
        )
    step = step_of(graph, cause)
    held = ", with its other causes held still" if (graph.edges["effect"] == effect).sum() > 1 else ""
    return Story(
        f"Raising {quoted(cause)} by {number(step)} {change_words(effect, step * edge['weight'])}{held}.",
        reason,
    )


def edges_table(graph: Graph) -> pd.DataFrame:
    headings = {
        "cause": "Cause",
        "effect": "Effect",
        "weight": "Effect per unit",
        "strength": "Strength (standard deviations)",
        "directed": "Direction known",
        "support": "Support",
        "verdict": "Verdict",
        "reason": "Why",
    }
    shown = (
        list(headings) if graph.resamples else [name for name in headings if graph.edges[name].notna().any()]
    )
    return graph.edges[shown].rename(columns=headings)


def stage_caption(formation: Formation, stage: Stage) -> str:
    name = quoted(formation.names[stage.subject])
    place = int((stage.order == stage.subject).argmax()) + 1
    match stage.kind:
        case "round" if place == len(stage.order):
            return f"Round {place}: only {name} is left. Every column may now cause any below it."
        case "round":
            return f"Round {place}: {name} looks least like an effect of the others, so it goes next."
        case "prune":
            kept = [formation.names[cause] for cause in stage.matrix[:, stage.subject].nonzero()[0]]
            needs = f"only {named(kept, most=3)}" if kept else "none of the columns above it"
            return f"Pruning: {name} needs {needs}."
        case "move":
            return f"Search: moving {name} to place {place} improves the fit's score by {number(stage.gain)}."
        case "found":
            return "ICA finds the matrix W. Each row is the recipe for one independent noise, in any order."
        case "permuted" if (stage.matrix == formation.stages[0].matrix).all():
            return (
                "Each column needs its own noise. The large entries lie on the diagonal, so no rows are "
                "swapped."
            )
        case "permuted":
            return "Rows are swapped to put large entries on the diagonal: each column gets its own noise."
        case "scaled":
            return "Each row is divided by its diagonal entry, which fixes its size and sign."
        case "weights":
            return "B = I − W: each entry now says how much its column moves its row."
        case "triangular":
            return "Rows and columns are reordered to leave as little as possible above the diagonal."
    unmoved = formation.method == "auto" and all(each.kind != "move" for each in formation.stages)
    search = "Moving a column to another place was tried, and never improved the fit. " * unmoved
    arrows = counted(int((stage.matrix != 0).sum()), "arrow")
    return f"Done. {search}Pruning leaves {arrows}, with weights fitted afresh."


def comparison_story(comparison: Comparison) -> Story:
    marks = comparison.marks.drop(columns="truth", errors="ignore")
    linked = marks != "none"
    shared = linked.all(axis="columns")
    disputed = (marks == "forward").any(axis="columns") & (marks == "backward").any(axis="columns")
    answer = (
        f"Between them the methods find {counted(linked.any(axis='columns').sum(), 'link')}. Found by every "
        f"method: {shared.sum()}. Pointed both ways: {disputed.sum() or 'none'}. A blank cell is a link that "
        "the method did not find."
    )
    if comparison.scores:
        wrong = listed(f"{METHOD_NAMES[method]} {score.wrong}" for method, score in comparison.scores.items())
        answer += f" Edges that differ from the known graph: {wrong}."
    return Story(answer, comparison.notes)


def pair_story(result: PairResult) -> Story:
    arrow = f"{quoted(result.cause)} causes {quoted(result.effect)}"
    if result.verdict == "confident":
        return Story(
            f"The evidence is that {arrow}, rather than the reverse. {result.reason} That is not proof."
        )
    return Story(f"The best guess is that {arrow}.", (f"{result.verdict.capitalize()}. {result.reason}",))


def direction_caption(direction: Direction) -> str:
    p_value = direction.dependence.p_value
    left = (
        "shows no pattern"
        if p_value >= NO_PATTERN
        else "shows a faint pattern"
        if p_value > CLEAR_PATTERN
        else "has a clear pattern"
    )
    chance = "p < 0.001" if p_value < 0.001 else f"p = {number(p_value, 2)}"
    return f"If {quoted(direction.cause)} is the cause, the noise {left} ({chance})."
