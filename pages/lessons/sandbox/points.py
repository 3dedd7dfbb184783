"""Draw points, and watch the fit follow."""

from dataclasses import replace
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.lessons.sandbox import points
from core.lessons.sandbox.points import Points
from core.questions.fit.settings import BASES, MIN_ROWS, FitSettings
from core.questions.fit.text import BASIS_NAMES

from .. import common
from .bench import Bench

_HINT = "Click to add a point, or on one to remove it."


def _model(bench: Bench[Points]) -> int:
    with common.controls():
        with st.container(horizontal=True):
            bench.button("Clear", lambda world: replace(world, points=()), help="Remove every point.")
            bench.button("Start again", lambda _: Points(), help="Return to the first points and settings.")
        bench.field(
            st.selectbox,
            "Basis",
            "basis",
            BASES,
            format_func=BASIS_NAMES.get,
            help="The pieces that the curve is built from.",
        )
        bench.field(
            st.slider,
            "Size",
            "size",
            1,
            points.LARGEST_SIZE,
            help="The number of basis functions, beside the constant.",
        )
        if bench.world.basis != "polynomial":
            bench.field(
                st.slider,
                "Width",
                "width",
                0.1,
                3.0,
                step=0.1,
                help="Of each function, as a multiple of their spacing.",
            )
        plain: dict[str, Any] = {"format_func": "{:g}".format}
        bench.field(
            st.select_slider,
            "Alpha: how small weights are expected to be",
            "alpha",
            points.ALPHAS,
            **plain,
            help="The prior's precision: 1 over each weight's variance.",
        )
        bench.field(
            st.select_slider,
            "Beta: how exact points are taken to be",
            "beta",
            points.BETAS,
            **plain,
            help="The noise's precision: 1 over its variance.",
        )
        bench.field(
            st.slider,
            "Noise",
            "noise",
            0.0,
            1.0,
            step=0.05,
            help="Moves each of your points up or down at random, by about this much.",
        )
    return common.seed()


def _beside_two() -> list[DeltaGenerator]:
    left, right = st.columns([3, 2])
    return [left, right, right]


def _fit(bench: Bench[Points]) -> int:
    seed = _model(bench)
    alts = [
        "The points, the fit and its band",
        "The basis functions",
        "Each function times its weight, and their sum",
    ]
    bench.present(
        points.fit_view,
        seed,
        cells=_beside_two,
        alts=alts,
        clicked=lambda x, y: bench.edit(lambda world: world.clicked(x, y, seed)),
        hint=_HINT,
    )
    common.follow_up(
        [
            (
                "Add one point far from the fit. How much of the curve moves with bumps, and how much "
                "with a polynomial?"
            ),
            "Make the bumps narrow. What does the fit do between your points, and what does the band say?",
            "Lower alpha and raise beta until the fit passes through every point. Then add noise.",
        ],
        r"""
The fit is $f(x) = \sum_k w_k \phi_k(x)$, with the constant $\phi_0 = 1$. The prior is
$\mathbf w \sim \mathcal N(0, \alpha^{-1} I)$, and the noise has the variance $1/\beta$. With $\Phi$
holding the functions at your points, the weights have the mean $\mathbf m$ and the covariance $S$:
$$
S^{-1} = \alpha I + \beta\,\Phi^\top \Phi, \qquad \mathbf m = \beta\, S\, \Phi^\top \mathbf y .
$$
The band is $\pm 1.96 \sqrt{\phi(x)^\top S\, \phi(x)}$. The points settle $\sum_k (1 - \alpha S_{kk})$ of the
weights, and the prior the rest.
""",
    )
    return seed


def _weights(bench: Bench[Points]) -> int:
    world, panel = bench.world, common.controls()
    drawn, count = len(world.points), 0
    if drawn:
        count = panel.slider(
            "Points so far", 0, drawn, drawn, help="They arrive in the order in which you drew them."
        )
    first = panel.selectbox(
        "Two weights",
        range(world.size),
        format_func=lambda each: f"Weights {each} and {each + 1}",
        help="Weight 0 is the constant's.",
    )
    with panel:
        bench.button(
            "Fit a straight line",
            lambda world: replace(world, basis="polynomial", size=1),
            help="It has only two weights, so the picture shows them all.",
        )
    seed = _model(bench)
    alts = ["The likely pairs of weights, after each point", "Curves drawn from the posterior"]
    bench.present(
        points.weights_view, seed, count, (first, first + 1), cells=lambda: st.columns(2), alts=alts
    )
    common.follow_up(
        [
            (
                "Fit a straight line, and let the points arrive one by one. Why does one point leave a "
                "long, thin region?"
            ),
            "With bumps, choose two weights far from every point. What have the points taught them?",
        ],
        r"""
One point $(x, y)$ adds $\beta\, \phi(x) \phi(x)^\top$ to the precision $S^{-1}$. That pins down one mix of
the weights, $\phi(x)^\top \mathbf w$, and leaves every other direction as it was. Each posterior is the
prior of the next point, so their order does not matter in the end.
""",
    )
    return seed


def _kernel(bench: Bench[Points]) -> int:
    at = common.slider("Predict at x", "at", 0.0, 1.0, 0.5, 0.05, "Where the prediction is taken apart.")
    seed = _model(bench)
    alts = ["The points and the fit", "The weight of a point at each x"]
    bench.present(
        points.kernel_view,
        seed,
        round(at, 2),
        cells=lambda: st.columns(2),
        alts=alts,
        clicked=lambda x, y: bench.edit(lambda world: world.clicked(x, y, seed)),
        hint=_HINT,
    )
    common.follow_up(
        [
            "Spread many points evenly, and change the basis. A polynomial is not local: is its kernel?",
            "Find a point with a negative weight. What does the prediction do if that point is raised?",
        ],
        r"""
The prediction is linear in the points' heights:
$$
f(x) = \sum_n k(x, x_n)\, y_n, \qquad k(x, x') = \beta\, \phi(x)^\top S\, \phi(x') .
$$
Start from such an **equivalent kernel**, and not from basis functions, and you have a Gaussian process.
""",
    )
    return seed


def lesson() -> None:
    common.begin("What curve do your points make?")
    bench = Bench(Points)
    views = {"Fit": _fit, "Two weights": _weights, "Kernel": _kernel}
    seed, world = views[common.part("drawing-points", views)](bench), bench.world
    bench.for_teachers(seed)
    if len(world.points) >= MIN_ROWS:
        settings = FitSettings("y", ("x",), world.basis, world.size, width=world.width)
        common.send("Drawn points", points.table(world, seed), "fit", "Fit a curve", fit=settings)
