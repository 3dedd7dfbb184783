"""The pictures of a what-if: its paths on the graph, and what moves downstream."""

import pandas as pd
import plotly.graph_objects as go

from ....charts import (
    BLUE,
    GREY,
    ORANGE,
    RED,
    canvas,
    error_bars,
    faded,
    literal,
    row_axis,
    row_bars,
)
from ...causes.drawing.figure import PAGE_WIDTH, graph_figure, neighbourhood
from ...causes.graph import Graph
from .analysis import WhatIf
from .text import value_of

_WHOLE_UP_TO, _MOST_BARS = 20, 25


def paths_figure(graph: Graph, result: WhatIf, width: float = PAGE_WIDTH) -> go.Figure:
    """The graph with the effect's paths lit. Of a large graph, only the part around the strongest of them."""
    effect, names, edges = result.effect, graph.order, graph.edges
    ends = [effect.cause, effect.outcome]
    if len(names) > _WHOLE_UP_TO and effect.paths:
        near = {*effect.adjusted_for, *(name for path, _ in effect.paths for name in path)}
        names = [name for name in names if name in near]
        edges = edges[edges["cause"].isin(near) & edges["effect"].isin(near)]
    elif len(names) > _WHOLE_UP_TO:
        names, edges = neighbourhood(names, edges, ends)
    return graph_figure(
        names, edges, lit=set(effect.arrows) or None, marked=ends, width=width, period=graph.period
    )


def _bars(table: pd.DataFrame, labels: list[str], colours: list[str], x_title: str) -> go.Figure:
    """`table` has estimate, lower, upper and in_doubt. A bar in doubt is hatched, and says so."""
    errors = error_bars(table["estimate"], table["lower"], table["upper"], GREY)
    hatching = {"pattern": {"shape": ["/" if doubt else "" for doubt in table["in_doubt"]]}}
    pale = [faded(colour, 0.55) for colour in colours]
    trace = row_bars(table["estimate"], "", pale, width=0.6, marker=hatching, error_x=errors, hoverinfo="x")
    rows = row_axis(
        [
            label + " (in doubt)" * doubt
            for label, doubt in zip(labels, table["in_doubt"].tolist(), strict=True)
        ]
    )
    return canvas(x_title, height=110 + 40 * len(table), traces=[trace], xaxis={"zeroline": True}, yaxis=rows)


def scenario_figure(result: WhatIf) -> go.Figure:
    """Columns have different units, so the bars are in standard deviations, and the labels in their own."""
    scenario = result.scenario.dropna()
    moves = scenario[["after", "lower", "upper"]].sub(scenario["before"], axis="index")
    moves = moves.div(scenario["spread"], axis="index")
    largest = moves.index.isin(moves["after"].abs().nlargest(_MOST_BARS).index)
    scenario, moves = scenario[largest], moves[largest].rename(columns={"after": "estimate"})
    labels = [
        f"{literal(name)}: {value_of(row['before'], row['spread'])} → "
        f"{value_of(row['after'], row['spread'])}{' (set)' if row['set'] else ''}"
        for name, row in scenario.iterrows()
    ]
    colours = [
        ORANGE if is_set else BLUE if move > 0 else RED
        for is_set, move in zip(scenario["set"], moves["estimate"], strict=True)
    ]
    return _bars(
        moves.assign(in_doubt=scenario["in_doubt"]), labels, colours, "Change, in standard deviations"
    )
