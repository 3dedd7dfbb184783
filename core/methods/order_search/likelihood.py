"""How well a column's causes explain it: the negative log-likelihood per row, for each kind of column.

For a number that is the entropy of its residuals, whatever their shape, so that non-Gaussian noise and
curves both tell a direction. For levels it is the log loss of a logistic model.
"""

import numpy as np

from ..lingam.entropy import compiled
from .design import Design, EffectForm

_BINS = 32
_GAUSSIAN = 0.5 * np.log(2 * np.pi * np.e)
_NEWTON_STEPS = 6
_SETTLED = 1.0
"""Newton's method stops when it expects to gain less log-likelihood than this."""
LEVEL_RIDGE = 0.01
"""Keeps the score finite where one column's level settles another's."""


def loss(design: Design, response: EffectForm, features: np.ndarray) -> float:
    coefficients, left = design.solve(features, response.outputs)
    fitted = design.data[features].T @ coefficients
    if response.levels is not None:
        return _log_loss(response, fitted, left)
    stretch = 0.0 if response.log_slopes is None else response.log_slopes.mean()
    if response.blur is None:
        return 0.5 * np.log(max(left[0, 0], 1e-12)) + _GAUSSIAN - stretch
    residuals = design.data[response.outputs[0]] - fitted[:, 0] + response.blur
    return histogram_entropy(residuals) - stretch


@compiled
def histogram_entropy(values: np.ndarray) -> float:
    """From a histogram of u / (1 + |u|), whose bins widen in the tails. Each value is shared by two bins."""
    centre = 0.0
    for value in values:
        centre += value / len(values)
    scale = 1e-12
    for value in values:
        scale += 2 * abs(value - centre) / len(values)
    shares = np.zeros(_BINS + 1)
    for value in values:
        u = (value - centre) / scale
        place = min(max((u / (1 + abs(u)) + 1) * _BINS / 2 - 0.5, 0.0), _BINS - 1.0)
        below = int(place)
        shares[below] += below + 1 - place
        shares[below + 1] += place - below
    entropy = np.log(scale)
    for index in range(_BINS):
        share = shares[index] / len(values)
        width = 2 / _BINS / (1 - abs((index + 0.5) * 2 / _BINS - 1)) ** 2
        if share > 0:
            entropy -= share * np.log(share / width)
    return entropy


def _log_loss(response: EffectForm, fitted: np.ndarray, left: np.ndarray) -> float:
    """Linear discriminant analysis gives each level's logit from the least-squares fit (Hastie et al. 1994).

    Newton's method then tunes only their common scale and the intercepts: far less work than a full fit.
    """
    values, shares, levels = response.level_values, response.log_shares, response.levels
    assert values is not None and shares is not None and levels is not None
    pulls = values @ np.linalg.inv(left + LEVEL_RIDGE * np.eye(len(left)))
    scores = fitted @ pulls.T
    intercepts = -0.5 * np.einsum("ko,ko->k", pulls - values, values)
    parameters = np.append(intercepts, 1.0)
    best = np.inf
    step = np.zeros(len(parameters))
    for _ in range(_NEWTON_STEPS):
        total, gradient, hessian = _softmax_terms(scores, shares, levels, parameters)
        if total > best:
            step /= 2
            parameters += step
            continue
        best = total
        step = np.linalg.solve(hessian, gradient)
        if (expected := gradient @ step / 2) < _SETTLED:
            return (total - expected) / len(levels)
        parameters -= step
    return best / len(levels)


@compiled
def _softmax_terms(
    scores: np.ndarray, log_shares: np.ndarray, levels: np.ndarray, parameters: np.ndarray
) -> tuple[float, np.ndarray, np.ndarray]:
    """The log loss of logits = log_shares + intercepts + scale * scores, with its two derivatives."""
    rows, count = scores.shape
    total = 0.0
    gradient = np.zeros(count + 1)
    hessian = np.zeros((count + 1, count + 1))
    chances = np.empty(count)
    norms = 1.0
    for row in range(rows):
        highest = -np.inf
        for k in range(count):
            chances[k] = log_shares[row, k] + parameters[k] + parameters[count] * scores[row, k]
            highest = max(highest, chances[k])
        total -= chances[levels[row]] - highest
        norm = 0.0
        mean_score = 0.0
        for k in range(count):
            chances[k] = np.exp(chances[k] - highest) if chances[k] < highest else 1.0
            norm += chances[k]
        norms *= norm  # One log serves many rows.
        if norms > 1e200 or row == rows - 1:
            total += np.log(norms)
            norms = 1.0
        for k in range(count):
            chances[k] *= 1 / norm
            mean_score += chances[k] * scores[row, k]
        gradient[levels[row]] -= 1
        gradient[count] += mean_score - scores[row, levels[row]]
        for k in range(count):
            gap = scores[row, k] - mean_score
            gradient[k] += chances[k]
            hessian[k, k] += chances[k]
            hessian[k, count] += chances[k] * gap
            hessian[count, count] += chances[k] * gap * gap
            for other in range(k + 1):
                hessian[other, k] -= chances[k] * chances[other]
    for k in range(count + 1):
        hessian[k, :k] = hessian[:k, k]
        hessian[k, k] += 1e-3  # The intercepts can all shift together.
    return total, gradient, hessian
