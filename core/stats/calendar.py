"""The calendar as columns of numbers: a trend, the time of year, the weekday and the time of day.

Dates are days since 1 January 1970, as the clock showed them.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import scipy

from .arrays import orthonormal, standardised, zscores
from .bases import Terms, curvature
from .groups import demeaned, group_count

YEAR_DAYS = 365.2425
TREND, YEAR, WEEK, DAY = "trend", "time of year", "day of the week", "time of day"

HARMONICS = (range(1, 3), range(3, 7), range(7, 13), range(13, 27))
"""From the broad shape of a cycle to its finest detail. Each band is taken, or shrunk, as one."""
_PERIODS_A_KNOT, _MOST_KNOTS = 20, 10
_LEVEL = 0.05
_MOST_SPENT = 2 / 3
_FEWEST_TURNS = 1.5
"""A cycle that was seen less often cannot be told from a trend."""


def fourier(turns: np.ndarray, harmonics: range, steps: float = np.inf) -> np.ndarray:
    """Sines and cosines of a cycle, without the harmonics that `steps` values a turn are too few to show."""
    angles = 2 * np.pi * turns[:, None] * [each for each in harmonics if each <= steps / 2 + 0.1]
    return np.hstack([np.sin(angles), np.cos(angles)])


@dataclass(frozen=True)
class Harmonics:
    period: float
    band: range
    steps: float

    def __call__(self, days: np.ndarray) -> np.ndarray:
        return fourier(days / self.period, self.band, self.steps)


def months(days: np.ndarray) -> np.ndarray:
    """An indicator for each month of the year."""
    month = np.floor(days).astype(np.int64).astype("datetime64[D]").astype("datetime64[M]").astype(np.int64)
    return np.eye(12)[month % 12]


def weeks(days: np.ndarray) -> np.ndarray:
    """An indicator for each ISO week, which belongs to the year of its Thursday."""
    thursdays = (np.floor((days + 3) / 7) * 7).astype(np.int64).astype("datetime64[D]")
    return np.eye(53)[(thursdays - thursdays.astype("datetime64[Y]")).astype(np.int64) // 7]


def weekdays(days: np.ndarray) -> np.ndarray:
    return np.eye(7)[np.floor(days).astype(np.int64) % 7]


def nearest_in_the_year(days: np.ndarray, among: np.ndarray) -> np.ndarray:
    """For each day, the one of `among` that is nearest to it in its time of year."""
    among = among[np.argsort(among % YEAR_DAYS)]
    phases = among % YEAR_DAYS
    midpoints = (phases + np.append(phases[1:], phases[0] + YEAR_DAYS)) / 2
    start = midpoints[-1] - YEAR_DAYS
    return among[np.searchsorted(midpoints, (days - start) % YEAR_DAYS + start) % len(among)]


def seasons(days: np.ndarray) -> dict[str, list[Callable[[np.ndarray], np.ndarray]]]:
    """The cycles that these dates can show, each with its bases from the broadest to the finest.

    Waves suit what follows the sun, and months and weeks what follows the calendar: a peak in December.
    """
    distinct = np.unique(days)
    if len(distinct) < 3:
        return {}
    span, step = np.ptp(distinct), np.median(np.diff(distinct))

    def waves(period: float, bands: Sequence[range]) -> list[Callable[[np.ndarray], np.ndarray]]:
        return [Harmonics(period, band, period / step) for band in bands if band.start < period / step / 2]

    found = {}
    if span >= _FEWEST_TURNS * YEAR_DAYS and months(distinct).any(axis=0).sum() > 1:
        bases = waves(YEAR_DAYS, HARMONICS if step < 28 else HARMONICS[:1])
        found[YEAR] = [*bases[:2], months, *bases[2:], *([weeks] if step == 7 else [])]
    if span >= 14 and step < 7:
        found[WEEK] = [weekdays]
    if span >= 2 and len(np.unique(np.round(distinct % 1, 4))) > 2:
        found[DAY] = waves(1.0, HARMONICS[:3]) or [Harmonics(1.0, HARMONICS[0], np.inf)]
    return found


def calendar_terms(times: np.ndarray, *, dated: bool) -> Terms:
    """A smooth trend and the `seasons`, in centred blocks by (cycle, detail), from the broadest."""
    distinct, places = np.unique(times, return_inverse=True)
    knots = int(np.clip(len(distinct) // _PERIODS_A_KNOT, 2, _MOST_KNOTS))
    terms: Terms = {(TREND, 0): standardised(distinct[:, None]), (TREND, 1): curvature(distinct, knots)}
    for cycle, bases in seasons(distinct).items() if dated else ():
        for detail, basis in enumerate(bases):
            columns = basis(distinct)
            terms[cycle, detail] = columns - columns.mean(axis=0)
    return {key: block[places] for key, block in terms.items()}


def calendar_followed(terms: Terms, values: np.ndarray, groups: np.ndarray) -> tuple[Terms, np.ndarray]:
    """The blocks of `terms` that the columns of `values` follow within their groups, and which columns do.

    Each block gets an F test of what it adds to the broader ones, and the columns' p-values are combined by
    Fisher's method. Detail that would use up most of the rows is not tried.
    """
    spare = len(groups) - group_count(groups)
    left = demeaned(zscores(values), groups)
    known = np.empty((len(groups), 0))
    added = {}
    for key, block in terms.items():
        new = orthonormal(demeaned(block, groups), known)
        if new.size and known.shape[1] + new.shape[1] <= _MOST_SPENT * spare:
            known = np.hstack([known, new])
            added[key] = new.shape[1], np.square(new.T @ left).mean(axis=0)
    spare -= known.shape[1]
    noise = np.square(left - known @ (known.T @ left)).sum(axis=0) / max(spare, 1) + 1e-300
    held: Terms = {}
    follows = np.zeros(values.shape[1], bool)
    for key, (size, squares) in added.items():
        p_values = np.maximum(scipy.special.fdtrc(size, spare, squares / noise), 1e-300)
        if scipy.special.chdtrc(2 * len(p_values), -2 * np.log(p_values).sum()) < _LEVEL:
            held[key] = terms[key]
            follows |= p_values < _LEVEL / len(p_values)
    return held, follows
