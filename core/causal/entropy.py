"""H(u) = -79.047 (E log cosh u - 0.37457)^2 - 7.4129 (E u exp(-u^2/2))^2, for u of unit variance.

This is Hyvärinen's (1998) approximation of entropy, less that of a Gaussian. LiNGAM spends nearly all its
time here, so exp and log are polynomials in float32, which the compiler turns into vector instructions.
"""

from collections.abc import Callable

import numpy as np
from numpy.polynomial import Chebyshev, Polynomial

from ..kernels import kernel

compiled = kernel(error_model="numpy", fastmath={"reassoc", "contract", "nsz"})
"""For this package's loops, which rely on infinity."""
_vectorised = kernel(error_model="numpy", fastmath=True)

_BLOCK = 1024
_FAR = np.float32(20.0)  # exp(-20) is zero to float32's precision.


def _polynomial(function: Callable[..., np.ndarray], end: float) -> tuple[np.float32, ...]:
    """Coefficients, highest power first, of a near-best fit on [0, end]."""
    fit = Chebyshev.interpolate(function, 8, domain=[0, end]).convert(kind=Polynomial)
    return tuple(fit.coef[::-1].astype(np.float32))


_EXP = _polynomial(lambda t: np.exp(-t / 16), float(_FAR))
_LOG1P = _polynomial(np.log1p, 1.0)


@_vectorised
def _horner(c: tuple[np.float32, ...], t: np.float32) -> np.float32:
    high = (((c[0] * t + c[1]) * t + c[2]) * t + c[3]) * t + c[4]
    return (((high * t + c[5]) * t + c[6]) * t + c[7]) * t + c[8]


@_vectorised
def _exp_minus(t: np.float32) -> np.float32:
    value = _horner(_EXP, t if t < _FAR else _FAR)
    for _ in range(4):
        value *= value
    return value


@_vectorised
def entropy(data: np.ndarray, members: np.ndarray, weights: np.ndarray, count: int) -> float:
    """H of the sum of weights[k] * data[members[k]] over k < count. The weights give it unit variance."""
    rows = data.shape[1]
    middle, single = np.zeros(_BLOCK), np.empty(_BLOCK, np.float32)
    first_weight, last_weight = weights[0], weights[count - 1] if count > 1 else 0.0
    even = odd = 0.0
    for start in range(0, rows, _BLOCK):
        size = min(_BLOCK, rows - start)
        # The sum is taken in float64, since nearly collinear columns cancel.
        for k in range(1, count - 1):
            column, weight = data[members[k], start:], weights[k]
            for i in range(size):
                middle[i] = weight * column[i] + (middle[i] if k > 1 else 0.0)
        first, last = data[members[0], start:], data[members[count - 1], start:]
        for i in range(size):
            single[i] = first_weight * first[i] + middle[i] + last_weight * last[i]
        # Short float32 sums are added up in float64, so rounding does not grow with the rows.
        block_even = block_odd = np.float32(0.0)
        for i in range(size):
            u = abs(single[i])
            block_even += u + _horner(_LOG1P, _exp_minus(np.float32(2.0) * u))
        for i in range(size):
            u = single[i]
            block_odd += u * _exp_minus(np.float32(0.5) * u * u)
        even += np.float64(block_even)
        odd += np.float64(block_odd)
    return -79.047 * (even / rows - np.log(2.0) - 0.37457) ** 2 - 7.4129 * (odd / rows) ** 2


def entropies(data: np.ndarray) -> np.ndarray:
    """H of each standardised row."""
    return np.array([entropy(data, np.array([row]), np.ones(1), 1) for row in range(len(data))])
