"""The calendar as columns of numbers: a trend, the time of year, the weekday and the time of day.

Dates are days since 1 January 1970, as the clock showed them.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

YEAR_DAYS = 365.2425
TREND, YEAR, WEEK, DAY = "trend", "time of year", "day of the week", "time of day"

HARMONICS = (range(1, 3), range(3, 7), range(7, 13), range(13, 27))
"""From the broad shape of a cycle to its finest detail. Each band is taken, or shrunk, as one."""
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


def weekdays(days: np.ndarray) -> np.ndarray:
    return np.eye(7)[np.floor(days).astype(np.int64) % 7]


def seasons(days: np.ndarray) -> dict[str, list[Callable[[np.ndarray], np.ndarray]]]:
    """The cycles that these dates can show, each with its bases from the broadest to the finest.

    Waves suit what follows the sun, and months what follows the calendar, such as a peak in December.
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
        found[YEAR] = [*bases[:2], months, *bases[2:]]
    if span >= 14 and step < 7:
        found[WEEK] = [weekdays]
    if span >= 2 and len(np.unique(np.round(distinct % 1, 4))) > 2:
        found[DAY] = waves(1.0, HARMONICS[:3]) or [Harmonics(1.0, HARMONICS[0], np.inf)]
    return found
