"""What a column means: its kind, levels and unit, and what it was derived from.

The values tell most of it. What they cannot tell is declared, and travels in the frame's `attrs`, so that
every analysis can take a plain DataFrame.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import msgspec
import numpy as np
import pandas as pd

Kind = Literal["number", "yes_no", "scale", "category", "date", "duration", "text"]
Transform = Literal["log", "difference", "centre"]
Level = str | bool | int | float

_ATTRIBUTE = "variables"
_MOST_CATEGORIES = 200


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

    def numbers(self, column: pd.Series) -> np.ndarray:
        """The values as floats, NaN where missing: a level's position, or days for a date or a duration."""
        if self.levels:
            positions = pd.Index(self.levels, dtype=object).get_indexer(column.astype(object))
            return np.where(positions < 0, np.nan, positions)
        if column.dtype.kind == "M":
            column = column.dt.tz_localize(None) - pd.Timestamp(0)
        if column.dtype.kind == "m":
            column = column / pd.Timedelta(days=1)
        return column.to_numpy(float, na_value=np.nan)


def declare(frame: pd.DataFrame, variables: Iterable[Variable]) -> pd.DataFrame:
    """The frame, carrying these variables beside those that it already does."""
    merged = {**declared(frame), **{variable.name: variable for variable in variables}}
    if not merged:
        return frame
    frame = frame.copy(deep=False)
    # As JSON text, since pandas deep-copies `attrs` in every operation and writes them into Parquet files.
    frame.attrs[_ATTRIBUTE] = msgspec.json.encode(list(merged.values())).decode()
    return frame


def declared(table: pd.DataFrame | pd.Series) -> Mapping[str, Variable]:
    """The variables that a frame, or a column taken from it, carries."""
    return _decoded(table.attrs.get(_ATTRIBUTE, "[]"))


@lru_cache(32)
def _decoded(text: str) -> Mapping[str, Variable]:
    return {variable.name: variable for variable in msgspec.json.decode(text, type=list[Variable])}


def variable_of(column: pd.Series) -> Variable:
    """What was declared of `frame[name]`, or else what its values tell."""
    return declared(column).get(column.name) or _inferred(column)


def _inferred(column: pd.Series) -> Variable:
    name = column.name
    if column.dtype.kind in "Mm":
        return Variable(name, "date" if column.dtype.kind == "M" else "duration")
    values = column.dropna().unique()
    if column.dtype.kind in "biuf":
        binary = len(values) == 2 and set(values) == {0, 1}
        return Variable(name, "yes_no", tuple(sorted(values.tolist()))) if binary else Variable(name)
    if len(values) > _MOST_CATEGORIES:
        return Variable(name, "text")
    levels = tuple(sorted(values, key=str))
    worded = [str(level).lower() for level in levels] == ["no", "yes"]
    return Variable(name, "yes_no" if worded else "category", levels)
