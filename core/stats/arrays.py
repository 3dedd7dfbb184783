"""Small operations on arrays. Those that step over gaps need numba, and are in `series.py`."""

from collections.abc import Iterator

import numpy as np


def some_rows(count: int, most: int) -> np.ndarray:
    """The positions, in order, of at most `most` out of `count` rows: the same random choice each time."""
    return np.sort(np.random.default_rng(0).choice(count, min(count, most), replace=False))


def blocks(count: int, cells_each: int, cells: int = 2_000_000) -> Iterator[slice]:
    """Slices of `count` items, each small enough that its working arrays take little memory."""
    size = max(1, cells // cells_each)
    return (slice(start, start + size) for start in range(0, count, size))


def ratio(top: np.ndarray | float, bottom: np.ndarray | float, otherwise: float = np.nan) -> np.ndarray:
    """`top / bottom`, or `otherwise` where `bottom` is not positive."""
    result = np.full(np.broadcast_shapes(np.shape(top), np.shape(bottom)), otherwise)
    return np.divide(top, bottom, out=result, where=np.greater(bottom, 0))


def root_mean_square(errors: np.ndarray) -> float:
    return float(np.sqrt(np.mean(np.square(errors))))
