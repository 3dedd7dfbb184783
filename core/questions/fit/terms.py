"""How one input enters the model: a number or a date as a curve, a category as indicators.

A term encodes a user's column as floats (NaN where it is missing), and expands those into model columns.
"""

import math
from dataclasses import dataclass, replace
from datetime import tzinfo
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from ...errors import InputError
from ...stats.bases import Basis, ClassicBasis
from ...tables.variables import Variable
from ...words import counted, named, quoted
from .cells import dates, folded, label, numbers
from .settings import MAX_CATEGORIES

_MOST_LEVELS = 30


@dataclass(frozen=True)
class Curve:
    variable: Variable
    functions: ClassicBasis
    most: int | None = None
    """The most functions that an input with a few repeated values can bear."""
    epoch: pd.Timestamp | None = None
    """For a date: the day from which days are counted."""
    zone: tzinfo | None = None
    unordered: ClassVar[bool] = False

    @property
    def epoch_day(self) -> float | None:
        return None if self.epoch is None else self.epoch.timestamp() / 86_400

    @property
    def name(self) -> Any:
        return self.variable.name

    @property
    def size(self) -> int:
        return self.functions.size

    @property
    def range(self) -> tuple[float, float]:
        return self.functions.low, self.functions.high

    @property
    def origin(self) -> float:
        """Where to count powers from in writing. Raw powers of a year cancel one another hugely."""
        middle, half_range = self.functions.middle, self.functions.half_range
        if self.size <= 1 or (self.size <= 3 and abs(middle) <= 3 * half_range):
            return 0.0
        return round(middle, -math.floor(math.log10(half_range)))

    def written(self, origin: float) -> str:
        """x - origin, in writing."""
        x = str(self.name) if self.epoch is None else f"({self.name}, in days since {self.epoch:%Y-%m-%d})"
        return f"({x} {'-' if origin > 0 else '+'} {abs(origin):.15g})" if origin else x

    def labels(self, origin: float = 0.0) -> list[str]:
        counts = range(1, self.size + 1)
        basis = self.functions.basis
        if basis == "polynomial":
            return [self.written(origin) + (f"^{k}" if k > 1 else "") for k in counts]
        return [f"{self.name}: {'bump' if basis == 'gaussian' else 'step'} {k}" for k in counts]

    def written_weights(self, origin: float) -> np.ndarray:
        """The matrix from the solver's weights to a constant and the weights that `labels` names."""
        if self.functions.basis == "polynomial":
            return self.functions.as_powers(origin)
        return np.eye(self.size + 1, self.size, -1)

    def resized(self, basis: Basis, size: int) -> "Curve":
        # Two values can show only a difference, which a bump halfway between them would miss.
        basis = "polynomial" if self.most == 1 else basis
        return replace(
            self, functions=replace(self.functions, basis=basis, size=min(size, self.most or size))
        )

    def encode(self, column: pd.Series) -> np.ndarray:
        return numbers(column if self.epoch is None else dates(column, self.zone) - self.epoch)

    def decode(self, values: np.ndarray) -> np.ndarray:
        if self.epoch is None:
            return values
        return self.epoch.as_unit("ms").to_datetime64() + np.round(values * 86_400_000).astype(
            "timedelta64[ms]"
        )

    def expand(self, values: np.ndarray) -> np.ndarray:
        return self.functions(values)


@dataclass(frozen=True)
class Levels:
    variable: Variable
    levels: tuple[str, ...]
    """With a classic basis the commonest is first: it is the baseline, and has no weight."""
    ordered: bool = False
    """Whether they are the steps of a scale, from low to high."""
    origin: ClassVar[float] = 0.0
    epoch_day: ClassVar[None] = None

    @property
    def unordered(self) -> bool:
        return not self.ordered

    @property
    def name(self) -> Any:
        return self.variable.name

    @property
    def size(self) -> int:
        return len(self.levels) - 1

    @property
    def range(self) -> tuple[float, float]:
        return 0, self.size

    def labels(self, origin: float = 0.0) -> list[str]:
        return [f"{self.name} = {level}" for level in self.levels[1:]]

    def written_weights(self, origin: float) -> np.ndarray:
        return np.eye(self.size + 1, self.size, -1)

    def resized(self, basis: Basis, size: int) -> "Levels":
        return self

    def encode(self, column: pd.Series) -> np.ndarray:
        """The position of each value in `levels`, or -1 for one that the fit has not seen."""
        codes, values = pd.factorize(column)
        exact = {level: position for position, level in enumerate(self.levels)}
        loose = {folded(level): position for level, position in reversed(exact.items())}

        def position(value: Any, known: float) -> int:
            text = label(value)
            if text not in exact and not math.isnan(known):
                text = label(self.variable.levels[int(known)])
            return exact.get(text, loose.get(folded(text), -1))

        return np.array([*map(position, values, self.variable.positions(values)), np.nan])[codes]

    def decode(self, values: np.ndarray) -> np.ndarray:
        return np.array(self.levels, dtype=object)[values.astype(int)]

    def expand(self, values: np.ndarray) -> np.ndarray:
        return (values == np.arange(1, len(self.levels))[:, None]).astype(float).T


Term = Curve | Levels


def learn_term(column: pd.Series, variable: Variable, width: float) -> Term:
    """The term for a column that has no gaps and at least two values. `resized` gives it its functions."""
    if column.dtype.kind not in "biufMm":
        return _learn_levels(column, variable)
    term = learn_curve(column, variable, width)
    if term.functions.half_range == 0:
        raise InputError(
            f"The values of {quoted(column.name)} differ only in their last digits. Leave it out."
        )
    return term


def learn_curve(column: pd.Series, variable: Variable, width: float = 1.0) -> Curve:
    """The term for a column of numbers, dates or durations, in which some value is known."""
    zone = getattr(column.dtype, "tz", None)
    epoch = None
    if column.dtype.kind == "M" or variable.kind == "date":
        moments = dates(column, zone)
        epoch = moments.min().normalize()
        column = moments - epoch
    x = numbers(column)
    x = x[~np.isnan(x)]
    distinct = len(pd.unique(x))
    middle = x.mean() if distinct > 1 else x[0]
    functions = ClassicBasis("polynomial", 1, float(x.min()), float(x.max()), float(middle), width)
    return Curve(variable, functions, distinct - 1 if distinct <= max(2, len(x) / 2) else None, epoch, zone)


def usable_as_category(count: int, rows: int) -> bool:
    """Whether so many different texts can be groups, rather than names or IDs."""
    return count <= min(MAX_CATEGORIES, max(10, 0.8 * rows))


def _learn_levels(column: pd.Series, variable: Variable) -> Levels:
    codes, values = pd.factorize(column)
    texts = pd.Index(map(label, values), dtype=str)
    if not usable_as_category(len(texts), len(column)):
        raise InputError(
            f"{quoted(column.name)} is text with {len(texts):,} different values in "
            f"{counted(len(column), 'row')}, such as {named(texts[:2])}: too many to compare as categories. "
            "Leave it out of the inputs or, if it should hold numbers or dates, set its type on the Data "
            "page."
        )
    counts = pd.Series(np.bincount(codes), index=texts).groupby(level=0).sum()
    return Levels(variable, tuple(counts.sort_values(ascending=False, kind="stable").index))


def standard_columns(term: Term, x: np.ndarray) -> np.ndarray:
    """An input as centred ranks, or as centred indicators of its commonest levels."""
    values = pd.Series(x)
    if not term.unordered:
        columns = values.rank(pct=True).fillna(0.5).to_numpy()[:, None]
    else:
        columns = (x[:, None] == values.value_counts().index.to_numpy()[:_MOST_LEVELS]).astype(float)
    return columns - columns.mean(axis=0)
