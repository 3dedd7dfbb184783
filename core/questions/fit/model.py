"""Terms and their weights: y = constant + the sum of the terms + noise.

`values` is always an array of encoded inputs, with a row for each term and a column for each observation.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np

from ...methods.basis_regression.linear import Method, Solution, cross_validated_penalty, decompose, solve
from ...runtime.progress import Progress, row_blocks, silent
from ...stats.arrays import some_rows
from .terms import Term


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
