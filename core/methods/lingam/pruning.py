"""Choosing each variable's parents among its predecessors. The correlation matrix is all that this needs."""

import numpy as np

from .entropy import compiled

_TINY = 1e-13
_JUST_UNDER = 1 - 1e-9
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
    pivot = matrix[k, k]
    row = matrix[k].copy()
    for i in range(len(row)):
        factor = row[i] / pivot
        target = matrix[i]
        for j in range(len(row)):
            target[j] -= factor * row[j]
    for i in range(len(row)):
        matrix[i, k] = matrix[k, i] = row[i] / abs(pivot)
    matrix[k, k] = -1 / pivot


@compiled
def _next_knot(
    matrix: np.ndarray,
    penalty: np.ndarray,
    sign: np.ndarray,
    active: np.ndarray,
    free: np.ndarray,
    level: float,
) -> tuple[float, int, float, float]:
    """The next level of the penalty at which one of the `free` variables joins or leaves the lasso.

    Returns that level, the variable (-1 for none), its new sign (0 if it leaves), and the error that
    shrinkage adds there. Between knots, coefficients (of the active) and correlations with the residual (of
    the others) are matrix[j, -1] + level * slope.
    """
    size = len(penalty)
    knot = 0.0
    turning = -1
    new_sign = 0.0
    shrinkage = 0.0
    for j in range(size):
        slope = 0.0
        for k in range(size):
            slope += matrix[j, k] * penalty[k] * sign[k]
        shrinkage -= slope * penalty[j] * sign[j]
        repeats_the_active = not active[j] and matrix[j, j] <= _TINY
        if not free[j] or repeats_the_active:
            continue
        unpenalised = matrix[j, size]
        # It leaves when its coefficient reaches zero, or joins when its correlation reaches its penalty.
        side = 0.0 if active[j] else np.copysign(1.0, unpenalised)
        crossing = unpenalised / (side * penalty[j] - slope)
        if knot < crossing < level * _JUST_UNDER:
            knot = crossing
            turning = j
            new_sign = side
    return knot, turning, new_sign, knot * knot * shrinkage


@compiled
def adaptive_lasso(
    correlation: np.ndarray, rows: int, target: int, allowed: np.ndarray, required: np.ndarray
) -> np.ndarray:
    """Zou's (2006) lasso with penalties 1/|OLS|, at the knot of its path with the best BIC, then refitted."""
    members = np.empty(len(allowed) + 1, np.int64)
    size = 0
    for j in range(len(allowed)):
        if allowed[j]:
            members[size] = j
            size += 1
    members[size] = target
    full = _block(correlation, members, size + 1)
    matrix = _block(correlation, members, size + 1)
    penalty = np.zeros(size)
    sign = np.zeros(size)
    active = np.zeros(size, np.bool_)
    free = np.zeros(size, np.bool_)
    for j in range(size):
        free[j] = not required[members[j]]
        if full[j, j] > _TINY:
            _sweep(full, j)
        if not free[j] and matrix[j, j] > _TINY:
            _sweep(matrix, j)
            active[j] = True
    for j in range(size):
        penalty[j] = 1 / max(abs(full[j, size]), _TINY)
    least_error = max(full[size, size], _TINY)
    noise = least_error / max(1, rows - size - 1)

    weights = np.zeros(len(allowed))
    best = np.inf
    level = np.inf
    chosen = 0
    for _ in range(4 * size + 1):
        level, turning, new_sign, shrinkage = _next_knot(matrix, penalty, sign, active, free, level)
        error = matrix[size, size] + shrinkage
        if turning >= 0 and new_sign == 0:
            _sweep(matrix, turning)
            active[turning] = False
            sign[turning] = 0.0
            chosen -= 1
        bic = error / noise + chosen * np.log(rows)
        if bic < best:
            best = bic
            for j in range(size):
                weights[members[j]] = matrix[j, size] if active[j] else 0.0
        best_still_possible = least_error / noise + (chosen - 2) * np.log(rows)
        if turning < 0 or best_still_possible > best:
            break
        if new_sign != 0:
            _sweep(matrix, turning)
            active[turning] = True
            sign[turning] = new_sign
            chosen += 1
    return weights


@compiled
def grow_shrink(
    correlation: np.ndarray, rows: int, target: int, allowed: np.ndarray, required: np.ndarray
) -> np.ndarray:
    """Add the best parent while one pays its cost, then drop the worst while one does not."""
    ratio = np.exp(SPARSITY * np.log(rows) / rows)  # A parent must divide the variance by this much.
    members, size = _grow(correlation, rows, target, allowed, required, ratio)
    members[size] = target
    matrix = _block(correlation, members, size + 1)
    for k in range(size):
        _sweep(matrix, k)
    while True:
        worst = -1
        least_loss = matrix[size, size] * (ratio - 1)
        for k in range(size):
            is_parent = matrix[k, k] < 0
            if is_parent and not required[members[k]]:
                loss = matrix[k, size] ** 2 / -matrix[k, k]
                if loss < least_loss:
                    worst = k
                    least_loss = loss
        if worst < 0:
            break
        _sweep(matrix, worst)
    weights = np.zeros(len(allowed))
    for k in range(size):
        if matrix[k, k] < 0:
            weights[members[k]] = matrix[k, size]
    return weights


@compiled
def _grow(
    correlation: np.ndarray, rows: int, target: int, allowed: np.ndarray, required: np.ndarray, ratio: float
) -> tuple[np.ndarray, int]:
    """Forward selection, by a Cholesky factor that grows a row at a time: the parents, and their number."""
    count = len(allowed)
    members = np.empty(count + 1, np.int64)
    size = 0
    cross = correlation[target].copy()  # Each variable's covariance with the target, given the parents
    left = np.ones(count)  # and its own variance.
    factor = np.empty((count, count))
    while True:
        best = -1
        gain = max(left[target] * (1 - 1 / ratio), _TINY) if 2 * size < rows else np.inf
        for j in range(count):
            if allowed[j] and left[j] > _TINY:
                if required[j]:
                    best = j
                    break
                if cross[j] ** 2 > gain * left[j]:
                    best = j
                    gain = cross[j] ** 2 / left[j]
        if best < 0:
            return members, size
        row = factor[size]
        scale = 1 / np.sqrt(left[best])
        for j in range(count):
            row[j] = correlation[best, j] * scale
        for k in range(size):
            earlier = factor[k]
            share = factor[k, best] * scale
            for j in range(count):
                row[j] -= share * earlier[j]
        share = row[target]
        for j in range(count):
            left[j] -= row[j] ** 2
            cross[j] -= share * row[j]
        left[best] = 0.0
        members[size] = best
        size += 1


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
