"""Rolling-origin evaluation: windows that are each forecast from the steps before them."""

from collections.abc import Sequence

import numpy as np


def rolling_windows(stop: int, length: int, count: int, stride: int | None = None) -> list[slice]:
    """Earliest first, with the last one ending at `stop`. Without a `stride`, each follows the other."""
    stride = stride or length
    return [slice(end - length, end) for end in range(stop - (count - 1) * stride, stop + 1, stride)]


def outcomes(values: np.ndarray, origins: Sequence[int], horizon: int) -> np.ndarray:
    """What followed each origin: windows x horizon x series, NaN beyond the end."""
    actual = np.full((len(origins), horizon, values.shape[1]), np.nan)
    for window, origin in zip(actual, origins, strict=True):
        window[: len(values) - origin] = values[origin : origin + horizon]
    return actual
