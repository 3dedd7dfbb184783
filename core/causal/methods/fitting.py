"""One fit of one method to standardised arrays."""

from dataclasses import dataclass

import numpy as np

from ...progress import Progress, part, silent
from ..knowledge import Rules
from ..settings import Method
from .direct import direct_order
from .equivalence_class import find_class
from .ica import ica_order
from .pruning import precedes, prune
from .search import search_order


@dataclass(frozen=True, eq=False)
class Fit:
    order: np.ndarray
    weights: np.ndarray
    """[cause, effect]. An undirected edge points the way of `order`, as one graph of its class does."""
    undirected: np.ndarray
    """Symmetric."""
    converged: bool = True

    @property
    def arrows(self) -> np.ndarray:
        return (self.weights != 0) & ~self.undirected


def standardise(data: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Give each row mean 0 and variance 1, in place, and return what they were. A constant row becomes 0."""
    mean = data.mean(axis=1)
    data -= mean[:, None]
    deviation = np.sqrt(np.einsum("ij,ij->i", data, data) / data.shape[1])
    data /= np.where(deviation > 0, deviation, 1)[:, None]
    return mean, deviation


def correlate(data: np.ndarray) -> np.ndarray:
    correlation = data @ data.T / data.shape[1]
    np.fill_diagonal(correlation, 1)
    return correlation


def fit_graph(
    method: Method,
    data: np.ndarray,
    correlation: np.ndarray,
    rules: Rules,
    *,
    whole: tuple[np.ndarray, int] | None = None,
    progress: Progress = silent,
) -> Fit:
    """`data` has a row for each variable.

    Where it is only part of a table, `whole` is the correlation and the number of rows to prune by.
    """
    pruned_by, rows = whole or (correlation, data.shape[1])
    if method in ("pc", "ges"):
        order, links, undirected = find_class(method, pruned_by, rows, rules, progress)
        return Fit(order, prune(pruned_by, rows, links, links, lasso=False), undirected)
    converged = True
    if method == "ica":
        unmixing = ica_order(data, correlation, rules.before, progress)
        order = unmixing.order
        converged = unmixing.converged
    else:
        order, _ = direct_order(data, correlation, rules.before, progress=part(progress, 0, 0.7))
    if method == "auto":
        order, _ = search_order(data, correlation, order, rules, part(progress, 0.7, 1))
    weights = weigh(method, pruned_by, rows, order, rules)
    return Fit(order, weights, np.zeros(weights.shape, bool), converged)


def weigh(method: Method, correlation: np.ndarray, rows: int, order: np.ndarray, rules: Rules) -> np.ndarray:
    """The pruned weights for an order. `auto` keeps the parents by which its search scored the order."""
    return prune(correlation, rows, precedes(order) & rules.allowed, rules.required, lasso=method != "auto")
