"""Changes in an outcome, in a row for each label."""

from collections.abc import Iterable
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from ...charts import BLUE, Trace, canvas, error_bars, faded, literal, merged, row_axis, row_bars
from ...tables.variables import Variable
from .values import is_yes_no


def change_title(outcome: Variable, points: bool = False) -> str:
    return f"Change in {outcome.name}{' (percentage points)' if points or is_yes_no(outcome) else ''}"


def changes_figure(
    outcome: Variable,
    labels: Iterable[str],
    traces: list[Trace],
    height: int,
    points: bool = False,
    **layout: Any,
) -> go.Figure:
    axes = {"xaxis": {"zeroline": True}, "yaxis": row_axis(list(map(literal, labels)))}
    return canvas(change_title(outcome, points), height=height, traces=traces, **merged(axes, layout))


def errors_of(table: pd.DataFrame) -> Trace:
    middle, lower, upper = table.iloc[:, :3].to_numpy(float).T
    return error_bars(middle, lower, upper, BLUE, thickness=2, width=6)


def intervals_figure(outcome: Variable, table: pd.DataFrame, points: bool = False) -> go.Figure:
    """`table` has a label, an effect and its two ends in each row: by delay, or by segment."""
    trace = row_bars(
        table["Effect"], "", faded(BLUE, 0.5), width=0.5, error_x=errors_of(table.iloc[:, 1:]), hoverinfo="x"
    )
    return changes_figure(outcome, table.iloc[:, 0], [trace], 110 + 44 * len(table), points)
