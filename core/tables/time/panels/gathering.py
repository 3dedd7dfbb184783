"""Totals of longer periods, judged per series by how much of each period the table covers.

A part period would look like a slump. It is scaled up to the whole if it is at least half there, and is
otherwise left out.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ....errors import InputError
from ....notes import Note, Weight
from ....words import counted, named
from ..calendars import period_days
from ..timeline import when
from ..whole import is_covered
from .panel import Cell, is_whole
from .rows import CombinedRows

_WHOLE = 0.95
_FILLABLE = 0.5
_FEWEST_CYCLES = 3


@dataclass(frozen=True, eq=False)
class PanelArrays:
    """The arrays of a panel, as `Panel` describes them."""

    index: pd.Index
    values: np.ndarray
    recorded: np.ndarray
    states: np.ndarray


def gathered(
    fine: CombinedRows, fine_states: np.ndarray, coarse: CombinedRows, summed: np.ndarray, labels: pd.Index
) -> tuple[PanelArrays, list[Note]]:
    """`coarse`, with what its finer periods tell of each cell. `summed` is a mask of the series."""
    steps, periods = _fine_steps(fine, coarse)
    inside = (steps >= 0) & (steps < len(fine.index))

    def by_period(cells: np.ndarray) -> np.ndarray:
        sums = pd.DataFrame(cells[steps[inside]]).groupby(periods[inside]).sum()
        return sums.reindex(range(len(coarse.index)), fill_value=0).to_numpy(float)

    weights = _usual_sizes(fine, fine_states)
    phases = np.zeros((len(coarse.index), len(weights)))
    np.add.at(phases, (periods, steps % len(weights)), 1)
    due = phases @ weights
    covered = by_period(is_whole(fine_states) * weights[np.arange(len(fine.index)) % len(weights)])
    share = np.divide(covered, due, out=np.ones_like(due), where=due > 0)
    any_of = {state: by_period(fine_states == state) > 0 for state in Cell}
    recorded = np.where(any_of[Cell.ZERO] & np.isnan(coarse.values), 0.0, coarse.values)

    present = ~np.isnan(recorded)
    unbroken = present & ~any_of[Cell.UNOPENED] & ~any_of[Cell.CLOSED]
    # A series that reports less often than the table, such as monthly among daily ones, lacks nothing.
    seldom = pd.DataFrame(share).where(unbroken).median().to_numpy() < _FILLABLE
    # What a period lacks beyond the table's ends is judged for the whole table, below.
    complete = unbroken & ~any_of[Cell.MISSING]
    whole = present & ((share >= _WHOLE) | ~summed | complete | (seldom & unbroken))
    keep = _covered_periods(fine, coarse)
    if not (keep.any() or summed.any()):
        keep[:] = True
    if not keep.any():
        raise InputError(
            f"The table does not cover one whole {coarse.calendar.unit}. Choose a shorter period."
        )
    # A series that never ran for a whole period has only its part periods to go by.
    only_parts = ~(unbroken | whole)[keep].any(axis=0)
    partial = present & ~whole & (unbroken | only_parts)
    states = np.select(
        [whole & any_of[Cell.OBSERVED], whole, partial, any_of[Cell.UNOPENED], any_of[Cell.CLOSED]],
        [Cell.OBSERVED, Cell.ZERO, Cell.PARTIAL, Cell.UNOPENED, Cell.CLOSED],
        Cell.MISSING,
    ).astype(np.int8)
    filled = partial & (share > 0) & ((share >= _FILLABLE) | only_parts)
    values = np.divide(recorded, share, out=np.where(whole, recorded, np.nan), where=filled)

    cells = PanelArrays(coarse.index[keep], values[keep], recorded[keep], states[keep])
    notes = [*_edge_notes(coarse, keep), *_part_notes(cells, labels, coarse.calendar.unit)]
    if short := int((whole & summed & any_of[Cell.MISSING] & (share < 1 - 1e-9))[keep].sum()):
        text = f"Some {fine.calendar.unit}s are missing from {counted(short, 'total')}, which may be too low."
        notes.append(Note(text, "short_totals"))
    return cells, notes


def _fine_steps(fine: CombinedRows, coarse: CombinedRows) -> tuple[np.ndarray, np.ndarray]:
    """Every fine step of the coarse periods, counted from the table's first, and the period of each."""
    margin = int(1.5 * period_days(coarse.calendar) / period_days(fine.calendar)) + 12
    steps = np.arange(-margin, len(fine.index) + margin)
    stamps = fine.calendar.stamps(fine.calendar.positions(fine.index[:1]) + steps)
    periods = coarse.calendar.positions(stamps) - coarse.calendar.positions(coarse.index[:1])
    inside = (periods >= 0) & (periods < len(coarse.index))
    return steps[inside], periods[inside]


def _usual_sizes(fine: CombinedRows, states: np.ndarray) -> np.ndarray:
    """Phases of the shortest season x series. A missing Saturday may be more to lose than a Monday."""
    season = (*fine.calendar.seasons, 1)[0]
    sizes = pd.DataFrame(np.where(states == Cell.ZERO, 0.0, np.abs(fine.values)))
    usual = sizes.groupby(sizes.index % season).mean().reindex(range(season)).fillna(0.0).to_numpy()
    known = (is_whole(states).sum(axis=0) >= _FEWEST_CYCLES * season) & usual.any(axis=0)
    return np.where(known, usual, 1.0)


def _covered_periods(fine: CombinedRows, coarse: CombinedRows) -> np.ndarray:
    starts = coarse.calendar.stamps(
        coarse.calendar.positions(coarse.index[:1]) + np.arange(len(coarse.index) + 1)
    )
    stamps, starts = (each.tz_localize(None) for each in (fine.index[fine.row_counts.any(axis=1)], starts))
    return is_covered(stamps, starts[:-1], starts[1:] - pd.Timedelta(microseconds=1)).copy()


def _edge_notes(coarse: CombinedRows, keep: np.ndarray) -> list[Note]:
    return [
        Note(
            f"Left out the {coarse.calendar.unit} from {when(coarse.index[row])}, as the table covers only "
            "part of it.",
            "part_period",
            Weight.CONTEXT if row else Weight.DETAIL,
        )
        for row in np.flatnonzero(~keep)
    ]


def _part_notes(cells: PanelArrays, labels: pd.Index, unit: str) -> list[Note]:
    left_out = np.isnan(cells.values) & ~np.isnan(cells.recorded)
    filled = (cells.states == Cell.PARTIAL) & ~left_out
    notes = []
    for parts, verb, weight in ((filled, "Scaled up", Weight.CONTEXT), (left_out, "Left out", Weight.DETAIL)):
        if parts.any():
            latest = cells.index[parts.any(axis=1)][-1]
            text = (
                f"{verb} {counted(int(parts.sum()), 'total')} with rows for only part of the {unit}, in "
                f"{named(labels[parts.any(axis=0)], most=3)}. The latest is the {unit} from {when(latest)}."
            )
            notes.append(Note(text, "part_totals", weight))
    return notes
