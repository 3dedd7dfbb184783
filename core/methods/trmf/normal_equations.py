"""Many small ridge regressions at once: TRMF's loadings, and its lag weights.

Each system is too small for vector instructions, so `_LANES` of them are solved side by side.
"""

import numpy as np

from ...runtime.kernels import kernel

_LANES = 64
_compiled = kernel(fastmath=True, error_model="numpy")


@kernel(inline="always")
def _solve(systems: np.ndarray, solutions: np.ndarray) -> None:
    """Solve positive definite `systems` (size x size + 1 x lanes) into rows of `solutions`, and use them up.

    Only the upper triangle is read. The right side is the last column.
    """
    lanes, size = solutions.shape
    factor = np.empty(lanes)
    for pivot in range(size):
        for i in range(pivot + 1, size):
            for lane in range(lanes):
                factor[lane] = systems[pivot, i, lane] / systems[pivot, pivot, lane]
            source, target = systems[pivot, i:], systems[i, i:]
            for j in range(len(target)):
                for lane in range(lanes):
                    target[j, lane] -= factor[lane] * source[j, lane]
    for lane in range(lanes):
        for i in range(size - 1, -1, -1):
            rest = systems[i, size, lane]
            for j in range(i + 1, size):
                rest -= systems[i, j, lane] * solutions[lane, j]
            solutions[lane, i] = rest / systems[i, i, lane]


@_compiled
def own_loadings(
    patterns: np.ndarray,
    bounds: np.ndarray,
    steps: np.ndarray,
    signs: np.ndarray,
    gram: np.ndarray,
    ridge: float,
    moments: np.ndarray,
) -> np.ndarray:
    """Each series on the patterns (steps x rank), whose products over all the steps are `gram`.

    A series lists `steps[bounds[s] : bounds[s + 1]]`: with the sign -1 its gaps, and with 1 its values.
    """
    rank = len(gram)
    solutions = np.empty_like(moments)
    systems = np.empty((rank, rank + 1, _LANES))
    for start in range(0, len(moments), _LANES):
        for lane in range(min(_LANES, len(moments) - start)):
            series = start + lane
            listed = np.empty((bounds[series + 1] - bounds[series], rank))
            for row in range(len(listed)):
                pattern = patterns[steps[bounds[series] + row]]
                for i in range(rank):
                    listed[row, i] = pattern[i]
            products = np.dot(listed.T, listed)
            for i in range(rank):
                for j in range(i, rank):
                    systems[i, j, lane] = gram[i, j] - products[i, j] if signs[series] < 0 else products[i, j]
                systems[i, i, lane] += ridge
                systems[i, rank, lane] = moments[series, i]
        _solve(systems, solutions[start : start + _LANES])
    return solutions


@_compiled
def lag_weights(x: np.ndarray, lags: np.ndarray, ridge: float) -> np.ndarray:
    """Each pattern (a row of `x`) on its own past."""
    size = len(lags)
    first = lags[-1]
    steps = x.shape[1]
    weights = np.empty((len(x), size))
    systems = np.empty((size, size + 1, min(_LANES, len(x))))
    past = np.empty((steps, min(_LANES, len(x))))
    total = np.empty(_LANES)
    for start in range(0, len(x), _LANES):
        lanes = min(_LANES, len(x) - start)
        for lane in range(lanes):
            for step in range(steps):
                past[step, lane] = x[start + lane, step]
        for i in range(size):
            for j in range(i, size + 1):
                near, far = lags[i], lags[j] if j < size else 0
                one, other = past[first - near :], past[first - far :]
                if i > 0 and j < size and lags[i - 1] == near - 1 and lags[j - 1] == far - 1:
                    # One step further back, the sum gains a term at one end and loses one at the other.
                    for lane in range(lanes):
                        total[lane] = systems[i - 1, j - 1, lane] + one[0, lane] * other[0, lane]
                        total[lane] -= one[steps - first, lane] * other[steps - first, lane]
                else:
                    for lane in range(lanes):
                        total[lane] = 0.0
                    for step in range(steps - first):
                        for lane in range(lanes):
                            total[lane] += one[step, lane] * other[step, lane]
                for lane in range(lanes):
                    systems[i, j, lane] = total[lane]
        for i in range(size):
            for lane in range(lanes):
                systems[i, i, lane] += ridge
        _solve(systems, weights[start : start + _LANES])
    return weights
