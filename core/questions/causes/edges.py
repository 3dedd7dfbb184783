"""The table of edges: what each does, whether its link is solid, and where its direction comes from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ...methods.meek import colliders, propagate
from ...words import counted, named
from .bootstrap import FEWEST, Resamples
from .checks import Outcome
from .model import GraphModel
from .problem import Problem

RECURS = 0.85
"""The share of resamples from which a link, or its direction, counts as recurring."""
_SAME_SIZE = 0.25
_CLEAR_SLOPE = 0.1
_LEFT_OF_ITS_OWN = 0.01

_DOUBTS = {
    "size": "there are too few rows for the checks to notice a problem",
    "time": "one of the two drifts from row to row, which hides the direction",
    "groups": "the rows come in groups whose differences may be the common cause",
    "discrete": "a column with few distinct values, here or upstream, may have turned it round",
    "linearity": "this relation, or another with the same effect, is curved",
    "independence": "the rows hint at a hidden cause, or at a reversed arrow",
    "noise": "the noise fits about as well in either direction",
}
_ABOUT_ROWS = {"size", "groups"}
_DRIFT = "the two only drift together: when one changes, the other does not follow"
_DIRECTIONS = {
    "time": "the cause comes earlier in time",
    "knowledge": "its direction follows from what you know",
    "roles": "its direction follows from the columns' roles",
}

COLUMNS = {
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


class Edge(NamedTuple):
    cause: int
    effect: int
    delay: int
    term: int


@dataclass
class _Case:
    """What is known for and against one edge."""

    link: float
    way: float
    faint: bool
    objections: Sequence[str]
    """The kinds of the checks that doubt it."""
    spurious: str = ""
    """What explains it away, if anything does."""
    direction: str = "none"

    @property
    def solid(self) -> bool:
        return self.link >= RECURS and not self.faint and not self.spurious


def judge(
    sizes: Mapping[Edge, tuple[float, float]],
    problem: Problem,
    model: GraphModel,
    method: str,
    resamples: Resamples | None,
    checks: Sequence[Outcome],
) -> dict[Edge, dict[str, Any]]:
    """Each edge's support, link, direction, verdict and reason. `sizes` is its weight's range."""
    cases = {edge: _case(edge, model, resamples, checks) for edge in sizes}
    # Unless they recur, the links of a textbook LiNGAM fit to bell-shaped noise are no ground for a collider.
    sparse = not model.design.mixed and (resamples is not None or method not in ("direct", "ica"))
    _find_directions(cases, problem, model, by_noise=method not in ("pc", "ges"), sparse=sparse)
    judged: dict[Edge, dict[str, Any]] = {}
    for edge, case in cases.items():
        if (
            resamples
            and model.design.mixed
            and case.solid
            and (held := _turning_it_round(edge, cases, model))
        ):
            case.spurious = (
                f"it goes the opposite way unless {held} is held fixed, which may itself be an effect"
            )
        judged[edge] = {"direction": case.direction}
        if problem.rules.required[edge[:2]] and not edge.delay:
            reason = "You required this arrow. It is your knowledge, not a finding."
            judged[edge] |= {"verdict": "required", "reason": reason}
            if resamples:
                judged[edge]["link"] = "weak" if case.faint else "solid"
        elif resamples:
            undirected = model.fit.undirected[edge[:2]] and not edge.delay
            doubts = _direction_doubts(case, undirected) + [_DOUBTS[kind] for kind in case.objections]
            if len(resamples.slopes) < FEWEST:
                doubts.append(f"that is of only {counted(len(resamples.slopes), 're-run')}")
            if case.solid and not doubts:
                doubts = _borrowed_doubts(edge, sizes[edge], cases, model)
            verdict, reason = _verdict(case, doubts)
            judged[edge] |= {
                "support": case.link if undirected else case.way,
                "link_support": case.link,
                "link": "solid" if case.solid else "weak",
                "verdict": verdict,
                "reason": reason,
            }
    return judged


def _case(edge: Edge, model: GraphModel, resamples: Resamples | None, checks: Sequence[Outcome]) -> _Case:
    # A delayed arrow cannot be turned round, but what is wrong with the rows bears on it too.
    objections = [
        check.kind
        for check in checks
        if check.doubted[edge[:2]] and (not edge.delay or check.kind in _ABOUT_ROWS)
    ]
    if resamples is None:
        return _Case(1.0, 1.0, False, objections)
    place = edge.term, edge.effect
    spurious = _DRIFT if any(place in check.spurious for check in checks) else ""
    return _Case(
        resamples.links[place], resamples.arrows[place], model.is_faint(*place), objections, spurious
    )


def _find_directions(
    cases: Mapping[Edge, _Case], problem: Problem, model: GraphModel, *, by_noise: bool, sparse: bool
) -> None:
    rules = problem.rules
    links = (model.fit.weights != 0) | (model.fit.weights != 0).T
    fixed = ~rules.allowed.T
    steady = np.zeros(links.shape, bool)
    for edge, case in cases.items():
        if not edge.delay:
            sound = {*_ABOUT_ROWS, "time", "independence"}.isdisjoint(case.objections)
            steady[edge[:2]] = case.solid and case.way >= RECURS and sound
    steady &= model.fit.arrows
    # Only links that hold up may vouch for another's direction.
    compelled = propagate(colliders(steady, links) | steady & fixed, links, among=steady | steady.T)
    variables = list(problem.variables.values())
    for edge, case in cases.items():
        pair = edge[:2]
        if edge.delay or variables[edge.cause].delay:
            case.direction = "time"
        elif fixed[pair]:
            case.direction = "knowledge" if rules.stated[pair] else "roles"
        elif steady[pair] and compelled[pair] and (sparse or not case.objections):
            case.direction = "collider"
        elif steady[pair] and by_noise and not case.objections:
            case.direction = "noise"


def _direction_doubts(case: _Case, undirected: bool) -> list[str]:
    if undirected:
        return ["this method cannot tell its direction"]
    if case.way < RECURS:
        return ["re-runs disagree on its direction"]
    if case.direction == "none" and not case.objections:
        return ["its direction rests on a link that is in doubt"]
    return []


def _borrowed_doubts(
    edge: Edge, size: tuple[float, float], cases: Mapping[Edge, _Case], model: GraphModel
) -> list[str]:
    """Holding fixed what is really an effect links its causes to one another, and changes their weights."""
    low, high = size
    if high - low > _SAME_SIZE * max(abs(low), abs(high)):
        return ["its size depends on which way an undirected edge points"]
    if model.design.mixed and _is_worked_out(model, edge):
        return ["other columns nearly fix the cause's value, so it may only stand in for them"]
    if (
        edge.delay
        and (back := cases.get(Edge(edge.effect, edge.cause, 0, edge.effect)))
        and back.direction == "none"
    ):
        return ["it may only echo the link within one period, whose direction is not known"]
    doubted = _undirected_causes(edge, cases)
    if doubted and model.is_faint(edge.term, edge.effect, doubted):
        which = named(model.names[term] for term in doubted)
        return [f"it shows only with {which} held fixed, whose own arrow may point the other way"]
    return []


def _undirected_causes(edge: Edge, cases: Mapping[Edge, _Case]) -> list[int]:
    """The effect's other causes, whose own arrows may point the other way."""
    others = (other for other in cases if other.effect == edge.effect and other != edge)
    return [other.term for other in others if cases[other].direction == "none"]


def _turning_it_round(edge: Edge, cases: Mapping[Edge, _Case], model: GraphModel) -> str:
    """The names of those causes, if the link has its sign only while they are held fixed."""
    doubted = _undirected_causes(edge, cases)
    without = model.fit.without(model.design, {edge.effect: doubted}).slopes[:, edge.effect]
    turned = without[edge.term] * model.fit.slopes[edge.term, edge.effect] < -(_CLEAR_SLOPE**2)
    return named((model.names[term] for term in doubted), most=2) if turned else ""


def _is_worked_out(model: GraphModel, edge: Edge) -> bool:
    """Whether the cause is an amount that follows from others, as a total does from a price and a count."""
    design = model.design
    others = np.flatnonzero((design.terms < design.count) & ~np.isin(design.terms, edge[:2]))
    forms = [form for form in design.responses[edge.cause] if form.levels is None]
    return any(design.solve(others, form.outputs)[1].item() < _LEFT_OF_ITS_OWN for form in forms)


def _verdict(case: _Case, doubts: list[str]) -> tuple[str, str]:
    if case.link < RECURS:
        return "weak", f"The link comes and goes: it is in only {case.link:.0%} of re-runs."
    seen = f"The link is in {case.link:.0%} of re-runs"
    if case.faint:
        return "weak", f"{seen}, but it is so faint that chance could give one like it among these columns."
    if case.spurious:
        return "weak", f"{seen}, but {case.spurious}."
    if doubts:
        return "uncertain", f"{seen}, but {', and '.join(doubts[:2])}."
    direction = _DIRECTIONS.get(case.direction, f"points this way in {case.way:.0%}")
    return "confident", f"{seen} and {direction}. No check objects to it."


def edge_table(
    problem: Problem, model: GraphModel, method: str, resamples: Resamples | None, checks: Sequence[Outcome]
) -> pd.DataFrame:
    """A row for each edge, causes first. Without resamples, only a required arrow has a verdict."""
    facts = {edge: _facts(problem, model, edge) for edge in _edges(model)}
    sizes = {edge: (each["weight_low"], each["weight_high"]) for edge, each in facts.items()}
    verdicts = judge(sizes, problem, model, method, resamples, checks)
    rows = [each | verdicts[edge] for edge, each in facts.items()]
    labels = pd.Index(model.names, tupleize_cols=False)
    ends = {end: labels[[getattr(edge, end) for edge in facts]] for end in ("cause", "effect")}
    columns = {
        name: pd.array([row.get(name, np.nan) for row in rows], kind) for name, kind in COLUMNS.items()
    }
    return pd.DataFrame(ends | columns)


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
