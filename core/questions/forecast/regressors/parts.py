"""Values split into their level, their season and each effect, in the series' own units."""

import numpy as np

from ....stats.arrays import ratio
from ....stats.series import interpolated, moving_average
from .adjusted_run import AdjustedRun
from .adjustment import Adjustment

LEVEL = ("level", "Level")
SEASON = ("season", "Season")
HOLIDAYS = ("holidays", "Holidays")
CALENDAR = ("calendar", "Calendar")
_POOLED = {part[0]: part for part in (SEASON, HOLIDAYS, CALENDAR)}

Part = tuple[str, str]
"""A kind and a name. A driver may be called Season, too."""


def forecast_parts(adjusted: AdjustedRun, values: np.ndarray) -> dict[Part, np.ndarray]:
    """The level is the mean, over the longest season, of the history and the forecast without the effects."""
    adjustment = adjusted.adjustment
    level = adjusted.rest
    if seasons := adjusted.run.past.task.seasons:
        past = adjusted.run.past.recent(adjustment.removed(values))[-seasons[-1] :]
        level = moving_average(interpolated(np.vstack([past, level])), seasons[-1])[len(past) :]
    return split(adjustment, level, adjusted.rest, slice(adjustment.steps, adjustment.steps + len(level)))


def split(adjustment: Adjustment, level: np.ndarray, rest: np.ndarray, rows: slice) -> dict[Part, np.ndarray]:
    """Parts that add up to `rest`, the values in `rows` without the effects, with the effects put back.

    Effects that multiply share what they come to in proportion to their logarithms, so no part
    depends on the order in which they are taken.
    """
    parts = {LEVEL: level, SEASON: rest - level}
    whole = adjustment.with_effects(rest, np.arange(rows.start, rows.stop))
    if effects := adjustment.effects:
        sizes = [effects.size(effect, rows) for effect in effects.design.effects]
        total = np.sum(sizes, axis=0)
        # Where effects cancel, each is worth what it would be if it were small.
        slope = effects.scale.slope(rest)
        worth = np.where(np.abs(total) > 1e-9, ratio((whole - rest) * total, total**2, 0.0), slope)
        for effect, size in zip(effects.design.effects, sizes, strict=True):
            part = _POOLED.get(effect.kind, (effect.kind, effect.name))
            parts[part] = parts.get(part, 0) + worth * size
    for event in adjustment.plan.events:
        if event.percent is not None and event.cover[rows].any():
            parts["event", event.name] = whole * event.percent / 100 * event.cover[rows]
            whole = whole + parts["event", event.name]
    return parts
