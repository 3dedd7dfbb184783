"""The band of a sum of series, whose errors neither cancel nor add up in full."""

import numpy as np

from ....stats.series import floor, interpolated
from .bands import band
from .running import Run

_NEWCOMERS_CORRELATION = 0.3
"""How far the errors of series that could not be tried are taken to go together."""


def total_band(
    done: Run, values: np.ndarray, members: np.ndarray, level: float
) -> tuple[np.ndarray, np.ndarray]:
    """From the sum's own past errors. A series that is too new to be among those adds its own band."""
    if not members.any():
        return np.zeros(len(done.mean)), np.zeros(len(done.mean))
    trial_counts = (~np.isnan(done.actual - done.trials)).sum(axis=(0, 1))
    tried = members & (2 * trial_counts >= trial_counts[members].max())
    bounds = _band_of_sum(done, values, tried, level)
    new = members & ~tried
    if not new.any():
        return bounds
    mean = done.mean[:, members].sum(axis=1)
    reaches = []
    for of_sum, of_each in zip(bounds, done.band(values, level), strict=True):
        own = np.abs(of_each - done.mean)[:, new]
        together = _NEWCOMERS_CORRELATION * own.sum(axis=1) ** 2
        apart = (1 - _NEWCOMERS_CORRELATION) * (own**2).sum(axis=1)
        reaches.append(np.sqrt((of_sum - done.mean[:, tried].sum(axis=1)) ** 2 + together + apart))
    return np.maximum(mean - reaches[0], floor(values)[members].min()), mean + reaches[1]


def _band_of_sum(
    done: Run, values: np.ndarray, members: np.ndarray, level: float
) -> tuple[np.ndarray, np.ndarray]:
    each = done.trials[..., members]
    errors = done.actual[..., members] - each
    sizes = np.nan_to_num(np.abs(each))
    seen = ~np.isnan(errors)
    mostly_seen = seen.any(axis=2) & (2 * (sizes * seen).sum(axis=2) >= sizes.sum(axis=2))
    trials = np.nansum(each, axis=2, keepdims=True)
    actual = np.where(mostly_seen[..., None], trials + np.nansum(errors, axis=2, keepdims=True), np.nan)
    mean = done.mean[:, members].sum(axis=1, keepdims=True)
    history = done.history(values)[:, members]
    # Bridged, so that a gap in one series does not pass for a jump of the sum.
    sums = np.where(np.isnan(history).all(axis=1), np.nan, np.nansum(interpolated(history), axis=1))
    lower, upper = band(mean, trials, actual, sums[:, None], done.past.task.seasons, level)
    return lower[:, 0], upper[:, 0]
