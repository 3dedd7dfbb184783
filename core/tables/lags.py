"""A table's rows by group and in time."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..errors import InputError
from ..stats.timeline import Timeline
from ..words import named, quoted
from .limits import MOST_REPEATS
from .roles import Roles
from .time.calendar_inference import infer_calendar, named_calendar
from .time.times import row_times
from .variables import Variable


def row_groups(frame: pd.DataFrame, groups: Sequence[str]) -> np.ndarray:
    """The number of each row's group. Without `groups`, all rows are in one."""
    if not groups:
        return np.zeros(len(frame), int)
    return frame.groupby(list(groups), sort=False, dropna=False).ngroup().to_numpy()


def row_periods(frame: pd.DataFrame, time: Sequence[str], group: np.ndarray) -> tuple[np.ndarray, str]:
    """The number of each row's period (NaN if it has no time), and the name of a period."""
    if not time:
        return pd.Series(group).groupby(group).cumcount().to_numpy(float), "row"
    times = row_times(frame, time)[0]
    which, distinct = times.factorize(sort=True)
    if not len(distinct):
        raise InputError(f"No row has a time in {named(time)}. Choose another time column on the Data page.")
    repeats = pd.MultiIndex.from_arrays([group, which]).duplicated() & (which >= 0)
    if repeats.mean() > MOST_REPEATS:
        where = " in one group" if group.any() else ""
        raise InputError(
            f"Several rows have the time {quoted(times[repeats][0])}{where}, "
            "so it is unclear which comes before. On the Data page, choose the columns that tell them "
            "apart as groups, or choose no time column to take the rows as they stand."
        )
    calendar = infer_calendar(distinct)
    periods = calendar.positions(distinct)
    if calendar.floor or (np.diff(periods) == 0).any():
        # Irregular times have no period before, only a row before.
        return pd.Series(which).where(which >= 0).groupby(group).rank(method="dense").to_numpy(), "row"
    return np.append(periods, np.nan)[which], calendar.unit


def timeline_of(frame: pd.DataFrame, roles: Roles) -> Timeline | None:
    """None unless the roles name a time, and the rows have several."""
    if not roles.time:
        return None
    times = row_times(frame, roles.time_columns)[0]
    ranks, distinct = times.factorize(sort=True)
    if len(distinct) < 2:
        return None
    dated = isinstance(times, pd.DatetimeIndex)
    days = Variable("", "date" if dated else "number").numbers(pd.Series(times))
    series = row_groups(frame, roles.groups)
    try:
        periods, unit = row_periods(frame, roles.time_columns, series)
    except InputError:  # Many rows share a time and a group.
        return Timeline(days, dated, np.where(ranks < 0, np.nan, ranks), series, "events", "period")
    if unit == "step":
        unit = named_calendar(distinct.rename(times.name)).unit
    return Timeline(days, dated, periods, series, "irregular" if unit == "row" else "regular", unit)
