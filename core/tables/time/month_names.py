"""The names of the months, in full and cut short, in the languages that Whycast reads."""

import re
import unicodedata
from collections import defaultdict
from functools import cache

_LOCALES = ("en", "de", "de_AT", "fr", "es", "it", "pt", "nl")
# Common in German spreadsheets, and not in Babel's data.
_OTHER_SPELLINGS = {"maerz": 3, "mrz": 3}
_SHORT_LENGTHS = (3, 4, 5)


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
