"""What a piece of a basis adds to a regression with several outputs, from the Gram matrix alone.

The Gaussian log-likelihood is -n/2 times the log determinant of the residuals' covariance. Pieces are laid
end to end, and `ends` says where each stops.
"""

import numpy as np

from ..lingam.entropy import compiled

_TINY = 1e-7


@compiled
def _log_det_after(matrix: np.ndarray, regressors: int, size: int, ridge: float) -> float:
    """The log determinant of what the first `regressors` leave of the others, by elimination in place."""
    total = 0.0
    for k in range(size):
        pivot = matrix[k, k]
        if k >= regressors:
            pivot = max(pivot, 0.0) + ridge
            total += np.log(pivot)
        elif pivot < _TINY:
            continue
        for i in range(k + 1, size):
            factor = matrix[i, k] / pivot
            for j in range(k + 1, i + 1):
                matrix[i, j] -= factor * matrix[j, k]
    return total


@compiled
def log_det_falls(
    gram: np.ndarray,
    held: np.ndarray,
    outputs: np.ndarray,
    members: np.ndarray,
    ends: np.ndarray,
    ridge: float,
) -> np.ndarray:
    """How far each piece, joining `held`, would lower the log determinant of the outputs' residuals."""
    factor = np.zeros((len(gram), len(held)))  # The Cholesky factor's columns for the features held.
    for k in range(len(held)):
        for i in range(len(gram)):
            factor[i, k] = gram[held[k], i]
            for j in range(k):
                factor[i, k] -= factor[i, j] * factor[held[k], j]
        pivot = factor[held[k], k]
        scale = 1 / np.sqrt(pivot) if pivot > _TINY else 0.0
        for i in range(len(gram)):
            factor[i, k] *= scale
    falls = np.empty(len(ends))
    widest = len(outputs) + ends[0]
    for piece in range(1, len(ends)):
        widest = max(widest, len(outputs) + ends[piece] - ends[piece - 1])
    matrix = np.empty((widest, widest))
    chosen = np.empty(widest, np.int64)
    before = 0.0
    for piece in range(-1, len(ends)):  # -1 is no piece at all.
        start = ends[piece - 1] if piece > 0 else 0
        regressors = ends[piece] - start if piece >= 0 else 0
        size = regressors + len(outputs)
        for i in range(size):
            chosen[i] = members[start + i] if i < regressors else outputs[i - regressors]
            for j in range(i + 1):
                left = gram[chosen[i], chosen[j]]
                for k in range(len(held)):
                    left -= factor[chosen[i], k] * factor[chosen[j], k]
                matrix[i, j] = left
        after = _log_det_after(matrix, regressors, size, ridge)
        if piece < 0:
            before = after
        else:
            falls[piece] = before - after
    return falls


@compiled
def log_det_rises(
    gram: np.ndarray, held: np.ndarray, outputs: np.ndarray, ends: np.ndarray, ridge: float
) -> np.ndarray:
    """How far that log determinant would rise without each of the pieces that make up `held`."""
    matrix = np.empty((len(held) + len(outputs), len(held) + len(outputs)))
    chosen = np.empty(len(matrix), np.int64)
    rises = np.empty(len(ends))
    before = 0.0
    for piece in range(-1, len(ends)):
        start = ends[piece - 1] if piece > 0 else 0
        size = 0
        for i in range(len(matrix)):
            if piece < 0 or not start <= i < ends[piece]:
                chosen[size] = held[i] if i < len(held) else outputs[i - len(held)]
                for j in range(size + 1):
                    matrix[size, j] = gram[chosen[size], chosen[j]]
                size += 1
        after = _log_det_after(matrix, size - len(outputs), size, ridge)
        if piece < 0:
            before = after
        else:
            rises[piece] = after - before
    return rises
