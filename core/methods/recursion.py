"""Autoregressions, one for each row:  x_t = sum_l w_l x_(t-l).  Their stability, futures and errors."""

from collections.abc import Callable

import numpy as np

from ..runtime.kernels import kernel


def stabilised(weights: np.ndarray, lags: np.ndarray, steps: int) -> np.ndarray:
    """The weights, shrunk where needed so that no solution grows more than e-fold in `steps` steps.

    Shrinking all alike cures a level that runs away, and spares the long seasons. Shrinking each by its lag
    draws every root in, and cures an oscillation. Each row takes whichever changes it less.
    """
    damped = np.zeros((len(weights), lags[-1]))
    damped[:, lags - 1] = weights * np.exp(-lags / steps)
    alike = weights * _stable_shares(damped, np.ones(lags[-1]))[:, None]
    damped[(alike == weights).all(axis=1)] = 0
    by_lag = weights * _stable_shares(damped, np.arange(1, lags[-1] + 1) / lags[-1])[:, None] ** (
        lags / lags[-1]
    )
    nearer = ((alike - weights) ** 2).sum(axis=1) <= ((by_lag - weights) ** 2).sum(axis=1)
    return np.where(nearer[:, None], alike, by_lag)


@kernel(error_model="numpy")
def _stable_shares(weights: np.ndarray, powers: np.ndarray) -> np.ndarray:
    """For each row, nearly the largest s for which `row * s**powers` passes the Schur-Cohn test."""
    rows, order = weights.shape
    shares = np.ones(rows)
    now = np.empty(order)
    mirror = np.empty(order)
    for row in range(rows):
        cut = 0.001
        degree = order
        while degree > 0 and shares[row] > 0:
            for lag in range(order):
                now[lag] = weights[row, lag]
                if shares[row] < 1 and now[lag] != 0:
                    now[lag] *= shares[row] ** powers[lag]
                mirror[order - 1 - lag] = now[lag]
            degree = order
            while degree > 0 and abs(now[degree - 1]) < 1:
                degree -= 1
                reflection = now[degree]
                if reflection == 0:
                    continue
                # With a reversed copy kept up to date, both are read forwards and the loop vectorises.
                factor = 1 / (1 - reflection * reflection)
                back = mirror[order - degree :]
                for lag in range(degree):
                    near, far = now[lag], back[lag]
                    now[lag], back[lag] = (
                        (near + reflection * far) * factor,
                        (far + reflection * near) * factor,
                    )
            if degree > 0:
                shares[row] *= max(0.0, 1 - cut)
                cut *= 1.5
    return shares


def rolled(past: np.ndarray, weights: np.ndarray, lags: np.ndarray, drive: np.ndarray) -> np.ndarray:
    """The next steps of each row of `past`, with `drive` (rows x horizon) added at each step."""
    path = np.ascontiguousarray(np.hstack([past[:, -lags[-1] :], drive]), dtype=float)
    _roll(path, np.ascontiguousarray(weights), lags)
    return path[:, lags[-1] :]


@kernel(error_model="numpy")
def _roll(path: np.ndarray, weights: np.ndarray, lags: np.ndarray) -> None:
    for row in range(len(path)):
        for step in range(lags[-1], path.shape[1]):
            for position in range(len(lags)):
                path[row, step] += weights[row, position] * path[row, step - lags[position]]


@kernel(inline="always")
def _subtract_shifted(
    target: np.ndarray, source: np.ndarray, weights: np.ndarray, starts: np.ndarray
) -> None:
    """target[t] -= sum_k weights[k] source[starts[k] + t], four terms to a pass so as to store less often."""
    whole = len(starts) // 4 * 4
    for k in range(0, whole, 4):
        a, b, c, d = (
            source[starts[k] :],
            source[starts[k + 1] :],
            source[starts[k + 2] :],
            source[starts[k + 3] :],
        )
        wa, wb, wc, wd = weights[k], weights[k + 1], weights[k + 2], weights[k + 3]
        for t in range(len(target)):
            target[t] -= wa * a[t] + wb * b[t] + wc * c[t] + wd * d[t]
    for k in range(whole, len(starts)):
        a = source[starts[k] :]
        wa = weights[k]
        for t in range(len(target)):
            target[t] -= wa * a[t]


@kernel(fastmath=True)
def innovations(x: np.ndarray, weights: np.ndarray, lags: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Ax and A'Ax, where A takes each row to its one-step errors, from the longest lag on."""
    rows, steps = x.shape
    first = lags[-1]
    errors = np.empty((rows, steps - first))
    back = np.empty((rows, steps))
    padded = np.zeros(steps + first)
    starts = first - lags
    for row in range(rows):
        error = errors[row]
        source = x[row, first:]
        inner = padded[first:]
        for step in range(len(error)):
            error[step] = source[step]
        _subtract_shifted(error, x[row], weights[row], starts)
        for step in range(len(error)):
            inner[step] = error[step]
        for step in range(steps):
            back[row, step] = padded[step]
        _subtract_shifted(back[row], padded, weights[row], lags)
    return errors, back


def conjugate_gradients(
    product: Callable[[np.ndarray], np.ndarray],
    target: np.ndarray,
    x: np.ndarray,
    diagonal: np.ndarray | float = 1.0,
    *,
    most: int,
    tolerance: float,
) -> np.ndarray:
    """Move `x` towards `product(x) == target`, until the residual is `tolerance` times what it was.

    SciPy's solver wants flat vectors and a tolerance on the target, which does not suit warm starts.
    """
    residual = target - product(x)
    direction = residual / diagonal
    size = first_size = np.vdot(residual, direction)
    for _ in range(most):
        if size <= tolerance**2 * first_size + 1e-24:
            break
        curvature = product(direction)
        length = size / np.vdot(direction, curvature)
        x = x + length * direction
        residual -= length * curvature
        scaled = residual / diagonal
        previous = size
        size = np.vdot(residual, scaled)
        direction = scaled + size / previous * direction
    return x
