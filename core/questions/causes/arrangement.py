"""How the rows are arranged by the roles: their groups, the rows before each, and the calendar."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from ...errors import InputError
from ...notes import Note, Weight
from ...stats.groups import lagged_rows
from ...tables.lags import row_groups, row_periods
from ...tables.roles import Roles
from ...tables.time.calendar_inference import named_calendar
from ...tables.time.times import row_times
from ...words import counted, named

_USUAL_DELAY = 4
_DELAYS = {"day": 7}
_LEAST_KEPT = 0.6
"""The share of rows that must have all their earlier values. Gaps and short series shorten the delays."""
_FEWEST_ROWS_PER_GROUP = 2
_YEAR = pd.Timedelta(days=365.25)
_FEWEST_BLOCKS = 20


@dataclass(frozen=True, eq=False)
class Arrangement:
    """Each array has an entry for each row in use."""

    positions: np.ndarray
    """Where the rows stand in the table."""
    groups: np.ndarray | None = None
    times: pd.Index | None = None
    earlier: np.ndarray = field(default_factory=lambda: np.zeros((0, 0), int))
    """[delay - 1, row]: where the row of that many periods before stands in the table."""
    period: str = ""
    """What one delay is, such as "week"."""

    def take(self, rows: np.ndarray) -> "Arrangement":
        return replace(
            self,
            positions=self.positions[rows],
            groups=None if self.groups is None else pd.factorize(self.groups[rows])[0],
            times=None if self.times is None else self.times[rows],
            earlier=self.earlier[:, rows] if len(self.earlier) else self.earlier,
        )

    def centre(self, data: np.ndarray) -> None:
        """Take each group's mean out of each row of `data`, in place."""
        if self.groups is not None:
            data -= group_means(data, self.groups)

    def calendar(self) -> list[np.ndarray]:
        """The trend, seasons and weekdays, which would link all the columns that follow them."""
        if self.times is None:
            return []
        if not isinstance(self.times, pd.DatetimeIndex):
            return [self.times.to_numpy(float)]
        years = np.asarray((self.times - self.times.min()) / _YEAR)
        terms = [years]
        if years.max() > 1.5 and self.times.month.nunique() > 2:
            terms += [wave(2 * np.pi * cycles * years) for cycles in (1, 2) for wave in (np.sin, np.cos)]
        if self.period in ("day", "hour"):
            terms += [self.times.day_of_week == day for day in range(7)]
        if self.period == "hour":
            terms += [
                wave(np.pi * cycles * self.times.hour / 12) for cycles in (1, 2) for wave in (np.sin, np.cos)
            ]
        return [np.asarray(term, float) for term in terms]

    def blocks(self) -> np.ndarray | None:
        """Which rows are resampled together: a stretch of time or else a group, if there are enough."""
        if self.times is not None:
            moments, distinct = self.times.factorize(sort=True)
            length = min(round(len(distinct) ** (1 / 3)), len(distinct) // _FEWEST_BLOCKS)
            if length:
                return moments // length
        return self.groups if self.groups is not None and self.groups.max() >= _FEWEST_BLOCKS else None


def group_means(values: np.ndarray, groups: np.ndarray) -> np.ndarray:
    sizes = np.maximum(np.bincount(groups), 1)
    return np.array([(np.bincount(groups, row) / sizes)[groups] for row in values])


def arrange(
    frame: pd.DataFrame, roles: Roles, complete: np.ndarray, longest: int | None, room: int
) -> tuple[Arrangement, list[Note]]:
    """The `complete` rows that have complete earlier rows, `longest` periods back but at most `room`."""
    whole = Arrangement(np.arange(len(frame)))
    notes = []
    if roles.groups:
        groups = row_groups(frame, roles.groups)
        if len(frame) >= _FEWEST_ROWS_PER_GROUP * (groups.max(initial=0) + 1):
            whole = replace(whole, groups=groups)
        else:
            text = f"Most groups in {named(roles.groups)} have one row, so rows were compared across groups."
            notes.append(Note(text, "groups_unused", Weight.CONTEXT, roles.groups))
    if not roles.time or not complete.any():
        return whole.take(complete), notes
    times = row_times(frame, roles.time_columns)[0]
    usable = complete & ~times.isna()
    distinct = times.dropna().unique().sort_values()
    if len(distinct) < 2:
        return whole.take(complete), notes
    period = named_calendar(distinct).unit
    wanted = min(room, _DELAYS.get(period, _USUAL_DELAY) if longest is None else longest)
    if not wanted:
        return replace(whole, times=times, period=period).take(usable), notes
    pasts = _earlier_rows(frame, roles, wanted)
    has_past = np.logical_and.accumulate((pasts >= 0) & complete[pasts]) & usable
    delays = int((has_past.sum(axis=1) >= _LEAST_KEPT * usable.sum()).sum())
    if not delays:
        text = (
            f"Delayed causes were not sought: by {named((*roles.time_columns, *roles.groups))}, "
            f"most rows have no single row {counted(1, period)} before them."
        )
        notes.append(Note(text, "no_delays", Weight.CONTEXT, roles.time_columns))
    dated = replace(whole, times=times, earlier=pasts[:delays], period=period)
    return dated.take(has_past[delays - 1] if delays else usable), notes


def _earlier_rows(frame: pd.DataFrame, roles: Roles, longest: int) -> np.ndarray:
    """[delay - 1, row], or -1 where there is none."""
    series = row_groups(frame, roles.groups)
    try:
        periods = row_periods(frame, roles.time_columns, series)[0]
    except InputError:  # Many rows share a time and a group.
        return np.full((longest, len(frame)), -1)
    return np.array([lagged_rows(periods, series, delay) for delay in range(1, longest + 1)])
