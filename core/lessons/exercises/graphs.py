"""Exercises on finding a graph."""

from itertools import combinations, permutations

import numpy as np
import pandas as pd

from ...charts import BLUE, DIVERGING, GREY, heatmap, literal, texts, ticks
from ...methods.meek import colliders, propagate
from ...questions.answer import Chart
from ...questions.causes.formation import watch_formation
from ...questions.causes.settings import CausalSettings
from ...stats.arrays import zscores
from ...words import listed
from .. import unmixing
from ..charts import Link, board, cloud, diagram
from ..sandbox.discovery import broken_assumptions, found, found_figure, truth_figure
from ..sandbox.graph import Column, Drawing, Edge
from .exercise import ARROW, Exercise, any_of

_PLACES = {"A": (0.15, 0.85), "B": (0.85, 0.85), "C": (0.15, 0.15), "D": (0.85, 0.15)}
_UNKNOWN = "The data cannot tell"
_RANGE = (-3.2, 3.2)
SIZE = {"height": 280, "width": 400}


def any_graph(rng: np.random.Generator, count: int, arrows: int, noise: str = "uniform") -> Drawing:
    """Connected, with its columns in a shuffled order."""
    order = rng.permutation(list(_PLACES)[:count]).tolist()
    pairs = [(order[rng.integers(place)], order[place]) for place in range(1, count)]
    others = [pair for pair in combinations(order, 2) if pair not in pairs]
    pairs += [others[place] for place in rng.permutation(len(others))[: arrows - len(pairs)]]
    return Drawing(
        tuple(Column(name, *_PLACES[name], noise) for name in sorted(order)),
        tuple(Edge(a, b, float(rng.choice([-1.0, -0.7, 0.7, 1.0]))) for a, b in pairs),
        3000,
    )


def _residual_chart(table: pd.DataFrame, cause: str, effect: str, height: int) -> Chart:
    x, y = zscores(table[[cause, effect]].to_numpy()[:1000]).T
    points = cloud(x, zscores(y - x * np.mean(x * y)), "", BLUE)
    title = f"Suppose {cause}{ARROW}{effect}"
    return Chart(
        title, board([points], (cause, _RANGE), (f"Residual of {effect}", _RANGE), title, height=height)
    )


def _truth(world: Drawing) -> Chart:
    return Chart("The true graph", truth_figure(world, None, "The truth", **SIZE))


def direction(seed: int) -> Exercise:
    rng = np.random.default_rng(seed)
    noise = str(rng.choice(["uniform", "uniform", "exponential", "gaussian"]))
    world = any_graph(rng, 2, 1, noise)
    table, (cause, effect) = world.simulate(seed), world.truth()[0]
    why = (
        f"In truth {cause} causes {effect}, but all the noise is Gaussian. Both plots are then round "
        "clouds, and no method can tell."
        if noise == "gaussian"
        else f"Against {cause}, the residuals look the same in every upright strip. "
        f"Against {effect} they do not, although they are uncorrelated with it."
    )
    return Exercise(
        question=(
            "One of two columns causes the other. Here is what a straight line leaves, each way round. "
            "Which way does the arrow point?"
        ),
        clues=[_residual_chart(table, a, b, 280) for a, b in permutations("AB")],
        table=table,
        options=[f"A{ARROW}B", f"B{ARROW}A", _UNKNOWN],
        right=any_of([_UNKNOWN if noise == "gaussian" else f"{cause}{ARROW}{effect}"]),
        explanation=why,
        reveal=[_truth(world), _residual_chart(table, cause, effect, 280)],
    )


def first_cause(seed: int) -> Exercise:
    world = any_graph(np.random.default_rng(seed), 3, 2)
    table, first = world.simulate(seed), world.order()[0]
    pairs = [
        (name, [each for each in world.names if each != name][row]) for row in (0, 1) for name in world.names
    ]
    return Exercise(
        question=(
            "Take DirectLiNGAM's first step by eye. Each column of plots supposes one first cause. Which "
            "is it?"
        ),
        clues=[_residual_chart(table, *pair, 190) for pair in pairs],
        table=table,
        options=world.names,
        right=any_of([first]),
        explanation=(
            f"Only {first} leaves both residuals independent of it: each of its clouds has the same height "
            "and shape from left to right. DirectLiNGAM takes it out of the others, and asks again."
        ),
        reveal=[
            _truth(world),
            Chart(
                "DirectLiNGAM's graph",
                found_figure(world, found(world, "direct", seed), "DirectLiNGAM", **SIZE),
            ),
        ],
    )


def _matrix(values: np.ndarray, rows: list[str], columns: list[str], title: str) -> Chart:
    up, across = np.indices(values.shape).reshape(2, -1)
    limit = 1.7 * np.abs(values).max()
    traces = [
        heatmap(values, DIVERGING, zmin=-limit, zmax=limit, showscale=False),
        texts(across, up, [f"{round(each, 1) + 0:g}" for each in values.ravel().tolist()], size=14),
    ]
    x, y = ((("", ends)) for ends in ((-0.5, len(columns) - 0.5), (len(rows) - 0.5, -0.5)))
    xaxis, yaxis = (ticks([*map(literal, names)]) | {"showgrid": False} for names in (columns, rows))
    return Chart(title, board(traces, x, y, title, height=280, xaxis=xaxis, yaxis=yaxis))


def hidden_graph(seed: int) -> Exercise:
    return graph_for(any_graph(np.random.default_rng(seed), 4, 4), seed)


def graph_for(world: Drawing, seed: int) -> Exercise:
    table = world.simulate(seed)
    steps = watch_formation(table, CausalSettings(method="ica"))
    names, rng = steps.names, np.random.default_rng(seed)
    unmixed, scaled = (np.asarray(steps.stages[place].grid) for place in (0, 2))
    shuffled = rng.permutation(unmixed) * rng.choice([-1, 1], (len(names), 1))
    return Exercise(
        question=(
            "Recover the hidden graph. Each row of ICA's matrix holds one column and its direct causes, "
            "in any order and at any scale. Which are the arrows?"
        ),
        clues=[
            _matrix(shuffled, [f"Noise {place + 1}" for place in range(len(names))], names, "ICA's matrix W"),
            _matrix(table[names].corr().to_numpy(), names, names, "The correlations"),
        ],
        table=table,
        options=[ARROW.join(pair) for pair in permutations(names, 2)],
        many=True,
        right=[frozenset(map(ARROW.join, world.truth()))],
        explanation=(
            "A row with one entry belongs to a column with no cause. Any other row belongs to the one "
            "column in it that has no row yet, and its other entries are that column's causes."
            + broken_assumptions(world)
        ),
        reveal=[_truth(world), _matrix(scaled, names, names, "W, permuted and scaled")],
    )


def directed_by_pc(seed: int) -> Exercise:
    rng = np.random.default_rng(seed)
    world = any_graph(rng, 4, 4, "gaussian")
    names, truth = world.names, world.truth()
    arrows = np.array([[(a, b) in truth for b in names] for a in names])
    links = arrows | arrows.T
    met = colliders(arrows, links)
    settled = [(names[a], names[b]) for a, b in np.argwhere(propagate(met, links))]
    meeting = listed(np.array(names)[met.any(axis=0)])
    why = (
        f"Two unlinked causes meet in {meeting}, which shows in the correlations. Any other arrow is "
        "settled only if turning it would make a loop or a new collider."
        if meeting
        else "No two unlinked causes meet anywhere, so every arrow can be turned "
        "in some graph with the same correlations."
    )
    edges = [Link(*arrow, "", BLUE if arrow in settled else GREY, arrow in settled) for arrow in truth]
    return Exercise(
        question=(
            "This is the true graph, and its noise is Gaussian. With endless rows, which arrows could PC "
            "give a direction? It may be none."
        ),
        clues=[_truth(world)],
        table=world.simulate(seed),
        options=sorted(map(ARROW.join, truth)),
        many=True,
        right=[frozenset(map(ARROW.join, settled))],
        explanation=why,
        reveal=[
            _truth(world),
            Chart(
                "What PC can know", diagram(world.places, edges, "What PC can know", height=280, width=400)
            ),
        ],
    )


def turn(seed: int) -> Exercise:
    rng, angles = np.random.default_rng(seed), (0, 22, 45, 68)
    noise, angle = str(rng.choice(["uniform", "uniform", "exponential", "gaussian"])), int(rng.choice(angles))
    sources = (
        Drawing((Column("A", 0, 0, noise), Column("B", 1, 1, noise)), ()).simulate(seed, 2000).to_numpy().T
    )
    cos, sin = np.cos(np.radians(angle)), np.sin(np.radians(angle))
    mixed = np.array([[cos, -sin], [sin, cos]]) @ sources

    def chart(values: np.ndarray, what: str, title: str) -> Chart:
        x, y = ((f"{what} {count}", _RANGE) for count in (1, 2))
        square = {"scaleanchor": "x", "constrain": "domain"}
        return Chart(
            title,
            board(
                [cloud(values[0], values[1], "", BLUE)],
                x,
                y,
                title,
                height=300,
                yaxis=square,
                xaxis={"constrain": "domain"},
            ),
        )

    heard = chart(mixed, "Microphone", "What is heard")
    return Exercise(
        question=(
            "Two microphones hear two independent sources, and are uncorrelated already. How far must the "
            "cloud be turned clockwise to part the sources?"
        ),
        clues=[heard],
        table=pd.DataFrame({"Microphone 1": mixed[0], "Microphone 2": mixed[1]}),
        options=[*(f"{each}°" for each in angles), _UNKNOWN],
        right=any_of([_UNKNOWN if noise == "gaussian" else f"{angle}°"]),
        explanation=(
            "Both sources are Gaussian, so the cloud is round and every turn looks the same."
            if noise == "gaussian"
            else "The sources are independent when the cloud's straight edges lie along the axes."
        ),
        reveal=[heard, chart(unmixing.separate(mixed, rng), "Recovered", "As ICA turns it")],
    )
