"""A forecast beside what the table recorded in the last comparable stretch, and the history of a total.

Both rest on the panel's cell states alone, and every amount is a sum of the table's own rows.
"""

import math
from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...stats.arrays import ratio
from ...stats.series import average, interpolated
from ...tables.time.panels.panel import Cell, Panel, is_gap, is_whole
from .result import Forecast
from .totals import shares

_SLIGHT_GAP = 0.02
"""A total that lacks less than this share counts as recorded."""


@dataclass(frozen=True)
class Contribution:
    """What some series add to the change, per period."""

    series: tuple[Hashable, ...]
    amount: float


@dataclass(frozen=True)
class PastComparison:
    """Averages per period. `now - before` is the three parts and the like-for-like change together."""

    lag: int
    periods: int
    """How many periods were compared: those in which a series was recorded in full."""
    before: float
    now: float
    new: Contribution
    closed: Contribution
    unrecorded: Contribution
    """What the forecast has over the cells that were missing or part-filled."""
    like_before: float
    like_now: float


def comparable_lag(result: Forecast) -> int:
    """How far back the last comparable stretch lies: whole seasons, where the history allows."""
    horizon = len(result.mean)
    steps = len(result.history)
    # People compare with last week or last year, not with some other cycle that the data may have.
    usual = result.panel.calendar.seasons
    seasons = [season for season in result.seasons if season in usual] or result.seasons
    lags = [math.ceil(horizon / season) * season for season in reversed(seasons)]
    return next((lag for lag in lags if lag <= steps), min(horizon, steps))


def compared_rows(result: Forecast) -> np.ndarray:
    first = len(result.history) - comparable_lag(result)
    return np.arange(first, min(first + len(result.mean), len(result.history)))


def compare(result: Forecast, members: np.ndarray) -> PastComparison | None:
    """For the sum of `members`, a mask of the series. None if nothing was recorded in that stretch."""
    panel = result.panel
    rows = compared_rows(result)
    usable = is_whole(panel.states[rows][:, members]).any(axis=1)
    if not usable.any():
        return None
    cells = np.ix_(rows[usable], members)
    states = panel.states[cells]
    before = np.nan_to_num(panel.recorded[cells])
    now = np.nan_to_num(result.ongoing(result.mean).to_numpy()[: len(rows)][usable][:, members])
    names = panel.frame.columns[members]
    if result.volumes is not None and panel.volumes is not None and panel.measures[members.argmax()].averaged:
        # Each side is a ratio of its own sums, and has no parts.
        ahead = (result.volumes * panel.running)[: len(rows)][usable][:, members]
        then, later = (
            float(ratio((each * size).sum(), size.sum()))
            for each, size in ((before, panel.volumes[cells]), (now, ahead))
        )
        none = Contribution((), 0.0)
        return PastComparison(comparable_lag(result), len(before), then, later, none, none, none, then, later)

    def per_period(amounts: np.ndarray, where: np.ndarray | bool = True) -> float:
        return float(np.sum(amounts, where=where) / len(amounts))

    def part(where: np.ndarray) -> Contribution:
        where = where & (now != before)
        return Contribution(tuple(names[where.any(axis=0)]), per_period(now - before, where))

    closed = panel.ended[members]
    new = (states == Cell.UNOPENED).any(axis=0) & ~closed
    alike = is_whole(states) & ~new & ~closed
    return PastComparison(
        lag=comparable_lag(result),
        periods=len(before),
        before=per_period(before),
        now=per_period(now),
        new=part(new),
        closed=part(closed),
        unrecorded=part(is_gap(states) & ~new & ~closed),
        like_before=per_period(before, alike),
        like_now=per_period(now, alike),
    )


def series_changes(result: Forecast) -> np.ndarray:
    """Each series' change as a share, over the periods of the comparable stretch that it recorded in full."""
    rows = compared_rows(result)
    whole = is_whole(result.panel.states[rows])
    before = average(np.where(whole, result.panel.recorded[rows], np.nan))
    now = average(np.where(whole, result.ongoing(result.mean).to_numpy()[: len(rows)], np.nan))
    return (now - before) / np.abs(np.where(before == 0, np.nan, before))


def outcome_of(past: Forecast, panel: Panel, series: Hashable | None) -> pd.Series:
    """What a longer panel recorded of just the series that an earlier forecast covered."""
    members = past.panel.members(series) & past.panel.running
    return history_of(panel, members)["recorded"].reindex(past.mean.index)


def history_of(panel: Panel, members: np.ndarray) -> pd.DataFrame:
    """The sum of some series: as `recorded` or, where a gap would look like a slump, `estimated`."""
    states = panel.states[:, members]
    weights = shares(panel, members, panel.volumes, len(states))[:, members]
    recorded = np.nan_to_num(panel.recorded[:, members]) * weights
    bridged = np.nan_to_num(interpolated(panel.values[:, members])) * weights
    lacking = np.where(is_gap(states), bridged - recorded, 0)
    sums = recorded.sum(axis=1)
    complete = np.abs(lacking).sum(axis=1) <= _SLIGHT_GAP * np.abs(recorded).sum(axis=1)
    something = ~np.isnan(panel.recorded[:, members]).all(axis=1)
    return pd.DataFrame(
        {
            "recorded": np.where(something & complete, sums, np.nan),
            "estimated": np.where(something & ~complete, sums + lacking.sum(axis=1), np.nan),
        },
        panel.frame.index,
    )
