"""Lesson 6: many series made of a wave and a zigzag, with cells and the future hidden.

All three methods are TRMF's solver. A pattern's penalty is the sum of (x_t - sum_l w_l x_(t-l))^2: with w = 0
that is plain factorisation, with w = 1 at lag 1 it is the Laplacian of the chain of steps, and TRMF learns w.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ..charts import BLUE, GREEN, GREY, ORANGE, RED, dots, heatmap, line, shading
from ..methods.trmf.factorisation import Penalties, fit_trmf
from .charts import board

SERIES, STEPS, HORIZON = 20, 72, 12
NOISE = 0.2
LAGS = (1, 12)
PLAIN, SMOOTH, TRMF = "Plain factorisation", "Graph smoothing", "TRMF"
_CLEARLY = 0.8
"""A forecast that has found the patterns has at most this share of the others' error."""
_PENALTIES = Penalties(lambda_f=0.5, lambda_x=4.0, lambda_w=0.2)

_TIME = np.arange(1, STEPS + HORIZON + 1)


def monthly_table(seen: np.ndarray) -> pd.DataFrame:
    """The cells around a level of 100, where percentages of them mean something."""
    frame = pd.DataFrame(100 + 20 * seen, columns=[f"Series {k + 1}" for k in range(seen.shape[1])])
    frame.insert(0, "Month", pd.date_range("2019-01-01", periods=len(seen), freq="MS"))
    return frame


@dataclass(frozen=True, eq=False)
class Completed:
    """Arrays are steps x series, the future included."""

    truth: np.ndarray
    seen: np.ndarray
    """The truth with noise, and NaN where it is hidden."""
    estimates: Mapping[str, np.ndarray]

    def errors(self, method: str) -> tuple[float, float]:
        """The root mean square distance from the truth, in past months with no data and in the future."""
        squares, blank = (self.estimates[method] - self.truth) ** 2, np.isnan(self.seen[:STEPS]).all(axis=1)
        return float(squares[:STEPS][blank].mean() ** 0.5), float(squares[STEPS:].mean() ** 0.5)

    @property
    def table(self) -> pd.DataFrame:
        return monthly_table(self.seen[:STEPS])

    @property
    def summary(self) -> str:
        (plain, _), (smooth, _), (trmf, future) = (self.errors(each) for each in (PLAIN, SMOOTH, TRMF))
        rival = min(self.errors(PLAIN)[1], self.errors(SMOOTH)[1])
        misled = " From so few cells, TRMF has learned a wrong rhythm." if future > _CLEARLY * rival else ""
        return (
            f"In past months with no data, plain factorisation is off by {plain:.2f}, smoothing by "
            f"{smooth:.2f} and TRMF by {trmf:.2f}. In the future TRMF is off by {future:.2f}, and the "
            f"better of the others by {rival:.2f}.{misled}"
        )


def complete(hidden: float, zigzag: float, seed: int) -> Completed:
    """Hide the share `hidden` of the cells and, as a power cut would, one step in six altogether."""
    rng, time = np.random.default_rng(seed), np.arange(STEPS + HORIZON)
    patterns = np.c_[
        np.sin(2 * np.pi * time / 24), zigzag * (-1.0) ** time * (0.8 + 0.2 * np.cos(2 * np.pi * time / 12))
    ]
    truth = patterns @ (rng.uniform(0.5, 1.2, (2, SERIES)) * rng.choice([-1, 1], (2, SERIES)))
    seen = truth + rng.normal(0, NOISE, truth.shape)
    seen[rng.uniform(size=truth.shape) < hidden] = np.nan
    seen[rng.choice(np.arange(2, STEPS - 2), STEPS // 6, replace=False)] = seen[STEPS:] = np.nan
    fits = {
        PLAIN: fit_trmf(seen[:STEPS], 2, [1], _PENALTIES, weights=np.zeros((2, 1))),
        SMOOTH: fit_trmf(seen[:STEPS], 2, [1], _PENALTIES, weights=np.ones((2, 1))),
        TRMF: fit_trmf(seen[:STEPS], 2, LAGS, _PENALTIES, iterations=200),
    }
    return Completed(
        truth, seen, {name: np.vstack([fit.fitted(), fit.forecast(HORIZON)]) for name, fit in fits.items()}
    )


def patterns_figures(result: Completed, series: int) -> list[go.Figure]:
    """Each method on the latest steps of one series (counted from 1), then the whole table."""
    truth, seen, end = result.truth[:, series - 1], result.seen[:, series - 1], STEPS + HORIZON + 0.5
    blank = _TIME[:STEPS][np.isnan(result.seen[:STEPS]).all(axis=1)]
    unseen = [shading(STEPS + 0.5, end), *(shading(step - 0.5, step + 0.5) for step in blank)]
    panels = [
        board(
            [
                line(_TIME, truth, "", GREEN, 1.5, "dot"),
                line(_TIME, estimate[:, series - 1], "", BLUE, 2),
                dots(_TIME, seen, "", ORANGE, 7),
            ],
            ("Month", (STEPS - 18.5, end)),
            (f"Series {series}", (-2.5, 2.5)),
            method,
            height=290,
            shapes=unseen,
        )
        for method, estimate in result.estimates.items()
    ]
    cells = heatmap(
        result.seen.T, [[0, RED], [0.5, GREY], [1, BLUE]], x0=1, y0=1, zmin=-2, zmax=2, showscale=False
    )
    axes = ("Month", (0.5, end)), ("Series", (SERIES + 0.5, 0.5))
    table = board(
        [cells], *axes, "All that the methods see", height=190, shapes=[shading(STEPS + 0.5, end, "Future")]
    )
    return [*panels, table.update_yaxes(showgrid=False)]
