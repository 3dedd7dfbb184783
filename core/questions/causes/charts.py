"""The pictures behind a causal graph: one arrow's rows, each check's evidence, other methods, one pair."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ...charts import BLUE, GREEN, GREY, ORANGE, RED, canvas, faded, literal
from ...stats.arrays import some_rows
from ...stats.intervals import critical_value
from ...words import counted, number
from .checks import enough_rows
from .comparison import MethodComparison
from .graph import Graph, GraphCheck
from .pair import Direction
from .settings import METHOD_NAMES

_HEIGHT = 300


def _cloud(x: Any, y: Any) -> go.Scatter:
    some = some_rows(len(x), 1500)
    marker = {"color": faded(BLUE, 0.45), "size": 5}
    return go.Scatter(
        x=np.asarray(x)[some], y=np.asarray(y)[some], mode="markers", marker=marker, showlegend=False
    )


def _line(x: Any, y: Any, name: str, colour: str = RED, dash: str = "solid") -> go.Scatter:
    return go.Scatter(x=x, y=y, mode="lines", name=name, line={"color": colour, "width": 3, "dash": dash})


def _slices(x: pd.Series, y: pd.Series) -> Any:
    """The rows in slices of equal size along x."""
    return pd.DataFrame({"x": x, "y": y}).groupby(x.rank(pct=True) * min(12, 2 + len(x) // 25) // 1.0001)


def _bands(x: pd.Series, y: pd.Series) -> list[go.Scatter]:
    """Lines that run level if y is independent of x."""
    slices = _slices(x, y)
    centres = slices["x"].median()
    low, middle, high = (slices["y"].quantile(share) for share in (0.1, 0.5, 0.9))
    edges = _line([*centres, None, *centres], [*low, None, *high], "Middle 80%", RED, "dot")
    return [_line(centres, middle, "Median"), edges]


def arrow_figure(graph: Graph, cause: str, effect: str, delay: int = 0) -> go.Figure:
    """The rows behind an edge, with the pull of the effect's other causes taken out."""
    rows = graph.arrow_rows(cause, effect, delay)
    x_title = f"{cause}, {counted(delay, graph.period)} before" if delay else cause
    x_levels = None if delay else _levels(graph, cause)
    if graph.variables[effect].kind == "category":
        return _shares(
            rows["cause"] if x_levels is None else x_levels, _levels(graph, effect), x_title, effect
        )
    chance = len(graph.variables[effect].levels) == 2
    y_title = f"Chance of {graph.variables[effect].levels[1]}: {effect}" if chance else str(effect)
    net = "<br>(other causes removed)" if (graph.edges["effect"] == effect).sum() > 1 else ""
    y_axis = {"title": {"text": literal(y_title) + net}, "tickformat": ".0%" if chance else ""}
    if x_levels is not None:
        by_level = rows["effect"].groupby(x_levels, observed=True)
        errors = {
            "array": critical_value(0.95, by_level.size().to_numpy() - 1) * by_level.sem().to_numpy(),
            "color": BLUE,
        }
        means = by_level.mean()
        points = go.Scatter(x=list(means.index), y=means, mode="markers", marker={"size": 11}, error_y=errors)
        return canvas(x_title, height=340, xaxis={"type": "category"}, yaxis=y_axis).add_trace(points)
    means = _slices(rows["cause"], rows["effect"]).mean()
    fitted = rows.groupby(pd.cut(rows["cause"], 40), observed=True).mean()
    lines = [
        _line(fitted["cause"], fitted["fitted"], "The fitted link"),
        _line(means["x"], means["y"], "Local average", ORANGE, "dot"),
    ]
    cloud = [] if chance else [_cloud(rows["cause"], rows["effect"])]
    return canvas(x_title, height=340, yaxis=y_axis).add_traces([*cloud, *lines])


def _levels(graph: Graph, name: str) -> pd.Series | None:
    """The sample's values as labels in their order, if the column has levels."""
    variable = graph.variables[name]
    if not variable.levels:
        return None
    codes = np.nan_to_num(variable.numbers(graph.sample[name]), nan=-1).astype(int)
    labels = pd.Series([literal(level) for level in variable.levels]).to_numpy()
    return pd.Series(pd.Categorical(labels[codes], list(dict.fromkeys(labels))), graph.sample.index)


def _shares(cause: pd.Series, effect: pd.Series | None, x_title: str, name: str) -> go.Figure:
    """The share of each of a category's levels, by the cause's levels or by slices of it."""
    assert effect is not None
    if not isinstance(cause.dtype, pd.CategoricalDtype):
        cause = _slices(cause, cause)["x"].transform("median")
    shares = pd.crosstab(cause, effect, normalize="index")
    ticks = [tick if isinstance(tick, str) else number(tick) for tick in shares.index]
    axes: dict[str, Any] = {"xaxis": {"type": "category"}, "yaxis": {"tickformat": ".0%"}}
    figure = canvas(x_title, f"Share of {name}", height=340, barmode="stack", **axes)
    return figure.add_traces([go.Bar(x=ticks, y=shares[level], name=level) for level in shares])


def check_figure(graph: Graph, check: GraphCheck) -> go.Figure:
    """The evidence against the worst of a check's subjects. The check must not have passed."""
    if check.kind == "size":
        bars = go.Bar(
            y=["Advised", "This table"], x=[enough_rows(len(graph.order)), graph.rows], orientation="h"
        )
        return canvas("Rows", "", height=160).add_trace(
            bars.update(marker_color=[GREY, BLUE], texttemplate="%{x:,}")
        )
    name = check.subjects[0][0]
    if check.kind == "linearity" or (check.kind == "noise" and graph.model.design.mixed):
        return arrow_figure(graph, name, check.subjects[0][1])
    if check.kind == "independence":
        other = check.subjects[0][1]
        x = graph.unexplained(name)
        y = graph.unexplained(other)
        figure = canvas(f"{name}, unexplained (standard deviations)", f"{other}, unexplained", height=_HEIGHT)
        return figure.add_traces([_cloud(x, y), *_bands(x, y)])
    if check.kind == "noise":
        return _noise(name, graph.unexplained(name))
    if check.kind == "discrete":
        counts = graph.sample[name].value_counts(normalize=True).head(30)
        bars = go.Bar(x=counts.index, y=counts)
        return canvas(name, "Share of rows", height=_HEIGHT, yaxis={"tickformat": ".0%"}).add_trace(bars)
    values = pd.Series(graph.variables[name].numbers(graph.sample[name]), graph.sample.index)
    if check.kind == "groups":
        labels = graph.sample[list(check.by)].astype(object).map(literal).agg(", ".join, axis="columns")
        shown = labels.isin(labels.value_counts().index[:20])
        figure = canvas(", ".join(map(str, check.by)), name, height=_HEIGHT, xaxis={"type": "category"})
        return figure.add_trace(go.Box(x=labels[shown], y=values[shown], boxpoints=False))
    dated = len(check.by) == 1
    moments = graph.sample[check.by[0]] if dated else pd.Series(values.index + 1, values.index)
    course = values.groupby(moments).mean()
    when = course.index.map(literal) if course.index.dtype.kind == "O" else course.index
    line = go.Scatter(x=when, y=course, mode="lines", line={"width": 1.5})
    return canvas(check.by[0] if dated else "Row", name, height=_HEIGHT).add_trace(line)


def _noise(name: str, errors: pd.Series) -> go.Figure:
    deviation = errors.std()
    heights, edges = np.histogram(errors, 30, density=True)
    grid = np.linspace(-3.5, 3.5, 80)
    bell = _line(deviation * grid, np.exp(-(grid**2) / 2) / (deviation * np.sqrt(2 * np.pi)), "Bell curve")
    bars = go.Bar(x=(edges[1:] + edges[:-1]) / 2, y=heights, name="Rows", marker_color=faded(BLUE, 0.6))
    return canvas(
        f"{name}, unexplained (standard deviations)", "Density", height=_HEIGHT, bargap=0.05
    ).add_traces([bars, bell])


def direction_figures(direction: Direction) -> tuple[go.Figure, go.Figure]:
    """The curve fitted in one direction, and the noise that it leaves."""
    points = direction.points
    curve = points.iloc[some_rows(len(points), 400)]
    fit = canvas(direction.cause, direction.effect, height=250, showlegend=False)
    fit.add_traces(
        [_cloud(points["cause"], points["effect"]), _line(curve["cause"], curve["fitted"], "Curve")]
    )
    noise = canvas(direction.cause, "Noise left over", height=250)
    return fit, noise.add_traces(
        [_cloud(points["cause"], points["residual"]), *_bands(points["cause"], points["residual"])]
    )


def comparison_figure(comparison: MethodComparison, most: int = 60) -> go.Figure:
    """A grid of the `most` agreed links by method."""
    marks = comparison.marks.head(most)
    kinds = {
        "none": ("", faded(GREY, 0.08)),
        "forward": ("→", faded(GREEN, 0.45)),
        "backward": ("← reversed", faded(RED, 0.45)),
        "undirected": ("— no direction", faded(GREY, 0.4)),
    }
    codes = marks.map(list(kinds).index).to_numpy(int)
    down, across = np.nonzero(codes)
    scale = [[index / 3, colour] for index, (_, colour) in enumerate(kinds.values())]
    cells = go.Heatmap(
        z=codes, zmin=0, zmax=3, colorscale=scale, showscale=False, xgap=3, ygap=3, hoverinfo="skip"
    )
    texts = [kinds[mark][0] for mark in marks.to_numpy()[down, across]]
    plain = {"showgrid": False, "zeroline": False, "fixedrange": True, "tickmode": "array"}
    methods = [METHOD_NAMES.get(source, "<b>Known</b>") for source in marks.columns]
    links = [f"{literal(first)} → {literal(second)}" for first, second in marks.index]
    figure = canvas(
        height=70 + 26 * len(marks),
        xaxis=plain
        | {
            "side": "top",
            "tickvals": list(range(len(methods))),
            "ticktext": methods,
            "range": [-0.5, len(methods) - 0.5],
        },
        yaxis=plain
        | {"tickvals": list(range(len(links))), "ticktext": links, "range": [len(links) - 0.5, -0.5]},
    )
    words = go.Scatter(x=across, y=down, text=texts, mode="text", hoverinfo="skip", textfont={"size": 13})
    return figure.add_traces([cells, words])
