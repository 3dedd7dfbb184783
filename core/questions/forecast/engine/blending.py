"""Weighting several forecasts by their errors in past windows.

The table as a whole settles the weights that would have erred least, drawn towards a prior since a few
windows say little. Each series then drops the members that did much worse on it than its best.
"""

import numpy as np
import scipy

from ....stats.arrays import ratio
from ....stats.series import average

_MOST_CELLS = 20_000
_FOLDS = 4


def blend_weights(
    errors: np.ndarray, prior: np.ndarray, most_trust: float = 0.5, noise: np.ndarray | float = 0.0
) -> np.ndarray:
    """Members x series, from errors of members x windows x horizon x series.

    `most_trust` is how far ample evidence can move the weights from `prior`. Misses below a series' `noise`
    were luck: where nothing happened to be sold in the windows, a forecast of zero only looks perfect.
    """
    misses = np.maximum(np.sqrt(average(errors**2, (1, 2))), noise)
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


def blended_trials(
    trials: np.ndarray, actual: np.ndarray, prior: np.ndarray, noise: np.ndarray | float = 0.0
) -> np.ndarray:
    """The blend in each past window, weighted from other windows so that it is not flattered."""
    blend = np.empty_like(trials[0])
    windows = np.arange(len(actual))
    for fold in np.array_split(windows, min(_FOLDS, len(windows))):
        others = np.setdiff1d(windows, fold)
        weights = blend_weights(trials[:, others, : actual.shape[1]] - actual[others], prior, noise=noise)
        blend[fold] = (trials[:, fold] * weights[:, None, None]).sum(axis=0)
    return blend
