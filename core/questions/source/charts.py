"""A column against what its causes predict, and the way from the source to the outcome."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ...charts import BLUE, GREY, MAX_POINTS, RED, canvas, dots, faded, line, shading
from ...tables.time.spans import local
from ..causes.drawing.figure import PAGE_WIDTH, graph_figure
from .result import Source
from .text import arrows, routes, suspects

_MOST_DRAWN = 14


def column_figure(found: Source, name: str) -> go.Figure:
    """Along time, if the odd rows are one stretch of it. Otherwise each row against its prediction."""
    title = f"{name}: share of {found.levels[name]}" if name in found.levels else name
    rows = pd.DataFrame(
        {"actual": found.values[name], "expected": found.expected[name], "odd": found.odd * 1.0}
    )
    if found.period:
        rows = rows.groupby(local(found.places)).mean()
    else:
        rows.index = found.places + 1 if found.places.dtype.kind in "iu" else pd.RangeIndex(1, len(rows) + 1)
    marked = np.flatnonzero(rows["odd"])
    if len(marked) and not (rows["odd"].iloc[marked[0] : marked[-1] + 1] == 1).all():
        return _against_prediction(found, name, title)
    ends = rows.index[marked[[0, -1]]] if len(marked) else None
    together = -(-len(rows) // MAX_POINTS)
    rows = rows.groupby(rows.index[np.arange(len(rows)) // together * together]).mean()
    traces = [line(rows.index, rows["actual"], "What happened", BLUE, 1.5)]
    if rows["expected"].notna().any():
        traces.append(line(rows.index, rows["expected"], "Predicted from its causes", GREY, 1.5, "dot"))
    if 0 < len(marked) < len(rows) / 50:
        odd = rows[rows["odd"] > 0]
        traces.append(dots(odd.index, odd["actual"], "Odd rows", RED, 7))
    shapes = [] if ends is None else [shading(*ends)]
    axis = (found.places.name or "Time") if found.period else "Row"
    return canvas(axis, title, height=340, traces=traces, shapes=shapes, hovermode="x unified")


def _against_prediction(found: Source, name: str, title: str) -> go.Figure:
    actual, expected = found.values[name].to_numpy(), found.expected[name].to_numpy()
    flat = not np.nanstd(expected) > 0.1 * np.nanstd(actual)
    x = np.arange(1, len(actual) + 1) if flat else expected
    traces = []
    for label, colour, mask in (("Usual rows", faded(GREY, 0.4), found.usual), ("Odd rows", RED, found.odd)):
        rows = np.flatnonzero(mask)[:: -(-int(mask.sum()) // (MAX_POINTS // 2))]
        traces.append(dots(x[rows], actual[rows], label, colour, 6))
    return canvas("Row" if flat else "Predicted from its causes", title, height=340, traces=traces)


def path_figure(found: Source, outcome: str | None, width: float = PAGE_WIDTH) -> go.Figure:
    """The source with its causes, and lit, its paths to the outcome or else to what it moved."""
    graph, first = found.graph, suspects(found)[0]
    assert graph
    import networkx as nx

    edges, paths, names = graph.edges, routes(found), graph.order
    moved = found.table["column"][found.table["moved"] | found.table["clear"]]
    ends = (
        [outcome] if outcome in paths and outcome != first else [name for name in paths if name in set(moved)]
    )
    lit = {pair for end in ends[: _MOST_DRAWN // 2] for pair in nx.utils.pairwise(paths[end])}
    if len(names) <= _MOST_DRAWN and ends == [outcome]:
        lit = set(
            arrows(found).subgraph(paths.keys() & {outcome, *nx.ancestors(arrows(found), outcome)}).edges
        )
    if len(names) > _MOST_DRAWN:
        into = (
            edges[edges["effect"] == first]
            .sort_values("strength", key=abs, ascending=False)["cause"]
            .unique()[:4]
        )
        kept = lit | {(cause, first) for cause in into}
        edges = edges[[pair in kept for pair in zip(edges["cause"], edges["effect"], strict=True)]]
    shown = [
        name
        for name in graph.order
        if len(names) <= _MOST_DRAWN or name in (first, *edges["cause"], *edges["effect"])
    ]
    return graph_figure(shown, edges, lit=lit, marked=[first], width=width, period=graph.period)
