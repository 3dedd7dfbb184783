"""Charts of a forecast: one series, the total or many side by side; its parts; and scenarios."""

from collections.abc import Hashable, Sequence
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ...charts import (
    BLUE,
    GREEN,
    GREY,
    MAX_POINTS,
    ORANGE,
    PURPLE,
    RED,
    SKY,
    Trace,
    band,
    bars,
    canvas,
    dots,
    line,
    literal,
    vertical_line,
)
from ...tables.time.panels.panel import Panel, is_sum
from ...tables.time.spans import local
from ...words import exact_percent, shortened
from .comparison import history_of, outcome_of
from .result import Forecast
from .scenarios import Scenario
from .tables import time_title
from .text import parts_table, quantity_of

MOST_PANELS = 12
_COLUMNS = 3

_SCENARIO_COLOURS = (RED, GREEN, ORANGE, PURPLE, SKY)
_MOST_BARS = 100


def times(index: pd.Index) -> np.ndarray:
    """Dates as the user's own clock shows them."""
    return local(index).to_numpy()


def series_line(
    values: pd.Series, name: str, colour: str, dash: str = "solid", width: float = 2, **extra: Any
) -> Trace:
    """A series as a line that breaks at gaps. A value that stands alone gets a marker."""
    x = times(values.index)
    y = values.to_numpy(float)
    if x.dtype.kind == "M" and len(x) > 2 and (step := np.median(np.diff(x))) < np.timedelta64(12, "h"):
        closed = np.flatnonzero(np.diff(x) > 4 * step) + 1  # Outside opening hours.
        x = np.insert(x, closed, x[closed])
        y = np.insert(y, closed, np.nan)
        if "customdata" in extra:
            extra["customdata"] = np.insert(extra["customdata"], closed, np.nan, axis=0)
    known = ~np.isnan(y)
    alone = known & ~np.r_[False, known[:-1]] & ~np.r_[known[1:], False]
    if alone.any():
        extra |= {"mode": "lines+markers", "marker": {"size": 6 * alone, "opacity": 1, "line": {"width": 0}}}
    return line(x, y, name, colour, width, dash, **extra)


def recent_steps(result: Forecast) -> int:
    """Enough history to judge the forecast by, and little enough to leave it room."""
    horizon = len(result.mean)
    seasons = [season + horizon for season in result.seasons if season <= 10 * horizon]
    return min(max(4 * horizon, 24, *seasons), MAX_POINTS)


def _traces(result: Forecast, series: Hashable | None, steps: int) -> list[Trace]:
    members = result.panel.members(series)
    running = (members & result.panel.running).any()
    history = history_of(result.panel, members)
    history = (history if running else history.loc[: history.last_valid_index()]).iloc[-steps:]
    traces = [series_line(history["recorded"], "History", GREY)]
    if running:
        traces += _forecast_traces(result, series)
    estimated = history["estimated"].notna()
    if estimated.any():
        # Joined to the recorded values on either side.
        beside = estimated | estimated.shift(1, fill_value=False) | estimated.shift(-1, fill_value=False)
        joined = history["estimated"].fillna(history["recorded"]).where(beside)
        traces.append(series_line(joined, "Partly recorded: estimate", PURPLE, "dot"))
    return traces


def _forecast_traces(result: Forecast, series: Hashable | None) -> list[Trace]:
    mean, lower, upper = result.path(series).T.to_numpy()
    future = result.mean.index
    level = f"{exact_percent(result.settings.level)} band"
    shaded = band(times(future), lower, upper, level, BLUE, 0.25)
    if len(future) == 1:
        shaded |= {"line": {"width": 8, "color": shaded["fillcolor"]}, "fill": "none"}
    bounds = {
        "customdata": np.c_[lower, upper],
        "hovertemplate": "%{y:,.4~r} (%{customdata[0]:,.4~r} to %{customdata[1]:,.4~r})",
    }
    return [shaded, series_line(pd.Series(mean, future), "Forecast", BLUE, width=3, **bounds)]


def _cutoff(result: Forecast, axis: str = "") -> dict[str, Any]:
    end = pd.Index(times(result.history.index[-1:]))[0]
    return vertical_line(end, width=1, dash="dot") | {"xref": f"x{axis}", "yref": f"y{axis} domain"}


def forecast_figure(
    result: Forecast,
    series: Hashable | None = None,
    *,
    outcome: Panel | None = None,
    whole: bool = False,
) -> go.Figure:
    """One series or, for None, the total. `outcome` is a longer panel, to show what then happened."""
    steps = MAX_POINTS if whole else recent_steps(result)
    traces = _traces(result, series, steps)
    odd = result.set_aside
    odd = odd[
        odd["series"].isin([] if is_sum(series) else [series])
        & odd["time"].isin(result.history.index[-steps:])
    ]
    if len(odd):
        traces.append(dots(times(pd.Index(odd["time"])), odd["value"], "Unusual: set aside", ORANGE, 9, "x"))
    if outcome is not None:
        traces.append(series_line(outcome_of(result, outcome, series), "What happened", GREEN, "dot"))
    return canvas(
        time_title(result.history.index),
        value_title(result, series),
        height=340,
        traces=traces,
        hovermode="x unified",
        shapes=[_cutoff(result)],
        legend={"traceorder": "normal"},
    )


def value_title(result: Forecast, series: Hashable | None) -> str:
    title = str(
        result.quantity.name if result.quantity else "Total of all series" if series is None else series
    )
    unit = quantity_of(result, series).variable.unit
    return title if unit in title else f"{title} ({unit})"


def small_figure(result: Forecast, series: Hashable) -> go.Figure:
    """One series, to stand beside others on a page of any width."""
    return canvas(
        time_title(result.history.index),
        height=190,
        traces=_traces(result, series, _brief_steps(result)),
        showlegend=False,
        shapes=[_cutoff(result)],
        margin={"t": 5},
        font={"size": 12},
        xaxis={"nticks": 4},
        yaxis={"nticks": 4},
    )


def _brief_steps(result: Forecast) -> int:
    return min(recent_steps(result), max(3 * len(result.mean), 24))


def small_multiples(result: Forecast, series: Sequence[Hashable]) -> go.Figure:
    """A small chart for each of `series`, on its own scale, as one figure for a report."""
    rows = -(-len(series) // _COLUMNS)
    steps = _brief_steps(result)
    layout: dict[str, Any] = {"annotations": [], "shapes": []}
    traces = []
    for position, name in enumerate(series):
        row, column = divmod(position, _COLUMNS)
        axis = str(position + 1) if position else ""
        left = column / _COLUMNS
        top = 1 - (row + 0.16) / rows
        lowest = position + _COLUMNS >= len(series)
        layout[f"xaxis{axis}"] = {
            "domain": [left + 0.045 * bool(column), left + 1 / _COLUMNS - 0.01],
            "anchor": f"y{axis}",
            "showticklabels": lowest,
            "nticks": 4,
            "title": {"text": literal(time_title(result.history.index)) if lowest else ""},
        }
        layout[f"yaxis{axis}"] = {"domain": [1 - (row + 0.96) / rows, top], "anchor": f"x{axis}", "nticks": 4}
        title = shortened(name, 34)
        layout["annotations"].append(
            {"text": literal(title), "hovertext": literal(name), "showarrow": False, "font": {"size": 13}}
            | {"xref": f"x{axis} domain", "yref": f"y{axis} domain", "x": 0, "y": 1, "yanchor": "bottom"}
        )
        layout["shapes"].append(_cutoff(result, axis))
        own = {"xaxis": f"x{axis}", "yaxis": f"y{axis}", "showlegend": position == 0}
        traces += [trace | own | {"legendgroup": trace["name"]} for trace in _traces(result, name, steps)]
    return canvas(height=100 + 150 * rows, traces=traces, **layout)


def with_scenarios(result: Forecast, series: Hashable | None, scenarios: Sequence[Scenario]) -> go.Figure:
    """The forecast, and a dashed line for each scenario."""
    lines = [
        series_line(each.path["scenario"], literal(each.name), colour, "dash", hovertemplate="%{y:,.4~r}")
        for each, colour in zip(scenarios, cycle(_SCENARIO_COLOURS))
    ]
    return forecast_figure(result, series).add_traces(lines)


def difference_figure(result: Forecast, other: Scenario, place: int) -> go.Figure:
    """`place` is the scenario's among the others, which gives its colour."""
    colour = _SCENARIO_COLOURS[place % len(_SCENARIO_COLOURS)]
    path = other.path
    name = f"{exact_percent(result.settings.level)} band"
    traces = [
        band(times(path.index), path["lower"], path["upper"], name, colour),
        series_line(path["difference"], "Difference", colour, hovertemplate="%{y:+,.4~r}"),
    ]
    zero = {"rangemode": "tozero", "zeroline": True, "zerolinecolor": GREY}
    return canvas(
        time_title(path.index), "Against the forecast", height=280, traces=traces, yaxis=zero, hovermode="x"
    )


def parts_figure(result: Forecast, series: Hashable | None) -> go.Figure:
    """The forecast and its level above; below, what each part adds to the level."""
    table = parts_table(result, series)
    x = times(table.index)
    hover: dict[str, Any] = {"hovertemplate": "%{y:,.4~r}"}
    traces = [
        series_line(table["Forecast"], "Forecast", BLUE, width=3, **hover),
        series_line(table["Level"], "Level", GREY, "dash", **hover),
    ]
    parts: pd.DataFrame = table.drop(columns=["Forecast", "Level"])
    for (name, part), colour in zip(parts.loc[:, parts.any()].items(), cycle((SKY, *_SCENARIO_COLOURS[:-1]))):
        below: dict[str, Any] = {"yaxis": "y2", "hovertemplate": "%{y:+,.3~r}"}
        if len(x) > _MOST_BARS:
            traces.append(series_line(part, literal(name), colour, **below))
        else:
            traces.append(bars(x, part, literal(name), colour, **below))
    return canvas(
        time_title(table.index),
        value_title(result, series),
        height=460,
        traces=traces,
        legend={"traceorder": "normal"},
        barmode="relative",
        hovermode="x unified",
        hoversubplots="axis",
        xaxis={"anchor": "y2"},
        yaxis={"domain": [0.56, 1]},
        yaxis2={"domain": [0, 0.5], "title": {"text": "Added to the level"}, "automargin": True},
    )
