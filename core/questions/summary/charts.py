"""A summary as bars, as lines over time or, with many groups both ways, as a grid."""

from typing import Any

import pandas as pd
import plotly.graph_objects as go

from ...charts import BLUE, PALETTE, SKY, canvas, line, literal, row_bars, ticks
from ...words import number, shortened
from .analysis import Key, Summary
from .text import group_label

MOST_GROUPS = 25
_DASHES = ("solid", "dash", "dot", "dashdot", "longdash", "longdashdot")
_LONGEST_LABEL = 32


def summary_figure(summary: Summary) -> tuple[go.Figure, str]:
    """The chart, and a caption if it leaves some groups out."""
    keys = list(summary.keys)
    grid = summary.values.unstack() if len(keys) == 2 else summary.values.to_frame()
    if len(keys) == 2 and keys[1].period and not keys[0].period:
        grid, keys = grid.T, keys[::-1]
    shape = grid.shape
    grid = _largest(grid, keys[0])
    grid = _largest(grid.T, keys[1]).T if len(keys) == 2 else grid
    title = summary.heading
    if grid.shape[1] > len(PALETTE):
        figure = _cells(grid, keys, title)
    else:
        figure = (
            _lines(grid, keys, title) if keys[0].period else _bars(grid, keys, title, summary.how == "share")
        )
    return (
        figure,
        "" if grid.shape == shape else f"The chart shows the {MOST_GROUPS} highest. The table has all.",
    )


def _largest(grid: pd.DataFrame, key: Key) -> pd.DataFrame:
    """Rows that have an order of their own keep it. Others go from high to low, as many as can be read."""
    if key.kind != "levels":
        return grid
    return grid.loc[grid.mean(axis="columns").sort_values(ascending=False, kind="stable").index[:MOST_GROUPS]]


def _labels(key: Key, groups: pd.Index) -> list[str]:
    return [literal(group_label(key, group)) for group in groups]


def _ticks(key: Key, groups: pd.Index) -> dict[str, Any]:
    """A label for each group or, of very many, for every so many."""
    labels = [literal(shortened(group_label(key, group), _LONGEST_LABEL)) for group in groups]
    every = len(labels) // (MOST_GROUPS + 1) + 1
    return ticks(labels[::every], range(0, len(labels), every)) | {"showgrid": False, "zeroline": False}


def _legend(grid: pd.DataFrame, keys: list[Key]) -> tuple[list[str], dict[str, Any]]:
    """The name of each trace, and the layout that shows those names."""
    if len(keys) == 1:
        return [""], {"showlegend": False}
    legend = {"title": {"text": literal(keys[1].name)}, "traceorder": "normal"}
    return _labels(keys[1], grid.columns), {"showlegend": True, "legend": legend}


def _bars(grid: pd.DataFrame, keys: list[Key], title: str, stacked: bool) -> go.Figure:
    names, layout = _legend(grid, keys)
    written = len(names) == 1 and len(grid) <= MOST_GROUPS
    hover = {"hovertext": _labels(keys[0], grid.index), "hovertemplate": "%{hovertext}: %{x:,.6~r}"}
    traces = [
        row_bars(values, name, colour, textposition="auto", insidetextfont={"color": "white"}, **hover)
        | {"text": [number(value) if written else "" for value in values]}
        for name, colour, (_, values) in zip(names, PALETTE, grid.items(), strict=False)
    ]
    thickness = 30 if stacked else max(30, 16 * len(names))
    return canvas(
        title,
        keys[0].name,
        height=min(130 + thickness * len(grid), 760),
        traces=traces,
        yaxis={**_ticks(keys[0], grid.index), "autorange": "reversed"},
        barmode="stack" if stacked else "group",
        **layout,
    )


def _lines(grid: pd.DataFrame, keys: list[Key], title: str) -> go.Figure:
    names, layout = _legend(grid, keys)
    # Hollow where the table covers only a part of the period.
    symbols = ["circle-open" if start in keys[0].partial else "circle" for start in grid.index]
    mode = "lines+markers" if len(grid) <= 60 or keys[0].partial else "lines"
    look = {"mode": mode, "marker": {"symbol": symbols}, "hovertemplate": "%{x}: %{y:,.6~r}"}
    traces = [
        line(grid.index, values, name, colour, 2, dash) | look
        for name, colour, dash, (_, values) in zip(names, PALETTE, _DASHES, grid.items(), strict=False)
    ]
    return canvas(f"{keys[0].name}, by {keys[0].period}", title, traces=traces, **layout)


def _cells(grid: pd.DataFrame, keys: list[Key], title: str) -> go.Figure:
    across, down = _labels(keys[0], grid.index), _labels(keys[1], grid.columns)
    cells = go.Heatmap(
        x=grid.index if keys[0].period else list(range(len(across))),
        z=grid.T.to_numpy(),
        hovertext=[[f"{first}, {second}" for first in across] for second in down],
        hovertemplate="%{hovertext}: %{z:,.6~r}<extra></extra>",
        hoverongaps=False,
        colorscale=[[0, "#EAF4FB"], [0.4, SKY], [0.7, BLUE], [1, "#0B3C5D"]],
        colorbar={"title": {"text": literal(title), "side": "right"}, "thickness": 14},
        ygap=2,
    )
    return canvas(
        keys[0].name,
        keys[1].name,
        height=min(200 + 26 * len(down), 760),
        xaxis={} if keys[0].period else _ticks(keys[0], grid.index),
        yaxis={**_ticks(keys[1], grid.columns), "autorange": "reversed"},
    ).add_trace(cells)
