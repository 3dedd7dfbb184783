"""What all charts share: colours that read on light and dark, titled axes, literal names, and the marks.

A mark is a plain dictionary. Its further keywords are plotly.js's own, and are merged into it at every depth.
"""

import html
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

# Okabe and Ito's colour-blind-safe hues, without the black and yellow that vanish in one theme.
BLUE, RED, GREEN, ORANGE, PURPLE, SKY = "#1B80C4", "#D55E00", "#009E73", "#E69F00", "#CC79A7", "#56B4E9"
GREY = "#858B94"
PALETTE = (BLUE, RED, GREEN, ORANGE, PURPLE, SKY)
DIVERGING = [[0.0, RED], [0.5, "rgba(133,139,148,0.1)"], [1.0, BLUE]]

Trace = dict[str, Any]

PERCENT = {"tickformat": ".0%"}
"""An axis of shares."""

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
    layout = {name: part for name, part in layout.items() if part != []}
    return go.Figure(list(traces), merged(usual, layout), _validate=False)


def merged(usual: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """`usual | changes`, at every depth."""
    return usual | {
        key: merged(usual[key], value) if isinstance(usual.get(key), dict) else value
        for key, value in changes.items()
    }


def by_sign(values: Iterable[float]) -> list[str]:
    return [BLUE if value >= 0 else RED for value in values]


def _mark(kind: str, x: Any, y: Any, name: str, **look: Any) -> Trace:
    """One without a name stays out of the legend."""
    x, y = (each.to_numpy() if isinstance(each, pd.Series | pd.Index) else each for each in (x, y))
    return {"type": kind, "x": x, "y": y, "name": name, **({} if name else {"showlegend": False}), **look}


def line(
    x: Any, y: Any, name: str = "", colour: str = BLUE, width: float = 3, dash: str = "solid", **extra: Any
) -> Trace:
    look = {"color": colour, "width": width, "dash": dash}
    return merged(_mark("scatter", x, y, name, mode="lines", line=look), extra)


def dots(
    x: Any, y: Any, name: str = "", colour: Any = GREY, size: Any = 9, symbol: Any = "circle", **extra: Any
) -> Trace:
    look = {"color": colour, "size": size, "symbol": symbol}
    return merged(_mark("scatter", x, y, name, mode="markers", marker=look), extra)


def texts(x: Any, y: Any, words: Sequence[str], **font: Any) -> Trace:
    return _mark("scatter", x, y, "", mode="text", text=words, textfont=font, hoverinfo="skip")


def bars(x: Any, y: Any, name: str = "", colour: Any = BLUE, **extra: Any) -> Trace:
    return merged(_mark("bar", x, y, name, marker={"color": colour}), extra)


def row_bars(lengths: Any, name: str = "", colour: Any = BLUE, **extra: Any) -> Trace:
    """Horizontal bars: one in each row of a `row_axis`, unless `y` places them."""
    return merged(bars(lengths, np.arange(len(lengths)), name, colour, orientation="h"), extra)


def heatmap(cells: Any, colours: Sequence[Any], gap: int = 1, **extra: Any) -> Trace:
    return {"type": "heatmap", "z": cells, "colorscale": colours, "xgap": gap, "ygap": gap, **extra}


def band(x: Any, lower: Any, upper: Any, name: str, colour: str = BLUE, opacity: float = 0.2) -> Trace:
    """The area between two curves, as one trace."""
    across, up = (np.concatenate([there, np.asarray(back)[::-1]]) for there, back in ((x, x), (upper, lower)))
    return line(
        across, up, name, colour, 0, fill="toself", fillcolor=faded(colour, opacity), hoverinfo="skip"
    )


def error_bars(middle: Any, lower: Any, upper: Any, colour: str, **look: Any) -> dict[str, Any]:
    """A mark's `error_x` or `error_y`."""
    return {"array": upper - middle, "arrayminus": middle - lower, "color": colour, **look}


def ticks(labels: Sequence[str], places: Any = None) -> dict[str, Any]:
    """An axis that is labelled at 0, 1, 2 and so on, or at `places`. The labels must be `literal` already.

    Marks are placed by number, since plotly would merge labels that look alike, and read some as numbers.
    """
    return {"tickvals": list(range(len(labels)) if places is None else places), "ticktext": list(labels)}


def row_axis(labels: Sequence[str]) -> dict[str, Any]:
    """A vertical axis with a row for each label, from the top down."""
    return ticks(labels) | {"range": [len(labels) - 0.5, -0.5], "showgrid": False, "zeroline": False}


def _upright(kind: str, start: Any, end: Any) -> dict[str, Any]:
    x0, x1 = (str(x) if isinstance(x, np.datetime64) else x for x in (start, end))
    return {"type": kind, "x0": x0, "x1": x1, "yref": "y domain", "y0": 0, "y1": 1}


def vertical_line(x: Any, text: str = "", width: float = 1.5, dash: str = "dash") -> dict[str, Any]:
    """A shape that marks a place on the x axis, with a word along it."""
    return _upright("line", x, x) | {
        "line": {"color": GREY, "dash": dash, "width": width},
        "label": {"text": text, "textposition": "middle", "font": {"size": 12, "color": GREY}},
    }


def shading(start: Any, end: Any, text: str = "") -> dict[str, Any]:
    """A shape that greys a stretch of the x axis, with a word along it."""
    return _upright("rect", start, end) | {
        "fillcolor": faded(GREY, 0.16),
        "line": {"width": 0},
        "layer": "below",
        "label": {"text": text, "textangle": -90, "font": {"size": 12, "color": GREY}},
    }
