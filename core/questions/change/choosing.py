"""Which two spans are compared: those that were given, or the latest whole period and its like."""

from typing import Any

import numpy as np
import pandas as pd

from ...errors import InputError
from ...notes import Note, Weight
from ...stats.series import average, last_step
from ...tables.time.calendars import Months, period_days
from ...tables.time.panels.panel import Cell, Panel, is_gap
from ...tables.time.panels.source import BLANK
from ...tables.time.spans import Span, local, read_moment, span_name, span_of_rows
from ...tables.time.whole import is_covered
from ...words import counted, named, quoted
from .settings import Against, ChangeSettings, Length

_DAYS: dict[Length, int] = {"day": 1, "week": 7, "month": 28, "quarter": 91, "year": 364}
_CODES: dict[Length, str] = {"day": "D", "week": "W", "month": "M", "quarter": "Q", "year": "Y"}
_MOST_STEPS_BACK = 3
_LATE_SHARE = 0.02


def days_each(panel: Panel) -> float:
    """About how many days a period lasts. Numbered weeks have no dates, but they have a length."""
    return 7 if panel.unit == "week" else period_days(panel.calendar)


def lengths(panel: Panel) -> list[Length]:
    """The periods that this table can compare, other than its own steps."""
    days, index = days_each(panel), panel.frame.index
    if not days:
        return []
    dated = isinstance(index, pd.DatetimeIndex)
    history = (index[-1] - index[0]).days + max(days, 1) if dated else len(index) * days
    fitting = [length for length, size in _DAYS.items() if 0.9 * days <= size <= 0.55 * history]
    return [*fitting, "year_to_date"] if dated and history > 390 and days < 360 else fitting


def chosen_spans(panel: Panel, settings: ChangeSettings) -> tuple[Span, Span, list[Note]]:
    if settings.after is not None:
        after = _given(settings.after, panel)
        if settings.before is not None:
            return _given(settings.before, panel), after, []
        if (before := _like(after, panel, settings.against)) is None:
            raise InputError(f"The table has no span before {span_name(after, panel)} to compare it with.")
        return before, after, []
    if settings.before is not None:
        raise InputError("Only the earlier span is given. Give the later one too.")
    # Daily figures are too noisy to open on, and a month is what most people report.
    daily = 0 < period_days(panel.calendar) <= 1
    usual: list[Length | None] = ["month", "week", "day", None, "year"] if daily else [None]
    for length in [settings.period] if settings.period else usual:
        latest, notes = _latest_whole(panel, length)
        if latest and (before := _like(latest, panel, settings.against, length == "year_to_date")):
            return before, latest, notes
    period = (settings.period or panel.unit).replace("_", " ")
    wanted = "a year apart" if settings.against == "year" else "one after the other"
    raise InputError(
        f"The table has {counted(len(panel.frame), panel.unit)}, with too few values to compare the latest "
        f"whole {period} with another, {wanted}. Choose another period or your own spans, or add rows."
    )


def _given(ends: Any, panel: Panel) -> Span:
    ends = tuple(ends) if pd.api.types.is_list_like(ends) else (ends, ends)
    if len(ends) != 2:
        raise InputError(f"A span is a first and a last date, and {quoted(ends)} is not.")
    span = Span(read_moment(ends[0], panel).first, read_moment(ends[1], panel).last)
    if span.last < span.first:
        raise InputError(f"A span ends ({ends[1]}) before it starts ({ends[0]}). Swap the two.")
    return span


def outside(span: Span, panel: Panel) -> InputError:
    return InputError(
        f"There is no value from {' to '.join(span.ends)}. The table runs from "
        f"{panel.extent(panel.frame.index)}: choose dates in which it has rows."
    )


def is_whole_span(span: Span, panel: Panel) -> bool:
    rows, due = len(span.rows(panel)), len(span.positions(panel))
    if rows in (0, due) or not isinstance(panel.frame.index, pd.DatetimeIndex):
        return rows == due > 0
    filled = (panel.states == Cell.OBSERVED).any(axis=1)
    ends = (pd.DatetimeIndex([end]) for end in (span.first, span.last))
    return bool(is_covered(local(panel.frame.index[filled]), *ends)[0])


def _by_the_calendar(panel: Panel) -> bool:
    """Whether months, quarters and years are made of whole periods of the table."""
    return isinstance(panel.calendar, Months) or 0 < period_days(panel.calendar) <= 1


def _ending(panel: Panel, row: int, length: Length | None) -> Span:
    """The period of this length that holds the row or, for weeks and steps, that ends with it."""
    days = days_each(panel)
    if length and not (period_days(panel.calendar) if length == "year_to_date" else days):
        raise InputError("The table counts steps, and has no dates. Give the two spans as step numbers.")
    if length == "year_to_date":
        latest = _ending(panel, row, "month" if days <= 1 else None)
        return Span(latest.last.to_period("Y").start_time, latest.last)
    if length and _by_the_calendar(panel):
        period = local(panel.stamps(np.array([row])))[0].to_period(_CODES[length])
        return Span(period.start_time, period.end_time.floor("us"))
    count = max(1, round(_DAYS[length] / days)) if length else 1
    return span_of_rows(panel, row - count + 1, row)


def _latest_whole(panel: Panel, length: Length | None) -> tuple[Span | None, list[Note]]:
    """The table covers it and, if a step or two back will do, no series is still to report in it."""
    spans = [_ending(panel, len(panel.frame) - 1, length)]
    for _ in range(_MOST_STEPS_BACK):
        month = _ending(panel, spans[-1].positions(panel)[-1], "month") if length == "year_to_date" else None
        spans.append(_ending(panel, (month or spans[-1]).positions(panel)[0] - 1, length))
    whole = [span for span in spans if is_whole_span(span, panel) and _has_rows(span, panel)]
    if not whole:
        return None, []
    span = next((span for span in whole if not _late(span, panel).any()), whole[0])
    if span == spans[0] or length == "year_to_date":
        return span, []
    if span == whole[0]:
        text = f"The table covers only part of {span_name(spans[0], panel)}, so that is not compared."
    else:
        late = named(panel.frame.columns[_late(whole[0], panel)], most=3)
        text = (
            f"The figures for {span_name(whole[0], panel)} lack the latest from {late}, so are not compared."
        )
    return span, [Note(text, "latest_whole", Weight.CONTEXT)]


def _late(span: Span, panel: Panel) -> np.ndarray:
    """The series that have not yet reported to the end of the span, if together they matter."""
    last, values = span.rows(panel)[-1], panel.values
    counts = panel.members() & (panel.states[last] < Cell.UNOPENED) & is_labelled(panel)
    gaps = is_gap(panel.states)
    late = counts & gaps[last] & (last_step(np.where(gaps, np.nan, values)) < last)
    sizes = np.nan_to_num(average(np.abs(values))) * counts
    return late & (sizes[late].sum() > _LATE_SHARE * sizes.sum())


def _like(after: Span, panel: Panel, against: Against | None, yearly: bool = False) -> Span | None:
    """The same span a year earlier or, where history is too short for that, the one just before."""
    options = []
    if days_each(panel) and (yearly or against != "previous"):
        options.append(_year_before(after, panel))
    if not yearly and against != "year":
        options.append(_just_before(after, panel))
    fitting = (span for span in options if span.last < after.first and is_whole_span(span, panel))
    return next((span for span in fitting if _has_rows(span, panel)), None)


def _has_rows(span: Span, panel: Panel) -> bool:
    rows = span.rows(panel)
    return bool((~np.isnan(panel.recorded[rows]) & (panel.states[rows] != Cell.ZERO)).any())


def _months_in(span: Span, panel: Panel) -> pd.PeriodIndex | None:
    """The months that make up a span, if whole ones do."""
    if not _by_the_calendar(panel):
        return None
    months = pd.period_range(span.first, span.last, freq="M")
    whole = span == Span(months[0].start_time, months[-1].end_time.floor("us"))
    return months if whole else None


def _year_before(span: Span, panel: Panel) -> Span:
    if (months := _months_in(span, panel)) is not None:
        return Span((months[0] - 12).start_time, (months[-1] - 12).end_time.floor("us"))
    if days_each(panel) <= 1:
        # Fifty-two weeks keep the weekdays alike.
        return Span(span.first - pd.Timedelta(weeks=52), span.last - pd.Timedelta(weeks=52))
    return _rows_before(span, panel, round(_DAYS["year"] / days_each(panel)))


def _just_before(span: Span, panel: Panel) -> Span:
    if (months := _months_in(span, panel)) is not None:
        return Span((months[0] - len(months)).start_time, (months[0] - 1).end_time.floor("us"))
    return _rows_before(span, panel, len(span.positions(panel)))


def _rows_before(span: Span, panel: Panel, lag: int) -> Span:
    rows = span.positions(panel)
    if not len(rows):
        raise outside(span, panel)
    return span_of_rows(panel, rows[0] - lag, rows[-1] - lag)


def is_labelled(panel: Panel) -> np.ndarray:
    """A mask of the real series. Rows without a label count in the sums, but never open, close or are
    late."""
    return np.array([BLANK not in key for key in panel.keys])
