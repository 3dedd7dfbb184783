"""Lesson 7's charts."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ..lessons.holding import OUTPUT, THIRD, TRAINING, Holding
from .lesson import Link, board, cloud, diagram, line
from .style import BLUE, GREY, ORANGE, Trace

_AXES = (TRAINING, (-4, 4)), (OUTPUT, (-4, 4))


def _fitted(people: pd.DataFrame, slope: float, colour: str) -> Trace:
    ends = np.quantile(people[TRAINING], [0.01, 0.99])
    return line(ends, people[OUTPUT].mean() + slope * (ends - people[TRAINING].mean()), "", colour)


def holding_figures(result: Holding) -> list[go.Figure]:
    table, name = result.table, THIRD[result.role]
    places = {name: (0.5, 0.8), TRAINING: (0.14, 0.25), OUTPUT: (0.86, 0.25)}
    everyone = [
        cloud(table[TRAINING], table[OUTPUT], "Everyone"),
        _fitted(table, result.overall.estimate, GREY),
    ]
    groups = []
    for value, label, colour in ((1, name, BLUE), (0, f"Not {name.lower()}", ORANGE)):
        people = table[table[name] == value]
        groups += [
            cloud(people[TRAINING], people[OUTPUT], label, colour),
            _fitted(people, result.within.estimate, colour),
        ]
    return [
        diagram(
            places,
            [Link(*arrow) for arrow in result.arrows],
            "The truth",
            marked=[name],
            height=350,
            width=220,
        ),
        board(everyone, *_AXES),
        board(groups, *_AXES),
    ]
