"""A fit with one of the classic bases."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.linalg import block_diag

from ...errors import InputError
from ...methods.basis_regression.linear import EXACT, left_out_errors
from ...runtime.progress import row_blocks
from ...words import named, quoted
from .base import Fit, require_level
from .model import Model
from .sizes import SizeTrials
from .terms import Curve, Levels


@dataclass(frozen=True, eq=False, kw_only=True)
class CurveFit(Fit):
    size: int
    """Basis functions per input: as asked for, or as chosen."""
    model: Model
    plausible: tuple[tuple[float, Model], ...]
    """When the size was chosen: the models whose disagreement the bands allow for, each with its share."""
    trials: SizeTrials

    @property
    def freedom(self) -> float:
        return self.model.solution.freedom

    @property
    def noise_variance(self) -> float:
        return self.model.solution.noise_variance

    @property
    def log_evidence(self) -> float:
        return self.model.solution.log_evidence

    @property
    def penalty(self) -> float:
        """The ridge penalty, or the Bayesian fit's alpha / beta, on standardised columns."""
        return self.model.solution.penalty

    @property
    def exact(self) -> bool:
        return self.training_error <= 10 * EXACT * float(self.observed.std())

    @property
    def held_out_errors(self) -> np.ndarray:
        return left_out_errors(self.residuals, self.leverage, self.observed - self.observed.mean())

    @property
    def weights(self) -> pd.Series:
        """The constant, then each input's weights. A polynomial's are those of raw powers of the input."""
        return self.weight_intervals()["weight"]

    def weight_intervals(self, level: float = 0.95, *, shifted: bool = False) -> pd.DataFrame:
        """By term: weight, standard_error, lower and upper, given the size.

        `shifted` writes the powers of an input far from 0 about its middle, as in (year - 2010)^2.
        """
        require_level(level)
        solution = self.model.solution
        origins = [term.origin if shifted else 0.0 for term in self.terms]
        # The raw weights of a tiny input's high powers overflow. Predictions do not use them.
        with np.errstate(over="ignore", invalid="ignore"):
            parts = [term.written_weights(origin) for term, origin in zip(self.terms, origins, strict=True)]
            constant = np.concatenate([part[0] for part in parts]) - solution.spectrum.x_mean
            rewrite = np.vstack([constant, block_diag(*(part[1:] for part in parts))])
            weights = rewrite @ solution.weights
            variance = np.square(rewrite @ solution.root).sum(axis=1)
            weights[0] += solution.spectrum.y_mean
            variance[0] += solution.band_variance / len(self.observed)
            margin = solution.margin(variance, level)
            error = np.sqrt(variance) if solution.freedom > 0 else margin
            table = {
                "weight": weights,
                "standard_error": error,
                "lower": weights - margin,
                "upper": weights + margin,
            }
        labels = [
            label for term, origin in zip(self.terms, origins, strict=True) for label in term.labels(origin)
        ]
        return pd.DataFrame(table, pd.Index(["constant", *labels], name="term"))

    def predict(self, frame: pd.DataFrame, level: float = 0.95, *, noise: bool = True) -> pd.DataFrame:
        """As for any fit, but a missing input gives missing values, and a new category is refused."""
        for term, codes in zip(self.terms, self.encode(frame), strict=True):
            if isinstance(term, Levels) and (codes < 0).any():
                raise InputError(
                    f"The fit has seen no rows where {quoted(term.name)} is "
                    f"{named(frame[term.name][codes < 0].unique(), joiner='or')}. "
                    f"Use {named(term.levels, joiner='or')}."
                )
        return super().predict(frame, level, noise=noise)

    @property
    def scaled_squares(self) -> np.ndarray:
        return np.square(self.residuals) / self.model.solution.band_variance

    def is_straight(self, position: int) -> bool:
        term = self.terms[position]
        return isinstance(term, Curve) and term.size == 1 and term.functions.basis == "polynomial"

    def shares(self, values: np.ndarray) -> np.ndarray:
        return np.array([self.model.contribution(position, x) for position, x in enumerate(values)])

    def alone(self, position: int) -> np.ndarray:
        own = self.model.contribution(position, self.values[position])
        return self.observed.mean() + own + self.residuals

    def draws(self, values: np.ndarray, count: int) -> np.ndarray:
        solution = self.model.solution
        columns = self.model.centred(values)
        noise = np.random.default_rng(0).normal(size=(solution.root.shape[1], count))
        return solution.mean(columns) + (columns @ (solution.root @ noise)).T

    def interval(
        self, values: np.ndarray, level: float = 0.95, *, noise: bool = True, only: int | None = None
    ) -> pd.DataFrame:
        require_level(level)
        values = self.without_new_levels(values, only)
        mean, margin = np.empty((2, values.shape[1]))
        with np.errstate(over="ignore", invalid="ignore"):  # Absurdly far from the data, a power overflows.
            for rows in row_blocks(len(mean)):
                mean[rows], own = self.model.band(values[:, rows], level, noise, only)
                margin[rows] = np.sqrt(own**2 + self._size_doubt(values[:, rows], level, noise, only))
            mean[np.isnan(values).any(axis=0)] = np.nan
            return pd.DataFrame({"mean": mean, "lower": mean - margin, "upper": mean + margin})

    def _size_doubt(
        self, values: np.ndarray, level: float, noise: bool, only: int | None
    ) -> np.ndarray | float:
        """What the other plausible sizes add to the square of a band's half-width.

        It stops growing just past the data, where another row might still fall. Further out a high power,
        however implausible, would swamp everything, so there the band supposes that the fitted shape goes on.
        """
        if not self.plausible:
            return 0.0
        low, high = np.array([term.range for term in (self.terms if only is None else [self.terms[only]])]).T
        reach = 2 * (high - low) / len(self.observed)
        inside = np.clip(values, (low - reach)[:, None], (high + reach)[:, None])
        centre, own = self.model.band(inside, level, noise, only)
        mixed = sum(
            share * model.band(inside, level, noise, only, centre)[1] ** 2 for share, model in self.plausible
        )
        return np.fmax(mixed - own**2, 0.0)
