"""Longer formulas for the outcome: a weighted sum of several columns, or a product of their powers."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...stats.arrays import some_rows
from .identities import MOST_COLUMNS, rounding

_ROWS = 300
_ROWS_A_TERM = 4
# What a formula leaves unexplained is rounding, and at most this share of the outcome's standard deviation.
_LEFT_OVER = 0.02


@dataclass(frozen=True)
class _Term:
    column: str
    values: np.ndarray
    slack: np.ndarray
    """How far rounding may have moved each value."""


def formula_columns(numbers: pd.DataFrame, outcome: str) -> tuple[str, ...]:
    """The fewest columns from which the outcome can be worked out exactly, or none."""
    filled = [name for name in numbers if name != outcome and numbers[name].count() >= 0.9 * len(numbers)]
    rows = numbers[[outcome, *filled[:MOST_COLUMNS]]].dropna()
    rows = rows.iloc[some_rows(len(rows), _ROWS)]
    rows = rows.loc[:, rows.nunique() > 1]
    if outcome not in rows:
        return ()
    plain = [
        _Term(name, column.to_numpy(), np.full(len(rows), rounding(column.to_numpy())))
        for name, column in rows.items()
    ]
    target, *terms = plain
    found = _fewest(target, terms)
    if not found and target.values.min() > 0:
        found = _fewest(_logs(target)[0], [log for term in terms for log in _logs(term)])
    return tuple(dict.fromkeys(term.column for term in found))


def _logs(term: _Term) -> list[_Term]:
    """The log of a factor and, for a rate such as a discount or a margin, of what it leaves."""
    whole = 1 if term.values.max() < 1 else 100
    factors = [values for values in (term.values, whole - term.values) if values.min() > 0]
    return [_Term(term.column, np.log(values), term.slack / values) for values in factors]


def _fewest(target: _Term, terms: list[_Term]) -> list[_Term]:
    if len(target.values) < _ROWS_A_TERM * (len(terms) + 1) or not _is_exact(target, terms):
        return []
    for term in reversed(terms):
        if _is_exact(target, fewer := [other for other in terms if other is not term]):
            terms = fewer
    return terms


def _is_exact(target: _Term, terms: list[_Term]) -> bool:
    if not terms:
        return False
    values = np.column_stack([term.values for term in terms])
    # A term can be constant to a float: one less a rate of 1e-20, or the log of 1e15 and a little.
    spread = np.where(np.ptp(values, axis=0) > 0, values.std(axis=0), np.inf)
    design, centred = (values - values.mean(axis=0)) / spread, target.values - target.values.mean()
    weights = np.linalg.lstsq(design, centred, rcond=1e-9)[0]
    misses = centred - design @ weights
    slack = target.slack + np.column_stack([term.slack for term in terms]) @ np.abs(weights / spread)
    return bool(misses.std() < min(np.sqrt(np.mean(slack**2)), _LEFT_OVER * centred.std()))
