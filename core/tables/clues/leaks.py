"""Values that give an outcome away, as a reason for leaving does, however few rows have them."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd
import scipy

from ...stats.arrays import some_rows
from ...words import quoted
from ..filters import labels
from ..schema import Table
from ..time.timeline import when
from ..variables import Variable
from .restatements import Restatement

_BEYOND_CHANCE = 1e-7
_BLANK = "is blank"
_STRAYS = 0.01
_PLACEHOLDER = 0.2
"""The share of the rows that one value must have, to stand for "none", as 0 or 9999-12-31 may."""
_MOST_LEVELS = 12
_MOST_ROWS = 200_000
_NEARLY_ALL = 0.9


def find_leaks(table: Table, outcome: str, names: Iterable[str]) -> list[Restatement]:
    frame, variable = table.frame.iloc[some_rows(len(table.frame), _MOST_ROWS)], table.schema[outcome]
    if variable.kind in ("text", "date") or len(variable.levels) > _MOST_LEVELS:
        return []
    target = variable.numbers(frame[outcome])
    frame, target = frame[np.isfinite(target)], target[np.isfinite(target)]
    if variable.levels:
        sides = {quoted(level): target == place for place, level in enumerate(variable.levels)}
    else:  # Such as a refund, which most rows lack.
        sides = {"not 0": target != 0} if np.sum(target == 0) > len(target) / 2 else {}
    sides = {level: side for level, side in sides.items() if 0 < side.sum() < len(side)}
    found = (_leak(frame[name], table.schema[name], outcome, sides) for name in names if sides)
    return [each for each in found if each]


def _leak(
    column: pd.Series, variable: Variable, outcome: str, sides: dict[str, np.ndarray]
) -> Restatement | None:
    """Sure, unless the value only goes with the usual outcome: an offer may really keep all who get it."""
    doubtful = None
    kinds = list(_kinds_of_rows(column, variable))
    for level, side in sorted(sides.items(), key=lambda each: each[1].sum()):
        for words, rows, of_blanks in kinds:
            count = int(rows.sum())
            hits, usual = int(np.count_nonzero(side & rows)), float(side.mean())
            # Beside an outcome that nearly all rows have, a few strays are no exception.
            if count - hits > _STRAYS * count * min(1, 2 * (1 - usual)) or not count:
                continue
            if (
                words == _BLANK and hits < _PLACEHOLDER * side.sum()
            ):  # A few gaps leave the other values usable.
                continue
            if scipy.special.bdtrc(hits - 1, count, usual) > _BEYOND_CHANCE:
                continue
            reason = f"{quoted(column.name)} {words} only where {quoted(outcome)} is {level}"
            if of_blanks or usual <= 0.5 or hits >= _NEARLY_ALL * side.sum():
                return Restatement((column.name,), reason, sure=True, leak=True)
            doubtful = doubtful or Restatement((column.name,), reason, sure=False)
    return doubtful


def _kinds_of_rows(column: pd.Series, variable: Variable) -> Iterator[tuple[str, np.ndarray, bool]]:
    """Words for some of the rows, a mask of them, and whether being blank is what marks them out.

    One end of a number or a scale may well go with one outcome, so only their placeholder is tried.
    """
    blank = column.isna().to_numpy()
    if blank.any():
        yield "is filled in", ~blank, True
        yield _BLANK, blank, True
    codes, values = column.factorize()
    if len(values) < 2:
        return
    counts = np.bincount(codes[~blank])
    unordered = variable.kind in ("yes_no", "category") and len(values) <= _MOST_LEVELS
    if unordered:
        for code in np.argsort(counts, kind="stable"):
            yield f"is {quoted(labels(pd.Series(values))[code])}", codes == code, False
    elif counts.max() >= _PLACEHOLDER * len(column):
        usual = values[counts.argmax()]
        usual = when(usual) if variable.kind == "date" else quoted(labels(pd.Series([usual]))[0])
        yield f"differs from {usual}", (codes != counts.argmax()) & ~blank, False
