"""A column as its distinct texts, so that each is read once, and the rule for those that cannot be read."""

import numpy as np
import pyarrow.compute as pc

from ...words import counted, listed, quoted
from ..numerals import matching
from .cells import Cells, Typed
from .missing import MISSING, missing_remarks
from .text_columns import text_column

_CODE = r"^(?:[A-Z]+-?[0-9]+|[0-9]+-?[A-Z]+)[0-9A-Z]*$"
_MOST_STRAY_WORDS = 3
_STRAY_SHARE = 0.1
_STRAY_CODE_SHARE = 0.02
_EXAMPLES = 5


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
