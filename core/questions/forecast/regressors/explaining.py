"""What was to be expected in each past period, and what the calendar and the drivers account for."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ....notes import Note
from ....runtime.parallel import spread
from ....runtime.progress import Progress, silent
from ....runtime.threads import one_blas_thread
from ....stats.arrays import blocks, ratio
from ....stats.scales import LogScale
from ....stats.series import interpolated, moving_average
from ....tables.time.panels.panel import Panel
from ..inputs import usable_values
from .adjustment import CALENDAR, HOLIDAYS, LEVEL, SEASON, adjust, split
from .plan import Plan, read_plan
from .smoother import Smoother, deviation

_TUNED_ON = 12
_BLOCK_CELLS = 200_000


@dataclass(frozen=True, eq=False, kw_only=True)
class Explained:
    """Each frame is periods x series, in the series' own units. The parts add up to `expected`."""

    level: pd.DataFrame
    season: pd.DataFrame
    holidays: pd.DataFrame
    """With the day of the month, and the count of each weekday."""
    events: pd.DataFrame
    """Of a one-off, this is all that the other parts leave."""
    drivers: dict[str, pd.DataFrame]
    expected: pd.DataFrame
    """From the periods on both sides. A period's own value takes no part in its level and season."""
    spread: pd.DataFrame
    """The usual size of a miss, as a standard deviation."""
    place: str | None
    notes: tuple[Note, ...]


@one_blas_thread()
def explain_history(panel: Panel, progress: Progress = silent, **told: Any) -> Explained:
    """The keywords are those of `read_plan`."""

    values = usable_values(panel)
    plan = read_plan(panel, 1, **told)
    adjustment = adjust(values, plan, 1, panel.calendar.seasons)
    rest, miss = _expected(adjustment.removed(values), adjustment.smoother, progress)
    level = moving_average(rest, adjustment.smoother.season) if adjustment.smoother.season > 1 else rest
    parts = split(adjustment, level, rest, slice(0, len(values)))
    expected = np.sum(list(parts.values()), axis=0)
    one_offs = np.where(np.isnan(plan.without_events(values)), np.nan_to_num(values - expected), 0)
    if adjustment.effects:
        miss = miss * np.maximum(adjustment.effects.at(np.arange(len(values)))[0], 0.5)

    def frame(cells: np.ndarray | float) -> pd.DataFrame:
        return pd.DataFrame(cells + np.zeros(values.shape), panel.frame.index, panel.frame.columns)

    return Explained(
        level=frame(parts[LEVEL]),
        season=frame(parts[SEASON]),
        holidays=frame(parts.get(HOLIDAYS, 0) + parts.get(CALENDAR, 0)),
        events=frame(sum((each for (kind, _), each in parts.items() if kind == "event"), one_offs)),
        drivers={each.name: frame(parts.get(("driver", each.name), 0)) for each in plan.drivers},
        expected=frame(expected + one_offs),
        spread=frame(miss),
        place=adjustment.place,
        notes=plan.notes,
    )


@one_blas_thread()
def found_place(panel: Panel, plan: Plan, horizon: int) -> str | None:
    """The place whose holidays a forecast would allow for."""
    return adjust(usable_values(panel), plan, horizon, panel.calendar.seasons).place


def _expected(values: np.ndarray, smoother: Smoother, progress: Progress) -> tuple[np.ndarray, np.ndarray]:
    """The mean of the smoother's forecasts from before and from after; and the usual miss."""
    scale = LogScale.relative(values)
    measured = np.nan_to_num(scale.forward(values))
    seen = ~np.isnan(values)
    some = slice(None, None, -(-values.shape[1] // _TUNED_ON))
    smoother = smoother.tuned(measured[:, some], seen[:, some], 2)
    groups = blocks(values.shape[1], len(values), _BLOCK_CELLS)
    message = "Working out what was to be expected"
    done = spread(_two_sided, groups, measured, seen, smoother, progress=progress, message=message)
    expected, usual_miss = (np.hstack(each) for each in zip(*done, strict=True))
    expected = np.nan_to_num(interpolated(np.where(np.isnan(expected) & seen, measured, expected)))
    miss = (scale.inverse(expected + usual_miss) - scale.inverse(expected - usual_miss)) / 2
    return scale.inverse(expected), miss


def _two_sided(
    group: slice, measured: np.ndarray, seen: np.ndarray, smoother: Smoother
) -> tuple[np.ndarray, np.ndarray]:
    measured, seen = measured[:, group], seen[:, group]
    expected = np.empty(measured.shape)
    usual_miss = np.zeros(measured.shape[1])
    for series, (column, known) in enumerate(zip(measured.T, seen.T, strict=True)):
        before, early = _one_sided(column, known, smoother)
        after, late = (each[::-1] for each in _one_sided(column[::-1], known[::-1], smoother))
        expected[:, series] = ratio(before * early + after * late, early + late)
        misses = (column - expected[:, series])[known]
        if len(misses := misses[~np.isnan(misses)]):
            usual_miss[series] = deviation(misses)
    return expected, usual_miss


def _one_sided(column: np.ndarray, known: np.ndarray, smoother: Smoother) -> tuple[np.ndarray, np.ndarray]:
    """Each period's forecast from those before it, and how much there was to go on."""
    forecasts = column - smoother.errors(column, smoother.robust_weights(column, known))
    return forecasts, smoother.certainty(known, in_gaps=True)
