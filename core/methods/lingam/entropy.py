"""H(u) = -79.047 (E log cosh u - 0.37457)^2 - 7.4129 (E u exp(-u^2/2))^2, for u of unit variance.

This is Hyvärinen's (1998) approximation of entropy, less that of a Gaussian. LiNGAM spends nearly all its
time here, so both functions are short polynomials in float32, which compile to vector instructions. Sums
are taken over short blocks and added up in float64, so that rounding does not grow with the rows.
"""

from collections.abc import Callable

import numpy as np

from ...runtime.kernels import kernel

compiled = kernel(error_model="numpy", fastmath={"reassoc", "contract", "nsz"})
"""For this package's loops, which rely on infinity."""
_vectorised = kernel(error_model="numpy", fastmath=True)

_BLOCK = 2048
_FAR = np.float32(6.5)  # Beyond this, both functions below are under 3e-6.


def _eighth_root(
    function: Callable[[np.ndarray], np.ndarray], end: float, degree: int
) -> tuple[np.float32, ...]:
    """Coefficients, highest power first, of a polynomial whose eighth power fits `function` on [0, end]."""
    grid = end * np.linspace(0, 1, 400) ** 2
    values = function(grid)
    return tuple(np.polyfit(grid, values ** (1 / 8), degree, w=values ** (7 / 8) + 1e-5).astype(np.float32))


_SOFT = _eighth_root(lambda size: np.log1p(np.exp(-2 * size)), float(_FAR), 8)
_BELL = _eighth_root(lambda square: np.exp(-square / 2), float(_FAR) ** 2, 5)


@_vectorised
def _terms(u: np.float32) -> tuple[np.float32, np.float32]:
    """log cosh u + log 2 = |u| + log(1 + exp(-2|u|)), and u exp(-u^2/2)."""
    size = abs(u) if abs(u) < _FAR else _FAR
    square = size * size
    soft, bell = _SOFT[0], _BELL[0]
    for coefficient in _SOFT[1:]:
        soft = soft * size + coefficient
    for coefficient in _BELL[1:]:
        bell = bell * square + coefficient
    for _ in range(3):
        soft, bell = soft * soft, bell * bell
    return abs(u) + soft, u * bell


@_vectorised
def _from_means(even: float, odd: float) -> float:
    return -79.047 * (even - np.log(2.0) - 0.37457) ** 2 - 7.4129 * odd**2


@_vectorised
def pair_entropies(x: np.ndarray, y: np.ndarray, rho: float) -> tuple[float, float]:
    """H of the standardised residuals of x on y and of y on x. Both are float32, with correlation `rho`."""
    rows = len(x)
    stretch = 1 / np.sqrt(max(1 - rho * rho, 1e-14))
    own, other = np.float32(stretch), np.float32(rho * stretch)
    even_x = odd_x = even_y = odd_y = np.float64(0)
    for start in range(0, rows, _BLOCK):
        xs, ys = x[start : start + _BLOCK], y[start : start + _BLOCK]
        a = b = c = d = np.float32(0)
        for i in range(len(xs)):
            of_x, of_y = _terms(own * xs[i] - other * ys[i]), _terms(own * ys[i] - other * xs[i])
            a, b, c, d = a + of_x[0], b + of_x[1], c + of_y[0], d + of_y[1]
        even_x, odd_x, even_y, odd_y = even_x + a, odd_x + b, even_y + c, odd_y + d
    return _from_means(even_x / rows, odd_x / rows), _from_means(even_y / rows, odd_y / rows)


@_vectorised
def entropy(data: np.ndarray, members: np.ndarray, weights: np.ndarray, count: int) -> float:
    """H of the sum of weights[k] * data[members[k]] over k < count. The weights give it unit variance."""
    rows = data.shape[1]
    partial, single = np.zeros(_BLOCK), np.empty(_BLOCK, np.float32)
    even = odd = np.float64(0)
    for start in range(0, rows, _BLOCK):
        size = min(_BLOCK, rows - start)
        # This sum is taken in float64, since the terms of many nearly collinear columns cancel.
        for k in range(count - 1):
            column, weight = data[members[k], start:], weights[k]
            for i in range(size):
                partial[i] = weight * column[i] + (partial[i] if k else 0.0)
        column, weight = data[members[count - 1], start:], weights[count - 1]
        for i in range(size):
            single[i] = weight * column[i] + partial[i]
        a = b = np.float32(0)
        for i in range(size):
            terms = _terms(single[i])
            a, b = a + terms[0], b + terms[1]
        even, odd = even + a, odd + b
    return _from_means(even / rows, odd / rows)


def entropies(data: np.ndarray) -> np.ndarray:
    """H of each standardised row."""
    data = np.ascontiguousarray(data)
    return np.array([entropy(data, np.array([row]), np.ones(1), 1) for row in range(len(data))])
