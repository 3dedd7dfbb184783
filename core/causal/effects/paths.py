"""E[y | do(x = d)] - E[y | do(x = c)] = a (d - c), where a is an entry of (I - B)^-1."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from ...errors import InputError
from ...notes import Note, Weight
from ...settings import require_range
from ...words import counted, listed, named, number, quoted
from ..knowledge import Arrow, arrow_name, reachable
from ..model import Model

_MOST_PATHS = 8
_NO_RESAMPLES = Note(
    "There were no resamples, so the interval takes the graph as given, and is too narrow.",
    "no_resamples",
    Weight.CAVEAT,
)


@dataclass(frozen=True, eq=False)
class Effect:
    """The change in `outcome` for one more unit of `cause`. NaN where the graph does not determine it."""

    cause: str
    outcome: str
    estimate: float
    lower: float
    upper: float
    level: float
    direct: float
    """The part that goes by the direct arrow."""
    paths: tuple[tuple[tuple[str, ...], float], ...]
    """The strongest routes, each with its part of the effect."""
    arrows: tuple[Arrow, ...]
    """Every edge on a route."""
    doubtful: tuple[Arrow, ...]
    """The uncertain and weak arrows that the answer rests on."""
    adjusted_for: tuple[str, ...]
    """The parents of the cause."""
    adjusted: float
    """The cause's coefficient in a regression with those: a cross-check that uses no other arrow."""
    adjusted_error: float
    """The standard error of `adjusted`."""
    naive: float
    """The slope with no adjustment."""
    correlation: float
    notes: tuple[Note, ...]


def position_of(model: Model, name: str) -> int:
    if name not in model.names:
        raise InputError(f"{quoted(name)} is not in the graph. Choose from {named(model.names, most=12)}.")
    return model.names.index(name)


def doubtful_edges(model: Model, edges: pd.DataFrame) -> np.ndarray:
    """The uncertain and weak edges, as a matrix."""
    shaky = edges[edges["verdict"].isin(["uncertain", "weak"])]
    marks = np.zeros(model.correlation.shape, bool)
    marks[tuple(model.summary.index.get_indexer(shaky[end]) for end in ("cause", "effect"))] = True
    return marks


def leads_to(edges: np.ndarray) -> np.ndarray:
    """[a, b]: is b either a itself, or downstream of it?"""
    return reachable(edges) | np.eye(len(edges), dtype=bool)


def total_effect(model: Model, edges: pd.DataFrame, cause: str, outcome: str, level: float) -> Effect:
    require_range("level", level, 0.5, 0.999)
    x = position_of(model, cause)
    y = position_of(model, outcome)
    if x == y:
        raise InputError(f"{quoted(cause)} is both the cause and the outcome. Choose two different columns.")
    names = model.names
    weights = model.fit.weights
    unit = float(model.summary["spread"].iloc[y] / model.summary["spread"].iloc[x])
    push = np.eye(len(names))[[x]]
    estimate, lower, upper = (model.respond(push, level)[:, 0, y] * unit).tolist()
    direct = float(weights[x, y]) * unit
    parents = [parent for parent in model.parents(x) if parent != y]
    coefficients, covariance = model.regress(y, [x, *parents])
    adjusted = float(coefficients[0]) * unit
    on_route, in_the_way = _decisive_arrows(model, x, y)
    notes = []
    if edge := model.undecided([x]).get(y):
        estimate = lower = upper = direct = adjusted = np.nan
        on_route[:] = in_the_way[:] = False
        notes.append(Note(_undetermined(model, edge, y, unit), "undirected", Weight.CAVEAT))
    elif model.draws is None:
        notes.append(_NO_RESAMPLES)
    doubtful = _named_arrows(model, (on_route | in_the_way) & doubtful_edges(model, edges))
    if doubtful:
        which = listed((arrow_name(*arrow) for arrow in doubtful), most=3)
        text = f"This answer rests on {counted(len(doubtful), 'uncertain or weak arrow')}: {which}."
        notes.append(Note(text, "doubtful_arrows", Weight.CAVEAT))
    paths = tuple(
        (
            tuple(names[step] for step in path),
            float(np.prod([weights[step] for step in pairwise(path)])) * unit,
        )
        for path in _strongest_paths(np.abs(weights) * on_route, model.fit.order, x, y)
    )
    correlation = float(model.correlation[x, y])
    return Effect(
        cause=cause,
        outcome=outcome,
        estimate=estimate,
        lower=lower,
        upper=upper,
        level=level,
        direct=direct,
        paths=paths,
        arrows=_named_arrows(model, on_route),
        doubtful=doubtful,
        adjusted_for=tuple(names[parent] for parent in parents),
        adjusted=adjusted,
        adjusted_error=float(covariance[0, 0]) ** 0.5 * unit,
        naive=correlation * unit,
        correlation=correlation,
        notes=tuple(notes),
    )


def _decisive_arrows(model: Model, x: int, y: int) -> tuple[np.ndarray, np.ndarray]:
    """The edges on a route from x to y, and the arrows that would open a route if they were turned."""
    edges = model.fit.weights != 0
    leads = leads_to(edges)
    on_route = edges & np.outer(leads[x], leads[:, y])
    on_route_back = np.outer(leads[y], leads[:, x])
    one_turn_from_a_route = np.outer(leads[:, y], leads[x]) & ~leads[x, y]
    return on_route, model.fit.arrows & (on_route_back | one_turn_from_a_route)


def _named_arrows(model: Model, marks: np.ndarray) -> tuple[Arrow, ...]:
    return tuple((model.names[a], model.names[b]) for a, b in np.argwhere(marks))


def _strongest_paths(sizes: np.ndarray, order: np.ndarray, start: int, end: int) -> list[tuple[int, ...]]:
    """There can be exponentially many, so only the strongest to each variable are carried on."""
    best: dict[int, list[tuple[float, tuple[int, ...]]]] = {start: [(1.0, (start,))]}
    for node in order.tolist():
        longer = [
            (size * sizes[parent, node], (*path, node))
            for parent in np.flatnonzero(sizes[:, node]).tolist()
            for size, path in best[parent]
        ]
        best.setdefault(node, sorted(longer, reverse=True)[:_MOST_PATHS])
    return [path for _, path in best[end]]


def _undetermined(model: Model, edge: tuple[int, int], y: int, unit: float) -> str:
    """Why, and the answers if the cause's undirected edges all point away from it, or all towards it."""
    x, neighbour = edge
    parents = np.flatnonzero(model.fit.arrows[:, x]).tolist()
    answers = [
        0.0 if y in given else model.regress(y, [x, *given])[0][0] * unit
        for given in (parents, parents + np.flatnonzero(model.fit.undirected[x]).tolist())
    ]
    return (
        "This method cannot tell which way the edge between "
        f"{named([model.names[x], model.names[neighbour]])} points, and the effect depends on that: it "
        f"could be about {number(answers[0])} or {number(answers[1])}. If you know the direction, require "
        "that arrow; otherwise try the automatic method."
    )
