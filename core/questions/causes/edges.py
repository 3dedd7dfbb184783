"""The table of edges: what each does, in the user's units, and how far to trust it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from .bootstrap import Resamples
from .checks import Outcome
from .model import GraphModel
from .problem import Problem
from .verdicts import Edge, judge

COLUMNS = {
    "cause": None,
    "effect": None,
    "weight": float,
    "directed": bool,
    "support": float,
    "verdict": "str",
    "reason": "str",
    "strength": float,
    "link_support": float,
    "link": "str",
    "delay": int,
    "direction": "str",
    "shape": "str",
    "weight_low": float,
    "weight_high": float,
}
_STRAIGHT = 0.985
"""A link whose values correlate this well with its cause is called straight."""
_TURNING = 0.25
"""A curve turns if it gives back this share of the way that it goes."""
_ECHO_TOLERANCE = 3.0
"""Curves and seasons blur an echo's size, so one of the right sign may be this many times as large."""


def edge_table(
    problem: Problem, model: GraphModel, method: str, resamples: Resamples | None, checks: Sequence[Outcome]
) -> pd.DataFrame:
    """A row for each edge, causes first. Without resamples, only a required arrow has a verdict."""
    facts = {edge: _facts(problem, model, edge) for edge in _edges(model)}
    sizes = {edge: (each["weight_low"], each["weight_high"]) for edge, each in facts.items()}
    verdicts = judge(sizes, problem, model, method, resamples, checks)
    table = pd.DataFrame([each | verdicts[edge] for edge, each in facts.items()], columns=list(COLUMNS))
    labels = pd.Index(model.names, tupleize_cols=False)
    table["cause"] = labels[[edge.cause for edge in facts]]
    table["effect"] = labels[[edge.effect for edge in facts]]
    return table.astype({name: kind for name, kind in COLUMNS.items() if kind})


def _edges(model: GraphModel) -> list[Edge]:
    count = len(model.names)
    weights = np.array([model.fit.weights, *model.delayed]) * ~np.eye(count, dtype=bool)
    edges = [
        Edge(cause, effect, delay, delay * count + cause)
        for delay, cause, effect in np.argwhere(weights).tolist()
    ]
    place = np.argsort(model.fit.order)
    real = (edge for edge in edges if not _is_echo(model, edge))
    return sorted(real, key=lambda edge: (place[edge.cause], place[edge.effect], edge.delay))


def _is_echo(model: GraphModel, edge: Edge) -> bool:
    """Whether a delayed weight only cancels what the effect's own past carries over from the same cause.

    If y = b x + noise, and the noise lingers by r, then y(t) = b x(t) + r y(t - 1) - r b x(t - 1).
    """
    if not edge.delay:
        return False
    of_cause = np.array([model.fit.weights, *model.delayed])[: edge.delay + 1, edge.cause, edge.effect]
    lingering = model.delayed[: edge.delay, edge.effect, edge.effect]
    echo = -lingering @ of_cause[-2::-1]
    if echo * of_cause[-1] <= 0:
        return False
    terms = np.flatnonzero(model.fit.slopes[:, edge.effect]).tolist()
    error = np.sqrt(np.diag(model.regress(edge.effect, terms)[1])[terms.index(edge.term)])
    return bool(abs(of_cause[-1]) < _ECHO_TOLERANCE * abs(echo) + 3 * error)


def _facts(problem: Problem, model: GraphModel, edge: Edge) -> dict[str, Any]:
    slope = model.fit.slopes[edge.term, edge.effect]
    unit = model.deviations[edge.effect] / model.deviations[edge.cause]
    strength = slope
    shape = "straight"
    if model.design.mixed:
        strength, shape = _size_and_shape(model, edge)
    slopes = [slope]
    if model.fit.undirected[edge.effect].any() and not edge.delay:
        possible = (parents for parents in model.possible_parents(edge.effect) if edge.cause in parents)
        slopes += [model.regress(edge.effect, parents)[0][parents.index(edge.cause)] for parents in possible]
        if model.fit.undirected[edge.cause, edge.effect]:
            slopes.append(0.0)  # It may point the other way.
    if any(problem.variables[model.names[end]].kind == "category" for end in (edge.cause, edge.effect)):
        unit, strength, shape = np.nan, abs(strength), "levels"
        if all(len(problem.variables[model.names[end]].levels) <= 2 for end in (edge.cause, edge.effect)):
            unit = model.deviations[edge.effect] / model.deviations[edge.cause]
    return {
        "weight": slope * unit,
        "directed": bool(edge.delay) or not model.fit.undirected[edge.cause, edge.effect],
        "strength": strength,
        "delay": edge.delay,
        "shape": shape,
        "weight_low": min(slopes) * unit,
        "weight_high": max(slopes) * unit,
    }


def _size_and_shape(model: GraphModel, edge: Edge) -> tuple[float, str]:
    """The standard deviation of what the cause adds to the effect, signed by its slope, and its course."""
    design = model.design
    equation = model.fit.equation(edge.effect)
    own = design.terms[equation.features] == edge.term
    coefficients = design.solve(equation.features, equation.outputs)[0][own]
    features = equation.features[own]
    size = np.sqrt(np.linalg.eigvalsh(coefficients.T @ design.ridged(features) @ coefficients).max())
    signed = float(np.copysign(size, model.fit.slopes[edge.term, edge.effect]))
    added = coefficients[:, 0] @ design.data[features]
    cause = design.data[edge.term]
    in_logs = equation.outputs[0] != edge.effect
    if (
        len(features) == 1
        or not added.std() * cause.std()
        or abs(np.corrcoef(added, cause)[0, 1]) > _STRAIGHT
    ):
        return signed, "curved" if in_logs else "straight"
    steps = np.diff([part.mean() for part in np.array_split(added[np.argsort(cause)], min(8, len(cause)))])
    up = steps[steps > 0].sum()
    down = -steps[steps < 0].sum()
    return signed, "turning" if min(up, down) > _TURNING * max(up, down) else "curved"
