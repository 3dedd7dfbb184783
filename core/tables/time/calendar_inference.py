"""Inferring the calendar that a set of time stamps follows."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from .calendars import (
    DAY,
    HOUR,
    MINUTE,
    SECOND,
    WEEK,
    Calendar,
    Clock,
    Months,
    Retail,
    Steps,
    month_numbers,
    ticks,
)
from .settings import Period
from .timeline import counted_unit

# A calendar fits if this share of the stamps lies on it. The rest are moved to the nearest period.
_MOST = 0.9
# A slot is a pause if it is filled this rarely, and all such slots hold no more than a stray few stamps.
_RARELY_FILLED = 0.05
_STRAY_SHARE = 0.01
_FALSE_PAUSES = 0.05
"""The share of the pauses that chance may account for."""
_ROUND_STEPS = (SECOND, 10 * SECOND, *(n * MINUTE for n in (1, 5, 10, 15, 30)), HOUR, DAY, WEEK)


def named_calendar(index: pd.Index) -> Calendar:
    """As `infer_calendar`, but numbers that rise by one are called what their name says, such as weeks."""
    calendar = infer_calendar(index)
    if isinstance(calendar, Steps) and calendar.step == 1:
        return Steps(calendar.start, calendar.step, counted_unit(index))
    return calendar


def infer_calendar(index: pd.Index) -> Calendar:
    """The calendar of distinct, sorted stamps: dates or numbers."""
    if not isinstance(index, pd.DatetimeIndex):
        return _steps(index.to_numpy())
    # Weekly readings, a few of them a day early, lie on a daily calendar too, but leave most of it empty.
    steady = len(index) > 5 and _steadiness(np.diff(ticks(index))) >= _MOST
    for calendar in _candidates(index):
        positions = calendar.positions(index)
        gaps = np.diff(positions) if len(index) > 1 else [1]
        filled = np.median(gaps) <= 1 if steady else np.quantile(gaps, 0.25) <= 4
        if filled and np.mean(calendar.stamps(positions) == index) >= _MOST:
            return calendar
    return _irregular(index)


def period_calendar(period: Period, index: pd.DatetimeIndex) -> Calendar:
    """The calendar that gathers these stamps into whole hours, days, weeks from Monday, and so on."""
    if period in ("month", "quarter", "year"):
        return Months({"month": 1, "quarter": 3, "year": 12}[period], 0, zone=index.tz, floor=True)
    return _gathering({"hour": HOUR, "day": DAY, "week": WEEK}[period], index)


def _mode(values: np.ndarray) -> int:
    distinct, counts = np.unique(values, return_counts=True)
    return int(distinct[counts.argmax()])


def _steadiness(gaps: np.ndarray) -> float:
    """The share of the gaps that are about as long as the typical one."""
    typical = np.median(gaps)
    return float(np.mean(np.abs(gaps - typical) < 0.3 * typical))


def _steps(values: np.ndarray) -> Steps:
    gaps = np.diff(values)
    if values.dtype.kind in "iu":
        return Steps(int(values[0]), int(np.gcd.reduce(gaps)) if len(gaps) else 1)
    # Rounded values, such as twelfths of a year, give the step more exactly over the whole span.
    typical = np.quantile(gaps, 0.25, method="lower") if len(gaps) else 1.0
    count = np.rint(gaps / typical).sum()
    return Steps(float(values[0]), float(np.ptp(values) / count) if count else 1.0)


def _candidates(index: pd.DatetimeIndex) -> Iterator[Calendar]:
    """Calendars to try, the longest periods first."""
    times = ticks(index)
    if len(index) == 1:
        yield Months(1, 0, zone=index.tz)
        yield Clock(DAY, (int(times[0] % DAY),), index.tz)
        return
    if np.median(np.diff(times)) >= 8 * DAY:
        yield from _monthly(index, times)
        yield from _retail(index, times)
    readings = {wall: np.unique(ticks(index, wall=wall)) for wall in (True, False)}
    usual = _mode(np.diff(readings[False]))
    for finest in (False, True):
        for wall, times in readings.items():
            gaps = np.diff(times if len(times) > 1 else readings[False])
            step = int(np.gcd.reduce(gaps)) if finest else _mode(gaps)
            clock = Clock(step, (_mode(times % step),), index.tz, wall)
            if np.mean(times % step == clock.slots[0]) < _MOST:
                continue
            paused = _with_pauses(clock, times) if wall else clock
            # Round the clock, a night on which the clocks change has an hour more or an hour less.
            elapsed = paused is clock and usual <= HOUR and HOUR % step == 0
            yield replace(clock, wall=False) if elapsed else paused


def _monthly(index: pd.DatetimeIndex, times: np.ndarray) -> Iterator[Months]:
    months = month_numbers(index)
    gaps = np.diff(np.unique(months))
    step = int(np.gcd.reduce(gaps)) if len(gaps) else 1
    base = Months(step, int(months[0] % step), time=_mode(times % DAY), zone=index.tz)
    days = np.where(index.is_month_end, 31, index.day)
    for day in (1, 31, _mode(index.day.to_numpy())):
        yield replace(base, days=(day,))
    if len(index) > 3:
        yield replace(base, days=(1,), roll="forward")
        yield replace(base, days=(31,), roll="backward")
    distinct = np.unique(days)
    if step == 1 and len(distinct) <= 3 and len(index) > 2 * len(distinct):
        yield replace(base, days=tuple(map(int, distinct)))


def _retail(index: pd.DatetimeIndex, times: np.ndarray) -> Iterator[Retail]:
    weeks, rest = np.divmod(np.diff(times), WEEK)
    if len(weeks) < 5 or rest.any() or weeks.min() < 4:
        return
    periods = np.rint(weeks * 3 / 13).astype(np.int64)
    positions = np.r_[0, periods.cumsum()]
    before_fifth_week = positions[:-1][weeks == 5]
    if len(before_fifth_week) < 2:
        return
    plain = Retail(int(times[0]), _mode(before_fifth_week % 3), zone=index.tz)
    extra_weeks = weeks - np.diff(ticks(plain.stamps(positions))) // WEEK
    # A 53rd week comes every five or six years.
    if extra_weeks.min() >= 0 and extra_weeks.sum() <= 1 + positions[-1] // 60:
        yield replace(plain, leaps=tuple(positions[:-1][extra_weeks > 0].tolist()))


def _with_pauses(clock: Clock, times: np.ndarray) -> Clock:
    """The clock without the hours and weekdays that are empty too regularly for it to be chance."""
    step = clock.cycle
    phase = clock.slots[0]
    if step < MINUTE or DAY % step:
        return clock
    daily = DAY // step
    weekly = WEEK // step
    numbers = (times[times % step == phase] - phase) // step
    slots = np.arange(weekly)
    seen = np.bincount(numbers % weekly, minlength=weekly)
    chances = (numbers[-1] - slots) // weekly - (numbers[0] - 1 - slots) // weekly
    is_open = np.ones(weekly, bool)
    # The same time of every day, then whole weekdays, then single slots of the week.
    for groups, by_weekday, fewest_repeats in (
        (slots % daily, False, 2),
        (slots // daily, True, 2),
        (slots, False, 3),
    ):
        hits = np.bincount(groups, seen * is_open)
        tries = np.bincount(groups, chances * is_open)
        rare = hits <= _RARELY_FILLED * tries
        only_strays = hits[rare].sum() <= _STRAY_SHARE * len(numbers)
        empty = (rare if only_strays else hits == 0) & (tries > 0)
        if not empty.any() or empty.all():
            continue
        # Whole days go missing together, so a weekday gets one chance a week however many stamps it has.
        repeats = np.median(tries[empty]) / (is_open.sum() / 7 if by_weekday else 1)
        weekend = by_weekday and list(np.flatnonzero(empty)) == [5, 6]
        fill_rate = hits[~empty].sum() / tries[~empty].sum()
        empty_by_chance = (tries > 0).sum() * (1 - fill_rate) ** repeats
        if (repeats >= fewest_repeats or weekend) and empty_by_chance < _FALSE_PAUSES * empty.sum():
            is_open &= ~empty[groups]
    if is_open.all():
        return clock
    return replace(clock, cycle=WEEK, slots=tuple((slots[is_open] * step + phase).tolist()), wall=True)


def _gathering(step: int, index: pd.DatetimeIndex) -> Clock:
    plain = Clock(step, (0,), index.tz, floor=True)
    paused = _with_pauses(plain, np.unique(ticks(index) // step * step))
    if paused is plain and step <= HOUR:
        offset = int(ticks(index[:1], wall=False)[0] - ticks(index[:1])[0])
        return replace(plain, slots=(offset % step,), wall=False)
    return paused


def _irregular(index: pd.DatetimeIndex) -> Calendar:
    """For readings that come a little early or late, their rhythm; for events, a period that most fill."""
    times = ticks(index, wall=False)
    gaps = np.diff(times)
    typical = float(np.median(gaps))
    steady = _steadiness(gaps) >= 0.7
    if steady and typical >= 26 * DAY:
        step = round(typical / (30.44 * DAY))
        late = np.median(index.day) > 24
        return Months(step, _mode(month_numbers(index) % step), (31 if late else 1,), zone=index.tz)
    if steady:
        unit = max((step for step in _ROUND_STEPS if step <= 1.1 * typical), default=1000)
        step = max(round(typical / unit), 1) * unit
        grain = min(unit, DAY)
        wall = ticks(index)
        phase = _mode(((wall + (0 if grain == DAY else grain // 2)) // grain * grain) % step)
        # Readings that trail the clock, such as each day's at about noon, belong to the period they fall in.
        trailing = unit == step and np.median(np.abs((wall + step // 2) % step - step // 2)) > step / 4
        if step == DAY or (trailing and step < DAY):
            return _gathering(step, index)
        clock = Clock(step, (phase,), index.tz)
        return _with_pauses(clock, np.unique(clock.positions(index)) * step + phase)
    for step in _ROUND_STEPS:
        if step >= typical / 2:
            clock = _gathering(step, index)
            positions = np.unique(clock.positions(index))
            if np.mean(np.diff(positions, prepend=positions[0] - 1) == 1) >= 0.7:
                return clock
    return period_calendar(
        "month" if typical < 60 * DAY else "quarter" if typical < 200 * DAY else "year", index
    )
