"""Whether the arms are as alike, and as large, as a draw at random would make them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import chdtrc, stdtr

from ....runtime.parallel import spread
from ....runtime.progress import Progress, silent
from ....stats.groups import anova, group_codes, group_means, group_sums, indicators, quantile_bins
from ....tables.schema import Table
from ..values import MOST_LEVELS
from .trial import Trial

UNLIKELY = 0.001
"""Checks are made on every experiment, so they speak up only beyond this chance."""
_ROUND_SHARES = np.array([1, 2, 5, 10, 20, 25, 30, 100 / 3, 40, 50]) / 100
_NEAR = 0.01


def as_columns(table: Table, name: str, rows: np.ndarray) -> np.ndarray:
    """A number, with its gaps at the average, or the indicators of a category's commonest values."""
    values = table.numbers(name)[rows]
    if table.schema[name].kind != "category":
        known = values[~np.isnan(values)]
        return np.nan_to_num(values, nan=known.mean() if len(known) else 0.0)[:, None]
    codes = group_codes(values)
    return indicators(np.where(np.isin(codes, np.argsort(-np.bincount(codes))[:MOST_LEVELS]), codes, -1))[
        :, 1:
    ]


def unbalanced(
    table: Table, trial: Trial, names: Sequence[str], chance: float = UNLIKELY, progress: Progress = silent
) -> list[str]:
    """The columns in which the arms differ beyond this chance, over all that were tried. The plainest
    first."""
    units = group_codes(trial.units) if trial.unit else np.arange(len(trial.arms))
    arms = np.rint(group_means(trial.arms.astype(float), units)).astype(int)
    found = spread(
        _p_value,
        names,
        table.select(names),
        trial,
        units,
        arms,
        progress=progress,
        message="Comparing the arms",
    )
    p_values = {name: each * len(names) for name, each in zip(names, found, strict=True)}
    return sorted((name for name in names if p_values[name] < chance), key=p_values.__getitem__)


def _p_value(name: str, table: Table, trial: Trial, units: np.ndarray, arms: np.ndarray) -> float:
    columns = as_columns(table, name, trial.positions)
    if columns.shape[1] == 1 and not table.schema[name].levels:  # Arms can differ in shape, with one average.
        columns = np.column_stack([columns, indicators(quantile_bins(columns[:, 0], 5))])
    if trial.noise is None:
        tests = anova(group_means(columns, units), arms)[1]
    else:
        tests = np.array([_by_counts(replace(trial, values=each, noise=0 * each)) for each in columns.T])
    return float(tests.min(initial=1.0) * max(len(tests), 1))


def _by_counts(trial: Trial) -> float:
    means = trial.means()
    return differ_by_chance(means.values, np.diag(means.unseen))


def differ_by_chance(values: np.ndarray, variances: np.ndarray) -> float:
    """Cochran's test that independent estimates are all of one quantity."""
    weights = 1 / (variances + 1e-12 * variances.max() + 1e-100)
    return float(chdtrc(len(values) - 1, weights @ (values - np.average(values, weights=weights)) ** 2))


def split_of(trial: Trial) -> str:
    """ "even", "round" if it is such as 80 to 20 and so may be planned, or "odd"."""
    sizes = trial.sizes
    shares = sizes / sizes.sum()
    if _fits(trial, np.full(len(sizes), 1 / len(sizes))) > UNLIKELY:
        return "even"
    planned = _ROUND_SHARES[np.abs(shares[:, None] - _ROUND_SHARES).argmin(axis=1)]
    largest = shares > shares.max() - _NEAR
    planned[largest] = (1 - planned[~largest].sum()) / largest.sum()
    if np.ptp(planned) < _NEAR or planned.min() <= 0:
        return "odd"
    return "round" if _fits(trial, planned) > 0.05 or np.abs(shares - planned).max() < _NEAR / 2 else "odd"


def _fits(trial: Trial, planned: np.ndarray) -> float:
    """The p-value of the sizes. Daily totals are also held against how their shares vary from day to day."""
    sizes = trial.sizes
    expected = planned * sizes.sum()
    p_value = float(chdtrc(len(sizes) - 1, np.sum((sizes - expected) ** 2 / expected)))
    if trial.per and trial.noise is None:
        days = group_sums(indicators(trial.arms) * trial.weights[:, None], group_codes(trial.units))
        gaps = days - planned * days.sum(axis=1, keepdims=True)
        t = np.abs(gaps.mean(axis=0) / (gaps.std(axis=0, ddof=1) + 1e-12)).max() * len(days) ** 0.5
        p_value = max(p_value, 2 * float(stdtr(len(days) - 1, -t)))
    return p_value
