"""What a column means: its kind, levels and unit, and what it was derived from.

The values tell most of it. What they cannot tell is declared, and kept in the table's schema.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import pandas as pd

from .levels import MOST_STEPS, natural_key, no_and_yes, scale_order
from .lexicon import plain
from .tidy import is_identifier

Kind = Literal["number", "yes_no", "scale", "category", "date", "duration", "text"]
Transform = Literal["log", "difference", "centre"]
Level = str | bool | int | float

KIND_WORDS: dict[Kind, str] = {
    "number": "Number",
    "yes_no": "Yes or no",
    "scale": "Ordered scale",
    "category": "Category",
    "date": "Date",
    "duration": "Duration",
    "text": "Text",
}
LEVELLED: tuple[Kind, ...] = ("yes_no", "scale", "category")
MEASURED: tuple[Kind, ...] = ("number", "duration", "date")
MOST_CATEGORIES = 5000
# More values than this are free text or labels of rows, if they seldom repeat or are as long as sentences.
_FEW_VALUES = 12
_SENTENCE_LENGTH = 80
_MANY_BLANKS = 0.2
_KIND_OF_DTYPE: dict[str, Kind] = {
    **dict.fromkeys(("integer", "floating", "mixed-integer-float", "decimal", "boolean"), "number"),
    **dict.fromkeys(("datetime64", "datetime", "date", "period"), "date"),
    **dict.fromkeys(("timedelta64", "timedelta"), "duration"),
}


@dataclass(frozen=True)
class Variable:
    name: str
    kind: Kind = "number"
    levels: tuple[Level, ...] = ()
    """The values of a yes/no column (no, then yes), a scale (low to high) or a category."""
    unit: str = ""
    """A currency sign, a per cent sign or a unit of measure, as the file wrote it."""
    source: str | None = None
    """The column that this one was derived from, by `transforms` in their order and then `delay`."""
    transforms: tuple[Transform, ...] = ()
    delay: int = 0
    """How many periods back a lagged copy looks."""
    origin: float = 0.0
    """The overall average that centring took away."""
    keep_outliers: bool = False
    """Whether the user vouches for values that lie far from all the others."""
    either_way: bool = False
    """Whether neither of a yes/no column's two words is plainly the yes, as with "Web" and "App"."""

    @property
    def unit_of_numbers(self) -> str:
        """The unit of what `numbers` gives. A log has none, though it remembers its source's."""
        return "days" if self.kind == "duration" else "" if "log" in self.transforms else self.unit

    def numbers(self, column: pd.Series) -> np.ndarray:
        """The values as floats, NaN where missing: a level's position, or days for a date or a duration."""
        if self.levels:
            codes, values = column.factorize()
            return np.array([*self.positions(values), np.nan])[codes]
        if _measured(column) == "date":
            column = local_dates(column) - pd.Timestamp(0).as_unit("s")
        if _measured(column) == "duration":
            column = pd.to_timedelta(column) / pd.Timedelta(days=1)
        return column.to_numpy(float, na_value=np.nan)

    def positions(self, values: Iterable[Any]) -> list[float]:
        """Where each value stands among the levels, or NaN. On a scale, "yes" is "Yes"."""
        exact = {level: float(position) for position, level in enumerate(self.levels)}
        if self.kind == "category":
            return [exact.get(_level(value), np.nan) for value in values]
        loose = {plain(level): position for level, position in exact.items() if isinstance(level, str)}
        return [exact.get(_level(value), loose.get(plain(value), np.nan)) for value in values]


def local_dates(column: pd.Series) -> pd.Series:
    """Dates or periods, however pandas holds them, as the clock showed them."""
    if isinstance(column.dtype, pd.PeriodDtype):
        return column.dt.start_time
    return pd.to_datetime(column).dt.tz_localize(None)


def infer_variable(column: pd.Series, said: Variable | None = None, unit: str = "") -> Variable:
    """What was `said` of the column, while that fits its values, or else what they tell."""
    variable = (said and fitted(said, column)) or _inferred(column)
    if variable.kind == "number" and not variable.unit and not variable.transforms:
        return replace(variable, unit=unit)
    return variable


def fitted(variable: Variable, column: pd.Series) -> Variable | None:
    """The variable with the levels that it has in this column, or None if the values are not of its kind."""
    if variable.kind == "text":
        return variable
    if variable.kind not in LEVELLED:
        return variable if _measured(column) == variable.kind else None
    values = column.dropna().unique()
    if len(values) > MOST_CATEGORIES:
        return None
    if variable.kind == "category":
        return replace(variable, levels=_sorted(values))
    levels = variable.levels or _inferred(column).levels or _sorted(values)
    variable = replace(variable, levels=tuple(map(_level, levels)))
    unknown = np.isnan(variable.positions(values)).any()
    return None if unknown or (variable.kind == "yes_no" and len(variable.levels) != 2) else variable


def _measured(column: pd.Series) -> Kind | None:
    """The kind of a column of numbers, dates or durations, however pandas holds them."""
    return "number" if column.dtype.kind in "biuf" else _KIND_OF_DTYPE.get(pd.api.types.infer_dtype(column))


def _inferred(column: pd.Series) -> Variable:
    name, kind = column.name, _measured(column)
    if kind in ("date", "duration"):
        return Variable(name, kind)
    if kind == "number":
        return _of_numbers(column)
    values = column.dropna().unique()
    if isinstance(column.dtype, pd.CategoricalDtype) and column.dtype.ordered:
        levels = tuple(map(_level, column.dtype.categories))
        return Variable(name, "yes_no" if len(levels) == 2 else "scale", levels)
    if len(values) <= MOST_STEPS and all(isinstance(value, str) for value in values):
        commonest_first = [value for value, count in column.value_counts().items() if count]
        if pair := no_and_yes(commonest_first):
            return Variable(name, "yes_no", pair)
        if steps := scale_order(commonest_first):
            return Variable(name, "scale" if len(steps) > 2 else "yes_no", steps)
        # Where many are blank, that is a third value: no display, beside the aisle and the window.
        if len(values) == 2 and column.isna().mean() < _MANY_BLANKS:
            return Variable(name, "yes_no", _sorted(values), either_way=True)
    return Variable(name, "text") if _is_text(column, values) else Variable(name, "category", _sorted(values))


def _of_numbers(column: pd.Series) -> Variable:
    if column.dtype.kind == "b":
        return Variable(column.name, "yes_no", (False, True))
    # The first rows settle most columns, without a pass over the rest.
    may_be_flag = all(pd.isna(value) or value in (0, 1) for value in column.array[:100])
    if may_be_flag and set(values := column.dropna().unique()) == {0, 1}:
        return Variable(column.name, "yes_no", _sorted(values))
    if is_identifier(column, by_name=True):
        values = column.dropna().unique()
        if len(values) < column.count() and not _is_text(column, values):
            return Variable(column.name, "category", _sorted(values))
    return Variable(column.name)


def _is_text(column: pd.Series, values: Any) -> bool:
    if len(values) <= _FEW_VALUES:
        return False
    if len(values) > min(MOST_CATEGORIES, column.count() / 2):
        return True
    return bool(np.mean([len(str(value)) for value in values]) > _SENTENCE_LENGTH)


def _level(value: Any) -> Level:
    value = value.item() if isinstance(value, np.generic) else value
    return value if isinstance(value, Level) else str(value)


def _sorted(values: Iterable[Any]) -> tuple[Level, ...]:
    if isinstance(values, pd.Categorical):
        return tuple(map(_level, values.sort_values()))
    levels = list(dict.fromkeys(map(_level, values)))
    return tuple(sorted(levels, key=natural_key if any(isinstance(each, str) for each in levels) else float))
