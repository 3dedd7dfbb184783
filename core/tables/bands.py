"""Cutting a column of numbers into named bands."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from ..words import amount

# The significant digits that a band's name may have. The last tells any two floats apart.
_DIGITS = range(12, 18)
_EXACT_WHOLES = 2**53


def round_edges(values: np.ndarray, count: int = 5) -> tuple[float, ...]:
    """Round numbers that cut the values into about `count` bands of like size."""
    values = values[np.isfinite(values)]
    if not len(values) or values.min() == values.max():
        return ()
    lowest = values.min()
    # Where many rows share the lowest value, such as zero, it is a band of its own.
    next_lowest = values[values > lowest].min()
    edges = np.unique(np.quantile(values, np.arange(1, count) / count, method="higher").clip(next_lowest))
    widths = np.diff([lowest, *edges])
    narrower_side = np.minimum(widths, [*widths[1:], np.inf])
    decimals = -np.floor(np.log10(narrower_side)).astype(int)
    rounded = (round(float(edge), int(places)) for edge, places in zip(edges, decimals, strict=True))
    return tuple(sorted({edge for edge in rounded if lowest < edge <= values.max()})) or (float(next_lowest),)


def edge_words(value: float, unit: str, digits: int) -> str:
    """One end of a range. Four digits go without a comma, since they may be a year."""
    text = amount(value, unit, digits)
    return text.replace(",", "") if abs(value) < 10_000 and not unit else text


def banded(values: np.ndarray, edges: Sequence[float], unit: str = "") -> pd.Categorical:
    """Each value's band, in order. A band starts at its edge, and stops short of the next."""
    edges = sorted(set(edges))
    known = values[np.isfinite(values)]
    whole = (known % 1 == 0).all() and all(edge % 1 == 0 and abs(edge) < _EXACT_WHOLES for edge in edges)
    ends = {*edges, *(edge - 1 for edge in edges[1:] if whole)}
    telling_apart = (n for n in _DIGITS if len({amount(end, unit, n) for end in ends}) == len(ends))
    digits = next(telling_apart, _DIGITS[-1])

    def say(value: float) -> str:
        return edge_words(value, unit, digits)

    def between(low: float, high: float) -> str:
        if not whole:
            return f"{say(low)} to under {say(high)}"
        return say(low) if high - low == 1 else f"{say(low)} to {say(high - 1)}"

    names = [
        f"under {say(edges[0])}",
        *(between(*pair) for pair in pairwise(edges)),
        f"{say(edges[-1])} or more",
    ]
    positions = np.where(np.isnan(values), -1, np.searchsorted(edges, values, side="right"))
    return pd.Categorical.from_codes(positions, names, ordered=True).remove_unused_categories()
