"""Lesson 8's charts."""

import numpy as np
import plotly.graph_objects as go

from ..lessons.event import START, TREATED, WEEKS, Campaign
from .fit import size_mark
from .lesson import board, line, lines
from .style import BLUE, GREEN, GREY, ORANGE, faded

_WEEK = np.arange(1, WEEKS + 1)


def campaign_figures(result: Campaign) -> list[go.Figure]:
    own = line(_WEEK, result.sales[TREATED].to_numpy(), TREATED, BLUE)
    others = lines(
        _WEEK, result.sales.drop(columns=TREATED).to_numpy().T, "The other shops", faded(GREY, 0.5)
    )
    expected = line(_WEEK, result.found.path["expected"].to_numpy(), "Estimate without it", ORANGE, 2)
    truth = line(_WEEK[START:], result.without.to_numpy()[START:], "Truth without it", GREEN, 2, "dash")
    mark = [size_mark(START + 0.5, "")]
    return [
        board([others, own], ("Week", (0, WEEKS)), ("Sales", (60, 150)), shapes=mark),
        board([own, expected, truth], ("Week", (WEEKS / 2, WEEKS)), ("Sales", (75, 135)), shapes=mark),
    ]
