"""Finding the cycles: those of the calendar that the data bear out, and any other that they show plainly."""

import numpy as np
import scipy

from ....stats.anomalies import ODD, screen, winsorised
from ....stats.arrays import ratio
from ....stats.series import average, cycles, repeated, standardised, value_counts
from ..settings import MAX_PERIOD, MAX_SEASONS

_MOST_SERIES = 100
_MOST_CELLS = 100_000
_FEWEST_CYCLES = {False: 3, True: 6}
"""By whether the dates have cycles of their own. Beside those, a few holidays easily pass for another."""
# The calendar's cycles are likely beforehand, and cost little if false. Others are the best of hundreds.
_CALENDAR_CHANCE = 0.05
_OTHER_CHANCE = 1e-6


def find_seasons(values: np.ndarray, calendar: tuple[int, ...] = ()) -> tuple[int, ...]:
    """The lengths of the cycles in `values` (steps x series), shortest first."""
    values = values[-4 * MAX_PERIOD :]
    usable = np.flatnonzero(value_counts(values) >= 6)
    most = min(_MOST_SERIES, _MOST_CELLS // len(values), len(usable))
    sample = values[:, usable[np.linspace(0, len(usable) - 1, most).astype(int)]]
    found = _search(sample, calendar)
    # One odd value or day can drown a cycle, but what is odd depends on the cycles: so look again without.
    likely = tuple(sorted({*found, *(season for season in calendar if 2 * season <= len(sample))}))
    odd = np.abs(screen(sample, likely, calendar).z_scores) > ODD
    return _search(np.where(odd, np.nan, sample), calendar) if odd.any() else found


def _search(values: np.ndarray, calendar: tuple[int, ...]) -> tuple[int, ...]:
    rest = _levelled(values)
    steps = len(rest)
    found = list[int]()
    if rest.size == 0:
        return ()
    for season in calendar:
        fits = season + max(3, season // 4) <= steps and season <= MAX_PERIOD
        if fits and _test(rest, season, found)[0] < _CALENDAR_CHANCE:
            found = [*found, season]
            rest = _without(rest, season)
    while len(found) < MAX_SEASONS:
        # Weeks of a day that is already known come first: other periods would pick up pieces of them.
        weeks = [days * known for known in found for days in (5, 6, 7) if 2 * days * known <= steps]
        others = [
            s
            for s in _candidates(rest, _FEWEST_CYCLES[bool(calendar)])
            if not any(_echoes(s, known) for known in found)
        ]
        weeks = [week for week in weeks if week <= MAX_PERIOD and len(found) == 1 and not calendar]
        best = _plainest(rest, weeks, found, 0.02) or _plainest(rest, others, found, 0.1 if found else 0.04)
        if best is None:
            break
        found = [*found, best]
        rest = _without(rest, best)
    return tuple(sorted(found)[:MAX_SEASONS])


def _plainest(values: np.ndarray, periods: list[int], found: list[int], least_share: float) -> int | None:
    tests = {period: _test(values, period, found) for period in periods}
    plain = [
        period for period, (chance, share) in tests.items() if chance < _OTHER_CHANCE and share > least_share
    ]
    return max(plain, key=lambda period: tests[period][1] / period**0.5, default=None)


def _echoes(season: int, known: int) -> bool:
    """Whether a period can only reflect how a known cycle drifts."""
    return known % season == 0 or abs(season - known) <= 0.1 * known


def _levelled(values: np.ndarray) -> np.ndarray:
    """The series standardised, without their straight line or their wildest values."""
    sample = standardised(winsorised(values)[0])[0]
    time = standardised(np.where(np.isnan(sample), np.nan, np.arange(len(sample))[:, None]))[0]
    sample = sample - time * average(sample * time)
    return sample[:, average(sample**2) > 1e-12]


def _persistence(values: np.ndarray) -> np.ndarray:
    return ratio(average(values[1:] * values[:-1]), average(values**2), 0.0).clip(0, 1)


def _whitened(values: np.ndarray, persistence: np.ndarray) -> np.ndarray:
    whitened = values[1:] - np.nan_to_num(persistence) * values[:-1]
    return whitened - average(whitened)


def _without(values: np.ndarray, season: int) -> np.ndarray:
    return values - repeated(average(cycles(values, season)), -len(values), 0)


def _test(values: np.ndarray, season: int, removed: list[int]) -> tuple[float, float]:
    """The chance of so clear a cycle in noise, and its share of the variance.

    An analysis of variance by phase. Slow wandering would pass for a cycle, so it is filtered out first.
    Series that move together count as fewer.
    """
    whitened = _whitened(values, _persistence(_without(values, season)))
    noise = _without(whitened, season)
    seen = ~np.isnan(cycles(whitened, season))
    phases = seen.any(axis=0).sum(axis=0)
    total = np.nansum(whitened**2, axis=0)
    between = phases - max([1, *(known for known in removed if season % known == 0)])
    within = seen.sum(axis=(0, 1)) - phases
    keep = (between > 0) & (within > 1) & (total > 1e-12)
    if not keep.any():
        return 1.0, 0.0
    share = 1 - np.nansum(noise[:, keep] ** 2, axis=0) / total[keep]
    expected = between[keep] / (between[keep] + within[keep])
    unit = np.nan_to_num(standardised(noise[:, keep])[0])
    gram = unit.T @ unit
    together = float(ratio((gram**2).sum(), np.trace(gram) ** 2, 1.0))
    count = 1 / np.clip(together - 1 / within[keep].mean(), 1 / keep.sum(), 1)
    excess = float(np.mean((share - expected) / (1 - expected)))
    pooled = expected.mean() + excess * (1 - expected.mean())
    dof = count * between[keep].mean() / 2, count * within[keep].mean() / 2
    return float(scipy.special.betaincc(*dof, np.clip(pooled, 0, 1))), excess


def _candidates(values: np.ndarray, fewest_cycles: int) -> list[int]:
    """The few periods, seen so many times over, at whose multiples the autocorrelation peaks."""
    periods = np.arange(2, min(len(values) // fewest_cycles, MAX_PERIOD) + 1)
    best = set[int]()
    for version in (values, _whitened(values, _persistence(values))) if len(periods) else ():
        power = np.abs(scipy.fft.rfft(np.nan_to_num(standardised(version)[0]), 2 * len(values), axis=0)) ** 2
        covariance = scipy.fft.irfft(power.mean(axis=1))[: len(values)]
        scores = np.array([covariance[period::period].sum() * period**0.5 for period in periods])
        beside = np.pad(scores, 1, constant_values=-np.inf)
        peaks = np.flatnonzero((scores > beside[:-2]) & (scores >= beside[2:]))
        best.update(periods[peaks[np.argsort(-scores[peaks])[:2]]].tolist())
    return sorted(best)
