"""Breaks that last longer than an oddity: a run of zeros that is over, and a step to a new level."""

from dataclasses import dataclass

import numpy as np
import scipy
from numpy.lib.stride_tricks import sliding_window_view

from ....methods.forecaster import Task
from ....stats.anomalies import NORMAL_80, ODD, day_length, proven_season, seasonal_shape
from ....stats.arrays import ratio
from ....stats.scales import LogScale
from ....stats.series import interpolated, quantile

_NEAR_ZERO = 0.25
"""A series that is seldom below this share of its median does not come to zero by chance."""
_SELDOM = 0.02
_CHANCE = 0.01
_SIDE = 3
"""A level is the median of so many steps, so a step must have lasted that long."""
_JUMP_OVER_USUAL = 5.0
_JUMP_OVER_OTHERS = 2.5
_SUDDEN_SHARE = 0.7
_FEWEST_STEPS = 18
_MOST_SHIFTS = 2
_FEWEST_CHANGES = 10
_MOSTLY = 0.75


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
        runs = [run for (run,) in scipy.ndimage.find_objects(scipy.ndimage.label(zero[:, series])[0])]
        zero_rate = len(runs) / (len(runs) + len(others))
        for run in runs:
            length = run.stop - run.start
            unlikely = length >= 2 and (len(runs) == 1 or len(column) * zero_rate**length < _CHANCE)
            if unlikely and run.stop <= last and not _recurs(zero[:, series], run, task):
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


def level_shifts(values: np.ndarray, task: Task) -> tuple[Shift, ...]:
    """The sudden, lasting steps that dwarf all else that a series does. Positive series step by a factor."""
    side = max(_SIDE, day_length((*task.seasons, *task.calendar)), 7 if 7 in task.seasons else 0)
    if len(values) < max(_FEWEST_STEPS, 4 * side):
        return ()
    scale = LogScale.if_positive(values)
    scaled = scale.forward(values)
    rest = interpolated(scaled - seasonal_shape(scaled, task.seasons))
    changes = np.abs(np.diff(rest, axis=0))
    usual = quantile(np.where(np.isnan(values[1:]), np.nan, changes), 0.75)
    suspects = np.flatnonzero((changes.max(axis=0) > _JUMP_OVER_USUAL * usual) & (usual > 0))
    return tuple(
        Shift(int(series), step, np.exp(jump), 0.0)
        if scale.logged[series]
        else Shift(int(series), step, 1.0, jump)
        for series in suspects
        for step, jump in _steps(rest[:, series], side, usual[series]).items()
    )


def _steps(rest: np.ndarray, side: int, usual: float) -> dict[int, float]:
    """The place and height of each step in one series, whose seasons are taken out."""
    levels = np.median(sliding_window_view(rest, side), axis=1)
    jumps = np.zeros(len(rest))
    jumps[side : len(levels)] = levels[side:] - levels[:-side]
    changes = np.diff(rest, prepend=rest[0])
    sudden = np.where(changes * jumps >= _SUDDEN_SHARE * jumps**2, np.abs(jumps), 0)
    others = np.abs(jumps)
    steps: list[int] = []
    while len(steps) < _MOST_SHIFTS and sudden.max() > _JUMP_OVER_USUAL * usual:
        step = int(sudden.argmax())
        steps.append(step)
        near = slice(max(0, step - side), step + side)
        sudden[near] = others[near] = 0
    # The trend that was there before goes on through the step, and is no part of it.
    slope = np.median(jumps[side : len(levels)]) / side
    level = rest - slope * np.arange(len(rest))
    edges = [0, *sorted(steps), len(rest)]
    return {
        step: float(np.median(level[step:stop][: 3 * side]) - np.median(level[start:step][-3 * side :]))
        for start, step, stop in zip(edges, edges[1:], edges[2:], strict=False)
        if abs(jumps[step]) >= _JUMP_OVER_OTHERS * others.max()
    }


def odd_limit(values: np.ndarray, task: Task) -> float:
    """The z-score of an odd value: `ODD`, or more where large changes mostly lasted, as a timetable's do."""
    season = proven_season(task.seasons, len(values))
    if not season:
        return ODD
    scaled = LogScale.if_positive(values).forward(values)
    changes = scaled[season:] - scaled[:-season]
    sizes = np.abs(ratio(changes, quantile(np.abs(changes), 0.8) / NORMAL_80))
    earlier, now, later = slice(None, -2 * season), slice(season, -season), slice(2 * season, None)
    # The way back from an oddity is a large change too, but follows another.
    sudden = (sizes[now] > ODD) & (sizes[earlier] < ODD / 2) & ~np.isnan(changes[later])
    lasted = changes[later][sudden] / changes[now][sudden] > -0.5
    if sudden.any(axis=1).sum() < _FEWEST_CHANGES or lasted.mean() < _MOSTLY:
        return ODD
    return 2 * float(np.quantile(sizes[now][sudden][lasted], 0.99))
