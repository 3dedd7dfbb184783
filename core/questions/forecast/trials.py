"""How the forecast did in the past windows that sized its bands. They also served tuning: see `backtest`."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...stats.folds import outcomes
from ...stats.series import average, relative_error
from ...tables.time.panels.panel import Panel
from .engine.running import Run, baseline_trials


@dataclass(frozen=True, eq=False)
class Trials:
    """Each error is ND: the sum of the absolute errors over the sum of the absolute values."""

    windows: int
    error: float
    baseline: str
    """The better in the same windows of seasonal_naive and naive."""
    baseline_error: float
    by_series: pd.Series


def measure_trials(panel: Panel, done: Run) -> Trials:
    values = panel.values
    actual = outcomes(values, done.origins, len(done.mean))
    errors = done.trials - actual
    seen = np.where(np.isnan(errors), np.nan, actual)
    rivals = {
        name: float(relative_error(each - seen, seen)) for name, each in baseline_trials(values, done).items()
    }
    baseline = "seasonal_naive" if rivals["seasonal_naive"] < rivals["naive"] else "naive"
    return Trials(
        windows=len(done.origins),
        error=float(relative_error(errors, seen)),
        baseline=baseline,
        baseline_error=rivals[baseline],
        by_series=pd.Series(relative_error(errors, seen, (0, 1)), panel.frame.columns),
    )


def errors_of_sum(values: np.ndarray, done: Run, members: np.ndarray) -> tuple[float, float]:
    """For the sum of some series: the error of single periods, and that of a whole horizon's average."""
    actual = outcomes(values[:, members], done.origins, len(done.mean))
    errors = done.trials[..., members] - actual
    known = ~np.isnan(errors).all(axis=2)
    sums = np.where(known, np.nansum(np.where(np.isnan(errors), np.nan, actual), axis=2), np.nan)
    misses = np.where(known, np.nansum(errors, axis=2), np.nan)
    counts = known.sum(axis=1)
    long = 2 * counts >= counts.max(initial=0)
    of_average = relative_error(average(misses[long], 1), average(sums[long], 1))
    return float(relative_error(misses, sums)), float(of_average)
