"""When each series began and ended, as far as its empty cells tell."""

import numpy as np

from ..calendars import Calendar, period_days
from .panel import Cell

_LATE_PERIODS = 3
_LATE_DAYS = 14
"""A series that has been silent for no longer than either of these is merely late."""
_OVER_LONGEST_GAP = 1.5
"""A silence must also be this much longer than any that the series came back from."""


def cell_states(seen: np.ndarray, calendar: Calendar) -> np.ndarray:
    """Each cell as observed, missing, unopened or closed, from whether it has a value."""
    states = np.where(seen, np.int8(Cell.OBSERVED), np.int8(Cell.MISSING))
    count = len(seen)
    days = period_days(calendar)
    patience = max(_LATE_PERIODS, min(_LATE_DAYS / days, count // 4) if days else count // 10)
    table_end = np.flatnonzero(seen.any(axis=1)).max(initial=0)
    for series in np.flatnonzero(~(seen[0] & seen[-1])):
        steps = np.flatnonzero(seen[:, series])
        if not len(steps):
            states[:, series] = Cell.UNOPENED
            continue
        usual_gap = _OVER_LONGEST_GAP * (np.diff(steps).max(initial=1) - 1)
        if steps[0] > min(usual_gap, max(patience, count // 4)):
            states[: steps[0], series] = Cell.UNOPENED
        if table_end - steps[-1] > max(min(patience, len(steps)), usual_gap):
            states[steps[-1] + 1 :, series] = Cell.CLOSED
    return states


def between_values(seen: np.ndarray) -> np.ndarray:
    """The cells from each series' first value to its last."""
    return np.maximum.accumulate(seen) & np.maximum.accumulate(seen[::-1])[::-1]
