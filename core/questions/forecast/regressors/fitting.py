"""Fitting effects to series whose level wanders, and which have odd values and gaps."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ....stats.pooling import PooledPosterior, Prior, solve, solve_beside, updated
from ....stats.scales import LogScale
from .effects import EffectColumns
from .smoother import Smoother, deviation

_FIRST_VARIANCE = 0.15**2
_TURNS = (4, 4)
"""Updates of the prior, with odd values weighted down as they look without the effects, and then with."""
_NEGLIGIBLE = 0.1
"""A column goes when its prior variance is this share of what the data could resolve."""
_MOST_OWN = 40
"""Of the columns, the most in which series may differ. The work grows with the cube of this."""
FEWEST_ERRORS = 6


@dataclass(frozen=True, eq=False)
class Data:
    """The periods that are fitted."""

    values: np.ndarray
    rows: slice
    """Which of the effects' periods they are."""
    scale: LogScale
    horizon: int

    @cached_property
    def measured(self) -> np.ndarray:
        return np.nan_to_num(self.scale.forward(self.values))

    @cached_property
    def seen(self) -> np.ndarray:
        return ~np.isnan(self.values)

    def table(self, design: EffectColumns, series: int) -> np.ndarray:
        """[X y]."""
        return np.column_stack([design.matrix(series, self.rows), self.measured[:, series]])


@dataclass(frozen=True, eq=False)
class Whitened:
    """One series' [X y], filtered and weighted so that what the effects leave is like unit noise."""

    rows: np.ndarray
    weights: np.ndarray
    residual: np.ndarray

    def gram(self, first: int = 0, stop: int | None = None) -> np.ndarray:
        return self.rows[first:stop].T @ self.rows[first:stop]


@dataclass(frozen=True, eq=False)
class SampleFit:
    """The effects in a sample of the series."""

    data: Data
    design: EffectColumns
    smoother: Smoother
    series: np.ndarray
    tables: list[np.ndarray]
    whitened: list[Whitened]
    independent: float
    """Series that err together count as this share of their number."""
    posterior: PooledPosterior

    @property
    def grams(self) -> np.ndarray:
        return np.array([each.gram() for each in self.whitened])

    def only(self, columns: np.ndarray) -> "SampleFit":
        with_outcome = np.append(columns, -1)
        whitened = [replace(each, rows=each.rows.take(with_outcome, axis=1)) for each in self.whitened]
        tables = [table.take(with_outcome, axis=1) for table in self.tables]
        fewer = replace(self, design=self.design[columns], tables=tables, whitened=whitened)
        return replace(fewer, posterior=solve(fewer.grams, self.posterior.prior[columns], self.independent))

    def of_series(self, series: int) -> PooledPosterior:
        """Any series' own effects, drawn towards the sample's."""
        if len(sampled := np.flatnonzero(self.series == series)):
            pool = self.posterior
            return replace(pool, coefficients=pool.coefficients[sampled], following=pool.following[sampled])
        seen = self.data.seen[:, series]
        width = len(self.design.chosen) + 1
        posterior = solve_beside(np.zeros((1, width, width)), self.posterior)
        if not posterior.prior.own.any() or (self.smoother.certainty(seen) > 0).sum() < FEWEST_ERRORS:
            return posterior
        table = self.data.table(self.design, series)
        for restarting in (False, True):
            whitened = _whitened(table, seen, self.smoother, posterior.coefficients[0], restarting)
            posterior = solve_beside(whitened.gram()[None], self.posterior)
        return posterior


def fit_effects(
    data: Data, design: EffectColumns, smoother: Smoother, series: np.ndarray, start: Prior | None = None
) -> SampleFit | None:
    """None if no column earns a place. From a prior that is already about right, fewer updates do."""
    tables = [data.table(design, each) for each in series]
    seen = data.seen[:, series]
    variances = np.full(len(design.chosen), _FIRST_VARIANCE)
    prior = start or Prior(variances, variances / 2 * (len(series) > 1))
    coefficients = np.zeros((len(series), len(variances)))
    columns = np.arange(len(variances))
    for is_second, turns in enumerate(_TURNS if start is None else (1, 1)):
        if is_second:
            residuals = [
                table @ np.append(-each, 1) for table, each in zip(tables, coefficients, strict=True)
            ]
            smoother = smoother.tuned(np.column_stack(residuals)[:, :12], seen[:, :12], data.horizon)
        whitened = [
            _whitened(table, known, smoother, each, bool(is_second))
            for table, known, each in zip(tables, seen.T, coefficients, strict=True)
        ]
        independent = _independent(np.array([each.residual for each in whitened]))
        grams = np.array([each.gram() for each in whitened])
        columns, posterior = _learnt(grams, prior, design.families, independent, turns)
        if not len(columns):
            return None
        with_outcome = np.append(columns, -1)
        tables = [table.take(with_outcome, axis=1) for table in tables]
        design, prior, coefficients = design[columns], posterior.prior, posterior.coefficients
    whitened = [replace(each, rows=each.rows.take(with_outcome, axis=1)) for each in whitened]
    return SampleFit(data, design, smoother, series, tables, whitened, independent, posterior)


def _learnt(
    grams: np.ndarray, prior: Prior, families: np.ndarray, independent: float, turns: int
) -> tuple[np.ndarray, PooledPosterior]:
    """The columns that still matter after these updates of the prior, and the posterior on them."""
    columns = np.arange(len(families))
    for turn in range(turns):
        information = np.einsum("sii->si", grams)[:, :-1]
        departure = prior.own * information.max(axis=0)
        least = np.sort(departure)[-_MOST_OWN:].min(initial=np.inf) if turn else 0
        differs = departure >= max(least, _NEGLIGIBLE)
        keep = np.flatnonzero(differs | (prior.common * independent * information.sum(axis=0) > _NEGLIGIBLE))
        prior = Prior(prior.common, prior.own * differs)
        with_outcome = np.append(keep, -1)
        grams = grams.take(with_outcome, axis=1).take(with_outcome, axis=2)
        columns = columns[keep]
        prior = updated(solve(grams, prior[keep], independent), families[columns])
    return columns, solve(grams, prior, independent)


def _whitened(
    table: np.ndarray, seen: np.ndarray, smoother: Smoother, coefficients: np.ndarray, restarting: bool
) -> Whitened:
    """The level may restart at jumps only once the effects, which jump too, are roughly known."""
    contrast = np.append(-coefficients, 1)
    weights = smoother.robust_weights(table @ contrast, seen, restarting=restarting)
    certainty = smoother.certainty(seen)
    rows = smoother.errors(table, weights)
    emphasis = np.sqrt(np.maximum(weights, 0) * certainty)
    residual = rows @ contrast * emphasis
    noise = deviation(residual[certainty > 0])

    # Errors that follow each other say less than their number suggests.
    persistence = np.clip(residual[1:] @ residual[:-1] / (residual @ residual + noise**2), 0, 0.9)
    rows *= (emphasis / (noise * np.sqrt(1 + persistence)))[:, None]
    return Whitened(rows, weights, residual / noise)


def _independent(residuals: np.ndarray) -> float:
    """The variance that the sum of the errors would have in unrelated series, over what it has."""
    return float(np.clip((residuals**2).sum() / ((residuals.sum(axis=0) ** 2).sum() + 1e-9), 0, 1)) or 1.0
