"""The ways of predicting some series, the targets, from others, the donors.

The targets' arrays end where the event starts, so nothing that the event did can reach a counterfactual.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ...methods.synthetic_did import synthetic_did, time_weights
from ...methods.trmf.factorisation import Penalties, Trmf, fit_trmf
from ...stats.arrays import ratio
from ...stats.scales import LogScale

MEMBERS = (
    "did_levels",
    "did_logs",
    "ridge_matched",
    "ridge_recent",
    "ridge_lasting",
    "trmf",
)
_NEAR_ZERO = 0.05
_SHIFT = 0.1
"""The share of its mean that is added to a series that comes near zero, before its log is taken."""
_RIDGES = (2.0, 6.0, 0.6)
"""The penalties, for each coefficient of their kind: on the donors, on their mean, and on the season."""
_MOST_RANK = 12
_EVENNESS = 3.0
_FEWEST_CYCLES = 8
_ROUNDING = 1e-9


def common_scale(values: np.ndarray, logged: bool) -> LogScale:
    """What makes series of different sizes alike: logs or, where a value is negative, one common unit."""
    near_zero = values.min(axis=0) <= _NEAR_ZERO * values.mean(axis=0)
    return LogScale.shifted(values, logged, _SHIFT * near_zero)


@dataclass(frozen=True, eq=False)
class Donors:
    values: np.ndarray
    scaled: np.ndarray
    factors: Trmf
    logged: bool
    season: int

    @classmethod
    def of(cls, values: np.ndarray, logged: bool, season: int) -> Self:
        """No event touched the donors, so their patterns are found once, over all the periods."""
        steps, count = values.shape
        scaled = common_scale(values, logged).forward(values)
        rank = max(1, min(_MOST_RANK, count // 2, steps // 6))
        lags = sorted({1, season}) if 0 < 2 * season < steps else [1]
        return cls(values, scaled, fit_trmf(scaled, rank, lags, iterations=3), logged, season)


def counterfactuals(targets: np.ndarray, donors: Donors, stop: int) -> tuple[np.ndarray, np.ndarray]:
    """Each member's counterfactuals for the rows up to `stop` (members x periods x targets), and by what
    share each of them rises when a donor rises by a share (members x donors x targets).
    """
    start = len(targets)
    scale = common_scale(targets, donors.logged)
    y, x = scale.forward(targets), donors.scaled[:stop]
    # In levels, a synthetic control cannot outgrow its largest donor, as a sum of several series may.
    size = targets.mean(axis=0)
    excess = np.maximum(ratio(size, donors.values[:start].mean(axis=0).max(), 1.0), 1.0)
    excess = excess if donors.logged else 1.0
    levels, omega = synthetic_did(targets / excess, donors.values[:stop])
    if donors.logged:
        omega = omega * donors.values[:start].mean(axis=0)[:, None] * ratio(excess, size, 1.0)
    logs, log_omega = synthetic_did(y, x)
    ridge, slopes = _augmented(y, x, donors.season)
    shared, shared_slopes = _from_patterns(y, donors.factors, stop)

    def anchored(scaled: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """The path in real units, moved to meet the targets in the periods that `weights` picks."""
        path = scale.inverse(scaled + weights @ (y - scaled[:start]))
        return path * ratio(weights @ targets, weights @ path[:start], 1.0) if donors.logged else path

    horizon = stop - start
    matched = time_weights(x, start, evenness=_EVENNESS)
    recent = _fading(start, horizon / 4)
    paths = [
        levels * excess,
        anchored(logs, matched),
        anchored(ridge, matched),
        anchored(ridge, recent),
        anchored(ridge, _fading(start, 2 * horizon)),
        anchored(shared, (matched + recent) / 2),
    ]
    lowest = 0.0 if donors.logged else -np.inf
    return np.maximum(paths, lowest), np.array([omega, log_omega, slopes, slopes, slopes, shared_slopes])


def _fading(count: int, half_life: float) -> np.ndarray:
    weights = 0.5 ** (np.arange(count)[::-1] / half_life)
    return weights / weights.sum()


def _augmented(y: np.ndarray, x: np.ndarray, season: int) -> tuple[np.ndarray, np.ndarray]:
    """A regression on the donors and the season, shrunk towards plain difference-in-differences.

    Unlike a synthetic control, it can follow a target that swings further than every donor (Doudchenko and
    Imbens 2016; Ben-Michael, Feller and Rothstein 2021).
    """
    start, count = len(y), x.shape[1]
    half_life = max(start / 6, 4)
    weights = _fading(start, half_life)
    common = x.mean(axis=1, keepdims=True)
    phases = np.eye(season)[np.arange(len(x)) % season] if 0 < _FEWEST_CYCLES * season <= start else x[:, :0]
    inputs = np.hstack([x - common, common, phases])
    inputs -= weights @ inputs[:start]
    spread = np.sqrt(weights @ inputs[:start] ** 2)
    spread = np.where(spread > _ROUNDING * max(spread.max(), np.abs(x).max()), spread, 0.0)
    inputs = ratio(inputs, spread, 0.0)
    sizes = [count, 1, phases.shape[1]]
    penalties = np.repeat(np.multiply(_RIDGES, sizes), sizes) / min(start, 2 * half_life)
    weighted = inputs[:start].T * weights
    system = weighted @ inputs[:start] + np.diag(penalties)
    coefficients = np.linalg.solve(system, weighted @ (y - common[:start]))
    slopes = ratio(coefficients, spread[:, None], 0.0)
    on_common = 1 + slopes[count] - slopes[:count].sum(axis=0)
    return common + inputs @ coefficients, slopes[:count] + on_common / count


def _from_patterns(y: np.ndarray, factors: Trmf, stop: int) -> tuple[np.ndarray, np.ndarray]:
    """TRMF's step for the loadings of a series that is missing from the event on (Athey et al. 2021)."""
    start = len(y)
    patterns = factors.patterns[:stop] - factors.patterns[:start].mean(axis=0)
    ridge = Penalties.for_size(start, len(factors.loadings)).lambda_f * np.eye(patterns.shape[1])
    loadings = np.linalg.solve(patterns[:start].T @ patterns[:start] + ridge, patterns[:start].T @ y)
    return patterns @ loadings, np.linalg.pinv(factors.loadings).T @ loadings / factors.scale[:, None]
