"""A forecast's settings and limits, and what it can be told: holidays, drivers, events and scenarios."""

from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from ...errors import InputError
from ...settings import MAX_SEED, require_choice, require_range
from ...tables.time.holiday_calendars import place_code
from ...words import quoted

MAX_SERIES = 20_000
MAX_CELLS = 20_000_000
MAX_HORIZON = 2_000
MAX_FORECAST_CELLS = 2_000_000
MAX_WINDOWS = 30
MAX_RANK = 100
MAX_LAGS = 100
MAX_SEASONS = 3
MAX_PERIOD = 2_500
"""The longest season, and the longest lag."""
LEVELS = (0.5, 0.99)
PENALTIES = (1e-6, 1e6)

METHOD_NAMES = {
    "auto": "Automatic blend",
    "trmf": "Shared patterns (TRMF)",
    "autoregression": "Autoregression",
    "exponential_smoothing": "Exponential smoothing",
    "seasonal_naive": "Same as last season",
    "naive": "Same as last value",
    "deepglo": "DeepGLO (neural)",
    "lstnet": "LSTNet (neural)",
}

AUTO = "auto"
COMMON = "common"
"""The year's end and the moving feasts, without any country's holidays."""
MAX_DRIVERS = 12
MAX_EVENTS = 200
MAX_SCENARIOS = 5
HOW = ("percent", "add", "set")

Moment = str | int | float
"""A date, with or without a time of day, as ISO text. In a table without dates, a step's number."""


@dataclass(frozen=True)
class ForecastSettings:
    """The keyword arguments of `forecast`. None means: choose from the data."""

    horizon: int = 12
    method: str = "auto"
    level: float = 0.8
    seed: int = 0
    seasons: tuple[int, ...] | None = None
    """The lengths of the cycles, in steps. An empty tuple says that there are none."""
    rank: int | None = None
    lags: tuple[int, ...] | None = None
    lambda_f: float | None = None
    """TRMF's penalty on the loadings."""
    lambda_x: float | None = None
    """TRMF's penalty on patterns that stray from their autoregression."""
    lambda_w: float | None = None
    """TRMF's penalty on the lag weights."""

    def __post_init__(self) -> None:
        require_range("horizon", self.horizon, 1, MAX_HORIZON)
        require_choice("method", self.method, METHOD_NAMES)
        require_range("level", self.level, *LEVELS)
        require_range("seed", self.seed, 0, MAX_SEED)
        if self.seasons is not None:
            object.__setattr__(self, "seasons", _periods("seasons", self.seasons, 2, 0, MAX_SEASONS))
        if self.rank is not None:
            require_range("rank", self.rank, 1, MAX_RANK)
        if self.lags is not None:
            object.__setattr__(self, "lags", _periods("lags", self.lags, 1, 1, MAX_LAGS))
        for name in ("lambda_f", "lambda_x", "lambda_w"):
            if getattr(self, name) is not None:
                require_range(name, getattr(self, name), *PENALTIES)


@dataclass(frozen=True)
class ForecastView:
    """Which series the answer is about."""

    series: tuple[str | None, ...] | None = None
    """Its keys, such as a shop and a product. A key of None stands for any, which makes a subtotal.

    An empty tuple is the total, and None leaves it to Whycast.
    """


def _periods(name: str, values: Any, shortest: int, fewest: int, most: int) -> tuple[int, ...]:
    """Numbers of steps, sorted and without repeats."""
    if isinstance(values, str) or not hasattr(values, "__len__") or not fewest <= len(values) <= most:
        raise InputError(f"The setting {quoted(name)} must be a list of {fewest} to {most} whole numbers.")
    for value in values:
        require_range(name, value, shortest, MAX_PERIOD)
    return tuple(sorted({int(value) for value in values}))


@dataclass(frozen=True)
class Event:
    """Something that happened, or will. Events of one name are the same thing on several dates."""

    name: str
    start: Moment
    end: Moment | None = None
    """The last day, which counts. None is the same as `start`."""
    series: tuple[str, ...] = ()
    """The series that it touches. None named means all."""
    yearly: bool = False
    percent: float | None = None
    """Its effect, where the past cannot tell it: -100 for a closure."""

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or not self.name.strip():
            raise InputError(f"The event on {self.start} has no name. Give it one.")
        _settle_span(self, f"The event {quoted(self.name)}")
        if self.start is None:
            raise InputError(f"The event {quoted(self.name)} has no date. Give it one.")
        if self.percent is not None:
            require_range(f"percent of {self.name}", self.percent, -100.0, 10_000.0)


@dataclass(frozen=True)
class Change:
    """A driver's future made different. Changes of one `scenario` are made together."""

    scenario: str
    driver: str
    amount: float | str
    how: str = "percent"
    """Raise by `amount` "percent", "add" it, or "set" the driver to it."""
    start: Moment | None = None
    end: Moment | None = None
    series: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        require_choice("how", self.how, HOW)
        _settle_span(self, f"The scenario {quoted(self.scenario)}")
        if self.how != "set":
            require_range(f"amount of {self.scenario}", self.amount, -1e15, 1e15)

    @property
    def columns_used(self) -> tuple[str, ...]:
        return (self.driver,)


@dataclass(frozen=True)
class Planned:
    """One future value of a driver, typed in. It goes before the table's own."""

    driver: str
    time: Moment
    value: float | str
    series: str | None = None
    """None stands for every series."""


@dataclass(frozen=True)
class PlanSettings:
    holidays: str | None = AUTO
    """A country or country-region, "auto" for the one that best explains the history, "common", or None."""
    calendar: bool = True
    """Whether the time of year, the day of the month and the count of each weekday are tried."""
    drivers: tuple[str, ...] | None = None
    """Columns of the table. None stands for those that have values in future rows."""
    planned: tuple[Planned, ...] = ()
    events: tuple[Event, ...] = ()
    scenarios: tuple[Change, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "holidays", holidays_setting(self.holidays))
        for what, count, most in (
            ("drivers", len(self.drivers or ()), MAX_DRIVERS),
            ("events", len(self.events), MAX_EVENTS),
            ("scenarios", len({change.scenario for change in self.scenarios}), MAX_SCENARIOS),
        ):
            require_at_most(what, count, most)

    @property
    def columns_used(self) -> tuple[str, ...]:
        return self.drivers or ()

    def with_event(self, event: Event) -> "PlanSettings":
        return self if event in self.events else replace(self, events=(*self.events, event))


def require_at_most(what: str, count: int, most: int) -> None:
    if count > most:
        raise InputError(f"There are {count:,} {what}, and the limit is {most:,}. Remove some.")


def holidays_setting(holidays: object) -> str | None:
    """None, "auto", "common" or a place's code."""
    word = str(holidays).strip().lower()
    if not holidays or word == "none":
        return None
    return word if word in (AUTO, COMMON) else place_code(holidays)


def _settle_span(settings: Event | Change, subject: str) -> None:
    """Write the dates as ISO text and the series as a tuple, so that equal settings are equal."""
    start = _moment(settings.start, subject)
    end = _moment(settings.end, subject)
    if start is not None and end is not None:
        if isinstance(start, str) != isinstance(end, str):
            raise InputError(f"{subject} runs from {start} to {end}. Give two dates, or two step numbers.")
        # As text, a whole last day sorts before its own hours.
        if end < (start[: len(str(end))] if isinstance(start, str) else start):  # type: ignore[operator]
            raise InputError(f"{subject} ends ({end}) before it starts ({start}). Swap the two.")
    series = settings.series
    object.__setattr__(settings, "start", start)
    object.__setattr__(settings, "end", end)
    object.__setattr__(settings, "series", (series,) if isinstance(series, str) else tuple(series or ()))


def _moment(value: Any, subject: str) -> Moment | None:
    if value is None:
        return None
    if pd.api.types.is_number(value):
        return int(value) if float(value).is_integer() else float(value)
    try:
        stamp = pd.to_datetime(value, format="ISO8601")
        return as_moment(stamp.tz_localize(None))
    except (ValueError, TypeError, AttributeError):
        raise InputError(f"{subject} has {quoted(value)} for a date. Write it as 2025-12-31.") from None


def as_moment(stamp: pd.Timestamp) -> str:
    return stamp.strftime("%Y-%m-%d" if stamp == stamp.normalize() else "%Y-%m-%d %H:%M:%S")
