"""The likeliest reading of a table in time: wide, long, or with its dates across the top."""

from collections.abc import Sequence

import pandas as pd

from ...clues.measures import measure_of, once_per
from ...clues.outcome import plain_amount
from ...clues.units import unit_column
from ...lexicon import mentions
from ...limits import MOST_REPEATS
from ...measures import Ratio
from ...schema import Table
from ...tidy import has_few_values, has_repeats, is_identifier, is_named_code, number_columns
from ..across import dated_columns, is_part_of_year, side_time
from ..calendar_inference import infer_calendar
from ..calendars import period_days
from ..settings import PanelSettings, Period
from ..structure import find_groups, find_time, lists_events
from ..times import part_of, row_times

_MOST_KINDS = 12
_PERIODS: dict[Period, tuple[int, int]] = {"month": (30, 23), "week": (7, 16), "day": (1, 7)}
"""Each with its days, and the fewest that a list must span for it."""


def propose_panel(table: Table, outcome: str | None = None) -> PanelSettings:
    """It starts from the stated time and groups. Its `time` is None if the table has no time."""
    frame, roles = table.frame, table.stated
    if across := _across(frame):
        return across
    time = roles.time_columns or find_time(frame)
    if not time:
        return PanelSettings()
    series = roles.groups if roles.time else ()
    if not series or lists_events(frame, time, series):
        series = find_groups(frame, time)
    listed = lists_events(frame, time, series) and (
        has_repeats(frame, time, MOST_REPEATS * len(frame)) or _has_labels(table, time)
    )
    numbers = value_columns(frame, time if listed else time + series)
    # A list of orders, like a long table, has one amount to follow among columns of other kinds.
    if not numbers or not (series or listed):
        return PanelSettings(time, series)
    counts = frame[numbers].count()
    filled = [name for name in numbers if counts[name] >= counts.max() / 4]
    value = outcome if outcome in numbers else plain_amount(table, filled) or filled[0]
    if isinstance(measure := measure_of(table, value).measure, Ratio):
        series = ()  # Rates have no total, and the overall one is wanted.
    elif listed:
        series = _kind_of_thing(table, value, time) if measure != "average" else ()
    return PanelSettings(time, series, (value,), period=_period_of_list(frame, time) if listed else None)


def _has_labels(table: Table, time: tuple[str, ...]) -> bool:
    """Readings at irregular times have none, and orders do."""
    return any(dtype.kind == "O" for dtype in table.frame.dtypes.drop(list(time)))


def _kind_of_thing(table: Table, value: str, time: tuple[str, ...]) -> tuple[str, ...]:
    """What a person would split a list by: a few names, for what was sold or else for where."""
    if label := unit_column(table, value):
        return (label,)
    frame, key = table.frame, once_per(table, value)
    worded = (name for name in frame.columns[:200] if name not in time and frame[name].dtype.kind == "O")
    names = [
        name for name in worded if mentions(name, "product", "place", "region") and not is_named_code(name)
    ]
    names = [name for name in names if has_few_values(frame[name], _MOST_KINDS) and frame[name].nunique() > 1]
    names = [name for name in names if not key or frame.groupby(key)[name].nunique().max() == 1]
    return tuple(sorted(names, key=lambda name: (not mentions(name, "product"), frame[name].nunique()))[:1])


def _period_of_list(frame: pd.DataFrame, time: tuple[str, ...]) -> Period | None:
    """The longest that leaves enough periods to learn from."""
    times = row_times(frame, time)[0].dropna().unique().sort_values()
    if not isinstance(times, pd.DatetimeIndex):
        return None
    days, own = (times[-1] - times[0]).days, infer_calendar(times)
    fitting = (
        period
        for period, (length, fewest) in _PERIODS.items()
        if days >= length * fewest and (own.floor or period_days(own) < length)
    )
    return next(fitting, None)


def value_columns(frame: pd.DataFrame, taken: Sequence[str]) -> list[str]:
    """The columns of numbers that can be series: neither `taken`, nor empty, nor parts of the date."""
    # Row counters come first. Further right, a column that rises by one is more likely a series.
    start = min((list(frame.columns).index(name) for name in taken), default=1)
    names = [
        name
        for position, (name, column) in enumerate(frame.items())
        if name not in taken
        and column.dtype.kind in "iufb"
        and not is_identifier(column, by_name=position >= start)
    ]
    return [name for name in names if frame[name].notna().any() and not part_of(frame[name])]


def _across(frame: pd.DataFrame) -> PanelSettings | None:
    headers = dated_columns(frame)
    if len(headers) < max(2, len(number_columns(frame)) / 2):
        return None
    side = side_time(frame, headers)
    if not side and is_part_of_year(headers[0]):
        return None
    one_series = side and frame[side[0]].is_unique
    series = () if one_series else _row_names(frame.drop(columns=[*headers, *side]))
    return PanelSettings(side, series, across=True)


def _row_names(others: pd.DataFrame) -> tuple[str, ...]:
    """The first columns that give each row a name of its own."""
    names: list[str] = []
    count = 0
    for name, column in sorted(others.items(), key=lambda item: item[1].dtype.kind != "O"):
        label = column.dtype.kind == "O" or (not names and column.dtype.kind in "iu")
        if label and (column.nunique() > 1 or len(others) == 1):
            distinct = len(others[[*names, name]].drop_duplicates())
            if distinct > count:
                names.append(name)
                count = distinct
    return tuple(names)
