"""Exercises on basis-function regression."""

from collections.abc import Callable, Mapping
from functools import partial

import numpy as np
import pandas as pd

from ...charts import GREEN, ORANGE, dots, line, ticks, vertical_line
from ...errors import InputError
from ...questions.answer import Chart
from ...stats.arrays import root_mean_square
from ...stats.bases import ClassicBasis
from ...words import listed, percent
from ..charts import board
from ..fitting import GRID, NOISE, functions_of, smoother
from ..sandbox.points import AXES, Belief, Points, belief_of, functions_marks
from .exercise import Exercise, nearly_least

Curve = Callable[[np.ndarray], np.ndarray]
_POINTS = 12


def _wave(turns: float, phase: float, x: np.ndarray) -> np.ndarray:
    return np.sin(2 * np.pi * turns * x + phase)


def _any_wave(rng: np.random.Generator) -> Curve:
    return partial(_wave, rng.choice([0.1, 0.5, 1.0, 1.4]), rng.uniform(0, 2 * np.pi))


def _best_fit(
    truth: Curve,
    fits: Mapping[str, tuple[ClassicBasis, float]],
    noise: float,
    rng: np.random.Generator,
    lesson: str,
) -> Exercise:
    x = np.linspace(0, 1, _POINTS)
    y = truth(x) + rng.normal(0, noise, _POINTS)
    clues: list[Chart] = []
    reveal: list[Chart] = []
    errors = {}
    for name, (functions, penalty) in fits.items():
        own, curve = (smoother(functions, x, penalty, at) @ y for at in (x, GRID))
        errors[name] = float(np.hypot(root_mean_square(curve - truth(GRID)), noise))
        marks = [line(GRID, curve, "", width=2), dots(x, y, "", ORANGE, 7)]
        titles = (
            f"{name}<br>Own points: {root_mean_square(own - y):.2f}",
            f"{name}<br>New points: {errors[name]:.2f}",
        )
        true = line(GRID, truth(GRID), "", GREEN, 2, "dash")
        for charts, traces, title in ((clues, marks, titles[0]), (reveal, [true, *marks], titles[1])):
            charts.append(
                Chart(
                    f"The fit with {name.lower()}", board(traces, *AXES, title, height=280, margin={"t": 60})
                )
            )
    told = listed(f"{error:.2f} with {name.lower()}" for name, error in errors.items())
    return Exercise(
        question=(
            "Each curve is fitted to the same noisy points, and its title says how far it misses them. "
            "Which will miss new points least?"
        ),
        clues=clues,
        table=pd.DataFrame({"x": x, "y": y}),
        options=list(fits),
        right=nearly_least(errors, 1.05),
        explanation=f"New points are missed by {told}. The noise alone gives {noise:.2f}. {lesson}",
        reveal=reveal,
    )


_OF_SIZE = "A larger size always fits its own points better, and from some size on it learns their noise."


def size(seed: int) -> Exercise:
    rng = np.random.default_rng(seed)
    fits = {f"Size {each}": (functions_of("polynomial", each), 0.0) for each in (1, 3, 5, 11)}
    return _best_fit(_any_wave(rng), fits, NOISE, rng, _OF_SIZE)


def size_for(world: Points, seed: int) -> Exercise:
    """The truth is the fit through the drawn points."""
    if len(world.points) < 2:
        raise InputError("Draw at least two points: the curve through them is the exercise's truth.")
    fits = {
        f"Size {each}": (ClassicBasis(world.basis, each, 0.0, 1.0, 0.5, world.width), 0.0)
        for each in (1, 3, 6, 11)
    }
    truth = Belief(world, *np.transpose(world.points)).mean
    return _best_fit(truth, fits, world.noise or NOISE, np.random.default_rng(seed), _OF_SIZE)


def penalty(seed: int) -> Exercise:
    rng = np.random.default_rng(seed)
    fits = {f"Penalty {each:g}": (functions_of("gaussian", 11), each) for each in (0.0, 0.1, 5.0, 100.0)}
    lesson = "A penalty buys a steadier curve with a worse fit. Too much of it flattens the truth too."
    return _best_fit(_any_wave(rng), fits, rng.choice([0.15, 0.3, 0.5]), rng, lesson)


def next_point(seed: int) -> Exercise:
    rng = np.random.default_rng(seed)
    places = dict(zip("ABCD", (0.1, 0.37, 0.63, 0.9), strict=True))
    x = np.repeat([*places.values()], rng.permutation([0, 2, 3, 4])) + rng.uniform(-0.09, 0.09, 9)
    y = _any_wave(rng)(x) + rng.normal(0, 0.2, len(x))
    world = Points(tuple(zip(x.tolist(), y.clip(-2, 2).tolist(), strict=True)), size=9)
    now = belief_of(world, seed)
    after = {
        name: Belief(world, np.r_[x, at], np.r_[y, now.mean(np.array([at]))]) for name, at in places.items()
    }
    left = {name: float(each.deviation().mean() / now.deviation().mean()) for name, each in after.items()}
    best, marks = min(left, key=left.__getitem__), [vertical_line(at) for at in places.values()]
    functions = functions_marks(world, np.ones(10))
    return Exercise(
        question=(
            "A Bayesian fit of nine Gaussian bumps has these points. You may measure one more. Where will "
            "it narrow the band most?"
        ),
        clues=[
            Chart(
                "The points, and four places",
                board(
                    [dots(x, y, "Points", ORANGE, 12)],
                    *AXES,
                    height=280,
                    shapes=marks,
                    xaxis=ticks([*places], [*places.values()]),
                ),
            ),
            Chart(
                "The basis functions",
                board(functions, AXES[0], ("", (-0.1, 1.1)), "The basis functions", height=280),
            ),
        ],
        table=pd.DataFrame({"x": x, "y": y}),
        options=list(places),
        right=nearly_least(left, 1.03),
        explanation=(
            "The band narrows on average by "
            f"{listed(f'{percent(1 - share)} at {name}' for name, share in left.items())}. "
            "Its width depends on where the points are, and not on their heights, so a point is worth "
            "most where there is none."
        ),
        reveal=[
            Chart(title, board(each.marks(), *AXES, title, height=280))
            for title, each in (("The band now", now), (f"With a point at {best}", after[best]))
        ],
    )
