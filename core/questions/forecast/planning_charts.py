"""Charts of a forecast's parts, and of scenarios beside it."""

from collections.abc import Hashable, Sequence
from itertools import cycle
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from ...charts import BLUE, GREEN, GREY, ORANGE, PURPLE, RED, SKY, band, canvas, literal
from .charts import forecast_figure, line, times, value_title
from .planning_text import parts_table
from .regressors.scenarios import Scenario
from .result import Forecast
from .tables import time_title

_SCENARIO_COLOURS = (RED, GREEN, ORANGE, PURPLE, SKY)
_MOST_BARS = 100


def with_scenarios(result: Forecast, series: Hashable | None, scenarios: Sequence[Scenario]) -> go.Figure:
    """The forecast, and a dashed line for each scenario."""
    lines = [
        line(each.path["scenario"], literal(each.name), colour, "dash", hovertemplate="%{y:,.4~r}")
        for each, colour in zip(scenarios, cycle(_SCENARIO_COLOURS))
    ]
    return forecast_figure(result, series).add_traces(lines)


def difference_figure(result: Forecast, other: Scenario, place: int) -> go.Figure:
    """`place` is the scenario's among the others, which gives its colour."""
    colour = _SCENARIO_COLOURS[place % len(_SCENARIO_COLOURS)]
    path = other.path
    name = f"{100 * result.settings.level:g}% band"
    traces = [
        band(times(path.index), path["lower"], path["upper"], name, colour),
        line(path["difference"], "Difference", colour, hovertemplate="%{y:+,.4~r}"),
    ]
    zero = {"rangemode": "tozero", "zeroline": True, "zerolinecolor": GREY}
    figure = canvas(time_title(path.index), "Against the forecast", height=280, yaxis=zero, hovermode="x")
    return figure.add_traces(traces)


def parts_figure(result: Forecast, series: Hashable | None) -> go.Figure:
    """The forecast and its level above; below, what each part adds to the level."""
    table = parts_table(result, series)
    x = times(table.index)
    hover: dict[str, Any] = {"hovertemplate": "%{y:,.4~r}"}
    traces = [
        line(table["Forecast"], "Forecast", BLUE, width=3, **hover),
        line(table["Level"], "Level", GREY, "dash", **hover),
    ]
    parts: pd.DataFrame = table.drop(columns=["Forecast", "Level"])
    for (name, part), colour in zip(parts.loc[:, parts.any()].items(), cycle((SKY, *_SCENARIO_COLOURS[:-1]))):
        below: dict[str, Any] = {"yaxis": "y2", "hovertemplate": "%{y:+,.3~r}"}
        if len(x) > _MOST_BARS:
            traces.append(line(part, literal(name), colour, **below))
        else:
            traces.append(
                go.Bar(x=x, y=part.to_numpy(), name=literal(name), marker={"color": colour}, **below)
            )
    figure = canvas(
        time_title(table.index),
        value_title(result, series),
        height=460,
        barmode="relative",
        hovermode="x unified",
        hoversubplots="axis",
        xaxis={"anchor": "y2"},
        yaxis={"domain": [0.56, 1]},
        yaxis2={"domain": [0, 0.5], "title": {"text": "Added to the level"}, "automargin": True},
    )
    return figure.add_traces(traces).update_layout(legend_traceorder="normal")
