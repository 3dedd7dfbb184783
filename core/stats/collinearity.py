"""Columns that carry the same information. Judged one at a time, each would hide behind the other."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
import pandas as pd

_ALIKE = 0.7  # A squared correlation.


def count(codes: np.ndarray) -> int:
    return int(codes.max()) + 1


def within(columns: np.ndarray, strata: np.ndarray) -> np.ndarray:
    """The columns less their means in each stratum."""
    return columns - pd.DataFrame(columns).groupby(strata).transform("mean").to_numpy()


def twin_sets(inputs: Sequence[np.ndarray], strata: np.ndarray) -> list[list[int]]:
    """The positions of the inputs, in sets of those that all but repeat each other within the strata."""
    from scipy.cluster.hierarchy import fcluster, linkage

    if len(inputs) == 1:
        return [[0]]
    spaces = [_orthonormal(within(columns, strata)) for columns in inputs]
    spare = len(strata) - count(strata)
    distances = [1 - _likeness(first, second, spare) for first, second in combinations(spaces, 2)]
    labels = fcluster(linkage(distances, "average"), 1 - _ALIKE, "distance")
    return [np.flatnonzero(labels == label).tolist() for label in np.unique(labels)]


def _orthonormal(columns: np.ndarray) -> np.ndarray:
    left, singular, _ = np.linalg.svd(columns, full_matrices=False)
    return left[:, singular > 1e-8]


def _likeness(first: np.ndarray, second: np.ndarray, rows: int) -> float:
    """The mean squared canonical correlation, beyond chance: Spearman's, eta or Cramér's V, squared."""
    fewer, more = sorted((first.shape[1], second.shape[1]))
    if not fewer or more >= rows:
        return 0.0
    shared = np.square(first.T @ second).sum() / fewer
    return float(np.clip(1 - (1 - shared) * rows / (rows - more), 0, 1))
