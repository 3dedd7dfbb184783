"""What a row is: when it was, what it is of, and which columns only label it."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from ...errors import InputError
from ..limits import MOST_REPEATS
from ..tidy import is_identifier, is_scale_name
from ..time.structure import Structure, find_groups
from ..time.time_columns import find_time
from ..variables import Variable
from .names import means, mentions

_FEWEST_STEPS = 12
_FEWEST_UNITS = 8
# Series fill at least this share of their grid of times. Orders and other events do not.
_FILLED = 0.3
_FULL = 0.8
# Measurements would be expected to coincide this often, where an ID never does.
_COINCIDENCES = 10


def row_structure(frame: pd.DataFrame, variables: Mapping[str, Variable]) -> Structure:
    """Events, such as orders, have a time and no groups. Repeated measurements may have groups alone."""
    timely = [
        name for name in frame if frame[name].count() >= 0.9 * len(frame) and not mentions(name, "birth")
    ]
    time = find_time(frame[timely])
    if time and (groups := _series(frame, time)) is not None:
        return Structure(time, groups)
    if len(time) > 1 or (time and frame[time[0]].dtype.kind not in "iuf"):
        return Structure(time)
    return _counted_time(frame, variables) or Structure((), _repeated_units(frame, variables))


def _series(frame: pd.DataFrame, time: tuple[str, ...]) -> tuple[str, ...] | None:
    """The groups within which `time` orders the rows, or None if there are none."""
    dated = frame.dropna(subset=list(time))
    if dated.duplicated(list(time)).mean() <= MOST_REPEATS:
        return ()
    whole = {name: "Int64" for name in dated if dated[name].dtype.kind == "f" and _is_whole(dated[name])}
    try:
        groups = find_groups(dated.astype(whole), time)
    except InputError:
        return None
    return groups if groups and _is_grid(dated, time, groups, _FILLED) else None


def _is_grid(frame: pd.DataFrame, time: tuple[str, ...], groups: tuple[str, ...], filled: float) -> bool:
    times, series = (frame.groupby(list(keys), dropna=False).ngroups for keys in (time, groups))
    repeats = frame.duplicated([*time, *groups]).mean()
    return bool(repeats <= MOST_REPEATS and len(frame) >= filled * times * series)


def _is_whole(column: pd.Series) -> bool:
    if column.dtype.kind not in "iuf" or (column.iloc[:50] % 1 > 0).any():
        return False
    known = column.dropna()
    return len(known) > 0 and bool((known % 1 == 0).all() and known.abs().max() < 2**53)


def _counted_time(frame: pd.DataFrame, variables: Mapping[str, Variable]) -> Structure | None:
    """Years or numbered steps, whatever they are called: a count that each series goes through once."""
    found = []
    for name, column in frame.items():
        if variables[name].kind != "number" or not _is_whole(column):
            continue
        steps = column.nunique()
        years = column.min() >= 1900 and column.max() <= 2100
        unbroken = steps >= 0.9 * (column.max() - column.min() + 1)
        if not unbroken or steps < (5 if years else _FEWEST_STEPS) or (is_scale_name(name) and not years):
            continue
        groups = _series(frame, (name,))
        if groups is None or not (_is_grid(frame, (name,), groups, _FULL) if groups else years):
            continue
        if frame.shape[1] > len(groups) + 1:
            found.append((years, _persistence(frame, name, groups), steps, Structure((name,), groups)))
    return max(found, key=lambda each: each[:3])[3] if found else None


def _persistence(frame: pd.DataFrame, time: str, groups: tuple[str, ...]) -> float:
    """How much a series' numbers resemble those one step before. It tells a week from a shop's number."""
    rows = frame.sort_values(time)
    numbers = rows.drop(columns=[time, *groups]).select_dtypes("number", exclude="timedelta").astype(float)
    series = numbers.groupby([rows[name].to_numpy() for name in groups] or np.zeros(len(rows)))
    likeness = 1 - (series.diff() ** 2).mean() / (2 * series.var().mean())
    return round(float(likeness.clip(0).fillna(0).mean()) * 4) / 4 if len(likeness) else 0.0


def _repeated_units(frame: pd.DataFrame, variables: Mapping[str, Variable]) -> tuple[str, ...]:
    """The people or things that have several rows each, in a table without a time."""
    for name, column in frame.items():
        coded = _is_whole(column) and not is_scale_name(name)
        if not coded and variables[name].kind not in ("category", "text"):
            continue
        codes, units = column.factorize()
        if not 3 <= len(units) <= len(frame) / 2 or frame.shape[1] < 3:
            continue
        sizes = np.bincount(codes[codes >= 0])
        many = len(units) >= _FEWEST_UNITS
        in_equal_blocks = np.ptp(sizes) == 0 and np.count_nonzero(np.diff(codes)) == len(units) - 1
        numbered = not coded or units.max() - units.min() + 1 == len(units)
        if means(name, "unit") and (many or coded) and (numbered or sizes.min() > 2):
            return (name,)
        if many and numbered and in_equal_blocks and frame.shape[1] > 3:
            return (name,)
        if many and (numbered or variables[name].levels) and _has_own_traits(frame, name):
            return (name,)
    return ()


def _has_own_traits(frame: pd.DataFrame, name: str) -> bool:
    """Whether several numbers belong to the label and not to the row, as a school's size does."""
    numbers = frame.drop(columns=name).select_dtypes("number", exclude="timedelta")
    varied = numbers.loc[:, numbers.nunique() > 2]
    fixed = varied.groupby(frame[name]).nunique().max() == 1
    return bool(fixed.sum() >= 2 and not fixed.all())


def labels_rows(column: pd.Series, variable: Variable) -> bool:
    """Whether a column is free text or an ID. Whole numbers that crowd together yet never meet are an ID."""
    if variable.kind != "number":
        return variable.kind == "text"
    if is_identifier(column):
        return True
    if is_scale_name(column.name) or not _is_whole(column) or not column.dropna().is_unique:
        return False
    pairs = column.count() * (column.count() - 1) / 2
    return bool(pairs / (float(column.max()) - float(column.min()) + 1) >= _COINCIDENCES)
