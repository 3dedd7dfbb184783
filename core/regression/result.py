"""A fitted curve, in the user's names and units."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.linalg import block_diag

from ..errors import InputError
from ..settings import require_range
from ..tables.tidy import require_columns
from ..words import named, quoted
from .linear import EXACT, left_out_errors
from .model import Model, blocks
from .settings import FitSettings
from .sizes import Trials, root_mean_square
from .terms import Levels, Term


@dataclass(frozen=True, eq=False)
class CurveFit:
    settings: FitSettings
    size: int
    """Basis functions per input: as asked for, or as chosen."""
    model: Model
    plausible: tuple[tuple[float, Model], ...]
    """When the size was chosen: the models whose disagreement the bands allow for, each with its share."""
    trials: Trials
    positions: np.ndarray
    """Where the rows that were used lie in the table. The arrays below have one entry for each."""
    values: np.ndarray
    observed: np.ndarray
    fitted: np.ndarray
    leverage: np.ndarray
    notes: tuple[str, ...]

    @property
    def terms(self) -> tuple[Term, ...]:
        return self.model.terms

    @property
    def inputs(self) -> tuple[Any, ...]:
        """The inputs that are in the model."""
        return tuple(term.name for term in self.terms)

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
    def residuals(self) -> np.ndarray:
        return self.observed - self.fitted

    @property
    def training_error(self) -> float:
        return root_mean_square(self.residuals)

    @property
    def exact(self) -> bool:
        """Whether the residuals are mere rounding, and so have nothing to tell."""
        return self.training_error <= 10 * EXACT * float(self.observed.std())

    @property
    def held_out_error(self) -> float:
        """The root mean square error when each row is predicted from all the others."""
        if self.model.solution.freedom <= 0:
            return np.nan
        deviations = self.observed - self.observed.mean()
        return root_mean_square(left_out_errors(self.residuals, self.leverage, deviations))

    @property
    def explained(self) -> float:
        """The share of the target's variance that the fit explains in held-out rows. It can be negative."""
        return 1 - self.held_out_error**2 / float(self.observed.var(ddof=1))

    @property
    def weights(self) -> pd.Series:
        """The constant, then each input's weights. A polynomial's are those of raw powers of the input."""
        return self.weight_intervals()["weight"]

    def weight_intervals(self, level: float = 0.95, *, shifted: bool = False) -> pd.DataFrame:
        """By term: weight, standard_error, lower and upper, given the size.

        `shifted` writes the powers of an input far from 0 about its middle, as in (year - 2010)^2.
        """
        _require_level(level)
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

    def encode(self, frame: pd.DataFrame) -> np.ndarray:
        require_columns(frame, self.inputs)
        return np.array([term.encode(frame[term.name]) for term in self.terms])

    def predict(self, frame: pd.DataFrame, level: float = 0.95, *, noise: bool = True) -> pd.DataFrame:
        """For each row: mean, lower and upper. A row with a missing input gets missing values.

        The interval is for a new observation or, with `noise=False`, for the curve itself.
        """
        values = self.encode(frame)
        for term, codes in zip(self.terms, values, strict=True):
            if isinstance(term, Levels) and (codes < 0).any():
                raise InputError(
                    f"The fit has seen no rows where {quoted(term.name)} is "
                    f"{named(frame[term.name][codes < 0].unique(), joiner='or')}. "
                    f"Use {named(term.levels, joiner='or')}."
                )
        return self.interval(values, level, noise=noise).set_axis(frame.index)

    def interval(
        self, values: np.ndarray, level: float = 0.95, *, noise: bool = True, only: int | None = None
    ) -> pd.DataFrame:
        """`predict` for encoded values. With `only`, they are that term's, and the rest are average."""
        _require_level(level)
        mean, margin = np.empty((2, values.shape[1]))
        with np.errstate(over="ignore", invalid="ignore"):  # Absurdly far from the data, a power overflows.
            for rows in blocks(len(mean)):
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


def _require_level(level: float) -> None:
    require_range("level", level, 0.01, 0.99999)
