"""Charts of a fitted curve."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ...charts import (
    BLUE,
    GREY,
    MAX_POINTS,
    PERCENT,
    RED,
    Trace,
    band,
    bars,
    canvas,
    dots,
    error_bars,
    faded,
    line,
    literal,
    shading,
    ticks,
)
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
) -> list[Trace]:
    """Points that tell their row on hover: a sample if they are many, and the oddest always."""
    is_odd = np.logical_or(*oddities(fit))
    odd = np.flatnonzero(is_odd)
    odd = odd[np.argsort(-np.abs(fit.residuals[odd]))[:100]]
    usual = some_rows(len(y), most)
    usual = usual[~is_odd[usual]]
    many = len(y) > 300
    name = "Rows" if len(y) <= most else f"{most:,} of {len(y):,} rows"
    numbers = row_numbers(fit, frame)

    def points(rows: np.ndarray, *look: Any) -> Trace:
        told = numbers[rows] if numbers.dtype.kind in "iu" else list(map(literal, numbers[rows]))
        hover = "Row %{customdata}<br>%{x}, %{y:.4~g}<extra></extra>"
        return dots(x[rows], y[rows], *look, customdata=told, hovertemplate=hover)

    plain = points(usual, name, faded(GREY, 0.55 if many else 0.9), 5 if many else 8)
    return [trace for trace in (plain, points(odd, "Odd rows", RED, 9, "x")) if len(trace["x"])]


def effect_figure(fit: Fit, frame: pd.DataFrame, name: Any) -> go.Figure:
    """The curve of one input over the rows of `frame`, from which the other inputs' effects are taken out."""
    position = fit.inputs.index(name)
    only_one = len(fit.terms) == 1
    term = fit.terms[position]
    x = fit.values[position]
    y = fit.observed if only_one and fit.settings.basis != "auto" else fit.alone(position)
    target = fit.target.variable
    curve = unlogged(target, effect_curve(fit, name, beyond=_BEYOND))
    most = MAX_POINTS if only_one else MAX_POINTS // 3
    chance = fit.target.is_chance
    if isinstance(term, Levels):
        jitter = np.random.default_rng(0).uniform(-0.25, 0.25, len(x))
        points = [] if chance else _points(fit, frame, x + jitter, unlogged(target, y), most)
        traces = [*points, *_level_marks(curve, chance)]
        across = ticks(list(map(literal, term.levels))) | {"range": [-0.5, term.size + 0.5]}
        across |= {"zeroline": False, "showticklabels": term.size < _MOST_TICKS}
        up, shapes = _axis(target), []
    else:
        places = np.where(np.isnan(x), term.decode(np.zeros(1)), term.decode(np.nan_to_num(x)))
        y = np.where(np.isnan(x), np.nan, y)
        own_x, own_y = unlogged(term.variable, places), unlogged(target, y)
        points = [_shares_of_yes(term, x, y)] if chance else _points(fit, frame, own_x, own_y, most)
        grid = curve.index.to_numpy()
        traces = [*points, *_curve_traces(unlogged(term.variable, grid), curve, chance)]
        first, last = unlogged(term.variable, grid[[0, -1]])
        ends = unlogged(term.variable, term.decode(np.array(term.range)))
        shapes = [shading(first, ends[0], "Extrapolation"), shading(ends[1], last, "Extrapolation")]
        across = _axis(term.variable, grid[0], grid[-1])
        # A curve can shoot off beyond the data, and must not flatten the picture by it.
        low, high = np.nanmin(y), np.nanmax(y)
        up = _axis(target, low - 0.15 * (high - low), high + 0.15 * (high - low))
    return canvas(
        own_name(term.variable),
        axis_title(fit.target),
        height=380 if only_one else 300,
        traces=traces,
        shapes=shapes,
        xaxis=across,
        yaxis=PERCENT | {"range": [0, min(1.0, 1.3 * curve["upper"].max())]} if chance else up,
        legend={"traceorder": "normal"},
    )


def _axis(variable: Variable, *ends: Any) -> dict[str, Any]:
    """Between two fitted values, if given. A column whose log was taken is drawn on a log scale."""
    if not is_logged(variable):
        return {"range": list(map(_plain, ends))} if ends else {}
    scale = {"type": "log", "minorloglabels": "complete"}
    return scale | ({"range": [float(end / np.log(10)) for end in ends]} if ends else {})


def _curve_traces(grid: np.ndarray, curve: pd.DataFrame, chance: bool) -> list[Trace]:
    fitted = line(grid, curve["mean"], "Fit")
    if not np.isfinite(curve["upper"]).all():
        return [fitted]
    outer = band(grid, curve["lower"], curve["upper"], "Band for a new observation", BLUE, 0.22)
    inner = band(grid, curve["curve_lower"], curve["curve_upper"], "Band for the curve", BLUE, 0.38)
    return [inner, fitted] if chance else [outer, inner, fitted]


def _shares_of_yes(term: Curve, x: np.ndarray, y: np.ndarray) -> Trace:
    """Single rows are all at 0 or 1, so each dot is the average of a stretch of them."""
    rows = pd.DataFrame({"x": x, "y": y}).dropna()
    stretch = (rows["x"].rank(pct=True) * np.clip(len(rows) // 40, 3, 15)).round()
    means = rows.groupby(stretch).mean()
    places = unlogged(term.variable, term.decode(means["x"].to_numpy()))
    return dots(
        places, means["y"].clip(0, 1), "Groups of rows", GREY, 8, hovertemplate="%{y:.1%}<extra></extra>"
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


def _level_marks(curve: pd.DataFrame, chance: bool) -> list[Trace]:
    def marks(name: str, lower: str, upper: str, thickness: int, colour: str) -> Trace:
        errors = error_bars(curve["mean"], curve[lower], curve[upper], colour, thickness=thickness, width=0)
        means = dots(np.arange(len(curve)), curve["mean"], name, colour, 5 + thickness, "diamond")
        return means | {"error_y": errors, "hovertemplate": "%{y:.4~g}<extra></extra>"}

    average = marks("True average", "curve_lower", "curve_upper", 7, BLUE)
    return [average] if chance else [marks("New observation", "lower", "upper", 2, faded(BLUE, 0.6)), average]


def residual_figure(fit: Fit, frame: pd.DataFrame) -> go.Figure:
    zero = {"type": "line", "xref": "x domain", "x0": 0, "x1": 1, "y0": 0, "y1": 0, "line": {"color": BLUE}}
    titles = f"Predicted {fit.settings.target}", "Residual (actual − predicted)"
    return canvas(*titles, height=320, traces=_points(fit, frame, fit.fitted, fit.residuals), shapes=[zero])


def histogram_figure(fit: Fit) -> go.Figure:
    """The residuals' distribution, under the bell shape that the bands assume."""
    counts, edges = np.histogram(fit.residuals, int(np.clip(np.sqrt(len(fit.fitted)) * 1.5, 5, 60)))
    grid = np.linspace(edges[0], edges[-1], 120)
    width = edges[1] - edges[0]
    deviation = max(fit.training_error, width / 100)
    density = np.exp(-0.5 * (grid / deviation) ** 2) / (deviation * np.sqrt(2 * np.pi))
    traces = [
        bars((edges[1:] + edges[:-1]) / 2, counts, "Residuals", faded(GREY, 0.7)),
        line(grid, counts.sum() * width * density, "Bell shape"),
    ]
    return canvas("Residual", "Rows", height=320, traces=traces, bargap=0.05)
