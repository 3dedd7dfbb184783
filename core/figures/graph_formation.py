"""A graph as it forms. The steps are plotly frames, so playing them costs the server nothing."""

import textwrap
from typing import Any

import numpy as np
import plotly.graph_objects as go

from ..causal.formation import Formation, Stage
from ..narration.causes import stage_caption
from ..words import number
from .graph import joined
from .style import BLUE, DIVERGING, GREY, ORANGE, RED, Trace, canvas, faded, literal

_NAMES_END = 0.56
_BARS_END = 0.24


def formation_figure(formation: Formation) -> go.Figure:
    count = len(formation.names)
    draw = _matrix if formation.method == "ica" else _ladder
    last = len(formation.stages) - 1
    frames = []
    for index, stage in enumerate(formation.stages):
        traces, layout = draw(formation, stage)
        caption = "<br>".join(map(literal, textwrap.wrap(stage_caption(formation, stage), 78)))
        layout |= {"title": {"text": f"<b>{caption}</b>"}, "updatemenus": [_buttons(index, last)]}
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
    figure = canvas(
        height=140 + max(250, count * (34 if count <= 12 else 22)) + 90 * (formation.method == "ica"),
        margin={"l": 10, "r": 10, "t": 115, "b": 40 if formation.method == "ica" else 10},
        title={"x": 0, "y": 1, "yanchor": "top", "pad": {"t": 16}, "font": {"size": 15}},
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


def _buttons(index: int, last: int) -> dict[str, Any]:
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
        "pad": {"b": 26},
        "bgcolor": "#F0F2F6",
        "font": {"color": "#222222"},
    }


def _ladder(formation: Formation, stage: Stage) -> tuple[list[Trace], dict[str, Any]]:
    """The columns down the page in causal order, with scores to their left and arcs to their right."""
    count = len(stage.order)
    row = np.argsort(stage.order)
    waiting = stage.order[row[stage.subject] :] if stage.kind == "round" else stage.order[:0]
    scores = np.zeros(0) if stage.scores is None else stage.scores[waiting]
    known = np.isfinite(scores)
    # Scores span many powers of ten, and only the smallest matters.
    lengths = np.where(known, (scores / max(scores[known].max(initial=0), 1e-300)) ** 0.25, 0)
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": 0.55 * _BARS_END * lengths + 0.002,
        "y": row[waiting],
        "width": 0.6,
        "text": [number(score, 2) if np.isfinite(score) else "later tier" for score in scores],
        "textposition": "outside",
        "constraintext": "none",
        "marker": {"color": [ORANGE if each == stage.subject else GREY for each in waiting]},
    }
    labels = [
        ("{name}" if each in waiting[1:] else "{place}. {name}").format(
            place=row[each] + 1, name=literal(name)
        )
        for each, name in enumerate(formation.names)
    ]
    nodes = {
        "type": "scatter",
        "mode": "markers+text",
        "x": np.full(count, _NAMES_END),
        "y": row,
        "text": [f"<b>{label}</b>" if each == stage.subject else label for each, label in enumerate(labels)],
        "textposition": "middle left",
        "marker": {
            "size": 13,
            "color": [ORANGE if each == stage.subject else GREY for each in range(count)],
            "symbol": ["circle-open" if each in waiting[1:] else "circle" for each in range(count)],
        },
    }
    turn = np.linspace(0, np.pi, 25 if count <= 15 else 11)

    def arcs(which: np.ndarray, colour: str, width: float, dash: str = "solid") -> Trace:
        ends = row[np.argwhere(which)]
        reach = 0.41 * (np.diff(ends) / max(1, count - 1)) ** 0.8
        x = _NAMES_END + 0.022 + reach * np.sin(turn)
        y = ends.mean(axis=1, keepdims=True) - (np.diff(ends) / 2 - 0.12) * np.cos(turn)
        line = {"color": colour, "width": width, "dash": dash}
        return {"type": "scatter", "mode": "lines", "line": line} | joined(np.stack([x, y], axis=2))

    reached = row[np.nan_to_num(stage.matrix).any(axis=0)]
    heads = {
        "type": "scatter",
        "mode": "markers",
        "x": np.full(len(reached), _NAMES_END + 0.009),
        "y": reached - 0.12,
    }
    traces = [
        bars,
        arcs(np.isnan(stage.matrix), faded(GREY, 0.5 if count <= 15 else 0.25), 1),
        arcs(stage.matrix > 0, BLUE, 2),
        arcs(stage.matrix < 0, RED, 2, "dash"),
        heads | {"marker": {"symbol": "arrow-left", "size": 11, "color": GREY}},
        nodes,
    ]
    headings = [
        (0, "Score: the lowest goes next" if len(waiting) else ""),
        (_NAMES_END + 0.02, "Grey: possible. Solid: raises. Dashed: lowers."),
    ]
    hidden = {"visible": False, "fixedrange": True}
    return [trace | {"hoverinfo": "skip"} for trace in traces], {
        "xaxis": hidden | {"range": [0, 1]},
        "yaxis": hidden | {"range": [count - 0.4, -1.2]},
        "annotations": [
            {
                "x": x,
                "y": -0.9,
                "xanchor": "left",
                "text": text or " ",
                "showarrow": False,
                "font": {"size": 12},
            }
            for x, text in headings
        ],
    }


def _matrix(formation: Formation, stage: Stage) -> tuple[list[Trace], dict[str, Any]]:
    count = len(stage.order)
    names = [literal(formation.names[each]) for each in stage.order]
    values = stage.matrix[np.ix_(stage.order, stage.order)].round(2)
    unmixing = stage.kind in ("found", "permuted", "scaled")
    rows = [f"Noise {each + 1}" for each in range(count)] if stage.kind == "found" else names
    limit = 1.7 * np.abs(values).max() or 1  # Pale enough for the figures on top to be read.
    cells = {
        "type": "heatmap",
        "z": values,
        "zmin": -limit,
        "zmax": limit,
        "colorscale": DIVERGING,
        "showscale": False,
        "xgap": 1,
        "ygap": 1,
        "hoverinfo": "z",
    }
    down, across = np.nonzero(values if count <= 15 else np.abs(values) >= 0.2)
    texts = [f"{value:.2f}" if count <= 15 else "+" if value > 0 else "−" for value in values[down, across]]
    figures = {"type": "scatter", "mode": "text", "x": across, "y": down, "text": texts, "hoverinfo": "skip"}
    plain = {"tickvals": list(range(count)), "showgrid": False, "zeroline": False, "fixedrange": True}
    plain["automargin"] = False  # Margins that change between frames leave the labels behind.
    edges = [-0.5, count - 0.5]
    room = min(0.35, 0.08 + 0.008 * max(map(len, names)))
    return [cells, figures], {
        "xaxis": plain
        | {
            "ticktext": names,
            "range": edges,
            "domain": [room, 1],
            "tickangle": -30,
            "title": {"text": "Column" if unmixing else "Cause"},
        },
        "yaxis": plain
        | {
            "ticktext": rows,
            "range": edges[::-1],
            "domain": [0.6 * room, 1],
            "title": {"text": "Noise of" if unmixing else "Effect"},
        },
    }
