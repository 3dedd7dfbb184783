"""Values that lie so far from all the others that they must be codes or slips."""

import numpy as np

_FAR = 20  # In widths of the middle 80% of the distinct values.
_LEAP = 5  # A long tail thins out by degrees. A code for "missing" is this much further than the last value.
_FEWEST_DISTINCT = 8


def is_wild(values: np.ndarray) -> np.ndarray:
    """For each value: does it lie so far from all the others that it must be a code or a slip?"""
    distinct = np.unique(values[~np.isnan(values)])
    if len(distinct) < _FEWEST_DISTINCT:
        return np.zeros(len(values), bool)
    last = len(distinct) - 1
    low, high = distinct[round(0.1 * last)], distinct[round(0.9 * last)]
    middle = distinct[last // 2] / 2 + distinct[-1 - last // 2] / 2
    if max(middle - distinct[0], distinct[-1] - middle) <= _FAR * (high - low):
        return np.zeros(len(values), bool)
    distances = np.sort(np.abs(distinct - middle))
    leaps = (distances[1:] > _FAR * (high - low)) & (distances[1:] > _LEAP * distances[:-1])
    return np.abs(values - middle) >= distances[1:][leaps].min(initial=np.inf)
