"""A summary as bars, as lines over time or, with many groups both ways, as a grid."""

from typing import Any

import pandas as pd
import plotly.graph_objects as go

from ...charts import BLUE, PALETTE, SKY, canvas, literal
from ...words import number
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
    """An axis by position, since labels that are cut short may look alike."""
    texts = [group_label(key, group) for group in groups]
    short = [text if len(text) <= _LONGEST_LABEL else f"{text[: _LONGEST_LABEL - 1]}…" for text in texts]
    every = len(texts) // (MOST_GROUPS + 1) + 1
    ticks = {"tickvals": list(range(len(texts)))[::every], "ticktext": list(map(literal, short))[::every]}
    return {**ticks, "showgrid": False, "zeroline": False}


def _legend(grid: pd.DataFrame, keys: list[Key]) -> tuple[list[str], dict[str, Any]]:
    """The name of each trace, and the layout that shows those names."""
    if len(keys) == 1:
        return [""], {"showlegend": False}
    legend = {"title": {"text": literal(keys[1].name)}, "traceorder": "normal"}
    return _labels(keys[1], grid.columns), {"showlegend": True, "legend": legend}


def _bars(grid: pd.DataFrame, keys: list[Key], title: str, stacked: bool) -> go.Figure:
    names, layout = _legend(grid, keys)
    thickness = 30 if stacked else max(30, 16 * len(names))
    figure = canvas(
        title,
        keys[0].name,
        height=min(130 + thickness * len(grid), 760),
        yaxis={**_ticks(keys[0], grid.index), "autorange": "reversed"},
        barmode="stack" if stacked else "group",
        **layout,
    )
    for name, colour, (_, values) in zip(names, PALETTE, grid.items(), strict=False):
        figure.add_trace(
            go.Bar(
                x=values.to_numpy(),
                y=list(range(len(grid))),
                orientation="h",
                name=name,
                marker={"color": colour},
                text=[
                    number(value, 3) if len(names) == 1 and len(grid) <= MOST_GROUPS else ""
                    for value in values
                ],
                textposition="auto",
                insidetextfont={"color": "white"},
                hovertext=_labels(keys[0], grid.index),
                hovertemplate="%{hovertext}: %{x:,.6~r}",
            )
        )
    return figure


def _lines(grid: pd.DataFrame, keys: list[Key], title: str) -> go.Figure:
    names, layout = _legend(grid, keys)
    figure = canvas(f"{keys[0].name}, by {keys[0].period}", title, **layout)
    # Hollow where the table covers only a part of the period.
    symbols = ["circle-open" if start in keys[0].partial else "circle" for start in grid.index]
    for name, colour, dash, (_, values) in zip(names, PALETTE, _DASHES, grid.items(), strict=False):
        figure.add_trace(
            go.Scatter(
                x=grid.index,
                y=values.to_numpy(),
                name=name,
                mode="lines+markers" if len(grid) <= 60 or keys[0].partial else "lines",
                line={"color": colour, "dash": dash},
                marker={"symbol": symbols},
                hovertemplate="%{x}: %{y:,.6~r}",
            )
        )
    return figure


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
