"""Values that were read as written, but may not mean what they say."""

import numpy as np
import pandas as pd

from ...words import counted, named
from ..numerals import normal
from .cells import Typed

_CODES_FOR_MISSING = {sign * (10**digits - 1) for sign in (1, -1) for digits in range(2, 8)}


def examine(column: Typed, *, merge_spellings: bool) -> None:
    """Add the doubts to `column` or, if asked, give each of its categories one spelling."""
    if isinstance(column.values, np.ndarray):
        for text in _code_for_missing(column.values):
            column.doubt("missing_code", text)
    elif column.values.dtype.kind == "O" and (usual := _lookalikes(cells := pd.Series(column.values))):
        rare, common = next(iter(usual.items()))
        if merge_spellings:
            column.values = cells.map(usual).fillna(cells).astype(cells.dtype).array
            others = f", and merged {counted(len(usual) - 1, 'other spelling')}" if len(usual) > 1 else ""
            column.remark("spellings_merged", f"In {{}}, took {named([rare])} for {named([common])}{others}.")
        else:
            column.doubt(
                "lookalikes",
                f"In {{}}, {named([common, rare])} count as different. If they are the same, merge "
                "look-alike spellings.",
            )


def _lookalikes(text: pd.Series) -> dict[str, str]:
    """For each rarer spelling in a column of categories, the commonest."""
    head = text[:1000]
    if 2 * head.nunique() > len(head):
        return {}
    commonest: dict[str, str] = {}
    usual = {}
    for cell in text.value_counts().index[:5000]:
        key = " ".join(normal(cell).casefold().rstrip(".").split())
        if len(key) > 1 and commonest.setdefault(key, cell) != cell:
            usual[cell] = commonest[key]
    return usual


def _code_for_missing(values: np.ndarray) -> list[str]:
    """Surveys and loggers write 99 or -999 for a gap. Such a code lies far from every real value."""
    for end in (np.fmin.reduce(values), np.fmax.reduce(values)):
        if end not in _CODES_FOR_MISSING:
            continue
        rest = values[(values != end) & ~np.isnan(values)]
        if len(rest) >= 10 and np.abs(rest - end).min() > 3 * np.ptp(rest) > 0:
            rows = counted(int((values == end).sum()), "row")
            return [
                f"In {{}}, {end:.0f} ({rows}) lies far from every other value, and may be a code for "
                "missing. If it is, leave those rows out with a filter."
            ]
    return []
