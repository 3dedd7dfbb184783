"""What `estimate_effect` returns, however the lever was decided."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from ...errors import InputError
from ...notes import Note
from ...stats.checks import GRADE_OF, Grade, worst
from ...stats.intervals import Estimate
from ...tables.roles import Design
from ...tables.variables import Variable
from ...words import named, quoted
from .settings import Among, Value


def position_of(lever: Variable, value: Value) -> float:
    """A value of the lever, as the estimators hold it. A yes/no lever also takes True and False."""
    if lever.levels:
        position = lever.positions([value])[0]
        if np.isnan(position) and lever.kind == "yes_no" and value in (0, 1):
            return float(value)
        if np.isnan(position):
            raise InputError(
                f"{quoted(lever.name)} has no value {quoted(value)}. "
                f"Choose from {named(lever.levels, most=12)}."
            )
        return position
    if not isinstance(value, Real) or not np.isfinite(float(value)):
        raise InputError(f"{quoted(lever.name)} cannot be set to {quoted(value)}. Give it a number.")
    return float(value)


@dataclass(frozen=True, eq=False, kw_only=True)
class EffectEstimate(ABC):
    """The effect of a lever on an outcome. For a yes/no outcome, 0.01 is one percentage point."""

    design: Design
    lever: Variable
    outcome: Variable
    level: float
    naive: float
    """The raw difference between the averages or, for a number, the raw slope."""
    adjusted_for: tuple[str, ...]
    among: Among
    compared: tuple[Value, Value] | None
    """The two levels of a yes/no lever or a category."""
    rows: int
    """Among how many rows the answer holds."""
    notes: tuple[Note, ...]

    @property
    def change(self) -> Estimate:
        assert self.compared
        return self.between(*self.compared)

    @property
    def estimate(self) -> float:
        """From the first of `compared` to the second or, for a number, the average slope per unit."""
        return self.change.estimate

    @property
    def lower(self) -> float:
        return self.change.lower

    @property
    def upper(self) -> float:
        return self.change.upper

    @property
    def grade(self) -> Grade:
        return GRADE_OF[worst(self.checks).status]

    @property
    def arms(self) -> pd.DataFrame:
        """By level of the lever: its size and average, and its lift on the first of `compared`, from lower
        to upper."""
        if not self.compared:
            return pd.DataFrame(columns=["size", "average", "lift", "lower", "upper"])
        own = self.own_figures
        lifts = [self.between(self.compared[0], level) for level in own.index]
        return own.join(pd.DataFrame(lifts, own.index, ["lift", "lower", "upper"]))

    @property
    def by_period(self) -> pd.DataFrame:
        """The effect by periods since a rollout's start, which is period 0. Empty for other designs."""
        return pd.DataFrame(columns=list(Estimate._fields)).rename_axis("period")

    @property
    def curve(self) -> pd.DataFrame:
        """By value of the lever, the outcome's average if all rows had that value: estimate, lower and
        upper."""
        arms = self.arms
        heights = arms[["lift", "lower", "upper"]] + arms["average"].iloc[0]
        return heights.rename(columns={"lift": "estimate"})

    def position(self, value: Value) -> float:
        """The number that stands for this value of the lever."""
        return position_of(self.lever, value)

    @abstractmethod
    def between(self, start: Value, end: Value) -> Estimate:
        """The change in the outcome's average for a move of the lever, all delays together."""

    @property
    @abstractmethod
    def own_figures(self) -> pd.DataFrame:
        """By level of the lever, the first of `compared` first: its size and its plain average."""

    @property
    @abstractmethod
    def checks(self) -> Sequence[Any]:
        """Each has a status. They stand in the order in which they would be given as the reason for a
        grade."""
