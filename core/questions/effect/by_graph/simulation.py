"""Setting columns by hand, and following that through the graph's curves and chances, row by row."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from ....methods.doubly_robust.learners import fit_ridge
from ....stats.arrays import ratio, some_rows
from ....stats.bases import SplineBasis, Terms
from ....stats.intervals import Estimate
from ...causes.graph import Graph
from ...causes.model import HORIZON
from ..values import is_yes_no

_DRAWS, _ROWS_A_DRAW = 200, 150


@dataclass(frozen=True, eq=False)
class _Equation:
    """One column from its causes. Changes are in standard deviations, as the design's values are."""

    bases: dict[int, Callable[[np.ndarray], np.ndarray]]
    """For each term that moves."""
    weights: dict[int, np.ndarray]
    """[draw, weight]. The first draw is the fit itself."""
    outcome: Callable[[np.ndarray, np.ndarray, slice], np.ndarray]
    """The column's change, from that in its sum [draw, row], for these rows and draws."""
    usual: float | None = None
    """For a chance: its average over the rows, as fitted."""


def bends(graph: Graph, moving: np.ndarray, held: np.ndarray) -> bool:
    """Whether straight slopes would misstate what follows. Both are masks of the columns."""
    design = graph.model.design
    for column in np.flatnonzero(moving & ~held).tolist():
        equation = graph.model.fit.equation(column)
        curved = (equation.features >= design.term_count) & moving[
            design.terms[equation.features] % design.count
        ]
        if (
            curved.any()
            or equation.outputs[0] != column
            or is_yes_no(graph.variables[graph.model.names[column]])
        ):
            return True
    return False


def _equation(graph: Graph, column: int, moving: np.ndarray) -> _Equation:
    model, name = graph.model, graph.model.names[column]
    design, own = model.design, model.fit.equation(column)
    data, owners, variable = design.data, design.terms[own.features], graph.variables[name]
    causes = owners % design.count
    moves = moving[causes] & ~(model.ruled_out[causes, column] & (causes != column))
    terms: Terms = {"still": data[own.features[~moves]].T}
    bases: dict[int, Callable[[np.ndarray], np.ndarray]] = {}
    for term in np.unique(owners[moves]).tolist():
        straight = np.array_equal(own.features[owners == term], [term])
        bases[term] = (lambda x: x[:, None]) if straight else SplineBasis.over(data[term], data.shape[1])
        terms[term, "free"], terms[term, "curve"] = np.hsplit(bases[term](data[term]), [1 if straight else 2])
    values, deviation = variable.numbers(graph.sample[name]), model.deviations[column]
    chance, logged = is_yes_no(variable), own.outputs[0] != column and not variable.levels
    target = values if chance else data[own.outputs[0] if logged else column]
    fit = fit_ridge(terms, target, free=["still", *((term, "free") for term in bases)], logistic=chance)
    sums = fit.design @ fit.weights
    noise = 1.0 if chance else np.var(target - sums)
    precisions, axes = np.linalg.eigh(fit.gram + np.diag(fit.penalties))
    root = axes * np.sqrt(ratio(noise, precisions * (precisions > 1e-12 * np.median(precisions)), 0.0))
    draws = fit.weights + np.random.default_rng(column).normal(size=(1 + _DRAWS, len(root))) @ root.T
    draws[0] = fit.weights
    weights = {
        term: draws[:, fit.blocks[term, "free"].start : fit.blocks[term, "curve"].stop] for term in bases
    }
    amounts = values + (values[values > 0].min() if logged and values.min() == 0 else 0.0)
    per_log = np.cov(np.log(amounts), target)[0, 1] / target.var(ddof=1) if logged else 0.0

    def outcome(change: np.ndarray, rows: np.ndarray, which: slice) -> np.ndarray:
        if chance:
            before = draws[which] @ fit.design[rows].T
            return (expit(before + change) - expit(before)) / deviation
        return amounts[rows] * np.expm1(np.minimum(per_log * change, 20)) / deviation if logged else change

    return _Equation(bases, weights, outcome, float(expit(sums).mean()) if chance else None)


def simulate(graph: Graph, pushes: Mapping[int, float], moving: np.ndarray, level: float) -> np.ndarray:
    """The change in each column's average, with its lower and upper end, when some are set for good.

    `pushes` say where those are set, and the result how far the others move, in standard deviations from
    the average.
    """
    model = graph.model
    data, count = model.design.data, model.design.count
    following = [column for column in model.fit.order if moving[column] and column not in pushes]
    equations = {column: _equation(graph, column, moving) for column in following}

    def averages(rows: np.ndarray, which: slice) -> np.ndarray:
        changes = np.zeros((count, len(range(1 + _DRAWS)[which]), len(rows)))
        for _ in range(HORIZON if model.design.delays else 1):
            for column, equation in equations.items():
                total = np.zeros(changes.shape[1:])
                for term, basis in equation.bases.items():
                    old, cause = data[term, rows], term % count
                    new = np.full((1, len(rows)), pushes[cause]) if cause in pushes else old + changes[cause]
                    moved = basis(new.ravel()).reshape(*new.shape, -1) - basis(old)
                    total += (moved @ equation.weights[term][which, :, None])[..., 0]
                changes[column] = equation.outcome(total, rows, which)
        return changes.mean(axis=2)

    middle = averages(np.arange(data.shape[1]), slice(1))[:, 0]
    drawn = averages(some_rows(data.shape[1], _ROWS_A_DRAW), slice(None))
    spread = np.quantile(drawn[:, 1:] - drawn[:, :1], [(1 - level) / 2, (1 + level) / 2], axis=1)
    found = np.vstack([middle, middle + spread])
    for column, equation in equations.items():
        if (
            equation.usual is not None
        ):  # The rows that were simulated are a sample, with a chance of their own.
            deviation, mean = model.deviations[column], model.summary["mean"].iloc[column]
            after = expit(
                logit(equation.usual + middle[column] * deviation) + logit(mean) - logit(equation.usual)
            )
            ends = Estimate.around(after, np.ptp(spread[:, column]) * deviation / 2).within(0, 1, level)
            found[:, column] = (np.array(ends) - mean) / deviation
    return found
