"""Rows that belong together: groups, stretches of time and folds. Each is an array of codes from 0 up."""

from typing import Any

import numpy as np
import pandas as pd
import scipy

_SWEEPS = 8


def group_codes(*keys: np.ndarray) -> np.ndarray:
    """A code for each combination of the keys, in their order. A gap is a value like any other."""
    table = pd.DataFrame(dict(enumerate(keys)))
    return table.groupby(list(table), dropna=False).ngroup().to_numpy()


def group_count(codes: np.ndarray) -> int:
    return int(codes.max()) + 1


def first_rows(codes: np.ndarray) -> np.ndarray:
    """The position at which each code first occurs, found without sorting the rows."""
    rows = np.flatnonzero(~pd.Series(codes).duplicated())
    return rows[np.argsort(codes[rows])]


def indicators(values: np.ndarray) -> np.ndarray:
    """A column for each value that occurs."""
    return (values[:, None] == np.unique(values)).astype(float)


def group_sums(values: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """The sum of the rows of `values` for each code."""
    if values.ndim == 1:
        return np.bincount(codes, values)
    members = np.ones(len(codes)), codes, np.arange(len(codes) + 1)
    return scipy.sparse.csc_array(members, (group_count(codes), len(codes))) @ values


def group_means(values: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """The mean of the rows of `values` for each code, and 0 for one that does not occur."""
    return (group_sums(values, codes).T / np.maximum(np.bincount(codes), 1)).T


def demeaned(values: np.ndarray, *factors: np.ndarray) -> np.ndarray:
    """What is left when every level of every factor has its own constant: the within transformation."""
    if not len(values):
        return values
    for codes in factors * (1 if len(factors) < 2 else _SWEEPS):  # Crossed ones need alternating projections.
        values = values - group_means(values, codes)[codes]
    return values


def anova(values: np.ndarray, codes: np.ndarray) -> tuple[Any, Any]:
    """For each column, the share of its variance that lies between the groups, and the F test's p-value."""
    between = np.count_nonzero(np.bincount(codes)) - 1
    spare = len(codes) - between - 1
    share = group_means(values, codes)[codes].var(axis=0) / np.maximum(values.var(axis=0), 1e-300)
    if not (between and spare):
        return share * 0, np.ones_like(share)
    return share, scipy.special.fdtrc(between, spare, share / between * spare / np.maximum(1 - share, 1e-15))


def quantile_bins(values: np.ndarray, count: int) -> np.ndarray:
    """Codes for about `count` equally filled stretches. Equal values stay together, and so do the gaps."""
    known = values[~np.isnan(values)]
    edges = np.quantile(known, np.arange(1, count) / count) if len(known) else []
    return np.unique(np.searchsorted([*edges, np.inf], values), return_inverse=True)[1]


def time_blocks(times: np.ndarray, fewest: int = 1) -> np.ndarray:
    """Runs of about n^(1/3) periods (Hall, Horowitz and Jing 1995), or shorter to make `fewest` runs."""
    order = np.unique(times, return_inverse=True)[1]
    periods = group_count(order)
    return order // max(min(round(periods ** (1 / 3)), periods // fewest), 1)


def grouped_folds(units: np.ndarray, count: int, stratify: np.ndarray | None = None) -> np.ndarray:
    """Whole units, dealt out at random. With `stratify`, each fold has its share of high and low ones."""
    random = np.random.default_rng(0)
    keys = [random.random(group_count(units))] + ([] if stratify is None else [group_means(stratify, units)])
    ranks = np.argsort(np.lexsort(keys))
    rounds = random.permuted(np.tile(np.arange(count), (len(ranks) // count + 1, 1)), axis=1)
    return np.unique(rounds.ravel()[ranks], return_inverse=True)[1][units]


def lagged_rows(periods: np.ndarray, group: np.ndarray, lag: int) -> np.ndarray:
    """For each row, the position of the only row `lag` periods before it in its group, or -1."""
    # Groups are laid end to end, far enough apart that no lag reaches from one into another.
    stride = np.nanmax(periods, initial=0) - np.nanmin(periods, initial=0) + lag + 1
    keys = group * stride + periods
    known = np.flatnonzero(~np.isnan(keys) & ~pd.Index(keys).duplicated(keep=False))
    return np.append(known, -1)[pd.Index(keys[known]).get_indexer(keys - lag)]


def values_at(values: np.ndarray, positions: np.ndarray) -> np.ndarray:
    """The values at the positions that `lagged_rows` gives, and NaN at -1."""
    return np.append(values, np.nan)[positions]
