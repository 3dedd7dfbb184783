"""The checks on an estimated effect."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from ...stats.checks import Check, status_of
from ...stats.intervals import Estimate

_ENOUGH_ROWS, _TOO_FEW_ROWS = 30, 5
_LITTLE_VARIATION, _NO_VARIATION = 0.1, 0.01
_UNBALANCED, _VERY_UNBALANCED = 0.1, 0.5
UNEVEN = 0.25
_SMALL_EFFECT, _HUGE_EFFECT = 0.1, 1.0  # In standard deviations of the outcome.
_ROUGH = 0.75  # A margin that is this share of the effect tells its direction, but hardly its size.


def check_overlap(share: float, *, weighted: bool, trimmed: bool) -> Check:
    """`share` is of the rows that have counterparts or, unless `weighted`, of the lever's variance left."""
    if weighted:
        return Check("overlap", status_of(caution=trimmed, failed=not share), share)
    return Check("overlap", status_of(caution=share < _LITTLE_VARIATION, failed=share < _NO_VARIATION), share)


def check_size(effective: float, groups: Iterable[str]) -> Check:
    """`effective` counts the rows, or the groups, that carry the answer."""
    status = status_of(caution=effective < _ENOUGH_ROWS, failed=effective < _TOO_FEW_ROWS)
    return Check("size", status, effective, tuple(groups))


def check_cases(outcomes: np.ndarray, weights: np.ndarray | float = 1.0) -> list[Check]:
    """For a yes/no outcome. Only a failure is worth telling: the width says the rest."""
    cases = min(np.sum(weights * outcomes), np.sum(weights * (1 - outcomes)))
    return [Check("cases", "failed", float(cases))] if cases < _TOO_FEW_ROWS else []


def check_balance(imbalance: pd.Series, *, weighted: bool, varies: bool) -> Check:
    """Partialling out may lean on some kinds of row, which matters if the effect `varies` between them."""
    largest = float(imbalance.iloc[0])
    if weighted:
        status = status_of(caution=largest > _UNBALANCED, failed=largest > _VERY_UNBALANCED)
    else:
        status = status_of(caution=varies and largest > UNEVEN)
    return Check("balance", status, largest, (imbalance.index[0],))


def check_width(change: Estimate, outcome_deviation: float) -> Check:
    """A narrow interval around zero is an answer. A wide one is not."""
    if change.clear:
        share = change.margin / abs(change.estimate)
        return Check("width", status_of(caution=share > _ROUGH), share)
    extent = max(-change.lower, change.upper) / outcome_deviation
    return Check("width", status_of(caution=extent > _SMALL_EFFECT, failed=extent > _HUGE_EFFECT), extent)
