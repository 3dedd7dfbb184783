"""An autoregression for each series, shrunk towards one that is fitted to all of them together.

Every input is a mean of some earlier steps, measured from the recent level, so the forecast moves with the
level and needs no differencing. The inputs are the last few steps, the same point of earlier seasons, and
means over longer stretches.
"""

import numpy as np

from ..runtime.kernels import kernel
from ..runtime.progress import Progress, Step
from ..stats.arrays import blocks, ratio
from ..stats.scales import box_cox
from ..stats.series import average, cycles, interpolated, mostly_zero, repeated
from .forecaster import Prediction, Task
from .recursion import rolled, stabilised

_PRIOR_STEPS = 150
"""How many steps of its own a series needs before it counts as much as the pool."""


def autoregression(history: np.ndarray, task: Task, progress: Progress) -> Prediction:
    values, scale = box_cox(history, task.seasons)
    return Prediction(scale.inverse(continued(values, task, progress)))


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
    groups = _groups(steps, task.seasons)
    first = groups[:, 1].max()
    means = np.zeros((len(groups), first))
    for mean, (near, far, stride) in zip(means, groups, strict=True):
        mean[near - 1 : far : stride] = 1 / ((far - near) // stride + 1)
    level, inputs = means[0], means[1:]
    grams = np.empty((series, len(groups) + 1, len(groups) + 1))
    usable = seen[:, first:] & seen[:, first - 1 : -1]
    emphasis = np.ascontiguousarray(usable) * np.sqrt(np.linspace(0.3, 1, steps - first))
    for block in blocks(series, steps):
        progress(Step(block.start / series, "Fitting autoregressions"))
        _fill_grams(grams[block], filled[block], emphasis[block], groups)
    coefficients = _shrunk(grams, usable.sum(axis=1))
    weights = level + coefficients[:, :-1] @ (inputs - level)
    lags = np.arange(1, first + 1)
    drifting = ~mostly_zero(np.diff(values[-24:], axis=0))  # A rare sale or a rare change starts no drift.
    drive = np.repeat(coefficients[:, -1:] * drifting[:, None], task.horizon, axis=1)
    return rolled(filled, stabilised(weights, lags, steps), lags, drive).T


def _groups(steps: int, seasons: tuple[int, ...]) -> np.ndarray:
    """The nearest lag, the farthest and the stride of the level, and then of each input.

    A third of the steps are left to fit.
    """
    longest_lag = max(1, 2 * steps // 3 - 1)
    seasons = tuple(season for season in seasons if season < longest_lag)
    base = seasons[0] if seasons else min(longest_lag, 4)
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
    groups = list(
        dict.fromkeys([range(1, base + 1), *(group for group in groups if group[-1] <= longest_lag)])
    )
    return np.array([(group[0], group[-1], group.step) for group in groups])


@kernel(fastmath=True, error_model="numpy")
def _fill_grams(grams: np.ndarray, rows: np.ndarray, emphasis: np.ndarray, groups: np.ndarray) -> None:
    """For each series, the products of its inputs, a constant and the value to predict."""
    count, (series, length) = len(groups), emphasis.shape
    first = rows.shape[1] - length
    sums = np.zeros(rows.shape[1] + 1)
    level = np.empty(length)
    design = np.empty((count + 1, length))
    for each in range(series):
        row, weight = rows[each], emphasis[each]
        for step in range(len(row)):
            sums[step + 1] = sums[step] + row[step]
        for group in range(count):
            near, far, stride = groups[group]
            mean = design[group - 1] if group else level
            share = 1 / ((far - near) // stride + 1)
            if stride == 1:
                later, earlier = sums[first - near + 1 :], sums[first - far :]
                for step in range(length):
                    mean[step] = share * (later[step] - earlier[step])
            else:
                for step in range(length):
                    mean[step] = 0.0
                for lag in range(near, far + 1, stride):
                    earlier = row[first - lag :]
                    for step in range(length):
                        mean[step] += share * earlier[step]
            for step in range(length if group else 0):
                mean[step] = (mean[step] - level[step]) * weight[step]
        target = row[first:]
        for step in range(length):
            design[count - 1, step] = weight[step]
            design[count, step] = (target[step] - level[step]) * weight[step]
        np.dot(design, design.T, grams[each])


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
