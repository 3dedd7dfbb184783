"""What all charts share: colours that read on light and dark, titled axes, literal names."""

import html
from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

# Okabe and Ito's colour-blind-safe hues, without the black and yellow that vanish in one theme.
BLUE, RED, GREEN, ORANGE, PURPLE, SKY = "#1B80C4", "#D55E00", "#009E73", "#E69F00", "#CC79A7", "#56B4E9"
GREY = "#858B94"
PALETTE = (BLUE, RED, GREEN, ORANGE, PURPLE, SKY)
DIVERGING = [[0.0, RED], [0.5, "rgba(133,139,148,0.1)"], [1.0, BLUE]]

Trace = dict[str, Any]

MAX_POINTS = 3000
PLOTLY_CONFIG = {
    "displaylogo": False,
    "modeBarButtons": [["toImage", "zoom2d", "pan2d", "resetScale2d"]],
    "toImageButtonOptions": {"filename": "whycast-chart", "scale": 2},
}
PICTURE_CONFIG = PLOTLY_CONFIG | {"modeBarButtons": [["toImage"]]}


def literal(text: object) -> str:
    """The user's text as plotly must get it, so that it is drawn as typed, not as markup or a template."""
    return html.escape(str(text), quote=False).replace("$", "&#36;").replace("%{", "%&#123;")


def faded(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def canvas(
    x_title: object = "",
    y_title: object = "",
    *,
    height: int = 380,
    traces: Sequence[Trace] = (),
    **layout: Any,
) -> go.Figure:
    """A figure with titled axes. Text and grid colours are left to whoever shows it.

    Plotly's validation costs more than most analyses, so it is left to the tests. `layout` and `traces` are
    therefore plotly.js's own nested dictionaries, without the Python library's shorthands.
    """
    usual = {
        "template": {"layout": {}},
        "colorway": PALETTE,
        "height": height,
        "font": {"size": 14},
        "dragmode": False,  # Or a swipe that starts on the chart would zoom it, and not scroll the page.
        "modebar": {"orientation": "v"},  # Clear of the legend.
        "margin": {"l": 10, "r": 10, "t": 30, "b": 10},
        "legend": {"orientation": "h", "x": 0, "y": 1.0, "yanchor": "bottom"},
        "xaxis": {"title": {"text": literal(x_title)}, "automargin": True},
        "yaxis": {"title": {"text": literal(y_title)}, "automargin": True},
    }
    return go.Figure(list(traces), merged(usual, layout), _validate=False)


def merged(usual: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """`usual | changes`, at every depth."""
    return usual | {
        key: merged(usual[key], value) if isinstance(usual.get(key), dict) else value
        for key, value in changes.items()
    }


def band(x: Any, lower: Any, upper: Any, name: str, colour: str = BLUE, opacity: float = 0.2) -> go.Scatter:
    """The area between two curves, as one trace."""
    x = np.asarray(x)
    return go.Scatter(
        x=np.concatenate([x, x[::-1]]),
        y=np.concatenate([np.asarray(upper), np.asarray(lower)[::-1]]),
        name=name,
        mode="lines",
        line={"width": 0},
        fill="toself",
        fillcolor=faded(colour, opacity),
        hoverinfo="skip",
    )
