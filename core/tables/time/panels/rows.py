"""A table's rows on their way to a panel: those that cannot be placed in time, and the limits on its size."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ....errors import InputError
from ....notes import Note, Weight
from ....stats.arrays import ratio
from ....stats.groups import group_codes
from ....words import counted, listed, named
from ...adding import closing_rows
from ...limits import MAX_CELLS, MAX_PERIODS
from ...measures import Quantity
from ..calendars import DAY, Calendar, ticks
from ..timeline import as_stamps, counted_unit, like, when

# A few dates at either end are strays if the gap that parts them from the rest is so many times the
# median gap, and so many times nearly the longest.
_STRAY_OVER_MEDIAN = 6
_STRAY_OVER_LONGEST = 3
_STRAY_SHARE = 0.02
_FEWEST_DATES = 10
_LONGEST_BREAK = 150 * DAY

_HARMLESS_CELLS = 1_000_000
_ID_SHARE = 0.7
"""Keys with so many different values for each row are an ID."""
_LEAST_FILL = 0.05
_MOST_SPARSE_CELLS = 20_000_000
_MOST_SPARSE_SERIES = 20_000
"""Beyond either of these, a panel must have `_LEAST_FILL` of its cells from the table."""


@dataclass(frozen=True, eq=False)
class CombinedRows:
    """Rows combined into periods x series."""

    calendar: Calendar
    index: pd.Index
    values: np.ndarray
    row_counts: np.ndarray
    """Periods x groups: how many of the table's rows fell there."""


@dataclass(frozen=True, eq=False)
class Rows:
    times: pd.Index
    numbers: np.ndarray
    """Rows x columns of values. Each column gives a series for each group."""
    groups: np.ndarray
    """Each row's group, such as its shop, numbered from 0."""
    group_count: int = 1
    weights: np.ndarray | None = None
    """Rows x columns: what the sum of an average's numbers is divided by. None counts each row once."""
    holders: np.ndarray | None = None
    """Whose level each row gives, where that is finer than its group."""
    listed: bool = False
    """Whether the rows are events, such as orders."""

    @property
    def series_count(self) -> int:
        return self.group_count * self.numbers.shape[1]

    def kept(self, keep: np.ndarray) -> "Rows":
        arrays = {name: getattr(self, name) for name in ("numbers", "groups", "weights", "holders")}
        return replace(
            self,
            times=as_stamps(self.times[keep]),
            **{name: each[keep] for name, each in arrays.items() if each is not None},
        )

    def period_count(self, calendar: Calendar) -> int:
        ends = self.times[[self.times.argmin(), self.times.argmax()]]
        return int(np.ptp(calendar.positions(ends))) + 1

    def on(self, calendar: Calendar, measures: Sequence[Quantity]) -> CombinedRows:
        """The rows of each cell, combined as the measure of each column asks."""
        which, distinct = self.times.factorize(sort=True)
        positions = calendar.positions(distinct)
        first = positions.min()
        count = int(np.ptp(positions)) + 1
        cells = (positions[which] - first) * self.group_count + self.groups
        row_counts = np.bincount(cells, minlength=count * self.group_count)
        values = np.full((len(row_counts), self.numbers.shape[1]), np.nan)
        averaged = np.array([measure.averaged for measure in measures])
        weights = 1.0 if self.weights is None else self.weights
        if row_counts.max() == 1:
            values[cells] = (
                self.numbers
                if self.weights is None
                else np.where(averaged, ratio(self.numbers, weights), self.numbers)
            )
        else:
            numbers = self._at_the_close(measures, which, positions[which] - first)
            sums = pd.DataFrame(numbers, copy=False).groupby(cells).sum(min_count=1)
            values[sums.index] = sums
            if averaged.any():
                divisors = pd.DataFrame(~np.isnan(numbers) * weights).groupby(cells).sum()
                values[sums.index] = np.where(averaged, ratio(sums.to_numpy(), divisors.to_numpy()), sums)
        index = like(calendar.stamps(first + np.arange(count)), self.times)
        index = self.times if index.equals(self.times) else index
        return CombinedRows(calendar, index, values.reshape(count, -1), row_counts.reshape(count, -1))

    def _at_the_close(
        self, measures: Sequence[Quantity], times: np.ndarray, periods: np.ndarray
    ) -> np.ndarray:
        """The numbers, with only each period's closing rows left in the columns that are levels."""
        levels = [column for column, measure in enumerate(measures) if measure.over_time == "last"]
        numbers = self.numbers.copy() if levels else self.numbers
        holders = self.groups if self.holders is None else group_codes(self.groups, self.holders)
        for column in levels:
            known = np.flatnonzero(~np.isnan(numbers[:, column]))
            numbers[known[~closing_rows(times[known], holders[known], periods[known])], column] = np.nan
        return numbers


def usable_rows(rows: Rows, *, trim: bool) -> tuple[Rows, list[Note]]:
    """The rows with a time. With `trim`, also without stray dates, or blank rows after the last value."""
    rows = replace(rows, times=as_stamps(rows.times))
    dated = np.asarray(rows.times.notna())
    if not dated.any() or not rows.series_count:
        raise InputError("The table has no row with both a time and a value. Choose other columns.")
    notes = []
    if (infinite := np.isinf(rows.numbers)).any():
        notes.append(
            Note(f"Treated {counted(int(infinite.sum()), 'infinite value')} as missing.", "infinite")
        )
        rows = replace(rows, numbers=np.where(infinite, np.nan, rows.numbers))
    if not dated.all():
        notes.append(Note(f"Left out {counted(int((~dated).sum()), 'row')} without a time.", "undated"))
        rows = rows.kept(dated)
    for leave_out in (_blank_tail, _strays, _blank_tail) if trim else ():
        if found := leave_out(rows):
            rows = rows.kept(~found[0])
            notes.append(found[1])
    return rows, notes


def _blank_tail(rows: Rows) -> tuple[np.ndarray, Note] | None:
    filled = ~np.isnan(rows.numbers).all(axis=1)
    if not filled.any():
        return None
    last = rows.times[filled].max()
    later = np.asarray(rows.times > last)
    end = when(last, counted_unit(rows.times))
    text = f"The rows after {end} have no values, so they count as still to come."
    return (later, Note(text, "blank_tail", Weight.CONTEXT)) if later.any() else None


def _strays(rows: Rows) -> tuple[np.ndarray, Note] | None:
    """The rows of a few dates that lie far before or after all others, as a mistyped year does."""
    if not isinstance(rows.times, pd.DatetimeIndex):
        return None
    which, distinct = rows.times.factorize(sort=True)
    if len(distinct) < _FEWEST_DATES:
        return None
    times = ticks(distinct, wall=False)
    row_counts = np.bincount(which)
    late = _stray_count(np.diff(times), row_counts)
    early = _stray_count(np.diff(times)[::-1], row_counts[::-1])
    stray = (which < early) | (which >= len(distinct) - late)
    if not stray.any():
        return None
    dates = listed(map(when, distinct[np.unique(which[stray])]), most=3)
    text = (
        f"Set aside {counted(int(stray.sum()), 'row')} dated {dates}, far from all the others "
        f"({when(distinct[early])} to {when(distinct[-1 - late])}). If that is a slip, correct the file."
    )
    return stray, Note(text, "stray_dates", Weight.CAVEAT)


def _stray_count(gaps: np.ndarray, row_counts: np.ndarray) -> int:
    """How many of the last dates are strays."""
    most = int(np.clip(_STRAY_SHARE * len(row_counts), 1, 10))
    inner = gaps[most:-most]
    wide = max(_STRAY_OVER_MEDIAN * np.median(inner), _STRAY_OVER_LONGEST * np.quantile(inner, 0.999))
    for count in range(most, 0, -1):
        # Full days after a short break, such as the year's end, are no slip. Nor is a day of fine readings.
        thin = 2 * row_counts[-count:].max() <= np.median(row_counts)
        far = gaps[-count] > min(max(inner.sum() / 4, 31 * DAY), _LONGEST_BREAK)
        if gaps[-count] > wide and (thin or far):
            return count
    return 0


def require_recurring_keys(frame: pd.DataFrame, keys: Sequence[str], times: pd.Index) -> None:
    count = len(frame) - int(frame.duplicated(list(keys)).sum())
    if count > _ID_SHARE * len(frame) and count * times.nunique() > _HARMLESS_CELLS:
        raise InputError(
            f"{named(keys)} would make {count:,} series of the table's {len(frame):,} rows, as an ID does, "
            "so hardly any would have a history. Tell the series apart by a column whose values recur, such "
            "as a shop or a product, or by none."
        )


def require_size(rows: Rows, calendar: Calendar) -> None:
    count = rows.period_count(calendar)
    cells = count * rows.series_count
    many = rows.group_count > _MOST_SPARSE_SERIES and cells > _HARMLESS_CELLS
    sparse = rows.numbers.size < _LEAST_FILL * cells and (many or cells > _MOST_SPARSE_CELLS)
    if sparse and rows.group_count > count:
        each = counted(max(1, round(len(rows.times) / rows.group_count)), "row")
        raise InputError(
            f"There would be {rows.group_count:,} series with about {each} each, spread over "
            f"{counted(count, calendar.unit)}: too many, and nearly empty. Tell the series apart by a "
            "broader column, such as a region instead of a customer, or choose a longer period."
        )
    if sparse or count > MAX_PERIODS or cells > MAX_CELLS:
        first, last = (when(end, calendar.unit) for end in (rows.times.min(), rows.times.max()))
        raise InputError(
            f"From {first} to {last} there are {counted(count, calendar.unit)}, which is too many for "
            f"{rows.series_count:,} series. Check those two dates, or choose a longer period or fewer series."
        )
