"""The imputation estimator of a staggered start (Borusyak, Jaravel and Spiess 2024).

Each series and each period gets a level of its own from the untreated rows alone. These predict the treated
rows, whose gaps are averaged. Unlike one regression on all rows, it is not biased by an effect that grows.
"""

from dataclasses import dataclass

import numpy as np
import scipy.sparse
import scipy.sparse.linalg

from ..stats.groups import group_codes, group_count, group_means, group_sums
from .doubly_robust.response import Estimates

MANY_TREATED = 10
"""With fewer treated units, their own gaps say too little about chance, and placebos take their place."""
_LOGS_MUST_GAIN = 0.8
_PRIOR_PERIODS = 4
_SAME_SIZE = 1e-4
_SMALLEST_COHORT = 3


@dataclass(frozen=True, eq=False)
class Rows:
    """Each array has an entry for each row, and all but `values` and `others` hold codes."""

    values: np.ndarray
    series: np.ndarray
    units: np.ndarray
    """What the lever was decided for, such as a shop with several series."""
    periods: np.ndarray
    others: np.ndarray
    """Further columns to hold fixed."""


@dataclass(frozen=True, eq=False)
class Imputation:
    rows: Rows
    usual: np.ndarray
    """A mask of the rows that were fitted."""
    design: scipy.sparse.csr_array
    solver: scipy.sparse.linalg.SuperLU
    expected: np.ndarray
    slopes: np.ndarray
    """How far each row's expected value moves for a unit on the scale of the fit."""
    logged: bool

    def effects(self, shares: np.ndarray, since: np.ndarray) -> Estimates:
        """The average gaps that the columns of `shares` describe. `since` counts from each row's start."""
        rows, usual = self.rows, self.usual
        gaps = rows.values - self.expected
        weights = shares * self.slopes[:, None]
        weights[usual] = -self.design[usual] @ self.solver.solve(self.design.T @ weights)
        errors = gaps / self.slopes
        treated = group_sums(np.abs(shares).sum(axis=1), rows.units) > 0
        untouched = group_means(usual * 1.0, rows.units) == 1
        nothing = np.zeros((shares.shape[1],) * 2)
        if treated.sum() < MANY_TREATED and untouched.sum() > 1:
            influence = self._by_placebos(weights, errors, treated, untouched)
            return Estimates(
                gaps @ shares, influence, np.ones_like(influence), [np.arange(len(influence))], nothing
            )
        errors[~usual] = _less_the_effect(
            errors[~usual], rows.units[~usual], rows.periods[~usual], since[~usual]
        )
        return Estimates(gaps @ shares, weights * errors[:, None], weights, [rows.units], nothing)

    def _by_placebos(
        self, weights: np.ndarray, errors: np.ndarray, treated: np.ndarray, untouched: np.ndarray
    ) -> np.ndarray:
        """Each treated unit's weights, tried on the errors of each whole untouched one (Conley and Taber
        2011)."""
        rows = self.rows
        shape = group_count(rows.units), group_count(rows.periods)
        cells = rows.units * shape[1] + rows.periods

        def grid(values: np.ndarray) -> np.ndarray:
            return np.bincount(cells, values, shape[0] * shape[1]).reshape(shape)

        seen = grid(self.usual * 1.0)
        misses = grid(errors * self.usual) / np.maximum(seen, 1)
        spare = np.maximum((seen > 0).sum(axis=1) - 1, 0)
        squares = (misses**2).sum(axis=1)
        # A unit is as noisy as its own past shows or, if that is short, as others of its size are.
        sizes = group_means(np.abs(self.expected / self.slopes), rows.units) + 1e-300
        logs = np.log([sizes, squares / np.maximum(spare, 1) + 1e-300])[:, untouched & (squares > 0)]
        power = np.cov(logs)[0, 1] / (logs[0].var(ddof=1) + _SAME_SIZE) if logs.shape[1] > 2 else 0.0
        growth = (sizes / sizes.mean()) ** np.clip(power, 0, 2)
        pooled = growth * (squares / growth)[untouched].sum() / max(spare[untouched].sum(), 1)
        noise = np.sqrt((squares + _PRIOR_PERIODS * pooled) / (spare + _PRIOR_PERIODS)) + 1e-300
        placebos = (misses / noise[:, None])[untouched]
        influence = np.empty((len(placebos), weights.shape[1]))
        for place, column in enumerate(weights.T):
            own = grid(column) * noise[:, None]
            tried = np.square(own[~untouched] @ placebos.T).sum(axis=0) / len(placebos)
            influence[:, place] = np.sqrt(tried + np.sum(own[untouched] * placebos, axis=1) ** 2)
        return influence


def _less_the_effect(
    gaps: np.ndarray, units: np.ndarray, periods: np.ndarray, since: np.ndarray
) -> np.ndarray:
    """Each gap less the average of its cohort in that period or, in a small cohort, of all that long
    after."""
    left = gaps - gaps.mean()
    for classes in (group_codes(since), group_codes(since, periods)):
        members = np.bincount(classes[np.unique(group_codes(classes, units), return_index=True)[1]])[classes]
        own = (gaps - group_means(gaps, classes)[classes]) * np.sqrt(members / np.maximum(members - 1, 1))
        left = np.where(members >= _SMALLEST_COHORT, own, left)
    return left


def impute(rows: Rows, usual: np.ndarray, logged: bool | None = None) -> Imputation:
    """Every series and period must have a `usual` row. Logs are taken if groups move by like shares, not
    amounts."""
    count = len(rows.values)
    blocks = [
        scipy.sparse.csr_array((np.ones(count), (np.arange(count), codes)))
        for codes in (rows.series, rows.periods)
    ]
    design = scipy.sparse.hstack([*blocks, scipy.sparse.csr_array(rows.others)], format="csr")
    gram = design[usual].T @ design[usual]
    solver = scipy.sparse.linalg.splu((gram + 1e-9 * scipy.sparse.eye_array(gram.shape[0])).tocsc())

    def fitted(values: np.ndarray) -> np.ndarray:
        middle = values[usual].mean()
        return middle + design @ solver.solve(design[usual].T @ (values[usual] - middle))

    def misfit(expected: np.ndarray) -> float:
        return float(np.mean((rows.values - expected)[usual] ** 2))

    plain = fitted(rows.values)
    if logged is not False and rows.values.min() > 0:
        factors = np.exp(fitted(np.log(rows.values)))
        # A fit of logs is too low, and more so for a noisier series.
        lift = group_sums(rows.values[usual], rows.series[usual]) / group_sums(
            factors[usual], rows.series[usual]
        )
        factors *= lift[rows.series]
        if logged or misfit(factors) < _LOGS_MUST_GAIN * misfit(plain):
            return Imputation(rows, usual, design, solver, factors, factors, True)
    return Imputation(rows, usual, design, solver, plain, np.ones(count), False)
