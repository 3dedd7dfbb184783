"""Which rows to hold out together, and among which to shuffle a column, when rows are not independent.

Rows of one shop, or of one stretch of time, share much that no column records. Taken as independent, they
would make any column that differs between shops, or drifts over time, look like a driver.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...stats.arrays import joined, orthonormal, ratio
from ...stats.groups import demeaned, group_codes, group_count, group_sums, grouped_folds
from ...stats.timeline import Timeline

FOLDS = 4
FEWEST_UNITS = 8
"""Fewer groups or stretches of time say too little about chance."""
_MOST_STRETCHES = 20
_PERIODS_A_STRETCH = 5
_ROWS_TO_SHUFFLE = 3  # On average, in a stratum.
ALL_BUT_CONSTANT = 0.05  # The share of a column's variation that is left within units.
MANY_GROUPS = 20


@dataclass(frozen=True, eq=False)
class Detrender:
    """Takes out the seasons, and a straight line along each short stretch of a group's rows."""

    stretches: np.ndarray
    periods: np.ndarray
    calendar: np.ndarray

    def __call__(self, columns: np.ndarray) -> np.ndarray:
        columns = self._less_lines(columns)
        return columns - self._calendar_axes @ (self._calendar_axes.T @ columns)

    @cached_property
    def _calendar_axes(self) -> np.ndarray:
        return orthonormal(self._less_lines(self.calendar))

    def _less_lines(self, columns: np.ndarray) -> np.ndarray:
        time = demeaned(self.periods[:, None], self.stretches)
        slopes = ratio(group_sums(columns * time, self.stretches), group_sums(time**2, self.stretches), 0.0)
        return demeaned(columns, self.stretches) - slopes[self.stretches] * time


@dataclass(frozen=True, eq=False)
class RowClasses:
    """Each array numbers the rows' classes from 0."""

    folds: np.ndarray
    strata: np.ndarray
    """A column is shuffled among the rows of one stratum."""
    units: Sequence[np.ndarray] = ()
    """The ways in which rows hang together. The doubt is that of the least favourable."""
    detrender: Detrender | None = None
    testable: bool = True

    def detrended(self, columns: np.ndarray) -> np.ndarray:
        """The columns without their drift and seasons, if the rows have an order in time."""
        return self.detrender(columns) if self.detrender else columns


@dataclass(frozen=True, eq=False)
class Designs:
    usual: RowClasses
    between: Sequence[tuple[np.ndarray, RowClasses]]
    """For a column that is constant within units of a kind: those, and a design that compares them."""

    def for_column(self, columns: np.ndarray) -> RowClasses:
        """`columns` are one input's standardised numbers or indicators."""
        for units, design in self.between:
            left = np.square(demeaned(columns, units)).sum() / (len(units) - group_count(units))
            if left <= ALL_BUT_CONSTANT * columns.var(axis=0).sum():
                return design
        return self.usual


def designs_for(
    y: np.ndarray, held: Sequence[np.ndarray], loose: Sequence[np.ndarray], timeline: Timeline | None
) -> Designs:
    """`held` groups have an offset each in the fit, and `loose` ones are too many or too small for that."""
    rows = len(y)
    everyone = np.zeros(rows, int)
    strata = everyone
    for group in held:
        if group_count(finer := group_codes(strata, group)) * _ROWS_TO_SHUFFLE <= rows:
            strata = finer
    usual = RowClasses(
        grouped_folds(np.arange(rows), FOLDS),
        strata,
        [each for each in held if group_count(each) >= MANY_GROUPS],
    )
    kinds = [*held, *loose, strata]
    if timeline and group_count(periods := group_codes(timeline.times)) < FEWEST_UNITS:
        kinds.append(periods)
    elif timeline:
        calendar = timeline.calendar(y[:, None], strata)[0]
        usual = _over_time(usual, periods, joined([*calendar.values()], rows))
    if loose := [each for each in loose if group_count(each) >= FEWEST_UNITS]:
        usual = replace(usual, folds=grouped_folds(loose[0], FOLDS), units=[*usual.units, *loose])
    between = [
        (
            units,
            RowClasses(
                grouped_folds(units, FOLDS), everyone, [units], testable=group_count(units) >= FEWEST_UNITS
            ),
        )
        for units in sorted(kinds, key=group_count)
        if 1 < group_count(units) < rows
    ]
    return Designs(usual, between)


def _over_time(design: RowClasses, periods: np.ndarray, calendar: np.ndarray) -> RowClasses:
    wanted = np.clip(group_count(periods) // _PERIODS_A_STRETCH, FEWEST_UNITS, _MOST_STRETCHES)
    stretches = periods * wanted // group_count(periods)
    local = group_codes(design.strata, stretches)
    roomy = group_count(local) * _ROWS_TO_SHUFFLE <= len(periods)
    detrender = (
        Detrender(local if roomy else design.strata, periods, calendar) if roomy or calendar.size else None
    )
    return RowClasses(stretches % FOLDS, design.strata, [*design.units, stretches], detrender)
