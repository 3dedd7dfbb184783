"""Choosing each variable's parents among its predecessors. The correlation matrix is all that this needs."""

import numpy as np

from .entropy import compiled

_TINY = 1e-13
SPARSITY = 1.5
"""What a parent costs in grow-shrink, as a multiple of BIC's log(n) / 2."""


@compiled
def _block(correlation: np.ndarray, members: np.ndarray, size: int) -> np.ndarray:
    block = np.empty((size, size))
    for i in range(size):
        for j in range(size):
            block[i, j] = correlation[members[i], members[j]]
    return block


@compiled
def _sweep(matrix: np.ndarray, k: int) -> None:
    """Goodnight's (1979) sweep: take variable k into the regressors or, if it is among them, out.

    For regressors A, the matrix then holds -inv(C_AA), the coefficients of the others on A, and what is
    left of the others' covariance.
    """
    pivot, row = matrix[k, k], matrix[k].copy()
    for i in range(len(row)):
        factor, target = row[i] / pivot, matrix[i]
        for j in range(len(row)):
            target[j] -= factor * row[j]
    for i in range(len(row)):
        matrix[i, k] = matrix[k, i] = row[i] / abs(pivot)
    matrix[k, k] = -1 / pivot


@compiled
def adaptive_lasso(
    correlation: np.ndarray, rows: int, target: int, allowed: np.ndarray, required: np.ndarray
) -> np.ndarray:
    """Zou's (2006) lasso with penalties 1/|OLS|, at the knot of its path with the best BIC, then refitted."""
    members, size = np.empty(len(allowed) + 1, np.int64), 0
    for j in range(len(allowed)):
        if allowed[j]:
            members[size] = j
            size += 1
    members[size] = target
    full, matrix = _block(correlation, members, size + 1), _block(correlation, members, size + 1)
    penalty, sign, active = np.zeros(size), np.zeros(size), np.zeros(size, np.bool_)
    for j in range(size):
        if full[j, j] > _TINY:
            _sweep(full, j)
        if required[members[j]] and matrix[j, j] > _TINY:
            _sweep(matrix, j)
            active[j] = True
    for j in range(size):
        penalty[j] = 1 / max(abs(full[j, size]), _TINY)
    least = max(full[size, size], _TINY)
    noise = least / max(1, rows - size - 1)

    weights, best, level, chosen = np.zeros(len(allowed)), np.inf, np.inf, 0
    for _ in range(4 * size + 1):
        # Between knots, coefficients (active) and correlations (others) are matrix[j, -1] + level * slope.
        knot, turning, new_sign, shrinkage = 0.0, -1, 0.0, 0.0
        for j in range(size):
            slope = 0.0
            for k in range(size):
                slope += matrix[j, k] * penalty[k] * sign[k]
            shrinkage -= slope * penalty[j] * sign[j]
            if required[members[j]] or (not active[j] and matrix[j, j] <= _TINY):
                continue
            side = 0.0 if active[j] else 1.0 if matrix[j, size] > 0 else -1.0
            at = matrix[j, size] / (side * penalty[j] - slope)
            if knot < at < level * (1 - 1e-9):
                knot, turning, new_sign = at, j, side
        error, level = matrix[size, size] + knot * knot * shrinkage, knot
        if turning >= 0 and new_sign == 0:
            _sweep(matrix, turning)
            active[turning], sign[turning], chosen = False, 0.0, chosen - 1
        bic = error / noise + chosen * np.log(rows)
        if bic < best:
            best = bic
            for j in range(size):
                weights[members[j]] = matrix[j, size] if active[j] else 0.0
        if turning < 0 or least / noise + (chosen - 2) * np.log(rows) > best:
            break
        if new_sign != 0:
            _sweep(matrix, turning)
            active[turning], sign[turning], chosen = True, new_sign, chosen + 1
    return weights


@compiled
def grow_shrink(
    correlation: np.ndarray, rows: int, target: int, allowed: np.ndarray, required: np.ndarray
) -> np.ndarray:
    """Add the best parent while one pays its cost, then drop the worst while one does not."""
    count = len(allowed)
    ratio = np.exp(SPARSITY * np.log(rows) / rows)  # A parent must divide the variance by this much.
    members, size = np.empty(count + 1, np.int64), 0
    cross, left, factor = correlation[target].copy(), np.ones(count), np.empty((count, count))
    while True:
        best, gain = -1, max(left[target] * (1 - 1 / ratio), _TINY) if 2 * size < rows else np.inf
        for j in range(count):
            if allowed[j] and left[j] > _TINY:
                if required[j]:
                    best = j
                    break
                if cross[j] ** 2 > gain * left[j]:
                    best, gain = j, cross[j] ** 2 / left[j]
        if best < 0:
            break
        row, scale = factor[size], 1 / np.sqrt(left[best])  # The next row of a Cholesky factor.
        for j in range(count):
            row[j] = correlation[best, j] * scale
        for k in range(size):
            earlier, share = factor[k], factor[k, best] * scale
            for j in range(count):
                row[j] -= share * earlier[j]
        share = row[target]
        for j in range(count):
            left[j] -= row[j] ** 2
            cross[j] -= share * row[j]
        left[best], members[size] = 0.0, best
        size += 1

    members[size] = target
    matrix = _block(correlation, members, size + 1)
    for k in range(size):
        _sweep(matrix, k)
    while True:
        worst, loss = -1, matrix[size, size] * (ratio - 1)
        for k in range(size):
            if matrix[k, k] < 0 and not required[members[k]] and matrix[k, size] ** 2 < -loss * matrix[k, k]:
                worst, loss = k, -(matrix[k, size] ** 2) / matrix[k, k]
        if worst < 0:
            break
        _sweep(matrix, worst)
    weights = np.zeros(count)
    for k in range(size):
        if matrix[k, k] < 0:
            weights[members[k]] = matrix[k, size]
    return weights


@compiled
def _prune(
    correlation: np.ndarray, rows: int, candidates: np.ndarray, required: np.ndarray, lasso: bool
) -> np.ndarray:
    weights = np.zeros(correlation.shape)
    for target in range(len(weights)):
        if lasso:
            found = adaptive_lasso(correlation, rows, target, candidates[target], required[target])
        else:
            found = grow_shrink(correlation, rows, target, candidates[target], required[target])
        for j in range(len(weights)):
            weights[j, target] = found[j]
    return weights


def precedes(order: np.ndarray) -> np.ndarray:
    """[i, j] says whether i comes before j."""
    position = np.argsort(order)
    return position[:, None] < position


def prune(
    correlation: np.ndarray, rows: int, candidates: np.ndarray, required: np.ndarray, *, lasso: bool
) -> np.ndarray:
    """Least-squares weights [cause, effect] of the `candidates` that are kept, and of all `required`."""
    return _prune(correlation, rows, candidates.T.copy(), required.T.copy(), lasso)
