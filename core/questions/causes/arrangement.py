"""How the rows are arranged by the roles: their groups, the rows before each, and the calendar."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from ...notes import Note, Weight
from ...stats.arrays import joined, orthonormal
from ...stats.groups import demeaned, group_codes, group_count, time_blocks
from ...stats.timeline import Timeline
from ...tables.lags import row_groups, timeline_of
from ...tables.roles import Roles
from ...words import counted, named

_FEWEST_ROWS_PER_GROUP = 2
_FEWEST_BLOCKS = 20


@dataclass(frozen=True, eq=False)
class Arrangement:
    """Each array has an entry for each row in use."""

    positions: np.ndarray
    """Where the rows stand in the table."""
    groups: np.ndarray
    calendar: np.ndarray
    """[row, term]: the trend and seasons that the columns follow, and that would link them all."""
    timeline: Timeline | None = None
    earlier: np.ndarray = field(default_factory=lambda: np.zeros((0, 0), int))
    """[delay - 1, row]: where the row of that many periods before stands in the table."""

    @property
    def period(self) -> str:
        """What one delay is, such as "week"."""
        return self.timeline.unit if self.timeline else ""

    @property
    def constants(self) -> int:
        """How many weights `centre` spends: one for each group, and those of the calendar."""
        return group_count(self.groups) + self._calendar_axes.shape[1]

    def take(self, rows: np.ndarray) -> "Arrangement":
        return Arrangement(
            self.positions[rows],
            group_codes(self.groups[rows]) if self.groups.any() else self.groups[rows],
            self.calendar[rows],
            self.timeline and self.timeline.take(rows),
            self.earlier[:, rows] if len(self.earlier) else self.earlier,
        )

    def centre(self, data: np.ndarray) -> None:
        """Take each group's mean and the calendar out of each row of `data`, in place."""
        if self.constants > 1:
            data[:] = demeaned(data.T, self.groups).T
            data -= data @ self._calendar_axes @ self._calendar_axes.T

    @cached_property
    def _calendar_axes(self) -> np.ndarray:
        return orthonormal(demeaned(self.calendar, self.groups))

    def blocks(self) -> np.ndarray | None:
        """Which rows are resampled together: a stretch of time or else a group, if there are enough."""
        runs = [time_blocks(self.timeline.times, _FEWEST_BLOCKS)] if self.timeline else []
        return next((each for each in (*runs, self.groups) if group_count(each) >= _FEWEST_BLOCKS), None)


def arrange(
    frame: pd.DataFrame, roles: Roles, complete: np.ndarray, longest: int | None, room: int
) -> tuple[Arrangement, list[Note]]:
    """The `complete` rows that have complete earlier rows, `longest` periods back but at most `room`."""
    notes = []
    groups = row_groups(frame, roles.groups)
    if len(frame) < _FEWEST_ROWS_PER_GROUP * group_count(groups):
        text = f"Most groups in {named(roles.groups)} have one row, so rows were compared across groups."
        notes.append(Note(text, "groups_unused", Weight.CONTEXT, roles.groups))
        groups = np.zeros_like(groups)
    timeline = timeline_of(frame, roles)
    whole = Arrangement(np.arange(len(frame)), groups, np.empty((len(frame), 0)), timeline)
    if not timeline:
        return whole.take(complete), notes
    usable = complete & ~np.isnan(timeline.times)
    wanted = min(room, timeline.longest_lag if longest is None else longest)
    earlier = timeline.lags(complete, usable, wanted)
    if wanted and not len(earlier):
        text = (
            f"Delayed causes were not sought: by {named((*roles.time_columns, *roles.groups))}, "
            f"most rows have no single row {counted(1, timeline.unit)} before them."
        )
        notes.append(Note(text, "no_delays", Weight.CONTEXT, roles.time_columns))
    return replace(whole, earlier=earlier).take(usable & (earlier >= 0).all(axis=0)), notes


def with_calendar(rows: Arrangement, names: list[str], values: np.ndarray, notes: list[Note]) -> Arrangement:
    """`values` has a row for each column, and an entry for each row of the table."""
    if not rows.timeline or not len(rows.positions):
        return rows
    terms, follows = rows.timeline.calendar(values[:, rows.positions].T, rows.groups)
    if timed := np.array(names, object)[follows].tolist():
        notes.append(Note(f"Allowed for a trend or a season in {named(timed)}.", "calendar", columns=timed))
    return replace(rows, calendar=joined([*terms.values()], len(rows.positions)))
