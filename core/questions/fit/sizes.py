"""Trying one size after another, and choosing among them by evidence or by leave-one-out error."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import softmax

from ...methods.basis_regression.linear import EXACT, left_out_errors
from ...runtime.progress import Progress, Step, silent
from ...stats.arrays import root_mean_square, some_rows
from ...stats.bases import Basis
from .model import Model, count_weights, train
from .settings import MAX_CELLS, MAX_WEIGHTS, FitSettings
from .terms import Term

_SIZES = (*range(13), 14, 16, 18, 20)
_WORK = 2e9  # Rows x weights^2, summed over the sizes: about half a second.
_FEWEST_ROWS = 6_000
_ROWS_TO_CHECK = 30_000  # The most rows on which sizes are compared, when the size is given.
_ROWS_TO_CHOOSE = 200_000
_TIE = 1.0  # Scores are log probabilities. A smaller size within this of the best is preferred.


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
