"""Weighting several forecasts by their errors in past windows.

The table as a whole settles the weights that would have erred least, drawn towards a prior since a few
windows say little. Each series then drops the members that did much worse on it than its best. Last, the
blend leans towards seasonal naive as far as the windows leave in doubt which of the two is better.
"""

import numpy as np
import scipy

from ....stats.arrays import ratio
from ....stats.series import average

_MOST_CELLS = 20_000
_FOLDS = 4
_OFTEN_EXACT = 0.1
_LEANS = np.linspace(0, 1, 11)


def blend_weights(errors: np.ndarray, prior: np.ndarray, most_trust: float = 0.5) -> np.ndarray:
    """Members x series, from errors of members x windows x horizon x series.

    `most_trust` is how far ample evidence can move the weights from `prior`.
    """
    misses = np.sqrt(average(errors**2, (1, 2)))
    usual = np.fmin.reduce(misses) + 0.05 * average(misses)
    cells = ratio(errors, usual).reshape(len(errors), -1).T
    cells = cells[~np.isnan(cells).any(axis=1)]
    if not len(cells):
        return np.tile(prior[:, None], errors.shape[-1])
    trust = most_trust * len(cells) / (len(cells) + 100)
    overall = (1 - trust) * prior + trust * _best_weights(cells[:: 1 + len(cells) // _MOST_CELLS])
    counts = (~np.isnan(errors[0])).sum(axis=(0, 1))
    relative = np.log(ratio(misses + 0.05 * average(misses), usual, 1.0))
    weights = overall[:, None] * np.exp(-3 * counts / (counts + 10) * np.nan_to_num(relative) ** 2)
    return weights / weights.sum(axis=0)


def _best_weights(cells: np.ndarray) -> np.ndarray:
    """The weights, non-negative and summing to 1, with the least Huber loss: by reweighted squares."""
    size = cells.shape[1]
    weights = np.full(size, 1 / size)
    for _ in range(4):
        gram = cells.T @ (cells / np.maximum(np.abs(cells @ weights), 1)[:, None]) / len(cells)
        root = np.linalg.cholesky(gram + 1e-3 * (1 + 1e-6 * np.trace(gram)) * np.eye(size))
        # The least of w'Gw on the simplex is proportional to the least of w'Gw - 2 sum(w) over w >= 0.
        weights = scipy.optimize.nnls(root.T, np.linalg.solve(root, np.ones(size)))[0]
        weights /= weights.sum()
    return weights


def lean(blend_errors: np.ndarray, baseline_errors: np.ndarray) -> float:
    """The share of the forecast to hand to a baseline, from errors of windows x horizon x series.

    It is the share that would have erred least or, if more, the chance that the baseline is the better.
    """
    usual = np.sqrt(average(blend_errors**2 + baseline_errors**2, (0, 1)) / 2)
    own = ratio(blend_errors, usual)
    step = ratio(baseline_errors, usual) - own
    tried = ~np.isnan(step).all(axis=(1, 2))
    if tried.sum() < 2:
        return 0.0
    # Nearly absolute errors, except for a slow seller, whose best forecast by those is always zero.
    bend = np.where((baseline_errors == 0).mean(axis=(0, 1)) > _OFTEN_EXACT, 1.0, 0.3)
    losses = np.array(
        [
            np.nansum(scipy.special.huber(bend, own + share * step) / bend, axis=(1, 2))[tried]
            for share in _LEANS
        ]
    )
    excess = losses[-1] - losses[0]
    standard_error = excess.std(ddof=1) / np.sqrt(len(excess))
    baseline_better = scipy.special.ndtr(-ratio(excess.mean(), standard_error, np.inf))
    return float(max(_LEANS[losses.sum(axis=1).argmin()], baseline_better))


def blended_trials(trials: np.ndarray, actual: np.ndarray, prior: np.ndarray) -> np.ndarray:
    """The blend in each past window, weighted from other windows so that it is not flattered."""
    blend = np.empty_like(actual)
    windows = np.arange(len(actual))
    for fold in np.array_split(windows, min(_FOLDS, len(windows))):
        others = np.setdiff1d(windows, fold)
        weights = blend_weights(trials[:, others] - actual[others], prior)
        blend[fold] = (trials[:, fold] * weights[:, None, None]).sum(axis=0)
    return blend
