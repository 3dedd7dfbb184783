"""Penalised least squares on arrays: minimise |y - w0 - Xw|^2 + penalty |w|^2.

The columns of X are centred and standardised, and the constant w0 is never penalised. One QR pass over the
rows and one small SVD, X = U diag(s) V', give the fit, the evidence and the error bars for every penalty.
With prior precision alpha and noise precision beta, the posterior mean is the fit at penalty alpha / beta
(Bishop, Pattern Recognition and Machine Learning, sections 3.3 and 3.5).
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np
import scipy

from ...stats.intervals import critical_value

EXACT = 1e-10
"""Errors below this share of the target's standard deviation are rounding, and make no fit better."""
_NEGLIGIBLE = 1e-13  # A singular value below this share of the largest is rounding too.
_LOG_PENALTIES = np.arange(-60.0, 14.0, 0.25)  # Per row.

Method = Literal["ml", "ridge", "bayes"]


@dataclass(frozen=True, eq=False)
class Spectrum:
    """All that a fit needs to know of the rows."""

    rows: int
    x_mean: np.ndarray
    y_mean: float
    axes: np.ndarray
    """V, in the units of X's own columns: (X - x_mean) @ axes = U diag(s)."""
    singular: np.ndarray
    along: np.ndarray
    """U'y."""
    beyond: float
    """The sum of squares that no weights can explain."""

    @property
    def rank(self) -> int:
        return int(np.count_nonzero(self.singular))

    @property
    def rounding(self) -> float:
        """The sum of squared errors below which a fit is exact."""
        return EXACT**2 * float(self.beyond + self.along @ self.along)

    def inverse(self, penalty: np.ndarray | float) -> np.ndarray:
        """1 / (s^2 + penalty), and 0 where that is 1 / 0. Like those below, it takes one penalty or many."""
        total = np.add.outer(penalty, self.singular**2)
        return np.divide(1.0, total, out=np.zeros_like(total), where=total > 0)

    def coordinates(self, penalty: np.ndarray | float) -> np.ndarray:
        """The weights, along `axes`."""
        return self.singular * self.along * self.inverse(penalty)

    def effective_weights(self, penalty: np.ndarray | float) -> np.ndarray:
        """How many weights the data determines, beside the constant: Bishop's gamma."""
        return self.inverse(penalty) @ self.singular**2

    def squared_error(self, penalty: np.ndarray | float) -> np.ndarray:
        return self.beyond + penalty**2 * (self.inverse(penalty) ** 2 @ self.along**2)

    def noise_variance(self, penalty: np.ndarray | float) -> np.ndarray:
        """The 1 / beta of greatest evidence, when alpha / beta is `penalty`."""
        objective = self.beyond + penalty * (self.inverse(penalty) @ self.along**2)
        return np.maximum(objective, self.rounding) / (self.rows - 1)

    def log_evidence(self, penalty: np.ndarray | float) -> np.ndarray:
        """The log density of y's deviations from their mean, at the best noise variance for `penalty`."""
        complexity = np.log1p(np.multiply.outer(1 / penalty, self.singular**2)).sum(axis=-1)
        misfit = (self.rows - 1) * (np.log(2 * np.pi * self.noise_variance(penalty)) + 1)
        return -0.5 * (misfit + complexity)

    def penalties(self) -> np.ndarray:
        """A grid of all penalties that leave at least one row's worth of data to measure the noise by."""
        grid = self.rows * np.exp(_LOG_PENALTIES)
        return grid[self.effective_weights(grid) <= self.rows - 2 + 1e-9]


def decompose(blocks: Iterable[tuple[np.ndarray, np.ndarray]], *, standardise: bool = True) -> Spectrum:
    """Read (X, y) a block of rows at a time. X'X is never formed, since that would square the rounding."""
    rows = 0
    origin = 0.0
    triangle = np.zeros((0, 0))
    for x, y in blocks:
        if not rows:
            origin = float(y.mean())
            triangle = np.zeros((x.shape[1] + 2,) * 2)
        size = len(triangle)
        stack = np.empty((size + len(y), size), order="F")
        stack[:size] = triangle
        stack[size:, 0] = 1.0
        stack[size:, 1:-1] = x
        stack[size:, -1] = y - origin
        triangle = scipy.linalg.qr(stack, mode="raw", overwrite_a=True, check_finite=False)[1]
        rows += len(y)
    # Taking out the column of ones first leaves the triangle of the centred columns.
    means = triangle[0, 1:] / triangle[0, 0]
    centred = triangle[1:-1, 1:-1]
    # Every basis function peaks near 1. One that hardly any row feels must not be magnified.
    deviations = np.maximum(np.linalg.norm(centred, axis=0), 0.5) / np.sqrt(rows)
    scale = deviations if standardise else np.ones_like(deviations)
    left, singular, right = scipy.linalg.svd(centred / scale, check_finite=False)
    along = left.T @ triangle[1:-1, -1]
    real = singular > _NEGLIGIBLE * singular.max(initial=np.sqrt(rows))
    beyond = float(triangle[-1, -1] ** 2 + along[~real] @ along[~real])
    axes = right.T / scale[:, None]
    return Spectrum(rows, means[:-1], origin + means[-1], axes, singular * real, along * real, beyond)


@dataclass(frozen=True, eq=False)
class Solution:
    """A fitted model: y = y_mean + (x - x_mean) @ weights + noise."""

    spectrum: Spectrum
    penalty: float
    weights: np.ndarray
    noise_variance: float
    """The method's own estimate: for maximum likelihood, the mean squared residual."""
    log_evidence: float
    """The evidence for these columns at their best penalty, whichever method gave the weights."""
    band_variance: float
    """The noise variance that bands use, which allows for the fit's having chased the noise."""
    root: np.ndarray
    """The weights' errors have the covariance root @ root.T."""
    freedom: float
    """Degrees of freedom for Student's t. At 0 the fit passes through every row, and nothing is known."""

    def mean(self, centred: np.ndarray) -> np.ndarray:
        return self.spectrum.y_mean + centred @ self.weights

    def variance(self, centred: np.ndarray) -> np.ndarray:
        """The variance of the curve itself."""
        return self.band_variance / self.spectrum.rows + np.square(centred @ self.root).sum(axis=1)

    def leverage(self, centred: np.ndarray) -> np.ndarray:
        """How much of each training row's own y goes into its fitted value."""
        spectrum = self.spectrum
        return 1 / spectrum.rows + np.square(centred @ spectrum.axes) @ spectrum.inverse(self.penalty)

    def margin(self, variance: np.ndarray, level: float) -> np.ndarray:
        if self.freedom <= 0:
            return np.full_like(variance, np.inf)
        return critical_value(level, self.freedom) * np.sqrt(variance)


def left_out_errors(residuals: np.ndarray, leverage: np.ndarray, deviations: np.ndarray) -> np.ndarray:
    """Each row's error under the fit to all other rows, which is residual / (1 - leverage).

    Where the others say nothing of a row (it is alone in its category), their best guess is the average.
    """
    free = 1 - leverage
    return np.where(free > 1e-9, residuals / np.maximum(free, 1e-9), deviations)


def _best(score: Callable[[np.ndarray], np.ndarray], grid: np.ndarray, zooms: int) -> float:
    """The penalty of highest score. There can be several peaks, so the whole grid is looked at first."""
    for _ in range(zooms):
        peak = int(np.argmax(score(grid)))
        low, high = grid[max(peak - 1, 0)], grid[min(peak + 1, len(grid) - 1)]
        grid = low * (high / low) ** np.linspace(0, 1, 21)
    return float(grid[np.argmax(score(grid))])


def cross_validated_penalty(spectrum: Spectrum, x: np.ndarray, y: np.ndarray) -> float:
    """The penalty of least leave-one-out error. With many rows, (x, y) may be a sample of them."""
    scores = (x - spectrum.x_mean) @ spectrum.axes
    deviations = y - spectrum.y_mean

    def score(penalties: np.ndarray) -> np.ndarray:
        residuals = deviations - spectrum.coordinates(penalties) @ scores.T
        leverage = 1 / spectrum.rows + spectrum.inverse(penalties) @ np.square(scores).T
        left_out = np.square(left_out_errors(residuals, leverage, deviations)).sum(axis=1)
        # The sample gives only the factor by which leaving out inflates the error of all rows.
        inflation = left_out / (np.square(residuals).sum(axis=1) + spectrum.rounding)
        return -(spectrum.squared_error(penalties) + spectrum.rounding) * inflation

    return _best(score, spectrum.penalties()[::4], zooms=1)


def solve(spectrum: Spectrum, method: Method, penalty: float = 0.0) -> Solution:
    """The fit by `method`. Only "ridge" reads `penalty`."""
    grid = spectrum.penalties()
    likeliest = _best(spectrum.log_evidence, grid, zooms=3)
    penalty = {"ml": 0.0, "ridge": penalty, "bayes": likeliest}[method]
    coordinates = spectrum.coordinates(penalty)
    if method == "ml":
        freedom = float(spectrum.rows - 1 - spectrum.rank)
        noise = spectrum.beyond / spectrum.rows
        band = spectrum.beyond / max(freedom, 1)
        root = np.diag(np.sqrt(band * spectrum.inverse(0.0)))
    else:
        band, root, freedom = _posterior_errors(spectrum, grid, coordinates)
        spare = max(spectrum.rows - 1 - float(spectrum.effective_weights(penalty)), 1.0)
        noise = float(
            spectrum.noise_variance(penalty) if method == "bayes" else spectrum.squared_error(penalty) / spare
        )
    evidence = float(spectrum.log_evidence(likeliest))
    axes = spectrum.axes
    return Solution(spectrum, penalty, axes @ coordinates, noise, evidence, band, axes @ root, freedom)


def _posterior_errors(
    spectrum: Spectrum, grid: np.ndarray, estimate: np.ndarray
) -> tuple[float, np.ndarray, float]:
    """Noise variance, error root and degrees of freedom of a penalised estimate, averaged over penalties.

    At a single penalty a weak signal would be shrunk to nothing with no doubt left, and the bias of a
    heavy penalty would go unseen. The prior is flat in the weights' standard deviation, 1 / sqrt(penalty).
    """
    belief = scipy.special.softmax(spectrum.log_evidence(grid) - 0.5 * np.log(grid))
    grid, belief = grid[belief > 1e-6], belief[belief > 1e-6]
    noise = belief * spectrum.noise_variance(grid)
    within = np.diag(np.sqrt(noise @ spectrum.inverse(grid)))
    between = np.sqrt(belief)[:, None] * (spectrum.coordinates(grid) - estimate)
    root = scipy.linalg.qr(np.vstack([within, between]), mode="raw")[1].T
    return float(noise.sum()), root, spectrum.rows - 1 - float(belief @ spectrum.effective_weights(grid))
