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
_CURRENCY_CODES = "USD|EUR|GBP|JPY|CHF|CAD|AUD|NZD|CNY|INR|SEK|NOK|DKK|PLN|CZK|HUF|BRL|MXN|ZAR"
# Shift JIS has the yen sign where ASCII has the backslash.
CURRENCY = (
    f"(?:US|AU|CA|NZ|HK|[ACRS])?[$]|[€£¥₹₩₽₺₪₫฿₱₴₦円元\\\\]|{_CURRENCY_CODES}|[kK]r[.]?|zł|Kč|S?Fr[.]|Rs[.]?"
)
_INVISIBLE = "[\u200b-\u200f\u202a-\u202e\u2060\ufeff]"
_MINUS = "[-−–—‒‐△▲]"
_EXPONENT = "(?:[eE][-+−]?[0-9]+)?"
_APOSTROPHES = "'’ʼ`"


def _digits(decimal: str, thousands: str) -> str:
    grouped = [f"[1-9][0-9]{{0,2}}(?:[{mark}][0-9]{{3}})+" for mark in (thousands, " ", _APOSTROPHES)]
    lakhs = ["[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}"] if thousands == "," else []
    whole = "|".join(["[0-9]+", *grouped, *lakhs])
    return f"(?:(?:{whole})(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+){_EXPONENT}"


def _dressed(digits: str) -> str:
    sign = f"(?:(?:{_MINUS}|[+]) ?)?"
    money = f"(?:(?:{CURRENCY}) ?)?"
    after = f"(?: ?(?:{CURRENCY}|%))?"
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
_ACCOUNTING_ZERO = f"^(?:(?:{CURRENCY}) ?-|- ?(?:{CURRENCY}))$"
# Footnote marks and statisticians' flags: 12*, 12¹, 12 (p), 12 [1], 60.7 b, 67.0 ep. Not k or m, which scale.
_MARK = (
    r" ?(?:[*†‡§]+|[¹²³⁰⁴-⁹ᵃ-ᶻʳ⁽⁾]+[)]?|[(](?:[a-jn-zEPR]{1,2}|[1-9])[)]|\[[0-9a-z ]{1,7}\])"
    r"| (?:[a-fnprsuz]{1,3}|[EPR]|[a-z1-9][)])"
)
_MARKED = f"([0-9%])(?:{_MARK})+$|([.,][0-9]+)[eprEPR]$"


def unmarked(cell: str) -> str:
    """Without footnote marks. This comes before `normal`, which would turn 12¹ into 121."""
    return re.sub(_MARKED, r"\1\2", cell)


def all_unmarked(texts: pa.Array) -> pa.Array:
    return pc.replace_substring_regex(texts, _MARKED, r"\1\2")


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
    texts = pc.if_else(matching(texts, _ACCOUNTING_ZERO), "0", texts)
    fits_point = matching(texts, _BY_MARK["."])
    fits_comma = matching(texts, _BY_MARK[","])
    valid = fits_point | fits_comma
    texts = texts.filter(valid)
    fits_point, fits_comma = fits_point[valid], fits_comma[valid]
    votes: dict[DecimalMark, int] = {".": int((~fits_comma).sum()), ",": int((~fits_point).sum())}
    usual = decimal or max(votes, key=votes.__getitem__)
    use_comma = fits_comma & (~fits_point | (usual == ","))

    priced = texts.filter(matching(texts, CURRENCY))
    currencies = pc.unique(pc.extract_regex(priced, f"(?P<symbol>{CURRENCY})").field(0)).to_pylist()
    if currencies:
        texts = pc.replace_substring_regex(texts, CURRENCY, "")
    percent = matching(texts, "%")
    brackets = matching(texts, "[(]")
    negative = brackets | matching(texts, f"^ ?{_MINUS}|{_MINUS}[ %]*$")
    digits = pc.replace_substring(pc.utf8_trim(texts, "+-−–—‒‐△▲()% "), "−", "-")
    plain = _ungrouped(digits, use_comma)

    values = np.full(len(valid), np.nan)
    values[valid] = _floats(plain, percent) * np.where(negative, -1, 1)
    ambiguous = np.zeros(len(valid), bool)
    ambiguous[valid] = fits_point & fits_comma & matching(digits, "[.,][0-9]")
    grouped = pc.any(pc.less(pc.binary_length(plain), pc.binary_length(digits))).as_py()
    return Numerals(
        values, votes, ambiguous, int(percent.sum()), bool(brackets.any()), bool(grouped), tuple(currencies)
    )


def _ungrouped(digits: pa.Array, decimal_comma: np.ndarray) -> pa.Array:
    """With a decimal point, and no thousands separators."""
    from_comma = pc.replace_substring(pc.replace_substring(digits, ".", ""), ",", ".")
    from_point = pc.replace_substring(digits, ",", "")
    pointed = pc.if_else(decimal_comma, from_comma, from_point)
    return pc.replace_substring_regex(pointed, f"[ {_APOSTROPHES}]", "")


def _floats(plain: pa.Array, percent: np.ndarray) -> np.ndarray:
    # Moving the point in the text gives 7.1% as the float nearest 0.071, which dividing by 100 does not.
    shifted = percent & ~matching(plain, "[eE]")
    numbers = pc.if_else(shifted, pc.binary_join_element_wise(plain, "e-2", ""), plain).cast(pa.float64())
    return numbers.to_numpy() / np.where(percent & ~shifted, 100, 1)


def matching(texts: pa.Array, pattern: str) -> np.ndarray:
    return pc.match_substring_regex(texts, pattern).to_numpy(zero_copy_only=False)
