"""What each held-fixed column does to the answer, and what a column that is not in the table could do.

These are the omitted-variable formulas of an additive model (Gelbach 2016; Cinelli and Hazlett 2020). They
explain the estimate, and take no part in it.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ....methods.doubly_robust.response import Response
from ....methods.doubly_robust.study import Study
from ....stats.arrays import joined
from ....stats.groups import demeaned, group_codes

_PENALTY = 1.0
_NOISE_ALLOWED = 2.0  # In standard errors: chance alone leaves some imbalance.


@dataclass(frozen=True)
class Sensitivity:
    robustness: float
    """The share of what is unexplained, in both lever and outcome, that a hidden cause must explain to erase
    the effect."""
    benchmark: str | None
    """The held-fixed column that sways the answer most, if any does."""
    multiple: float
    """How many times as strong as that column the hidden cause must be."""


class Additive:
    """The dose and the outcome, each regressed on a sum of the held-fixed columns' own curves."""

    def __init__(self, study: Study, dose: np.ndarray, rows: np.ndarray, time: tuple[str, ...]) -> None:
        """`dose` is the lever as one number, in `rows`."""
        self.factors = {names: group_codes(codes[rows]) for names, codes in study.grouping.absorbed.items()}
        self.blocks: dict[tuple[str, ...], np.ndarray] = {
            (each.name,): np.hstack([each.straight, each.curved])[rows] for each in study.covariates
        }
        if study.calendar and time not in self.factors:
            self.blocks[time] = joined([*study.calendar.values()], study.rows)[rows]
        self.owners = [names for names, block in self.blocks.items() for _ in block.T]
        self.design = self._centred(joined([*self.blocks.values()], len(dose)))
        self.pair = self._centred(np.column_stack([dose, study.outcome[rows]]))
        self.inverse = np.linalg.inv(self.design.T @ self.design + _PENALTY * np.eye(len(self.owners)))
        cross = self.design.T @ self.pair
        self.weights = self.inverse @ cross
        self.left = self.pair.T @ self.pair - cross.T @ self.weights
        """The sums of squares and products of the two residuals."""

    def _centred(self, columns: np.ndarray) -> np.ndarray:
        return demeaned(columns - columns.mean(axis=0), *self.factors.values())

    def _own(self, names: Iterable[str]) -> np.ndarray:
        keys = {(name,) for name in names}
        return np.array([owner in keys for owner in self.owners], bool)

    def _explained_by(self, own: np.ndarray) -> np.ndarray:
        """What would be added to `left` without these columns of the design."""
        return self.weights[own].T @ np.linalg.solve(self.inverse[np.ix_(own, own)], self.weights[own])

    def swing(self, names: Iterable[str]) -> float:
        """How far the slope would move if these columns were not held fixed."""
        return _slope(self.left + self._explained_by(self._own(names))) - _slope(self.left)

    def deciders(self, names: Iterable[str]) -> tuple[str, ...]:
        """Those of these columns that each add much to the prediction of the dose, the most first."""
        gains = {name: self._explained_by(self._own([name]))[0, 0] for name in names}
        return tuple(
            sorted((name for name in gains if gains[name] > self.left[0, 0]), key=lambda name: -gains[name])
        )

    def gap(self, dose: np.ndarray, rest: np.ndarray) -> pd.Series:
        """Each column's part of the raw slope on `dose`. `rest` is the outcome less the lever's own part."""
        centred = dose - dose.mean()
        raw_slope = centred / (centred @ centred)
        weights = self.inverse @ (self.design.T @ self._centred(rest))
        ends = np.cumsum([0, *(block.shape[1] for block in self.blocks.values())])
        parts = {}
        for (names, block), start, end in zip(self.blocks.items(), ends, ends[1:], strict=False):
            own = block @ weights[start:end]
            parts[names] = raw_slope @ own
            rest = rest - own
        for names, codes in self.factors.items():
            own = rest - demeaned(rest, codes)
            parts[names] = raw_slope @ own
            rest = rest - own
        labels = [names[0] if len(names) == 1 else " and ".join(map(str, names)) for names in parts]
        return pd.Series([*parts.values()], labels, float).sort_values(key=abs, ascending=False)

    def sensitivity(self, names: Iterable[str], along_a_curve: float | None = None) -> Sensitivity:
        """`names` may serve as the benchmark. `along_a_curve` is an effect over its error for noise of 1.

        The formulas need Cohen's f^2 of the lever with the outcome. A clustered t would give far too little.
        """
        freedom = max(len(self.pair) - len(self.owners) / 2, 1)
        explained = _slope(self.left) * self.left[0, 1] if along_a_curve is None else along_a_curve**2
        strength = explained / _unexplained(self.left)
        robustness = 2 / (1 + np.sqrt(1 + 4 / strength)) if strength else 0.0
        partial = {}
        for name in names:
            own = self._own([name])
            # Cohen's f^2 for the lever and for the outcome given the lever, less what chance gives.
            without = self.left + self._explained_by(own)
            ratios = np.array(
                [without[0, 0] / self.left[0, 0], _unexplained(without) / _unexplained(self.left)]
            )
            partial[name] = np.maximum(ratios - 1 - 2 * own.sum() / freedom, 0)
        benchmark = max(partial, key=lambda name: partial[name].prod(), default=None)
        if benchmark is None or not partial[benchmark].prod() or not strength:
            return Sensitivity(float(robustness), None, np.inf)
        return Sensitivity(
            float(robustness), benchmark, float(_erasing_multiple(strength, *partial[benchmark]))
        )


def _erasing_multiple(strength: float, lever: float, outcome: float) -> float:
    """How many times a column's f^2 with lever and outcome gives a bias as large as an effect of this f^2."""
    from scipy.optimize import brentq

    def excess(with_lever: float) -> float:
        """`with_lever` is the hidden cause's partial R^2 with the lever."""
        # Given the lever, its two causes are no longer independent.
        shared = with_lever * lever / (1 + lever - with_lever)
        with_outcome = outcome * (np.sqrt(with_lever / lever) + np.sqrt(shared)) ** 2 / (1 - shared)
        return min(with_outcome, 1) * with_lever / (1 - with_lever) - strength

    most = 1 - 1e-9
    return (brentq(excess, 0, most) if excess(most) > 0 else most) / lever


def _slope(products: np.ndarray) -> float:
    return float(products[0, 1] / (products[0, 0] + 1e-300))


def _unexplained(products: np.ndarray) -> float:
    return max(products[1, 1] - _slope(products) * products[0, 1], 1e-15 * products[1, 1], 1e-150)


def balance(study: Study, response: Response) -> pd.Series:
    """For each column, the imbalance that the weights leave beyond chance, in standard deviations."""
    noise = np.sqrt(study.grouping.copies * response.tilt @ response.tilt)
    gaps = {
        each.name: np.abs(response.tilt @ each.straight / each.straight.std(axis=0)).max()
        for each in study.covariates
    }
    return (pd.Series(gaps, dtype=float) - _NOISE_ALLOWED * noise).clip(lower=0).sort_values(ascending=False)
