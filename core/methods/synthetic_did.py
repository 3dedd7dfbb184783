"""Synthetic difference-in-differences (Arkhangelsky, Athey, Hirshberg, Imbens and Wager 2021).

    counterfactual_t = sum_j omega_j x_jt + sum_s lambda_s (y_s - sum_j omega_j x_js)

The unit weights omega make the donors x run parallel to the target y before the event. The time weights
lambda pick the earlier periods s that, for the donors, were most like the later ones. Arrays hold a row for
each period.
"""

import numpy as np
import scipy

_TINY = 1e-150
_TIME_RIDGE = 1e-12
_MOST_PERIODS = 110


def simplex_weights(errors: np.ndarray, ridge: float = 0.0) -> np.ndarray:
    """The w >= 0 with sum 1 that minimises |errors w|^2 + ridge |w|^2.

    The objective is homogeneous in w, so non-negative least squares with one more row, which asks for a sum
    of 1, gives a multiple of the exact solution.
    """
    count = errors.shape[1]
    system = np.vstack([errors, np.sqrt(ridge) * np.eye(count)]) if ridge else errors
    size = np.sqrt((system**2).sum(axis=0).mean())
    if size < _TINY:
        return np.full(count, 1 / count)
    system = np.vstack([system / size, np.ones(count)])
    weights = scipy.optimize.nnls(system, np.r_[np.zeros(len(system) - 1), 1.0], maxiter=50 * count)[0]
    return weights / weights.sum()


def unit_weights(targets: np.ndarray, donors: np.ndarray, later: int) -> np.ndarray:
    """Omega (donors x targets), from the periods before the event, which `later` periods follow."""
    # The paper's equation 2.2, for one treated unit.
    ridge = np.sqrt(later) * _noise(donors) * len(donors)
    donors = donors - donors.mean(axis=0)
    targets = targets - targets.mean(axis=0)
    return np.column_stack([simplex_weights(donors - target[:, None], ridge) for target in targets.T])


def time_weights(
    donors: np.ndarray, start: int, most: int = _MOST_PERIODS, evenness: float = 0
) -> np.ndarray:
    """Lambda, for the rows before `start`. Only the latest `most` of them can have a weight.

    With fewer donors than periods many weights fit exactly, and the paper's tiny ridge picks the most even.
    `evenness` strengthens it, as so many more donors would for which all periods were equally good.
    """
    first = max(0, start - most)
    errors = donors[first:start].T - donors[start:].mean(axis=0)[:, None]
    errors -= errors.mean(axis=0)
    ridge = _TIME_RIDGE * _noise(donors[:start]) * donors.shape[1]
    ridge += evenness * float(np.median((errors**2).mean(axis=0)))
    return np.r_[np.zeros(first), simplex_weights(errors, ridge)]


def _noise(donors: np.ndarray) -> float:
    return float(np.diff(donors, axis=0).var(ddof=1))


def synthetic_did(targets: np.ndarray, donors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The counterfactuals for all the donors' periods, and omega. `targets` ends before the event."""
    start = len(targets)
    omega = unit_weights(targets, donors[:start], len(donors) - start)
    synthetic = donors @ omega
    return synthetic + time_weights(donors, start) @ (targets - synthetic[:start]), omega
