"""Pictures of a table itself."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ...charts import BLUE, MAX_POINTS, SKY, canvas, dots, faded, line, literal, row_axis, ticks
from ...errors import InputError
from ...stats.arrays import some_rows
from ...tables.adding import addends
from ...tables.cases import cases_of
from ...tables.profile import MOST_CORRELATED, Correlations
from ...tables.roles import Roles
from ...tables.schema import Table
from ...tables.time.times import row_times
from ...words import shortened


def glance_figure(table: Table, roles: Roles, height: int) -> go.Figure | None:
    """An outcome of numbers against the time, or else the number that it follows most closely."""
    y, time = roles.outcome, roles.time_columns
    if y is None or table.schema[y].kind != "number":
        return None
    table = cases_of(table, None, y).table
    frame = table.screened([y])[0].frame
    try:
        across = row_times(frame, time)[0] if time else _closest(table, y, roles.inputs(frame))
    except InputError:
        return None
    if across is None:
        return None
    rows = pd.Series(frame[y].array, across)[across.notna()].dropna()
    title = y
    if time and not rows.index.is_unique:
        parts, known = addends(table, y, "mean"), frame[y].notna().to_numpy()
        sums = pd.DataFrame(
            {"amount": parts.amounts, "weight": 1.0 if parts.weights is None else parts.weights}, across
        )
        sums = sums[known].dropna().groupby(level=0).sum()
        rows, title = (
            sums["amount"] / sums["weight"],
            f"{'Overall' if parts.quantity.derived else 'Average'} {y}",
        )
    rows = rows.iloc[some_rows(len(rows), MAX_POINTS)].sort_index()
    marks = line(rows.index, rows, width=1.5) if time else dots(rows.index, rows, "", faded(BLUE, 0.6), 6)
    return canvas(across.name, title, height=height, traces=[marks | {"hoverinfo": "x+y"}], margin={"t": 10})


def _closest(table: Table, outcome: str, inputs: list[str]) -> pd.Index | None:
    frame = table.screened(inputs[:MOST_CORRELATED])[0].frame
    sample = frame.iloc[some_rows(len(frame), MAX_POINTS)].reset_index(drop=True)
    numbers = sample[inputs[:MOST_CORRELATED]].select_dtypes("number", exclude="timedelta").astype(float)
    ranks = numbers.loc[:, numbers.nunique() > 2].rank()
    closeness = (
        pd.concat([ranks, sample[outcome].rank()], axis="columns").corr()[outcome].drop(outcome).dropna()
    )
    return pd.Index(frame[closeness.abs().idxmax()]) if len(closeness) else None


def correlation_figure(found: Correlations) -> go.Figure:
    """The lower triangle, with the values written in while they fit."""
    names = [literal(name) for name in found.matrix.columns]
    short = [literal(shortened(name, 28)) for name in found.matrix.columns]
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
    across = ticks(short[:-1]) | {"showgrid": False, "zeroline": False}
    return canvas(height=min(200 + 30 * len(names), 760), xaxis=across, yaxis=row_axis(short[1:])).add_trace(
        cells
    )
