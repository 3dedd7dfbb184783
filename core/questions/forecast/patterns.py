"""A method's factors as patterns that a person can read: ordered, signed, and each with its share."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...stats.arrays import ratio
from ...stats.series import average, standardised
from .engine.running import Run

_LEAST_SHARE = 0.001


@dataclass(frozen=True, eq=False)
class Patterns:
    """Numbered from 1 by share. Each has variance 1, and rises when most of its followers do."""

    values: pd.DataFrame
    """Past and future periods x patterns."""
    loadings: pd.DataFrame
    """Series x patterns, in standard deviations of the series."""
    shares: pd.Series
    """The share of the variation that each pattern explains, with all series counting alike."""
    explained: pd.Series
    """The share of each series' variation that the patterns explain."""
    lag_weights: pd.DataFrame | None
    """Lags x patterns, if the patterns follow autoregressions."""
    centre: pd.Series
    scale: pd.Series

    def shared(self, series: Hashable) -> pd.Series:
        """The part of one series that the patterns account for, in its own units."""
        return self.centre[series] + self.scale[series] * (self.values @ self.loadings.loc[series])


def describe_patterns(done: Run, values: np.ndarray, times: pd.Index, names: pd.Index) -> Patterns | None:
    factors = done.factors
    past = done.past
    if factors is None:
        return None
    history = past.history(values)
    names = names[past.modelled]
    scale = standardised(history)[2]
    _, middle, size = standardised(factors.patterns[: len(history)])
    patterns = (factors.patterns - middle) / size
    loadings = factors.loadings * size / scale[:, None]
    centre = factors.centre + factors.loadings @ middle
    seen = ~np.isnan(history)
    y = np.where(seen, (history - centre) / scale, 0.0)
    fit = seen * (patterns[: len(history)] @ loadings.T)
    # |y|^2 - |y - fit|^2 = <fit, 2y - fit>, which splits exactly over the terms of the fit.
    shares = ((2 * y - fit).T @ patterns[: len(history)] * loadings).sum(axis=0) / seen.sum()
    order = np.argsort(-shares, kind="stable")[: max(1, (shares >= _LEAST_SHARE).sum())]
    signs = np.where((loadings[:, order] ** 3).sum(axis=0) < 0, -1, 1)
    numbers = pd.RangeIndex(1, len(order) + 1, name="pattern")
    unexplained = ratio(average((y - fit) ** 2), average(seen * 1.0))
    lags = pd.Index(factors.lags, name="lag")
    return Patterns(
        pd.DataFrame(patterns[:, order] * signs, times[past.start :], numbers),
        pd.DataFrame(loadings[:, order] * signs, names, numbers),
        pd.Series(shares[order].clip(0, 1), numbers),
        pd.Series((1 - unexplained).clip(0, 1), names),
        None if factors.weights is None else pd.DataFrame(factors.weights[order].T, lags, numbers),
        pd.Series(centre, names),
        pd.Series(scale, names),
    )
