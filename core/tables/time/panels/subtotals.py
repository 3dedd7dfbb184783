"""The levels between a panel's series and their total, such as regions."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from ....errors import InputError
from ....stats.groups import first_rows
from ....words import named
from .panel import Panel, Subtotal
from .totals import has_whole

MOST_SUBTOTALS = 500
"""In one level. Each has its own band, which takes a moment."""
_MOST_KEYS = 4
_FIRST_ROWS = 200  # Enough to rule out most of a long list's columns.


def find_groupings(others: pd.DataFrame, series: np.ndarray) -> dict[str, tuple[str, ...]]:
    """The columns of labels that never change within a series. `series` is each row's, numbered from 0."""
    firsts = first_rows(series)
    found = {}
    for name, column in others.select_dtypes(exclude=["number", "bool", "datetime", "datetimetz"]).items():
        early = column.head(_FIRST_ROWS).factorize()[0]
        if (early != early[firsts[series[:_FIRST_ROWS]]]).any():
            continue
        codes, labels = column.factorize()
        if 1 < len(labels) < len(firsts) and codes.min() >= 0 and (codes == codes[firsts][series]).all():
            found[str(name)] = tuple(map(str, labels[codes[firsts]]))
    return found


def subtotals(panel: Panel, by: Sequence[str]) -> list[Subtotal]:
    """One for each combination of these keys' values."""
    tags = panel.tags
    if not by or set(by).difference(tags):
        raise InputError(
            f"There are no subtotals by {named(by)}. The series are told apart by {named(tags)}."
        )
    # A subtotal by keys alone does not mention the groupings.
    names = panel.key_names if set(by) <= set(panel.key_names) else tags
    columns = (tags[name] if name in by else [None] * len(panel.keys) for name in names)
    return [Subtotal(keys) for keys in dict.fromkeys(zip(*columns, strict=True))]


def levels(panel: Panel) -> dict[tuple[str, ...], list[Subtotal]]:
    """Each set of keys that groups the series in a way of its own, the coarsest first."""
    names = list(panel.tags)[:_MOST_KEYS]
    if len(names) < 2 or not has_whole(panel):
        return {}
    found: dict[tuple[str, ...], list[Subtotal]] = {}
    for by in (by for size in range(1, len(names) + 1) for by in combinations(names, size)):
        groups = subtotals(panel, by)
        # Region and shop together are the same as shop.
        is_new = all(len(groups) > len(each) for other, each in found.items() if set(other) < set(by))
        if is_new and 1 < len(groups) < len(panel.keys) and len(groups) <= MOST_SUBTOTALS:
            found[by] = groups
    return found
