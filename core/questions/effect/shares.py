"""An effect that is a share of the outcome, as that of a price on sales: Y = exp(f(D)) U.

The average at a value d of the lever is then exp(f(d)) times the average of Y exp(-f(D)) (Duan 1983).
"""

from dataclasses import dataclass, replace

import numpy as np

from ...methods.doubly_robust.partialling import partialled_response
from ...methods.doubly_robust.response import Response
from ...methods.doubly_robust.study import Study
from ...runtime.progress import Progress

_MOST_IMPOSSIBLE = 0.1
_MOST_ZEROS = 0.02
_MOST_LOG = 20.0  # Far outside the observed range, a factor would overflow.


def _factor(logs: np.ndarray) -> np.ndarray:
    return np.exp(np.minimum(logs, _MOST_LOG))


@dataclass(frozen=True, eq=False)
class Shares:
    logs: Response
    """The response of the outcome's log."""
    base: float
    """The outcome's average where f is at its own average."""

    def average(self, points: np.ndarray) -> np.ndarray:
        """The outcome's average at each of these points of the basis."""
        return self.base * _factor(
            self.logs.total(points) @ self.logs.estimates.values - self.logs.explained.mean()
        )

    def ratios(self, contrasts: np.ndarray, level: float) -> np.ndarray:
        """For each contrast of the basis: the factor on the outcome, and the two ends of its interval."""
        return _factor(np.array(self.logs.estimates.changes(self.logs.total(contrasts), level)))

    def by_delay(self, start: np.ndarray, contrast: np.ndarray, level: float) -> np.ndarray:
        """What each further delay adds to a move from the point `start`, with its interval."""
        logs = np.array(self.logs.estimates.changes(self.logs.by_delay(contrast), level))
        earlier = np.cumsum(logs[:, :1], axis=0) - logs[:, :1]
        return self.average(start) * _factor(earlier) * (_factor(logs) - 1)


def as_shares(study: Study, amounts: Response, progress: Progress) -> Shares | None:
    """None unless the same amount for every row is impossible: it would take many of them below zero."""
    outcome = study.outcome
    if study.yes_no or outcome.min() < 0 or np.mean(outcome == 0) > _MOST_ZEROS:
        return None
    usual = amounts.total(amounts.basis(np.quantile(study.lever, [0.1, 0.9])))
    moved = outcome - amounts.explained + (usual @ amounts.estimates.values).min()
    if np.mean(moved < 0) < _MOST_IMPOSSIBLE:
        return None
    logged = replace(study, outcome=np.log(np.maximum(outcome, outcome[outcome > 0].min())))
    logs = partialled_response(logged, None, amounts.compared, progress)
    return Shares(logs, float(np.mean(outcome * np.exp(logs.explained.mean() - logs.explained))))
