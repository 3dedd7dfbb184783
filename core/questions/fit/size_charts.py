"""Charts for teaching the classic bases: their functions, and what a size does."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ...charts import BLUE, GREEN, ORANGE, PALETTE, Trace, canvas, line, literal, shading, vertical_line
from .classic import CurveFit
from .terms import Curve
from .text import BASIS_NAMES

_BASIS_LOOKS = {
    "polynomial": (BLUE, "circle"),
    "gaussian": (ORANGE, "square"),
    "sigmoid": (GREEN, "triangle-up"),
}


def basis_figure(fit: CurveFit, name: Any) -> go.Figure:
    """Each basis function of a number or date times its weight, and their sum."""
    position = fit.inputs.index(name)
    term = fit.terms[position]
    assert isinstance(term, Curve)
    grid = np.linspace(*term.range, 150)
    parts = term.expand(grid) * fit.model.solution.weights[fit.model.spans[position]]
    labels = term.labels()
    if term.functions.basis == "polynomial":
        labels = [f"Power {k + 1}" for k in range(term.size)]
    x = term.decode(grid)
    traces = [
        line(x, part, literal(label), PALETTE[1 + k % 5], 1.5, showlegend=term.size <= 6)
        for k, (label, part) in enumerate(zip(labels, parts.T, strict=True))
    ]
    traces.append(line(x, parts.sum(axis=1), "Their sum", BLUE, 4))
    return canvas(name, f"Added to {fit.settings.target}", height=340, traces=traces, showlegend=True)


def _by_size(values: pd.Series, suffix: str = "", dash: str = "solid", **extra: Any) -> list[Trace]:
    """A line for each basis. `values` is indexed by basis and size."""
    return [
        line(values[basis].index, values[basis], BASIS_NAMES[basis] + suffix, colour, 2, dash)
        | {"mode": "lines+markers", "marker": {"symbol": symbol, "size": 7}, "legendgroup": basis, **extra}
        for basis, (colour, symbol) in _BASIS_LOOKS.items()
    ]


def errors_figure(fit: CurveFit, comparison: pd.DataFrame) -> go.Figure:
    """Training and held-out error by size and basis, from `compare_bases`."""
    shapes, sound = [vertical_line(fit.size, "This fit")], fit.trials.sound
    if not sound.iloc[-1]:
        shapes.append(shading(sound.index[sound][-1] + 0.5, sound.index[-1] + 0.5, "Overfitting"))
    low, high = comparison["training_error"].min(), comparison["training_error"].max()
    # The picture is of the sizes in contention: the stiffest and the wildest may leave it.
    contending = np.nanmax(
        [low, comparison["held_out_error"].quantile(0.75), 0.5 * (low + fit.held_out_error)]
    )
    top = min(low + 2.5 * (contending - low), 1.5 * high)
    training = _by_size(comparison["training_error"], ", training", "dot", mode="lines", showlegend=False)
    return canvas(
        "Size",
        "Error: held-out (solid), training (dotted)",
        traces=_by_size(comparison["held_out_error"]) + training,
        shapes=shapes,
        yaxis={"range": [low - 0.05 * (top - low), top + 0.05 * (top - low)]},
    )


def evidence_figure(fit: CurveFit, comparison: pd.DataFrame) -> go.Figure:
    """The log evidence by size and basis, against the best. The hopeless sizes fall off the chart."""
    relative = comparison["log_evidence"] - comparison["log_evidence"].max()
    depth = max(10.0, -1.3 * relative.quantile(0.2))
    return canvas(
        "Size",
        "Log evidence (0 is the best)",
        traces=_by_size(relative),
        shapes=[vertical_line(fit.size, "This fit")],
        yaxis={"range": [-depth, 0.06 * depth]},
    )
