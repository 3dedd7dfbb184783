"""Breaks that last longer than an oddity: a run of zeros that is over, and a step to a new level."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import ndimage

from ..arrays import average, interpolated, quantile
from ..models.task import Task

_NEAR_ZERO = 0.25
"""A series that is seldom below this share of its median does not come to zero by chance."""
_SELDOM = 0.02
_SIDE = 3
"""A level is the median of so many steps, so a step must have lasted that long."""
_JUMP_OVER_USUAL = 8.0
_JUMP_OVER_OTHERS = 2.5
_SUDDEN_SHARE = 0.7
_FEWEST_STEPS = 18
_MOST_SHIFTS = 2


@dataclass(frozen=True)
class Shift:
    """Before `step`, the series is multiplied by `factor` and raised by `offset`, to meet its new level."""

    series: int
    step: int
    factor: float
    offset: float


def outages(values: np.ndarray, task: Task) -> np.ndarray:
    """The runs of zeros, such as a stock-out, that a series has come back from and that have no season."""
    zero = values == 0
    found = np.zeros_like(zero)
    for series in np.flatnonzero((zero[1:] & zero[:-1]).any(axis=0)):
        column = values[:, series]
        others = column[~zero[:, series] & ~np.isnan(column)]
        if 2 * len(others) < len(column) or np.quantile(others, _SELDOM) <= _NEAR_ZERO * np.median(others):
            continue
        last = np.flatnonzero(column > 0).max(initial=0)
        runs = [run for (run,) in ndimage.find_objects(ndimage.label(zero[:, series])[0])]
        if len(runs) > max(3, len(column) // 100):
            runs = [
                run for run in runs if run.stop - run.start > 3 * np.median([r.stop - r.start for r in runs])
            ]
        for run in runs:
            if run.stop - run.start >= 2 and run.stop <= last and not _recurs(zero[:, series], run, task):
                found[run, series] = True
    return found


def _recurs(zero: np.ndarray, run: slice, task: Task) -> bool:
    """Whether the series was also at zero a season before or after, as one that shuts every winter is."""
    steps = np.arange(run.start, run.stop)
    for season in {*task.seasons, *task.calendar}:
        for others in (steps - season, steps + season) if season > len(steps) else ():
            others = others[(others >= 0) & (others < len(zero))]
            if len(others) and zero[others].mean() >= 0.5:
                return True
    return False


def level_shifts(values: np.ndarray, seasonal: np.ndarray, task: Task) -> tuple[Shift, ...]:
    """The sudden, lasting steps that dwarf all else that a series does. `seasonal` is their seasons' part."""
    side = max(_SIDE, min(task.seasons[0], 48) if task.seasons and task.seasons[0] != 12 else 0)
    if len(values) < max(_FEWEST_STEPS, 4 * side):
        return ()
    rest = interpolated(values - seasonal)
    changes = np.abs(np.diff(rest, axis=0))
    usual = quantile(np.where(np.isnan(values[1:]), np.nan, changes), 0.75)
    suspects = np.flatnonzero((changes.max(axis=0) > _JUMP_OVER_USUAL * usual) & (usual > 0))
    return tuple(
        shift
        for series in suspects
        for shift in _shifts(values[:, series], rest[:, series], int(series), side, usual[series])
    )


def _shifts(values: np.ndarray, rest: np.ndarray, series: int, side: int, usual: float) -> list[Shift]:
    levels = np.median(sliding_window_view(rest, side), axis=1)
    jumps = np.zeros(len(rest))
    jumps[side : len(levels)] = levels[side:] - levels[:-side]
    changes = np.diff(rest, prepend=rest[0])
    sudden = np.where(changes * jumps >= _SUDDEN_SHARE * jumps**2, np.abs(jumps), 0)
    others = np.abs(jumps)
    steps = []
    for _ in range(_MOST_SHIFTS):
        step = int(sudden.argmax())
        if sudden[step] <= _JUMP_OVER_USUAL * usual:
            break
        steps.append(step)
        near = slice(max(0, step - side), step + side)
        sudden[near] = others[near] = 0
    shifts = []
    for step in steps:
        if abs(jumps[step]) < _JUMP_OVER_OTHERS * others.max():
            continue
        # The trend that was there before goes on through the step, and is no part of it.
        jump = jumps[step] - np.median(jumps[side : len(levels)])
        before = float(average(values[step - side : step], None))
        in_proportion = np.nanmin(values) >= 0 and before > 0 and 0.2 < 1 + jump / before < 5
        shifts.append(
            Shift(series, step, 1 + jump / before, 0.0) if in_proportion else Shift(series, step, 1.0, jump)
        )
    return shifts
