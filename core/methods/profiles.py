"""Each series' average shape over a season, with its noise shrunk away."""

import numpy as np
import scipy

from ..stats.arrays import ratio
from ..stats.series import (
    average,
    cycles,
    interpolated,
    moving_average,
    repeated,
    value_counts,
)


def seasonal_part(values: np.ndarray, seasons: tuple[int, ...], horizon: int = 0) -> np.ndarray:
    """The sum of the seasons' shapes, over the history and then the horizon."""
    steps = len(values)
    gaps = np.isnan(values)
    total = np.zeros((steps + horizon, values.shape[1]))
    # A gap bridged by a straight line misleads the trend, less so once the seasons are roughly known.
    for _ in range(0 if not seasons else 2 if gaps.any() else 1):
        bridged = np.nan_to_num(interpolated(values - total[:steps])) + total[:steps]
        rest = values - moving_average(bridged, seasons[-1])
        total = np.zeros_like(total)
        for season in seasons:
            shape = _shape(cycles(rest - total[:steps], season))
            total += repeated(shape, -steps, horizon)
    return total


def _shape(folded: np.ndarray) -> np.ndarray:
    """The mean cycle: what the series have in common, and of the rest, each harmonic as far as it is sure."""
    season, series = folded.shape[1:]
    mean = average(folded)
    counts = value_counts(folded)
    scatter = scipy.fft.rfft(np.nan_to_num(folded - mean), axis=1)
    spare = np.maximum(counts - 1, 0).mean(axis=0)
    noise = ratio((np.abs(scatter) ** 2).sum(axis=0), spare * counts.mean(axis=0), 0.0)[1:]
    mean = np.nan_to_num(interpolated(mean - average(mean)))
    unit = np.sqrt(noise.mean(axis=0) / season + 0.01 * mean.var(axis=0)) + 1e-12
    shared = _denoised(mean / unit) * unit if series > 2 else np.zeros_like(mean)
    own = scipy.fft.rfft(mean - shared, axis=0)
    power = scipy.ndimage.uniform_filter1d(np.abs(own[1:]) ** 2, 5, axis=0)
    own[1:] *= (1 - ratio(scipy.ndimage.uniform_filter1d(noise, 5, axis=0), power, 0.0)).clip(0, 1)
    return np.where(counts.sum(axis=0) > season, shared + scipy.fft.irfft(own, season, axis=0), 0.0)


def _denoised(matrix: np.ndarray) -> np.ndarray:
    """The best estimate of a low-rank matrix under noise of variance 1 (Gavish and Donoho 2017)."""
    if len(matrix) > matrix.shape[1]:
        return _denoised(matrix.T).T
    aspect = len(matrix) / matrix.shape[1]
    squares, vectors = np.linalg.eigh(matrix @ matrix.T / matrix.shape[1])
    clear = squares > (1 + aspect**0.5) ** 2
    squares = squares[clear]
    vectors = vectors[:, clear]
    kept = np.sqrt(np.maximum((squares - aspect - 1) ** 2 - 4 * aspect, 0)) / squares
    return vectors * kept @ (vectors.T @ matrix)
