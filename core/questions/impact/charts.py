"""What happened against what would have, and the placebos that the difference is judged by."""

import numpy as np
import plotly.graph_objects as go

from ...charts import BLUE, GREY, RED, band, bars, canvas, faded, line, vertical_line
from ...tables.time.spans import local
from ...words import percent
from .result import Impact
from .text import unit_of

_FEWEST_SHOWN = 24


def _value_title(result: Impact) -> str:
    quantity = result.panel.quantity
    together = "Average" if result.averaged else "Total"
    name = quantity.name if quantity else result.treated[0] if len(result.treated) == 1 else together
    return f"{name} ({unit_of(result)})" if unit_of(result) else str(name)


def impact_figure(result: Impact) -> go.Figure:
    shown = max(_FEWEST_SHOWN, 3 * len(result.actual))
    path = result.path.iloc[max(0, result.start - shown) :]
    times = local(path.index)
    later = path["lower"].notna().to_numpy()
    start = times[later][0]
    mode = "lines" if later.sum() > 1 else "lines+markers"
    traces = [
        band(
            times[later],
            path["lower"][later],
            path["upper"][later],
            f"{percent(result.level)} range",
            RED,
            0.15,
        ),
        line(times, path["expected"], "Without the event", RED, 2, "dash", mode=mode),
        line(times, path["actual"], "What happened", BLUE, 2, mode=mode),
    ]
    label = {"x": start, "yref": "paper", "y": 1, "text": " Event", "showarrow": False, "xanchor": "left"}
    return canvas(
        path.index.name or "Time",
        _value_title(result),
        traces=traces,
        hovermode="x unified",
        shapes=[vertical_line(start, dash="dot")],
        annotations=[label],
    )


def difference_figure(result: Impact) -> go.Figure:
    path = result.path.dropna(subset="expected")
    gaps = path["actual"] - path["expected"]
    times, later = local(path.index), path["lower"].notna().to_numpy()
    traces = [
        bars(times[~later], gaps[~later], "Before", GREY),
        bars(times[later], gaps[later], "From the event on"),
    ]
    return canvas(
        path.index.name or "Time", "What happened, less what was expected", height=320, traces=traces
    )


def placebo_figure(result: Impact) -> go.Figure:
    effects = np.sort(np.r_[result.placebos, result.estimate])
    ranks = np.arange(1, len(effects) + 1)
    real = ranks == 1 + np.searchsorted(effects, result.estimate)
    traces = [
        bars(ranks[~real], effects[~real], "No event", faded(GREY, 0.7), width=0.8),
        bars(ranks[real], effects[real], "The real event", width=0.8),
    ]
    return canvas(
        "Trials, in order of size", f"Difference per {result.panel.unit}", height=320, traces=traces
    )
