"""The settings for preparing a table."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from numbers import Real
from typing import Any

from ..errors import InputError
from ..settings import require_choice, require_range
from ..words import counted, quoted
from .limits import MAX_LAG
from .tidy import as_names
from .variables import KIND_WORDS, Kind, Transform, Variable

# The operations of a `Calculation`, with the words for each.
ARITHMETIC = {
    "plus": "plus",
    "minus": "minus",
    "times": "times",
    "divided_by": "divided by",
    "percent_of": "as a percentage of",
}
CONDITIONS = {
    "above": "is above",
    "at_least": "is at least",
    "below": "is below",
    "at_most": "is at most",
    "equals": "is",
    "is_blank": "is blank",
}
DATE_PARTS = {
    "year": "year",
    "quarter": "quarter",
    "month": "month",
    "week": "week number",
    "week_year": "year of the week",
    "day": "day of the month",
    "weekday": "weekday",
    "hour": "hour",
}


@dataclass(frozen=True)
class Filter:
    """Keeps the rows whose `column` is among `values`, or lies from `low` to `high`. Dates are ISO text."""

    column: str
    values: tuple[str, ...] | None = None
    low: float | str | None = None
    high: float | str | None = None
    exclude: bool = False
    """Leave those rows out instead."""


@dataclass(frozen=True)
class Calculation:
    """A new column `name`: `column`, then `operation`, then an `other` column or constant `values`."""

    name: str
    column: str
    operation: str
    """A key of `ARITHMETIC`, `CONDITIONS` or `DATE_PARTS`, or "bands"."""
    other: str | None = None
    values: tuple[float | str, ...] = ()
    """One number or ISO date; for "equals", any values; for "bands", where they start, or none."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "values", as_names(self.values))
        require_choice("operation", self.operation, [*ARITHMETIC, *CONDITIONS, *DATE_PARTS, "bands"])
        if not str(self.name).strip():
            raise InputError("A calculated column needs a name.")
        operands = len(self.values) + (self.other is not None)
        if self.operation in (*DATE_PARTS, "is_blank"):
            self._require(operands == 0, "takes no other column and no values")
        elif self.operation == "bands":
            self._require(self.other is None, "takes no other column")
        else:
            several = self.operation == "equals" and self.other is None and operands > 1
            self._require(operands == 1 or several, "needs either another column or a value")
        if self.operation in (*ARITHMETIC, "bands"):
            numbers = all(isinstance(value, Real) and math.isfinite(value) for value in self.values)
            self._require(numbers, "needs numbers as its values")

    def _require(self, holds: bool, words: str) -> None:
        if not holds:
            raise InputError(f"The calculation of {quoted(self.name)} {words}.")

    @property
    def sources(self) -> tuple[str, ...]:
        return (self.column, *as_names(self.other))


@dataclass(frozen=True)
class ColumnKind:
    """What a column is, where its values mislead: codes that are categories, or words that have an order."""

    column: str
    kind: Kind
    levels: tuple[str, ...] = ()
    """A scale's values from low to high, or no and then yes. Empty takes the order that they suggest."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "levels", as_names(self.levels))
        require_choice("kind", self.kind, KIND_WORDS)


@dataclass(frozen=True)
class Preparation:
    """The keywords of `prepare`. Every name is a column of the table as read, or a calculated one."""

    filters: tuple[Filter, ...] = ()
    logs: tuple[str, ...] = ()
    differences: tuple[str, ...] = ()
    centre: tuple[str, ...] = ()
    lagged: tuple[str, ...] = ()
    lags: tuple[int, ...] = (1,)
    """How many periods back each copy of the `lagged` columns looks."""
    leave_out: tuple[str, ...] = ()
    time: tuple[str, ...] = ()
    """What orders the rows for differences and lags, as in `PanelSettings`. Empty keeps their order."""
    groups: tuple[str, ...] = ()
    """Differences, centring and lags stay within each combination of these columns."""
    blank_means_none: tuple[str, ...] = ()
    """In other columns, a blank means unknown."""
    calculated: tuple[Calculation, ...] = ()
    kinds: tuple[ColumnKind, ...] = ()
    keep_outliers: tuple[str, ...] = ()
    """In other columns, the analyses leave out a value so far from the rest that it may be a slip."""

    def __post_init__(self) -> None:
        for lag in self.lags:
            require_range("lags", lag, 1, MAX_LAG)

    @property
    def columns_used(self) -> tuple[str, ...]:
        """The columns that the table must have as read."""
        names = (
            *self.blank_means_none,
            *self.keep_outliers,
            *(name for step in self.calculated for name in step.sources),
            *(said.column for said in self.kinds),
            *(rule.column for rule in self.filters),
            *self.changed,
            *self.lagged,
            *self.time,
            *self.groups,
        )
        return tuple(name for name in dict.fromkeys(names) if name not in self.added)

    @property
    def added(self) -> tuple[str, ...]:
        """The names of the calculated columns."""
        return tuple(step.name for step in self.calculated)

    @property
    def changed(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((*self.logs, *self.differences, *self.centre)))

    @property
    def meanings(self) -> "Preparation":
        """Only the steps that say what the columns are. Roles name the columns that these give."""
        return Preparation(
            blank_means_none=self.blank_means_none,
            calculated=self.calculated,
            kinds=self.kinds,
            keep_outliers=self.keep_outliers,
        )

    def within(self, columns: Iterable[str]) -> "Preparation":
        """The steps that can be taken on a table with these columns."""
        known = set(columns)
        calculated = []
        for step in self.calculated:
            if known.issuperset(step.sources) and step.name not in known:
                calculated.append(step)
                known.add(step.name)
        lists = (each.name for each in fields(self) if each.type == tuple[str, ...])
        kept: dict[str, Any] = {
            field: tuple(name for name in getattr(self, field) if name in known) for field in lists
        }
        return replace(
            self,
            filters=tuple(rule for rule in self.filters if rule.column in known),
            calculated=tuple(calculated),
            kinds=tuple(said for said in self.kinds if said.column in known),
            **kept,
        )

    def name_of(self, column: str) -> str:
        """What `column` is called once prepared. A log or a difference has other units, so another name."""
        name = f"log of {column}" if column in self.logs else column
        return f"change in {name}" if column in self.differences else name

    def copy_name(self, column: str, lag: int) -> str:
        return f"{self.name_of(column)} ({counted(lag, 'step')} earlier)"

    def derived(self, column: Variable, lag: int = 0) -> Variable:
        """What `column` becomes once prepared or, with a lag, what its copy is."""
        steps: dict[Transform, tuple[str, ...]] = {
            "log": self.logs,
            "difference": self.differences,
            "centre": self.centre,
        }
        taken = tuple(step for step, names in steps.items() if column.name in names)
        return Variable(
            self.copy_name(column.name, lag) if lag else self.name_of(column.name),
            unit=column.unit,
            source=column.source or column.name,
            transforms=column.transforms + taken,
            origin=0.0 if {"log", "difference"} & set(taken) else column.origin,
            delay=column.delay + lag,
            keep_outliers=column.keep_outliers,
        )

    @property
    def copies(self) -> dict[str, tuple[str, int]]:
        """For each lagged copy, by name: the prepared column that it copies, and the lag."""
        return {
            self.copy_name(column, lag): (self.name_of(column), lag)
            for column in self.lagged
            for lag in self.lags
        }
