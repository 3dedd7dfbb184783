"""Lesson 4's charts."""

import numpy as np
import plotly.graph_objects as go

from ..lessons.direction import BothWays, Regression
from .lesson import board, cloud, line
from .style import BLUE, RED

_RANGE = (-3.6, 3.6)


def _residuals(fit: Regression, regressor: str, target: str, colour: str) -> go.Figure:
    chance = "p < 0.001" if fit.p_value < 0.001 else f"p = {fit.p_value:.3f}"
    verdict = "Dependent" if fit.dependent else "No dependence seen"
    title = f"Suppose {regressor} → {target}<br>{verdict}<br>{chance}, correlation {abs(fit.correlation):.2f}"
    points = cloud(fit.regressor, fit.residuals, "", colour)
    return board(
        [points],
        (regressor, _RANGE),
        (f"Residual of {target}", (-3, 3)),
        title,
        height=380,
        margin={"t": 100},
    )


def direction_figures(result: BothWays) -> list[go.Figure]:
    ends = np.array(_RANGE)
    traces = [
        cloud(result.table["x"], result.table["y"]),
        line(ends, result.forward.slope * ends, "y on x", BLUE),
        line(result.backward.slope * ends, ends, "x on y", RED, dash="dash"),
    ]
    return [
        board(traces, ("x", _RANGE), ("y", _RANGE), height=380, margin={"t": 100}),
        _residuals(result.forward, "x", "y", BLUE),
        _residuals(result.backward, "y", "x", RED),
    ]
