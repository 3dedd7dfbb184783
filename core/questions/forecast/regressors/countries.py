"""Which feasts, and which country's holidays, the history bears out.

Each holiday is scored by a Bayes factor: its days were alike in standing out from their neighbours, against
their being ordinary. A country's score is the sum over its holidays, any of which may be ignored.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd
import scipy

from ....stats.calendar import YEAR_DAYS
from ....stats.series import interpolated
from ....tables.time.holiday_calendars import (
    FEASTS,
    countries,
    feast_days,
    left_to_regions,
    public_holidays,
    regions,
)
from .smoother import deviation
from .spans import Spans

_MOST_YEARS = 6
_CLIP = 4.0
"""In usual deviations. One freak day must not be enough."""
_EFFECT_VARIANCE = 4.0
_EASTER_PROOF = 2.0
_FEAST_PROOF = 6.0
_COUNTRY_PROOF = 9.0
"""Log Bayes factors. A country is the best of hundreds."""
_LARGE = "US GB DE FR JP CA AU IT ES NL BR MX IN CN KR SE PL CH ID TR ZA".split()  # noqa: SIM905
_DISCOUNT = 0.8
"""Many small countries and regions keep nearly the holidays of a large one, and must do clearly better."""
_COMMON_DAYS = 0.1
"""The weight of the feasts and the year's end, which tell places apart only when nothing else does."""
_FINALISTS = 3
_COMPONENTS = 2
FEAST_DAYS = range(-3, 3)
"""The days of a feast that each have their own effect: for Easter, Thursday to Tuesday."""


@dataclass(frozen=True, eq=False)
class Residuals:
    """How far each day or week stood out, in usual deviations, along what the series have most in common."""

    first: np.ndarray
    stop: np.ndarray
    scores: np.ndarray
    """Periods x components. NaN where nothing is to be counted."""

    def period_of(self, days: np.ndarray) -> np.ndarray:
        """-1 for a day in none."""
        periods = np.searchsorted(self.first, days, side="right") - 1
        return np.where(days < self.stop[periods], periods, -1)

    def without(self, days: np.ndarray) -> "Residuals":
        gone = np.isin(np.arange(len(self.first)), self.period_of(days))
        return Residuals(self.first, self.stop, np.where(gone[:, None], np.nan, self.scores))

    def evidence(self, days: np.ndarray, names: np.ndarray) -> np.ndarray:
        """The log Bayes factor of each name (0, 1, ...), from the days that bear it."""
        periods = self.period_of(days)
        counted = (periods >= 0) & ~np.isnan(self.scores[periods, 0])
        size = names.max(initial=0) + 1
        spread = 1 + _EFFECT_VARIANCE * np.bincount(names[counted], minlength=size)
        total = np.zeros(size)
        for scores in self.scores[periods[counted]].T:
            sums = np.bincount(names[counted], scores, size)
            matters = (_EFFECT_VARIANCE * sums**2 / spread - np.log(spread)) / 2
            total += np.logaddexp(matters, 0) - np.log(2)
        return total

    @property
    def years(self) -> range:
        first, last = pd.DatetimeIndex(self.first[[0, -1]]).year
        return range(first, last + 1)


def residuals_of(spans: Spans, measured: np.ndarray) -> Residuals:
    """Each day against the same weekday nearby, or each week against its neighbours."""
    steps = len(measured)
    table = pd.DataFrame(measured).groupby(spans.first[:steps]).mean()
    table = table[table.index > table.index[-1] - pd.Timedelta(days=_MOST_YEARS * YEAR_DAYS)]
    first = table.index.to_numpy().astype("datetime64[D]")
    for _ in range(2 if spans.daily else 1):
        bridged = np.nan_to_num(interpolated(table.to_numpy()))
        rest = table - scipy.ndimage.median_filter(bridged, (15 if spans.daily else 7, 1), mode="mirror")
        weekday = rest.groupby(table.index.day_of_week).transform("median")
        table = table - weekday
    rest -= weekday

    known = rest.notna().any(axis=1).to_numpy()
    misses = rest.fillna(0).to_numpy()
    misses = (misses / [deviation(column[known]) for column in misses.T]).clip(-2 * _CLIP, 2 * _CLIP)
    components = misses @ np.linalg.eigh(misses.T @ misses)[1][:, -_COMPONENTS:]
    scores = (components / [deviation(column[known]) for column in components.T]).clip(-_CLIP, _CLIP)
    stop = spans.stop[np.searchsorted(spans.first, first)]
    return Residuals(first, stop, np.where(known[:, None], scores, np.nan))


def likely_feasts(residuals: Residuals) -> list[str]:
    """The plainest first. A day counts for one only, as the two Easters often fall together."""
    residuals = residuals.without(_year_ends(residuals.years))
    days = {feast: _feast_days(feast, residuals.years) for feast in FEASTS}
    found = []
    while days:
        margins = {
            feast: _feast_evidence(residuals, each) - (_EASTER_PROOF if feast == "Easter" else _FEAST_PROOF)
            for feast, each in days.items()
        }
        best = max(margins, key=margins.__getitem__)
        if margins[best] < 0:
            break
        found.append(best)
        residuals = residuals.without(days.pop(best))
    return found


def _feast_evidence(residuals: Residuals, days: np.ndarray) -> float:
    """Without its most striking year, in which it may only have met a blizzard."""
    width = len(FEAST_DAYS)
    year, offset = np.divmod(np.arange(len(days)), width)
    each = [residuals.evidence(days[year != out], offset[year != out]).sum() for out in np.unique(year)]
    by_day = (residuals.stop - residuals.first).max().astype(int) == 1
    return min(each, default=0) / (1 if by_day else width / 2)  # Its days fall in one or two weeks.


def likely_place(residuals: Residuals, feasts: list[str], country: str | None = None) -> str | None:
    """None unless two of its holidays show, apart from the feasts and year's end that so many keep."""
    years = residuals.years
    telling = residuals.without(np.concatenate([_year_ends(years), *(_feast_days(f, years) for f in feasts)]))
    if not _has_odd_days(residuals if country else telling):
        return None

    def evidence(days: np.ndarray, names: np.ndarray) -> np.ndarray:
        return telling.evidence(days, names) + _COMMON_DAYS * residuals.evidence(days, names)

    place = best_place(evidence, years, country)
    each = telling.evidence(*holiday_table((place,), years)[:2])
    return place if country or (each.sum() >= _COUNTRY_PROOF and (each > 1).sum() >= 2) else None


def best_place(
    evidence: Callable[[np.ndarray, np.ndarray], np.ndarray], years: range, country: str | None = None
) -> str:
    """The country or region whose holidays have most `evidence(days, names)`, within `country` if given."""

    def scores(places: tuple[str, ...]) -> pd.Series:
        days, names, owners = holiday_table(places, years)
        each = pd.Series(
            np.bincount(owners, evidence(days, names)[: len(owners)], len(places)), places, float
        )
        return each.mask([place[:2] not in _LARGE for place in places], _DISCOUNT * each - 1)

    finalists = [country]
    if country is None:
        ranked = scores(tuple(countries()))
        # A country that leaves its main holidays to its regions scores badly without them.
        finalists = [*ranked.nlargest(_FINALISTS).index, *ranked[_LARGE].nlargest(_FINALISTS).index]
        finalists += filter(left_to_regions, _LARGE)
    found = []
    for code in dict.fromkeys(map(str, finalists)):
        local = [f"{code}-{region}" for region in regions(code)]
        each = scores((code, *local))
        each[local] -= np.log(1 + len(local))
        # Beside a country's full list, a region must do clearly better.
        found.append(each if left_to_regions(code) or _DISCOUNT * each.max() > each[code] else each[:1])
    return str(pd.concat(found).idxmax())


def _has_odd_days(residuals: Residuals) -> bool:
    """Whether more periods stand out than in normal noise. If not, the calendars need not even be built."""
    known = residuals.scores[~np.isnan(residuals.scores[:, 0])]
    by_chance = 0.0124 * len(known)  # The share beyond 2.5 standard deviations.
    return bool((np.abs(known) > 2.5).sum(axis=0).max() > by_chance + 2 * np.sqrt(by_chance) + 1)


@lru_cache(64)
def holiday_table(places: tuple[str, ...], years: range) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Every holiday's date and name, as a number; then the place that each name belongs to."""
    numbers: dict[tuple[int, str], int] = {}
    days, names = [], []
    for owner, place in enumerate(places):
        for day, name in dict(public_holidays(place, years)).items():
            days.append(day)
            names.append(numbers.setdefault((owner, name), len(numbers)))
    owners = [owner for owner, _ in numbers]
    return np.array(days, "datetime64[D]"), np.array(names, int), np.array(owners, int)


def _feast_days(feast: str, years: range) -> np.ndarray:
    return (np.array(feast_days(feast, years), "datetime64[D]")[:, None] + np.array(FEAST_DAYS)).ravel()


def _year_ends(years: range) -> np.ndarray:
    new_years = (np.arange(years.start, years.stop + 1) - 1970).astype("datetime64[Y]")
    return (new_years.astype("datetime64[D]")[:, None] + np.arange(-10, 4)).ravel()
