"""A budget's split as figures."""

import numpy as np
import plotly.graph_objects as go

from ...charts import BLUE, GREY, ORANGE, band, canvas, dots, faded, line, literal, row_axis, row_bars
from ...words import listed
from .analysis import BudgetSplit


def split_figure(split: BudgetSplit) -> go.Figure:
    table = split.table
    traces = [
        row_bars(table["spend"], "Now", faded(GREY, 0.6)),
        row_bars(table["proposed"], "Proposed", BLUE),
    ]
    return canvas(
        f"Spend per {split.fitted.study.period}",
        height=120 + 44 * len(table),
        traces=traces,
        yaxis=row_axis(list(map(literal, table["lever"]))),
    )


def curve_figure(split: BudgetSplit, names: list[str]) -> go.Figure:
    """`names` are those of one bundle."""
    curve, period = split.curve(names[0]), split.fitted.study.period
    now, proposed = split.table.set_index("lever").loc[names, ["spend", "proposed"]].sum()
    traces = [
        band(curve.index, curve["lower"], curve["upper"], "95% interval"),
        line(curve.index, curve["estimate"]),
        dots([now], np.interp([now], curve.index, curve["estimate"]), "Now", GREY, 12),
        dots(
            [proposed],
            np.interp([proposed], curve.index, curve["estimate"]),
            "Proposed",
            ORANGE,
            13,
            "diamond",
        ),
    ]
    return canvas(
        f"{listed(names, most=2)} per {period}",
        f"{split.fitted.outcome.name} added",
        height=300,
        traces=traces,
    )


def fit_figure(split: BudgetSplit) -> go.Figure:
    study = split.fitted.study
    known = ~np.isnan(study.y)
    traces = [
        dots(study.times[known], study.y[known], "Actual", size=6),
        line(study.times[known], split.fitted.mix.fitted, "Fitted", width=2),
    ]
    return canvas(study.times.name, split.fitted.outcome.name, height=300, traces=traces)
