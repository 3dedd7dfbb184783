"""Points that a student draws, and Bayesian regression on basis functions (Bishop 2006, 3.3)."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ...charts import BLUE, GREY, ORANGE, PALETTE, RED, Trace, band, dots, faded, line, vertical_line
from ...errors import InputError
from ...questions.fit.settings import BASES
from ...settings import require_choice, require_range
from ...stats.bases import Basis, ClassicBasis
from ...stats.ridge import Posterior, moments_of, posterior
from ...words import counted, number
from ..charts import board, lines
from ..fitting import GRID

MOST_POINTS, LARGEST_SIZE = 100, 15
X_RANGE, Y_RANGE = (-0.03, 1.03), (-2.0, 2.0)
ALPHAS = (0.0001, 0.001, 0.01, 0.1, 1.0, 10.0, 100.0)
BETAS = (1.0, 4.0, 10.0, 25.0, 100.0, 400.0, 10000.0)
AXES = ("x", X_RANGE), ("y", Y_RANGE)
_REACH = (0.025, 0.13)
"""A click so near to a point, across and up, is a click on it."""
_DRAWS = 8


@dataclass(frozen=True)
class Points:
    points: tuple[tuple[float, float], ...] = (
        (0.3, 1.0),
        (0.8, -0.9),
        (0.08, 0.3),
        (0.55, -0.2),
        (0.95, -0.4),
    )
    """In the order in which they were drawn."""
    basis: Basis = "gaussian"
    size: int = 6
    width: float = 1.0
    noise: float = 0.0
    alpha: float = 1.0
    beta: float = 25.0

    def __post_init__(self) -> None:
        if len(self.points) > MOST_POINTS:
            raise InputError(f"There is room for {MOST_POINTS} points. Click one to remove it.")
        for x, y in self.points:
            require_range("x", x, 0.0, 1.0)
            require_range("y", y, *Y_RANGE)
        require_choice("basis", self.basis, BASES)
        require_range("size", self.size, 1, LARGEST_SIZE)
        require_range("width", self.width, 0.1, 3.0)
        require_range("noise", self.noise, 0.0, 1.0)
        require_choice("alpha", self.alpha, ALPHAS)
        require_choice("beta", self.beta, BETAS)

    def columns(self, x: np.ndarray) -> np.ndarray:
        """The constant, and then each basis function."""
        return np.c_[np.ones(len(x)), ClassicBasis(self.basis, self.size, 0.0, 1.0, 0.5, self.width)(x)]

    def seen(self, seed: int) -> tuple[np.ndarray, np.ndarray]:
        """With noise. Each point keeps its own, whichever others come and go."""
        x, y = np.reshape(self.points, (-1, 2)).T
        jitter = [
            np.random.default_rng([seed, round(1000 * a), round(100 * b) + 200]).normal()
            for a, b in self.points
        ]
        return x, np.clip(y + self.noise * np.array(jitter), *Y_RANGE)

    def clicked(self, x: float, y: float, seed: int) -> Self:
        """Without the point that is there or, if there is none, with one."""
        across, up = self.seen(seed)
        away = np.hypot((across - x) / _REACH[0], (up - y) / _REACH[1])
        if away.min(initial=2) <= 1:
            return replace(self, points=self.points[: away.argmin()] + self.points[away.argmin() + 1 :])
        point = round(min(max(x, 0.0), 1.0), 3), round(min(max(y, Y_RANGE[0]), Y_RANGE[1]), 2)
        return replace(self, points=(*self.points, point))


@dataclass(frozen=True, eq=False)
class Belief:
    """What the points (x, y) say of the weights of a world's basis."""

    world: Points
    x: np.ndarray
    y: np.ndarray

    @cached_property
    def found(self) -> Posterior:
        world = self.world
        moments = moments_of([(world.columns(self.x), self.y)])
        return posterior(moments, np.zeros(world.size + 1, int), np.array([1 / world.alpha]), 1 / world.beta)

    @property
    def covariance(self) -> np.ndarray:
        return self.found.root @ self.found.root.T

    def mean(self, at: np.ndarray = GRID) -> np.ndarray:
        return self.world.columns(at) @ self.found.weights

    def deviation(self) -> np.ndarray:
        return np.linalg.norm(self.world.columns(GRID) @ self.found.root, axis=1)

    def kernel(self, at: float, others: np.ndarray) -> np.ndarray:
        """The weight that the prediction `at` gives to a y at each of the `others`."""
        return (
            self.world.beta
            * self.world.columns(others)
            @ self.covariance
            @ self.world.columns(np.array([at]))[0]
        )

    def after(self, count: int) -> "Belief":
        return Belief(self.world, self.x[:count], self.y[:count])

    def marks(self) -> list[Trace]:
        mean, margin = self.mean(), 1.96 * self.deviation()
        return [
            band(GRID, mean - margin, mean + margin, "95% band"),
            line(GRID, mean, "Fit"),
            dots(self.x, self.y, "Points", ORANGE, 12),
        ]


def belief_of(world: Points, seed: int) -> Belief:
    return Belief(world, *world.seen(seed))


def table(world: Points, seed: int) -> pd.DataFrame:
    return pd.DataFrame(dict(zip("xy", world.seen(seed), strict=True)))


def functions_marks(world: Points, weights: np.ndarray) -> list[Trace]:
    return [
        line(GRID, curve, "", PALETTE[place % len(PALETTE)] if place else GREY, 1.5)
        for place, curve in enumerate((world.columns(GRID) * weights).T)
    ]


def fit_view(world: Points, seed: int) -> tuple[str, list[go.Figure]]:
    belief, low = belief_of(world, seed), -1.1 if world.basis == "polynomial" else -0.1
    weights = belief.found.weights
    summary = "With no points, the fit is the prior's: flat, and unsure everywhere."
    if world.points:
        miss = np.sqrt(np.mean(np.square(belief.y - belief.mean(belief.x))))
        summary = (
            f"The fit misses the {counted(len(belief.x), 'point')} by {miss:.2f}, where beta expects "
            "noise of "
            f"{world.beta**-0.5:.2f}. They settle about {belief.found.determined[0]:.1f} of its "
            f"{len(weights)} weights."
        )
    top = max(2.0, 1.1 * np.abs(world.columns(GRID) * weights).max())
    weighted = [*functions_marks(world, weights), line(GRID, belief.mean(), "", BLUE, 4)]
    return summary, [
        board(belief.marks(), *AXES, height=400),
        board(
            functions_marks(world, 1 + 0 * weights),
            AXES[0],
            ("", (low, 1.1)),
            "The basis functions",
            height=180,
        ),
        board(weighted, AXES[0], ("", (-top, top)), "Each times its weight, and their sum", height=205),
    ]


def weights_view(world: Points, seed: int, count: int, pair: tuple[int, int]) -> tuple[str, list[go.Figure]]:
    whole, chosen, turn = belief_of(world, seed), list(pair), np.linspace(0, 2 * np.pi, 61)
    beliefs = [whole.after(each) for each in range(count + 1)]
    spreads = [each.covariance[np.ix_(chosen, chosen)] for each in beliefs]
    # A Gaussian in two dimensions has 95% of its mass within 2.45 deviations.
    rings = np.array(
        [
            each.found.weights[chosen, None]
            + 2.45 * np.linalg.cholesky(spread) @ [np.cos(turn), np.sin(turn)]
            for each, spread in zip(beliefs, spreads, strict=True)
        ]
    )
    now = beliefs[-1]
    draws = (
        now.found.weights
        + np.random.default_rng(seed).normal(size=(_DRAWS, world.size + 1)) @ now.found.root.T
    )
    colours = [PALETTE[each % len(PALETTE)] for each in range(_DRAWS)]
    edge = 1.1 * max(2.45 / world.alpha**0.5, np.abs(rings).max())
    plane = [
        lines(rings[:-1, 0], rings[:-1, 1], "With fewer points", faded(GREY, 0.6)),
        line(rings[-1, 0], rings[-1, 1], "95% now", BLUE, fill="toself", fillcolor=faded(BLUE, 0.15)),
        dots(draws[:, pair[0]], draws[:, pair[1]], "", colours),
    ]
    curves = [
        line(GRID, world.columns(GRID) @ each, "", colour, 1.5)
        for each, colour in zip(draws, colours, strict=True)
    ]
    curves += [
        dots(now.x, now.y, "Points so far", ORANGE, 12),
        dots(now.x[-1:], now.y[-1:], "Newest", RED, 16, "star"),
    ]
    smaller = (np.linalg.det(spreads[0]) / np.linalg.det(spreads[-1])) ** 0.5
    state = (
        f"After {counted(count, 'point')}, the prior's circle is {number(smaller, 2)} times as large "
        "as the region left for the two weights."
        if count
        else "Before any point, the two weights may lie anywhere in the prior's circle."
    )
    axes = ((f"Weight {each}", (-edge, edge)) for each in pair)
    return f"{state} Each dot is one draw of the weights, and gives the curve of its colour.", [
        board(plane, next(axes), next(axes), height=400),
        board(curves, *AXES, height=400),
    ]


def kernel_view(world: Points, seed: int, at: float) -> tuple[str, list[go.Figure]]:
    belief = belief_of(world, seed)
    shares, curve = belief.kernel(at, belief.x), belief.kernel(at, GRID)
    summary = "A prediction is a weighted sum of the points. Add some to see their weights."
    if len(shares):
        summary = (
            f"The prediction at x = {at:g} is {shares @ belief.y:.2f}: each point's y, times its "
            "weight at the right, added up. "
            f"The weights total {shares.sum():.2f}, and the largest is at x = {belief.x[shares.argmax()]:g}."
        )
    top, mark = 1.15 * np.abs(curve).max(), [vertical_line(at)]
    weights = [line(GRID, curve, "Equivalent kernel", RED), dots(belief.x, shares, "Points", ORANGE, 12)]
    return summary, [
        board(belief.marks(), *AXES, height=400, shapes=mark),
        board(
            weights,
            ("x of a point", X_RANGE),
            ("Its weight", (min(-top / 3, 1.15 * curve.min()), top)),
            height=400,
            shapes=mark,
        ),
    ]
