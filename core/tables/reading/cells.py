"""One column before and after it is given a type, and the cells that are missing or unreadable."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ...notes import Note, Weight
from ...words import counted, listed, named, quoted
from ..numerals import DecimalMark, matching
from ..time.period_codes import Epoch
from ..time.spellings import DateOrder

# In a column of text, only these mean missing: NA is also North America, and None a choice.
MISSING_ANYWHERE = r"#?n/a|nan|null|<na>|nat|\\n|#(?:div/0|value|ref|name|num|null|nv|wert|zahl|bezug)[!?]?"
MISSING = re.compile(
    rf"(?i)(?:{MISSING_ANYWHERE}|n\.? ?[ad]\.?|n/d|k\.? ?a\.?|none|nil|missing|unknown"
    r"|not available|no data|\(?blank\)?|: ?[a-z]{1,3}|\[[cuxz]\]"
    r"|x|[-–—−‐―－.…:?*#]+|欠測|欠損|不明|なし|)"
)
PROGRAMS_MISSING = pa.array(["NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None", "?", "-", "."])


# Nan is a name, and Null a word.
_NOT_MISSING = pa.array(["Nan", "Nat", "nat", "Null"])

_CODE = r"^(?:[A-Z]+-?[0-9]+|[0-9]+-?[A-Z]+)[0-9A-Z]*$"
_MOST_STRAY_WORDS = 3
_STRAY_SHARE = 0.1
_STRAY_CODE_SHARE = 0.02
_EXAMPLES = 5


@dataclass(frozen=True, eq=False)
class Cells:
    name: str
    text: pa.ChunkedArray
    stored: np.ndarray | None
    """The numbers that a workbook holds as numbers. NaN elsewhere."""
    name_rows: Callable[[np.ndarray], str]
    unit: str = ""
    """From the row of units, if the table has one."""
    settled: bool = False
    """Whycast itself typed and saved the column, so nothing is left to guess."""
    epoch: Epoch | None = None
    """Where day numbers count from, if the user or the workbook says."""


@dataclass(eq=False)
class Typed:
    values: np.ndarray | pd.api.extensions.ExtensionArray
    """A NumPy array if they are numbers."""
    remarks: list[Note] = field(default_factory=list)
    unit: str | None = None
    """What the cells show. None leaves the matter to the column's heading."""
    decimal: DecimalMark | None = None
    """The mark that the values prove."""
    order: DateOrder | None = None
    """The order in which the dates were read."""
    open_number: str | None = None
    """A value that the column leaves open, such as 1.234."""
    open_date: str | None = None
    """A date that could be read in the `rival` order too."""
    rival: DateOrder | None = None
    bare: bool = False
    """Beside the open values stand whole numbers without any mark."""
    currencies: pd.api.extensions.ExtensionArray | None = None
    """Each cell's, if they differ."""

    def remark(self, kind: str, text: str) -> "Typed":
        self.remarks.append(Note(text, kind))
        return self

    def doubt(self, kind: str, text: str) -> "Typed":
        self.remarks.append(Note(text, kind, Weight.CAVEAT))
        return self


def whole_if_possible(values: np.ndarray) -> np.ndarray:
    def whole(part: np.ndarray) -> bool:
        return bool(((part == np.rint(part)) & (np.abs(part) < 2**53)).all())

    return values.astype(np.int64) if whole(values[:200]) and whole(values) else values


def is_missing(cell: str) -> bool:
    return bool(MISSING.fullmatch(cell))


def missing_remarks(spellings: pa.Array) -> list[Note]:
    words = sorted(filter(None, spellings.to_pylist()))
    return [Note(f"In {{}}, took {named(words)} to mean missing.", "missing")] if words else []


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


class Distinct:
    def __init__(self, cells: Cells) -> None:
        coded = pc.utf8_trim_whitespace(cells.text).combine_chunks().dictionary_encode()
        self.cells = cells
        self.texts = coded.dictionary
        self.codes = coded.indices.fill_null(-1).to_numpy()
        """For each row, the position of its text, or -1 if it is blank."""
        self.counts = np.bincount(self.codes + 1, minlength=len(self.texts) + 1)[1:]
        self.missing = self.match(f"^{MISSING.pattern}$")

    def match(self, pattern: str) -> np.ndarray:
        return matching(self.texts, pattern)

    def first(self, which: np.ndarray) -> str:
        return self.texts[int(which.argmax())].as_py()

    def accept(self, typed: Typed, read: np.ndarray, noun: str, *, forced: bool) -> Typed:
        """`typed` with notes on the texts that were not `read` or, if those are too many, text."""
        stray = ~read & ~self.missing
        good = int(self.counts[read].sum())
        bad = int(self.counts[stray].sum())
        if bad and bad > self._most_strays(stray, good, bad) and not forced:
            text = text_column(self.cells)
            if good >= bad:
                text.doubt(
                    "kept_as_text",
                    f"Kept {{}} as text: it holds {counted(good, noun)}, but also {self._examples(stray)}. "
                    f"Set its type to {noun} to treat those as missing.",
                )
            return text
        if bad:
            typed.doubt(
                "strays",
                f"In {{}}, {counted(bad, 'value')} could not be read as a {noun} and became "
                f"missing: {self._examples(stray)}.",
            )
        typed.remarks += missing_remarks(self.texts.filter(self.missing))
        return typed

    def _most_strays(self, stray: np.ndarray, good: int, bad: int) -> float:
        """How many cells may be unreadable before the column is taken for text."""
        # The same few words, such as "closed", may be frequent.
        if stray.sum() <= _MOST_STRAY_WORDS and not self.match("[0-9]")[stray].any():
            return good - 1
        # Text like A12 suggests a column of codes.
        if self.match(_CODE)[stray].all():
            return _STRAY_CODE_SHARE * good
        in_a_short_column = min(3, (good + 1) // 3)
        return max(_STRAY_SHARE * (good + bad), in_a_short_column)

    def _examples(self, stray: np.ndarray) -> str:
        def example(code: int) -> str:
            rows = self.cells.name_rows(np.flatnonzero(self.codes == code))
            return f"{quoted(self.texts[code].as_py()[:40])} in {rows}"

        examples = listed(map(example, np.flatnonzero(stray)[:_EXAMPLES].tolist()))
        return f"{examples}, among others" if stray.sum() > _EXAMPLES else examples
