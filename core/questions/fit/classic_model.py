"""Terms with their weights, y = constant + the sum of the terms + noise, and the choice of their size.

`values` is always an array of encoded inputs, with a row for each term and a column for each observation.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np
import pandas as pd
from scipy.special import softmax

from ...methods.basis_regression.linear import (
    EXACT,
    Method,
    Solution,
    cross_validated_penalty,
    decompose,
    left_out_errors,
    solve,
)
from ...runtime.progress import Progress, Step, row_blocks, silent
from ...stats.arrays import root_mean_square, some_rows
from ...stats.bases import Basis
from .settings import MAX_CELLS, MAX_WEIGHTS, FitSettings
from .terms import Term

_SIZES = (*range(13), 14, 16, 18, 20)
_WORK = 2e9  # Rows x weights^2, summed over the sizes: about half a second.
_FEWEST_ROWS = 6_000
_ROWS_TO_CHECK = 30_000  # The most rows on which sizes are compared, when the size is given.
_ROWS_TO_CHOOSE = 200_000
_TIE = 1.0  # Scores are log probabilities. A smaller size within this of the best is preferred.


def count_weights(terms: Sequence[Term]) -> int:
    return 1 + sum(term.size for term in terms)


def design(terms: Sequence[Term], values: np.ndarray) -> np.ndarray:
    return np.vstack([term.expand(x).T for term, x in zip(terms, values, strict=True)]).T


@dataclass(frozen=True, eq=False)
class Model:
    terms: tuple[Term, ...]
    solution: Solution

    @property
    def spans(self) -> list[slice]:
        """Where each term's weights lie."""
        return [slice(*ends) for ends in pairwise(accumulate((term.size for term in self.terms), initial=0))]

    def centred(self, values: np.ndarray, only: int | None = None) -> np.ndarray:
        """The columns less their means. With `only`, `values` is that term's; the rest are average."""
        means = self.solution.spectrum.x_mean
        if only is None:
            return design(self.terms, values) - means
        span = self.spans[only]
        columns = np.zeros((values.shape[1], len(means)))
        columns[:, span] = self.terms[only].expand(values[0]) - means[span]
        return columns

    def band(
        self, values: np.ndarray, level: float, noise: bool, only: int | None, about: np.ndarray | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """The mean, and the half-width of a band around it, or around another estimate `about`."""
        solution = self.solution
        columns = self.centred(values, only)
        mean = solution.mean(columns)
        variance = solution.variance(columns) + noise * solution.band_variance
        return mean, solution.margin(variance if about is None else variance + np.square(mean - about), level)

    def contribution(self, position: int, x: np.ndarray) -> np.ndarray:
        """What one term adds to the average at each of its values `x`."""
        span = self.spans[position]
        solution = self.solution
        return (self.terms[position].expand(x) - solution.spectrum.x_mean[span]) @ solution.weights[span]

    def fitted(self, values: np.ndarray, progress: Progress = silent) -> tuple[np.ndarray, np.ndarray]:
        """The fitted value and the leverage of each training row."""
        means, leverage = np.empty((2, values.shape[1]))
        for rows in row_blocks(len(means), progress, "Checking each row"):
            columns = self.centred(values[:, rows])
            means[rows] = self.solution.mean(columns)
            leverage[rows] = self.solution.leverage(columns)
        return means, leverage


def train(
    terms: Sequence[Term],
    values: np.ndarray,
    y: np.ndarray,
    method: Method,
    penalty: float | None = None,
    progress: Progress = silent,
) -> Model:
    parts = row_blocks(len(y), progress, "Finding the weights")
    spectrum = decompose((design(terms, values[:, rows]), y[rows]) for rows in parts)
    if method == "ridge" and penalty is None:
        rows = some_rows(len(y), 2000)
        penalty = cross_validated_penalty(spectrum, design(terms, values[:, rows]), y[rows])
    return Model(tuple(terms), solve(spectrum, method, penalty or 0.0))


@dataclass(frozen=True, eq=False)
class SizeTrials:
    """The fits of one basis at several sizes."""

    table: pd.DataFrame
    """By size: weights, training_error, held_out_error (root mean squares), log_evidence, predictive."""
    models: dict[int, Model]
    criterion: str
    """The column that chooses the size. "predictive" is the held-out error as a log probability."""
    rows: int
    """How many rows they were fitted to: a sample, when the table is large."""

    @property
    def sound(self) -> pd.Series:
        """By size: whether it predicts held-out rows within 5%, or within chance, of the best from 1 up."""
        predictive = self.table["predictive"]
        return predictive >= predictive.drop(0).max() - max(2 * _TIE, self.rows * np.log(1.05))

    @property
    def best(self) -> int:
        """The smallest size, from 1 up, that scores about as well as any sound one.

        The evidence alone would reward a size for bending to a few outlying rows.
        """
        scores = self.table[self.criterion][self.sound].drop(0, errors="ignore")
        return int(scores.index[scores >= scores.max() - _TIE][0])

    def plausible(self) -> tuple[tuple[float, Model], ...]:
        """The sizes that the data leaves open, each with its share of belief. Simpler ones start ahead."""
        # The evidence would rule out a larger size long before its difference stopped mattering to a band.
        # On few rows the held-out scores are themselves noisy, so they count for less.
        scores = self.table["predictive"].drop(0) * self.rows / (self.rows + 16)
        shares = softmax(scores.to_numpy() - np.log(scores.index.to_numpy()))
        kept = shares > 0.02
        models = [self.models[size] for size in scores.index[kept]]
        return tuple(zip(shares[kept] / shares[kept].sum(), models, strict=True))


def _designs(terms: Sequence[Term], rows: int, basis: Basis, asked: int | None) -> dict[int, list[Term]]:
    """The terms at each size worth trying: up to where the rows, or the inputs' values, run out."""
    designs: dict[int, list[Term]] = {}
    previous = 0
    for size in sorted({*_SIZES, asked or 0}):
        resized = [term.resized(basis, size) for term in terms]
        weights = count_weights(resized)
        if size in (0, 1, asked) or previous < weights <= min(MAX_WEIGHTS, 0.7 * rows, MAX_CELLS / rows):
            designs[size] = resized
        previous = weights
    return designs


def try_sizes(
    terms: Sequence[Term],
    values: np.ndarray,
    y: np.ndarray,
    basis: Basis,
    settings: FitSettings,
    progress: Progress = silent,
) -> SizeTrials:
    designs = _designs(terms, len(y), basis, settings.size)
    work = sum(count_weights(each) ** 2 for each in designs.values())
    most = _ROWS_TO_CHOOSE if settings.size is None else _ROWS_TO_CHECK
    sample = some_rows(len(y), int(np.clip(_WORK / work, _FEWEST_ROWS, most)))
    if np.ptp(y[sample]) > 0:  # A rare event can be missing from the sample.
        values, y = values[:, sample], y[sample]
    models: dict[int, Model] = {}
    lines = {}
    for size, resized in designs.items():
        progress(Step(len(models) / len(designs), f"Trying size {size}"))
        model = models[size] = train(resized, values, y, settings.method, settings.penalty)
        fitted, leverage = model.fitted(values)
        held_out = root_mean_square(left_out_errors(y - fitted, leverage, y - y.mean()))
        lines[size] = {
            "weights": count_weights(resized),
            "training_error": root_mean_square(y - fitted),
            "held_out_error": held_out if model.solution.freedom > 0 else np.nan,
            "log_evidence": model.solution.log_evidence,
            "predictive": -len(y) * np.log(max(held_out, EXACT * y.std())),
        }
    criterion = "log_evidence" if settings.method == "bayes" else "predictive"
    return SizeTrials(pd.DataFrame(lines.values(), pd.Index(lines, name="size")), models, criterion, len(y))
