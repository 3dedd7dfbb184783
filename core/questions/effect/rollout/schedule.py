"""Who had the lever, and from when."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ....errors import InputError
from ....stats.groups import group_count
from ....tables.filters import labels
from ....tables.lags import row_groups
from ....tables.roles import Roles
from ....tables.schema import Table
from ....tables.tidy import goes_with
from ....tables.time.times import row_times
from ....words import named, quoted
from ..settings import EffectSettings
from ..values import is_yes_no, measured


@dataclass(frozen=True, eq=False)
class Schedule:
    """Each array has an entry for each row that has a time, a group and a value of the lever."""

    positions: np.ndarray
    treated: np.ndarray
    periods: np.ndarray
    series: np.ndarray
    units: np.ndarray
    since: np.ndarray
    """The periods since the unit's start. NaN if it has none."""
    times: pd.Index
    """Of the periods."""
    unit_columns: tuple[str, ...]
    names: list[str]
    """Of the units."""

    @property
    def stays_on(self) -> bool:
        return bool((self.treated == (self.since >= 0)).all())


def group_columns(table: Table, roles: Roles, lever: str) -> list[str]:
    """The groups, and any wider one that they lie within, as shops do in regions."""
    groups = [name for name in roles.groups if name != lever]
    wider = (name for name in roles.background if table.schema[name].kind == "category" and name != lever)
    return [*groups, *(name for name in wider if any(goes_with(table.frame, name, each) for each in groups))]


def schedule_of(table: Table, lever: str, roles: Roles) -> Schedule:
    frame, groups = table.frame, [name for name in roles.groups if name != lever]
    if not is_yes_no(measured(table, lever)):
        raise InputError(
            f"A start on a date needs a lever with two values, off and on, and {quoted(lever)} has more."
        )
    if not roles.time or not groups:
        raise InputError(
            "A start in some groups needs a column of dates and one of groups, such as shops. Name "
            "them in the roles on the "
            "Data page. With no groups, ask under What changed whether the event mattered."
        )
    stamps, doses = row_times(frame, roles.time_columns)[0], table.numbers(lever)
    positions = np.flatnonzero(stamps.notna() & ~np.isnan(doses) & frame[groups].notna().all(axis="columns"))
    rows = frame.iloc[positions]
    periods, times = stamps[positions].factorize(sort=True)
    treated = doses[positions] == 1
    # Of two words that are no yes and no, the later one is the new state.
    if (
        table.schema[lever].either_way
        and 0 < treated.mean() < 1
        and periods[treated].mean() < periods[~treated].mean()
    ):
        treated = ~treated
    series = row_groups(rows, groups)
    first = pd.Series(np.where(treated, periods, np.inf)).groupby(series).transform("min")
    # The lever was decided for whole shops, if all of a shop's products start together.
    whole = [name for name in groups if first.groupby(rows[name].to_numpy()).nunique().max() == 1]
    columns = (min(whole, key=lambda name: rows[name].nunique()),) if whole else tuple(groups)
    units = row_groups(rows, columns)
    examples = rows.iloc[np.unique(units, return_index=True)[1]]
    names = [" | ".join(key) for key in zip(*(labels(examples[name]) for name in columns), strict=True)]
    since = np.where(np.isfinite(first), periods - first, np.nan)
    return Schedule(positions, treated, periods, series, units, since, times, columns, names)


def looks_like_rollout(table: Table, lever: str, roles: Roles) -> bool:
    """Whether it comes on and stays on, in some groups while others are still without."""
    try:
        found = schedule_of(table, lever, roles)
    except InputError:
        return False
    mixed = pd.Series(found.treated).groupby(found.periods).nunique() > 1
    return bool(found.stays_on and (found.since < 0).any() and mixed.any() and group_count(found.periods) > 1)


def with_starts(table: Table, settings: EffectSettings, roles: Roles) -> Table:
    """With a column for a lever that is only a name, and its groups' dates."""
    frame = table.frame
    if settings.lever in frame:
        raise InputError(
            f"The table has a column {quoted(settings.lever)} already. Give what began another name."
        )
    if not roles.time:
        raise InputError("A start on a date needs a column of dates. Name it in the roles on the Data page.")
    stamps = row_times(frame, roles.time_columns)[0]
    keys = [pd.Index(labels(frame[name])) for name in group_columns(table, roles, settings.lever)]
    on = np.zeros(len(frame), bool)
    for group, start in settings.starts:
        members = np.any([each == group for each in keys], axis=0)
        if not members.any():
            raise InputError(
                f"There is no group {quoted(group)} in {named(roles.groups, joiner='or') or 'the table'}."
            )
        try:
            moment = (
                pd.Timestamp(start, tz=stamps.tz) if isinstance(stamps, pd.DatetimeIndex) else float(start)
            )
        except ValueError:
            raise InputError(
                f"{quoted(start)} is not a date that can be read. Write it as 2025-12-31."
            ) from None
        on |= members & (stamps >= moment)
    return table.assign({settings.lever: on})
