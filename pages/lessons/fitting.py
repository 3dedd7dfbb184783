"""Lesson 1: fitting and overfitting."""

from core.lessons import fitting
from core.questions.fit.settings import BASES, FitSettings
from core.questions.fit.text import BASIS_NAMES
from core.stats.bases import Basis

from . import common

_PENALTIES = {"None": 0.0} | {
    f"{10.0**power:.6f}".rstrip("0").rstrip("."): 10.0**power for power in range(-5, 3)
}


def _model() -> tuple[Basis, int]:
    names = {BASIS_NAMES[basis]: basis for basis in BASES}
    basis = common.controls().selectbox(
        "Basis",
        list(names),
        key="basis",
        **common.SHAREABLE,
        help="The pieces that the curve is built from.",
    )
    return names[basis], common.slider(
        "Size", "size", 0, 9, 9, 1, "The number of basis functions, beside the constant."
    )


def _penalty() -> float:
    help = "What large weights cost. With none, the fit is maximum likelihood."
    return _PENALTIES[
        common.controls().select_slider(
            "Penalty", list(_PENALTIES), key="penalty", **common.SHAREABLE, help=help
        )
    ]


def _points() -> int:
    return common.slider(
        "Points", "points", 10, fitting.MOST_POINTS, 10, 5, "How many noisy points there are."
    )


def _fit() -> None:
    (basis, size), penalty, points, seed = _model(), _penalty(), _points(), common.seed()
    result = common.simulate(fitting.fit, basis, size, penalty, points, seed)
    alts = ["The fit, the truth and the points", "Error by size"]
    common.present(result, fitting.fit_figures, alts=alts, rows=[[3, 2]])
    common.follow_up(
        [
            "Slide a polynomial's size from 0 to 9. One error only ever falls; where is the other least?",
            "At size 9, raise the penalty until the wiggles go. Then raise it too far.",
            "Take the penalty off and add points instead. How many does size 9 need?",
        ],
        r"""
The points are $y_n = \sin 2\pi x_n + \varepsilon_n$, with noise of standard deviation 0.25. The curve is
$f(x) = w_0 + \sum_{k=1}^{M} w_k \phi_k(x)$, where $M$ is the size, and the weights minimise

$$
\sum_n \big(y_n - f(x_n)\big)^2 + \lambda \sum_{k=1}^{M} w_k^2 .
$$

The functions $\phi_k$ are standardised, and $\lambda$ is the penalty. With $M = 9$, a polynomial's ten
weights pass through ten points exactly. No curve can do better than 0.25 on new points: that is the noise.
""",
    )
    settings = FitSettings("y", ("x",), basis, size, "ridge" if penalty else "ml", penalty=penalty or None)
    common.send("Noisy sine", fitting.table(points, seed), "fit", "Fit a curve", fit=settings)


def _least_squares() -> None:
    nudge = common.slider(
        "Tilt the curve", "tilt", -1.0, 1.0, 0.5, 0.1, "Added to the slope of the best cubic."
    )
    result = common.simulate(fitting.tilt, round(nudge, 6), 10, common.seed())
    alts = ["A tilted curve, with each point's error and bell", "Squared errors and likelihood by tilt"]
    common.present(result, fitting.tilt_figures, alts=alts, rows=[[3, 2]])
    common.follow_up(
        [
            "Tilt until the red errors are shortest. Where do the points now sit on their bells?",
            "Draw new noise. Do the trough and the peak ever part?",
        ],
        r"""
If the noise is Gaussian with variance $\sigma^2$, the likelihood is the product of each point's height on
its bell:

$$
\ln p(\mathbf y \mid \mathbf w) = -\frac{1}{2\sigma^2} \sum_n \big(y_n - f(x_n)\big)^2
- \frac N2 \ln 2\pi\sigma^2 .
$$

The weights appear only in the sum of squares, with a minus sign, so maximum likelihood is least squares.
Maximising over $\sigma^2$ too gives the mean squared error, which is too small: the fit has absorbed some
noise.
""",
    )


def _bias_and_variance() -> None:
    result = common.simulate(fitting.repeat, *_model(), _penalty(), _points(), common.seed())
    alts = ["Fits to repeated samples", "Bias and variance by size"]
    common.present(result, fitting.repeat_figures, alts=alts, rows=[[3, 2]])
    common.follow_up(
        [
            "At size 1 the fits agree, and are all wrong. At size 9 they disagree, and are right on average.",
            "At size 9, raise the penalty: it buys less variance with more bias.",
            "Add points. Which of the two falls?",
        ],
        r"""
Let $\bar f$ be the average fit over all the samples that might have been drawn, and $h$ the truth. At each
$x$,

$$
\mathbb E\,(y - f)^2 = \underbrace{(\bar f - h)^2}_{\text{bias}^2}
+ \underbrace{\mathbb E\,(f - \bar f)^2}_{\text{variance}} + \underbrace{\sigma^2}_{\text{noise}} .
$$

The chart averages the first two terms over $x$.
""",
    )


def _posterior() -> None:
    arrived = common.slider(
        "Points so far", "arrived", 1, 40, 4, 1, "The points arrive one by one, at random places."
    )
    result = common.simulate(fitting.update, arrived, common.seed())
    common.present(result, fitting.update_figures, alts=["The curves that the points so far allow"])
    common.follow_up(
        [
            "Start from one point and add one at a time with the arrow keys. Where does the band pinch?",
            "Find a wide gap between points. What happens when a point lands in it?",
        ],
        r"""
With the prior $\mathbf w \sim \mathcal N(0, \alpha^{-1} I)$ and noise of precision $\beta$, the posterior
is Gaussian too:

$$
S^{-1} = \alpha I + \beta\,\Phi^\top \Phi, \qquad \mathbf m = \beta\, S\, \Phi^\top \mathbf y .
$$

Each point adds to the precision $S^{-1}$, so the band never widens. The mean is the penalised fit with
$\lambda = \alpha / \beta$. Here there are nine Gaussian bumps, and the constant has a flat prior.
""",
    )


def _evidence() -> None:
    result = common.simulate(fitting.weigh, *_model(), _points(), common.seed())
    common.present(
        result, fitting.weigh_figures, alts=["The Bayesian fit", "The evidence by size"], rows=[[3, 2]]
    )
    common.follow_up(
        [
            "Why does size 2 get no more evidence than size 1? Think of the symmetry of the true curve.",
            "Add points. Does the evidence ask for a larger size, or grow surer of the same one?",
            "Compare size 9 here with size 9 under Fit. Where have the wiggles gone?",
        ],
        r"""
The evidence is the probability of the points before the weights are tuned:

$$
p(\mathbf y \mid M) = \int p(\mathbf y \mid \mathbf w)\, p(\mathbf w)\, d\mathbf w
= \mathcal N\big(\mathbf y \mid 0,\ \beta^{-1} I + \alpha^{-1} \Phi \Phi^\top\big) .
$$

It sums to 1 over all possible data, so a model that could explain anything gives little to each. Here
$\mathbf y$ and $\Phi$ are centred, and $\alpha$ and $\beta$ maximise the evidence, as they do on the Fit a
curve page.
""",
    )


def lesson() -> None:
    common.begin("Why not fit every point?")
    parts = {
        "Fit": _fit,
        "Least squares": _least_squares,
        "Bias and variance": _bias_and_variance,
        "Posterior": _posterior,
        "Evidence": _evidence,
    }
    common.parts("fitting", parts)
