"""E[y | do(x = d)] - E[y | do(x = c)] = a (d - c), where a is an entry of (I - B)^-1."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...errors import InputError
from ...notes import Note, Weight
from ...settings import require_range
from ...stats.graphs import leads_to
from ...tables.variables import Variable
from ...words import counted, listed, named, number, quoted
from .knowledge import Arrow, arrow_name
from .model import GraphModel
from .routes import Routes

_NO_RESAMPLES = Note(
    "There were no resamples, so the interval takes the graph as given, and is too narrow.",
    "no_resamples",
    Weight.CAVEAT,
)


@dataclass(frozen=True, eq=False)
class Effect:
    """The change in `outcome` for one more unit of `cause`, all delays together.

    Where undirected edges leave it open, `estimate` is NaN and the interval spans all that they allow.
    """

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
    delay: int
    """The periods that the strongest route takes."""
    notes: tuple[Note, ...]


def doubtful_edges(model: GraphModel, edges: pd.DataFrame) -> np.ndarray:
    """The uncertain and weak edges, as a matrix. An arrow that is sure at any delay is not in doubt."""

    def marked(which: pd.DataFrame) -> np.ndarray:
        marks = np.zeros(model.correlation.shape, bool)
        marks[tuple(model.summary.index.get_indexer(which[end]) for end in ("cause", "effect"))] = True
        return marks

    shaky = edges["verdict"].isin(["uncertain", "weak"])
    return marked(edges[shaky]) & ~marked(edges[~shaky])


def total_effect(
    model: GraphModel,
    edges: pd.DataFrame,
    cause: str,
    outcome: str,
    level: float,
    variables: Mapping[str, Variable],
) -> Effect:
    require_range("level", level, 0.5, 0.999)
    routes = Routes(model, [variables[name] for name in model.names], outcome)
    x = routes.position(cause)
    y = routes.position(outcome)
    if x == y:
        raise InputError(f"{quoted(cause)} is both the cause and the outcome. Choose two different columns.")
    names = model.names
    unit = float(model.deviations[y] / model.deviations[x])
    estimate, lower, upper = routes.respond(np.eye(len(names))[x], level, [x])[:, y].tolist()
    direct = routes.weights[x, y]
    parents = [parent for parent in model.parents(x) if parent != y]
    adjusted, error = _slope(model, x, y, parents)
    on_route = routes.between(x, y)
    paths = routes.strongest(x, y)
    in_the_way = _arrows_in_the_way(model, x, y)
    notes = []
    if edge := model.undecided([x]).get(y):
        slopes = [
            (0.0, error) if y in given else _slope(model, x, y, given) for given in model.possible_parents(x)
        ]
        lower, upper = _span(model, slopes, level)
        estimate = direct = adjusted = np.nan
        on_route[:] = in_the_way[:] = False
        paths = []
        notes.append(_undetermined(model, edge, [slope * unit for slope, _ in slopes]))
    elif not paths and not model.ruled_out[x, y]:
        # No arrow found is not an effect of exactly 0. Against the arrows, the slope is the reverse effect's.
        slope = 0.0 if leads_to(model.links)[y, x] else adjusted
        low, high = _span(model, [(slope, error), (0, 0)], level)
        lower, upper = min(lower, low), max(upper, high)
    elif paths and model.slope_draws is None:
        notes.append(_NO_RESAMPLES)
    doubtful = _named_arrows(model, (on_route | in_the_way) & doubtful_edges(model, edges))
    if doubtful:
        which = listed((arrow_name(*arrow) for arrow in doubtful), most=3)
        text = f"This answer rests on {counted(len(doubtful), 'uncertain or weak arrow')}: {which}."
        notes.append(Note(text, "doubtful_arrows", Weight.CAVEAT))
    correlation = float(model.correlation[x, y])
    return Effect(
        cause=cause,
        outcome=outcome,
        estimate=estimate * unit,
        lower=lower * unit,
        upper=upper * unit,
        level=level,
        direct=float(direct) * unit,
        paths=tuple((tuple(names[step] for step in path), float(part) * unit) for path, part in paths),
        arrows=_named_arrows(model, on_route & (routes.copies == 0)),
        doubtful=doubtful,
        adjusted_for=tuple(names[parent] for parent in parents),
        adjusted=adjusted * unit,
        adjusted_error=error * unit,
        naive=correlation * unit,
        correlation=correlation,
        delay=routes.delay(paths[0][0]) if paths else 0,
        notes=tuple(notes),
    )


def _slope(model: GraphModel, x: int, y: int, given: list[int]) -> tuple[float, float]:
    """The slope of y on x with other columns held fixed, and its standard error."""
    coefficients, covariance = model.regress(y, [x, *given])
    return float(coefficients[0]), float(covariance[0, 0]) ** 0.5


def _span(model: GraphModel, slopes: list[tuple[float, float]], level: float) -> tuple[float, float]:
    """The least interval that holds the intervals of all these slopes."""
    middles, errors = np.transpose(slopes)
    margins = model.critical_value(level) * errors
    return float(np.min(middles - margins)), float(np.max(middles + margins))


def _arrows_in_the_way(model: GraphModel, x: int, y: int) -> np.ndarray:
    """That there is no effect rests on arrows too: on those that would open a route if they were turned."""
    leads = leads_to(model.fit.weights != 0)
    on_route_back = np.outer(leads[y], leads[:, x])
    one_turn_from_a_route = np.outer(leads[:, y], leads[x]) & ~leads_to(model.links)[x, y]
    return model.fit.arrows & (on_route_back | one_turn_from_a_route) & ~model.ruled_out[x, y]


def _named_arrows(model: GraphModel, marks: np.ndarray) -> tuple[Arrow, ...]:
    return tuple((model.names[a], model.names[b]) for a, b in np.argwhere(marks))


def _undetermined(model: GraphModel, edge: tuple[int, int], effects: list[float]) -> Note:
    ends = [model.names[end] for end in edge]
    text = (
        f"This method cannot tell which way the edge between {named(ends)} points, and the effect depends on "
        f"that: it could be from {number(min(effects))} to "
        f"{number(max(effects))}. If you know the direction, "
        "require that arrow; otherwise try the automatic method."
    )
    return Note(text, "undirected", Weight.CAVEAT, ends)
