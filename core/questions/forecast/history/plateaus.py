"""Growth that has ended. A model would carry it on, so it is taken out of the history that the model sees."""

from dataclasses import dataclass

import numpy as np

from ....methods.forecaster import Task
from ....stats.series import interpolated, moving_average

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
                found[int(series)] = _plateau(bridged[:, series], int(series), span, season)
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


def _plateau(values: np.ndarray, series: int, span: int, season: int) -> Plateau:
    """The last `span` steps stay as they are, and the earlier ones are moved to meet them."""
    level = moving_average(values[:, None], season * int(np.ceil(_SMOOTHING / season)))[:, 0]
    level[-span:] = level[-span]
    if values.min() < 0 or level[-1] <= 0:
        return Plateau(series, 1.0, level[-1] - level)
    return Plateau(series, level[-1] / np.where(level > _COMPARABLE * level[-1], level, np.nan), 0.0)
