"""People keep local time, so across a change of the clocks the models count steps as the wall clock does."""

import numpy as np
import pandas as pd

from ....stats.series import average
from ....tables.time.calendars import DAY, Clock, ticks
from ....tables.time.panels.panel import Panel

Changes = tuple[tuple[int, int], ...]


def clock_changes(values: np.ndarray, panel: Panel, horizon: int) -> Changes:
    """In the history and the horizon. None if earlier changes show that the series ignore them."""
    calendar = panel.calendar
    if not isinstance(calendar, Clock) or calendar.wall or calendar.zone is None:
        return ()
    stamps = pd.DatetimeIndex(panel.stamps(np.arange(len(values) + horizon)))
    jumps = np.diff(ticks(stamps) - ticks(stamps, wall=False)) // calendar.step
    changes = tuple((int(step) + 1, int(jumps[step])) for step in np.flatnonzero(jumps))
    week = 7 * DAY // calendar.step
    by_sun = by_clock = np.zeros(values.shape[1])
    for step, jump in changes:
        if week + abs(jump) <= step <= len(values) - week // 7:
            after = np.arange(step, min(step + week - abs(jump), len(values)))
            by_sun = by_sun + np.nan_to_num(average(np.abs(values[after] - values[after - week])))
            by_clock = by_clock + np.nan_to_num(average(np.abs(values[after] - values[after - week + jump])))
    return () if (by_sun < by_clock).mean() > 0.5 else changes


def on_the_wall(steps: np.ndarray, origin: int, changes: Changes) -> np.ndarray:
    """The steps, as the wall clock numbers them. The last before `origin` keeps its number."""
    return steps + sum(jump * ((steps >= at).astype(int) - (origin > at)) for at, jump in changes)


def rows_by_the_wall(start: int, origin: int, changes: Changes) -> np.ndarray:
    """The row for each of these wall-clock steps. An hour that was skipped takes the next."""
    steps = np.arange(start, origin)
    wall = np.maximum.accumulate(on_the_wall(steps, origin, changes))
    return steps[np.searchsorted(wall, steps).clip(max=len(steps) - 1)]
