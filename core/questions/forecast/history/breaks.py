"""Changes that outlast an oddity: a run of zeros, a step to a new level, and growth that has ended."""

from dataclasses import dataclass

import numpy as np
import scipy
from numpy.lib.stride_tricks import sliding_window_view

from ....methods.forecaster import Task
from ....stats.anomalies import NORMAL_80, ODD, day_length, proven_season, seasonal_shape
from ....stats.arrays import ratio
from ....stats.scales import LogScale
from ....stats.series import interpolated, moving_average, quantile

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

_SHORTEST_SPAN = 6
_LONGEST_PAUSE = 12
"""A stop that is shorter than one part in so many of the history is only a pause."""
_SMOOTHING = 5
_STEEP = 3.0
"""The climb's steepest span lies so many standard errors from flat."""
_STALLED = 0.2
"""The latest span moved by less than this share of the steepest, and by less than half the average."""
_LARGE = 0.5
"""The net climb, as a share of the higher of its two ends. After a lesser one, growth mostly resumes."""
_COMPARABLE = 0.25
"""Steps at a level under this share of the plateau's are too unlike it to learn from."""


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


@dataclass(frozen=True, eq=False)
class Plateau:
    """The series times `factor`, plus `offset`, lies at its present level throughout."""

    series: int
    factor: np.ndarray | float
    offset: np.ndarray | float


def plateaus(values: np.ndarray, task: Task) -> tuple[Plateau, ...]:
    """The series that climbed or fell by much, far beyond their noise, and have now stopped."""
    # Spans are whole seasons, or the top of a wave would pass for a plateau.
    season = max(task.seasons, default=1)
    bridged = interpolated(values)
    shortest = max(_SHORTEST_SPAN, len(values) // _LONGEST_PAUSE)
    span = season * int(np.ceil(shortest / season))
    found: dict[int, Plateau] = {}
    while 4 * span <= len(values):
        current = (~np.isnan(values[-span:])).mean(axis=0) > 0.8
        for series in np.flatnonzero(current & _stalled(bridged, span, season)):
            if series not in found:
                found[int(series)] = _levelled(bridged[:, series], int(series), span, season)
        span *= 2
    return tuple(found.values())


def _stalled(values: np.ndarray, span: int, season: int) -> np.ndarray:
    smooth = np.diff(values.cumsum(axis=0)[len(values) % season :][season - 1 :: season], axis=0) / season
    count = span // season
    moves = smooth[count:] - smooth[:-count]
    net = smooth[-1] - smooth[0]
    steepest = (np.sign(net) * moves).max(axis=0)

    # As for a random walk, which can climb a long way by chance, and whose pauses mean nothing.
    wobbles = np.diff(values[season:] - values[:-season], axis=0)
    noise = np.maximum(wobbles.std(axis=0), wobbles[-2 * span :].std(axis=0)) * np.sqrt(count / 2)
    latest = np.ptp(smooth[-count - 1 :], axis=0) if season > 1 else np.abs(moves[-1])
    return (
        (steepest > _STEEP * noise)
        & (np.abs(net) > _LARGE * np.abs(smooth[[0, -1]]).max(axis=0))
        & (latest < _STALLED * steepest)
        & (latest < 0.5 * np.abs(net) * count / len(smooth))
    )


def _levelled(values: np.ndarray, series: int, span: int, season: int) -> Plateau:
    """The last `span` steps stay as they are, and the earlier ones are moved to meet them."""
    level = moving_average(values[:, None], season * int(np.ceil(_SMOOTHING / season)))[:, 0]
    level[-span:] = level[-span]
    if values.min() < 0 or level[-1] <= 0:
        return Plateau(series, 1.0, level[-1] - level)
    return Plateau(series, level[-1] / np.where(level > _COMPARABLE * level[-1], level, np.nan), 0.0)
