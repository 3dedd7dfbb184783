"""The pictures of an estimated effect: the response beside the raw rows, the gap between them, and delays."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ...charts import BLUE, GREY, ORANGE, Trace, band, canvas, faded, literal
from ...words import amount, percent
from .check_text import gap_table
from .move import LeverMove
from .result import EffectEstimate
from .values import is_yes_no
from .wording import shown_scale

_RAW_POINTS, _ROWS_A_POINT = 20, 10
_RAW, _ADJUSTED = "Raw average", "All else alike"


def _average_title(result: EffectEstimate) -> str:
    outcome = result.outcome
    if is_yes_no(outcome):
        return f"{outcome.name}: {outcome.levels[1]} (%)"
    return f"Average {outcome.name}"


def _change_title(result: EffectEstimate) -> str:
    points = " (percentage points)" if is_yes_no(result.outcome) else ""
    return f"Change in {result.outcome.name}{points}"


def _errors(table: pd.DataFrame) -> Trace:
    middle, lower, upper = table.iloc[:, :3].to_numpy(float).T
    return {"array": upper - middle, "arrayminus": middle - lower, "color": BLUE, "thickness": 2, "width": 6}


def _named_rows(labels: list[str]) -> Trace:
    ticks = {
        "tickmode": "array",
        "tickvals": list(range(len(labels))),
        "ticktext": list(map(literal, labels)),
    }
    return ticks | {"range": [len(labels) - 0.5, -0.5], "showgrid": False, "zeroline": False}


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
    bar = {"type": "bar", "orientation": "h", "width": 0.3, "hoverinfo": "x+name"}
    traces = [
        bar | {"x": raw, "y": rows - 0.18, "name": "Raw difference", "marker": {"color": faded(GREY, 0.6)}},
        bar
        | {
            "x": effects["estimate"],
            "y": rows + 0.18,
            "name": f"{_ADJUSTED}, with its {percent(result.level)} interval",
            "marker": {"color": faded(BLUE, 0.5)},
            "error_x": _errors(effects),
        },
    ]
    return canvas(
        _change_title(result),
        result.lever.name,
        height=max(250, 130 + 56 * len(levels)),
        traces=traces,
        barmode="overlay",
        xaxis={"zeroline": True, "zerolinecolor": GREY},
        yaxis=_named_rows([f"{start} → {level}" for level in levels]),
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
    traces: list[Trace] = [
        {
            "x": places,
            "y": curve["estimate"],
            "name": _ADJUSTED,
            "mode": "lines",
            "line": {"color": BLUE, "width": 3},
        },
        {
            "x": raw_doses,
            "y": raw_results,
            "name": _RAW,
            "mode": "markers",
            "marker": {"color": GREY, "size": 8},
        },
    ]
    if not move.step:
        ends = [result.position(value) for value in (move.start, move.end)]
        anchor = curve.index[0]
        heights = [
            curve["estimate"].iloc[0] + scale * result.between(anchor, end).estimate
            for end in (move.start, move.end)
        ]
        marker = {"color": ORANGE, "size": 13, "symbol": "diamond"}
        traces.append({"x": ends, "y": heights, "name": "From and to", "mode": "markers", "marker": marker})
    steps = {"tickmode": "array", "tickvals": places, "ticktext": list(map(literal, curve.index))}
    interval = band(places, curve["lower"], curve["upper"], f"{percent(result.level)} interval")
    return canvas(
        result.lever.name,
        _average_title(result),
        traces=[interval.to_plotly_json(), *traces],
        yaxis={"type": "log", "dtick": "D2", "tickformat": ",~r"} if result.shares else {},
        xaxis=steps if result.lever.levels else {},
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
    rows = _named_rows(table["Step"].tolist())
    return canvas(
        _change_title(result),
        height=110 + 38 * len(table),
        traces=[trace],
        yaxis=rows,
        xaxis={"zeroline": True},
    )


def intervals_figure(result: EffectEstimate, table: pd.DataFrame) -> go.Figure:
    """`table` has a label, an effect and its two ends in each row: by delay, or by segment."""
    trace = {
        "type": "bar",
        "orientation": "h",
        "width": 0.5,
        "x": table["Effect"],
        "y": list(range(len(table))),
        "marker": {"color": faded(BLUE, 0.5)},
        "error_x": _errors(table.iloc[:, 1:]),
        "hoverinfo": "x",
    }
    rows = _named_rows(table.iloc[:, 0].tolist())
    return canvas(
        _change_title(result),
        height=110 + 44 * len(table),
        traces=[trace],
        yaxis=rows,
        xaxis={"zeroline": True},
    )
