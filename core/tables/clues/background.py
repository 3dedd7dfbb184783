"""Columns that nothing else in the table can change: who someone is, the weather and the calendar."""

import numpy as np
import pandas as pd

from ...stats.calendar import YEAR_DAYS, fourier
from ..lexicon import is_called, means, mentions, plain
from ..time.structure import Structure
from ..variables import Variable

_OLDEST = 120
# The share of a column's variance that one wave a year explains, if it is the weather.
_SEASONAL = 0.6


def background_reason(frame: pd.DataFrame, variable: Variable, structure: Structure) -> str | None:
    """Why this column is background, as the end of a sentence, or None if it may be a lever."""
    name, column = variable.name, frame[variable.name]
    if _is_trait(column, variable):
        return "says who someone is"
    if is_called(name, "position"):
        return "says where something is"
    if means(name, "calendar") and column.nunique() <= 20:
        return "is set by the calendar"
    if _is_weather(column, variable, dated=bool(structure.time)):
        return "is the weather"
    if not (structure.time and structure.groups):
        return None
    if _is_fixed_within(frame, name, structure.groups):
        return "never changes within a group"
    shared = variable.kind == "number" and _is_fixed_within(frame, name, structure.time)
    if shared and not mentions(name, "lever") and _is_seasonal(column, frame[structure.time[0]]):
        return "follows the seasons, alike in every group"
    return None


def _is_trait(column: pd.Series, variable: Variable) -> bool:
    name = variable.name
    if means(name, "age"):
        return variable.kind != "number" or bool(column.min() >= 0 and column.max() <= _OLDEST)
    sexes = len(variable.levels) == 2 and all(is_called(level, "sex") for level in variable.levels)
    return sexes or (means(name, "trait") and column.nunique() <= 20) or mentions(name, "birth")


def _is_weather(column: pd.Series, variable: Variable, *, dated: bool) -> bool:
    if means(variable.name, "weather") or (variable.name and plain(variable.name).startswith("weather ")):
        # A few round values are the settings of an experiment.
        return dated or variable.kind != "number" or column.nunique() > 10
    if not (means(variable.name, "temperature") and variable.kind == "number"):
        return False
    low, high = column.min(), column.max()
    celsius = -50 <= low <= 20 and high <= 50
    fahrenheit = dated and -50 <= low <= 55 and high <= 120
    return bool(column.nunique() > 10 and (celsius or fahrenheit))


def _is_fixed_within(frame: pd.DataFrame, name: str, keys: tuple[str, ...]) -> bool:
    def most(rows: pd.DataFrame) -> float:
        return rows.groupby(list(keys))[name].nunique(dropna=False).max()

    # The first rows settle most columns.
    return not most(frame.head(5000)) > 1 and bool(most(frame) == 1)


def _is_seasonal(column: pd.Series, time: pd.Series) -> bool:
    if time.dtype.kind != "M" or column.nunique() <= 20:
        return False
    years = Variable("", "date").numbers(time) / YEAR_DAYS
    values = column.to_numpy(float, na_value=np.nan)
    known = np.isfinite(years + values)
    if known.sum() < 20 or np.ptp(years[known]) < 0.9:
        return False
    values = values[known]
    waves = np.column_stack([np.ones(len(values)), fourier(years[known], range(1, 2))])
    return bool((waves @ np.linalg.lstsq(waves, values)[0]).var() >= _SEASONAL * values.var())
