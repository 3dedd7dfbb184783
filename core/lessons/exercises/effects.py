"""Exercises on what a change does."""

from itertools import combinations

import numpy as np

from ...questions.answer import Chart
from ...words import number
from ..charts import board, cloud
from ..event import campaign, campaign_figures
from ..sandbox.discovery import doing_view, truth_figure
from ..sandbox.graph import Column, Drawing, Edge
from ..slopes import slope
from .exercise import Exercise, any_of

_LEVER, _OUTCOME = "Training", "Output"
_ROLES = {
    "a confounder, which must be held fixed": (("", _LEVER), ("", _OUTCOME)),
    "a mediator, which carries part of the effect": ((_LEVER, ""), ("", _OUTCOME)),
    "a collider, which makes up a link once it is held fixed": ((_LEVER, ""), (_OUTCOME, "")),
    "a cause of the outcome alone, which does no harm either way": (("", _OUTCOME),),
}
_THIRD_PLACES = {"A": (0.5, 0.9), "B": (0.3, 0.1), "C": (0.7, 0.1)}


def _weight(rng: np.random.Generator) -> float:
    return float(rng.choice([-1.0, -0.8, 0.8, 1.0]))


def hold_fixed(seed: int) -> Exercise:
    rng = np.random.default_rng(seed)
    roles = dict(
        zip(_THIRD_PLACES, rng.choice(list(_ROLES), 3, p=[0.35, 0.25, 0.25, 0.15]).tolist(), strict=True)
    )
    places = {_LEVER: (0.1, 0.55), _OUTCOME: (0.9, 0.55)} | _THIRD_PLACES
    edges = [
        Edge(a or name, b or name, _weight(rng)) for name, role in roles.items() for a, b in _ROLES[role]
    ]
    world = Drawing(
        tuple(Column(name, *place) for name, place in places.items()),
        (Edge(_LEVER, _OUTCOME, 0.5), *edges),
        3000,
    )
    table = world.simulate(seed)
    low, high = (world.simulate(seed, doing={_LEVER: value})[_OUTCOME].mean() for value in (0, 1))
    needed = {name for name in roles if world.edge(name, _LEVER).weight}
    barred = {name for name in roles if world.edge(_LEVER, name).weight}
    replies = [frozenset(each) for count in range(4) for each in combinations(roles, count)]
    graph = [Chart("The true graph", truth_figure(world, _LEVER, "", 280, 700))]
    return Exercise(
        question=(
            f"You want the whole effect of {_LEVER} on {_OUTCOME}. Which columns do you hold fixed? It may "
            "be none."
        ),
        clues=graph,
        table=table,
        options=list(roles),
        many=True,
        right=[reply for reply in replies if needed <= reply and not reply & barred],
        explanation=f"The true effect is {round(high - low, 2) + 0:g}. "
        + " ".join(f"{name} is {role}." for name, role in roles.items()),
        reveal=graph,
        remarks={
            reply: f"Your regression gives {slope(table, _LEVER, _OUTCOME, sorted(reply))}."
            for reply in replies
        },
    )


def seeing_or_doing(seed: int) -> Exercise:
    rng = np.random.default_rng(seed)
    effect, shared = float(rng.choice([-1.0, -0.5, 0.0, 0.5, 1.0])), float(rng.choice([-2.0, 2.0]))
    columns = (
        Column("Wealth", 0.5, 0.85, "gaussian"),
        Column("Chocolate", 0.15, 0.2, "gaussian"),
        Column("Prizes", 0.85, 0.2, "gaussian"),
    )
    world = Drawing(columns, (Edge("Wealth", "Chocolate", 1.0), Edge("Wealth", "Prizes", shared)))
    world = world.with_edge("Chocolate", "Prizes", weight=effect)
    table, (told, figures) = world.simulate(seed), doing_view(world, seed, "Chocolate", "Prizes", 2.0)
    scatter = board(
        [cloud(table["Chocolate"], table["Prizes"])], ("Chocolate", (-4, 4)), ("Prizes", (-9, 9)), height=280
    )
    return Exercise(
        question=(
            "Every column averages 0, and each arrow shows its weight. A decree sets chocolate to 2 "
            "everywhere. What do prizes then average?"
        ),
        clues=[
            Chart("The countries as they are", scatter),
            Chart("The true graph", truth_figure(world, None, "", 280, 400)),
        ],
        table=table,
        options=[number(each) for each in range(-4, 5)],
        right=any_of([number(2 * effect)]),
        explanation=(
            f"{told} A decree says nothing of wealth, so only the arrow from chocolate counts: 2 × "
            f"{number(effect)}."
        ),
        reveal=[
            Chart(title, each.update_layout(height=280))
            for title, each in zip(("Seeing and doing", "The graph after the decree"), figures, strict=True)
        ],
    )


def event(seed: int) -> Exercise:
    rng, lifts = np.random.default_rng(seed), (0, 8, 16)
    lift = int(rng.choice(lifts))
    result = campaign(
        lift, rng.choice([each - lift for each in (-8, *lifts) if 0 < abs(each - lift) <= 16]), 0.0, seed
    )
    shops, counterfactual = (each.update_layout(height=280) for each in campaign_figures(result))
    return Exercise(
        question=(
            "At the dashed line, one shop of twelve began a campaign. About how much does it add to that "
            "shop's weekly sales?"
        ),
        clues=[Chart("Weekly sales of every shop", shops)],
        table=result.sales.reset_index(),
        options=[number(each) for each in (-8, *lifts)],
        right=any_of([number(lift)]),
        explanation=result.summary,
        reveal=[Chart("The shop's sales, with and without the campaign", counterfactual)],
    )
