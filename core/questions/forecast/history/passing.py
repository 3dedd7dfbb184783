"""Which surprising values will pass. In some tables a surprise is rather the first sign of a change."""

import numpy as np

from ....methods.forecaster import Task
from ....stats.arrays import ratio
from ....stats.series import logs_if_positive, quantile
from .outliers import NORMAL_80, ODD, day_length, proven_season

_FEWEST_CHANGES = 10
_MOSTLY = 0.75
_OVER_LASTING = 2.0
_ABRUPT = 3.5
"""In usual changes from one season to the next."""


def passing(values: np.ndarray, distance: np.ndarray, task: Task) -> np.ndarray:
    """A mask of the values to set aside, given each one's `distance` from what was expected."""
    season = proven_season(task, len(values))
    if not season:
        return np.abs(distance) > ODD
    scaled = logs_if_positive(values)
    changes = scaled[season:] - scaled[:-season]
    sizes = np.abs(ratio(changes, quantile(np.abs(changes), 0.8) / NORMAL_80))
    odd = np.abs(distance) > _least_distance(changes, sizes, season)
    if day_length(task) == 1:
        # A weekday that has crept away from the others, by ordinary changes, is not odd.
        ordinary = sizes < _ABRUPT
        odd[2 * season :] &= ~(ordinary[season:] & ordinary[:-season])
    return odd


def _least_distance(changes: np.ndarray, sizes: np.ndarray, season: int) -> float:
    """`ODD`, or more in a table whose large changes mostly lasted, as those of a timetable do."""
    earlier, now, later = slice(None, -2 * season), slice(season, -season), slice(2 * season, None)
    # The way back from an oddity is a large change too, but follows another.
    sudden = (sizes[now] > ODD) & (sizes[earlier] < ODD / 2) & ~np.isnan(changes[later])
    lasted = changes[later][sudden] / changes[now][sudden] > -0.5
    if sudden.any(axis=1).sum() < _FEWEST_CHANGES or lasted.mean() < _MOSTLY:
        return ODD
    return _OVER_LASTING * float(np.quantile(sizes[now][sudden][lasted], 0.99))
