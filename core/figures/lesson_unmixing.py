"""Lesson 3's charts."""

import numpy as np
import plotly.graph_objects as go

from ..lessons.unmixing import RATE, Unmixed
from .lesson import board, cloud, line
from .style import BLUE, RED

_SHOWN = 240
_STAGES = ("Source", "Microphone", "Recovered")


def unmix_figures(result: Unmixed) -> list[go.Figure]:
    """The waves of the three stages, then their clouds."""
    stages = list(zip(_STAGES, (result.sources, result.mixed, result.recovered), strict=True))
    time = 1000 * np.arange(_SHOWN) / RATE
    waves = [
        board(
            [line(time, pair[0, :_SHOWN] + 4, "", BLUE, 1.5), line(time, pair[1, :_SHOWN] - 4, "", RED, 1.5)],
            ("Milliseconds", (0, time[-1])),
            (name, (-8.5, 8.5)),
            title,
            height=175,
        ).update_yaxes(tickvals=[4, -4], ticktext=["1", "2"])
        for (name, pair), title in zip(
            stages, ("Two sounds", "What the microphones hear", "What ICA recovers"), strict=True
        )
    ]
    clouds = [
        board(
            [cloud(*pair[:, ::13])],
            (f"{name} 1", (-4.5, 4.5)),
            (f"{name} 2", (-4.5, 4.5)),
            height=200,
            margin={"t": 5},
        )
        for name, pair in stages
    ]
    return waves + clouds
