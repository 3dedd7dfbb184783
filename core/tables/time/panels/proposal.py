"""The likeliest reading of a table in time: wide, long, or with its dates across the top."""

from collections.abc import Sequence

import pandas as pd

from ...roles import Roles
from ...tidy import is_identifier, number_columns
from ..across import dated_columns, is_part_of_year, side_time
from ..settings import PanelSettings
from ..structure import find_groups, find_time
from ..times import part_of
from .measures import likeliest_amount


def propose_panel(frame: pd.DataFrame, roles: Roles | None = None) -> PanelSettings:
    """It starts from the roles' time, groups and outcome. Its `time` is None if the table has no time."""
    roles = roles or Roles()
    if across := _across(frame):
        return across
    time = roles.time_columns or find_time(frame)
    if not time:
        return PanelSettings()
    series = (roles.groups if roles.time else ()) or find_groups(frame, time)
    numbers = value_columns(frame, time + series)
    # A list of orders, like a long table, has one amount to follow among columns of other kinds.
    if not numbers or not (series or frame.duplicated(list(time)).mean() > 0.5):
        return PanelSettings(time, series)
    if roles.outcome is not None and roles.outcome in numbers:
        return PanelSettings(time, series, (roles.outcome,))
    counts = frame[numbers].count()
    return PanelSettings(time, series, (likeliest_amount(list(counts.index[counts >= counts.max() / 2])),))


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
