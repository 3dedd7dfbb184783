"""Public holidays by place, and the feasts that move through the year, from the `holidays` package."""

import re
import warnings
from collections import Counter
from collections.abc import Iterable
from datetime import date, timedelta
from difflib import get_close_matches
from functools import cache, lru_cache

import holidays
from babel import Locale
from dateutil.easter import EASTER_ORTHODOX, easter

from ...errors import InputError
from ...words import listed, quoted

Holidays = tuple[tuple[date, str], ...]

_QUALIFIER = re.compile(r" \((?:observed|estimated|observed, estimated|substituted from [^)]*)\)")
"""The package's marks. A day off in lieu of Christmas Day is like Christmas Day."""
_FEAST_SOURCES = {
    "Lunar New Year": ("SG", "Chinese New Year"),
    "Eid al-Fitr": ("SG", "Eid al-Fitr"),
    "Eid al-Adha": ("SG", "Eid al-Adha"),
    "Diwali": ("SG", "Diwali"),
}
"""A country that keeps each feast, and the package's name for it there."""
FEASTS = ("Easter", "Orthodox Easter", *_FEAST_SOURCES)


@cache
def countries() -> dict[str, str]:
    """Each country's English name by its code, in the order of the names."""
    english = Locale("en").territories
    names = {code: english.get(code, code) for _, code, *_ in holidays.registry.COUNTRIES.values()}
    return dict(sorted(names.items(), key=lambda item: item[1]))


@cache
def regions(country: str) -> dict[str, str]:
    """The names of a country's subdivisions, by their codes."""
    calendar = holidays.country_holidays(country)
    names = {code: name for name, code in reversed(calendar.subdivisions_aliases.items())}
    return {code: names.get(code, code) for code in calendar.subdivisions}


def place_code(place: object) -> str:
    """ "US-IL" for itself, "us-il" or "United States-Illinois". An unknown place is refused."""
    text = str(place).strip()
    if whole := _code(text, _country_spellings()):
        return whole
    given_country, _, given_region = text.partition("-")
    country = _code(given_country, _country_spellings())
    if country is None:
        near = get_close_matches(text, countries().values(), 1, cutoff=0.8)
        raise InputError(
            f"No holidays are known for {quoted(text)}. "
            + (f"Did you mean {quoted(near[0])}? " if near else "")
            + "Give a country's code, such as “DE”, or a country and its region, such as “US-IL”."
        )
    known = regions(country)
    region = _code(given_region, {spelling: code for code in known for spelling in (known[code], code)})
    if region is None:
        others = f", or one of {listed(known, most=60, joiner='or')} after it" if known else ""
        raise InputError(
            f"No holidays are known for {quoted(text)}: {countries()[country]} has no region "
            f"{quoted(given_region)}. Give {quoted(country)} alone{others}."
        )
    return f"{country}-{region}"


def _code(text: str, spellings: dict[str, str]) -> str | None:
    wanted = text.strip().casefold()
    return next((code for spelling, code in spellings.items() if spelling.casefold() == wanted), None)


@cache
def _country_spellings() -> dict[str, str]:
    entries = holidays.registry.COUNTRIES.values()
    return {spelling: each[1] for each in entries for spelling in (*each, countries()[each[1]])}


def place_name(place: str) -> str:
    """ "Illinois, United States" for "US-IL"."""
    country, _, region = place.partition("-")
    return f"{regions(country)[region]}, {countries()[country]}" if region else countries()[country]


def _calendar(place: str, years: Iterable[int] = ()) -> holidays.HolidayBase:
    country, _, region = place.partition("-")
    # It warns of years for which it lacks a lunar calendar, and gives the holidays that it does know.
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        return holidays.country_holidays(country, subdiv=region or None, years=years, language="en_US")


def weekend(place: str | None) -> tuple[int, ...]:
    """The days of rest, with Monday as 0."""
    return tuple(sorted(_calendar(place).weekend)) if place else (5, 6)


@lru_cache(64)
def days_off(place: str | None, years: range) -> tuple[list[date], list[date]]:
    """The days of each year's own weekend; and those of them that are worked, to make up for a holiday."""
    calendar = _calendar(place or "US", years)
    days = map(
        date.fromordinal, range(date(years.start, 1, 1).toordinal(), date(years.stop, 1, 1).toordinal())
    )
    return [day for day in days if calendar.is_weekend(day)], sorted(calendar.weekend_workdays)


@cache
def left_to_regions(country: str) -> tuple[str, ...]:
    """The holidays that most regions keep and the country's own list lacks, if there are several."""
    years = range(2024, 2025)
    own, local = dict(public_holidays(country, years)), regions(country)
    kept = [dict(public_holidays(f"{country}-{region}", years)) for region in local]
    counts = Counter(day for each in kept for day in each if day not in own)
    main = [day for day, count in sorted(counts.items()) if 2 * count > len(local)]
    names = tuple(Counter(each[day] for each in kept if day in each).most_common(1)[0][0] for day in main)
    return names if len(names) > 1 else ()


@lru_cache(2048)
def public_holidays(place: str, years: range) -> Holidays:
    """Each holiday's date and English name, in order. A date may have two."""
    calendar = _calendar(place, years)
    return tuple(
        (day, _QUALIFIER.sub("", name)) for day in sorted(calendar) for name in calendar.get_list(day)
    )


def feast_days(feast: str, years: range) -> list[date]:
    """The first day of each of a feast's occurrences."""
    if feast == "Easter":
        return [easter(year) for year in years]
    if feast == "Orthodox Easter":
        return [easter(year, EASTER_ORTHODOX) for year in years]
    place, wanted = _FEAST_SOURCES[feast]
    days = [day for day, name in public_holidays(place, years) if name == wanted]
    return [day for day, last in zip(days, [date.min, *days], strict=False) if (day - last).days > 7]


def ramadan_days(years: range) -> list[date]:
    """From its first day, which is a public holiday in the Maldives, to the eve of Eid al-Fitr."""
    around = range(years.start - 1, years.stop)
    eids = set(feast_days("Eid al-Fitr", around))
    firsts = [day for day, name in public_holidays("MV", around) if name.startswith("First Day of Ramadan")]
    days = [first + timedelta(offset) for first in firsts for offset in range(30)]
    return [day for day in days if day not in eids]
