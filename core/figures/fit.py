"""Charts of a fitted curve."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ..narration.fit import BASIS_NAMES, ranked_inputs
from ..regression.checks import oddities
from ..regression.result import CurveFit
from ..regression.tables import effect_curve, row_numbers
from ..regression.terms import Curve, Levels
from ..sampling import some_rows
from .style import BLUE, GREEN, GREY, MAX_POINTS, ORANGE, PALETTE, RED, band, canvas, faded, literal

_BEYOND = 0.08
_BASIS_LOOKS = {
    "polynomial": (BLUE, "circle"),
    "gaussian": (ORANGE, "square"),
    "sigmoid": (GREEN, "triangle-up"),
}


def _points(
    fit: CurveFit, frame: pd.DataFrame, x: np.ndarray, y: np.ndarray, most: int = MAX_POINTS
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


def effect_figure(fit: CurveFit, frame: pd.DataFrame, name: Any) -> go.Figure:
    """The curve of one input over the rows of `frame`, from which the other inputs' effects are taken out."""
    position, alone = fit.inputs.index(name), len(fit.terms) == 1
    term, x = fit.terms[position], fit.values[position]
    curve = effect_curve(fit, name, beyond=_BEYOND)
    y = fit.observed
    if not alone:
        y = fit.observed.mean() + fit.model.contribution(position, x) + fit.residuals
    figure = canvas(name, fit.settings.target, height=380 if alone else 300)
    most = MAX_POINTS if alone else MAX_POINTS // 3
    if isinstance(term, Levels):
        jitter = np.random.default_rng(0).uniform(-0.25, 0.25, len(x))
        traces = [*_points(fit, frame, x + jitter, y, most), *_level_marks(curve)]
        ticks = {
            "tickvals": np.arange(len(term.levels)),
            "ticktext": [literal(level) for level in term.levels],
        }
        figure.update_layout(xaxis=ticks | {"zeroline": False})
    else:
        grid = curve.index.to_numpy()
        traces = _points(fit, frame, term.decode(x), y, most)
        if np.isfinite(curve["upper"]).all():
            traces.append(
                band(grid, curve["lower"], curve["upper"], "Band for a new observation", BLUE, 0.13)
            )
            traces.append(
                band(grid, curve["curve_lower"], curve["curve_upper"], "Band for the curve", BLUE, 0.38)
            )
        traces.append(go.Scatter(x=grid, y=curve["mean"], name="Fit", line={"color": BLUE, "width": 3}))
        ends = term.decode(np.array(term.range))
        # A curve can shoot off beyond the data, and must not flatten the picture by it.
        reach = 0.15 * np.ptp(y)
        figure.update_layout(
            shapes=[shading(grid[0], ends[0], "Extrapolation"), shading(ends[1], grid[-1], "Extrapolation")],
            xaxis_range=[_plain(grid[0]), _plain(grid[-1])],
            yaxis_range=[y.min() - reach, y.max() + reach],
        )
    return figure.add_traces(traces).update_layout(legend_traceorder="normal")


def effect_figures(fit: CurveFit, frame: pd.DataFrame, most: int = 12) -> dict[Any, go.Figure]:
    """`effect_figure` for the inputs that matter most, in that order, on one vertical scale."""
    figures = {term.name: effect_figure(fit, frame, term.name) for term in ranked_inputs(fit)[:most]}
    if len(figures) > 1:
        heights = np.concatenate(
            [trace.y for each in figures.values() for trace in each.data if trace.mode == "markers"]
        )
        reach = 0.1 * np.ptp(heights)
        for figure in figures.values():
            figure.update_layout(yaxis_range=[heights.min() - reach, heights.max() + reach], showlegend=False)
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


def _level_marks(curve: pd.DataFrame) -> list[go.Scatter]:
    bars = (("New observation", "upper", 2, 0.6), ("True average", "curve_upper", 7, 1.0))
    return [
        go.Scatter(
            x=np.arange(len(curve)),
            y=curve["mean"],
            name=label,
            mode="markers",
            marker={"color": faded(BLUE, opacity), "size": 5 + thickness, "symbol": "diamond"},
            error_y={
                "array": curve[upper] - curve["mean"],
                "thickness": thickness,
                "width": 0,
                "color": faded(BLUE, opacity),
            },
            hovertemplate="%{y:.4~g}<extra></extra>",
        )
        for label, upper, thickness, opacity in bars
    ]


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


def residual_figure(fit: CurveFit, frame: pd.DataFrame) -> go.Figure:
    zero = {"type": "line", "xref": "x domain", "x0": 0, "x1": 1, "y0": 0, "y1": 0, "line": {"color": BLUE}}
    figure = canvas(
        f"Predicted {fit.settings.target}", "Residual (actual − predicted)", height=320, shapes=[zero]
    )
    return figure.add_traces(_points(fit, frame, fit.fitted, fit.residuals))


def histogram_figure(fit: CurveFit) -> go.Figure:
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
