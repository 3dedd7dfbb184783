"""Small operations on arrays. Those that step over gaps need numba, and are in `series.py`."""

from collections.abc import Iterator, Sequence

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


def zscores(values: np.ndarray) -> np.ndarray:
    """Each column with mean 0 and variance 1, whatever its unit. A constant one becomes 0."""
    scaled = ratio(values, np.abs(values).max(axis=0, initial=0), 0.0)  # Huge squares would overflow.
    centred = (scaled - scaled.mean(axis=0)) * (np.ptp(scaled, axis=0) > 0)
    return ratio(centred, centred.std(axis=0), 0.0)


def standardised(columns: np.ndarray) -> np.ndarray:
    """The `zscores` of the columns that vary."""
    return zscores(columns[:, np.ptp(columns, axis=0) > 0])


def joined(blocks: Sequence[np.ndarray], rows: int) -> np.ndarray:
    return np.column_stack([np.empty((rows, 0), np.float32), *blocks])


def orthonormal(columns: np.ndarray, known: np.ndarray | None = None) -> np.ndarray:
    """An orthonormal basis of what `columns` span beyond the orthonormal `known` ones, but for rounding."""
    size = np.square(columns).sum()
    if known is not None:
        columns = columns - known @ (known.T @ columns)
    squares, axes = np.linalg.eigh(columns.T @ columns)
    real = squares > 1e-9 * size
    return columns @ (axes[:, real] / np.sqrt(squares[real]))
