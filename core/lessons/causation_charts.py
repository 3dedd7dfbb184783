"""Lesson 2's charts."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ..charts import BLUE, GREEN, GREY, ORANGE, RED
from ..questions.causes.knowledge import Arrow
from ..questions.fit.charts import size_mark
from ..words import number
from . import causation
from .causation import FAME, MOOD, RHO, WEALTH, AdjustedSlopes, Experiment, Intervention, Worlds, X, Y
from .charts import Link, board, cloud, diagram, dots, line

_PLACES = {WEALTH: (0.5, 0.86), X: (0.16, 0.16), Y: (0.88, 0.16)}
_WIDER_PLACES = {WEALTH: (0.5, 0.92), X: (0.08, 0.62), Y: (0.92, 0.62), MOOD: (0.5, 0.62), FAME: (0.5, 0.08)}
_ENDS = np.array([-3.5, 3.5])


def _links(arrows: Mapping[Arrow, float], *, labelled: bool = True) -> list[Link]:
    return [
        Link(*arrow, number(weight, 2) * labelled, GREY if WEALTH in arrow else BLUE if weight > 0 else RED)
        for arrow, weight in arrows.items()
    ]


def _scatter(table: pd.DataFrame, *traces: Any, title: str = "", height: int = 350) -> go.Figure:
    return board(
        [cloud(table[X], table[Y]), *traces], (X, (-3.5, 3.5)), (Y, (-3.5, 3.5)), title, height=height
    )


def worlds_figures(result: Worlds) -> list[go.Figure]:
    """Four graphs, then the four scatter plots."""
    titles = "Chocolate causes prizes", "Prizes cause chocolate", "Wealth causes both", "Your mixture"
    graphs = [
        diagram(_PLACES, _links(world.arrows), title, height=160)
        for world, title in zip(result.worlds, titles, strict=True)
    ]
    return graphs + [
        _scatter(world.table, title=f"Sample correlation {world.correlation:.2f}", height=215)
        for world in result.worlds
    ]


def intervene_figures(result: Intervention) -> list[go.Figure]:
    traces = [line(_ENDS, RHO * _ENDS, "Seeing", ORANGE, dash="dash")]
    if result.one is None:
        traces += [
            cloud(result.done[X], result.done[Y], "", BLUE),
            line(_ENDS, result.effect * _ENDS, "Doing"),
        ]
    else:
        before, after = result.seen.iloc[result.one], result.done.iloc[result.one]
        traces += [
            line(_ENDS, before[Y] + result.effect * (_ENDS - before[X]), "Doing"),
            dots([before[X]], [before[Y]], "As it is", RED, 14),
            dots([after[X]], [after[Y]], "As it would be", BLUE, 18, "star"),
        ]
    cut = _links(causation.arrows(result.effect, cut=True))
    return [
        _scatter(result.seen, *traces),
        diagram(_PLACES, cut, "Doing cuts the arrow from wealth", marked=[X], height=280, width=280),
    ]


def experiment_figures(result: Experiment) -> list[go.Figure]:
    panels = zip(
        (result.observed, result.randomised),
        result.slopes,
        ("Slope by watching", "Slope by lottery"),
        strict=True,
    )
    return [
        _scatter(
            table,
            line(_ENDS, table[Y].mean() + slope.estimate * (_ENDS - table[X].mean()), name),
            line(_ENDS, result.effect * _ENDS, "True effect", GREEN, dash="dash"),
        )
        for table, slope, name in panels
    ]


def adjust_figures(result: AdjustedSlopes) -> list[go.Figure]:
    bars = [
        dots(
            [slope.estimate],
            [" + ".join(names) or "Nothing"],
            "",
            colour,
            16 if colour == BLUE else 10,
            "diamond" if colour == BLUE else "circle",
        )
        | {"error_x": {"array": [slope.upper - slope.estimate], "thickness": 3, "color": colour}}
        for names, slope in result.slopes.items()
        for colour in [BLUE if names == result.chosen else GREY]
    ]
    axes = ("Estimated effect of chocolate", (-0.7, 1.3)), ("Adjusted for", (4.5, -0.5))
    return [
        diagram(
            _WIDER_PLACES,
            _links(causation.WIDER, labelled=False),
            "Held fixed: thick boxes",
            marked=result.chosen,
            height=340,
            width=280,
        ),
        board(
            bars,
            *axes,
            shapes=[size_mark(causation.WIDER_EFFECT, "") | {"name": "True effect", "showlegend": True}],
        ),
    ]
