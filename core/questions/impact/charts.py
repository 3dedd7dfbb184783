"""What happened against what would have, and the placebos that the difference is judged by."""

import numpy as np
import plotly.graph_objects as go

from ...charts import BLUE, GREY, RED, band, canvas, faded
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
    figure = canvas(
        path.index.name or "Time",
        _value_title(result),
        hovermode="x unified",
        shapes=[
            {"type": "line", "x0": start, "x1": start, "yref": "paper", "y0": 0, "y1": 1}
            | {"line": {"color": GREY, "width": 1.5, "dash": "dot"}}
        ],
        annotations=[
            {"x": start, "yref": "paper", "y": 1, "text": " Event", "showarrow": False, "xanchor": "left"}
        ],
    )
    name = f"{percent(result.level)} range"
    figure.add_trace(band(times[later], path["lower"][later], path["upper"][later], name, RED, 0.15))
    expected = {"color": RED, "dash": "dash", "width": 2}
    figure.add_scatter(x=times, y=path["expected"], name="Without the event", mode=mode, line=expected)
    figure.add_scatter(x=times, y=path["actual"], name="What happened", mode=mode, line={"color": BLUE})
    return figure


def difference_figure(result: Impact) -> go.Figure:
    path = result.path.dropna(subset="expected")
    gaps = path["actual"] - path["expected"]
    figure = canvas(path.index.name or "Time", "What happened, less what was expected", height=320)
    for name, rows, colour in (
        ("Before", path["lower"].isna(), GREY),
        ("From the event on", path["lower"].notna(), BLUE),
    ):
        figure.add_bar(x=local(path.index[rows]), y=gaps[rows], name=name, marker={"color": colour})
    return figure


def placebo_figure(result: Impact) -> go.Figure:
    effects = np.sort(np.r_[result.placebos, result.estimate])
    ranks = np.arange(1, len(effects) + 1)
    real = ranks == 1 + np.searchsorted(effects, result.estimate)
    figure = canvas("Trials, in order of size", f"Difference per {result.panel.unit}", height=320)
    for name, rows, colour in (("No event", ~real, faded(GREY, 0.7)), ("The real event", real, BLUE)):
        figure.add_bar(x=ranks[rows], y=effects[rows], name=name, width=0.8, marker={"color": colour})
    return figure
