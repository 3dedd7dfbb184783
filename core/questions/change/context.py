"""A change in its context: what the calendar and drivers explain, and how large such changes usually are."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ...stats.arrays import ratio
from ...stats.intervals import critical_value
from ...stats.series import average, interpolated
from ...tables.time.panels.frames import wide_panel
from ...tables.time.panels.panel import Cell, Panel, is_gap
from ...tables.time.spans import Span
from ..forecast.regressors.events import events_within
from ..forecast.regressors.explaining import explain_history
from .choosing import days_each, is_labelled
from .ledger import Ledger

USUAL = 0.9
"""The share of earlier changes that the usual range is to hold."""
_FEWEST_PERIODS = 12
_FEWEST_CHANGES = 5
_MOST_CHANGES = 36
_LONGEST_NEIGHBOUR = 31
_MOSTLY_OPEN = 0.98
_MOST_CELLS = 100_000


@dataclass(frozen=True)
class Usual:
    """Changes per period, like for like, without what the calendar and drivers explain."""

    change: float
    lower: float
    upper: float
    relative: bool
    """Whether these are shares, and not amounts."""
    alike: bool
    """Whether the earlier spans lay as far apart as these do. Otherwise each followed the other."""
    count: int

    @property
    def beyond(self) -> bool:
        return not self.lower <= self.change <= self.upper


@dataclass(frozen=True, eq=False)
class Context:
    calendar: dict[str, float]
    """The parts of the change that go with the season, holidays and events."""
    drivers: dict[str, float]
    usual: Usual | None
    place: str | None = None
    """Whose holidays were used."""


def context(
    ledger: Ledger, continuing: np.ndarray, spans: tuple[Span, Span], plan: Mapping[str, Any]
) -> Context:
    """`continuing` is a mask of the series, and `plan` holds keywords of `explain_history`."""
    before, after = (span.rows(ledger.panel) for span in spans)
    if ledger.over_time == "last":
        before, after = before[-1:], after[-1:]
    continuing = continuing & is_labelled(ledger.panel)
    if not (continuing.any() and len(before) and len(after)):
        return Context({}, {}, None)
    values, weights = _grid(ledger, continuing)
    first = min(_opening(values, ledger.panel.states[:, continuing]), before[0], after[0])
    values, weights = values.iloc[first:], weights[first:]
    before, after = before - first, after - first

    def whole(cells: np.ndarray) -> np.ndarray:
        sums = np.nansum(cells * weights[:, : cells.shape[1]], axis=1)
        return ratio(sums, weights.sum(axis=1)) if ledger.averaged else sums

    total = whole(interpolated(values.to_numpy()))
    total[values.isna().all(axis=1)] = np.nan
    if np.isfinite(total).sum() < _FEWEST_PERIODS:
        return Context({}, {}, _usual(total, before, after, ledger))
    # A driver or an event may differ from series to series. The calendar is learnt best from their total.
    apart = bool(plan.get("drivers") or plan.get("events")) and values.size <= _MOST_CELLS
    history = wide_panel(values if apart else pd.DataFrame({"total": total}, values.index), trim=False)
    found = explain_history(history, **_narrowed(plan, history, ledger.panel, apart))

    def summed(part: pd.DataFrame) -> np.ndarray:
        return whole(part.to_numpy()) if apart else np.nan_to_num(part.to_numpy()[:, 0])

    calendar = {name: summed(getattr(found, name)) for name in ("season", "holidays", "events")}
    drivers = {name: summed(part) for name, part in found.drivers.items()}
    level = summed(found.level)
    if apart and not ledger.averaged:
        total = whole(values.fillna(found.expected).to_numpy())
    scale = len(after) if ledger.over_time == "sum" else 1.0

    def moved(parts: dict[str, np.ndarray]) -> dict[str, float]:
        return {name: scale * _moved(part, level, before, after) for name, part in parts.items()}

    rest = total - sum((*calendar.values(), *drivers.values()))
    usual = _usual(rest, before, after, ledger)
    cycle = max(ledger.panel.calendar.seasons, default=0)
    if cycle and len(before) == len(after) and (after[0] - before[0]) % cycle == 0:
        # Whole cycles apart, the spans have one season, and its estimates differ only by their noise.
        season = calendar.pop("season")
        usual = _usual(rest + season, before, after, ledger) if usual and usual.alike else usual
    return Context(moved(calendar), moved(drivers), usual, found.place)


def _grid(ledger: Ledger, kept: np.ndarray) -> tuple[pd.DataFrame, np.ndarray]:
    """The entries as periods x series, and what each cell counts for in the whole."""
    panel = ledger.panel
    count, width = panel.frame.shape
    entries = ledger.entries[ledger.entries["period"].between(0, count - 1)]
    cells = entries["period"].to_numpy() * width + entries["series"].to_numpy()
    sums, weights = (
        np.bincount(cells, entries[name], count * width).reshape(count, width)
        for name in ("amount", "weight")
    )
    if ledger.averaged:
        values = ratio(sums, weights)
    elif ledger.is_level:
        values, weights = panel.values, np.ones_like(sums)
    else:
        values = np.where(is_gap(panel.states) | (panel.states >= Cell.UNOPENED), np.nan, sums)
        weights = np.ones_like(sums)
    return pd.DataFrame(values, panel.frame.index, panel.frame.columns).loc[:, kept], weights[:, kept]


def _opening(values: pd.DataFrame, states: np.ndarray) -> int:
    """The first row in which nearly all of the series, by size, had begun."""
    sizes = np.nan_to_num(average(np.abs(values.to_numpy())))
    return int(np.argmax((states != Cell.UNOPENED) @ sizes >= _MOSTLY_OPEN * sizes.sum()))


def _narrowed(plan: Mapping[str, Any], history: Panel, whole: Panel, apart: bool) -> dict[str, Any]:
    """The drivers and events of these series or, unless they are kept `apart`, those that all share."""
    names = history.frame.columns
    keys = {name: {str(name), *key} for name, key in zip(whole.frame.columns, whole.keys, strict=True)}
    drivers = {
        name: driver if isinstance(driver, pd.Series) else driver[names]
        for name, driver in plan["drivers"].items()
        if apart or isinstance(driver, pd.Series)
    }
    events = []
    for event in plan["events"]:
        touched = [str(name) for name in names if apart and not keys[name].isdisjoint(event.series)]
        events += [replace(event, series=tuple(touched))] if touched or not event.series else []
    return {**plan, "drivers": drivers, "events": events_within(events, history, 1)[0]}


def _moved(part: np.ndarray, level: np.ndarray, before: np.ndarray, after: np.ndarray) -> float:
    """The change in a part's average. A season that only grew with the level explains none of the growth."""
    level0, level1 = level[before].mean(), level[after].mean()
    if min(level0, level1) <= 0 or np.abs(part).max() > level.max():
        return float(part[after].mean() - part[before].mean())
    return float((part[after].mean() / level1 - part[before].mean() / level0) * (level0 + level1) / 2)


def _usual(total: np.ndarray, before: np.ndarray, after: np.ndarray, ledger: Ledger) -> Usual | None:
    """A prediction interval from the same comparison at earlier dates, or else from neighbouring spans."""
    means, separate = _earlier_means(total, before, after)
    alike = separate >= _FEWEST_CHANGES
    # Longer neighbours differ by their season, which a short history cannot take out.
    if not alike and len(after) * days_each(ledger.panel) <= _LONGEST_NEIGHBOUR:
        means, separate = _earlier_means(total, after - len(after), after)
    latest = np.array([_mean(total[before]), _mean(total[after])])
    if separate < _FEWEST_CHANGES or np.isnan(latest).any():
        return None
    means = np.vstack([latest, means])
    relative = not ledger.averaged and bool((means > 0).all())
    changes = np.diff(np.log(means) if relative else means)[:, 0]
    now, past = changes[0], changes[1:]
    centre = past.mean() if alike else 0.0
    spread = np.sqrt(((past - centre) ** 2).sum() / (len(past) - 1) * (1 + 1 / separate))
    margin = critical_value(USUAL, separate - 1) * spread + 1e-12
    ends = np.array([now, centre - margin, centre + margin])
    change, lower, upper = map(float, np.expm1(ends) if relative else ends)
    return Usual(change, lower, upper, relative, alike, len(past))


def _earlier_means(total: np.ndarray, before: np.ndarray, after: np.ndarray) -> tuple[np.ndarray, float]:
    """The two spans' means as both slide back in time, and how many separate spans those amount to."""
    size = len(after)
    stride = max(1, size // 3)
    shifts = np.arange(size, min(before[0], after[0]) + 1, stride)[: _MOST_CHANGES * size // stride]
    means = np.reshape(
        [(_mean(total[before - back]), _mean(total[after - back])) for back in shifts], (-1, 2)
    )
    means = means[np.isfinite(means).all(axis=1)]
    return means, 1 + (len(means) - 1) * stride / size


def _mean(values: np.ndarray) -> float:
    return float(average(values, None))
