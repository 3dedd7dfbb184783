"""Putting values on a calendar: sorted, with one row for every period."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...errors import InputError
from ...words import counted, named, quoted
from ..limits import MAX_CELLS, MAX_PERIODS
from .calendar_inference import infer_calendar, period_calendar
from .calendars import DAY, Calendar, Clock, Steps
from .settings import Absent, Combine, Period

_PERIOD_DAYS: dict[Period, float] = {
    "hour": 1 / 24,
    "day": 1,
    "week": 7,
    "month": 30,
    "quarter": 90,
    "year": 360,
}
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")


@dataclass(frozen=True, eq=False)
class Timeline:
    frame: pd.DataFrame
    """A column of floats for each series, and a row for each period. NaN is missing."""
    calendar: Calendar
    notes: tuple[str, ...] = ()
    coarser: tuple[Period, ...] = ()
    """The periods into which the table's own stamps can be gathered."""

    def future(self, count: int) -> pd.Index:
        """The `count` periods after the last row."""
        index = self.frame.index
        return _like(
            self.calendar.stamps(self.calendar.positions(index[-1:]) + np.arange(1, count + 1)), index
        )

    def rows(self, index: pd.Index) -> np.ndarray:
        """The row of `frame` to which each of these stamps belongs."""
        return self.calendar.positions(as_stamps(index)) - self.calendar.positions(self.frame.index[:1])

    @property
    def unit(self) -> str:
        """One period, as a noun that takes an s in the plural."""
        return self.calendar.unit

    @property
    def seasons(self) -> tuple[int, ...]:
        """The lengths in rows of the calendar's cycles, shortest first, whether or not the data span them."""
        return self.calendar.seasons

    @property
    def default_horizon(self) -> int:
        return max(1, min(self.calendar.horizon, len(self.frame) // 4))


def regularise(panel: pd.DataFrame) -> Timeline:
    """A wide frame, indexed by dates, periods or step numbers, on its calendar. Repeats are averaged."""
    unusable = [name for name, dtype in panel.dtypes.items() if not pd.api.types.is_numeric_dtype(dtype)]
    if unusable:
        raise InputError(
            f"A panel holds only numbers, but {named(unusable)} does not. Arrange the table with "
            "to_panel first."
        )
    return arrange(panel.index, panel, combine="mean")


def as_stamps(index: pd.Index) -> pd.Index:
    """Dates as a DatetimeIndex, and steps as numbers, whole where they can be."""
    if isinstance(index, pd.PeriodIndex):
        return index.to_timestamp()
    if isinstance(index, pd.DatetimeIndex):
        return index
    if pd.api.types.is_numeric_dtype(index):
        values = index.to_numpy(float, na_value=np.nan)
        whole = np.isfinite(values).all() and (values == np.rint(values)).all()
        return (
            index.astype(np.int64) if whole else pd.Index(values, name=index.name).where(np.isfinite(values))
        )
    try:
        return pd.DatetimeIndex(pd.to_datetime(index, format="ISO8601"))
    except (ValueError, TypeError):
        raise InputError(
            f"The rows are labelled {named(index[:2])} and so on, which are neither dates nor step numbers. "
            "Choose a time column."
        ) from None


def when(stamp: object) -> str:
    """A date, with its time of day if it has one, or a step."""
    if stamp is pd.NaT:
        return "no date"
    if not isinstance(stamp, pd.Timestamp):
        return f"step {stamp}"
    day = f"{stamp.day} {stamp.month_name()[:3]} {stamp.year}"
    return f"{day} {stamp.hour:02}:{stamp.minute:02}" if stamp.hour or stamp.minute else day


def arrange(
    times: pd.Index,
    values: pd.DataFrame,
    series: np.ndarray | None = None,
    *,
    combine: Combine,
    period: Period | None = None,
    absent: Absent = "missing",
) -> Timeline:
    """Rows of `values` at `times`. With `series` (0, 1, ...), each column is spread into one per series."""
    times, notes = as_stamps(times), []
    dated = np.asarray(times.notna())
    if not dated.any() or values.shape[1] == 0:
        raise InputError("The table has no row with both a time and a value. Choose other columns.")
    numbers = values.to_numpy(float, na_value=np.nan)
    if np.isinf(numbers).any():
        notes.append(f"Treated {counted(int(np.isinf(numbers).sum()), 'infinite value')} as missing.")
        numbers = np.where(np.isinf(numbers), np.nan, numbers)
    width = 1 if series is None else int(series.max()) + 1
    codes = np.zeros(len(times), np.int64) if series is None else series
    if not dated.all():
        notes.append(f"Left out {counted(int((~dated).sum()), 'row')} without a time.")
        times, numbers, codes = as_stamps(times[dated]), numbers[dated], codes[dated]
    if series is None and not times.is_monotonic_increasing:
        notes.append("Sorted the rows by time.")

    which, distinct = times.factorize(sort=True)
    own = infer_calendar(distinct)
    coarser = _coarser(own, distinct)
    if period is not None and period not in coarser and period != own.unit:
        remedy = f"Choose {named(coarser, joiner='or')}, or none" if coarser else "Leave the period unset"
        raise InputError(f"The table has a value per {own.unit}, so cannot give one per {period}. {remedy}.")
    calendar = period_calendar(period, distinct) if period in coarser and period else own
    positions = calendar.positions(distinct)
    first, count = positions.min(), int(np.ptp(positions)) + 1
    if count > MAX_PERIODS or count * width * numbers.shape[1] > MAX_CELLS:
        raise InputError(
            f"From {when(distinct[0])} to {when(distinct[-1])} there are {counted(count, calendar.unit)}, "
            f"which is too many for {width * numbers.shape[1]:,} series. Check those two dates, or choose a "
            "longer period or fewer series."
        )
    index = _like(calendar.stamps(first + np.arange(count)), times)
    cells = (positions[which] - first) * width + codes
    grid, counts = _combined(numbers, cells, count * width, combine)
    columns = values.columns if series is None else pd.RangeIndex(width * numbers.shape[1])
    frame = pd.DataFrame(
        grid.reshape(count, -1), times if index.equals(times) else index, columns, copy=False
    )

    verb = {"sum": "sum", "mean": "mean (average)"}[combine]
    notes += _pauses(calendar)
    if calendar is not own:
        notes.append(f"Each {calendar.unit} holds the {verb} of its rows.")
        if combine == "sum" and not own.floor:
            frame, remarks = _whole_periods(
                frame, own, calendar, distinct, counts if absent == "missing" else None
            )
            notes += remarks
    else:
        notes += _moved(calendar, distinct, index[positions - first])
        repeated = np.flatnonzero(np.bincount(cells) > 1)
        if len(repeated):
            notes.append(
                f"Rows that repeat the same {calendar.unit}{'' if series is None else ' of one series'} "
                f"were combined by their {verb}, in {counted(len(repeated), 'place')}, first at "
                f"{when(index[repeated[0] // width])}."
            )
    if absent == "zero":
        if gaps := int(frame.isna().to_numpy().sum()):
            notes.append(f"Took {counted(gaps, 'absent value')} to mean zero.")
        frame = frame.fillna(0.0)
    else:
        notes += _absences(
            index, np.bincount(cells, minlength=count * width).reshape(count, width), calendar.unit
        )
    return Timeline(frame, calendar, tuple(notes), coarser)


def _like(stamps: pd.Index, model: pd.Index) -> pd.Index:
    return (stamps.as_unit(model.unit) if isinstance(model, pd.DatetimeIndex) else stamps).rename(model.name)


def _coarser(own: Calendar, distinct: pd.Index) -> tuple[Period, ...]:
    if isinstance(own, Steps):
        return ()
    days = own.step / DAY if isinstance(own, Clock) else own.step * 30 / len(own.days)
    if own.floor:
        # The period of irregular events was only a proposal, so any that their stamps can tell apart will do.
        days = 0 if (distinct != distinct.normalize()).any() else 0.5
    return tuple(period for period, length in _PERIOD_DAYS.items() if length > days)


def _combined(
    numbers: np.ndarray, cells: np.ndarray, size: int, combine: Combine
) -> tuple[np.ndarray, np.ndarray]:
    """The sum or mean of the rows that fall in each cell, and how many values went into it."""
    grid, counts = np.full((size, numbers.shape[1]), np.nan), np.zeros((size, numbers.shape[1]), np.int32)
    if np.bincount(cells).max() == 1:
        grid[cells], counts[cells] = numbers, ~np.isnan(numbers)
    else:
        groups = pd.DataFrame(numbers, copy=False).groupby(cells)
        result = groups.sum(min_count=1) if combine == "sum" else groups.mean()
        grid[result.index], counts[result.index] = result, groups.count()
    return grid, counts


def _whole_periods(
    frame: pd.DataFrame, own: Calendar, calendar: Calendar, distinct: pd.Index, counts: np.ndarray | None
) -> tuple[pd.DataFrame, list[str]]:
    """Totals without a first or last period that is only partly covered, and would look like a slump."""
    first, last = own.positions(distinct[[0, -1]])
    margin = min(2 * (last - first + 1) // max(len(frame) - 2, 1) + 12, MAX_PERIODS)
    fine = np.arange(first - margin, last + margin + 1)
    rows = calendar.positions(own.stamps(fine)) - calendar.positions(distinct[:1])
    inside = (rows >= 0) & (rows < len(frame))
    due = np.bincount(rows[inside], minlength=len(frame))
    covered = np.bincount(rows[inside & (fine >= first) & (fine <= last)], minlength=len(frame))
    keep, notes = covered >= 0.95 * due, []
    if not keep.any():
        raise InputError(f"The table does not cover one whole {calendar.unit}. Choose a shorter period.")
    for stamp in frame.index[~keep]:
        notes.append(f"Left out the {calendar.unit} from {when(stamp)}, as the table covers only part of it.")
    if counts is not None:
        counts = counts.reshape(frame.shape)[keep]
        if short := int(((counts > 0) & (counts < due[keep, None])).sum()):
            notes.append(
                f"Some {own.unit}s are missing from {counted(short, 'total')}, which may therefore "
                "be too low. "
                "A mean is not affected in this way."
            )
    return frame[keep], notes


def _pauses(calendar: Calendar) -> list[str]:
    if not isinstance(calendar, Clock) or len(calendar.slots) == 1:
        return []
    days, times = np.divmod(calendar.slots, DAY)
    closed = [f"{name}s" for day, name in enumerate(_WEEKDAYS) if day not in days]
    parts = [f"leaves out {' and '.join(closed) if len(closed) < 3 else ', '.join(closed)}"] * bool(closed)
    if len(calendar.slots) * calendar.step < (7 - len(closed)) * DAY and calendar.step < DAY:
        opens, closes = (f"{pd.Timestamp(int(time), unit='us'):%H:%M}" for time in (times.min(), times.max()))
        parts.append(f"keeps to its times of day, from {opens} to {closes}")
    return [f"Like the table, the calendar {' and '.join(parts)}."] if parts else []


def _moved(calendar: Calendar, stamps: pd.Index, placed: pd.Index) -> list[str]:
    off = abs(stamps - placed) > calendar.step / 50 if isinstance(calendar, Steps) else stamps != placed
    if not off.any():
        return []
    if calendar.floor:
        return [f"The times are irregular, so the rows were gathered by {calendar.unit}."]
    return [
        f"Moved {counted(int(off.sum()), 'time')} to the nearest {calendar.unit}, such as "
        f"{quoted(stamps[off][0])} to {quoted(placed[off][0])}."
    ]


def _absences(index: pd.Index, rows: np.ndarray, unit: str) -> list[str]:
    present, notes = np.flatnonzero(rows.any(axis=1)), []
    if len(present) < len(index):
        widest = int(np.diff(present).argmax())
        start, end = when(index[present[widest] + 1]), when(index[present[widest + 1] - 1])
        longest = start if start == end else f"from {start} to {end}"
        notes.append(
            f"The table has no row for {len(index) - len(present):,} of its {counted(len(index), unit)} (the "
            f"longest gap is {longest}). These count as missing, not as zero."
        )
    if partial := int((rows[present] == 0).any(axis=0).sum()):
        notes.append(
            f"For {partial:,} of the series, any {unit} without a row counts as missing, not as zero."
        )
    return notes
