"""Pictures of a table itself."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ..sampling import some_rows
from ..tables.profile import Correlations
from ..tables.time.panel import value_columns
from ..tables.time.structure import find_structure
from ..tables.time.times import row_times
from .style import BLUE, MAX_POINTS, SKY, canvas, literal


def glance_figure(frame: pd.DataFrame) -> go.Figure | None:
    """The first well-filled column of numbers against the time, or else the most varied other, if any."""
    frame = frame.iloc[:, :50]
    time = find_structure(frame).time
    filled = (name for name in value_columns(frame, time) if frame[name].count() > len(frame) / 2)
    numbers = [name for name in filled if frame[name].nunique() > 1]
    if len(numbers) < (1 if time else 2):
        return None
    y = numbers[0]
    if time:
        across = row_times(frame, time)[0]
    else:
        across = pd.Index(frame[max(numbers[1:], key=lambda name: frame[name].head(1000).nunique())])
    rows = pd.Series(frame[y].array, across)[across.notna()].dropna()
    line = bool(time) and rows.index.is_unique
    rows = rows.iloc[some_rows(len(rows), MAX_POINTS)].sort_index()
    points = go.Scatter(
        x=rows.index,
        y=rows,
        mode="lines" if line else "markers",
        line={"color": BLUE, "width": 1.5},
        marker={"color": BLUE, "opacity": 0.6},
        hoverinfo="x+y",
    )
    return canvas(across.name, y, height=330, margin={"t": 10}).add_trace(points)


def correlation_figure(found: Correlations) -> go.Figure:
    """The lower triangle, with the values written in while they fit."""
    names = [literal(name) for name in found.matrix.columns]
    short = [literal(name if len(name) <= 28 else f"{name[:27]}…") for name in map(str, found.matrix.columns)]
    values = np.where(np.tri(len(names), k=-1, dtype=bool), found.matrix, np.nan)[1:, :-1]
    signs = [
        [f"{value:.2f}".replace("-", "−") if np.isfinite(value) else "" for value in row] for row in values
    ]
    cells = go.Heatmap(
        z=values,
        text=signs if len(names) <= 16 else np.where(values < -0.2, "−", "").tolist(),
        texttemplate="%{text}",
        hovertext=[
            [f"{a} and {b}: {sign}" for b, sign in zip(names, row, strict=False)]
            for a, row in zip(names[1:], signs, strict=True)
        ],
        hoverinfo="text",
        hoverongaps=False,
        # Opaque and pale, so that dark figures can be read on it in either theme.
        colorscale=[[0, "#EE8F45"], [0.5, "#F2F2F2"], [1, SKY]],
        textfont={"color": "#1A1A1A"},
        zmin=-1,
        zmax=1,
        xgap=2,
        ygap=2,
        colorbar={"title": {"text": "Correlation"}, "thickness": 14},
    )
    axis = {"tickvals": list(range(len(names) - 1)), "showgrid": False, "zeroline": False}
    return canvas(
        height=min(200 + 30 * len(names), 760),
        xaxis={**axis, "ticktext": short[:-1]},
        yaxis={**axis, "ticktext": short[1:], "autorange": "reversed"},
    ).add_trace(cells)
