"""What the lessons' charts share: axes that hold still, large marks, and diagrams whose nodes stay put."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import plotly.graph_objects as go

from ..charts import BLUE, GREY, Trace, canvas, dots, faded, line, literal, merged

Range = Sequence[float]


def board(
    traces: Sequence[Trace],
    x: tuple[str, Range],
    y: tuple[str, Range],
    title: str = "",
    *,
    height: int = 350,
    **layout: Any,
) -> go.Figure:
    """A chart with each axis's title and fixed range. It has either a title or a legend, at the top."""
    xaxis, yaxis = ({"range": list(ends), "fixedrange": True, "zeroline": False} for _, ends in (x, y))
    heading = {"text": title, "font": {"size": 15}, "x": 0.5, "xanchor": "center"}
    heading |= {"y": 0.93} if "<br>" in title else {}
    usual = {
        "xaxis": xaxis,
        "yaxis": yaxis,
        "title": heading,
        "showlegend": not title,
        "hovermode": False,
        "legend": {"traceorder": "normal"},
    }
    return canvas(x[0], y[0], height=height, traces=traces, **merged(usual, layout))


def lines(x: np.ndarray, curves: np.ndarray, name: str, colour: str, width: float = 1) -> Trace:
    """Many curves as one trace. `x` is shared, or has a row for each."""
    xs, ys = (np.c_[each, np.full(len(curves), np.nan)].ravel() for each in np.broadcast_arrays(x, curves))
    return line(xs.astype(np.float32), ys.astype(np.float32), name, colour, width)


def cloud(x: Any, y: Any, name: str = "", colour: str = GREY) -> Trace:
    opacity, size = (0.5, 4) if len(x) > 200 else (0.8, 7)
    return dots(np.asarray(x, np.float32), np.asarray(y, np.float32), name, faded(colour, opacity), size)


@dataclass(frozen=True)
class Link:
    cause: str
    effect: str
    label: str = ""
    colour: str = GREY
    directed: bool = True
    dash: str = "solid"


def diagram(
    places: Mapping[str, tuple[float, float]],
    links: Sequence[Link],
    title: str = "",
    *,
    marked: Sequence[str] = (),
    height: int = 200,
    width: int = 180,
    unseen: Collection[str] = (),
    along: float = 0.5,
) -> go.Figure:
    """Nodes at fixed `places` in the unit square, so that the eye can compare graphs edge by edge.

    `width` is the room expected, in pixels. The `unseen` are in italics. Labels stand so far `along` a link.
    """
    # The room that each label needs, across and up from its middle.
    half = {name: np.array([(4.3 * len(name) + 6) / width, 19 / height]) for name in places}
    traces, labels = [], []
    for link in links:
        start, end = np.array(places[link.cause]), np.array(places[link.effect])
        first, last = (
            min(1 / np.abs((end - start) / half[name]).max(), 0.45) for name in (link.cause, link.effect)
        )
        x, y = (start + np.outer([first, 1 - last], end - start)).T
        head = {"symbol": "arrow", "angleref": "previous", "size": [0, 14 * link.directed], "opacity": 1}
        head |= {"line": {"width": 0}}
        traces.append(line(x, y, "", link.colour, 2.5, link.dash, mode="lines+markers", marker=head))
        if link.label:
            # At a right angle to the link: away from the middle or, for a level one, above it.
            aside = np.array([(y[0] - y[1]) * height, (x[1] - x[0]) * width])
            aside /= np.linalg.norm(aside) + 1e-9
            aside *= np.sign(aside[1] if abs(aside[1]) > 0.8 else aside[0] * (x.mean() - 0.49))
            font = {"color": link.colour, "size": 14, "weight": "bold"}
            shift = {"xshift": 20 * aside[0], "yshift": 13 * aside[1]}
            spot = {"x": np.interp(along, [0, 1], x), "y": np.interp(along, [0, 1], y)}
            labels.append(spot | {"text": link.label, "font": font} | shift)
    for name, (across, up) in places.items():
        colour = BLUE if name in marked else GREY
        font = {"size": 14, "style": "italic" if name in unseen else "normal"}
        box = {
            "bgcolor": faded(colour, 0.15 * (name not in unseen)),
            "bordercolor": faded(colour, 0.3 if name in unseen and name not in marked else 1),
            "borderwidth": 3 if name in marked else 1,
            "borderpad": 3,
        }
        labels.append({"x": across, "y": up, "text": literal(name), "font": font} | box)
    return board(
        traces,
        ("", (-0.05, 1.05)),
        ("", (0, 1)),
        title,
        height=height,
        showlegend=False,
        annotations=[label | {"showarrow": False} for label in labels],
        xaxis={"visible": False},
        yaxis={"visible": False},
        margin={"l": 0, "r": 0, "b": 0},
    )
