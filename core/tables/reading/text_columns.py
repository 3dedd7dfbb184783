"""Columns that stay text, and columns of true and false."""

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from .cells import Cells, Typed
from .missing import MISSING_ANYWHERE, is_missing, missing_remarks

# Nan is a name, and Null a word.
_NOT_MISSING = pa.array(["Nan", "Nat", "nat", "Null"])


def text_column(cells: Cells, *, forced: bool = False) -> Typed:
    text = pc.utf8_trim_whitespace(cells.text)
    short = pc.unique(text.filter(pc.less(pc.binary_length(text), 8)))
    absent = short.filter(
        pc.match_substring_regex(short, "^$" if forced else f"(?i)^(?:{MISSING_ANYWHERE}|)$")
    )
    absent = absent.filter(pc.invert(pc.is_in(absent, _NOT_MISSING)))
    if len(absent):
        text = pc.if_else(pc.is_in(text, absent), None, text)
    if not pc.all(pc.string_is_ascii(text), min_count=0).as_py():
        # Names that look the same on screen must be the same name, or they would make separate groups.
        text = pc.replace_substring(pc.utf8_normalize(text, "NFC"), "\u00a0", " ")
    return Typed(pd.array(text, dtype="str"), missing_remarks(absent))


def truth_column(cells: Cells) -> Typed | None:
    text = pc.utf8_lower(pc.utf8_trim_whitespace(cells.text))
    if not all(cell in ("true", "false", None) or is_missing(cell) for cell in pc.unique(text).to_pylist()):
        return None
    values = pc.index_in(text, pa.array(["false", "true"])).cast(pa.int64()).to_numpy()
    return Typed(values).remark("truths", "Read true and false in {} as 1 and 0.")
