"""ICA-LiNGAM's causal order (Shimizu et al. 2006): unmix, permute, scale, and make B = I - W triangular."""

from dataclasses import dataclass

import numpy as np

from ...runtime.progress import Progress, Step, silent
from .entropy import compiled

MOST_ITERATIONS = 200
_EXACT_UP_TO = 8


@dataclass(frozen=True, eq=False)
class Unmixing:
    """The stages of the method. As in the paper, a row is an equation and a column is a variable."""

    found: np.ndarray
    permuted: np.ndarray
    scaled: np.ndarray
    order: np.ndarray
    converged: bool


def _inverse_root(matrix: np.ndarray) -> np.ndarray:
    values, vectors = np.linalg.eigh(matrix)
    return vectors / np.sqrt(np.maximum(values, 1e-13)) @ vectors.T


def fast_ica(
    data: np.ndarray, correlation: np.ndarray, progress: Progress = silent
) -> tuple[np.ndarray, bool]:
    """Hyvärinen's (1999) symmetric FastICA with log cosh: W, and whether it settled.

    It starts from the white signals nearest to the variables, so no random start can change the graph. It
    returns its failure to settle, which scikit-learn's could only raise as a process-wide warning.
    """
    whitening = _inverse_root(correlation)
    white = (whitening @ data).astype(np.float32)
    rotation = np.eye(len(data))
    for iteration in range(MOST_ITERATIONS):
        progress(Step(iteration / MOST_ITERATIONS, "Unmixing the columns"))
        contrast = np.tanh(rotation.astype(np.float32) @ white)
        slope = 1 - np.einsum("ij,ij->i", contrast, contrast) / data.shape[1]
        update = contrast @ white.T / data.shape[1] - slope[:, None] * rotation
        previous = rotation
        rotation = _inverse_root(update @ update.T) @ update
        if np.abs(np.einsum("ij,ij->i", rotation, previous)).min() > 1 - 1e-5:
            return rotation @ whitening, True
    return rotation @ whitening, False


def ica_order(
    data: np.ndarray, correlation: np.ndarray, before: np.ndarray, progress: Progress = silent
) -> Unmixing:
    from scipy.optimize import linear_sum_assignment

    found, converged = fast_ica(data, correlation, progress)
    _, places = linear_sum_assignment(1 / np.maximum(np.abs(found), 1e-12))
    permuted = found[np.argsort(places)]
    diagonal = np.diag(permuted)
    scaled = permuted / np.where(diagonal == 0, 1, diagonal)[:, None]
    squares = scaled.T**2 * (1 - np.eye(len(data)))
    search = _exact_order if len(data) <= _EXACT_UP_TO else _order_by_zeroing
    return Unmixing(
        found,
        permuted,
        scaled,
        search(np.ascontiguousarray(squares), np.ascontiguousarray(before)),
        converged,
    )


@compiled
def _exact_order(squares: np.ndarray, before: np.ndarray) -> np.ndarray:
    """The order with the least sum of `squares` [cause, effect] pointing backwards, built up over subsets."""
    count = len(squares)
    least = np.zeros(2**count)
    lasts = np.zeros(2**count, np.int64)
    for subset in range(1, 2**count):
        least[subset] = np.inf
        for last in range(count):
            if subset >> last & 1:
                cost = least[subset ^ 1 << last]
                for later in range(count):
                    if not subset >> later & 1:
                        cost += np.inf if before[later, last] else squares[later, last]
                if cost <= least[subset]:
                    least[subset], lasts[subset] = cost, last
    order = np.empty(count, np.int64)
    subset = 2**count - 1
    for place in range(count - 1, -1, -1):
        order[place] = lasts[subset]
        subset ^= 1 << lasts[subset]
    return order


def _order_by_zeroing(squares: np.ndarray, before: np.ndarray) -> np.ndarray:
    """Zero the smallest entries until an order exists.

    Always taking the variable whose largest entry from the remaining ones is smallest does just that.
    """
    barriers = np.where(before, np.inf, squares)
    remaining = list(range(len(squares)))
    order = []
    while remaining:
        order.append(remaining.pop(int(barriers[np.ix_(remaining, remaining)].max(axis=0).argmin())))
    return _settled(order, squares, before)


def _settled(order: list[int], squares: np.ndarray, before: np.ndarray) -> np.ndarray:
    """Zeroing looks only at the largest backward entry. Shift single variables while their sum falls."""
    swap_costs = np.where(before, 1e9, squares)
    swap_costs = swap_costs - swap_costs.T
    for _ in range(10):
        start = order
        for mover in start:
            home = order.index(mover)
            rest = [other for other in order if other != mover]
            costs = np.append(0, np.cumsum(swap_costs[mover, rest]))
            place = int(costs.argmin()) if costs.min() < costs[home] - 1e-5 else home
            order = [*rest[:place], mover, *rest[place:]]
        if order == start:
            break
    return np.array(order)
