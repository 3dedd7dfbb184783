"""Small pieces of plain English for errors, notes and sentences."""

import math
import re
import unicodedata
from collections.abc import Iterable

FRACTION = "fraction"
"""The unit of a column whose cells read "12%" and hold 0.12. With the unit "%", they hold 12."""
_PARTS_OF_A_DAY = ((24, "hours"), (24 * 60, "minutes"), (24 * 60 * 60, "seconds"))

_SMALL, _LARGE = 0.2, 100


def quoted(name: object) -> str:
    return f"“{name}”"


def unquoted(text: str) -> str:
    """For a label or a cell, where names need no quotes."""
    return text.replace("“", "").replace("”", "")


def shortened(name: object, longest: int) -> str:
    """Long names tend to differ at their ends, so the middle goes."""
    text, half = str(name), longest // 2
    return text if len(text) <= longest else f"{text[: longest - half - 1]}…{text[-half:]}"


def capitalised(text: str) -> str:
    """Only the first letter changes, so a name inside keeps its case."""
    return text[:1].upper() + text[1:]


def uncapitalised(text: str) -> str:
    return text[:1].lower() + text[1:]


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """`counted(1200, "row")` is "1,200 rows", and four of "3-minute period" are "12 minutes"."""
    if several := re.fullmatch(r"(\d+)-(\w+) period", noun):
        count, noun = count * int(several[1]), several[2]
        return counted(count // 60, "hour") if noun == "minute" and not count % 60 else counted(count, noun)
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(items: Iterable[object], *, most: int = 6, joiner: str = "and") -> str:
    """ "a, b and c", cut short after `most` items."""
    words = [str(item) for item in items]
    if len(words) > most:
        words = [*words[:most], f"{len(words) - most:,} more"]
    return f"{', '.join(words[:-1])} {joiner} {words[-1]}" if len(words) > 1 else "".join(words)


def named(names: Iterable[object], *, most: int = 6, joiner: str = "and") -> str:
    """A list of the user's own names, each in quotes."""
    return listed(map(quoted, names), most=most, joiner=joiner)


def number(value: float, digits: int = 3) -> str:
    """A number as one would say it: about `digits` significant digits, but every digit before the point."""
    if not math.isfinite(value):
        return "unknown"
    if value == 0:
        return "0"
    if not 1e-5 <= abs(value) < 1e15:
        text = f"{value:.{digits - 1}e}"
    else:
        decimals = max(0, decimals_for(value, digits))
        text = f"{value:,.{decimals}f}"
        text = text.rstrip("0").rstrip(".") if decimals else text
    return text.replace("-", "−")


def significant(value: float, digits: int) -> float:
    """Rounded to so many digits, even before the point."""
    return float(f"{value:.{digits}g}")


def decimals_for(size: float, digits: int = 3) -> int:
    """The decimals that show so many digits of `size`. Negative for tens, hundreds and so on."""
    return digits - 1 - math.floor(math.log10(abs(size)))


def percent(share: float, *, signed: bool = False) -> str:
    """0.123 is "12%", and 0.0123 is "1.2%"."""
    return amount(100 * share, "%", 2, signed=signed)


def is_money(unit: str) -> bool:
    return bool(unit) and unicodedata.category(unit[-1]) == "Sc"


def amount(value: float, unit: str = "", digits: int = 3, *, signed: bool = False) -> str:
    """A number with its unit: "−$1,200", "12.5%" or "3.2 kg". With `signed`, a rise has a plus."""
    if not math.isfinite(value):
        return "unknown"
    if unit == FRACTION:
        return amount(100 * value, "%", digits, signed=signed)
    if unit == "days" and 0 < abs(value) < 1:
        per_day, unit = next(
            (part for part in _PARTS_OF_A_DAY if abs(value) * part[0] >= 1), _PARTS_OF_A_DAY[-1]
        )
        value *= per_day
    sign = "−" if value < 0 else "+" if signed and value > 0 else ""
    size = number(abs(value), digits)
    if not is_money(unit):
        return f"{sign}{size}{unit}" if unit in ("", "%", "‰", "°", "円") else f"{sign}{size} {unit}"
    # Money is not written as $12.5.
    return f"{sign}{unit}{abs(value):,.2f}" if size[-2:-1] == "." else f"{sign}{unit}{size}"


def rounded_amount(value: float, width: float, unit: str = "", *, signed: bool = False) -> str:
    """An `amount` with only the digits that mean something, given the `width` of its interval."""
    if not 0 < width < math.inf or not value or not math.isfinite(value):
        return amount(value, unit, signed=signed)
    decimals = max(decimals_for(3 * width, 2), decimals_for(value, 2))
    return amount(round(float(value), min(decimals, decimals_for(3 * width, 3))), unit, 12, signed=signed)


def gain_words(estimate: float, lower: float, upper: float, unit: str = "") -> tuple[str, str]:
    """The size of a gain or a loss, and its interval, with no minus sign to be misread."""
    low, high = (rounded_amount(abs(each), upper - lower, unit) for each in (lower, upper))
    if lower < 0 < upper:
        ends = f"from a loss of {low} to a gain of {high}"
    else:
        ends = f"{low} to {high}" if lower >= 0 else f"{high} to {low}"
    return rounded_amount(abs(estimate), min(upper - lower, abs(estimate)), unit), ends


def difference(value: float, unit: str = "", digits: int = 3, *, signed: bool = False) -> str:
    """A gap between two amounts. That between two percentages is in points."""
    if unit == FRACTION:
        return difference(100 * value, "%", digits, signed=signed)
    return amount(value, "percentage points" if unit == "%" else unit, digits, signed=signed)


def exact_percent(level: float) -> str:
    """For what the user has set, such as a band's level: 0.975 is "97.5%"."""
    return f"{100 * level:g}%"


def chance_words(chance: float) -> str:
    """A chance is never rounded to a certainty."""
    return "over 99%" if 0.995 <= chance < 1 else "under 0.1%" if 0 < chance < 0.001 else percent(chance)


def unit_step(deviation: float) -> float:
    """The change to speak of: one unit, unless that is far too small or too large for the column."""
    return 1.0 if _SMALL <= deviation < _LARGE else 10.0 ** round(math.log10(deviation))
