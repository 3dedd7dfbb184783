"""Odd periods: the blips and the lasting shifts furthest from what was expected, after the calendar and
drivers.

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

from ....notes import Note
from ....runtime.progress import Progress, silent
from ....runtime.threads import one_blas_thread
from ....stats.anomalies import seasonal_shape
from ....stats.arrays import orthonormal, ratio
from ....stats.calendar import fourier
from ....stats.groups import demeaned
from ....stats.intervals import critical_value
from ....stats.series import interpolated, quantile
from ....stats.shifts import lasting_shifts
from ....tables.time.panels.frames import as_panel
from ....tables.time.panels.panel import Panel, is_whole
from ....tables.time.panels.totals import has_total
from ....tables.time.spans import local, span_name, span_of_rows
from ....words import counted, listed, named
from ...forecast.inputs import usable_values
from ...forecast.regressors.explaining import explain_history
from ...forecast.settings import AUTO, Event, as_moment

MOST_LISTED = 10
_FEWEST_PERIODS = 12
_COLUMNS = [
    "when",
    "start",
    "end",
    "series",
    "actual",
    "expected",
    "difference",
    "spreads",
    "lasting",
    "periods",
    "sure",
]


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
_YEARS_AGREE = 0.8
_COINCIDENCE = _SURE = 0.001


@dataclass(frozen=True, eq=False)
class OddPeriods:
    table: pd.DataFrame
    """The largest first: when, start, end, series (a tuple), actual, expected, difference and spreads;
    whether it is a `lasting` shift, its number of `periods`, and whether it is `sure` to be beyond chance."""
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
    expected, alike = explained.expected.to_numpy(copy=True), has_total(panel) or panel.quantity is not None
    summed = not any(measure.averaged for measure in panel.measures)
    brief = odd_stretches(values, expected, explained.spread.to_numpy(), local(index))
    # The smoother's season and time of year would take up part of a shift. Medians of whole cycles do not.
    calendar = explained.events.to_numpy(copy=True)
    for season in sorted(panel.calendar.seasons):
        calendar += seasonal_shape(values - calendar, (season,))
    calendar += _broad_year(values - calendar, panel.calendar.seasons, local(index))
    shifts, shifted = _shifts(values - calendar, alike), np.zeros(values.shape, bool)
    for blip in brief:
        shifted[blip.rows, blip.series] = True
    shifts = [
        (each, cells)
        for each, cells in shifts
        if _lasted((values - calendar)[each.rows, each.series] - cells, shifted[each.rows, each.series])
    ]
    shifted[:] = False
    for shift, cells in shifts:
        expected[shift.rows, shift.series] = calendar[shift.rows, shift.series] + cells
        shifted[shift.rows, shift.series] = True
    # The edge of a shift is no blip.
    shifted = scipy.ndimage.binary_dilation(shifted, np.ones((5, 1), bool))
    entries = []
    for each in [
        *(shift for shift, _ in shifts),
        *(each for each in brief if not shifted[each.rows, each.series].any()),
    ]:
        rows, series = each.rows, each.series
        seen = np.isfinite(values[rows, series])
        actual, usual = (
            (np.sum if summed else np.mean)(cells[rows, series][seen]) for cells in (values, expected)
        )
        when = span_name(span_of_rows(panel, rows.start, rows.stop - 1), panel)
        start, end = local(index[[rows.start, rows.stop - 1]])
        facts = each.worst, each.lasting, int(seen.any(axis=1).sum()), each.sure
        entries.append((when, start, end, tuple(names[series]), actual, usual, actual - usual, *facts))
    table = pd.DataFrame(entries, columns=_COLUMNS)
    # Unlike columns can be compared only by how far each is beyond its own usual.
    sizes = (
        table["difference"].abs() * (1 if summed else table["periods"])
        if alike
        else table["spreads"] * table["periods"]
    )
    listed_rows = table.loc[sizes.sort_values(ascending=False).index[:MOST_LISTED]].reset_index(drop=True)
    return OddPeriods(
        listed_rows, len(table), summed, pd.DataFrame(expected, index, names), tuple(explained.notes), panel
    )


def _broad_year(values: np.ndarray, seasons: tuple[int, ...], times: pd.Index) -> np.ndarray:
    """Summer against winter, where there are too few years for medians, but more than one."""
    year = pd.Timedelta(days=365.25)
    if not isinstance(times, pd.DatetimeIndex) or not seasons or not 1.5 < (times[-1] - times[0]) / year < 3:
        return np.zeros_like(values)
    waves = orthonormal(
        demeaned(fourier(((times - times[0]) / year).to_numpy(), range(1, 3)), np.zeros(len(times), int))
    )
    filled = np.nan_to_num(interpolated(values))
    # Only what the years have in common: a shift in one of them is no season.
    first, last = (np.abs(times - end) < year for end in times[[0, -1]])
    shapes = [
        waves @ np.linalg.lstsq(waves[rows], filled[rows] - filled[rows].mean(axis=0))[0]
        for rows in (first, last)
    ]
    agree = ratio(2 * (shapes[0] * shapes[1]).sum(axis=0), np.square(shapes).sum(axis=(0, 1)))
    return np.where(agree > _YEARS_AGREE, np.mean(shapes, axis=0), 0)


def _lasted(gaps: np.ndarray, blips: np.ndarray) -> bool:
    """Whether most of a shift's gap lies outside any blip."""
    return bool(abs(np.nansum(gaps[blips])) < abs(np.nansum(gaps)) / 2)


def _shifts(values: np.ndarray, alike: bool) -> list[tuple["Stretch", np.ndarray]]:
    """Each lasting shift, with what was usual in its cells. Like series that shift together are one."""
    count = values.shape[1]
    whole = np.isfinite(values).all(axis=0)
    total = values[:, whole].sum(axis=1, keepdims=True)[:, : int(alike and whole.sum() > 1)]
    tried = int(np.isfinite(values).any(axis=0).sum()) + total.shape[1]
    found = [
        each for each in lasting_shifts(np.hstack([values, total])) if each.chance * tried < _FALSE_ALARMS / 2
    ]
    merged: list[tuple[Stretch, np.ndarray]] = []
    while found:
        first = found[0]
        near = 1 + (first.stop - first.start) // 5
        same = [
            each
            for each in found
            if each is first
            or (
                alike
                and each.size * first.size > 0
                and max(abs(each.start - first.start), abs(each.stop - first.stop)) <= near
            )
        ]
        found = [each for each in found if each not in same]
        rows, own = slice(first.start, first.stop), [each for each in same if each.series < count]
        series = np.isin(np.arange(count), [each.series for each in own]) if own else whole
        if not own and any(
            max(rows.start, each.rows.start) < min(rows.stop, each.rows.stop) for each, _ in merged
        ):
            continue  # The total only repeats what its parts did.
        levels = values[:, series][np.r_[: rows.start, rows.stop : len(values)]]
        usual = [each.usual(rows) for each in sorted(own, key=lambda each: each.series)]
        shares = np.nanmean(levels, axis=0)
        cells = (
            np.column_stack(usual)
            if own
            else shares + (first.usual(rows)[:, None] - shares.sum()) / series.sum()
        )
        merged.append((Stretch(rows, series, abs(first.spreads), True, first.chance * tried < _SURE), cells))
    return merged


class Stretch(NamedTuple):
    rows: slice
    series: np.ndarray
    """A mask."""
    worst: float
    """Its largest miss or, if it lasts, its average one, in usual spreads."""
    lasting: bool = False
    sure: bool = True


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
