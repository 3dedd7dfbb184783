"""Lesson 6's charts."""

import numpy as np
import plotly.graph_objects as go

from ..lessons.patterns import HORIZON, SERIES, STEPS, Completed
from .fit import shading
from .lesson import board, dots, line
from .style import BLUE, GREEN, GREY, ORANGE, RED

_TIME = np.arange(1, STEPS + HORIZON + 1)


def patterns_figures(result: Completed, series: int) -> list[go.Figure]:
    """Each method on the latest steps of one series (counted from 1), then the whole table."""
    truth, seen, end = result.truth[:, series - 1], result.seen[:, series - 1], STEPS + HORIZON + 0.5
    blank = _TIME[:STEPS][np.isnan(result.seen[:STEPS]).all(axis=1)]
    unseen = [shading(STEPS + 0.5, end, ""), *(shading(step - 0.5, step + 0.5, "") for step in blank)]
    panels = [
        board(
            [
                line(_TIME, truth, "", GREEN, 1.5, "dot"),
                line(_TIME, estimate[:, series - 1], "", BLUE, 2),
                dots(_TIME, seen, "", ORANGE, 7),
            ],
            ("Month", (STEPS - 18.5, end)),
            (f"Series {series}", (-2.5, 2.5)),
            method,
            height=290,
            shapes=unseen,
        )
        for method, estimate in result.estimates.items()
    ]
    cells = go.Heatmap(
        z=result.seen.T,
        x0=1,
        y0=1,
        zmin=-2,
        zmax=2,
        colorscale=[RED, GREY, BLUE],
        showscale=False,
        xgap=1,
        ygap=1,
    )
    axes = ("Month", (0.5, end)), ("Series", (SERIES + 0.5, 0.5))
    table = board(
        [cells], *axes, "All that the methods see", height=190, shapes=[shading(STEPS + 0.5, end, "Future")]
    )
    return [*panels, table.update_yaxes(showgrid=False)]
