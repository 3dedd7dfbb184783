"""What `estimate_effect` returns."""

from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Real
from typing import Literal, Self

import numpy as np
import pandas as pd

from ...errors import InputError
from ...methods.doubly_robust.response import Response
from ...methods.doubly_robust.scales import Amounts, Shares
from ...notes import Note
from ...stats.bases import SplineBasis
from ...stats.checks import GRADE_OF, Check, Grade, worst
from ...stats.intervals import Estimate
from ...tables.variables import Variable
from ...words import named, quoted
from .checks import check_width
from .confounding import Sensitivity
from .segments import EffectSegment, Split
from .settings import Among, Value

Shape = Literal["straight", "curved", "turning"]

_CURVE_POINTS = 41
_TAIL = 0.01
_BEND_LEVEL = 0.995
_NOTABLE_BEND = 0.1  # The least departure from a straight line, as a share of the curve's whole rise or fall.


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


def shape_of(response: Response, values: np.ndarray) -> Shape:
    """Whether the response clearly leaves the line between its ends, and whether it then turns back."""
    places = np.unique(np.quantile(values, np.linspace(0.025, 0.975, 9), method="nearest"))
    if not isinstance(response.basis, SplineBasis) or len(places) < 3:
        return "straight"
    points = response.total(response.basis(places))
    heights = points @ response.estimates.values
    along = (places[1:-1, None] - places[0]) / np.ptp(places)
    chord = (1 - along) * points[0] + along * points[-1]
    departures = response.estimates.changes(points[1:-1] - chord, _BEND_LEVEL)
    if not any(each.clear and abs(each.estimate) > _NOTABLE_BEND * np.ptp(heights) for each in departures):
        return "straight"
    for turn in (heights.argmin(), heights.argmax()):
        arms = response.estimates.changes(points[[0, -1]] - points[turn], _BEND_LEVEL)
        if all(arm.clear and abs(arm.estimate) > _NOTABLE_BEND * np.ptp(heights) for arm in arms):
            return "turning"
    return "curved"


@dataclass(frozen=True, eq=False, kw_only=True)
class EffectEstimate:
    """The effect of a lever on an outcome. For a yes/no outcome, 0.01 is one percentage point."""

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
    rows_asked: int
    holds_among: Split | None
    """Where some rows had no counterparts: what best describes those that had."""
    shape: Shape
    gap: pd.Series
    """Each held-fixed column's part of `naive - estimate`, the largest first."""
    swings: dict[tuple[str, ...], float]
    """Roughly how far the estimate would move if these doubtful columns were not held fixed."""
    sides: tuple[EffectSegment, ...]
    sensitivity: Sensitivity
    period: str | None
    """What delays are counted in. None if there was no search for them."""
    design_checks: tuple[Check, ...]
    """The checks that do not depend on `level`."""
    notes: tuple[Note, ...]
    method: Literal["weighting", "partialling"]
    decider: str | None
    """The held-fixed column that tells most about the lever."""
    response: Response
    scale: Amounts
    """Moves and the curve follow from this."""
    telling: np.ndarray
    """The contrast of the coefficients that the grade is about."""
    contrast: np.ndarray
    """`estimate`, as a weighted sum of the response's basis."""
    seen: tuple[np.ndarray, np.ndarray]
    """The lever and the outcome, row by row, as numbers."""
    spread: float
    """The outcome's standard deviation within groups: what an effect is small or large beside."""
    usual: np.ndarray
    """The lever's values as they would be in an average group: what a feasible move stays within."""

    def at(self, level: float) -> Self:
        """The same estimate, with intervals at another level."""
        return self if level == self.level else replace(self, level=level)

    @cached_property
    def change(self) -> Estimate:
        if self.compared:
            return self.between(*self.compared)
        return self._beyond_rounding(
            self.response.estimates.change(self.response.total(self.contrast), self.level)
        )

    def _beyond_rounding(self, change: Estimate) -> Estimate:
        """Where what is held fixed gives the outcome exactly, whatever is left of an effect is rounding."""
        return change.times(0.0) if any(check.kind == "formula" for check in self.design_checks) else change

    @property
    def shares(self) -> Shares | None:
        """The scale, if the effect is a share of the outcome."""
        return self.scale if isinstance(self.scale, Shares) else None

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

    @cached_property
    def checks(self) -> tuple[Check, ...]:
        """In the order in which they would be given as the reason for a grade."""
        change = self.response.estimates.change(self.telling, self.level)
        hidden = Check("hidden" if change.clear else "observed", "caution", self.sensitivity.robustness)
        return (*self.design_checks, check_width(change, self.spread), hidden)

    @property
    def grade(self) -> Grade:
        return GRADE_OF[worst(self.checks).status]

    @property
    def segments(self) -> tuple[EffectSegment, ...]:
        """Two sets of rows, the one with the larger effect first. Empty unless the difference holds up."""
        return () if self.grade == "poor" else self.sides

    def between(self, start: Value, end: Value) -> Estimate:
        """The change in the outcome's average for a move of the lever, all delays together."""
        before, after = self._points(start, end)
        return self._beyond_rounding(self.scale.change(before, after, self.level))

    def share(self, start: Value, end: Value) -> Estimate | None:
        """That change as a share of the outcome, if the effect is one."""
        before, after = self._points(start, end)
        return self.shares.share(before, after, self.level) if self.shares else None

    def delays(self, *move: Value) -> pd.DataFrame:
        """By delay, what a move that lasts one period does. The rows add up to `between(*move)`.

        With no move, they add up to `estimate`.
        """
        move = move or self.compared or ()
        before, after = self._points(*move) if move else (0 * self.contrast, self.contrast)
        scale = self.scale if move else Amounts(self.response, 0.0)
        changes = scale.by_delay(before, after, self.level)
        return pd.DataFrame(changes, columns=list(Estimate._fields)).rename_axis("delay")

    def position(self, value: Value) -> float:
        """The number that stands for this value of the lever in `seen`."""
        return position_of(self.lever, value)

    def _points(self, start: Value, end: Value) -> np.ndarray:
        places = np.array([self.position(value) for value in (start, end)])
        if self.compared and (absent := np.setdiff1d(places, self.seen[0])).size:
            level = self.lever.levels[int(absent[0])]
            raise InputError(
                f"{quoted(self.lever.name)} is {quoted(level)} in too few rows. Choose another value."
            )
        return self.response.basis(places)

    @cached_property
    def curve(self) -> pd.DataFrame:
        """By value of the lever, the outcome's average if all rows had that value: estimate, lower and upper.

        The band is that of the difference from the table's own average.
        """
        doses = self.seen[0]
        places = np.unique(doses)
        if len(places) > _CURVE_POINTS:
            low, high = np.quantile(doses, [_TAIL, 1 - _TAIL])
            places = np.linspace(low, high, _CURVE_POINTS) if low < high else places[[0, -1]]
        basis = self.response.basis
        heights = self.scale.heights(basis(places), basis(doses).mean(axis=0), self.level)
        values = [self.lever.levels[int(place)] for place in places] if self.lever.levels else places
        return pd.DataFrame(heights, pd.Index(values, name=self.lever.name), list(Estimate._fields))
