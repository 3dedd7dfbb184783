"""How a single date, year, month or time of day may be spelled."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from functools import cache
from typing import Literal, NamedTuple

from .calendars import HOUR, MINUTE, SECOND

DateOrder = Literal["dmy", "mdy", "ymd"]

_FILLERS = re.compile(
    r"\b(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?|mo|di|mi|do|fr|sa|so|of|del?|at"
    r"|(?:mon|diens|donners|frei|sams|sonn)tag|mittwoch|(?:lun|mar|mercre|jeu|vendre|same)di|dimanche)\b\.?"
    r"|(?<=\d)(?:st|nd|rd|th|er)\b|\(?[月火水木金土日]曜日?\)?|\([月火水木金土日]\)"
)
_ERAS = {"令和": 2018, "平成": 1988, "昭和": 1925, "大正": 1911, "r": 2018, "h": 1988, "s": 1925}
_ERA = re.compile(r"(令和|平成|昭和|大正) ?(\d\d?|元)|([rhs])(\d\d?)(?=年|[./]\d\d?[./]\d)")
_QUARTER = "(?:q|qtr|quarter|quartal|t|k)"
_WEEK = "(?:w|wk|week|kw|cw)"
_YEAR = r"(?P<y>\d{4})"
_GAP = "[-/ .,:]*"
_SHORT_YEAR = r"'?(?P<y>\d{4}|\d\d)"
# Accounting periods, which are months only if a year has twelve of them.
_NUMBERED = (rf"{_YEAR}{_GAP}p(?P<m>\d\d?)", rf"p(?P<m>\d\d?)[-/ .,]+{_YEAR}")
_PERIODS = [
    re.compile(pattern)
    for pattern in (
        *_NUMBERED,
        rf"{_YEAR}(?:年 ?(?:(?P<m>\d\d?)月 ?(?:(?P<d>\d\d?)日)?)?)",
        rf"{_YEAR}{_GAP}m(?P<m>\d\d?)",
        rf"{_YEAR}[-/](?P<m>\d\d?)",
        rf"(?P<m>\d\d?)[-/]{_YEAR}",
        rf"(?P<m>\d\d)[.]{_YEAR}",
        rf"{_YEAR}年?{_GAP}(?:{_QUARTER}|第) ?(?P<q>[1-4])(?:四半期)?",
        rf"{_YEAR}[-/ 年]+(?P<q>[1-4])q",
        rf"(?P<y>\d\d){_GAP}q(?P<q>[1-4])",
        rf"{_QUARTER} ?(?P<q>[1-4])[-/ .,]+{_YEAR}",
        rf"q(?P<q>[1-4])(?:[-/ ]+|(?=')|(?=\d{{4}})){_SHORT_YEAR}",
        rf"(?P<q>[1-4])[. ]*(?:q|qtr|quarter|quartal){_GAP}{_SHORT_YEAR}",
        rf"{_YEAR}{_GAP}[hs](?P<half>[12])",
        rf"[hs](?P<half>[12])[-/ ]+{_YEAR}",
        rf"{_YEAR}年?{_GAP}(?:{_WEEK}|第) ?(?P<w>\d\d?)週?(?:-(?P<d>[1-7]))?",
        rf"{_WEEK} ?(?P<w>\d\d?)[-/ .,]+{_YEAR}",
    )
]
_NUMERIC = re.compile(r"(\d{4}|\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d?)\.?")
_COMPACT = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)")
_OFFSETS = {
    "z": 0,
    "utc": 0,
    "gmt": 0,
    "cet": 1,
    "cest": 2,
    "jst": 9,
    "est": -5,
    "edt": -4,
    "pst": -8,
    "pdt": -7,
}
_TIME = re.compile(
    r"(?P<half>午前|午後)?(?P<h>\d\d?)(?:[:時h](?P<m>\d\d?)?分?(?::?(?P<s>\d\d?(?:[.,]\d+)?)秒?)?|(?= ?[ap]))"
    r" ?(?:(?P<ap>[ap])\.?m\.?|uhr)? ?"
    rf"(?P<zone>{'|'.join(_OFFSETS)})? ?(?:(?P<sign>[-+−])(?P<oh>\d\d?):?(?P<om>\d\d)?)?"
)

_LOCALES = ("en", "de", "de_AT", "fr", "es", "it", "pt", "nl")
# Common in German spreadsheets, and not in Babel's data.
_OTHER_SPELLINGS = {"maerz": 3, "mrz": 3}
_SHORT_LENGTHS = (3, 4, 5)


_SECOND_YEAR = r"(?: ?[-/–_] ?(?P<next>\d{4}|\d\d))?"
_LONG = re.compile(rf"(?P<prefix>\D*)(?P<year>(?:18|19|20)\d\d){_SECOND_YEAR}(?P<suffix>\D*)")
_SHORT = re.compile(rf"(?P<prefix>(?:fy|cy|ay|gj)[ ']*|(?=\d\d/))(?P<year>\d\d){_SECOND_YEAR}(?P<suffix>\D*)")
# As the World Bank and Statistics Netherlands write years: "2019 [YR2019]" and "2019JJ00".
_CODE = re.compile(r" ?\[\D*\d{4}\]$|(?<=\d)jj00$")
_YEAR_WORD = re.compile(r"\b(?:fy|cy|ay|sy|gj|wj|yr|year|jahr|annee|season)\b|年|년")
_CENTURY_ENDS = 50


class Parts(NamedTuple):
    year: int
    """Below 100 if it lacks its century."""
    month: int
    day: int
    months: int = 0
    """The length of the period that starts then: 3 for a quarter, and 0 for a day or a week."""


Readings = dict[DateOrder | None, Parts]
"""What a text means in each order that makes sense of it. The key None says that no order is needed."""


def date_readings(text: str) -> Readings:
    if len(text) > 50:
        return {}
    text = _FILLERS.sub("", folded(text)).strip(" ,")
    if era := _ERA.match(text):
        name = era[1] or era[3]
        count = era[2] or era[4]
        text = f"{_ERAS[name] + (1 if count == '元' else int(count))}{text[era.end() :]}"
    return {order: parts for order, parts in _readings(text).items() if _exists(parts)}


def _readings(text: str) -> Readings:
    if match := _NUMERIC.fullmatch(text):
        return _three_numbers(match[1], match[3], match[4])
    if match := _COMPACT.fullmatch(text):
        return {None: Parts(*map(int, match.groups()))}
    for pattern in _PERIODS:
        if match := pattern.fullmatch(text):
            parts = _period({key: int(value) for key, value in match.groupdict().items() if value})
            break
    else:
        parts = _with_month_name(text)
    return {None: parts} if parts else {}


def _three_numbers(first: str, middle: str, last: str) -> Readings:
    a, b, c = int(first), int(middle), int(last)
    if len(first) == 4:
        return {None: Parts(a, b, c)}
    readings: Readings = {}
    if len(last) > 1:
        readings |= {"dmy": Parts(c, b, a), "mdy": Parts(c, a, b)}
    if len(first) == 2 and len(last) < 4:
        readings["ymd"] = Parts(a, b, c)
    return readings


def _with_month_name(text: str) -> Parts | None:
    words = re.findall(r"[^\W\d]+", text)
    numbers = re.findall(r"\d+", text)
    if len(words) != 1 or re.search(r"[^-\w/.,' ’]", text) or not (month := month_of(words[0])):
        return None
    match [len(number) for number in numbers]:
        case [4] | [2]:
            return Parts(int(numbers[0]), month, 1, months=1)
        case [4, 1 | 2]:
            return Parts(int(numbers[0]), month, int(numbers[1]))
        case [1 | 2, 4 | 2]:
            return Parts(int(numbers[1]), month, int(numbers[0]))
    return None


def _period(found: dict[str, int]) -> Parts | None:
    year = found["y"]
    if year >= 100 and not 1500 <= year <= 2200:
        return None
    if "w" in found:
        try:
            day = date.fromisocalendar(year, found["w"], found.get("d", 1))
        except ValueError:
            return None
        return Parts(day.year, day.month, day.day)
    if "d" in found:
        return Parts(year, found["m"], found["d"])
    for key, months in (("m", 1), ("q", 3), ("half", 6)):
        if key in found:
            return Parts(year, (found[key] - 1) * months + 1, 1, months)
    return Parts(year, 1, 1, months=12)


def _exists(parts: Parts) -> bool:
    year = parts.year + 2000 if parts.year < 100 else parts.year
    try:
        return date(year, parts.month, parts.day).year >= 1000
    except ValueError:
        return False


def period_of(text: str) -> Parts | None:
    """The start and length of the year, quarter or month that a label names. A day has length 0."""
    readings = date_readings(f"{text}年" if re.fullmatch(r"\d{4}", text) else text)
    return next(iter(readings.values()), None)


def period_number(text: str) -> int | None:
    """13 for 2020-P13."""
    matches = (re.fullmatch(pattern, text.strip(), re.IGNORECASE) for pattern in _NUMBERED)
    return next((int(match["m"]) for match in matches if match), None)


def time_of_day(text: str) -> tuple[int, int | None] | None:
    """Microseconds since midnight, and ahead of UTC if the text says so."""
    match = _TIME.fullmatch(text.lower()) if text else None
    if not match:
        return None if text else (0, None)
    hour = int(match["h"])
    minute = int(match["m"] or 0)
    second = float((match["s"] or "0").replace(",", "."))
    if half := match["ap"] or match["half"]:
        hour = hour % 12 + (12 if half in ("p", "午後") else 0)
    time = hour * HOUR + minute * MINUTE + round(second * SECOND)
    offset = _OFFSETS[match["zone"]] * HOUR if match["zone"] else None
    if match["sign"]:
        size = int(match["oh"]) * HOUR + int(match["om"] or 0) * MINUTE
        offset = size if match["sign"] == "+" else -size
    possible = time <= 24 * HOUR and minute < 60 and second < 61 and abs(offset or 0) < 24 * HOUR
    return (time, offset) if possible else None


def folded(text: str) -> str:
    """In lower case and ordinary width, without Latin accents."""
    without_accents = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    return unicodedata.normalize("NFC", without_accents).lower()


def month_of(word: str) -> int | None:
    """1 for "January", "janv." or "ENE"."""
    return _months().get(folded(word).rstrip("."))


@cache
def _months() -> dict[str, int]:
    from babel.dates import get_month_names

    names = list(_OTHER_SPELLINGS.items())
    for locale in _LOCALES:
        for width in ("wide", "abbreviated"):
            names += [(name, month) for month, name in get_month_names(width, locale=locale).items()]
    meanings = defaultdict(set)
    for name, month in names:
        for length in (*_SHORT_LENGTHS, None):
            meanings[folded(name).rstrip(".")[:length]].add(month)
    # "jui" could be juin or juillet.
    return {word: months.pop() for word, months in meanings.items() if len(months) == 1}


class YearLabel(NamedTuple):
    year: int
    """The first of the two, if it spans two."""
    prefix: str
    suffix: str
    spans: bool
    plainly: bool
    """It can hardly be anything but a year, as "Room 2019" can."""


def year_label(text: str) -> YearLabel | None:
    text, codes = _CODE.subn("", folded(text).strip())
    match = _LONG.fullmatch(text) or _SHORT.fullmatch(text)
    if not match:
        return None
    year = int(match["year"])
    spans = match["next"] is not None
    if spans and int(match["next"]) % 100 != (year + 1) % 100:
        return None
    if year < 100:
        year += 2000 if year < _CENTURY_ENDS else 1900
    prefix = match["prefix"].strip(" _-.'")
    suffix = match["suffix"].strip(" _-.")
    plainly = bool(codes or _YEAR_WORD.search(f"{prefix} {suffix}") or (spans and not prefix))
    return YearLabel(year, prefix, suffix, spans, plainly)


def are_seasons(texts: Sequence[str]) -> bool:
    """Whether distinct texts are mostly spans of two years. Alone, 2008/09 could be September."""
    spans = sum(label.spans for label in map(year_label, texts) if label)
    return spans > 1 and 2 * spans > len(texts)
