"""An experiment's table as arrays: what was drawn at random, and what is averaged over it."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from ....errors import InputError
from ....methods.doubly_robust.response import Estimates
from ....methods.experiment import arm_means, known_means
from ....notes import Note, Weight
from ....stats.arrays import ratio
from ....stats.groups import group_codes, group_count, group_sums
from ....stats.identities import ratio_form, rounding_error
from ....tables.adding import addends, per_case
from ....tables.cases import are_averages
from ....tables.clues.counts import count_of
from ....tables.clues.measures import measure_of
from ....tables.lags import row_groups
from ....tables.lexicon import means
from ....tables.measures import Ratio
from ....tables.roles import Roles
from ....tables.schema import Table
from ....tables.variables import LEVELLED, Variable
from ....words import FRACTION, counted, named, quoted
from ..values import MOST_LEVELS

_FEWEST_PERIODS = 6
_FEWEST_UNITS = 2
_NEARLY_ALL = 0.98


@dataclass(frozen=True, eq=False)
class Trial:
    """Each array has an entry for each row in use."""

    lever: Variable
    """With just the arms as its levels."""
    outcome: Variable
    positions: np.ndarray
    arms: np.ndarray
    values: np.ndarray
    weights: np.ndarray
    """How many cases each row's value is the average of."""
    units: np.ndarray
    """Codes of the rows that share their errors: those of one user or, in a table of daily counts, of one
    day."""
    unit: str | None
    """The column whose every value was drawn as one, if it has several rows."""
    per: str | None
    """The column that counts the cases, in a table of totals."""
    is_rate: bool
    """Whether the outcome is an average or a rate already, and not a total of its row's cases."""
    noise: np.ndarray | None
    """Each row's variance among its own cases, where the rows are too few to show it."""
    notes: tuple[Note, ...]

    def take(self, rows: np.ndarray) -> Self:
        arrays = {
            name: getattr(self, name) for name in ("positions", "arms", "values", "weights", "units", "noise")
        }
        return replace(self, **{name: each[rows] for name, each in arrays.items() if each is not None})

    @property
    def sizes(self) -> np.ndarray:
        """Of each arm, in what was drawn."""
        count = len(self.lever.levels)
        if self.unit:
            return np.bincount(pd.Series(self.arms).groupby(self.units).first(), minlength=count).astype(
                float
            )
        return np.bincount(self.arms, self.weights if self.per else None, count).astype(float)

    @property
    def averages(self) -> np.ndarray:
        return group_sums(self.values * self.weights, self.arms) / group_sums(self.weights, self.arms)

    def means(self, before: np.ndarray | None = None) -> Estimates:
        if self.noise is None:
            before = np.empty((len(self.arms), 0)) if before is None else before
            return arm_means(self.values, self.weights, self.arms, group_codes(self.units), before)
        squares = self.weights * (self.noise + (self.values - self.averages[self.arms]) ** 2)
        return known_means(
            self.averages, group_sums(squares, self.arms) / group_sums(self.weights, self.arms) ** 2
        )


def has_arms(table: Table, lever: str) -> bool:
    """A few prices or doses are arms too."""
    return table.schema[lever].kind in LEVELLED or table.frame[lever].nunique() <= MOST_LEVELS


def trial_of(table: Table, lever: Variable, outcome: Variable, roles: Roles) -> Trial:
    table, notes = table.screened([outcome.name])
    frame = table.frame
    values, weights, per = _cases(table, lever.name, outcome, roles)
    doses = lever.numbers(frame[lever.name])
    positions = np.flatnonzero(~np.isnan(doses + values) & (weights > 0))
    if len(positions) < len(frame):
        text = (
            f"Used {len(positions):,} of {counted(len(frame), 'row')}. The others lack a value in "
            f"{named([lever.name, outcome.name], joiner='or')}."
        )
        notes.append(
            Note(text, "incomplete", Weight.CONTEXT if len(positions) < 0.9 * len(frame) else Weight.DETAIL)
        )
    found, arms = np.unique(doses[positions], return_inverse=True)
    if not 2 <= len(found) <= MOST_LEVELS:
        raise InputError(
            f"An experiment has 2 to {MOST_LEVELS} arms, and {quoted(lever.name)} has {len(found)} "
            f"where {quoted(outcome.name)} is known."
        )
    levels = [lever.levels[int(each)] if lever.levels else _plain(each + lever.origin) for each in found]
    lever = replace(
        lever, kind=lever.kind if len(levels) == len(lever.levels) else "category", levels=tuple(levels)
    )
    rows, values, weights = frame.iloc[positions], values[positions], weights[positions]
    unit = None if per else drawn_unit(table.rows(positions), lever.name, roles)
    units = row_groups(rows, [unit]) if unit else np.arange(len(rows))
    noise = None
    is_rate = isinstance(measure_of(table, outcome.name).measure, Ratio) or bool(
        per and np.allclose(values, outcome.numbers(rows[outcome.name]))
    )
    if per:
        whole = (
            np.allclose(
                values * weights, np.rint(values * weights), 0, 1e-6 + rounding_error(values) * weights
            )
            and ((values >= 0) & (values <= 1)).all()
        )
        if whole and not outcome.levels and not outcome.unit:
            outcome = replace(outcome, unit=FRACTION)
        periods = row_groups(rows, roles.time_columns)
        if group_count(periods) >= _FEWEST_PERIODS and not outcome.levels:
            units = periods
        elif (
            whole
            or outcome.levels
            or (
                rows.duplicated([name for name in rows if name not in (per, outcome.name)]).any()
                and not are_averages(values, weights)
            )
        ):
            noise = values * (1 - values) if whole else np.zeros(len(values))
        elif (shares := _shares(table, outcome.name)) is not None:
            noise = shares[positions]
    trial = Trial(
        lever, outcome, positions, arms, values, weights, units, unit, per, is_rate, noise, tuple(notes)
    )
    if noise is None and (few := pd.Series(units).groupby(arms).nunique()).min() < _FEWEST_UNITS:
        raise InputError(
            f"{quoted(lever.name)} is {quoted(levels[int(few.idxmin())])} in only one "
            f"{quoted(unit) if unit else 'row'}, so nothing shows "
            f"how much {quoted(outcome.name)} varies by chance. Give a row for each person, or for each day."
        )
    return trial


def _plain(value: float) -> int | float:
    return int(value) if value % 1 == 0 else float(value)


def _shares(table: Table, outcome: str) -> np.ndarray | None:
    """The variance within each row of a rate that counts some of the cases, in the rate's own units."""
    measure = measure_of(table, outcome).measure
    if not isinstance(measure, Ratio):
        return None
    above, below = table.numbers(measure.above), table.numbers(measure.below)
    if (above % 1 > 0).any() or (above > below).any():
        return None
    share = ratio(above, below)
    return ratio_form(table.numbers(outcome), above, below)[1] ** 2 * share * (1 - share)


def _cases(
    table: Table, lever: str, outcome: Variable, roles: Roles
) -> tuple[np.ndarray, np.ndarray, str | None]:
    """Each row's value for one case, its weight, and the column of cases if the rows are totals."""
    values = outcome.numbers(table.frame[outcome.name]) + outcome.origin
    found = measure_of(table, outcome.name)
    totalled = is_totalled(table, lever, roles)
    if isinstance(found.measure, Ratio):
        parts = addends(table, outcome.name)
        assert parts.weights is not None
        return ratio(parts.amounts, parts.weights), parts.weights, found.measure.below if totalled else None
    per = count_of(table, outcome.name).column or (_audience(table, outcome.name) if totalled else None)
    if per is None or per == lever:
        return values, np.ones(len(values)), None
    cases = np.nan_to_num(table.numbers(per))
    if outcome.levels:
        return values, cases, per
    return (
        (
            ratio(values, cases)
            if found.measure == "amount" and not found.is_open
            else per_case(values, cases, found)
        ),
        cases,
        per,
    )


def is_totalled(table: Table, lever: str, roles: Roles) -> bool:
    """Whether each row is all the cases of an arm, or of an arm on one day, and not one person."""
    frame = table.frame
    labels = (
        name for name in frame if table.schema[name].kind in LEVELLED and frame[name].nunique() <= MOST_LEVELS
    )
    keys = list(dict.fromkeys((lever, *roles.time_columns, *labels)))
    classes = np.prod(frame[keys].nunique().to_numpy(float))
    return bool(len(frame) >= classes / 2 and not frame.duplicated(keys).any())


def _audience(table: Table, outcome: str) -> str | None:
    numbers = [name for name in table.frame if name != outcome and table.schema[name].kind == "number"]
    rates = (measure_of(table, name).measure for name in numbers)
    divisors = (each.below for each in rates if isinstance(each, Ratio) and each.above == outcome)
    return next(divisors, None) or next((name for name in numbers if means(name, "audience")), None)


def drawn_unit(table: Table, lever: str, roles: Roles) -> str | None:
    """The widest column of labels, such as a user or a shop, whose rows all fall in one arm."""
    frame, arms = table.frame, table.frame[lever].nunique()
    counts = {}
    for name in frame.columns.drop([lever, *roles.time_columns], errors="ignore"):
        if name in (*roles.groups, *roles.ignored) or table.schema[name].kind in ("category", "text"):
            each = frame[lever].groupby(frame[name]).agg(["nunique", "size"])
            repeated = each[each["size"] > 1]
            if len(each) > arms and len(repeated) > arms and (repeated["nunique"] == 1).mean() >= _NEARLY_ALL:
                counts[name] = len(each)
    return min(counts, key=counts.__getitem__, default=None)
