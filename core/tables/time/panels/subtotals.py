"""The levels between a panel's series and their total, such as regions."""

from collections.abc import Sequence
from itertools import combinations

from ....errors import InputError
from ....words import named
from .measures import has_total
from .panel import Panel, Subtotal

MOST_SUBTOTALS = 500
"""In one level. Each has its own band, which takes a moment."""
_MOST_KEYS = 4


def subtotals(panel: Panel, by: Sequence[str]) -> list[Subtotal]:
    """One for each combination of these keys' values."""
    if not by or set(by).difference(panel.key_names):
        raise InputError(
            f"There are no subtotals by {named(by)}. The series are told apart by {named(panel.key_names)}."
        )
    kept = [name in by for name in panel.key_names]
    patterns = (
        tuple(part if keep else None for part, keep in zip(key, kept, strict=True)) for key in panel.keys
    )
    return [Subtotal(keys) for keys in dict.fromkeys(patterns)]


def levels(panel: Panel) -> dict[tuple[str, ...], list[Subtotal]]:
    """Each set of keys that groups the series in a way of its own, the coarsest first."""
    names = panel.key_names[:_MOST_KEYS]
    if len(names) < 2 or not has_total(panel):
        return {}
    found: dict[tuple[str, ...], list[Subtotal]] = {}
    for by in (by for size in range(1, len(names) + 1) for by in combinations(names, size)):
        groups = subtotals(panel, by)
        # Region and shop together are the same as shop.
        is_new = all(len(groups) > len(each) for other, each in found.items() if set(other) < set(by))
        if is_new and 1 < len(groups) < len(panel.keys) and len(groups) <= MOST_SUBTOTALS:
            found[by] = groups
    return found
