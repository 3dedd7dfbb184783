"""Years with something around them, such as 2008/09, FY19, 2019年度 or "Sales 2019"."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from .month_names import folded

_NEXT_YEAR = r"(?: ?[-/–_] ?(?P<next>\d{4}|\d\d))?"
_LONG = re.compile(rf"(?P<prefix>\D*)(?P<year>(?:18|19|20)\d\d){_NEXT_YEAR}(?P<suffix>\D*)")
_SHORT = re.compile(rf"(?P<prefix>(?:fy|cy|ay|gj)[ ']*|(?=\d\d/))(?P<year>\d\d){_NEXT_YEAR}(?P<suffix>\D*)")
# As the World Bank and Statistics Netherlands write years: "2019 [YR2019]" and "2019JJ00".
_CODE = re.compile(r" ?\[\D*\d{4}\]$|(?<=\d)jj00$")
_YEAR_WORD = re.compile(r"\b(?:fy|cy|ay|sy|gj|wj|yr|year|jahr|annee|season)\b|年|년")
_CENTURY_ENDS = 50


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
