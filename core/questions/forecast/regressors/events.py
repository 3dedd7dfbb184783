"""The user's own events, placed on a panel's periods."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ....errors import InputError
from ....notes import Note, Weight
from ....tables.time.panels.panel import Panel
from ....words import named, quoted
from ..settings import MAX_EVENTS, Event, Moment, require_at_most
from .spans import Spans, spans_of

Events = Iterable[Event | Mapping[str, Any]] | Mapping[str, Any] | Event | None
"""`Event`s, or their fields as dicts; or each name's date, or list of dates."""
_YEARLY = 360


@dataclass(frozen=True, eq=False)
class Occurrences:
    """All the events of one name."""

    name: str
    cover: np.ndarray
    """Past and future periods x (one or every series): the share of the period that it takes up."""
    percent: float | None
    is_one_off: bool
    """Whether it happened once, and is over."""

    @property
    def is_learnt(self) -> bool:
        """If not, its past periods are kept out of the pattern."""
        return self.percent is None and not self.is_one_off


def as_events(events: Events) -> tuple[Event, ...]:
    if isinstance(events, Event):
        return (events,)
    if isinstance(events, Mapping):
        lists = {name: each if pd.api.types.is_list_like(each) else [each] for name, each in events.items()}
        return tuple(Event(name, start) for name, starts in lists.items() for start in starts)
    rows = events.to_dict("records") if isinstance(events, pd.DataFrame) else events
    try:
        return tuple(each if isinstance(each, Event) else Event(**each) for each in rows or ())
    except TypeError:
        raise InputError(
            "Events are a list such as [Event(“Closed”, “2025-03-03”, “2025-03-09”)], or a dict from each "
            "name to its dates."
        ) from None


def place_events(events: Events, panel: Panel, index: pd.Index, spans: Spans | None) -> list[Occurrences]:
    """On `index`, which is the panel's periods and those forecast."""
    listed = as_events(events)
    require_at_most("events", len(listed), MAX_EVENTS)
    placed = []
    for same in _by_name(listed):
        covers = _covers(same, panel, index, spans)
        if not covers:
            raise InputError(
                f"{_outside(same[0], index, panel)}. Change its date, look further ahead or remove it."
            )
        cover = np.max(np.broadcast_arrays(*covers), axis=0)
        percent = next((event.percent for event in same if event.percent is not None), None)
        is_one_off = len(covers) == 1 and not cover[len(panel.frame) :].any()
        placed.append(Occurrences(same[0].name, cover, percent, is_one_off))
    return placed


def events_within(
    events: Sequence[Event], panel: Panel, horizon: int
) -> tuple[tuple[Event, ...], tuple[Note, ...]]:
    """The events that bear on a forecast so far ahead, and a note on each that does not."""
    index = panel.frame.index.append(panel.future(horizon))
    spans = spans_of(index)
    usable: list[Event] = []
    notes = []
    for same in _by_name(events):
        try:
            if _covers(same, panel, index, spans):
                usable += same
            else:
                notes.append(Note(f"{_outside(same[0], index, panel)}.", "event_outside", Weight.CONTEXT))
        except InputError as problem:
            notes.append(Note(str(problem), "event_outside", Weight.CAVEAT))
    return tuple(usable), tuple(notes)


def _by_name(events: Sequence[Event]) -> list[list[Event]]:
    names = dict.fromkeys(event.name for event in events)
    return [[event for event in events if event.name == name] for name in names]


def _covers(events: Sequence[Event], panel: Panel, index: pd.Index, spans: Spans | None) -> list[np.ndarray]:
    """One for each occurrence that falls on `index`."""
    subject = f"The event {quoted(events[0].name)}"
    covers = (
        _event_cover(start, end, index, spans, subject)[:, None] * series_mask(event.series, panel, subject)
        for event in events
        for start, end in _repeats(event, spans)
    )
    return [each for each in covers if each.any()]


def _outside(event: Event, index: pd.Index, panel: Panel) -> str:
    return (
        f"The event {quoted(event.name)} ({event.start}) lies outside the history and the forecast, "
        f"which run from {panel.extent(index)}"
    )


def _repeats(event: Event, spans: Spans | None) -> list[tuple[Any, Any]]:
    if not event.yearly or spans is None or not isinstance(event.start, str):
        return [(event.start, event.end)]
    first = pd.Timestamp(event.start).year
    shifts = [pd.DateOffset(years=year - first) for year in range(spans.years.start - 1, spans.years.stop)]

    def moved(moment: Any, shift: pd.DateOffset) -> str | None:
        return moment and str(pd.Timestamp(moment) + shift)[: len(moment)]

    return [(moved(event.start, shift), moved(event.end, shift)) for shift in shifts]


def cover_of(
    start: Moment | None, end: Moment | None, index: pd.Index, spans: Spans | None, subject: str
) -> np.ndarray:
    """Each period's share from `start` to `end`, both included. None leaves that side open."""
    given = [each for each in (start, end) if each is not None]
    if spans is None:
        if any(isinstance(each, str) for each in given):
            raise InputError(f"{subject} has a date, but the table has numbered steps. Give a step's number.")
        low, high = -np.inf if start is None else start, np.inf if end is None else end
        return np.asarray((index >= low) & (index <= high), np.float32)
    if spans.length < _YEARLY and not all(isinstance(each, str) for each in given):
        raise InputError(
            f"{subject} has {given[0]} for a date, but the table has dates. Write it as 2025-12-31."
        )
    # A year, a day and a second are each a period, which counts in full.
    first = spans.days[0] if start is None else pd.Period(str(start)).start_time
    last = spans.days[-1] if end is None else pd.Period(str(end)).end_time
    if spans.length < 1:
        stamps = index.tz_localize(None)
        return np.asarray((stamps + pd.Timedelta(days=spans.length) > first) & (stamps <= last), np.float32)
    inside = (spans.days >= first.normalize()) & (spans.days <= last)
    return (spans.counted(inside) / (spans.stop - spans.first).astype(int)).astype(np.float32)


def _event_cover(
    start: Moment, end: Moment | None, index: pd.Index, spans: Spans | None, subject: str
) -> np.ndarray:
    """Without an end, a week's or a month's own date stands for all of it."""
    if spans is not None and not spans.daily and end is None and isinstance(start, str):
        dated = index.tz_localize(None) == pd.Timestamp(start)
        if dated.any():
            return dated.astype(np.float32)
    return cover_of(start, start if end is None else end, index, spans, subject)


def series_mask(names: Sequence[Hashable], panel: Panel, subject: str) -> np.ndarray:
    """The series that have one of these labels or keys, such as a region. Without names, one True for all."""
    masks = {name: panel.named(name) for name in names}
    if unknown := [name for name, mask in masks.items() if not mask.any()]:
        raise InputError(
            f"{subject} names {named(unknown)}, but there is no such series. There are "
            f"{named(panel.frame.columns, most=8)}."
        )
    return np.logical_or.reduce([*masks.values()]) if masks else np.ones(1, bool)
