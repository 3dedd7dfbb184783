"""The user's own events, placed on a panel's periods."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ...errors import InputError
from ...notes import Note, Weight
from ...tables.time.panels.panel import Panel
from ...tables.time.timeline import when
from ...words import named, quoted
from .settings import MAX_EVENTS, Event, Moment, require_at_most
from .spans import Spans, spans_of

Events = Iterable[Event | Mapping[str, Any]] | Mapping[str, Any] | Event | None
"""`Event`s, or their fields as dicts; or each name's date, or list of dates."""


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
    for name in dict.fromkeys(event.name for event in listed):
        same = [event for event in listed if event.name == name]
        covers = _covers(same, panel, index, spans)
        if not covers:
            raise InputError(f"{_outside(same[0], index)}. Change its date, look further ahead or remove it.")
        cover = np.max(np.broadcast_arrays(*covers), axis=0)
        percent = next((event.percent for event in same if event.percent is not None), None)
        is_one_off = len(covers) == 1 and not cover[len(panel.frame) :].any()
        placed.append(Occurrences(name, cover, percent, is_one_off))
    return placed


def events_within(
    events: Sequence[Event], panel: Panel, horizon: int
) -> tuple[tuple[Event, ...], tuple[Note, ...]]:
    """The events that bear on a forecast so far ahead, and a note on each that does not."""
    index = panel.frame.index.append(panel.future(horizon))
    spans = spans_of(index)
    inside = {event.name for event in events if _covers([event], panel, index, spans)}
    outside = {event.name: event for event in events if event.name not in inside}
    notes = (
        Note(f"{_outside(event, index)}.", "event_outside", Weight.CONTEXT) for event in outside.values()
    )
    return tuple(event for event in events if event.name in inside), tuple(notes)


def _covers(events: Sequence[Event], panel: Panel, index: pd.Index, spans: Spans | None) -> list[np.ndarray]:
    """One for each occurrence that falls on `index`."""
    subject = f"The event {quoted(events[0].name)}"
    covers = (
        cover_of(start, end, index, spans, subject)[:, None] * series_mask(event.series, panel, subject)
        for event in events
        for start, end in _repeats(event, spans)
    )
    return [each for each in covers if each.any()]


def _outside(event: Event, index: pd.Index) -> str:
    return (
        f"The event {quoted(event.name)} ({event.start}) lies outside the history and the forecast, "
        f"which run from {when(index[0])} to {when(index[-1])}"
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
    start: Moment, end: Moment | None, index: pd.Index, spans: Spans | None, subject: str
) -> np.ndarray:
    """Each period's share from `start` to `end`, both included. A period's own stamp means all of it."""
    last = start if end is None else end
    if spans is None:
        if isinstance(start, str):
            raise InputError(f"{subject} has a date, but the table has numbered steps. Give a step's number.")
        return np.asarray((index >= start) & (index <= last), np.float32)
    if not isinstance(start, str):
        if spans.length < 360:
            raise InputError(
                f"{subject} starts at {start}, but the table has dates. Write one as 2025-12-31."
            )
        start, last = f"{start:.0f}-01-01", f"{last:.0f}-12-31"
    stamps = index.tz_localize(None)
    first = pd.Timestamp(start)
    if spans.length < 1:
        step = pd.Timedelta(days=spans.length)
        return np.asarray((stamps + step > first) & (stamps <= pd.Period(last).end_time), np.float32)
    if end is None and first in stamps:
        return np.asarray(stamps == first, np.float32)
    inside = (spans.days >= first.normalize()) & (spans.days <= pd.Timestamp(last))
    return (spans.counted(inside) / (spans.stop - spans.first).astype(int)).astype(np.float32)


def series_mask(names: Sequence[str], panel: Panel, subject: str) -> np.ndarray:
    """The series that have one of these labels or keys, such as a region. Without names, one True for all."""
    if not names:
        return np.ones(1, bool)
    wanted = set(map(str, names))
    known = [{str(label), *key} for label, key in zip(panel.frame.columns, panel.keys, strict=True)]
    if unknown := sorted(wanted.difference(*known)):
        raise InputError(
            f"{subject} names {named(unknown)}, but there is no such series. There are "
            f"{named(panel.frame.columns, most=4)}."
        )
    return np.array([not wanted.isdisjoint(each) for each in known])
