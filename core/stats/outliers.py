"""Values that lie so far from all the others that they must be codes or slips."""

from functools import lru_cache

import numpy as np

from .arrays import some_rows

_FAR = 20
"""In widths of the middle 80% of the distinct values."""
ALIKE = 3
"""Far values within this factor of each other are of about one size."""
_CHANCE = 0.005
_TAIL = 20
_FEWEST_DISTINCT = 8
_SCREENED_ROWS = 5000
_NINES = {10**digits - 1 for digits in range(2, 8)}
_SURVEY_CODES = [
    -9,
    77,
    88,
    777,
    888,
    *(side * (nines - less) for nines in _NINES for less in range(4) for side in (1, -1)),
]
_LONGEST_SCALE = 10


def is_wild(values: np.ndarray) -> np.ndarray:
    """For each value: is it very far out, and beyond a gap that the column's own tail would not leave?

    A long tail, such as that of incomes or cities, thins out by degrees. In a Pareto tail the k-th largest
    log spacing times k is exponential (Rényi 1953), so each is tested against those next inside it.
    """
    nothing = np.zeros(len(values), bool)
    known = values[np.isfinite(values)]
    if len(known) > _SCREENED_ROWS:  # Sorting is slow, and needless if the ends are not far from a sample.
        sample = np.unique(np.append(known[_screened_rows(len(known))], [known.min(), known.max()]))
        if len(sample) >= _FEWEST_DISTINCT and _distances(sample[[0, -1]], sample).max() <= _FAR:
            return nothing
    distinct = np.unique(known)
    if len(distinct) < _FEWEST_DISTINCT:
        return nothing
    tail = np.sort(_distances(distinct, distinct))[::-1][: len(distinct) // 2 + 1]
    spacings = -np.diff(np.log(tail + 1))
    for last in np.flatnonzero(tail[:-2] > _FAR)[::-1]:
        inner = spacings[last + 1 :][:_TAIL]
        usual = np.mean(inner * np.arange(1, len(inner) + 1)) + 1e-100
        if len(inner) * np.log1p(spacings[last] / usual / len(inner)) > -np.log(_CHANCE):
            wild = _distances(values, distinct) >= tail[last]
            return wild & ~np.isin(values, _recurring(np.unique(values[wild])))
    return nothing


@lru_cache(maxsize=8)
def _screened_rows(count: int) -> np.ndarray:
    """Drawn once for all the columns of a table."""
    return some_rows(count, _SCREENED_ROWS)


def _recurring(far: np.ndarray) -> np.ndarray:
    """Of sorted far values, those with two others of about their size: one shop can dwarf the rest.

    A code for "missing" is always the same number, and so counts once.
    """
    low, high = np.sort([far / ALIKE, far * ALIKE], axis=0)
    return far[np.searchsorted(far, high, "right") - np.searchsorted(far, low) > 2]


def _distances(values: np.ndarray, distinct: np.ndarray) -> np.ndarray:
    """From the middle of the sorted `distinct` values, in widths of their middle 80%."""
    last = len(distinct) - 1
    middle = distinct[last // 2] / 2 + distinct[-1 - last // 2] / 2
    width = distinct[round(0.9 * last)] - distinct[round(0.1 * last)]
    with np.errstate(over="ignore"):
        return np.minimum(np.abs(values - middle) / width, np.finfo(float).max)


def is_missing_code(values: np.ndarray) -> np.ndarray:
    """For each value: is it a survey's 98 or 99 for "no answer", among answers on a short scale?"""
    if len(values) and any(float(end.reduce(values)) in _SURVEY_CODES for end in (np.fmin, np.fmax)):
        coded = np.isin(values, _SURVEY_CODES)
        rest = values[~coded & ~np.isnan(values)]
        on_a_scale = (
            len(rest) >= max(10, coded.sum()) and 0 < np.ptp(rest) <= _LONGEST_SCALE and not (rest % 1).any()
        )
        if (
            on_a_scale
            and np.abs(values[coded] - rest.mean()).min() > 2 * np.ptp(rest)
            and np.abs(rest).max() <= _LONGEST_SCALE
        ):
            return coded
    return np.zeros(len(values), bool)


def missing_code(values: np.ndarray) -> float | None:
    """The 99 or -999 that a survey or a logger wrote for a gap, if one lies well apart from all the rest.

    Its digits are evidence, so it need not be wild. None where `is_missing_code` leaves no doubt.
    """
    if is_missing_code(values).any():
        return None
    for end in (np.fmin.reduce(values), np.fmax.reduce(values)):
        if abs(end) in _NINES:
            rest = values[(values != end) & ~np.isnan(values)]
            if len(rest) >= 10 and np.abs(rest - end).min() > 3 * np.ptp(rest) > 0:
                return float(end)
    return None
