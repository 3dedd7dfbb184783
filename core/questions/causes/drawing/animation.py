"""A graph as it forms. The steps are plotly frames, so playing them costs the server nothing."""

import textwrap
from collections.abc import Collection
from typing import Any

import numpy as np
import plotly.graph_objects as go

from ....charts import (
    BLUE,
    DIVERGING,
    GREY,
    ORANGE,
    RED,
    Trace,
    canvas,
    dots,
    faded,
    heatmap,
    line,
    literal,
    row_bars,
    texts,
    ticks,
)
from ....words import number
from ..formation import Formation, Stage
from ..method_text import stage_caption
from .figure import PAGE_WIDTH, joined

_NAMES_END = 0.56
_BARS_END = 0.24
_GRID_END = 0.46
_NODES_BESIDE_GRID = 0.74
_LONGEST_NAME, _LONGEST_IF_NARROW = 24, 11
_NARROW = 500
_APART = 0.12
_SMALL = {"font": {"size": 10}}


def formation_figure(formation: Formation, width: float = PAGE_WIDTH) -> go.Figure:
    """`width` is the room expected, in pixels. Where it is narrow, the controls and headings are stacked."""
    narrow = width < _NARROW
    longest = _LONGEST_IF_NARROW if narrow else _LONGEST_NAME
    captions = [
        textwrap.wrap(stage_caption(formation, each), 42 if narrow else 78) for each in formation.stages
    ]
    top = 105 + 18 * max(map(len, captions)) if narrow else 115
    count = len(formation.names)
    draw = _grid_and_graph if formation.method == "ica" else _scores_and_graph
    last = len(formation.stages) - 1
    frames = []
    for index, stage in enumerate(formation.stages):
        traces, layout = draw(formation, stage, longest)
        caption = "<br>".join(map(literal, captions[index]))
        if narrow:
            heading, key = layout["annotations"]
            layout["annotations"] = [heading | _SMALL | {"yshift": 14}, key | _SMALL]
        layout |= {
            "title": {"text": f"<b>{caption}</b>"},
            "updatemenus": [_buttons(index, last, 58 if narrow else 26)],
        }
        frames.append({"name": str(index), "data": traces, "layout": layout})
    steps = [
        {
            "label": f"{index + 1} of {last + 1}",
            "value": str(index),
            "method": "animate",
            "args": _go([str(index)]),
        }
        for index in range(last + 1)
    ]
    slider = {"steps": steps, "x": 0.42, "len": 0.58, "y": 1, "yanchor": "bottom", "pad": {"b": 22}}
    if narrow:
        slider |= {"x": 0, "len": 1, "pad": {"b": 14}}
    figure = canvas(
        font={"size": 11 if narrow else 14},
        height=top
        + 25
        + max(250, count * (34 if count <= 12 else 22))
        + (50 if formation.method == "ica" else 0),
        margin={"l": 10, "r": 10, "t": top, "b": 56 if formation.method == "ica" else 10},
        title={"x": 0, "y": 1, "yanchor": "top", "pad": {"t": 16}, "font": {"size": 13 if narrow else 15}},
        sliders=[
            slider
            | {"currentvalue": {"visible": False}, "font": {"size": 10}, "ticklen": 3, "minorticklen": 2}
        ],
        showlegend=False,
    )
    figure.update_layout(frames[0]["layout"]).add_traces(frames[0]["data"])
    return figure.update(frames=frames)


def _go(frames: list[str | None], milliseconds: int = 0) -> list[Any]:
    timing = {"frame": {"duration": milliseconds, "redraw": True}, "transition": {"duration": 0}}
    return [frames, {"mode": "immediate", **timing}]


def _buttons(index: int, last: int, lift: int) -> dict[str, Any]:
    """Each frame has its own, since a button must name the frames that it leads to."""
    onward: list[str | None] = [str(each) for each in range((index + 1) % (last + 1), last + 1)]
    actions = {
        "Play": _go(onward, 1400 if last < 8 else 900 if last < 30 else 500),
        "Pause": _go([str(index)]),
        "Back": _go([str(max(0, index - 1))]),
        "Next": _go([str(min(last, index + 1))]),
    }
    return {
        "type": "buttons",
        "direction": "right",
        "showactive": False,
        "buttons": [{"label": label, "method": "animate", "args": args} for label, args in actions.items()],
        "x": 0,
        "xanchor": "left",
        "y": 1,
        "yanchor": "bottom",
        "pad": {"b": lift},
        "bgcolor": "#F0F2F6",
        "font": {"color": "#222222"},
    }


def _graph(
    formation: Formation, stage: Stage, longest: int, at: float, waiting: Collection[int] = ()
) -> list[Trace]:
    """The columns down the page in their order, ending at `at`, and the arrows as arcs to their right."""
    count = len(stage.order)
    row = np.argsort(stage.order)
    # On a phone so few letters fit that a name's start tells more than both its ends.
    names = [
        literal(name if len(name) <= longest else f"{name[: longest - 1]}…")
        for name in map(str, formation.names)
    ]
    labels = [name if each in waiting else f"{row[each] + 1}. {name}" for each, name in enumerate(names)]
    colours = [ORANGE if each in (stage.subject, *stage.pair) else GREY for each in range(count)]
    symbols = ["circle-open" if each in waiting else "circle" for each in range(count)]
    nodes = dots(np.full(count, at), row, "", colours, 13, symbols) | {
        "mode": "markers+text",
        "text": [f"<b>{label}</b>" if each == stage.subject else label for each, label in enumerate(labels)],
        "textposition": "middle left",
    }
    turn = np.linspace(0, np.pi, 25 if count <= 15 else 11)

    def arcs(which: np.ndarray, colour: str, width: float, dash: str = "solid") -> Trace:
        """An arc leaves from just below its cause, and arrives just above its effect."""
        causes, effects = row[np.argwhere(which)].T[..., None]
        bulge = (0.97 - at) * (np.abs(effects - causes) / max(1, count - 1)) ** 0.8
        x = at + 0.022 + bulge * np.sin(turn)
        y = (causes + effects) / 2 - ((effects - causes) / 2 - _APART) * np.cos(turn)
        return line(*joined(np.stack([x, y], axis=2)), "", colour, width, dash)

    reached = row[np.nan_to_num(stage.matrix).any(axis=0)]
    return [
        arcs(np.isnan(stage.matrix), faded(GREY, 0.7 if count <= 15 else 0.25), 1.5 if count <= 15 else 1),
        arcs(stage.matrix > 0, BLUE, 2),
        arcs(stage.matrix < 0, RED, 2, "dash"),
        dots(np.full(len(reached), at + 0.009), reached - _APART, "", GREY, 11, "arrow-left"),
        nodes,
    ]


def _frame(
    traces: list[Trace], count: int, left_heading: str, x_axis: dict[str, Any]
) -> tuple[list[Trace], dict[str, Any]]:
    headings = [
        (0, "left", left_heading or " "),
        (1, "right", "Grey: possible. Solid: raises. Dashed: lowers."),
    ]
    notes = [
        {"x": x, "y": -0.9, "xanchor": side, "text": text, "showarrow": False, "font": {"size": 12}}
        for x, side, text in headings
    ]
    return [trace | {"hoverinfo": "skip"} for trace in traces], {
        "xaxis": x_axis | {"range": [0, 1], "fixedrange": True},
        "yaxis": {"visible": False, "fixedrange": True, "range": [count - 0.4, -1.2]},
        "annotations": notes,
    }


def _scores_and_graph(formation: Formation, stage: Stage, longest: int) -> tuple[list[Trace], dict[str, Any]]:
    row = np.argsort(stage.order)
    waiting = stage.order[row[stage.subject] :] if stage.kind == "round" else stage.order[:0]
    scores = np.zeros(0) if stage.scores is None else stage.scores[waiting]
    known = np.isfinite(scores)
    # Scores span many powers of ten, and only the smallest matters.
    lengths = np.where(known, (scores / max(scores[known].max(initial=0), 1e-300)) ** 0.25, 0)
    colours = [ORANGE if each == stage.subject else GREY for each in waiting]
    evidence = row_bars(0.55 * _BARS_END * lengths + 0.002, "", colours, y=row[waiting], width=0.6) | {
        "text": [number(score, 2) if np.isfinite(score) else "later tier" for score in scores],
        "textposition": "outside",
        "constraintext": "none",
    }
    traces = [evidence, *_graph(formation, stage, longest, _NAMES_END, waiting[1:].tolist())]
    heading = "Evidence of being an effect (no unit)" if len(waiting) else ""
    return _frame(traces, len(row), heading, {"visible": False})


def _grid_and_graph(formation: Formation, stage: Stage, longest: int) -> tuple[list[Trace], dict[str, Any]]:
    """ICA's matrix, whose rows line up with the graph's nodes. Its columns go by the nodes' numbers."""
    assert stage.grid is not None
    count = len(stage.order)
    values = stage.grid[np.ix_(stage.order, stage.order)].round(2)
    across = (np.arange(count) + 0.5) * _GRID_END / count
    limit = 1.7 * np.abs(values).max() or 1  # Pale enough for the figures on top to be read.
    roomy = longest == _LONGEST_NAME
    in_full = count <= (10 if roomy else 4)
    rows, columns = np.nonzero(values if in_full else np.abs(values) >= 0.2)
    figures = [f"{value:.2f}" if in_full else "+" if value > 0 else "−" for value in values[rows, columns]]
    traces = [
        heatmap(values, DIVERGING, x=across, zmin=-limit, zmax=limit, showscale=False),
        texts(across[columns], rows, figures, size=11),
        *_graph(formation, stage, longest, _NODES_BESIDE_GRID if roomy else _NODES_BESIDE_GRID + 0.08),
    ]
    unmixing = stage.kind in ("found", "permuted", "scaled")
    heading = (
        "W: noise (row) per standard deviation of a column"
        if unmixing
        else "B: effect (row) per cause, in standard deviations"
    )
    x_axis = ticks([str(place + 1) for place in range(count)], across) | {
        "showgrid": False,
        "zeroline": False,
        "automargin": False,  # Margins that change between frames leave the labels behind.
        "title": {"text": "The matrix's columns, numbered as in the graph", "font": {"size": 12}},
    }
    return _frame(traces, count, heading, x_axis)
