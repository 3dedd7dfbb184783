"""Odd periods: those furthest from what was expected, after seasons, holidays and drivers.

A value is odd if chance would hardly give so large a miss anywhere in the table, and if the same time in
other years does not miss in the same way. Odd values that touch, in time or across series, are one stretch.
The misses are the smoother's: with those of `stats.anomalies`, a quarter fewer planted spikes are found.
"""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import scipy

from ...notes import Note
from ...runtime.progress import Progress, silent
from ...runtime.threads import one_blas_thread
from ...stats.arrays import ratio
from ...stats.intervals import critical_value
from ...stats.series import quantile
from ...tables.time.panels.frames import as_panel
from ...tables.time.panels.panel import Panel, is_whole
from ...tables.time.spans import local, span_name, span_of_rows
from ...words import counted, listed, named
from ..forecast.inputs import usable_values
from ..forecast.regressors.explaining import explain_history
from ..forecast.settings import AUTO, Event, as_moment

MOST_LISTED = 10
_FEWEST_PERIODS = 12
_COLUMNS = ["when", "start", "end", "series", "actual", "expected", "difference", "spreads"]


_FALSE_ALARMS = 0.1
"""How many the whole table may be expected to raise, however many series it has."""
_TAIL_DOF = 30
_OWN_TAIL = 0.97
_POOLED_TAIL = 0.998
_FEWEST_IN_TAIL = 30
_MOST_ODD = 4
_JOINS = 3.0
"""A miss of this many spreads joins an odd value beside it."""
_RECURS = 0.4
_COINCIDENCE = 0.001


@dataclass(frozen=True, eq=False)
class OddPeriods:
    table: pd.DataFrame
    """The largest first: when, start, end, series (a tuple), actual, expected, difference and spreads."""
    count: int
    """How many there are in all."""
    summed: bool
    """Whether an entry's values are added up, and not averaged."""
    expected: pd.DataFrame
    notes: tuple[Note, ...]
    panel: Panel = field(repr=False)

    def who(self, series: Sequence[Hashable], *, quote: bool = False) -> str:
        if len(series) <= 2:
            return named(series) if quote else listed(series)
        every = "all " if len(series) == self.panel.members().sum() else ""
        return every + counted(len(series), "series", "series")

    def event(self, row: int) -> Event:
        """An entry as a one-off event, which a forecast then keeps out of its pattern."""
        odd = self.table.iloc[row]
        start, end = (
            as_moment(each) if isinstance(each, pd.Timestamp) else each for each in odd[["start", "end"]]
        )
        every = len(odd["series"]) == self.panel.members().sum()
        name = f"Odd: {odd['when']}" if every else f"Odd: {self.who(odd['series'])}, {odd['when']}"
        return Event(name, start, end, () if every else tuple(map(str, odd["series"])))


def odd_periods(
    panel: pd.DataFrame,
    *,
    drivers: Mapping[str, pd.Series | pd.DataFrame] | None = None,
    holidays: str | None = AUTO,
    events: Sequence[Event] | None = None,
) -> OddPeriods:
    """The stretches of `panel` that are furthest from what was expected. The options are `forecast`'s."""
    return panel_oddities(as_panel(panel), {"drivers": drivers, "holidays": holidays, "events": events})


@one_blas_thread()
def panel_oddities(panel: Panel, plan: Mapping[str, Any], progress: Progress = silent) -> OddPeriods:
    values = np.where(is_whole(panel.states) & panel.members(), usable_values(panel, _FEWEST_PERIODS), np.nan)
    index, names = panel.frame.index, panel.frame.columns
    explained = explain_history(
        replace(panel, frame=pd.DataFrame(values, index, names)), **plan, progress=progress
    )
    expected = explained.expected.to_numpy()
    summed = not any(measure.averaged for measure in panel.measures)
    together = np.sum if summed else np.mean
    entries = []
    for rows, series, worst in odd_stretches(values, expected, explained.spread.to_numpy(), local(index)):
        seen = np.isfinite(values[rows, series])
        actual, usual = (together(cells[rows, series][seen]) for cells in (values, expected))
        when = span_name(span_of_rows(panel, rows.start, rows.stop - 1), panel)
        start, end = local(index[[rows.start, rows.stop - 1]])
        entries.append((when, start, end, tuple(names[series]), actual, usual, actual - usual, worst))
    table = pd.DataFrame(entries, columns=_COLUMNS).sort_values("difference", key=abs, ascending=False)
    listed_rows = table.head(MOST_LISTED).reset_index(drop=True)
    return OddPeriods(listed_rows, len(table), summed, explained.expected, tuple(explained.notes), panel)


class Stretch(NamedTuple):
    rows: slice
    series: np.ndarray
    """A mask."""
    worst: float
    """Its largest miss, in usual spreads."""


def odd_stretches(
    values: np.ndarray, expected: np.ndarray, spread: np.ndarray, times: pd.Index
) -> list[Stretch]:
    seen = np.isfinite(values)
    z_scores = _z_scores(values, expected, spread)
    # Series that are each a little off can be plainly odd together.
    jointly = ratio(np.nansum(z_scores, axis=1), np.sqrt(seen.sum(axis=1)))[:, None]
    jointly = _with_normal_tails(jointly, _OWN_TAIL)
    z_scores, jointly = (_unless_recurring(np.nan_to_num(each), times) for each in (z_scores, jointly))
    limit = critical_value(1 - _FALSE_ALARMS / seen.sum(), _TAIL_DOF)

    found = []
    for side in (1, -1):
        taken = np.zeros(values.shape, bool)
        for rows, own, worst in _runs(side * z_scores, limit):
            if not taken[rows, own].any():
                series = _companions(side * z_scores, rows, own, seen) & ~taken[rows].any(axis=0)
                taken[rows, series] = True
                found.append(Stretch(rows, series, worst))
        for rows, _, worst in _runs(side * jointly, limit):
            if not taken[rows].any():
                found.append(Stretch(rows, seen[rows].any(axis=0), worst))
    return found


def _z_scores(values: np.ndarray, expected: np.ndarray, spread: np.ndarray) -> np.ndarray:
    """Each miss over the usual one. Amounts have more room above than below, so they are measured in logs."""
    z_scores = ratio(values - expected, spread)
    size = np.maximum(expected, 0) + spread
    amounts = ~(values < 0).any(axis=0)
    logged = ratio(size * np.log(np.fmax(ratio(values + spread, size), 1e-9)), spread)
    z_scores = _with_normal_tails(np.where(amounts & (z_scores > 0), logged, z_scores), _OWN_TAIL)
    # One series has too few values to show how far its tail reaches, but many of a kind have enough.
    if np.isfinite(z_scores).sum() * (1 - _POOLED_TAIL) >= _FEWEST_IN_TAIL:
        return _with_normal_tails(z_scores.reshape(-1, 1), _POOLED_TAIL).reshape(z_scores.shape)
    return z_scores


def _with_normal_tails(z_scores: np.ndarray, tail: float) -> np.ndarray:
    """Each side of each column, narrowed until its `tail` quantile is no further out than a normal one."""
    # The few largest misses must not set the measure by which they are judged.
    tail = max(min(tail, 1 - _MOST_ODD / len(z_scores)), 0.75)
    above, below = (
        np.fmax(quantile(side * z_scores, tail) / scipy.special.ndtri(tail), 1.0) for side in (1, -1)
    )
    return z_scores / np.where(z_scores > 0, above, below)


def _unless_recurring(z_scores: np.ndarray, times: pd.Index) -> np.ndarray:
    """Zero where the same date, or the same weekday near it, missed alike in the year before or after."""
    if not isinstance(times, pd.DatetimeIndex) or times[-1] - times[0] < pd.Timedelta(weeks=52):
        return z_scores
    step = (times[-1] - times[0]) / len(times)
    if step > pd.Timedelta(days=200):  # In yearly figures, the year before is only a neighbour.
        return z_scores
    unique = ~times.duplicated()
    recurring = np.zeros(z_scores.shape, bool)
    for shift in (pd.DateOffset(years=1), pd.Timedelta(weeks=52)):
        for other in (times + shift, times - shift):
            rows = times[unique].get_indexer(other, method="nearest", tolerance=step / 2)
            echo = np.where(rows[:, None] >= 0, z_scores[unique][rows], 0.0) * np.sign(z_scores)
            recurring |= echo > np.maximum(_JOINS, _RECURS * np.abs(z_scores))
    return np.where(recurring, 0.0, z_scores)


def _runs(z_scores: np.ndarray, limit: float) -> list[tuple[slice, int, float]]:
    """The rows, the column and the peak of each run of misses that reaches `limit`, highest first."""
    runs, count = scipy.ndimage.label(z_scores > _JOINS, [[0, 1, 0]] * 3)
    boxes = scipy.ndimage.find_objects(runs)
    peaks = np.zeros(count + 1)
    np.maximum.at(peaks, runs[runs > 0], z_scores[runs > 0])
    highest = np.argsort(-peaks)[: int((peaks > limit).sum())]
    return [(boxes[run - 1][0], boxes[run - 1][1].start, float(peaks[run])) for run in highest]


def _companions(z_scores: np.ndarray, rows: slice, own: int, seen: np.ndarray) -> np.ndarray:
    """The series that were off at the same time, if they are more than coincidence gives."""
    series = z_scores[rows].mean(axis=0) > _JOINS
    others = int(seen[rows].any(axis=0).sum()) - 1
    rate = max((z_scores > _JOINS).sum() / seen.sum(), scipy.special.ndtr(-_JOINS))
    few = others < 1 / rate / 10
    if few or scipy.special.bdtrc(series.sum() - 2, others, rate) < _COINCIDENCE:
        return series
    return np.arange(len(series)) == own
