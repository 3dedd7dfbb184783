"""How a single date, or time of day, may be spelled."""

import re
import unicodedata
from datetime import date
from typing import Literal

from .calendars import HOUR, MINUTE, SECOND

DateOrder = Literal["dmy", "mdy", "ymd"]

# English, German, French, Spanish, Italian, Portuguese and Dutch, without accents.
_MONTH_NAMES = (
    "january januar janner janvier enero gennaio janeiro januari",
    "february februar fevrier febrero febbraio fevereiro februari",
    "march marz maerz mrz mars marzo marco maart mrt",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august aout agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember decembre diciembre dicembre dezembro",
)
MONTHS = {
    name[:length]: month
    for month, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for length in (3, 4, 5, None)
    if name[:length] != "jui"
}
_FILLERS = re.compile(
    r"\b(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?|mo|di|mi|do|fr|sa|so|of|del?|at"
    r"|(?:mon|diens|donners|frei|sams|sonn)tag|mittwoch|(?:lun|mar|mercre|jeu|vendre|same)di|dimanche)\b\.?"
    r"|(?<=\d)(?:st|nd|rd|th|er)\b|\(?[月火水木金土日]曜日?\)?|\([月火水木金土日]\)"
)
_ERAS = {"令和": 2018, "平成": 1988, "昭和": 1925, "大正": 1911, "r": 2018, "h": 1988, "s": 1925}
_ERA = re.compile(r"(令和|平成|昭和|大正) ?(\d\d?|元)|([rhs])(\d\d?)(?=年|[./]\d\d?[./]\d)")
_QUARTER = "(?:q|qtr|quarter|quartal|t|k)"
_WEEK = "(?:w|wk|week|kw|cw)"
_YEAR, _GAP = r"(?P<y>\d{4})", "[-/ .,:]*"
_SHORT_YEAR = r"'?(?P<y>\d{4}|\d\d)"
_PERIODS = [
    re.compile(pattern)
    for pattern in (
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

Parts = tuple[int, int, int]
"""Year, month and day. A year below 100 lacks its century."""
Readings = dict[DateOrder | None, Parts]
"""What a text means in each order that makes sense of it. The key None says that no order is needed."""


def folded(text: str) -> str:
    """In lower case and ordinary width, without Latin accents."""
    return unicodedata.normalize(
        "NFC", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    ).lower()


def date_readings(text: str) -> Readings:
    if len(text) > 50:
        return {}
    text = _FILLERS.sub("", folded(text)).strip(" ,")
    if era := _ERA.match(text):
        name, count = era[1] or era[3], era[2] or era[4]
        text = f"{_ERAS[name] + (1 if count == '元' else int(count))}{text[era.end() :]}"
    return {order: parts for order, parts in _readings(text).items() if _exists(parts)}


def _readings(text: str) -> Readings:
    if match := _NUMERIC.fullmatch(text):
        first, _, middle, last = match.groups()
        a, b, c = int(first), int(middle), int(last)
        if len(first) == 4:
            return {None: (a, b, c)}
        readings: Readings = {"dmy": (c, b, a), "mdy": (c, a, b)} if len(last) > 1 else {}
        return readings | ({"ymd": (a, b, c)} if len(first) == 2 and len(last) < 4 else {})
    if match := _COMPACT.fullmatch(text):
        return {None: (int(match[1]), int(match[2]), int(match[3]))}
    for pattern in _PERIODS:
        if match := pattern.fullmatch(text):
            return _period({key: int(value) for key, value in match.groupdict().items() if value})
    words, numbers = re.findall(r"[^\W\d]+", text), re.findall(r"\d+", text)
    if len(words) != 1 or words[0] not in MONTHS or re.search(r"[^-\w/.,' ’]", text):
        return {}
    month = MONTHS[words[0]]
    match [len(number) for number in numbers]:
        case [4] | [2]:
            return {None: (int(numbers[0]), month, 1)}
        case [4, 1 | 2]:
            return {None: (int(numbers[0]), month, int(numbers[1]))}
        case [1 | 2, 4 | 2]:
            return {None: (int(numbers[1]), month, int(numbers[0]))}
    return {}


def _period(parts: dict[str, int]) -> Readings:
    year = parts["y"]
    if year >= 100 and not 1500 <= year <= 2200:
        return {}
    if "w" not in parts:
        return {None: (year, parts.get("m", 3 * parts.get("q", 1) - 2), parts.get("d", 1))}
    try:
        day = date.fromisocalendar(year, parts["w"], parts.get("d", 1))
    except ValueError:
        return {}
    return {None: (day.year, day.month, day.day)}


def _exists(parts: Parts) -> bool:
    year, month, day = parts
    try:
        return date(year + 2000 * (year < 100), month, day).year >= 1000
    except ValueError:
        return False


def time_of_day(text: str) -> tuple[int, int | None] | None:
    """Microseconds since midnight, and ahead of UTC if the text says so."""
    match = _TIME.fullmatch(text.lower()) if text else None
    if not match:
        return None if text else (0, None)
    hour, minute, second = int(match["h"]), int(match["m"] or 0), float((match["s"] or "0").replace(",", "."))
    if half := match["ap"] or match["half"]:
        hour = hour % 12 + 12 * (half in ("p", "午後"))
    time = hour * HOUR + minute * MINUTE + round(second * SECOND)
    offset = _OFFSETS[match["zone"]] * HOUR if match["zone"] else None
    if match["sign"]:
        offset = (int(match["oh"]) * HOUR + int(match["om"] or 0) * MINUTE) * (
            1 if match["sign"] == "+" else -1
        )
    return (
        (time, offset)
        if time <= 24 * HOUR and minute < 60 and second < 61 and abs(offset or 0) < 24 * HOUR
        else None
    )
