"""Temporal regularised matrix factorisation (Yu, Rao and Dhillon 2016).

With Y the standardised series, F the loadings, X the patterns and W their lag weights, minimise

    sum over observed cells (Y - FX)^2 + lambda_f |F|^2 + lambda_w |W|^2
        + lambda_x sum_r [ 1/2 sum_t (x_rt - sum_l w_rl x_r,t-l)^2 + eta/2 |x_r|^2 ]

by turns in F, W and X. Callers hold a row for each step; inside, as in the paper, a row is a series.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import scipy

from ...runtime.kernels import kernel
from ...runtime.progress import Progress, Step, silent
from ...stats.series import interpolated, standardised
from ..recursion import conjugate_gradients, innovations, rolled, stabilised
from .normal_equations import lag_weights, own_loadings


@dataclass(frozen=True)
class Penalties:
    lambda_f: float
    lambda_x: float
    lambda_w: float
    eta: float = 0.02

    @classmethod
    def for_size(cls, steps: int, series: int) -> "Penalties":
        """Penalties that weigh the same against the data, whatever its size.

        Together lambda_f and lambda_x shrink singular values, and those of noise grow as this does.
        """
        size = 0.1 * (steps**0.5 + series**0.5)
        return cls(size, size, 3 * size * (series / steps) ** 0.5)


@dataclass(frozen=True, eq=False)
class Trmf:
    patterns: np.ndarray
    """Steps x rank."""
    loadings: np.ndarray
    """Series x rank, for the standardised series."""
    weights: np.ndarray
    """Rank x lags."""
    lags: np.ndarray
    centre: np.ndarray
    scale: np.ndarray

    def values(self, patterns: np.ndarray) -> np.ndarray:
        return self.centre + self.scale * (patterns @ self.loadings.T)

    def fitted(self) -> np.ndarray:
        """Steps x series, gaps included, in the data's units."""
        return self.values(self.patterns)

    def stable_weights(self) -> np.ndarray:
        """Nothing in the objective keeps an autoregression from exploding, so forecasts use these."""
        return stabilised(self.weights, self.lags, len(self.patterns))

    def future_patterns(self, horizon: int) -> np.ndarray:
        no_shocks = np.zeros((len(self.weights), horizon))
        return rolled(self.patterns.T, self.stable_weights(), self.lags, no_shocks).T

    def forecast(self, horizon: int) -> np.ndarray:
        """Horizon x series, in the data's units."""
        return self.values(self.future_patterns(horizon))


def fit_trmf(
    values: np.ndarray,
    rank: int,
    lags: Sequence[int],
    penalties: Penalties | None = None,
    *,
    iterations: int = 20,
    start: np.ndarray | None = None,
    weights: np.ndarray | None = None,
    progress: Progress = silent,
) -> Trmf:
    """Fit `values` (steps x series, NaN where missing). Every lag is shorter than the history.

    `start` holds patterns to begin from (steps x at least `rank`); without it they come from an SVD.
    `weights` (rank x lags) are held fixed instead of being learnt.
    """
    # Blank steps at the end hold no data, so their patterns are exactly the forecast.
    steps = max(np.flatnonzero(~np.isnan(values).all(axis=1)).max(initial=0) + 1, max(lags) + 1)
    values, blank, series = values[:steps], len(values) - steps, values.shape[1]
    penalties = penalties or Penalties.for_size(steps, series)
    lag_array = np.array(sorted(lags), dtype=np.int64)
    standard, centre, scale = standardised(values)
    data = _Observed(standard)
    ridge = 2 * penalties.lambda_w / penalties.lambda_x
    x = np.ascontiguousarray((leading_patterns(standard, rank) if start is None else start[:steps, :rank]).T)
    for iteration in range(iterations):
        progress(Step(iteration / iterations, "Finding shared patterns"))
        f = data.loadings(x, penalties.lambda_f)
        w = lag_weights(x, lag_array, ridge) if weights is None else np.ascontiguousarray(weights, float)
        f, x = _balanced(f, x, w, lag_array, penalties)
        x = _patterns(data, f, x, w, lag_array, penalties)
    f = data.loadings(x, penalties.lambda_f)
    w = lag_weights(x, lag_array, ridge) if weights is None else np.ascontiguousarray(weights, float)
    model = Trmf(x.T, f, w, lag_array, centre, scale)
    return replace(model, patterns=np.vstack([x.T, model.future_patterns(blank)])) if blank else model


def leading_patterns(standard: np.ndarray, rank: int) -> np.ndarray:
    """The leading singular vectors, at a cost that is linear in steps and in series."""
    from sklearn.utils.extmath import randomized_svd

    y = np.nan_to_num(interpolated(standard, ends=False))
    left, singular, _ = randomized_svd(
        y, min(rank, *y.shape), n_oversamples=8, n_iter=2, power_iteration_normalizer="QR", random_state=0
    )
    return left * np.sqrt(singular)


class _Observed:
    """The data term. Complete series share one Gram matrix, and those with gaps correct it.

    Each of these lists its gaps, with the sign -1 or, if they are the greater part, its values, with 1.
    """

    def __init__(self, standard: np.ndarray) -> None:
        gaps = np.isnan(standard.T)
        self.y = np.ascontiguousarray(np.where(gaps, 0.0, standard.T))
        counts = gaps.sum(axis=1)
        self.sparse = 2 * counts > len(standard)
        self.gappy = counts > 0
        series, steps = np.nonzero((gaps != self.sparse[:, None])[self.gappy])
        bounds = np.searchsorted(series, np.arange(self.gappy.sum() + 1))
        signs = np.where(self.sparse[self.gappy], 1.0, -1.0)
        self.cells = (bounds, steps.copy(), signs)
        self.listed = scipy.sparse.csr_array((signs[series], steps, bounds), (len(signs), len(standard)))

    def loadings(self, x: np.ndarray, ridge: float) -> np.ndarray:
        """A ridge regression for each series, on the steps at which it was observed."""
        moments = self.y @ x.T
        gram = x @ x.T
        f = moments @ np.linalg.inv(gram + ridge * np.eye(len(x)))
        if self.gappy.any():
            f[self.gappy] = own_loadings(x.T.copy(), *self.cells, gram, ridge, moments[self.gappy])
        return f


@kernel(fastmath=True, error_model="numpy")
def _listed_products(
    f: np.ndarray, bounds: np.ndarray, steps: np.ndarray, signs: np.ndarray, direction: np.ndarray
) -> np.ndarray:
    """What the listed cells add to the Hessian's product with `direction`. Both are steps x rank."""
    product = np.zeros_like(direction)
    for series in range(len(f)):
        for cell in range(bounds[series], bounds[series + 1]):
            step = steps[cell]
            fitted = 0.0
            for i in range(f.shape[1]):
                fitted += f[series, i] * direction[step, i]
            fitted *= signs[series]
            for i in range(f.shape[1]):
                product[step, i] += fitted * f[series, i]
    return product


def _balanced(
    f: np.ndarray, x: np.ndarray, w: np.ndarray, lags: np.ndarray, penalties: Penalties
) -> tuple[np.ndarray, np.ndarray]:
    """Share each pattern's size between F and X so that the penalties are least.

    FX does not change. Left to the other steps, this alone takes hundreds of turns.
    """
    on_f = penalties.lambda_f * (f**2).sum(axis=0)
    roughness = (innovations(x, w, lags)[0] ** 2).sum(axis=1) + penalties.eta * (x**2).sum(axis=1)
    factor = ((on_f + 1e-30) / (penalties.lambda_x / 2 * roughness + 1e-30)) ** 0.25
    return f / factor, x * factor[:, None]


def _patterns(
    data: _Observed, f: np.ndarray, x: np.ndarray, w: np.ndarray, lags: np.ndarray, penalties: Penalties
) -> np.ndarray:
    """A few steps of conjugate gradients on X, with the Hessian's diagonal as the preconditioner."""
    half = penalties.lambda_x / 2
    full, gappy = f[~data.sparse], np.ascontiguousarray(f[data.gappy])
    shared = full.T @ full + half * penalties.eta * np.eye(len(x))

    def hessian(direction: np.ndarray) -> np.ndarray:
        product = shared @ direction + half * innovations(direction, w, lags)[1]
        if len(gappy):
            product += _listed_products(gappy, *data.cells, direction.T.copy()).T
        return product

    diagonal = (np.diag(shared) + half * (1 + (w**2).sum(axis=1)))[:, None]
    if len(gappy):
        diagonal = diagonal + (data.listed.T @ gappy**2).T
    return conjugate_gradients(hessian, f.T @ data.y, x, diagonal, most=10, tolerance=0.1)
