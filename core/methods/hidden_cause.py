"""Whether two columns move one another, or only share a cause that was not measured.

If x causes y, the residual of y on x is independent of x. Where that fails both ways round, RCD (Maeda and
Shimizu 2020) concludes that a cause is hidden. A curve or a widening noise fails both ways too, so the pair
must also have the cumulants that one shared cause gives.
"""

import numpy as np
from scipy.special import chdtrc

from ..stats.arrays import zscores

_BOUND = 3.0
_LOADINGS = 41


def _powers(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The square and the cube of standardised values whose tails are drawn in, and their average slopes."""
    bounded = _BOUND * np.tanh(values / _BOUND)
    powers = np.array([bounded**2, bounded**3])
    slopes = np.array([2 * bounded, 3 * bounded**2]) * (1 - (bounded / _BOUND) ** 2)
    return powers - powers.mean(axis=1, keepdims=True), slopes.mean(axis=1)


def one_way(x: np.ndarray, y: np.ndarray) -> float:
    """The p-value of y = b x + independent noise, by their joint moments of third and fourth order.

    That is where a hidden cause shows, so it is found twice as often as by HSIC, which looks everywhere.
    """
    x, y = zscores(x), zscores(y)
    noise = zscores(y - x * np.mean(x * y))
    (of_x, _), (of_noise, slopes) = _powers(x), _powers(noise)
    # What the estimated slope and means move is taken out.
    of_x = np.vstack([x, of_x - np.outer(of_x @ x / len(x), x)])
    of_noise = np.vstack([noise, of_noise - np.outer(slopes, noise)])
    i, j = [0, 0, 1, 2, 1], [1, 2, 0, 0, 1]
    moments = (of_x @ of_noise.T / len(x))[i, j]
    covariance = np.cov(of_x)[np.ix_(i, i)] * np.cov(of_noise)[np.ix_(j, j)]
    return float(chdtrc(len(i), len(x) * moments @ np.linalg.pinv(covariance, 1e-10) @ moments))


def shared_cause(x: np.ndarray, y: np.ndarray) -> tuple[float, float]:
    """The p-value of x = h + noise and y = k h + noise, all independent, and that of either noise being nil.

    Each cumulant across the two is then k times the one with an x in place of a y (Geary 1942). Neither noise
    can have a negative variance, so k lies between the correlation and its inverse. With long tails the test
    has little power, and the second p-value, which stands for a plain arrow, is then large too.
    """
    x, y = zscores(x), zscores(y)
    r = float(np.mean(x * y))
    # Each row's part in a cumulant, less what the estimated means and covariances take of it.
    xxy, xyy = x * x * y - y - 2 * r * x, x * y * y - x - 2 * r * y
    xxxy = x**3 * y - 3 * x * y - 3 * r * x * x + 3 * r - np.mean(x**3) * y - 3 * xxy.mean() * x
    xyyy = x * y**3 - 3 * x * y - 3 * r * y * y + 3 * r - np.mean(y**3) * x - 3 * xyy.mean() * y
    xxyy = (
        (x * y) ** 2 - x * x - y * y - 4 * r * x * y + 1 + 2 * r * r - 2 * (xyy.mean() * x + xxy.mean() * y)
    )
    misfits = []
    for k in np.sign(r) * max(abs(r), 0.01) ** np.linspace(-1, 1, _LOADINGS):
        gaps = np.array([xyy - k * xxy, xxyy - k * xxxy, xyyy - k * xxyy])
        means = gaps.mean(axis=1)
        misfits.append(len(x) * means @ np.linalg.pinv(np.cov(gaps)) @ means)
    return float(chdtrc(2, min(misfits))), float(chdtrc(1, min(misfits[0], misfits[-1]) - min(misfits)))
