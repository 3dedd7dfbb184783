"""What an empty cell means: a series not yet open or closed, a zero in a list of transactions, or a gap."""

import numpy as np
import scipy

from ....notes import Note, Weight
from ....words import counted
from ..calendars import Calendar, period_days
from ..timeline import when
from .panel import Cell
from .rows import CombinedRows, Rows

_LATE_PERIODS = 3
_LATE_DAYS = 14
"""A series that has been silent for no longer than either of these is merely late."""
_OVER_LONGEST_GAP = 1.5
"""A silence must also be this much longer than any that the series came back from."""

_FEWEST_BREAKS = 5
"""One or two breaks in a series are outages. Many are its nature."""
_REPEATED_SHARE = 0.1
_MOSTLY_ABSENT = 0.5
_OFTEN_ABSENT = 0.1
_OVER_FULLEST = 5
_OUTAGE_CHANCE = 0.001
_CLOSED_BY_CHANCE = 0.05


def cell_states(seen: np.ndarray, calendar: Calendar) -> np.ndarray:
    """Each cell as observed, missing, unopened or closed, from whether it has a value."""
    states = np.where(seen, np.int8(Cell.OBSERVED), np.int8(Cell.MISSING))
    count = len(seen)
    days = period_days(calendar)
    patience = max(_LATE_PERIODS, min(_LATE_DAYS / days, count // 4) if days else count // 10)
    table_end = np.flatnonzero(seen.any(axis=1)).max(initial=0)
    breaks = (~seen[:-1] & seen[1:]).sum(axis=0)
    for series in np.flatnonzero(~(seen[0] & seen[-1])):
        steps = np.flatnonzero(seen[:, series])
        if not len(steps):
            states[:, series] = Cell.UNOPENED
            continue
        usual_gap = _OVER_LONGEST_GAP * (np.diff(steps).max(initial=1) - 1)
        # Where values are often missing, some series or other has a long run of gaps by chance.
        missing = 1 - len(steps) / (steps[-1] - steps[0] + 1)
        if missing and breaks[series] >= _FEWEST_BREAKS:
            usual_gap = max(usual_gap, np.log(_CLOSED_BY_CHANCE / seen.shape[1]) / np.log(missing))
        if steps[0] > min(usual_gap, max(patience, count // 4)):
            states[: steps[0], series] = Cell.UNOPENED
        if table_end - steps[-1] > max(min(patience, len(steps)), usual_gap):
            states[steps[-1] + 1 :, series] = Cell.CLOSED
    return states


def between_values(seen: np.ndarray) -> np.ndarray:
    """The cells from each series' first value to its last."""
    return np.maximum.accumulate(seen) & np.maximum.accumulate(seen[::-1])[::-1]


def lists_transactions(rows: Rows, grid: CombinedRows, *, amounts: bool) -> bool:
    """Whether the table has rows only where something happened. `amounts`: its numbers are known to add up.

    Its series break off again and again, and it has several rows in a cell, or else writes no zero.
    """
    numbers = rows.numbers
    seen = ~np.isnan(grid.values)
    alive = between_values(seen)
    broken = (seen[:-1] & ~seen[1:] & alive[1:]).sum(axis=0) >= _FEWEST_BREAKS
    if rows.listed and amounts:
        return True
    if np.isnan(numbers).mean() > 0.01 or not broken.any():
        return False
    if (grid.row_counts > 1).sum() > _REPEATED_SHARE * (grid.row_counts > 0).sum():
        return True
    if (numbers == 0).mean() > 0.01 or (numbers < 0).mean() > 0.2:
        return False
    absent = 1 - seen.sum(axis=0) / alive.sum(axis=0).clip(min=1)
    # Lost rows hit all series alike. Days without a sale hit the slow sellers.
    singled_out = absent > _OVER_FULLEST * absent.min()
    often = absent >= _OFTEN_ABSENT
    mostly = absent >= _MOSTLY_ABSENT
    small_counts = (np.fmin.reduce(grid.values) == 1) & (np.nan_to_num(grid.values) % 1 == 0).all(axis=0)
    telling = (often & singled_out) | mostly if amounts else mostly & singled_out
    return bool((broken & (telling | small_counts)).any())


def likely_zeros(states: np.ndarray) -> np.ndarray:
    """The missing cells of a list of transactions, less the silences that chance does not explain.

    Those are an outage of the whole table, or a series that never misses a period and is late.
    """
    seen = states == Cell.OBSERVED
    zero = states == Cell.MISSING
    silent = ~seen.any(axis=1)
    runs, run_count = scipy.ndimage.label(silent)
    lengths = np.bincount(runs)[runs]
    # As if each silence were one period long, so that an outage does not explain itself.
    silence_rate = (run_count + 1) / (run_count + 2 + (~silent).sum())
    # A weekend or a feast is no outage, however rare.
    zero[silent & (lengths > 4) & (len(states) * silence_rate**lengths < _OUTAGE_CHANCE)] = False
    alive = between_values(seen)
    never_absent = ~(zero & alive).any(axis=0) & (seen.sum(axis=0) > 2 * _FEWEST_BREAKS)
    return zero & (alive | ~never_absent)


def zero_note(count: int, unit: str, *, proposed: bool, sure: bool) -> Note:
    if not proposed:
        return Note(f"Took {counted(count, 'absent value')} to mean zero.", "zeros")
    text = (
        f"The table reads as a list of transactions, so each {unit} without a row counts as zero, "
        f"not as unknown ({counted(count, 'time')}, counting each series)."
    )
    return Note(text, "zeros", Weight.DETAIL if sure else Weight.CONTEXT)


def gap_notes(grid: CombinedRows) -> list[Note]:
    index = grid.index
    unit = grid.calendar.unit
    present = np.flatnonzero(grid.row_counts.any(axis=1))
    texts = []
    if len(present) < len(index):
        widest = int(np.diff(present).argmax())
        start = when(index[present[widest] + 1], unit)
        end = when(index[present[widest + 1] - 1], unit)
        longest = start if start == end else f"from {start} to {end}"
        texts.append(
            f"The table has no row for {len(index) - len(present):,} of its {counted(len(index), unit)} (the "
            f"longest gap is {longest}). These count as missing, not as zero."
        )
    if partial := int((grid.row_counts[present] == 0).any(axis=0).sum()):
        texts.append(
            f"For {partial:,} of the series, any {unit} without a row counts as missing, not as zero."
        )
    return [Note(text, "gaps") for text in texts]
