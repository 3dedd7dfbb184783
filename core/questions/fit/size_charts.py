"""Charts for teaching the classic bases: their functions, and what a size does."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ...charts import BLUE, GREEN, ORANGE, PALETTE, canvas, literal
from .charts import shading, size_mark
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
        go.Scatter(
            x=x,
            y=part,
            name=literal(label),
            line={"width": 1.5, "color": PALETTE[1 + k % 5]},
            showlegend=term.size <= 6,
        )
        for k, (label, part) in enumerate(zip(labels, parts.T, strict=True))
    ]
    traces.append(go.Scatter(x=x, y=parts.sum(axis=1), name="Their sum", line={"color": BLUE, "width": 4}))
    return canvas(name, f"Added to {fit.settings.target}", height=340, showlegend=True).add_traces(traces)


def _by_size(
    comparison: pd.DataFrame, column: str, suffix: str = "", dash: str = "solid"
) -> list[go.Scatter]:
    return [
        go.Scatter(
            x=comparison.loc[basis].index,
            y=comparison.loc[basis, column],
            name=BASIS_NAMES[basis] + suffix,
            mode="lines+markers" if dash == "solid" else "lines",
            line={"color": colour, "dash": dash},
            marker={"symbol": symbol, "size": 7},
            legendgroup=basis,
            showlegend=dash == "solid",
        )
        for basis, (colour, symbol) in _BASIS_LOOKS.items()
    ]


def errors_figure(fit: CurveFit, comparison: pd.DataFrame) -> go.Figure:
    """Training and held-out error by size and basis, from `compare_bases`."""
    shapes, sound = [size_mark(fit.size)], fit.trials.sound
    if not sound.iloc[-1]:
        shapes.append(shading(sound.index[sound][-1] + 0.5, sound.index[-1] + 0.5, "Overfitting"))
    low, high = comparison["training_error"].min(), comparison["training_error"].max()
    # The picture is of the sizes in contention: the stiffest and the wildest may leave it.
    contending = np.nanmax(
        [low, comparison["held_out_error"].quantile(0.75), 0.5 * (low + fit.held_out_error)]
    )
    top = min(low + 2.5 * (contending - low), 1.5 * high)
    figure = canvas("Size", "Error: held-out (solid), training (dotted)", shapes=shapes)
    figure.update_layout(yaxis_range=[low - 0.05 * (top - low), top + 0.05 * (top - low)])
    return figure.add_traces(
        _by_size(comparison, "held_out_error") + _by_size(comparison, "training_error", ", training", "dot")
    )


def evidence_figure(fit: CurveFit, comparison: pd.DataFrame) -> go.Figure:
    """The log evidence by size and basis, against the best. The hopeless sizes fall off the chart."""
    relative = comparison.assign(log_evidence=comparison["log_evidence"] - comparison["log_evidence"].max())
    depth = max(10.0, -1.3 * relative["log_evidence"].quantile(0.2))
    figure = canvas(
        "Size",
        "Log evidence (0 is the best)",
        shapes=[size_mark(fit.size)],
        yaxis={"range": [-depth, 0.06 * depth]},
    )
    return figure.add_traces(_by_size(relative, "log_evidence"))
