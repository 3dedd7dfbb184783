"""A column of dates: the order of day and month, the century and the time zone, from all its values."""

import re
import zoneinfo
from dataclasses import dataclass
from datetime import timedelta, timezone, tzinfo
from itertools import pairwise
from typing import get_args

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..numerals import all_normal, normal
from .calendars import DAY, first_days, month_numbers
from .period_codes import Epoch, from_serials
from .spellings import DateOrder, Parts, Readings, are_seasons, date_readings, period_number, time_of_day

ORDER_WORDS: dict[DateOrder, str] = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}

_TIME_AT_END = r"(?:[ T,_]+|日)((?:午前|午後)?[0-9]{1,2}(?::[0-9]|時|h[0-9]| ?[AaPp][.]?[Mm]).*)$"
_SERIAL = re.compile(r"[2-6]\d{4}(?:\.\d+)?")
# Zones that share their offsets cannot be told apart, so the most populous are tried first.
_LIKELY_ZONES = (
    *("Europe/Berlin", "Europe/London", "Europe/Athens", "Australia/Sydney", "Pacific/Auckland"),
    *("America/New_York", "America/Chicago", "America/Denver", "America/Los_Angeles"),
)


@dataclass(frozen=True, eq=False)
class Dates:
    values: pd.DatetimeIndex
    """NaT where the text is not a date."""
    order: DateOrder | None = None
    """None if every text shows its own order."""
    rival: DateOrder | None = None
    """Another order that makes dates of as many texts."""
    regular: bool = False
    """The dates follow a calendar in this order, and not in the rival."""
    mixed: bool = False
    """Some texts make sense only in another order."""
    regular_otherwise: bool = False
    """The order was given, and the dates follow a calendar only in another."""
    remarks: tuple[str, ...] = ()
    """Each with {} for the column's name."""
    example: str | None = None
    """A text that is another date in the rival order."""


def is_date(cell: str) -> bool:
    if not re.search(r"\d|元", cell):
        return False
    day, *time = re.split(_TIME_AT_END, normal(cell))
    return bool(date_readings(_day(day))) and (not time or time_of_day(time[0]) is not None)


def _day(text: str) -> str:
    """The text before a time of day, with the 日 that the split took from a Japanese date."""
    return f"{text}日" if re.search(r"月 ?\d+$", text) else text


def read_dates(
    texts: pa.Array, order: DateOrder | None = None, forced: bool = False, epoch: Epoch = 1900
) -> Dates:
    """Distinct texts, in the order of their first appearance. Each day and time is parsed only once."""
    texts = all_normal(texts)
    days = pc.replace_substring_regex(texts, _TIME_AT_END, "")
    times = pc.replace_substring_regex(texts, f"^.*?{_TIME_AT_END}|^.*$", r"\1").dictionary_encode()
    days = days.dictionary_encode()
    spelled = [_day(text) for text in days.dictionary.to_pylist()]
    readings = [date_readings(text) for text in spelled]
    if not any(readings) or (not forced and _only_looks_dated(spelled)):
        return Dates(pd.DatetimeIndex(np.full(len(texts), "NaT", "datetime64[us]")))

    ordered = any(reading and None not in reading for reading in readings)
    options = {each: _assemble(readings, each) for each in (get_args(DateOrder) if ordered else (None,))}
    likeliest, rival, regular = _choose_order(options, dotted=all("." in text for text in spelled))
    regular_otherwise = regular and order not in (None, likeliest)
    if ordered and order:
        rival, regular = None, False
    else:
        order = likeliest
    chosen = options[order]
    example = spelled[(chosen.notna() & (chosen != options[rival])).argmax()] if rival else None
    remarks = []
    mixed = any(reading and order not in reading and None not in reading for reading in readings)
    if any(parts and parts.year < 100 for parts in (each.get(None) or each.get(order) for each in readings)):
        years = " to ".join(dict.fromkeys(str(end.year) for end in (chosen.min(), chosen.max())))
        remarks.append(f"Took the two-digit years in {{}} to mean {years}.")
    serials = np.array([float(text) if _SERIAL.fullmatch(text) else np.nan for text in spelled])
    if not np.isnan(serials).all():
        chosen = chosen.where(np.isnan(serials), from_serials(serials, epoch))
        remarks.append("Read the plain numbers among the dates in {} as Excel's day numbers.")

    clocks = [time_of_day(text) or (np.nan, None) for text in times.dictionary.to_pylist()]
    clock, offsets = np.array(clocks, float)[times.indices.to_numpy()].T
    values = chosen[days.indices.to_numpy()] + _micros(clock)
    if not np.isnan(offsets).all():
        values, remark = _zoned(values, offsets)
        remarks += remark
    if ordered and options["dmy"].equals(options["mdy"]) and order != "ymd":
        # 05/05/2024 proves nothing about the file's other dates.
        order = None
    return Dates(values, order, rival, regular, mixed, regular_otherwise, tuple(remarks), example)


def _micros(counts: np.ndarray) -> np.ndarray:
    return counts.astype("timedelta64[us]")


def _only_looks_dated(spelled: list[str]) -> bool:
    """Seasons such as 2010-11 and 2011-12, days without a year, or periods that may be 13 a year."""
    numbers = [number for number in map(period_number, spelled[:1000]) if number]
    if are_seasons(spelled[:200]) or max(numbers, default=12) != 12:
        return True
    short = [text for text in spelled if re.fullmatch(r"\D{3,}\d\d?|\d\d?\D{3,}", text)]
    months = [re.sub(r"\d", "", text) for text in short]
    same = sum(a == b for a, b in pairwise(months))
    days = all(int(re.sub(r"\D", "", text)) <= 31 for text in short)
    return days and 2 * len(short) > len(spelled) and 2 * same >= len(short) > 1


def _assemble(readings: list[Readings], order: DateOrder | None) -> pd.DatetimeIndex:
    absent = Parts(-1, 1, 1)
    year, month, day, _ = np.array([each.get(None) or each.get(order) or absent for each in readings]).T
    short = (year >= 0) & (year < 100)
    if short.any():
        # The years stay together, across a century's turn if need be, and end before 2050.
        seen = np.unique(year[short])
        last = seen[np.diff(seen, append=seen[0] + 100).argmax()]
        last_in_full = last + (2000 if last < 50 else 1900)
        year = np.where(short, last_in_full - (last - year) % 100, year)
    return (first_days(year, month) + _micros(DAY * (day - 1))).where(year >= 0)


def _evenness(dates: pd.DatetimeIndex) -> float:
    """The share of the gaps that are of the commonest length, in days or whole months."""
    dates = dates.dropna().unique().sort_values()
    if len(dates) < 3:
        return 0.0
    gaps = np.diff(month_numbers(dates) if dates.day.nunique() == 1 else dates.asi8)
    return float(np.unique(gaps, return_counts=True)[1].max() / len(gaps))


def _choose_order(
    options: dict[DateOrder | None, pd.DatetimeIndex], *, dotted: bool
) -> tuple[DateOrder | None, DateOrder | None, bool]:
    """The likeliest order, a rival that gives other dates, and whether only the first gives a calendar."""
    most = max(dates.notna().sum() for dates in options.values())
    possible = {order: dates.dropna() for order, dates in options.items() if dates.notna().sum() == most}
    if "ymd" in possible and len(possible) > 1 and most:
        # Any day is also a two-digit year, but read as years the days of a month scatter over decades.
        spans = {order: np.ptp(dates.asi8) for order, dates in possible.items()}
        if spans.pop("ymd") >= min(spans.values()):
            del possible["ymd"]

    def merit(order: DateOrder | None) -> tuple[bool, ...]:
        dates = possible[order]
        monthly = len(dates) > 1 and bool(dates.is_month_start.all() or dates.is_month_end.all())
        in_order = dates.is_monotonic_increasing or dates.is_monotonic_decreasing
        usual = order == "ymd" or (dotted and order == "dmy")
        return _evenness(dates) == 1, monthly, usual, in_order, _evenness(dates) > 0.6

    best, *others = sorted(possible, key=merit, reverse=True)
    rival = next((order for order in others if not possible[order].equals(possible[best])), None)
    regular = rival is not None and most > 3 and _evenness(possible[best]) == 1 > _evenness(possible[rival])
    return best, rival, regular


def _zoned(local: pd.DatetimeIndex, offsets: np.ndarray) -> tuple[pd.DatetimeIndex, list[str]]:
    """The instants, in a time zone that has these offsets at these times."""
    remarks = []
    if (np.isnan(offsets) & local.notna()).any():
        remarks.append("Some times in {} have no UTC offset, and were given that of the time before them.")
    offsets = pd.Series(offsets).ffill().bfill().to_numpy()
    instants = (local - _micros(offsets)).tz_localize("UTC")
    if np.ptp(offsets) == 0:
        return instants.tz_convert(timezone(timedelta(microseconds=offsets[0]))), remarks
    if zone := _zone_with(instants[local.notna()], local.dropna()):
        remarks.append(f"The UTC offsets in {{}} change as the clocks do in {zone}, so that zone is used.")
        return instants.tz_convert(zone), remarks
    return instants, [*remarks, "The UTC offsets in {} fit no single time zone, so its times are in UTC."]


def _zone_with(instants: pd.DatetimeIndex, local: pd.DatetimeIndex) -> tzinfo | None:
    for names in (lambda: _LIKELY_ZONES, lambda: sorted(zoneinfo.available_timezones())):
        for zone in map(zoneinfo.ZoneInfo, names()):
            first = instants[:1].tz_convert(zone).tz_localize(None)
            if first.equals(local[:1]) and instants.tz_convert(zone).tz_localize(None).equals(local):
                return zone
    return None
