"""Numbers as people write them: with decimal commas, thousands separators, currency, percent and brackets."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

DecimalMark = Literal[".", ","]


# These patterns serve both Python's `re` and Arrow's RE2. They see text in Unicode's NFKC form, in which
# spaces of every width are one space, and full-width digits are ordinary ones.
_CURRENCY = (
    ""
    "(?:US|AU|CA|NZ|HK|[ACRS])?[$]|[€£¥₹₩₽₺₪₫฿₱₴₦円元\\\\]|USD|EUR|GBP|JPY|CHF|CAD|AUD|NZD|CNY|INR|SEK|NOK|DKK|PLN|CZK|HUF|BRL|MXN|ZAR|[kK]r[.]?|zł|Kč|S?Fr[.]|Rs[.]?"
)
_INVISIBLE = "[\u200b-\u200f\u202a-\u202e\u2060\ufeff]"
_MINUS = "[-−–—‒‐△▲]"
_EXPONENT = "(?:[eE][-+−]?[0-9]+)?"
_APOSTROPHES = "'’ʼ`"


def _digits(decimal: str, thousands: str) -> str:
    grouped = [f"[1-9][0-9]{{0,2}}(?:[{mark}][0-9]{{3}})+" for mark in (thousands, " ", _APOSTROPHES)]
    lakhs = ["[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}"] * (thousands == ",")
    whole = "|".join(["[0-9]+", *grouped, *lakhs])
    return f"(?:(?:{whole})(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+){_EXPONENT}"


def _dressed(digits: str) -> str:
    sign, money = f"(?:(?:{_MINUS}|[+]) ?)?", f"(?:(?:{_CURRENCY}) ?)?"
    after = f"(?: ?(?:{_CURRENCY}|%))?"
    forms = (
        f"{sign}{money}{digits}{after}",
        f"{money}{sign}{digits}",
        f"{money}{digits}(?:{_MINUS}{after}|{after}{_MINUS})",
        f"{money}[(] ?{money}{digits}{after} ?[)]{after}",
    )
    return f"^(?:{'|'.join(forms)})$"


_BY_MARK = {".": _dressed(_digits(".", ",")), ",": _dressed(_digits(",", "."))}
_ANY = re.compile("|".join(_BY_MARK.values()))
# Excel's accounting format shows zero as a currency and a dash.
_ACCOUNTING_ZERO = f"^(?:(?:{_CURRENCY}) ?-|- ?(?:{_CURRENCY}))$"


def normal(cell: str) -> str:
    return re.sub(_INVISIBLE, "", unicodedata.normalize("NFKC", cell))


def all_normal(texts: pa.Array) -> pa.Array:
    """As `normal`, for many texts."""
    return pc.replace_substring_regex(pc.utf8_normalize(texts, "NFKC"), _INVISIBLE, "")


def is_numeral(cell: str) -> bool:
    return bool(_ANY.match(re.sub("  +", " ", normal(cell))))


@dataclass(frozen=True, eq=False)
class Numerals:
    values: np.ndarray
    """NaN where the text is not a number."""
    votes: dict[DecimalMark, int]
    """How many texts make sense only with this decimal mark."""
    ambiguous: np.ndarray
    """Which texts, such as 1.234, mean one number with a decimal point and another with a decimal comma."""
    percents: int
    brackets: bool
    grouped: bool
    currencies: tuple[str, ...]


def read_numerals(texts: pa.Array, decimal: DecimalMark | None) -> Numerals:
    """A text that makes sense in only one way is read so. The rest follow `decimal`, or else the majority."""
    texts = pc.replace_substring_regex(all_normal(texts), "  +", " ")
    texts = pc.if_else(_has(texts, _ACCOUNTING_ZERO), "0", texts)
    point, comma = _has(texts, _BY_MARK["."]), _has(texts, _BY_MARK[","])
    valid = point | comma
    texts = texts.filter(valid)
    point, comma = point[valid], comma[valid]
    votes: dict[DecimalMark, int] = {".": int((point & ~comma).sum()), ",": int((comma & ~point).sum())}
    use_comma = comma & (~point | ((decimal or max(votes, key=votes.__getitem__)) == ","))

    priced = texts.filter(_has(texts, _CURRENCY))
    currencies = pc.unique(pc.extract_regex(priced, f"(?P<symbol>{_CURRENCY})").field(0)).to_pylist()
    if currencies:
        texts = pc.replace_substring_regex(texts, _CURRENCY, "")
    percent, brackets = _has(texts, "%"), _has(texts, "[(]")
    negative = brackets | _has(texts, f"^ ?{_MINUS}|{_MINUS}[ %]*$")
    bare = pc.replace_substring(pc.utf8_trim(texts, "+-−–—‒‐△▲()% "), "−", "-")
    ambiguous = np.zeros(len(valid), bool)
    ambiguous[valid] = point & comma & _has(bare, "[.,][0-9]")
    plain = pc.if_else(
        use_comma,
        pc.replace_substring(pc.replace_substring(bare, ".", ""), ",", "."),
        pc.replace_substring(bare, ",", ""),
    )
    plain = pc.replace_substring_regex(plain, f"[ {_APOSTROPHES}]", "")
    # Moving the point in the text gives 7.1% as the float nearest 0.071, which dividing by 100 does not.
    shifted = percent & ~_has(plain, "[eE]")
    numbers = pc.if_else(shifted, pc.binary_join_element_wise(plain, "e-2", ""), plain).cast(pa.float64())
    values = np.full(len(valid), np.nan)
    values[valid] = numbers.to_numpy() * np.where(negative, -1, 1) / np.where(percent & ~shifted, 100, 1)
    grouped = pc.any(pc.less(pc.binary_length(plain), pc.binary_length(bare))).as_py()
    return Numerals(
        values, votes, ambiguous, int(percent.sum()), bool(brackets.any()), bool(grouped), tuple(currencies)
    )


def _has(texts: pa.Array, pattern: str) -> np.ndarray:
    return pc.match_substring_regex(texts, pattern).to_numpy(zero_copy_only=False)
