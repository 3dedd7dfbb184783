"""Many noisy series are drawn towards a forecast of their total.

A growth or a season that they share can be lost in the noise of each, and yet be plain in their sum.
"""

from typing import NamedTuple

import numpy as np

from ....stats.arrays import ratio
from ....stats.series import average

_FEWEST = 10
"""Series of a like size. With fewer, the total is little smoother than its parts."""
_NOISY = 0.3
"""Series that are missed by this share of their size may follow their total wholly, and others in part."""


class Crowd(NamedTuple):
    members: np.ndarray
    """A mask of the series."""
    total: np.ndarray
    """Steps x 1."""


def crowd_of(values: np.ndarray, reach: int) -> Crowd | None:
    """The running series that are never negative. In a gap, a series follows the others."""
    members = ~(values < 0).any(axis=0) & ~np.isnan(values[-reach:]).all(axis=0)
    sizes = np.nan_to_num(average(values[-max(reach, len(values) // 3) :])) * members
    if not sizes.any() or np.square(sizes / sizes.sum()).sum() > 1 / _FEWEST:
        return None
    seen = ~np.isnan(values) @ sizes / sizes.sum()
    return Crowd(members, np.where(seen > 0.5, ratio(np.nan_to_num(values) @ members, seen), np.nan)[:, None])


def reconciled(parts: np.ndarray, whole: np.ndarray, actual: np.ndarray, members: np.ndarray) -> np.ndarray:
    """`parts` (windows x leads x series), scaled to the mix of their sum and `whole` that erred least.

    `actual` is what followed in the trial windows, which come first. Each is mixed as the others advise.
    """
    windows, leads, _ = actual.shape
    actual = actual[..., members]
    misses = actual - parts[:windows, :leads, members]
    noise = ratio(np.nansum(np.abs(misses)), np.nansum(actual), 0.0)
    summed = np.nansum(parts[..., members], axis=-1)
    gaps = np.nan_to_num(whole - summed)
    # Where a series has no outcome, only the others' share of the gap is on trial.
    tried = gaps[:windows, :leads] * ratio(np.nansum(actual - misses, axis=-1), summed[:windows, :leads], 0.0)
    products, squares = (tried * np.nansum(misses, axis=-1)).sum(axis=1), np.square(tried).sum(axis=1)
    weights = ratio(_others(products), _others(squares), 0.0).clip(0, 1) * min(1.0, noise / _NOISY)
    return parts * (1 + (weights[:, None] * ratio(gaps, summed, 0.0))[..., None] * members)


def _others(each: np.ndarray) -> np.ndarray:
    """The sum without each window, and then with all."""
    return each.sum() - np.append(each, 0.0)
