"""A part of a large table, for a chart or a check that gains nothing from the rest."""

import numpy as np


def some_rows(count: int, most: int) -> np.ndarray:
    """The positions, in order, of at most `most` out of `count` rows: the same random choice each time."""
    return np.sort(np.random.default_rng(0).choice(count, min(count, most), replace=False))
