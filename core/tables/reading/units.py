"""Units of measure, as they stand in a row of units, after a column's name or after a number."""

import re

from ..numerals import CURRENCY

_SCALE = r"(?:k|m|M|mn|bn|Mio\.?|Tsd\.?|'?000s?|thousands?|millions?|billions?|[千万]|百万)"
_MONEY = rf"(?:{_SCALE} ?)?(?:{CURRENCY})(?: ?{_SCALE})?"
_MEASURE = (
    r"(?:[kmµμnMGhcd]?(?:g|m|s|l|L|Pa|W|Wh|V|A|J|N|Hz|t|bar|mol)|°.?|deg ?[CF]?|[CFK%‰℃]|h|hrs?|min|sec"
    r"|[kMG]B|pcs|rpm|ppm|psi|mph|mpg|hp|kcal|lbs?|oz|ft|sq ?ft|ha|[Uu]nits?|count|percent|[千万]?[個人]"
    r"|(?:second|minute|hour|day|week|month|year|tonne|ton|litre|liter|mile|thousand|million)s?)[²³23]?"
)
_UNIT = re.compile(rf"(?:{_MONEY}|{_MEASURE})(?:/\w+)*")
_IN_A_UNITS_ROW = re.compile(rf"[(\[].*[)\]]|in .+|{_UNIT.pattern}|(?i:[ymd]{{2,4}}[-/.][ymd]{{2}}.*)")
_AFTER_A_NAME = re.compile(r"(?:[(\[（]([^(\[（]+)[)\]）]| (?:in )?([%€£$¥]|°[CF]|EUR|USD|GBP|CHF))$")
# After a name, these more often label a group or a plural: "Line (A)", "Staff (F)", "Item(s)".
_NOT_AFTER_A_NAME = re.compile(r"\((?:[ACFN]|count)\)$|\w\(s\)$")
_AFTER_A_NUMBER = re.compile(rf"[-+−]?[\d.,' ]*\d ?({_UNIT.pattern})")


def is_unit(cell: str) -> bool:
    """Whether a cell would be at home in a row of units."""
    return bool(_IN_A_UNITS_ROW.fullmatch(cell))


def unit_in_cell(cell: str) -> str:
    """ "kg" for "kg", "[kg]" or "in kg". Nothing for "(net)"."""
    text = cell.strip("()[] ").removeprefix("in ")
    if not _UNIT.fullmatch(text) or text == "count":
        return ""
    return "%" if text == "percent" else text


def unit_in_name(name: str) -> str:
    match = _AFTER_A_NAME.search(name)
    return unit_in_cell(match[1] or match[2]) if match and not _NOT_AFTER_A_NAME.search(name) else ""


def shared_unit(cells: set[str]) -> str:
    """The unit, if each of these is a number followed by the same one."""
    units = {match[1] if (match := _AFTER_A_NUMBER.fullmatch(cell)) else "" for cell in cells}
    return units.pop() if len(units) == 1 else ""
