"""Exponential smoothing with a damped trend and up to two changing seasons (Holt, Winters; Taylor 2003).

Each series is run under a whole grid of smoothing rates at once. The forecasts are averaged, with most weight
on the rates that would have forecast this series, and the table as a whole, best within the task's reach.
"""

import itertools

import numpy as np

from ..runtime.kernels import kernel
from ..runtime.progress import Progress, Step
from ..stats.arrays import blocks
from ..stats.scales import box_cox
from ..stats.series import average, interpolated, mostly_zero, value_counts
from .forecaster import Prediction, Task
from .profiles import seasonal_part

_LEVEL_RATES = (0.005, 0.03, 0.08, 0.16, 0.3, 0.5, 0.75, 1.0)
_TRENDS = ((0.0, 0.0), (0.0, 0.5), (0.0, 1.0), (0.1, 0.0))
"""The slope's rate as a share of the level's, and how much of the long-run drift is kept."""
_DAMPING = 0.95


def exponential_smoothing(history: np.ndarray, task: Task, progress: Progress) -> Prediction:
    values, scale = box_cox(history, task.seasons)
    steps = len(values)
    horizon = task.horizon
    seasonal = seasonal_part(values, task.seasons, horizon)
    rest = values - seasonal[:steps]
    short, long = (*task.seasons, 1, 1)[:2]
    season_rates = itertools.product((0, 0.12, 0.35) if short > 1 else (0,), (0, 0.25) if long > 1 else (0,))
    grid = np.array(
        [
            (alpha, alpha * beta, drift, (1 - alpha) * first, (1 - alpha) * second)
            for alpha, (beta, drift), (first, second) in itertools.product(
                _LEVEL_RATES, _TRENDS, season_rates
            )
        ],
        dtype=np.float32,
    ).T.copy()
    # Each step is scored on one lead time; multiples of the golden ratio visit them all evenly.
    leads = 1 + (np.arange(steps) * 0.6180339887 % 1 * min(task.reach, max(1, steps // 4))).astype(np.int64)
    start = average(interpolated(rest)[: max(3, min(short, steps // 4))])
    rows = np.ascontiguousarray(rest.T, dtype=np.float32)
    counts = value_counts(rest) / leads.mean() ** 0.5
    mean = np.empty((horizon, len(rows)))
    sparse = mostly_zero(history[-24:])
    for block in blocks(len(rows), horizon * grid.shape[1]):
        progress(Step(block.start / len(rows), "Smoothing"))
        paths, losses = _smooth(rows[block], start[block], grid, short, long, leads, horizon)
        losses[sparse[block, None] & (grid[1] + grid[2] > 0)] = np.inf  # A rare sale starts no trend.
        mean[:, block] = (paths @ _weights(losses, counts[block])[..., None])[..., 0].T
    return Prediction(scale.inverse(mean + seasonal[steps:]))


def recent_smoothing(history: np.ndarray, task: Task, progress: Progress) -> Prediction:
    """On the latest third alone. Blending windows of several lengths guards against slow change."""
    steps = max(len(history) // 3, 20, 3 * max(task.seasons, default=0))
    recent = history[-steps:]
    # A series with too little in that stretch keeps its latest values.
    thin = value_counts(recent) < min(len(recent), 20) // 2
    return exponential_smoothing(np.where(thin, interpolated(history)[-steps:], recent), task, progress)


def _weights(losses: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Each series' posterior over the grid, under a prior that is learnt from all the series by EM."""
    misfit = np.log(losses + 1e-6)
    likelihood = np.exp(counts[:, None] / 2 * (misfit.min(axis=1, keepdims=True) - misfit))
    weights = likelihood / likelihood.sum(axis=1, keepdims=True)
    for _ in range(10):
        weights = likelihood * (weights.sum(axis=0) + 10 / losses.shape[1])
        weights /= weights.sum(axis=1, keepdims=True)
    return weights


@kernel(inline="always")
def _drifts(y: np.ndarray) -> np.ndarray:
    """At each step, the slope of a line through the steps so far, the recent ones counting most."""
    slopes = np.zeros(len(y), np.float32)
    total = sum_t = sum_y = sum_tt = sum_ty = 0.0
    for step in range(len(y)):
        if not np.isnan(y[step]):
            weight = step + 1.0
            total += weight
            sum_t, sum_tt = sum_t + weight * step, sum_tt + weight * step * step
            sum_y, sum_ty = sum_y + weight * y[step], sum_ty + weight * step * y[step]
            # A line through a few steps is shrunk.
            slopes[step] = (total * sum_ty - sum_t * sum_y) / max(total * sum_tt - sum_t**2, 12 * total**2)
    return slopes


@kernel(fastmath={"contract", "reassoc"}, error_model="numpy")
def _smooth(
    rows: np.ndarray,
    starts: np.ndarray,
    grid: np.ndarray,
    short: int,
    long: int,
    leads: np.ndarray,
    horizon: int,
) -> tuple[np.ndarray, np.ndarray]:
    """Forecasts (series x horizon x grid) and past absolute errors. The inner loops run along the grid."""
    alpha, beta, keep, gamma, delta = grid[0], grid[1], grid[2], grid[3], grid[4]
    steps = rows.shape[1]
    size = len(alpha)
    damping = np.float32(_DAMPING)
    damped_sums = np.empty(steps, np.float32)
    for step in range(steps):
        damped_sums[step] = (1 - _DAMPING ** leads[step]) / (1 - _DAMPING)
    paths = np.empty((len(rows), horizon, size), np.float32)
    losses = np.empty((len(rows), size), np.float32)
    for series in range(len(rows)):
        y = rows[series]
        drifts = _drifts(y)
        drift = np.float32(0)
        # Arrays of their own, since the compiler cannot tell that the rows of one do not overlap.
        level, slope = np.zeros(size, np.float32), np.zeros(size, np.float32)
        error, loss = np.zeros(size, np.float32), np.zeros(size, np.float32)
        square, product = np.zeros(size, np.float32), np.zeros(size, np.float32)
        first, second = np.zeros((short, size), np.float32), np.zeros((long, size), np.float32)
        seen = 0
        for step in range(steps):
            value = y[step]
            if np.isnan(value):
                for k in range(size):
                    level[k] += slope[k] + keep[k] * drift
                    slope[k] *= damping
                    error[k] = 0
                continue
            if not seen:
                for k in range(size):
                    level[k] = starts[series]
            seen += 1
            # A slow level is the mean so far, or it would keep a start that lay low by chance.
            least = np.float32(1 / (seen + max(3, short)))
            i, j = step % short, step % long
            for k in range(size):
                expected = level[k] + slope[k] + keep[k] * drift
                miss = value - expected - first[i, k] - second[j, k]
                square[k] += miss * miss
                product[k] += miss * error[k]
                error[k] = miss
                level[k] = expected + max(alpha[k], least) * miss
                slope[k] = damping * slope[k] + beta[k] * miss
                first[i, k] += gamma[k] * miss
                second[j, k] += delta[k] * miss
            later = step + leads[step]
            drift = drifts[step]
            if later < steps and not np.isnan(y[later]):
                value, damped_steps, climb = y[later], damped_sums[step], np.float32(leads[step] * drift)
                i, j = later % short, later % long
                weight = np.float32(step / steps)
                for k in range(size):
                    guess = level[k] + damped_steps * slope[k] + climb * keep[k] + first[i, k] + second[j, k]
                    loss[k] += weight * abs(value - guess)
        for k in range(size):
            losses[series, k] = loss[k]
        for ahead in range(horizon):
            i, j = (steps + ahead) % short, (steps + ahead) % long
            for k in range(size):
                level[k] += slope[k] + keep[k] * drift
                slope[k] *= damping
                error[k] *= max(product[k], 0) / (square[k] + 1e-12)
                paths[series, ahead, k] = level[k] + first[i, k] + second[j, k] + error[k]
    return paths, losses
