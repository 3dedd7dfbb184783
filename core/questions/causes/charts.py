"""The pictures behind a causal graph: one arrow's rows, each check's evidence, other methods, one pair."""

from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ...charts import (
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    PALETTE,
    PERCENT,
    RED,
    Trace,
    bars,
    canvas,
    dots,
    error_bars,
    faded,
    heatmap,
    line,
    literal,
    row_axis,
    texts,
)
from ...stats.arrays import some_rows
from ...stats.intervals import critical_value
from ...words import counted, number
from .checks import enough_rows
from .comparison import MethodComparison
from .graph import Graph, GraphCheck
from .pair import Direction
from .settings import METHOD_NAMES

_HEIGHT = 300
_MOST_LINKS = 60


def _cloud(x: Any, y: Any) -> Trace:
    some = some_rows(len(x), 1500)
    return dots(np.asarray(x)[some], np.asarray(y)[some], "", faded(BLUE, 0.45), 5)


def _slices(x: pd.Series, y: pd.Series) -> Any:
    """The rows in slices of equal size along x."""
    return pd.DataFrame({"x": x, "y": y}).groupby(x.rank(pct=True) * min(12, 2 + len(x) // 25) // 1.0001)


def _spread(x: pd.Series, y: pd.Series) -> list[Trace]:
    """The rows, under lines that run level if y is independent of x."""
    slices = _slices(x, y)
    centres = slices["x"].median()
    low, middle, high = (slices["y"].quantile(share) for share in (0.1, 0.5, 0.9))
    edges = line([*centres, None, *centres], [*low, None, *high], "Middle 80%", RED, dash="dot")
    return [_cloud(x, y), line(centres, middle, "Median", RED), edges]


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
        means = by_level.mean()
        margins = critical_value(0.95, by_level.size().to_numpy() - 1) * by_level.sem()
        errors = error_bars(means, means - margins, means + margins, BLUE)
        points = dots(list(means.index), means, "", BLUE, 11, error_y=errors)
        return canvas(x_title, height=340, traces=[points], xaxis={"type": "category"}, yaxis=y_axis)
    means = _slices(rows["cause"], rows["effect"]).mean()
    fitted = rows.groupby(pd.cut(rows["cause"], 40), observed=True).mean()
    lines = [
        line(fitted["cause"], fitted["fitted"], "The fitted link", RED),
        line(means["x"], means["y"], "Local average", ORANGE, dash="dot"),
    ]
    cloud = [] if chance else [_cloud(rows["cause"], rows["effect"])]
    return canvas(x_title, height=340, traces=[*cloud, *lines], yaxis=y_axis)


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
    labels = [each if isinstance(each, str) else number(each) for each in shares.index]
    stack = [bars(labels, shares[level], level, colour) for level, colour in zip(shares, cycle(PALETTE))]
    axes: dict[str, Any] = {"xaxis": {"type": "category"}, "yaxis": PERCENT}
    return canvas(x_title, f"Share of {name}", height=340, traces=stack, barmode="stack", **axes)


def check_figure(graph: Graph, check: GraphCheck) -> go.Figure:
    """The evidence against the worst of a check's subjects. The check must not have passed."""
    if check.kind == "size":
        rows = bars([enough_rows(len(graph.order)), graph.rows], ["Advised", "This table"], "", [GREY, BLUE])
        return canvas("Rows", height=160, traces=[rows | {"orientation": "h", "texttemplate": "%{x:,}"}])
    name = check.subjects[0][0]
    if check.kind == "linearity" or (check.kind == "noise" and graph.model.design.mixed):
        return arrow_figure(graph, name, check.subjects[0][1])
    if check.kind == "independence":
        other = check.subjects[0][1]
        titles = f"{name}, unexplained (standard deviations)", f"{other}, unexplained"
        return canvas(
            *titles, height=_HEIGHT, traces=_spread(graph.unexplained(name), graph.unexplained(other))
        )
    if check.kind == "noise":
        return _noise(name, graph.unexplained(name))
    if check.kind == "discrete":
        counts = graph.sample[name].value_counts(normalize=True).head(30)
        return canvas(
            name, "Share of rows", height=_HEIGHT, traces=[bars(counts.index, counts)], yaxis=PERCENT
        )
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
    return canvas(
        check.by[0] if dated else "Row", name, height=_HEIGHT, traces=[line(when, course, width=1.5)]
    )


def _noise(name: str, errors: pd.Series) -> go.Figure:
    deviation = errors.std()
    heights, edges = np.histogram(errors, 30, density=True)
    grid = np.linspace(-3.5, 3.5, 80)
    bell = np.exp(-(grid**2) / 2) / (deviation * np.sqrt(2 * np.pi))
    traces = [
        bars((edges[1:] + edges[:-1]) / 2, heights, "Rows", faded(BLUE, 0.6)),
        line(deviation * grid, bell, "Bell curve", RED),
    ]
    title = f"{name}, unexplained (standard deviations)"
    return canvas(title, "Density", height=_HEIGHT, traces=traces, bargap=0.05)


def direction_figures(direction: Direction) -> tuple[go.Figure, go.Figure]:
    """The curve fitted in one direction, and the noise that it leaves."""
    points = direction.points
    curve = points.iloc[some_rows(len(points), 400)]
    fit = [_cloud(points["cause"], points["effect"]), line(curve["cause"], curve["fitted"], "Curve", RED)]
    noise = _spread(points["cause"], points["residual"])
    return (
        canvas(direction.cause, direction.effect, height=250, traces=fit, showlegend=False),
        canvas(direction.cause, "Noise left over", height=250, traces=noise),
    )


def comparison_figure(comparison: MethodComparison) -> go.Figure:
    """A grid of the most agreed links by method."""
    marks = comparison.marks.head(_MOST_LINKS)
    kinds = {
        "none": ("", faded(GREY, 0.08)),
        "forward": ("→", faded(GREEN, 0.45)),
        "backward": ("← reversed", faded(RED, 0.45)),
        "undirected": ("— no direction", faded(GREY, 0.4)),
    }
    codes = marks.map(list(kinds).index).to_numpy(int)
    down, across = np.nonzero(codes)
    scale = [[index / 3, colour] for index, (_, colour) in enumerate(kinds.values())]
    cells = heatmap(codes, scale, 3, zmin=0, zmax=3, showscale=False, hoverinfo="skip")
    words = texts(across, down, [kinds[mark][0] for mark in marks.to_numpy()[down, across]], size=13)
    methods = [METHOD_NAMES.get(source, "<b>Known</b>") for source in marks.columns]
    pointed = marks.isin(["forward", "backward"]).any(axis="columns")
    links = [
        f"{literal(first)} {'→' if arrow else '—'} {literal(second)}"
        for (first, second), arrow in zip(marks.index, pointed, strict=True)
    ]
    return canvas(
        height=70 + 26 * len(marks),
        traces=[cells, words],
        xaxis=row_axis(methods) | {"side": "top", "range": [-0.5, len(methods) - 0.5], "fixedrange": True},
        yaxis=row_axis(links) | {"fixedrange": True},
    )
