"""Making a table ready for analysis: filters, logs, differences, centring and lagged copies."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..errors import InputError
from ..words import counted, named, quoted
from .limits import MAX_CELLS, MOST_REPEATS
from .settings import Filter, Preparation
from .tidy import as_names, require_columns
from .time.calendar_inference import infer_calendar
from .time.times import row_times
from .variables import declare, declared, variable_of


@dataclass(frozen=True, eq=False)
class Prepared:
    frame: pd.DataFrame
    notes: tuple[str, ...] = ()


def prepare(
    frame: pd.DataFrame,
    *,
    filters: Sequence[Filter | Mapping[str, Any]] = (),
    logs: Sequence[str] = (),
    differences: Sequence[str] = (),
    centre: Sequence[str] = (),
    lagged: Sequence[str] = (),
    lags: Sequence[int] = (1,),
    leave_out: Sequence[str] = (),
    time: Sequence[str] = (),
    groups: Sequence[str] = (),
) -> Prepared:
    """The table after these steps, taken in this order. Rows keep their order and their labels.

    A difference or lag looks back along the calendar of `time` within `groups`, so it is missing after a gap.
    """
    rules = tuple(rule if isinstance(rule, Filter) else Filter(**rule) for rule in filters)
    steps = Preparation(
        rules, *map(as_names, (logs, differences, centre, lagged, lags, leave_out, time, groups))
    )
    require_columns(frame, steps.columns_used)
    changed = dict.fromkeys((*steps.logs, *steps.differences, *steps.centre))
    if words := [
        name for name in (*changed, *steps.lagged) if not pd.api.types.is_numeric_dtype(frame[name])
    ]:
        raise InputError(
            f"Logs, differences, centring and lags need numbers, which {named(dict.fromkeys(words))} "
            "does not hold. "
            "Take it out of those steps on the Data page."
        )
    if len(frame) * (frame.shape[1] + len(steps.copies)) > MAX_CELLS and steps.copies:
        raise InputError(f"The lagged copies would make more than {MAX_CELLS:,} cells. Choose fewer of them.")
    notes: list[str] = []
    for rule in steps.filters:
        frame = _filtered(frame, rule, notes)

    values = {name: frame[name].to_numpy(float, na_value=np.nan) for name in (*changed, *steps.lagged)}
    within = f" within each {named(steps.groups)}" if steps.groups else ""
    group = np.zeros(len(frame), int)
    if steps.groups and values:
        group = frame.groupby(list(steps.groups), sort=False, dropna=False).ngroup().to_numpy()
    for name in steps.logs:
        values[name] = _log(values[name], name, notes)
    if steps.differences or steps.copies:
        periods, unit = _periods(frame, steps, group)
        order = f"by {named(steps.time)}" if steps.time else "in the table's order"
    if steps.differences:
        before = _earlier(periods, group, 1)
        for name in steps.differences:
            values[name] = values[name] - np.append(values[name], np.nan)[before]
        notes.append(
            f"Replaced {named(steps.differences)} by the change since the {unit} before, {order}{within}. "
            f"There is no {unit} before for {counted(int((before < 0).sum()), 'row')}."
        )
    for name in steps.centre:
        finite = pd.Series(np.where(np.isfinite(values[name]), values[name], np.nan))
        values[name] = values[name] - finite.groupby(group).transform("mean").to_numpy()
    if steps.centre:
        notes.append(f"Centred {named(steps.centre)} by subtracting the average{within}.")
    copies: dict[str, np.ndarray] = {}
    for lag in steps.lags if steps.lagged else ():
        before = _earlier(periods, group, lag)
        copies |= {
            steps.copy_name(name, lag): np.append(values[name], np.nan)[before] for name in steps.lagged
        }
        notes.append(
            f"Added copies of {named(steps.lagged)} from {counted(lag, unit)} earlier, {order}{within}. "
            f"There is none for {counted(int((before < 0).sum()), 'row')}."
        )
    left_out = [name for name in steps.leave_out if name in frame.columns]
    if left_out:
        notes.append(f"Left out {named(left_out)}.")
    if changed or copies or left_out:
        kept = [
            (steps.name_of(name), values[name] if name in changed else column.array)
            for name, column in frame.items()
            if name not in left_out
        ]
        columns = dict(kept) | copies
        if len(columns) < len(kept) + len(copies):
            names = pd.Index([*(name for name, _ in kept), *copies])
            raise InputError(
                f"The table already has a column {named(names[names.duplicated()])}. Leave that one out."
            )
        made = [steps.derived(variable_of(frame[name])) for name in changed]
        made += [steps.derived(variable_of(frame[name]), lag) for name in steps.lagged for lag in steps.lags]
        frame = declare(pd.DataFrame(columns, frame.index), [*declared(frame).values(), *made])
    return Prepared(frame, tuple(notes))


def filter_choices(frame: pd.DataFrame, column: str, most: int = 1000) -> list[str]:
    """The commonest values that a filter on `column` can name, in alphabetical order."""
    return sorted(_labels(frame[column]).value_counts().index[:most])


def _labels(column: pd.Series) -> pd.Series:
    """A column's values as the text by which a filter names them. A missing value is the empty text."""
    return column.convert_dtypes().astype("str").fillna("")


def _filtered(frame: pd.DataFrame, rule: Filter, notes: list[str]) -> pd.DataFrame:
    column, conditions = frame[rule.column], []
    match = pd.Series(True, frame.index)
    if rule.values is not None:
        match &= _labels(column).isin([str(value) for value in rule.values])
        conditions.append(named(rule.values, joiner="or") or "nothing")
    for bound, upper in ((rule.low, False), (rule.high, True)):
        if bound is not None:
            match &= _within(column, bound, upper=upper)
            conditions.append(
                f"{'at most' if upper else 'at least'} {bound:{',.15g' * (not isinstance(bound, str))}}"
            )
    if not conditions:
        return frame
    kept = frame[match != rule.exclude]
    where = f"{quoted(rule.column)} is {' and '.join(conditions)}"
    if not len(kept):
        raise InputError(f"No row is left by the filter where {where}. Loosen it on the Data page.")
    count = f"{match.sum():,} of {counted(len(frame), 'row')}"
    notes.append(f"A filter {'left out' if rule.exclude else 'kept'} {count}: those where {where}.")
    return kept


def _within(column: pd.Series, bound: float | str, *, upper: bool) -> pd.Series:
    try:
        limit = pd.Timestamp(str(bound)) if column.dtype.kind == "M" else float(bound)
        if column.dtype.kind == "M" and limit.tz is None:  # type: ignore[union-attr]
            column = column.dt.tz_localize(None)
            # An end given as a bare date includes the whole of that day.
            column = column if ":" in str(bound) else column.dt.normalize()
        return (column <= limit if upper else column >= limit).fillna(False).astype(bool)
    except (TypeError, ValueError):
        raise InputError(
            f"The values of {quoted(column.name)} cannot be compared with {quoted(bound)}. Change "
            "that filter."
        ) from None


def _log(values: np.ndarray, name: str, notes: list[str]) -> np.ndarray:
    if not (values > 0).any():
        raise InputError(
            f"{quoted(name)} has no value above zero, so it has no log. Take it out of that step."
        )
    lost = int((values <= 0).sum())
    notes.append(
        f"Replaced {quoted(name)} by its natural log."
        + f" Zero and below have no log, so {counted(lost, 'value')} became missing." * bool(lost)
    )
    return np.log(np.where(values > 0, values, np.nan))


def _periods(frame: pd.DataFrame, steps: Preparation, group: np.ndarray) -> tuple[np.ndarray, str]:
    """The number of each row's period (NaN without a time), and the name of a period."""
    if not steps.time:
        return pd.Series(group).groupby(group).cumcount().to_numpy(float), "row"
    times = row_times(frame, steps.time)[0]
    which, distinct = times.factorize(sort=True)
    if not len(distinct):
        raise InputError(
            f"No row has a time in {named(steps.time)}. Choose another time column on the Data page."
        )
    repeats = pd.MultiIndex.from_arrays([group, which]).duplicated() & (which >= 0)
    if repeats.mean() > MOST_REPEATS:
        raise InputError(
            f"Several rows have the time {quoted(times[repeats][0])}{' in one group' * bool(steps.groups)}, "
            "so it is unclear which comes before. On the Data page, choose the columns that tell them "
            "apart as groups, or choose no time column to take the rows as they stand."
        )
    calendar = infer_calendar(distinct)
    periods, unit = calendar.positions(distinct), calendar.unit
    if calendar.floor or (np.diff(periods) == 0).any():
        # Irregular times have no period before, only a row before.
        periods = pd.Series(which).where(which >= 0).groupby(group).rank(method="dense").to_numpy()
        return periods, "row"
    return np.append(periods, np.nan)[which], unit


def _earlier(period: np.ndarray, group: np.ndarray, lag: int) -> np.ndarray:
    """For each row, the position of the only row `lag` periods before it in its group, or -1."""
    keys = group * (np.nanmax(period, initial=0) - np.nanmin(period, initial=0) + lag + 1) + period
    known = np.flatnonzero(~np.isnan(keys) & ~pd.Index(keys).duplicated(keep=False))
    return np.append(known, -1)[pd.Index(keys[known]).get_indexer(keys - lag)]
