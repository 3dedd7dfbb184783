"""What every fit is and can do, in the user's names and units.

`values` is always an array of encoded inputs, with a row for each term and a column for each observation.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ...settings import require_range
from ...stats.arrays import root_mean_square
from ...tables.tidy import require_columns
from ...tables.variables import Variable
from .neighbours import Neighbours, neighbours_of
from .settings import FitSettings
from .target import Target
from .terms import Levels, Term


def require_level(level: float) -> None:
    require_range("level", level, 0.01, 0.99999)


@dataclass(frozen=True, eq=False, kw_only=True)
class Fit(ABC):
    settings: FitSettings
    target: Target
    terms: tuple[Term, ...]
    positions: np.ndarray
    """Where the rows that were used lie in the table. The arrays below have one entry for each.

    A row that stands for several cases is there as often."""
    values: np.ndarray
    observed: np.ndarray
    fitted: np.ndarray
    leverage: np.ndarray
    notes: tuple[str, ...]

    @property
    def inputs(self) -> tuple[Any, ...]:
        """The inputs that are in the model."""
        return tuple(term.name for term in self.terms)

    @property
    def variables(self) -> tuple[Variable, ...]:
        """The target's, then the inputs'."""
        return (self.target.variable, *(term.variable for term in self.terms))

    def places(self, positions: Any) -> np.ndarray:
        """Where these rows of the table stand in the arrays."""
        order = np.argsort(self.positions, kind="stable")
        return order[np.searchsorted(self.positions, positions, sorter=order)]

    def term(self, name: Any) -> Term:
        return self.terms[self.inputs.index(name)]

    @property
    def residuals(self) -> np.ndarray:
        return self.observed - self.fitted

    @property
    def training_error(self) -> float:
        return root_mean_square(self.residuals)

    @property
    def held_out(self) -> np.ndarray:
        """Each row's prediction from all the others."""
        return self.observed - self.held_out_errors

    @property
    def held_out_error(self) -> float:
        """The root mean square error when each row is predicted from all the others."""
        return root_mean_square(self.held_out_errors) if self.freedom > 0 else np.nan

    @property
    def explained(self) -> float:
        """The share of the target's variance that the fit explains in held-out rows. It can be negative."""
        return 1 - self.held_out_error**2 / float(self.observed.var(ddof=1))

    @property
    def studentised(self) -> np.ndarray:
        """Each residual in standard deviations of the noise, as the other rows measure that."""
        free = np.maximum(1 - self.leverage, 1e-9)
        squares = self.scaled_squares
        others = np.maximum(squares.sum() - squares / free, 1e-12 * squares.sum())
        noise_variance = others / max(self.freedom - 1, 1)
        return np.sign(self.residuals) * np.sqrt(squares / (free * noise_variance))

    def encode(self, frame: pd.DataFrame) -> np.ndarray:
        require_columns(frame, self.inputs)
        return np.array([term.encode(frame[term.name]) for term in self.terms])

    def without_new_levels(self, values: np.ndarray, only: int | None = None) -> np.ndarray:
        """`values`, with a gap for each category that the fit has not seen."""
        coded = [isinstance(term, Levels) for term in (self.terms if only is None else [self.terms[only]])]
        return np.where((values < 0) & np.array(coded)[:, None], np.nan, values)

    def predict(self, frame: pd.DataFrame, level: float = 0.95, *, noise: bool = True) -> pd.DataFrame:
        """For each row: mean, lower and upper.

        The interval is for a new observation or, with `noise=False`, for the curve itself. For a yes/no
        target, all three are of the chance of yes.
        """
        return self.interval(self.encode(frame), level, noise=noise).set_axis(frame.index)

    def unusual(self, frame: pd.DataFrame) -> pd.Series:
        """For each row: whether it is unlike any fitted row, taking the inputs together."""
        return pd.Series(self.neighbours().unusual(self.encode(frame)), frame.index, name="unusual")

    def neighbours(self) -> Neighbours:
        return neighbours_of(self.terms, self.values)

    @property
    @abstractmethod
    def freedom(self) -> float:
        """The rows to spare, beyond the weights that they determine. At 0 nothing is known of the noise."""

    @property
    @abstractmethod
    def exact(self) -> bool:
        """Whether the residuals are mere rounding, and so have nothing to tell."""

    @property
    @abstractmethod
    def held_out_errors(self) -> np.ndarray:
        """Each row's error when it is predicted from all the others."""

    @property
    @abstractmethod
    def scaled_squares(self) -> np.ndarray:
        """Each squared residual, over the variance of the noise in its row."""

    @abstractmethod
    def is_straight(self, position: int) -> bool:
        """Whether each unit of an input adds the same."""

    @abstractmethod
    def weight_intervals(self, level: float = 0.95, *, shifted: bool = False) -> pd.DataFrame:
        """By term: weight, standard_error, lower and upper."""

    @abstractmethod
    def interval(
        self, values: np.ndarray, level: float = 0.95, *, noise: bool = True, only: int | None = None
    ) -> pd.DataFrame:
        """`predict` for encoded values. With `only`, they are that term's, and the rest are average."""

    @abstractmethod
    def shares(self, values: np.ndarray) -> np.ndarray:
        """How far each input moves each prediction from that of a typical row, in the target's units."""

    @abstractmethod
    def alone(self, position: int) -> np.ndarray:
        """The observed values, with the effects of all inputs but one taken out."""

    @abstractmethod
    def draws(self, values: np.ndarray, count: int) -> np.ndarray:
        """The means at `values` under `count` sets of weights that the data leaves plausible, a row each."""
