"""The counterfactual where the event touched every series: a forecast from before it."""

import numpy as np
import pandas as pd

from ...runtime.parallel import spread
from ...runtime.progress import Progress, silent
from ...stats.scales import LogScale
from ..forecast.analysis import forecast
from ..forecast.inputs import FEWEST_STEPS
from .placebos import Counterfactual, earlier_windows, placebo_misses

_WINDOWS = 8


def from_own_past(
    treated: pd.Series, start: int, holidays: str | None, progress: Progress = silent
) -> Counterfactual:
    """The placebos are the same forecast from earlier dates."""
    horizon = len(treated) - start
    windows = [each for each in earlier_windows(start, horizon, _WINDOWS) if each.start >= FEWEST_STEPS]
    stretches = [slice(start, len(treated)), *windows]
    paths = spread(
        _forecast, stretches, treated, holidays, progress=progress, message="Forecasting from earlier dates"
    )
    values = treated.to_numpy(float)[:, None]
    scale = LogScale.shifted(values[:start], bool(values[:start].min() >= 0))
    noise, earlier, later, single = placebo_misses(values, paths, windows, scale)
    expected = np.r_[np.full(start, np.nan), paths[0][:, 0]]
    nothing = np.zeros(0)
    return Counterfactual(expected, scale, noise, windows, earlier, later, single, horizon, nothing, nothing)


def _forecast(stretch: slice, treated: pd.Series, holidays: str | None) -> np.ndarray:
    history = treated.iloc[: stretch.start].to_frame()
    return forecast(history, stretch.stop - stretch.start, holidays=holidays).mean.to_numpy()
