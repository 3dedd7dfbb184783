"""What the methods make of a drawn graph, and what setting a column does in it."""

from dataclasses import astuple

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ...charts import BLUE, GREY, ORANGE, PALETTE, RED, dots, line
from ...questions.causes.analysis import discover
from ...questions.causes.graph import Graph
from ...questions.causes.settings import METHOD_NAMES, Method
from ...questions.causes.simulation import Score, score
from ...words import counted, listed, named, number, quoted
from ..charts import Link, board, cloud, diagram
from ..marking import marked_links
from .graph import ROWS, Drawing

METHODS: tuple[Method, ...] = ("ica", "direct", "pc", "ges")
_TABLES = 3
_MANY_ROWS, _NEAREST = 100_000, 2000


def truth_figure(
    world: Drawing, picked: str | None = None, title: str = "Your graph", height: int = 400, width: int = 430
) -> go.Figure:
    links = [
        Link(
            edge.cause,
            edge.effect,
            number(edge.weight, 2) + " ~" * (edge.curve != "Straight"),
            BLUE if edge.weight > 0 else RED,
        )
        for edge in world.edges
    ]
    unseen = set(world.names) - set(world.seen)
    return diagram(
        world.places,
        links,
        title,
        marked=[picked] if picked else (),
        height=height,
        width=width,
        unseen=unseen,
        along=0.4,
    )


def found_figure(world: Drawing, graph: Graph, title: str, height: int = 400, width: int = 430) -> go.Figure:
    places = {name: world.places[name] for name in world.seen}
    return diagram(places, marked_links(graph, world.truth()), title, height=height, width=width, along=0.4)


def found(world: Drawing, method: Method, seed: int, rows: int | None = None) -> Graph:
    return discover(world.simulate(seed, rows), method, resamples=0)


def tally(marks: Score) -> str:
    words = ("right", "reversed", "with no direction", "extra", "missing")
    return (
        listed(f"{count} {word}" for count, word in zip(astuple(marks), words, strict=True) if count)
        or "no arrow, which is right"
    )


def broken_assumptions(world: Drawing) -> str:
    bells = [column.name for column in world.columns if column.noise == "gaussian"]
    shared = [
        name
        for name in world.names
        if name not in world.seen and sum(edge.cause == name for edge in world.edges) > 1
    ]
    broken = [
        *[
            f"{named(shared)} is a hidden common cause"
            if len(shared) == 1
            else f"{named(shared)} are hidden common causes"
        ]
        * bool(shared),
        *["a link is curved"] * any(edge.curve != "Straight" for edge in world.edges),
        *["more than one noise is Gaussian"] * (len(bells) > 1),
    ]
    return f" Your graph breaks an assumption: {listed(broken)}." if broken else ""


def draw_view(world: Drawing, seed: int, method: Method, picked: str | None) -> tuple[str, list[go.Figure]]:
    graph, name = found(world, method, seed), METHOD_NAMES[method]
    summary = (
        f"From {counted(world.rows, 'row')} of your graph, {name} has "
        f"{tally(score(graph.edges, world.truth()))}."
    )
    return summary + broken_assumptions(world), [
        truth_figure(world, picked),
        found_figure(world, graph, name),
    ]


def compare_view(world: Drawing, seed: int) -> tuple[str, list[go.Figure]]:
    graphs = {METHOD_NAMES[method]: found(world, method, seed) for method in METHODS}
    marks = {name: score(graph.edges, world.truth()) for name, graph in graphs.items()}
    summary = " ".join(f"{name}: {tally(each)}." for name, each in marks.items())
    figures = [found_figure(world, graph, name, 215, 290) for name, graph in graphs.items()]
    return summary + broken_assumptions(world), [truth_figure(world, None, "The truth", 215, 290), *figures]


def mistakes_by_rows(world: Drawing, seed: int) -> pd.DataFrame:
    """The average over a few tables. An edge that is left without a direction is no mistake."""

    def mistakes(method: Method, rows: int) -> float:
        marks = [
            score(found(world, method, seed + each, rows).edges, world.truth()) for each in range(_TABLES)
        ]
        return float(np.mean([each.wrong - each.undirected for each in marks]))

    return pd.DataFrame(
        {METHOD_NAMES[method]: [mistakes(method, rows) for rows in ROWS] for method in METHODS}, ROWS
    )


def rows_view(world: Drawing, seed: int) -> tuple[str, list[go.Figure]]:
    table = mistakes_by_rows(world, seed)
    clean = (table[::-1].cummax() == 0)[::-1]
    told = [
        f"{name} from {clean[name].idxmax():,} rows on" if clean[name].any() else f"{name} never"
        for name in table
    ]
    looks = zip(PALETTE, ("solid", "dash", "dot", "dashdot"), strict=False)
    traces = [
        line(np.log10(ROWS), table[name].to_numpy(), name, colour, dash=dash, mode="lines+markers")
        for name, (colour, dash) in zip(table, looks, strict=True)
    ]
    ticks = {"tickvals": np.log10(ROWS).tolist(), "ticktext": [f"{rows:,}" for rows in ROWS]}
    top = max(1.0, 1.1 * table.to_numpy().max())
    chart = board(
        traces,
        ("Rows", (1.2, 3.6)),
        ("Reversed, extra and missing", (-0.04 * top, top)),
        height=400,
        xaxis=ticks,
    )
    summary = f"In {_TABLES} tables of each size, these make no mistake: {listed(told)}."
    return summary + broken_assumptions(world), [chart, truth_figure(world, width=340)]


def seeing_and_doing(
    world: Drawing, seed: int, lever: str, outcome: str, value: float
) -> tuple[float, float]:
    """The outcome's average where the lever is seen near the value (NaN if it never is), and if it is set."""
    seen = world.simulate(seed, _MANY_ROWS)
    near = seen.iloc[np.argpartition((seen[lever] - value).abs().to_numpy(), _NEAREST)[:_NEAREST]]
    level = np.polyfit(near[lever] - value, near[outcome], 1)[1]
    is_seen = near[lever].min() <= value <= near[lever].max()
    return float(level) if is_seen else np.nan, float(
        world.simulate(seed, _MANY_ROWS, {lever: value})[outcome].mean()
    )


def doing_view(
    world: Drawing, seed: int, lever: str, outcome: str, value: float
) -> tuple[str, list[go.Figure]]:
    seeing, doing = seeing_and_doing(world, seed, lever, outcome, value)
    seen, done = world.simulate(seed), world.simulate(seed, doing={lever: value})
    first = (
        f"{quoted(lever)} is never seen at {value:g}."
        if np.isnan(seeing)
        else f"Where {quoted(lever)} is seen at {value:g}, "
        f"{quoted(outcome)} averages {round(seeing, 1) + 0:g}."
    )
    summary = (
        f"{first} When it is set to {value:g} by hand, {quoted(outcome)} averages {round(doing, 1) + 0:g}."
    )
    traces = [
        cloud(seen[lever], seen[outcome], "As seen", GREY),
        cloud(done[lever], done[outcome], "Set by hand", BLUE),
        dots([value], [seeing], "Seeing", ORANGE, 18, "diamond"),
        dots([value], [doing], "Doing", RED, 18, "x"),
    ]
    both = pd.concat([seen, done])
    x, y = ((name, (both[name].min() - 0.4, both[name].max() + 0.4)) for name in (lever, outcome))
    cut = world
    for edge in world.into(lever):
        cut = cut.joined(edge.cause, lever)
    return summary, [
        board(traces, x, y, height=400),
        truth_figure(cut, lever, "The graph, once it is set", width=340),
    ]
