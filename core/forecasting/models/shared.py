"""TRMF as a method: alone, and with an autoregression for what is particular to each series."""

import numpy as np

from ...progress import Progress, part, silent
from .autoregression import continued
from .task import Factors, Prediction, Recipe, Task
from .trmf import Penalties, Trmf, fit_trmf


def fit_recipe(
    history: np.ndarray, recipe: Recipe, start: np.ndarray | None = None, progress: Progress = silent
) -> Trmf:
    """TRMF under a complete recipe, less any lags that an earlier, shorter history cannot hold."""
    assert recipe.rank and recipe.lags and recipe.lambda_f and recipe.lambda_x and recipe.lambda_w
    lags = [lag for lag in recipe.lags if lag < len(history) - 1] or [1]
    penalties = Penalties(recipe.lambda_f, recipe.lambda_x, recipe.lambda_w)
    iterations = 6 if start is None else 2
    return fit_trmf(
        history, recipe.rank, lags, penalties, iterations=iterations, start=start, progress=progress
    )


def trmf(history: np.ndarray, task: Task, progress: Progress) -> Prediction:
    model = fit_recipe(history, task.recipe, progress=progress)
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
    own = (history - factors.centre - factors.patterns[: len(history)] @ factors.loadings.T) / scale
    return Prediction(shared.mean + scale * continued(own, task, part(progress, 0.5, 1)), factors)
