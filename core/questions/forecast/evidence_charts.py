"""Charts of the evidence behind a forecast: its accuracy, its patterns, and the table's gaps."""

from collections.abc import Hashable
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from ...charts import (
    BLUE,
    GREEN,
    GREY,
    MAX_POINTS,
    ORANGE,
    PALETTE,
    bars,
    by_sign,
    canvas,
    dots,
    literal,
    row_axis,
    row_bars,
)
from ...words import capitalised, number, percent, shortened
from .backtesting import Backtest
from .charts import recent_steps, series_line, times
from .engine.running import BASELINES
from .filling import Gaps
from .result import Forecast, Patterns
from .settings import METHOD_NAMES
from .tables import time_title

_MOST_BARS = 12


def _bars(values: pd.Series, labels: list[str], colours: list[str], title: str, **extra: Any) -> go.Figure:
    hover = "%{hovertext}: %{x:.3~g}<extra></extra>"
    trace = row_bars(values, "", colours, hovertext=labels, hovertemplate=hover, **extra)
    return canvas(title, height=max(300, 90 + 24 * len(values)), traces=[trace], yaxis=row_axis(labels))


def leaderboard_figure(test: Backtest) -> go.Figure:
    board = test.leaderboard
    method = test.settings.method
    labels = [
        f"<b>{METHOD_NAMES[name]}</b>" if name == method else METHOD_NAMES[name] for name in board.index
    ]
    colours = [BLUE if name == method else GREY for name in board.index]
    text = [f"{number(100 * error)}%" if error >= 0 else "" for error in board]
    return _bars(100 * board, labels, colours, "Error (%): shorter is better", text=text, cliponaxis=False)


def horizon_figure(test: Backtest) -> go.Figure:
    """The chosen method beside the best other one and the better baseline."""
    board = test.leaderboard
    method = test.settings.method
    rivals = [name for name in board.index if name != method]
    shown = {method, rivals[0], next(name for name in rivals if name in BASELINES)}
    dashes = ("solid", "dash", "dot")
    ordered = [name for name in (method, *rivals) if name in shown]
    traces = [
        series_line(100 * test.by_horizon[name], METHOD_NAMES[name], colour, dash)
        for name, colour, dash in zip(ordered, PALETTE, dashes, strict=False)
    ]
    title = f"{capitalised(test.unit)}s ahead"
    return canvas(
        title, "Error (%)", height=300, hovermode="x unified", yaxis={"rangemode": "tozero"}, traces=traces
    )


def shares_figure(patterns: Patterns, pattern: int = 1) -> go.Figure:
    shares = patterns.shares.iloc[: max(8, pattern)]
    colours = [BLUE if each == pattern else GREY for each in shares.index]
    labels = [f"Pattern {each}" for each in shares.index]
    return _bars(100 * shares, labels, colours, "Variation explained (%)", text=shares.map(percent).tolist())


def pattern_figure(result: Forecast, patterns: Patterns, pattern: int = 1) -> go.Figure:
    values = patterns.values[pattern]
    horizon = len(result.mean)
    traces = [
        series_line(values.iloc[:-horizon].iloc[-2 * recent_steps(result) :], f"Pattern {pattern}", GREEN),
        series_line(values.iloc[-horizon:], "Its forecast", BLUE, width=3),
    ]
    return canvas(time_title(values.index), "Standard deviations", height=300, traces=traces)


def loadings_figure(patterns: Patterns, pattern: int = 1) -> go.Figure:
    """The series that follow the pattern most, or go most against it."""
    loadings = patterns.loadings[pattern]
    loadings = loadings.loc[loadings.abs().nlargest(_MOST_BARS).index].sort_values(ascending=False)
    labels = [literal(shortened(name, 36)) for name in loadings.index]
    return _bars(loadings, labels, by_sign(loadings), "How strongly it follows (loading)")


def lag_figure(lag_weights: pd.DataFrame, unit: str, pattern: int = 1) -> go.Figure:
    weights = lag_weights[pattern]
    traces = [bars(list(map(str, weights.index)), weights, "", by_sign(weights))]
    title = f"{capitalised(unit)}s earlier (lag)"
    return canvas(title, "Weight in the pattern’s next value", xaxis={"type": "category"}, traces=traces)


def split_figure(result: Forecast, patterns: Patterns, series: Hashable) -> go.Figure:
    shared = patterns.shared(series).iloc[: -len(result.mean)].iloc[-recent_steps(result) :]
    observed = result.history[series].iloc[-len(shared) :]
    traces = [
        series_line(observed, "Observed", GREY),
        series_line(shared, "Shared part", GREEN, "dash"),
        series_line(observed - shared, "Own part", ORANGE, width=1.5),
    ]
    return canvas(time_title(shared.index), series, height=320, hovermode="x unified", traces=traces)


def gaps_figure(gaps: Gaps, series: Hashable) -> go.Figure:
    """One series with its filled cells and oddities marked. Of a long one, the stretch with most marks."""
    observed = gaps.observed[series]
    filled = gaps.filled[series]
    odd = gaps.oddities[gaps.oddities["series"] == series].set_index("time")["value"]
    marks = pd.Series(observed.isna().to_numpy() | observed.index.isin(odd.index)).rolling(MAX_POINTS).sum()
    end = int(marks[::-1].idxmax()) + 1 if len(observed) > MAX_POINTS else len(observed)
    observed, filled = (each.iloc[max(0, end - MAX_POINTS) : end] for each in (observed, filled))
    traces = [series_line(observed, "Observed", GREY, width=1.5)]
    if len(points := filled[observed.isna()].dropna()):
        traces.append(dots(times(points.index), points, "Filled", BLUE, 6, "circle-open"))
    if len(points := odd[odd.index.isin(observed.index)]):
        traces.append(dots(times(points.index), points, "Far from expectation", ORANGE, 9, "x"))
    return canvas(time_title(observed.index), series, height=340, showlegend=True, traces=traces)
