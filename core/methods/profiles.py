"""Each series' average shape over a season, with its noise shrunk away; and the scale that it adds on."""

from dataclasses import dataclass

import numpy as np
import scipy

from ..stats.arrays import ratio
from ..stats.series import average, cycles, interpolated, repeated, standardised, variance


@dataclass(frozen=True, eq=False)
class Scale:
    """Logarithms for the series whose swings grow with their level, and then standard units."""

    logged: np.ndarray
    shift: np.ndarray
    centre: np.ndarray
    deviation: np.ndarray
    bias: np.ndarray
    """What the mean of a logged series has over its median. Without it, totals would fall short."""

    def restore(self, values: np.ndarray) -> np.ndarray:
        values = self.centre + self.deviation * values
        return np.where(self.logged, np.exp(np.minimum(values + self.bias, 300)) - self.shift, values)


def rescaled(values: np.ndarray, seasons: tuple[int, ...]) -> tuple[np.ndarray, Scale]:
    """The series on whichever scale, plain or logarithmic, makes their changes more likely (Box and Cox)."""
    low = np.fmin.reduce(values)
    mean = average(values)
    possible = (low >= 0) & (5 * (values == 0).sum(axis=0) < (~np.isnan(values)).sum(axis=0))
    # The shift keeps values near zero from dominating, and growth from compounding too fast.
    shift = np.where(possible, mean - low, 0)
    logs = np.log(np.where(possible, values + shift, 1.0))
    lag = max([1, *(season for season in seasons if 2 * season <= len(values))])
    changes = logs[lag:] - logs[:-lag]
    stretch = np.exp(average(logs[lag // 2 : len(logs) - lag // 2]))
    logged = possible & (variance(changes) * stretch**2 < variance(values[lag:] - values[:-lag]))
    noise = np.fmin(variance(changes) / 2, variance(np.diff(changes, axis=0)) / 4)
    standard, centre, deviation = standardised(np.where(logged, logs, values))
    return standard, Scale(logged, shift, centre, deviation, noise / 2)


def trend(values: np.ndarray, width: int) -> np.ndarray:
    """The centred mean over `width` steps, carried to both ends along its own slope. No gaps are allowed."""
    sums = np.vstack([np.zeros(values.shape[1]), np.cumsum(values, axis=0)])
    means = (sums[width:] - sums[:-width]) / width
    if width % 2 == 0 and len(means) > 1:
        means = (means[1:] + means[:-1]) / 2
    reach = min(width, len(means) - 1)
    front = (len(values) - len(means)) // 2
    before = np.arange(-front, 0)[:, None] * (means[reach] - means[0]) / max(reach, 1)
    after = np.arange(1, len(values) - len(means) - front + 1)[:, None] * (means[-1] - means[-1 - reach])
    return np.vstack([means[0] + before, means, means[-1] + after / max(reach, 1)])


def seasonal_part(values: np.ndarray, seasons: tuple[int, ...], horizon: int = 0) -> np.ndarray:
    """The sum of the seasons' shapes, over the history and then the horizon."""
    steps = len(values)
    gaps = np.isnan(values)
    total = np.zeros((steps + horizon, values.shape[1]))
    # A gap bridged by a straight line misleads the trend, less so once the seasons are roughly known.
    for _ in range(0 if not seasons else 2 if gaps.any() else 1):
        bridged = np.nan_to_num(interpolated(values - total[:steps])) + total[:steps]
        rest = values - trend(bridged, seasons[-1])
        total = np.zeros_like(total)
        for season in seasons:
            shape = _shape(cycles(rest - total[:steps], season))
            total += repeated(shape, -steps, horizon)
    return total


def _shape(folded: np.ndarray) -> np.ndarray:
    """The mean cycle: what the series have in common, and of the rest, each harmonic as far as it is sure."""
    season, series = folded.shape[1:]
    mean = average(folded)
    counts = (~np.isnan(folded)).sum(axis=0)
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
