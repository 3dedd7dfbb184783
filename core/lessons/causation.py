"""Lesson 2: countries that eat more chocolate win more Nobel prizes. The countries here are simulated.

With unit variances, wealth acting on both with strength a, and chocolate on prizes with strength b, their
correlation is b + a^2. It is held at 0.79, so each b fixes an a.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ..charts import BLUE, GREEN, GREY, ORANGE, RED, dots, line, vertical_line
from ..questions.causes.knowledge import Arrow
from ..questions.causes.simulation import simulate
from ..words import listed, number
from .charts import Link, board, cloud, diagram
from .slopes import Slope, slope

RHO = 0.79
X, Y, WEALTH, MOOD, FAME = "Chocolate", "Prizes", "Wealth", "Mood", "Fame"
ROWS = 1000
LEAST_EFFECT = -0.2
WIDER = {(WEALTH, X): 1.0, (WEALTH, Y): 1.4, (X, MOOD): 0.8, (MOOD, Y): 0.5, (X, FAME): 1.0, (Y, FAME): 1.0}
"""A world with a parent of chocolate, a mediator and a collider."""
WIDER_EFFECT = WIDER[X, MOOD] * WIDER[MOOD, Y]
ROLES = {WEALTH: "parent", MOOD: "mediator", FAME: "collider"}

_PLACES = {WEALTH: (0.5, 0.86), X: (0.16, 0.16), Y: (0.88, 0.16)}
_WIDER_PLACES = {WEALTH: (0.5, 0.92), X: (0.08, 0.62), Y: (0.92, 0.62), MOOD: (0.5, 0.62), FAME: (0.5, 0.08)}
_ENDS = np.array([-3.5, 3.5])


def arrows(effect: float, *, cut: bool = False) -> dict[Arrow, float]:
    """`cut` removes the arrow into chocolate, as setting it by decree or by lottery does."""
    a = max(RHO - effect, 0.0) ** 0.5
    weights = {(WEALTH, X): 0.0 if cut else a, (WEALTH, Y): a, (X, Y): effect}
    return {arrow: weight for arrow, weight in weights.items() if abs(weight) > 1e-6}


def countries(
    effect: float, seed: int, rows: int = ROWS, chocolate: np.ndarray | float | None = None
) -> pd.DataFrame:
    """The same countries for the same seed: as they are, or with their `chocolate` set from outside."""
    wealth, taste, luck = np.random.default_rng(seed).normal(size=(rows, 3)).T
    a = max(RHO - effect, 0.0) ** 0.5
    x = a * wealth + np.sqrt(1 - a**2) * taste if chocolate is None else np.broadcast_to(chocolate, rows)
    y = effect * x + a * wealth + np.sqrt(1 - effect**2 - a**2 - 2 * effect * a**2) * luck
    return pd.DataFrame({X: x, Y: y, WEALTH: wealth})


@dataclass(frozen=True, eq=False)
class World:
    arrows: Mapping[Arrow, float]
    table: pd.DataFrame

    @property
    def correlation(self) -> float:
        return float(self.table[X].corr(self.table[Y]))


@dataclass(frozen=True, eq=False)
class Worlds:
    effect: float
    worlds: tuple[World, ...]

    @property
    def summary(self) -> str:
        last = f"changes them by {number(self.effect, 2)}" if self.effect else "does nothing either"
        last += ", the opposite of what it seems" if self.effect < 0 else ""
        return (
            f"Four worlds, one correlation: {RHO}. One more unit of chocolate adds {RHO} to prizes in the "
            f"first, does nothing in the second and third, and in the fourth {last}."
        )


def worlds(effect: float, seed: int) -> Worlds:
    backwards = World({(Y, X): RHO}, countries(RHO, seed).rename(columns={X: Y, Y: X}))
    first, third, fourth = (World(arrows(each), countries(each, seed)) for each in (RHO, 0.0, effect))
    return Worlds(effect, (first, backwards, third, fourth))


@dataclass(frozen=True, eq=False)
class Intervention:
    effect: float
    amount: float
    seen: pd.DataFrame
    done: pd.DataFrame
    """The same countries, had each been made to eat `amount`."""
    one: int | None
    """The country that is followed, if any."""

    @property
    def summary(self) -> str:
        amount = number(self.amount)
        if self.one is None:
            seeing, doing = (number(round(each * self.amount, 2)) for each in (RHO, self.effect))
            return (
                f"Seeing: in countries where chocolate happens to be {amount}, prizes average {seeing}. "
                f"Doing: set chocolate to {amount} in every country, and prizes average {doing}."
            )
        before, after = self.seen.iloc[self.one].round(2), self.done.iloc[self.one].round(2)
        return (
            f"In this country chocolate is {number(before[X])} and prizes are {number(before[Y])}. Had its "
            f"chocolate been {amount}, with the same wealth and the same luck, its prizes would have been "
            f"{number(after[Y])}."
        )


def intervene(effect: float, amount: float, individual: bool, seed: int) -> Intervention:
    seen = countries(effect, seed, 300)
    # A poor country, chosen by wealth since no control changes that.
    one = int((seen[WEALTH] + 1.2).abs().argmin()) if individual else None
    return Intervention(effect, amount, seen, countries(effect, seed, 300, amount), one)


def _bad_luck(found: Slope, truth: float) -> str:
    """For an estimate by a sound method. The ends count as they are shown."""
    covers = round(found.lower, 2) <= round(truth, 2) <= round(found.upper, 2)
    return "" if covers else " This interval misses the truth, as one in twenty does by chance."


@dataclass(frozen=True, eq=False)
class Experiment:
    effect: float
    observed: pd.DataFrame
    randomised: pd.DataFrame
    slopes: tuple[Slope, Slope]

    @property
    def summary(self) -> str:
        return (
            f"The true effect is {number(self.effect, 2)}. Watching gives a slope of {self.slopes[0]}. "
            f"Handing out chocolate by lottery gives {self.slopes[1]}."
            + _bad_luck(self.slopes[1], self.effect)
        )


def experiment(effect: float, rows: int, seed: int) -> Experiment:
    lottery = np.random.default_rng([seed, 1]).normal(size=rows)
    observed, randomised = countries(effect, seed, rows), countries(effect, seed, rows, lottery)
    return Experiment(effect, observed, randomised, (slope(observed, X, Y), slope(randomised, X, Y)))


@dataclass(frozen=True, eq=False)
class AdjustedSlopes:
    chosen: tuple[str, ...]
    table: pd.DataFrame
    slopes: Mapping[tuple[str, ...], Slope]
    """By what was adjusted for."""

    @property
    def summary(self) -> str:
        faults = [
            "wealth still drives both" * (WEALTH not in self.chosen),
            "holding mood fixed blocks the effect itself" * (MOOD in self.chosen),
            "holding fame fixed ties its two causes together" * (FAME in self.chosen),
        ]
        verdict = (
            f"Wrong: {listed(filter(None, faults))}."
            if any(faults)
            else "Right: wealth is chocolate's only parent."
            + _bad_luck(self.slopes[self.chosen], WIDER_EFFECT)
        )
        return (
            f"In this wider world the true effect is {number(WIDER_EFFECT)}. Adjusting for "
            f"{listed(self.chosen).lower() or 'nothing'} gives "
            f"{self.slopes[self.chosen]}. {verdict}"
        )


def adjust(chosen: Sequence[str], seed: int) -> AdjustedSlopes:
    table = simulate([X, Y, *ROLES], WIDER, ROWS, noise="gaussian", seed=seed)
    own = tuple(name for name in ROLES if name in chosen)
    sets = dict.fromkeys([(), (WEALTH,), (WEALTH, MOOD), (WEALTH, FAME), own])
    return AdjustedSlopes(own, table, {each: slope(table, X, Y, each) for each in sets})


def _links(arrows: Mapping[Arrow, float], *, labelled: bool = True) -> list[Link]:
    return [
        Link(*arrow, number(weight, 2) * labelled, GREY if WEALTH in arrow else BLUE if weight > 0 else RED)
        for arrow, weight in arrows.items()
    ]


def _scatter(table: pd.DataFrame, *traces: Any, title: str = "", height: int = 350) -> go.Figure:
    return board(
        [cloud(table[X], table[Y]), *traces], (X, (-3.5, 3.5)), (Y, (-3.5, 3.5)), title, height=height
    )


def worlds_figures(result: Worlds) -> list[go.Figure]:
    """Four graphs, then the four scatter plots."""
    titles = "Chocolate causes prizes", "Prizes cause chocolate", "Wealth causes both", "Your mixture"
    graphs = [
        diagram(_PLACES, _links(world.arrows), title, height=160)
        for world, title in zip(result.worlds, titles, strict=True)
    ]
    return graphs + [
        _scatter(world.table, title=f"Sample correlation {world.correlation:.2f}", height=215)
        for world in result.worlds
    ]


def intervene_figures(result: Intervention) -> list[go.Figure]:
    traces = [line(_ENDS, RHO * _ENDS, "Seeing", ORANGE, dash="dash")]
    if result.one is None:
        traces += [
            cloud(result.done[X], result.done[Y], "", BLUE),
            line(_ENDS, result.effect * _ENDS, "Doing"),
        ]
    else:
        before, after = result.seen.iloc[result.one], result.done.iloc[result.one]
        traces += [
            line(_ENDS, before[Y] + result.effect * (_ENDS - before[X]), "Doing"),
            dots([before[X]], [before[Y]], "As it is", RED, 14),
            dots([after[X]], [after[Y]], "As it would be", BLUE, 18, "star"),
        ]
    cut = _links(arrows(result.effect, cut=True))
    return [
        _scatter(result.seen, *traces),
        diagram(_PLACES, cut, "Doing cuts the arrow from wealth", marked=[X], height=280, width=280),
    ]


def experiment_figures(result: Experiment) -> list[go.Figure]:
    panels = zip(
        (result.observed, result.randomised),
        result.slopes,
        ("Slope by watching", "Slope by lottery"),
        strict=True,
    )
    return [
        _scatter(
            table,
            line(_ENDS, table[Y].mean() + slope.estimate * (_ENDS - table[X].mean()), name),
            line(_ENDS, result.effect * _ENDS, "True effect", GREEN, dash="dash"),
        )
        for table, slope, name in panels
    ]


def adjust_figures(result: AdjustedSlopes) -> list[go.Figure]:
    estimates = []
    for names, found in result.slopes.items():
        colour, size, symbol = (BLUE, 16, "diamond") if names == result.chosen else (GREY, 10, "circle")
        errors = {"array": [found.upper - found.estimate], "thickness": 3, "color": colour}
        label = " + ".join(names) or "Nothing"
        estimates.append(dots([found.estimate], [label], "", colour, size, symbol, error_x=errors))
    axes = ("Estimated effect of chocolate", (-0.7, 1.3)), ("Adjusted for", (4.5, -0.5))
    return [
        diagram(
            _WIDER_PLACES,
            _links(WIDER, labelled=False),
            "Held fixed: thick boxes",
            marked=result.chosen,
            height=340,
            width=280,
        ),
        board(
            estimates,
            *axes,
            shapes=[vertical_line(WIDER_EFFECT) | {"name": "True effect", "showlegend": True}],
        ),
    ]
