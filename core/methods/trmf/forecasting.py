"""TRMF as a method: alone, and with an autoregression for what is particular to each series."""

import numpy as np

from ...runtime.progress import Progress, part, silent
from ..autoregression import continued
from ..forecaster import Factors, Prediction, Task, TrmfSettings
from .factorisation import Penalties, Trmf, fit_trmf


def fit_with(
    history: np.ndarray, settings: TrmfSettings, start: np.ndarray | None = None, progress: Progress = silent
) -> Trmf:
    """TRMF under complete settings, less any lags that an earlier, shorter history cannot hold."""
    assert settings.rank and settings.lags and settings.lambda_f and settings.lambda_x and settings.lambda_w
    lags = [lag for lag in settings.lags if lag < len(history) - 1] or [1]
    penalties = Penalties(settings.lambda_f, settings.lambda_x, settings.lambda_w)
    iterations = 6 if start is None else 2
    return fit_trmf(
        history, settings.rank, lags, penalties, iterations=iterations, start=start, progress=progress
    )


def trmf(history: np.ndarray, task: Task, progress: Progress) -> Prediction:
    model = fit_with(history, task.trmf, progress=progress)
    future = model.future_patterns(task.horizon)
    factors = Factors(
        np.vstack([model.patterns, future]),
        model.loadings * model.scale[:, None],
        model.centre,
        tuple(model.lags.tolist()),
        model.stable_weights(),
    )
    return Prediction(model.values(future), factors)


def shared_and_own(history: np.ndarray, task: Task, progress: Progress) -> Prediction:
    shared = trmf(history, task, part(progress, 0, 0.5))
    factors = shared.factors
    assert factors is not None
    scale = np.fmax.reduce(history) - np.fmin.reduce(history)
    scale[scale == 0] = 1
    own = (history - factors.centre - factors.patterns[: len(history)] @ factors.loadings.T) / scale
    return Prediction(shared.mean + scale * continued(own, task, part(progress, 0.5, 1)), factors)
