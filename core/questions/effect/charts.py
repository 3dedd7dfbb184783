"""The pictures of an estimated effect: the response beside the raw rows, the gap between them, and delays."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ...charts import (
    BLUE,
    GREY,
    ORANGE,
    Trace,
    band,
    canvas,
    dots,
    error_bars,
    faded,
    line,
    literal,
    merged,
    row_axis,
    row_bars,
    ticks,
)
from ...words import amount, percent
from .check_text import gap_table
from .move import LeverMove
from .result import EffectEstimate
from .values import is_yes_no
from .wording import shown_scale

_RAW_POINTS, _ROWS_A_POINT = 20, 10
_ADJUSTED = "All else alike"


def _average_title(result: EffectEstimate) -> str:
    outcome = result.outcome
    if is_yes_no(outcome):
        return f"{outcome.name}: {outcome.levels[1]} (%)"
    return f"Average {outcome.name}"


def _changes(
    result: EffectEstimate, labels: Iterable[str], traces: list[Trace], height: int, **layout: Any
) -> go.Figure:
    """Changes in the outcome, in a row for each label."""
    title = f"Change in {result.outcome.name}{' (percentage points)' if is_yes_no(result.outcome) else ''}"
    axes = {"xaxis": {"zeroline": True}, "yaxis": row_axis(list(map(literal, labels)))}
    return canvas(title, height=height, traces=traces, **merged(axes, layout))


def _errors(table: pd.DataFrame) -> Trace:
    middle, lower, upper = table.to_numpy(float).T[:3]
    return error_bars(middle, lower, upper, BLUE, thickness=2, width=6)


def response_figure(result: EffectEstimate, move: LeverMove) -> go.Figure:
    return _levels_figure(result, move) if result.compared else _curve_figure(result, move)


def _levels_figure(result: EffectEstimate, move: LeverMove) -> go.Figure:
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
        row_bars(effects["estimate"], adjusted, faded(BLUE, 0.5), y=rows + 0.18, error_x=_errors(effects)),
    ]
    return _changes(
        result,
        [f"{start} → {level}" for level in levels],
        [trace | {"width": 0.3, "hoverinfo": "x+name"} for trace in traces],
        max(250, 130 + 56 * len(levels)),
        barmode="overlay",
        xaxis={"zerolinecolor": GREY},
        yaxis={"title": {"text": literal(result.lever.name)}},
    )


def _curve_figure(result: EffectEstimate, move: LeverMove) -> go.Figure:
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


def gap_figure(result: EffectEstimate, move: LeverMove) -> go.Figure:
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
    return _changes(result, table["Step"], [trace], 110 + 38 * len(table))


def intervals_figure(result: EffectEstimate, table: pd.DataFrame) -> go.Figure:
    """`table` has a label, an effect and its two ends in each row: by delay, or by segment."""
    errors = _errors(table.iloc[:, 1:])
    trace = row_bars(table["Effect"], "", faded(BLUE, 0.5), width=0.5, error_x=errors, hoverinfo="x")
    return _changes(result, table.iloc[:, 0], [trace], 110 + 44 * len(table))
