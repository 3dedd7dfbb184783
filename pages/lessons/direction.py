"""Lesson 4: which way does the arrow point?"""

from core.lessons.direction import both_ways, direction_figures

from . import common

_SHAPES = {"Flat": "uniform", "Lopsided": "exponential", "Spiky": "laplace"}


def lesson() -> None:
    common.begin("Which way does the arrow point?")
    shape = common.option("Shape of the noise", "shape", _SHAPES, "Uniform, exponential or Laplace.")
    tip = "At 1 the cause and the noise are both bell-shaped."
    gaussian = common.slider("Slide it to Gaussian", "gaussian", 0.0, 1.0, 0.0, 0.05, tip)
    rows = common.slider("Rows", "rows", 100, 3000, 1500, 100, "More rows show fainter patterns.")
    result = common.simulate(both_ways, shape, gaussian, rows, common.seed())
    alts = ["The data, with both regression lines", "Residuals of y on x", "Residuals of x on y"]
    common.present(result, direction_figures, alts=alts)
    common.follow_up(
        [
            "Cover all but a thin upright strip of each residual plot. In which does it matter where "
            "the strip is?",
            "Slide the noise to Gaussian, and watch the two plots become alike. Do the correlations "
            "ever change?",
            "Stop where the test just fails, then add rows.",
        ],
        r"""
The truth is $y = b x + e$, with $x$ and $e$ independent and $b = 0.7$. Least squares always leaves a
residual that is uncorrelated with its input. Forwards, that residual is $e$. Backwards, with variances of
1,

$$
y = b\, x + e, \qquad r = x - b y = (1 - b^2)\, x - b\, e .
$$

Both are mixtures of the same $x$ and $e$. The Darmois-Skitovich theorem says that if two such mixtures are
independent, every source that they share is Gaussian. So unless $x$ and $e$ are both Gaussian, $r$ depends
on $y$. DirectLiNGAM finds the first cause in this way, removes it, and repeats.

The p-values come from the test of independence that Find causes uses in its checks.
""",
    )
    common.send("x causes y", result.table, "causes", "Find causes")
