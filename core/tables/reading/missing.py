"""The many ways of writing that a value is missing."""

import re

import pyarrow as pa

from ...words import named
from .remarks import Remark

# In a column of text, only these mean missing: NA is also North America, and None a choice.
MISSING_ANYWHERE = r"#?n/a|nan|null|<na>|nat|\\n|#(?:div/0|value|ref|name|num|null|nv|wert|zahl|bezug)[!?]?"
MISSING = re.compile(
    rf"(?i)(?:{MISSING_ANYWHERE}|n\.? ?[ad]\.?|n/d|k\.? ?a\.?|none|nil|missing|unknown"
    r"|not available|no data|\(?blank\)?|: ?[a-z]{1,3}|\[[cuxz]\]"
    r"|x|[-–—−‐―－.…:?*#]+|欠測|欠損|不明|なし|)"
)
PROGRAMS_MISSING = pa.array(["NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None", "?", "-", "."])


def is_missing(cell: str) -> bool:
    return bool(MISSING.fullmatch(cell))


def missing_remarks(spellings: pa.Array) -> list[Remark]:
    words = sorted(filter(None, spellings.to_pylist()))
    return [Remark("missing", f"In {{}}, took {named(words)} to mean missing.")] if words else []
