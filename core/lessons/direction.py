"""Lesson 4: x causes y, and the residuals of the two regressions show it unless all is Gaussian."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ..charts import BLUE, RED, line
from ..questions.causes.simulation import NOISES
from ..stats.independence import independence_test
from .charts import board, cloud

WEIGHT = 0.7
LEVEL = 0.01
_OUTCOMES = {
    (False, True): "But only those of y on x are independent of it, so the arrow is x → y, as is true.",
    (False, False): "And neither shows any dependence, so the data cannot tell which way the arrow points.",
    (True, False): "By a 1-in-100 chance, those of the true direction look dependent, and mislead us.",
    (True, True): "Both look dependent: those of the true direction by a 1-in-100 chance.",
}

_RANGE = (-3.6, 3.6)


def noise(shape: str, gaussian: float, rows: int, rng: np.random.Generator) -> np.ndarray:
    """Noise of variance 1. Each value has slid the share `gaussian` of the way to its normal quantile."""
    values, normal = NOISES[shape](rng, rows), np.sort(rng.normal(size=rows))
    slid = (1 - gaussian) * values + gaussian * normal[values.argsort().argsort()]
    return (slid - slid.mean()) / slid.std()


@dataclass(frozen=True, eq=False)
class Regression:
    regressor: np.ndarray
    slope: float
    residuals: np.ndarray
    p_value: float
    """Small when the residuals depend on the regressor."""

    @property
    def correlation(self) -> float:
        return float(np.corrcoef(self.regressor, self.residuals)[0, 1])

    @property
    def dependent(self) -> bool:
        return self.p_value < LEVEL


def _regress(target: np.ndarray, regressor: np.ndarray) -> Regression:
    slope = float(target @ regressor / (regressor @ regressor))
    residuals = target - slope * regressor
    return Regression(
        regressor, slope, residuals, independence_test(regressor, residuals, fitted=True).p_value
    )


@dataclass(frozen=True, eq=False)
class BothWays:
    table: pd.DataFrame
    forward: Regression
    backward: Regression

    @property
    def summary(self) -> str:
        outcome = _OUTCOMES[self.forward.dependent, self.backward.dependent]
        return f"In both directions the residuals are uncorrelated with the input. {outcome}"


def both_ways(shape: str, gaussian: float, rows: int, seed: int) -> BothWays:
    rng = np.random.default_rng(seed)
    x, error = noise(shape, gaussian, rows, rng), noise(shape, gaussian, rows, rng)
    y = WEIGHT * x + np.sqrt(1 - WEIGHT**2) * error
    return BothWays(pd.DataFrame({"x": x, "y": y}), _regress(y, x), _regress(x, y))


def _residuals(fit: Regression, regressor: str, target: str, colour: str) -> go.Figure:
    chance = "p < 0.001" if fit.p_value < 0.001 else f"p = {fit.p_value:.3f}"
    verdict = "Dependent" if fit.dependent else "No dependence seen"
    title = f"Suppose {regressor} → {target}<br>{verdict}<br>{chance}, correlation {abs(fit.correlation):.2f}"
    points = cloud(fit.regressor, fit.residuals, "", colour)
    return board(
        [points],
        (regressor, _RANGE),
        (f"Residual of {target}", (-3, 3)),
        title,
        height=380,
        margin={"t": 100},
    )


def direction_figures(result: BothWays) -> list[go.Figure]:
    ends = np.array(_RANGE)
    traces = [
        cloud(result.table["x"], result.table["y"]),
        line(ends, result.forward.slope * ends, "y on x", BLUE),
        line(result.backward.slope * ends, ends, "x on y", RED, dash="dash"),
    ]
    return [
        board(traces, ("x", _RANGE), ("y", _RANGE), height=380, margin={"t": 100}),
        _residuals(result.forward, "x", "y", BLUE),
        _residuals(result.backward, "y", "x", RED),
    ]
