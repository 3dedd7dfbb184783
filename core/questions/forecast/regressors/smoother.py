"""A moving level and season: what any method would have known without being told of the effects.

This is additive exponential smoothing, which is linear in its input. So its errors on y - Xb are its errors
on y less its errors on X times b, and regressing the one on the other estimates b with the level left free to
wander: generalised least squares in the innovations form of a state space model.
"""

from dataclasses import dataclass, replace

import numpy as np
import scipy

from ....runtime.kernels import kernel

_RATES = (0.02, 0.05, 0.1, 0.2, 0.4, 0.8)
_SEASON_RATES = (0.08, 0.3, 0.8)
_HUBER = 1.8
"""Errors beyond so many usual deviations count for less."""
_JUMP = 5.0
_LASTING = 7
"""A jump is of so many usual deviations, in the median of so many steps."""
RESTART = -1.0
"""In place of a weight: the level becomes this period's, whose error says nothing."""
_NORMAL_75 = 1.15
"""Three quarters of a normal variable lie within so many standard deviations."""
_LEAST_DEVIATION = 1e-4


@dataclass(frozen=True)
class Smoother:
    season: int
    rate: float = 0.1
    """The share of each error that the level takes up."""
    season_rate: float = _SEASON_RATES[0]

    def errors(self, columns: np.ndarray, weights: np.ndarray, horizon: int = 1) -> np.ndarray:
        """Each column less its forecast, made afresh every `horizon` steps. A weight of 0 is a gap."""
        table = np.ascontiguousarray(columns).reshape(len(columns), -1)
        errors = _errors(table, weights, self.season, self.rate, self.season_rate, horizon)
        return errors.reshape(columns.shape)

    def certainty(self, seen: np.ndarray, *, in_gaps: bool = False) -> np.ndarray:
        """The precision of each error, beside the last ones'. It is 0 until a phase has been seen."""
        padded = np.append(seen, np.zeros(-len(seen) % self.season, bool)).reshape(-1, self.season)
        earlier = (np.cumsum(padded, axis=0) - padded).ravel()[: len(seen)]
        return (seen | in_gaps) * earlier / (earlier + 1)

    def robust_weights(self, values: np.ndarray, seen: np.ndarray, *, restarting: bool = False) -> np.ndarray:
        """Weights that keep odd values from pulling the level, or the effects.

        With `restarting`, the level starts afresh at each jump that lasts, such as a closure's two ends.
        """
        weights = seen.astype(float)
        judged = self.certainty(seen) > 0
        jumps = np.zeros(len(seen), bool)
        for turn in range(2 + restarting if judged.any() else 0):
            errors = self.errors(values, weights) * judged
            usual = deviation(errors[judged])
            if restarting and turn == 1:
                lasting = scipy.ndimage.median_filter(errors[judged], _LASTING, mode="nearest")
                jumps[judged] = np.abs(np.diff(lasting, prepend=lasting[0])) > _JUMP * usual
            bound = _HUBER * usual
            weights = np.where(jumps, RESTART, seen * bound / np.maximum(np.abs(errors), bound))
        return weights

    def tuned(self, values: np.ndarray, seen: np.ndarray, horizon: int) -> "Smoother":
        """With the rates that best forecast `values` (steps x series) up to `horizon` steps ahead."""
        each = [
            (column, self.robust_weights(column, known, restarting=True), self.certainty(known))
            for column, known in zip(values.T, seen.T, strict=True)
        ]

        def cost(smoother: Smoother) -> float:
            misses = [
                sum(np.abs(smoother.errors(column, weights, lead)) @ certainty for lead in (1, horizon))
                for column, weights, certainty in each
            ]
            return float(np.log(np.add(misses, _LEAST_DEVIATION)).sum())

        best = min((replace(self, rate=rate) for rate in _RATES), key=cost)
        return min((replace(best, season_rate=rate) for rate in _SEASON_RATES), key=cost)


def deviation(errors: np.ndarray) -> float:
    """A standard deviation that a few wild errors do not move."""
    misses = np.abs(errors)
    place = 3 * len(misses) // 4
    return max(np.partition(misses, place)[place] / _NORMAL_75, misses.mean() / 2, _LEAST_DEVIATION)


@kernel(error_model="numpy")
def _errors(
    values: np.ndarray, weights: np.ndarray, season: int, rate: float, season_rate: float, horizon: int
) -> np.ndarray:
    steps, width = values.shape
    errors = np.zeros((steps, width))
    level = np.zeros(width)
    shape = np.zeros((season, width))
    visits = np.zeros(season)
    updates = 0.0
    for step in range(steps):
        if step == 0 or (steps - step) % horizon == 0:
            for ahead in range(step, step + (steps - step - 1) % horizon + 1):
                phase = ahead % season
                if visits[phase] > 0:
                    for column in range(width):
                        errors[ahead, column] = values[ahead, column] - level[column] - shape[phase, column]
        weight = weights[step]
        phase = step % season
        if weight == 0:
            continue
        # At first both are running means, so that neither needs a starting value.
        if visits[phase] == 0:
            level_gain, shape_gain = 0.0, 1.0
        elif weight == RESTART:
            updates = 0.0
            level_gain, shape_gain = 1.0, 0.0
        else:
            updates += weight
            level_gain = weight * max(rate, 1 / (updates + 1))
            shape_gain = weight * (1 - level_gain) * max(season_rate, 1 / (visits[phase] + 1)) * (season > 1)
        visits[phase] += max(weight, 0.0)
        for column in range(width):
            error = values[step, column] - level[column] - shape[phase, column]
            level[column] += level_gain * error
            shape[phase, column] += shape_gain * error
    return errors
