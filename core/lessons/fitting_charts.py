"""Lesson 1's charts."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from ..charts import BLUE, GREEN, GREY, ORANGE, RED, band, faded
from ..questions.fit.charts import size_mark
from .charts import board, dots, line, lines
from .fitting import GRID, NOISE, NUDGES, SIZES, CurveBelief, Fitted, Repeated, Tilted, Weighed, truth


def _curves(*traces: Any) -> go.Figure:
    true = line(GRID, truth(GRID), "Truth", GREEN, 2.5, "dash")
    return board([true, *traces], ("x", (-0.03, 1.08)), ("y", (-2, 2)))


def _by_size(size: int, title: str, top: float, *traces: Any) -> go.Figure:
    axes = ("Size", (-0.5, 9.5)), (title, (-0.02 * top, top))
    return board(traces, *axes, shapes=[size_mark(size, "")], xaxis={"dtick": 1})


def _marked(values: np.ndarray, name: str, colour: str, dash: str = "solid") -> dict[str, Any]:
    return line(SIZES, values, name, colour, dash=dash) | {"mode": "lines+markers"}


def fit_figures(result: Fitted) -> list[go.Figure]:
    errors = _marked(result.training, "Own points", BLUE, "dot"), _marked(result.new, "New points", RED)
    return [
        _curves(line(GRID, result.curve, "Fit"), dots(result.x, result.y, "Points", ORANGE)),
        _by_size(result.size, "Typical error", 1.0, *errors),
    ]


def tilt_figures(result: Tilted) -> list[go.Figure]:
    z = np.linspace(-3, 3, 31)
    bells = lines(
        result.x[:, None] + 0.06 * np.exp(-(z**2) / 2), result.fitted[:, None] + NOISE * z, "Noise", GREY, 1.5
    )
    errors = lines(result.x[:, None], np.c_[result.fitted, result.y], "Errors", RED, 3)
    picture = board(
        [bells, line(GRID, result.curve, "Curve"), errors, dots(result.x, result.y, "", ORANGE)],
        ("x", (-0.03, 1.08)),
        ("y", (-2, 2)),
    )
    both = [
        line(NUDGES, result.squares, "Squared errors", RED),
        line(NUDGES, result.likelihood, "Likelihood ÷ its peak", BLUE, dash="dot"),
    ]
    return [picture, board(both, ("Tilt", (-1, 1)), ("Value", (0, 2)), shapes=[size_mark(result.nudge, "")])]


def repeat_figures(result: Repeated) -> list[go.Figure]:
    parts = (
        _marked(result.bias, "Bias²", GREEN, "dash"),
        _marked(result.variance, "Variance", BLUE, "dot"),
        _marked(result.bias + result.variance, "Sum", RED),
    )
    fits = lines(GRID[::2], result.curves[:20, ::2], "20 of the fits", faded(BLUE, 0.4))
    return [
        _curves(fits, line(GRID, result.curves.mean(axis=0), "Average fit", RED)),
        _by_size(result.size, "Squared error", 0.55, *parts),
    ]


def update_figures(result: CurveBelief) -> list[go.Figure]:
    margin = 1.96 * result.deviation
    return [
        _curves(
            band(GRID, result.mean - margin, result.mean + margin, "95% band"),
            lines(GRID, result.draws, "Possible curves", faded(BLUE, 0.5)),
            line(GRID, result.mean, "Posterior mean"),
            dots(result.x, result.y, "Points", ORANGE),
            dots(result.x[-1:], result.y[-1:], "Newest", RED, 14, "star"),
        )
    ]


def weigh_figures(result: Weighed) -> list[go.Figure]:
    bars = go.Bar(x=SIZES, y=result.belief, name="Share of the evidence", marker_color=BLUE)
    return [
        _curves(
            band(GRID, result.mean - result.margin, result.mean + result.margin, "95% band"),
            line(GRID, result.mean, "Bayesian fit"),
            dots(result.x, result.y, "", ORANGE),
        ),
        _by_size(result.size, "Probability", 1.0, bars),
    ]
