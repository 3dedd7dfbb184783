"""An autoregression for each series, shrunk towards one that is fitted to all of them together.

Every input is a mean of some earlier steps, measured from the recent level, so the forecast moves with the
level and needs no differencing. The inputs are the last few steps, the same point of earlier seasons, and
means over longer stretches.
"""

from functools import reduce

import numpy as np

from ...progress import Progress, Step
from ..arrays import average, blocks, cycles, interpolated, mostly_zero, ratio, repeated
from .profiles import rescaled
from .recursion import rolled, stabilised
from .task import Prediction, Task

_PRIOR_STEPS = 150
"""How many steps of its own a series needs before it counts as much as the pool."""


def autoregression(history: np.ndarray, task: Task, progress: Progress) -> Prediction:
    values, scale = rescaled(history, task.seasons)
    return Prediction(scale.restore(continued(values, task, progress)))


def continued(values: np.ndarray, task: Task, progress: Progress) -> np.ndarray:
    """The next steps of `values`, on their own scale."""
    steps, series = values.shape
    seen = ~np.isnan(values.T)
    filled = values
    if not seen.all():
        seasonal = np.zeros_like(values)
        for season in task.seasons:
            seasonal += np.nan_to_num(repeated(average(cycles(values - seasonal, season)), -steps, 0))
        filled = interpolated(values - seasonal) + seasonal
    filled = np.ascontiguousarray(filled.T)
    level, inputs = _inputs(steps, task.seasons)
    first = len(level)
    size = len(inputs) + 1
    grams = np.empty((series, size + 1, size + 1))
    usable = seen[:, first:] & seen[:, first - 1 : -1]
    emphasis = usable * np.sqrt(np.linspace(0.3, 1, steps - first))
    for block in blocks(series, 4 * size * steps):
        progress(Step(block.start / series, "Fitting autoregressions"))
        design = _design(filled[block], level, inputs) * emphasis[block, None]
        grams[block] = design @ design.transpose(0, 2, 1)
    coefficients = _shrunk(grams, usable.sum(axis=1))
    weights = level + coefficients[:, :-1] @ (inputs - level)
    lags = np.arange(1, first + 1)
    restless = ~mostly_zero(np.diff(values[-24:], axis=0))  # A rare sale or a rare change starts no drift.
    drive = np.repeat(coefficients[:, -1:] * restless[:, None], task.horizon, axis=1)
    return rolled(filled, stabilised(weights, lags, max(steps, task.horizon)), lags, drive).T


def _inputs(steps: int, seasons: tuple[int, ...]) -> tuple[np.ndarray, np.ndarray]:
    """The level and each input, as weights on lags 1, 2, ... A third of the steps are left to fit."""
    reach = max(1, 2 * steps // 3 - 1)
    seasons = tuple(season for season in seasons if season < reach)
    base = seasons[0] if seasons else min(reach, 4)
    groups = [range(lag, lag + 1) for lag in (1, 2, 3)] + [
        range(1, max(2, base // 2) + 1),
        range(1, 2 * base + 1),
    ]
    if not seasons:
        groups += [range(lag, lag + 1) for lag in (4, 5, 6)] + [range(1, 25)]
    for season in seasons:
        count = max(1, min(7 if season < seasons[-1] else 4, steps // 2 // season))
        whole = count * season
        groups += [range(season, season + 1), range(season + 1, season + 2), range(1, season + 1)]
        groups += [range(season + shift, whole + shift + 1, season) for shift in (-1, 0, 1, 2)]
        groups += [range(1, whole + 1), range(season + 1, season + base + 1)]
    groups = list(dict.fromkeys([range(1, base + 1), *(group for group in groups if group[-1] <= reach)]))
    weights = np.zeros((len(groups), max(group[-1] for group in groups)))
    for row, group in enumerate(groups):
        weights[row, np.array(group) - 1] = 1 / len(group)
    return weights[0], weights[1:]


def _design(rows: np.ndarray, level: np.ndarray, inputs: np.ndarray) -> np.ndarray:
    """Series x (the inputs, a constant, the value to predict) x steps."""
    first = len(level)
    steps = rows.shape[1]
    sums = np.hstack([np.zeros((len(rows), 1)), np.cumsum(rows, axis=1)])

    def mean(weights: np.ndarray) -> np.ndarray:
        lags = np.flatnonzero(weights) + 1
        if lags[-1] - lags[0] == len(lags) - 1:
            near, far = lags[0] - 1, lags[-1]
            return (sums[:, first - near : steps - near] - sums[:, first - far : steps - far]) / len(lags)
        return reduce(np.add, (rows[:, first - lag : steps - lag] for lag in lags)) / len(lags)

    base = mean(level)
    return np.stack(
        [*(mean(each) - base for each in inputs), np.ones_like(base), rows[:, first:] - base], axis=1
    )


def _shrunk(grams: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Each series' coefficients under a prior centred on the pooled ones. Noisy series count for less."""
    identity = np.eye(grams.shape[1] - 1)
    noise = ratio(grams[:, -1, -1], counts, 0.0) + 1e-9
    for _ in range(2):
        total = (grams / noise[:, None, None]).sum(axis=0)
        pooled = np.linalg.solve(total[:-1, :-1] + 5 * identity, total[:-1, -1])
        contrast = np.append(-pooled, 1)
        noise = ratio(grams @ contrast @ contrast + grams[:, -1, -1] / (counts + 1), counts, 0.0) + 1e-9
    prior = noise[:, None, None] * _PRIOR_STEPS * identity
    prior[:, -1, -1] = 30  # The constant's input is 1, not of the size of the noise.
    own = np.linalg.solve(grams[:, :-1, :-1] + prior, (grams @ contrast)[:, :-1, None])[..., 0]
    return pooled + own
