"""Charts of a fitted curve."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ...charts import BLUE, GREY, MAX_POINTS, RED, band, canvas, faded, literal
from ...stats.arrays import some_rows
from ...tables.variables import Variable
from .base import Fit
from .checks import oddities
from .predictions import is_logged, own_name, unlogged
from .tables import effect_curve, row_numbers
from .terms import Curve, Levels
from .text import ranked_inputs
from .wording import axis_title

_BEYOND = 0.08
_MOST_TICKS = 40


def _points(
    fit: Fit, frame: pd.DataFrame, x: np.ndarray, y: np.ndarray, most: int = MAX_POINTS
) -> list[go.Scatter]:
    """Points that tell their row on hover: a sample if they are many, and the oddest always."""
    is_odd = np.logical_or(*oddities(fit))
    odd = np.flatnonzero(is_odd)
    odd = odd[np.argsort(-np.abs(fit.residuals[odd]))[:100]]
    usual = some_rows(len(y), most)
    usual = usual[~is_odd[usual]]
    many = len(y) > 300
    dots = {"color": faded(GREY, 0.55 if many else 0.9), "size": 5 if many else 8}
    crosses = {"color": RED, "size": 9, "symbol": "x"}
    name = "Rows" if len(y) <= most else f"{most:,} of {len(y):,} rows"
    numbers = row_numbers(fit, frame)
    return [
        go.Scatter(
            x=x[rows],
            y=y[rows],
            customdata=numbers[rows]
            if numbers.dtype.kind in "iu"
            else [literal(each) for each in numbers[rows]],
            name=label,
            mode="markers",
            marker=marker,
            hovertemplate="Row %{customdata}<br>%{x}, %{y:.4~g}<extra></extra>",
        )
        for rows, label, marker in ((usual, name, dots), (odd, "Odd rows", crosses))
        if len(rows)
    ]


def effect_figure(fit: Fit, frame: pd.DataFrame, name: Any) -> go.Figure:
    """The curve of one input over the rows of `frame`, from which the other inputs' effects are taken out."""
    position = fit.inputs.index(name)
    only_one = len(fit.terms) == 1
    term = fit.terms[position]
    x = fit.values[position]
    y = fit.observed if only_one and fit.settings.basis != "auto" else fit.alone(position)
    target = fit.target.variable
    curve = unlogged(target, effect_curve(fit, name, beyond=_BEYOND))
    figure = canvas(own_name(term.variable), axis_title(fit.target), height=380 if only_one else 300)
    most = MAX_POINTS if only_one else MAX_POINTS // 3
    chance = fit.target.is_chance
    if isinstance(term, Levels):
        jitter = np.random.default_rng(0).uniform(-0.25, 0.25, len(x))
        points = [] if chance else _points(fit, frame, x + jitter, unlogged(target, y), most)
        traces = [*points, *_level_marks(curve, chance)]
        ticks = {"tickvals": np.arange(len(term.levels)), "ticktext": list(map(literal, term.levels))}
        figure.update_layout(xaxis=ticks | {"zeroline": False, "showticklabels": term.size < _MOST_TICKS})
        figure.update_layout(xaxis_range=[-0.5, term.size + 0.5], yaxis=_axis(target))
    else:
        places = np.where(np.isnan(x), term.decode(np.zeros(1)), term.decode(np.nan_to_num(x)))
        y = np.where(np.isnan(x), np.nan, y)
        own_x, own_y = unlogged(term.variable, places), unlogged(target, y)
        points = [_shares_of_yes(term, x, y)] if chance else _points(fit, frame, own_x, own_y, most)
        grid = curve.index.to_numpy()
        traces = [*points, *_curve_traces(unlogged(term.variable, grid), curve, chance)]
        first, last = unlogged(term.variable, grid[[0, -1]])
        ends = unlogged(term.variable, term.decode(np.array(term.range)))
        # A curve can shoot off beyond the data, and must not flatten the picture by it.
        low, high = np.nanmin(y), np.nanmax(y)
        figure.update_layout(
            shapes=[shading(first, ends[0], "Extrapolation"), shading(ends[1], last, "Extrapolation")],
            xaxis=_axis(term.variable, grid[0], grid[-1]),
            yaxis=_axis(target, low - 0.15 * (high - low), high + 0.15 * (high - low)),
        )
    if chance:
        figure.update_layout(yaxis={"tickformat": ".0%", "range": [0, min(1.0, 1.3 * curve["upper"].max())]})
    return figure.add_traces(traces).update_layout(legend_traceorder="normal")


def _axis(variable: Variable, *ends: Any) -> dict[str, Any]:
    """Between two fitted values, if given. A column whose log was taken is drawn on a log scale."""
    if not is_logged(variable):
        return {"range": list(map(_plain, ends))} if ends else {}
    scale = {"type": "log", "minorloglabels": "complete"}
    return scale | ({"range": [float(end / np.log(10)) for end in ends]} if ends else {})


def _curve_traces(grid: np.ndarray, curve: pd.DataFrame, chance: bool) -> list[go.Scatter]:
    line = go.Scatter(x=grid, y=curve["mean"], name="Fit", line={"color": BLUE, "width": 3})
    if not np.isfinite(curve["upper"]).all():
        return [line]
    outer = band(grid, curve["lower"], curve["upper"], "Band for a new observation", BLUE, 0.22)
    inner = band(grid, curve["curve_lower"], curve["curve_upper"], "Band for the curve", BLUE, 0.38)
    return [inner, line] if chance else [outer, inner, line]


def _shares_of_yes(term: Curve, x: np.ndarray, y: np.ndarray) -> go.Scatter:
    """Single rows are all at 0 or 1, so each dot is the average of a stretch of them."""
    rows = pd.DataFrame({"x": x, "y": y}).dropna()
    stretch = (rows["x"].rank(pct=True) * np.clip(len(rows) // 40, 3, 15)).round()
    means = rows.groupby(stretch).mean()
    return go.Scatter(
        x=unlogged(term.variable, term.decode(means["x"].to_numpy())),
        y=means["y"].clip(0, 1),
        name="Groups of rows",
        mode="markers",
        marker={"color": GREY, "size": 8},
        hovertemplate="%{y:.1%}<extra></extra>",
    )


def effect_figures(fit: Fit, frame: pd.DataFrame, most: int = 12) -> dict[Any, go.Figure]:
    """`effect_figure` for the inputs that matter most, in that order, on one vertical scale."""
    figures = {term.name: effect_figure(fit, frame, term.name) for term in ranked_inputs(fit)[:most]}
    if len(figures) > 1:
        traces = [trace for each in figures.values() for trace in each.data]
        heights = np.concatenate(
            [
                trace.y
                for trace in traces
                if trace.mode == "markers" or (fit.target.is_chance and trace.name == "Fit")
            ]
        )
        target = fit.target.variable
        heights = np.log(heights) if is_logged(target) else heights
        low, high = np.nanmin(heights), np.nanmax(heights)
        low = 0.0 if fit.target.is_chance else low - 0.1 * (high - low)
        for figure in figures.values():
            figure.update_layout(yaxis=_axis(target, low, high + 0.1 * (high - low)), showlegend=False)
    return figures


def _plain(value: Any) -> Any:
    return str(value) if isinstance(value, np.datetime64) else float(value)


def shading(start: Any, end: Any, text: str) -> dict[str, Any]:
    """A grey stretch of the x axis, with a word along it."""
    return {
        "type": "rect",
        "x0": _plain(start),
        "x1": _plain(end),
        "yref": "y domain",
        "y0": 0,
        "y1": 1,
        "fillcolor": faded(GREY, 0.16),
        "line": {"width": 0},
        "layer": "below",
        "label": {"text": text, "textangle": -90, "font": {"size": 12, "color": GREY}},
    }


def _level_marks(curve: pd.DataFrame, chance: bool) -> list[go.Scatter]:
    bars = [("New observation", "", 2, 0.6), ("True average", "curve_", 7, 1.0)]
    return [
        go.Scatter(
            x=np.arange(len(curve)),
            y=curve["mean"],
            name=label,
            mode="markers",
            marker={"color": faded(BLUE, opacity), "size": 5 + thickness, "symbol": "diamond"},
            error_y={
                "array": curve[f"{prefix}upper"] - curve["mean"],
                "arrayminus": curve["mean"] - curve[f"{prefix}lower"],
                "thickness": thickness,
                "width": 0,
                "color": faded(BLUE, opacity),
            },
            hovertemplate="%{y:.4~g}<extra></extra>",
        )
        for label, prefix, thickness, opacity in (bars[1:] if chance else bars)
    ]


def residual_figure(fit: Fit, frame: pd.DataFrame) -> go.Figure:
    zero = {"type": "line", "xref": "x domain", "x0": 0, "x1": 1, "y0": 0, "y1": 0, "line": {"color": BLUE}}
    figure = canvas(
        f"Predicted {fit.settings.target}", "Residual (actual − predicted)", height=320, shapes=[zero]
    )
    return figure.add_traces(_points(fit, frame, fit.fitted, fit.residuals))


def histogram_figure(fit: Fit) -> go.Figure:
    """The residuals' distribution, under the bell shape that the bands assume."""
    counts, edges = np.histogram(fit.residuals, int(np.clip(np.sqrt(len(fit.fitted)) * 1.5, 5, 60)))
    grid = np.linspace(edges[0], edges[-1], 120)
    width = edges[1] - edges[0]
    deviation = max(fit.training_error, width / 100)
    density = np.exp(-0.5 * (grid / deviation) ** 2) / (deviation * np.sqrt(2 * np.pi))
    bell = counts.sum() * width * density
    return canvas("Residual", "Rows", height=320, bargap=0.05).add_traces(
        [
            go.Bar(x=(edges[1:] + edges[:-1]) / 2, y=counts, name="Residuals", marker_color=faded(GREY, 0.7)),
            go.Scatter(x=grid, y=bell, name="Bell shape", line={"color": BLUE, "width": 3}),
        ]
    )


def size_mark(size: float, text: str = "This fit") -> dict[str, Any]:
    return {
        "type": "line",
        "x0": size,
        "x1": size,
        "yref": "y domain",
        "y0": 0,
        "y1": 1,
        "line": {"color": GREY, "dash": "dash", "width": 1.5},
        "label": {"text": text, "textposition": "middle", "font": {"size": 12, "color": GREY}},
    }
