"""The pictures of an estimated effect: the response beside the raw rows, the gap between them, and delays."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ....charts import (
    BLUE,
    GREY,
    ORANGE,
    band,
    canvas,
    dots,
    faded,
    line,
    literal,
    row_bars,
    ticks,
)
from ....words import amount, percent
from ..charts import changes_figure, errors_of
from ..values import is_yes_no
from ..wording import shown_scale
from .check_text import gap_table
from .move import LeverMove
from .result import LikeRows

_RAW_POINTS, _ROWS_A_POINT = 20, 10
_ADJUSTED = "All else alike"


def _average_title(result: LikeRows) -> str:
    outcome = result.outcome
    if is_yes_no(outcome):
        return f"{outcome.name}: {outcome.levels[1]} (%)"
    return f"Average {outcome.name}"


def response_figure(result: LikeRows, move: LeverMove) -> go.Figure:
    return _levels_figure(result, move) if result.compared else _curve_figure(result, move)


def _levels_figure(result: LikeRows, move: LeverMove) -> go.Figure:
    """Each level against the first of the two that are compared."""
    doses, results = result.seen
    start = move.start
    levels = [level for level in result.curve.index if level != start]
    scale = shown_scale(result.outcome)
    effects = pd.DataFrame([result.between(start, level) for level in levels]) * scale
    means = [results[doses == result.position(level)].mean() * scale for level in (start, *levels)]
    rows = np.arange(len(levels))
    raw = np.array(means[1:]) - means[0]
    adjusted = f"{_ADJUSTED}, with its {percent(result.level)} interval"
    traces = [
        row_bars(raw, "Raw difference", faded(GREY, 0.6), y=rows - 0.18),
        row_bars(effects["estimate"], adjusted, faded(BLUE, 0.5), y=rows + 0.18, error_x=errors_of(effects)),
    ]
    return changes_figure(
        result.outcome,
        [f"{start} → {level}" for level in levels],
        [trace | {"width": 0.3, "hoverinfo": "x+name"} for trace in traces],
        max(250, 130 + 56 * len(levels)),
        barmode="overlay",
        xaxis={"zerolinecolor": GREY},
        yaxis={"title": {"text": literal(result.lever.name)}},
    )


def _curve_figure(result: LikeRows, move: LeverMove) -> go.Figure:
    scale = shown_scale(result.outcome)
    curve = result.curve * scale
    places = np.array([result.position(value) for value in curve.index])
    doses, results = result.seen
    distinct, bins, sizes = np.unique(doses, return_inverse=True, return_counts=True)
    if len(distinct) > _RAW_POINTS:
        count = np.clip(len(doses) // _ROWS_A_POINT, 2, _RAW_POINTS)
        bins = np.unique((np.cumsum(sizes) - sizes / 2) * count // len(doses), return_inverse=True)[1][bins]
    raw_doses, raw_results = (
        np.bincount(bins, each) / np.bincount(bins) for each in (doses, results * scale)
    )
    traces = [
        band(places, curve["lower"], curve["upper"], f"{percent(result.level)} interval"),
        line(places, curve["estimate"], _ADJUSTED),
        dots(raw_doses, raw_results, "Raw average", GREY, 8),
    ]
    if not move.step:
        ends = [result.position(value) for value in (move.start, move.end)]
        anchor = curve.index[0]
        heights = [
            curve["estimate"].iloc[0] + scale * result.between(anchor, end).estimate
            for end in (move.start, move.end)
        ]
        traces.append(dots(ends, heights, "From and to", ORANGE, 13, "diamond"))
    return canvas(
        result.lever.name,
        _average_title(result),
        traces=traces,
        yaxis={"type": "log", "dtick": "D2", "tickformat": ",~r"} if result.shares else {},
        xaxis=ticks(list(map(literal, curve.index)), places) if result.lever.levels else {},
    )


def gap_figure(result: LikeRows, move: LeverMove) -> go.Figure:
    table = gap_table(result, move)
    trace = {
        "type": "waterfall",
        "orientation": "h",
        "measure": ["absolute", *["relative"] * (len(table) - 2), "absolute"],
        "x": table["Change"],
        "y": list(range(len(table))),
        "text": [amount(change, signed=True) for change in table["Change"]],
        "textposition": "auto",
        "hoverinfo": "skip",
        "increasing": {"marker": {"color": faded(ORANGE, 0.6)}},
        "decreasing": {"marker": {"color": faded(ORANGE, 0.6)}},
        "totals": {"marker": {"color": faded(BLUE, 0.5)}},
        "connector": {"line": {"color": GREY, "width": 1}},
    }
    return changes_figure(result.outcome, table["Step"], [trace], 110 + 38 * len(table))
