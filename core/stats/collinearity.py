"""Columns that carry the same information. Judged one at a time, each would hide behind the other."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from .arrays import orthonormal
from .groups import demeaned, group_count

_ALIKE = 0.7  # A squared correlation.


def collinear_clusters(inputs: Sequence[np.ndarray], strata: np.ndarray) -> list[list[int]]:
    """The positions of the inputs, in sets of those that all but repeat each other within the strata."""
    from scipy.cluster.hierarchy import fcluster, linkage

    if len(inputs) == 1:
        return [[0]]
    spaces = [orthonormal(demeaned(columns, strata)) for columns in inputs]
    spare = len(strata) - group_count(strata)
    distances = [1 - _likeness(first, second, spare) for first, second in combinations(spaces, 2)]
    labels = fcluster(linkage(distances, "average"), 1 - _ALIKE, "distance")
    return [np.flatnonzero(labels == label).tolist() for label in np.unique(labels)]


def _likeness(first: np.ndarray, second: np.ndarray, rows: int) -> float:
    """The mean squared canonical correlation, beyond chance: Spearman's, eta or Cramér's V, squared."""
    fewer, more = sorted((first.shape[1], second.shape[1]))
    if not fewer or more >= rows:
        return 0.0
    shared = np.square(first.T @ second).sum() / fewer
    return float(np.clip(1 - (1 - shared) * rows / (rows - more), 0, 1))
