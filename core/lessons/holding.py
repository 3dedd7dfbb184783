"""Lesson 7: does training raise output? A third column is a confounder, a mediator or a collider.

In each world it is yes or no, so holding it fixed is simply comparing people within its two groups.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ..charts import BLUE, GREY, ORANGE, Trace, line
from ..questions.causes.knowledge import Arrow
from ..words import number, quoted
from .charts import Link, board, cloud, diagram
from .slopes import Slope, slope

Role = Literal["confounder", "mediator", "collider"]
TRAINING, OUTPUT = "Training", "Output"
THIRD: dict[Role, str] = {"confounder": "Senior", "mediator": "Certified", "collider": "Promoted"}
ROWS = 600
_GAP = 2.0
"""How far the third column moves what it causes."""
_NOISE = 0.7
_PASS_SLOPE = 1 / (2 * np.sqrt(np.pi))
"""The average rise in the chance that x + e > 0 for a unit more of x, both standard normal."""
_LESSONS: dict[Role, str] = {
    "confounder": "Seniority came first and drives both, so hold it fixed.",
    "mediator": "The certificate is one way in which training works, so holding it fixed hides that part.",
    "collider": "Promotion follows from both, so holding it fixed makes up a trade-off between them.",
}

_AXES = (TRAINING, (-4, 4)), (OUTPUT, (-4, 4))


@dataclass(frozen=True, eq=False)
class Holding:
    role: Role
    table: pd.DataFrame
    arrows: tuple[Arrow, ...]
    truth: float
    """What one more unit of training for everyone adds to output."""
    overall: Slope
    within: Slope

    @property
    def summary(self) -> str:
        return (
            f"The true effect is {number(self.truth, 2)}. Over everyone the slope is {self.overall}; with "
            f"{quoted(THIRD[self.role])} held fixed it is {self.within}. {_LESSONS[self.role]}"
        )


def hold(role: Role, direct: float, seed: int) -> Holding:
    """`direct` is what training adds to output by itself."""
    keenness, chance, luck = np.random.default_rng(seed).normal(size=(3, ROWS))
    name, truth = THIRD[role], direct
    training, output = keenness, direct * keenness + _NOISE * luck
    if role == "confounder":
        third = chance > 0
        training = keenness + _GAP * (third - 0.5)
        output = direct * training + _GAP * (third - 0.5) + _NOISE * luck
        arrows = [(name, TRAINING), (name, OUTPUT)]
    elif role == "mediator":
        third = training + chance > 0
        output = output + _GAP * (third - 0.5)
        truth = direct + _GAP * _PASS_SLOPE
        arrows = [(TRAINING, name), (name, OUTPUT)]
    else:
        third = training + 2 * output + 0.3 * chance > 0
        arrows = [(TRAINING, name), (OUTPUT, name)]
    if direct:
        arrows.append((TRAINING, OUTPUT))
    table = pd.DataFrame({TRAINING: training, name: third.astype(int), OUTPUT: output})
    overall, within = slope(table, TRAINING, OUTPUT), slope(table, TRAINING, OUTPUT, [name])
    return Holding(role, table, tuple(arrows), truth, overall, within)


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
