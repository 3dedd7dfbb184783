"""What the user has told a forecast, checked and laid on the panel's periods and series."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ....errors import InputError
from ....notes import Note, Weight
from ....tables.lexicon import ends_with, mentions, name_words, pattern
from ....tables.measures import Quantity
from ....tables.schema import as_table
from ....tables.time.panels.panel import Cell, Panel
from ....tables.time.timeline import as_stamps
from ....tables.variables import Variable
from ....words import FRACTION, counted, named, quoted
from ..engine.running import Method
from ..settings import AUTO, COMMON, MAX_DRIVERS, holidays_setting, require_at_most
from .closures import CLOSED, closures
from .drivers import PlannedDriver, series_agree
from .events import Events, Occurrences, place_events
from .spans import spans_of

Drivers = Mapping[Hashable, pd.Series | pd.DataFrame] | None

NONE = "(none)"
"""The level of a blank, in a column that is filled in only when there is something to say."""
_BLANKS_MEAN_NONE = 0.2
_LEAST_COVER = 0.5


@dataclass(frozen=True, eq=False)
class Plan:
    index: pd.Index
    """The panel's periods, and then those forecast."""
    holidays: str | None = None
    calendar: bool = False
    drivers: tuple[PlannedDriver, ...] = ()
    events: tuple[Occurrences, ...] = ()
    notes: tuple[Note, ...] = ()
    reach: int = 1
    """How far ahead the effects are tried, whatever the horizon."""
    ceiling: np.ndarray | float = np.inf
    """The most that each series can be."""

    def plain(self) -> "Plan":
        """Without any effect."""
        return Plan(self.index, reach=self.reach, ceiling=self.ceiling)

    @property
    def place(self) -> str | None:
        """The country or region that was given."""
        return None if self.holidays in (AUTO, COMMON) else self.holidays

    @property
    def is_told(self) -> bool:
        """Whether the user gave anything, as against leaving Whycast to look for itself."""
        return bool(self.drivers or self.place or any(each.name != CLOSED for each in self.events))

    def for_method(self, method: Method) -> "Plan":
        """A baseline is a yardstick, so it stays as plain as its name unless it is told something."""
        return self.plain() if method.raw and not self.is_told else self

    def without_events(self, values: np.ndarray) -> np.ndarray:
        """The values, with gaps in the periods that are kept out of the pattern."""
        for event in self.events:
            if not event.is_learnt:
                values = np.where(event.cover[: len(values)] > 0, np.nan, values)
        return values


def read_plan(
    panel: Panel,
    horizon: int,
    drivers: Drivers = None,
    holidays: str | None = AUTO,
    calendar: bool = True,
    events: Events = None,
) -> Plan:
    index = panel.frame.index.append(panel.future(horizon))
    spans = spans_of(index)
    place = holidays_setting(holidays)
    if spans is None and place not in (None, AUTO, COMMON):
        raise InputError(
            f"The holidays of {quoted(place)} need dates, but the table has numbered steps. Choose a column "
            "of dates, or no holidays."
        )
    if drivers is not None and not isinstance(drivers, Mapping | pd.DataFrame):
        raise InputError("Drivers are a dict from each name to a Series, or to a DataFrame like the panel.")
    given = dict(drivers.items()) if drivers is not None else {}
    require_at_most("drivers", len(given), MAX_DRIVERS)
    read = tuple(_driver(str(name), table, panel, len(index)) for name, table in given.items())
    notes = tuple(note for driver in read if (note := _gap_note(driver, panel)))
    placed = place_events(events, panel, index, spans) + (closures(panel, spans, place) if place else [])
    return Plan(
        index, place, bool(calendar), read, tuple(placed), notes, panel.calendar.horizon, _ceiling(panel)
    )


def _ceiling(panel: Panel) -> np.ndarray:
    """A share that has always lain within its whole stays there."""
    values = np.nan_to_num(panel.values)
    volumes = np.full(values.shape, 0.5) if panel.volumes is None else panel.volumes
    # A count out of a count, such as rooms sold out of rooms.
    counted = (np.abs((np.stack([values * volumes, volumes]) + 0.5) % 1 - 0.5) < 1e-6).all(axis=(0, 1))
    highest = values.max(axis=0)
    whole = np.array(list(map(_whole, panel.measures, highest, counted)))
    return np.where((values < 0).any(axis=0) | (highest > whole), np.inf, whole)


def _whole(measure: Quantity, highest: float, counted: bool) -> float:
    name, unit = measure.name, measure.variable.unit
    if unit == FRACTION or (counted and measure.derived == "ratio" and unit != "%"):
        return 1.0
    if unit == "%" or pattern("percent").search(name_words(name)):
        return 100.0
    if not unit and ends_with(name, "share") and not mentions(name, "per"):
        return 1.0 if highest <= 1 else 100.0 if measure.averaged else np.inf
    return np.inf


def _driver(name: str, table: object, panel: Panel, count: int) -> PlannedDriver:
    subject = f"The driver {quoted(name)}"
    if not isinstance(table, pd.Series | pd.DataFrame):
        raise InputError(f"{subject} must be a Series, or a DataFrame with the panel's columns.")
    frame = table.to_frame() if isinstance(table, pd.Series) else _by_series(table, panel, subject)
    rows = _rows(frame.index, panel, subject)
    inside = (rows >= 0) & (rows < count)
    frame, rows = frame[inside], rows[inside]
    cells = frame.iloc[:, 0] if frame.shape[1] == 1 else pd.concat(dict(frame.items()), ignore_index=True)
    (variable,) = as_table(cells.to_frame(name if cells.name is None else cells.name)).schema.values()
    variable = replace(variable, name=name)
    require_driver_kind(variable)
    numbers = variable.numbers(cells).reshape(frame.shape[1], -1).T
    values = np.full((count, frame.shape[1]), np.nan)
    values[rows] = np.where(np.isfinite(numbers), numbers, np.nan)

    steps = len(panel.frame)
    observed = panel.states == Cell.OBSERVED
    listed = np.isin(np.arange(count), rows)[:, None]
    needed = observed if frame.shape[1] > 1 else observed.any(axis=1, keepdims=True)
    if np.isnan(values[:steps])[needed & listed[:steps]].mean() > _BLANKS_MEAN_NONE:
        variable, values = _with_blanks_as_none(variable, values, listed)
    if (covered := (~np.isnan(values[:steps]))[needed].mean()) < _LEAST_COVER:
        raise InputError(
            f"{subject} has values for only {covered:.0%} of the history, which runs from "
            f"{panel.extent(panel.frame.index)}. Fill it in, or leave it out."
        )
    ahead = values[steps:, panel.running] if values.shape[1] > 1 else values[steps:]
    if series_agree(values) and (np.isnan(ahead) == np.isnan(ahead[:, :1])).all():
        values = np.fmax.reduce(values, axis=1, keepdims=True)
    return PlannedDriver(variable, values)


def require_driver_kind(variable: Variable) -> None:
    if variable.kind in ("text", "date"):
        held = "dates" if variable.kind == "date" else "free text"
        raise InputError(
            f"The driver {quoted(variable.name)} holds {held}. "
            "A driver holds numbers, yes and no, or a few categories."
        )


def _by_series(table: pd.DataFrame, panel: Panel, subject: str) -> pd.DataFrame:
    names = panel.frame.columns
    if table.columns.has_duplicates:
        raise InputError(f"{subject} has two columns of one name. Give it one column for each series.")
    if len(lacking := names.difference(table.columns, sort=False)):
        raise InputError(
            f"{subject} has no column for {named(lacking, most=3)}; it has {named(table.columns, most=3)}. "
            "Give it the panel's columns, or make it one Series for all."
        )
    return table[names]


def stamps_like(index: pd.Index, panel: Panel, subject: str) -> pd.Index:
    """As dates in the panel's time zone, or as steps if that is what it has."""
    own = panel.frame.index
    dated = isinstance(own, pd.DatetimeIndex)
    try:
        stamps = as_stamps(index)
    except InputError:
        stamps = index[:0]
    if not len(stamps) or stamps.hasnans or isinstance(stamps, pd.DatetimeIndex) != dated:
        raise InputError(f"{subject} must have {'dates' if dated else 'step numbers'}, as the panel has.")
    if not dated or stamps.tz == own.tz:
        return stamps
    if stamps.tz and own.tz:
        return stamps.tz_convert(own.tz)
    return stamps.tz_localize(None).tz_localize(own.tz, np.ones(len(stamps), bool), "shift_forward")


def _rows(index: pd.Index, panel: Panel, subject: str) -> np.ndarray:
    """The panel's row for each of a driver's stamps, or -1 for one between its periods."""
    own = panel.frame.index
    stamps = stamps_like(index, panel, subject)
    rows = panel.rows(stamps)
    exact = stamps.isin(own) | (rows >= len(own))
    in_history = (rows >= 0) & (rows < len(own))
    finer = len(stamps) > 2 and _step(stamps) < 0.7 * _step(own)
    if finer or stamps.has_duplicates or 2 * exact[in_history].sum() <= in_history.sum():
        raise InputError(
            f"{subject} has other dates than the panel: {counted(len(stamps), 'row')} from "
            f"{panel.extent(stamps)}, against {counted(len(own), panel.unit)} from {panel.extent(own)}. "
            f"Give it one value for each {panel.unit}, dated alike."
        )
    # Of a Saturday and the Friday on which a calendar of working days puts it, Friday counts.
    on_calendar = stamps.isin(own.append(panel.future(max(1, min(rows.max() + 1 - len(own), 10_000)))))
    return np.where(on_calendar | ~np.isin(rows, rows[on_calendar]), rows, -1)


def _step(stamps: pd.Index) -> float:
    numbers = stamps.as_unit("us").asi8 if isinstance(stamps, pd.DatetimeIndex) else stamps.to_numpy(float)
    return float(np.median(np.diff(np.unique(numbers)))) if len(stamps) > 1 else np.inf


def _with_blanks_as_none(
    variable: Variable, values: np.ndarray, listed: np.ndarray
) -> tuple[Variable, np.ndarray]:
    """A column such as Promotion is often left blank when there is none."""
    blank = np.isnan(values) & listed
    known = np.unique(values[~np.isnan(values)])
    if variable.kind in ("category", "scale"):
        return replace(variable, levels=(NONE, *variable.levels)), np.where(blank, 0, values + 1)
    only_yes = len(known) == 1 and known[0] != 0
    return variable, np.where(blank, 0, values) if only_yes else values


def _gap_note(driver: PlannedDriver, panel: Panel) -> Note | None:
    lacking = (np.isnan(driver.values[: len(panel.frame)]) & (panel.states == Cell.OBSERVED)).any(axis=1)
    if not lacking.any():
        return None
    text = (
        f"{quoted(driver.name)} has no value in {counted(int(lacking.sum()), f'past {panel.unit}')}, "
        f"the first at {panel.when(panel.frame.index[lacking][0])}. Those were estimated from its other "
        "values."
    )
    return Note(text, "driver_gaps", Weight.CONTEXT if lacking.mean() > 0.1 else Weight.DETAIL, [driver.name])
