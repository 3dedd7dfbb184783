"""Lesson 1: curves fitted to noisy points of sin(2 pi x), as in Bishop's chapters 1 and 3."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from scipy.special import softmax

from ..charts import BLUE, GREEN, GREY, ORANGE, RED, band, bars, dots, faded, line, vertical_line
from ..methods.basis_regression.linear import Spectrum, decompose, solve
from ..stats.bases import Basis, ClassicBasis
from ..words import counted, listed, number, percent
from .charts import board, lines

NOISE = 0.25
SIZES = tuple(range(10))
GRID = np.linspace(0, 1, 201)
MOST_POINTS = 100
NUDGES = np.linspace(-1, 1, 101)
_AXES = ("x", (-0.03, 1.08)), ("y", (-2, 2))
_PRIOR_DEVIATION = 0.7
_ABOUT_RIGHT = 1.08
_NEARLY_RIGHT = 1.3
"""Errors on new points, as multiples of the least."""


def truth(x: np.ndarray) -> np.ndarray:
    return np.sin(2 * np.pi * x)


def samples(points: int, seed: int, count: int = 1) -> tuple[np.ndarray, np.ndarray]:
    """Evenly spaced x, and `count` rows of y with fresh noise in each."""
    x = np.linspace(0, 1, points)
    return x, truth(x) + np.random.default_rng(seed).normal(0, NOISE, (count, points))


def table(points: int, seed: int) -> pd.DataFrame:
    x, (y,) = samples(points, seed)
    return pd.DataFrame({"x": x, "y": y})


def functions_of(basis: Basis, size: int) -> ClassicBasis:
    return ClassicBasis(basis, size, 0.0, 1.0, 0.5)


def _decomposed(functions: ClassicBasis, x: np.ndarray, y: np.ndarray) -> Spectrum:
    return decompose([(functions(x), y)])


def smoother(functions: ClassicBasis, x: np.ndarray, penalty: float, at: np.ndarray) -> np.ndarray:
    """The matrix that takes any y at `x` to its fitted curve at `at`: a ridge fit is linear in y."""
    spectrum = _decomposed(functions, x, x)
    here, there = ((functions(points) - spectrum.x_mean) @ spectrum.axes for points in (x, at))
    return 1 / len(x) + (there * spectrum.inverse(penalty)) @ here.T


@dataclass(frozen=True, eq=False)
class Fitted:
    size: int
    x: np.ndarray
    y: np.ndarray
    curve: np.ndarray
    training: np.ndarray
    """Root mean square error at each of `SIZES`."""
    new: np.ndarray
    """The same, expected on new points."""
    least: float
    """The error on new points of the curve that predicts best, of any size, with this penalty or none."""
    follows_noise: bool
    """Whether more of its distance from the truth comes from the noise than from stiffness."""

    @property
    def verdict(self) -> str:
        excess = self.new[self.size] / self.least
        if excess <= _ABOUT_RIGHT:
            return "About right: no size does much better."
        if excess <= _NEARLY_RIGHT:
            fault = "follows a little of the noise" if self.follows_noise else "is a little too stiff"
            return f"Nearly right: the curve {fault}."
        if self.follows_noise:
            return "Overfitting: the curve has learned the noise."
        return "Underfitting: the curve is too stiff."

    @property
    def summary(self) -> str:
        return (
            f"The curve misses its own points by {self.training[self.size]:.2f}, and new points by "
            f"{self.new[self.size]:.2f}; even the true curve would miss them by {NOISE}. {self.verdict}"
        )


def fit(basis: Basis, size: int, penalty: float, points: int, seed: int) -> Fitted:
    x, (y,) = samples(points, seed)
    at = np.append(x, GRID)
    both = np.array(
        [smoother(functions_of(basis, k), x, each, at) @ y for each in (penalty, 0.0) for k in SIZES]
    )
    fitted, curves = both[:, :points], both[:, points:]
    training = np.sqrt(np.mean((fitted - y) ** 2, axis=1))
    new = np.sqrt(np.mean((curves - truth(GRID)) ** 2, axis=1) + NOISE**2)
    without_noise = smoother(functions_of(basis, size), x, penalty, GRID) @ truth(x)
    follows_noise = np.linalg.norm(curves[size] - without_noise) > np.linalg.norm(without_noise - truth(GRID))
    own = slice(len(SIZES))
    return Fitted(size, x, y, curves[size], training[own], new[own], new.min(), bool(follows_noise))


@dataclass(frozen=True, eq=False)
class Tilted:
    """The least-squares cubic, with `nudge` added to its slope."""

    nudge: float
    x: np.ndarray
    y: np.ndarray
    fitted: np.ndarray
    curve: np.ndarray
    squares: np.ndarray
    """The sum of squared errors at each of `NUDGES`."""
    likelihood: np.ndarray
    """The product of the points' normal densities at each of `NUDGES`, as a share of its greatest."""

    @property
    def summary(self) -> str:
        squares, likelihood = (
            np.interp(self.nudge, NUDGES, each) for each in (self.squares, self.likelihood)
        )
        if self.nudge == 0:
            return (
                f"Here the squared errors are least ({squares:.2f}), and here too the points are most "
                "likely. With Gaussian noise, least squares and maximum likelihood are one method."
            )
        return (
            f"Tilting raises the squared errors from {self.squares.min():.2f} to {squares:.2f}, and the "
            f"points become {percent(float(likelihood))} as likely. The least of one is the most of the "
            "other."
        )


def tilt(nudge: float, points: int, seed: int) -> Tilted:
    x, (y,) = samples(points, seed)
    fitted, curve = (smoother(functions_of("polynomial", 3), x, 0.0, at) @ y for at in (x, GRID))
    errors = y - fitted - np.outer(NUDGES, x - 0.5)
    likelihood = np.prod(np.exp(-0.5 * (errors / NOISE) ** 2), axis=1)
    return Tilted(
        nudge,
        x,
        y,
        fitted + nudge * (x - 0.5),
        curve + nudge * (GRID - 0.5),
        np.sum(errors**2, axis=1),
        likelihood / likelihood.max(),
    )


@dataclass(frozen=True, eq=False)
class BiasVariance:
    size: int
    curves: np.ndarray
    """The fit to each of many samples."""
    bias: np.ndarray
    """At each of `SIZES`: the mean squared distance of the average fit from the truth."""
    variance: np.ndarray
    """The mean squared distance of the fits from their average."""

    @property
    def summary(self) -> str:
        return (
            f"Over {len(self.curves)} samples, the average fit misses the truth by a squared bias of "
            f"{self.bias[self.size]:.3f}, and the fits scatter with a variance of "
            f"{self.variance[self.size]:.3f}. "
            f"The sum is least at size {int((self.bias + self.variance).argmin())}."
        )


def repeat(basis: Basis, size: int, penalty: float, points: int, seed: int) -> BiasVariance:
    x, ys = samples(points, seed, 200)
    curves = np.array([ys @ smoother(functions_of(basis, k), x, penalty, GRID).T for k in SIZES])
    bias = np.mean((curves.mean(axis=1) - truth(GRID)) ** 2, axis=1)
    return BiasVariance(size, curves[size].copy(), bias, curves.var(axis=1).mean(axis=1))


@dataclass(frozen=True, eq=False)
class Posterior:
    x: np.ndarray
    y: np.ndarray
    mean: np.ndarray
    deviation: np.ndarray
    """The curve's standard deviation."""
    draws: np.ndarray

    @property
    def summary(self) -> str:
        return (
            f"After {counted(len(self.x), 'point')}, the curve is known to within "
            f"±{1.96 * self.deviation.min():.2f} where it is surest, and ±{1.96 * self.deviation.max():.2f} "
            "where it is least sure. Each thin line is a curve that the points still allow."
        )


def update(arrived: int, seed: int) -> Posterior:
    """Nine Gaussian bumps under a fixed prior, with the noise known, after the first `arrived` points."""
    rng, functions = np.random.default_rng(seed), functions_of("gaussian", 9)
    x = rng.uniform(size=MOST_POINTS)[:arrived]
    y = truth(x) + rng.normal(0, NOISE, MOST_POINTS)[:arrived]
    spectrum, penalty = decompose([(functions(x), y)], standardise=False), (NOISE / _PRIOR_DEVIATION) ** 2
    scores = (functions(GRID) - spectrum.x_mean) @ spectrum.axes
    mean = spectrum.y_mean + scores @ spectrum.coordinates(penalty)
    # Turning back by the axes makes the root symmetric, so each draw moves smoothly as points arrive.
    root = (
        NOISE
        * np.c_[
            np.full(len(GRID), arrived**-0.5), scores * np.sqrt(spectrum.inverse(penalty)) @ spectrum.axes.T
        ]
    )
    return Posterior(x, y, mean, np.linalg.norm(root, axis=1), mean + rng.normal(size=(8, 10)) @ root.T)


@dataclass(frozen=True, eq=False)
class Evidence:
    size: int
    x: np.ndarray
    y: np.ndarray
    mean: np.ndarray
    margin: np.ndarray
    """Half the 95% band for the curve."""
    belief: np.ndarray
    """The probability of each of `SIZES`, if all were equally likely before."""

    @property
    def summary(self) -> str:
        best = int(self.belief.argmax())
        sentence = f"From these points alone, with none held out, the evidence favours size {best}."
        if best == self.size:
            rivals = [size for size in SIZES if size != best and 3 * self.belief[size] > self.belief[best]]
            if rivals:
                return f"{sentence} It has nearly as much support for size {listed(rivals, joiner='or')}."
            return f"{sentence} No other size makes the points a third as probable."
        return (
            f"{sentence} It makes the points {number(self.belief[best] / self.belief[self.size], 2)} "
            f"times as probable as size {self.size} does."
        )


def weigh(basis: Basis, size: int, points: int, seed: int) -> Evidence:
    x, (y,) = samples(points, seed)
    fits = [solve(_decomposed(functions_of(basis, k), x, y), "bayes") for k in SIZES]
    own, columns = fits[size], functions_of(basis, size)(GRID) - fits[size].spectrum.x_mean
    belief = softmax([each.log_evidence for each in fits])
    return Evidence(size, x, y, own.mean(columns), own.margin(own.variance(columns), 0.95), belief)


def _curves(*traces: Any) -> go.Figure:
    true = line(GRID, truth(GRID), "Truth", GREEN, 2.5, "dash")
    return board([true, *traces], *_AXES)


def _by_size(size: int, title: str, top: float, *traces: Any) -> go.Figure:
    axes = ("Size", (-0.5, 9.5)), (title, (-0.02 * top, top))
    return board(traces, *axes, shapes=[vertical_line(size)], xaxis={"dtick": 1})


def _marked(values: np.ndarray, name: str, colour: str, dash: str = "solid") -> dict[str, Any]:
    return line(SIZES, values, name, colour, dash=dash, mode="lines+markers")


def fit_figures(result: Fitted) -> list[go.Figure]:
    errors = _marked(result.training, "Own points", BLUE, "dot"), _marked(result.new, "New points", RED)
    return [
        _curves(line(GRID, result.curve, "Fit"), dots(result.x, result.y, "Points", ORANGE)),
        _by_size(result.size, "Typical error", 1.0, *errors),
    ]


def tilt_figures(result: Tilted) -> list[go.Figure]:
    z = np.linspace(-3, 3, 31)
    bells = lines(
        result.x[:, None] + 0.06 * np.exp(-(z**2) / 2), result.fitted[:, None] + NOISE * z, "Noise", GREY, 1.5
    )
    errors = lines(result.x[:, None], np.c_[result.fitted, result.y], "Errors", RED, 3)
    picture = board(
        [bells, line(GRID, result.curve, "Curve"), errors, dots(result.x, result.y, "", ORANGE)], *_AXES
    )
    both = [
        line(NUDGES, result.squares, "Squared errors", RED),
        line(NUDGES, result.likelihood, "Likelihood ÷ its peak", BLUE, dash="dot"),
    ]
    return [picture, board(both, ("Tilt", (-1, 1)), ("Value", (0, 2)), shapes=[vertical_line(result.nudge)])]


def repeat_figures(result: BiasVariance) -> list[go.Figure]:
    parts = (
        _marked(result.bias, "Bias²", GREEN, "dash"),
        _marked(result.variance, "Variance", BLUE, "dot"),
        _marked(result.bias + result.variance, "Sum", RED),
    )
    fits = lines(GRID[::2], result.curves[:20, ::2], "20 of the fits", faded(BLUE, 0.4))
    return [
        _curves(fits, line(GRID, result.curves.mean(axis=0), "Average fit", RED)),
        _by_size(result.size, "Squared error", 0.55, *parts),
    ]


def update_figures(result: Posterior) -> list[go.Figure]:
    margin = 1.96 * result.deviation
    return [
        _curves(
            band(GRID, result.mean - margin, result.mean + margin, "95% band"),
            lines(GRID, result.draws, "Possible curves", faded(BLUE, 0.5)),
            line(GRID, result.mean, "Posterior mean"),
            dots(result.x, result.y, "Points", ORANGE),
            dots(result.x[-1:], result.y[-1:], "Newest", RED, 14, "star"),
        )
    ]


def weigh_figures(result: Evidence) -> list[go.Figure]:
    return [
        _curves(
            band(GRID, result.mean - result.margin, result.mean + result.margin, "95% band"),
            line(GRID, result.mean, "Bayesian fit"),
            dots(result.x, result.y, "", ORANGE),
        ),
        _by_size(result.size, "Probability", 1.0, bars(SIZES, result.belief, "Share of the evidence")),
    ]
