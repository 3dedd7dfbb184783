"""Which rows to hold out together, and among which to shuffle a column, when rows are not independent.

Rows of one shop, or of one stretch of time, share much that no column records. Taken as independent, they
would make any column that differs between shops, or drifts over time, look like a driver.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ...stats.collinearity import count, within

FOLDS = 4
FEWEST_UNITS = 8
"""Fewer groups or stretches of time say too little about chance."""
_MOST_STRETCHES = 20
_PERIODS_A_STRETCH = 5
_ROWS_TO_SHUFFLE = 3  # On average, in a stratum.
ALL_BUT_CONSTANT = 0.05  # The share of a column's variation that is left within units.
_MANY_GROUPS = 20


@dataclass(frozen=True, eq=False)
class Drift:
    """Short stretches of each group's rows, along which anything that drifts is about a straight line."""

    stretches: np.ndarray
    periods: np.ndarray

    def removed(self, x: np.ndarray) -> np.ndarray:
        x, time = within(np.column_stack([x, self.periods]), self.stretches).T
        slopes = np.bincount(self.stretches, x * time) / np.maximum(
            np.bincount(self.stretches, time**2), 1e-9
        )
        return x - slopes[self.stretches] * time


@dataclass(frozen=True, eq=False)
class RowClasses:
    """Each array numbers the rows' classes from 0."""

    folds: np.ndarray
    strata: np.ndarray
    """A column is shuffled among the rows of one stratum."""
    units: Sequence[np.ndarray] = ()
    """The ways in which rows hang together. The doubt is that of the least favourable."""
    drift: Drift | None = None
    testable: bool = True

    def steadied(self, columns: np.ndarray) -> np.ndarray:
        """The columns without their drift, if the rows have an order in time."""
        return np.column_stack([self.drift.removed(x) for x in columns.T]) if self.drift else columns


def codes_of(*keys: np.ndarray) -> np.ndarray:
    """A number for each combination of the keys. A gap is a value like any other."""
    return (
        pd.DataFrame(dict(enumerate(keys))).groupby(list(range(len(keys))), dropna=False).ngroup().to_numpy()
    )


def _folds(units: np.ndarray) -> np.ndarray:
    return (np.random.default_rng(0).permutation(count(units)) % FOLDS)[units]


@dataclass(frozen=True, eq=False)
class Designs:
    usual: RowClasses
    between: Sequence[tuple[np.ndarray, RowClasses]]
    """For a column that is constant within units of a kind: those, and a design that compares them."""

    def for_column(self, columns: np.ndarray) -> RowClasses:
        """`columns` are one input's standardised numbers or indicators."""
        for units, design in self.between:
            left = np.square(within(columns, units)).sum() / (len(units) - count(units))
            if left <= ALL_BUT_CONSTANT * columns.var(axis=0).sum():
                return design
        return self.usual


def designs_for(
    rows: int, held: Sequence[np.ndarray], loose: Sequence[np.ndarray], periods: np.ndarray | None
) -> Designs:
    """`held` groups have an offset each in the fit, and `loose` ones are too many or too small for that."""
    everyone = np.zeros(rows, int)
    strata = everyone
    for group in held:
        if count(finer := codes_of(strata, group)) * _ROWS_TO_SHUFFLE <= rows:
            strata = finer
    usual = RowClasses(
        _folds(np.arange(rows)), strata, [each for each in held if count(each) >= _MANY_GROUPS]
    )
    kinds = [*held, *loose, strata]
    if periods is not None and count(periods) < FEWEST_UNITS:
        kinds.append(periods)
    elif periods is not None:
        usual = _over_time(usual, periods)
    if loose := [each for each in loose if count(each) >= FEWEST_UNITS]:
        usual = replace(usual, folds=_folds(loose[0]), units=[*usual.units, *loose])
    between = [
        (units, RowClasses(_folds(units), everyone, [units], testable=count(units) >= FEWEST_UNITS))
        for units in sorted(kinds, key=count)
        if 1 < count(units) < rows
    ]
    return Designs(usual, between)


def _over_time(design: RowClasses, periods: np.ndarray) -> RowClasses:
    wanted = np.clip(count(periods) // _PERIODS_A_STRETCH, FEWEST_UNITS, _MOST_STRETCHES)
    stretches = periods * wanted // count(periods)
    local = codes_of(design.strata, stretches)
    drift = Drift(local, periods) if count(local) * _ROWS_TO_SHUFFLE <= len(periods) else None
    return RowClasses(stretches % FOLDS, design.strata, [*design.units, stretches], drift)
