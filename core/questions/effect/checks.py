"""How far an estimated effect can be relied on. The grade is that of the worst check."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from ...stats.intervals import Estimate
from .confounding import Sensitivity

Kind = Literal[
    "direction", "part", "overlap", "consequence", "cases", "size", "held", "balance", "width", "hidden"
]
Status = Literal["passed", "caution", "failed"]

_ENOUGH_ROWS, _TOO_FEW_ROWS = 30, 5
_LITTLE_VARIATION, _NO_VARIATION = 0.1, 0.01
_UNBALANCED, _VERY_UNBALANCED = 0.1, 0.5
UNEVEN = 0.25
_SMALL_EFFECT, _HUGE_EFFECT = 0.1, 1.0  # In standard deviations of the outcome.
_ROUGH = 0.75  # A margin that is this share of the effect tells its direction, but hardly its size.
_ROBUST = 0.1


@dataclass(frozen=True)
class EffectCheck:
    kind: Kind
    status: Status
    value: float = 0.0
    columns: tuple[str, ...] = ()


def grade_of(checks: Iterable[EffectCheck]) -> Literal["good", "fair", "poor"]:
    statuses = {check.status for check in checks}
    return "poor" if "failed" in statuses else "fair" if "caution" in statuses else "good"


def _status(*, caution: bool, failed: bool = False) -> Status:
    return "failed" if failed else "caution" if caution else "passed"


def check_overlap(share: float, *, weighted: bool, trimmed: bool) -> EffectCheck:
    """`share` is of the rows that have counterparts or, unless `weighted`, of the lever's variance left."""
    if weighted:
        return EffectCheck("overlap", _status(caution=trimmed, failed=not share), share)
    return EffectCheck(
        "overlap", _status(caution=share < _LITTLE_VARIATION, failed=share < _NO_VARIATION), share
    )


def check_size(effective: float, groups: Sequence[str]) -> EffectCheck:
    """`effective` counts the rows, or the groups, that carry the answer."""
    status = _status(caution=effective < _ENOUGH_ROWS, failed=effective < _TOO_FEW_ROWS)
    return EffectCheck("size", status, effective, tuple(groups))


def check_cases(outcomes: np.ndarray) -> list[EffectCheck]:
    """For a yes/no outcome. Only a failure is worth telling: the width says the rest."""
    cases = min(outcomes.sum(), (1 - outcomes).sum())
    return [EffectCheck("cases", "failed", float(cases))] if cases < _TOO_FEW_ROWS else []


def check_balance(imbalance: pd.Series, *, weighted: bool, varies: bool) -> EffectCheck:
    """Partialling out may lean on some kinds of row, which matters if the effect `varies` between them."""
    worst = float(imbalance.iloc[0])
    if weighted:
        status = _status(caution=worst > _UNBALANCED, failed=worst > _VERY_UNBALANCED)
    else:
        status = _status(caution=varies and worst > UNEVEN)
    return EffectCheck("balance", status, worst, (imbalance.index[0],))


def check_width(change: Estimate, outcome_deviation: float) -> EffectCheck:
    """A narrow interval around zero is an answer. A wide one is not."""
    if change.clear:
        share = change.margin / abs(change.estimate)
        return EffectCheck("width", _status(caution=share > _ROUGH), share)
    reach = max(-change.lower, change.upper) / outcome_deviation
    return EffectCheck("width", _status(caution=reach > _SMALL_EFFECT, failed=reach > _HUGE_EFFECT), reach)


def check_hidden(sensitivity: Sensitivity, held: Sequence[str]) -> EffectCheck:
    """An effect is fragile if a weak hidden cause would erase it, unless the known ones are weaker still."""
    outdoes_known = sensitivity.benchmark is not None and sensitivity.multiple >= 1
    fragile = sensitivity.robustness < _ROBUST and not outdoes_known
    return EffectCheck("hidden", _status(caution=fragile or not held), sensitivity.robustness)
