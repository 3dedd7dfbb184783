"""An effect among rows that are otherwise alike."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, Self

import numpy as np
import pandas as pd

from ....errors import InputError
from ....methods.doubly_robust.response import Response
from ....methods.doubly_robust.scales import Amounts, Shares
from ....stats.bases import SplineBasis
from ....stats.checks import Check
from ....stats.intervals import Estimate
from ....words import quoted
from ..checks import check_width
from ..result import EffectEstimate
from ..settings import Value
from .confounding import Sensitivity
from .segments import EffectSegment, Split

Shape = Literal["straight", "curved", "turning"]

_CURVE_POINTS = 41
_TAIL = 0.01
_BEND_LEVEL = 0.995
_NOTABLE_BEND = 0.1  # The least departure from a straight line, as a share of the curve's whole rise or fall.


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
class LikeRows(EffectEstimate):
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
    method: Literal["weighting", "partialling"]
    deciders: tuple[str, ...]
    """The held-fixed columns that each tell much about the lever, the most first."""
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

    @cached_property
    def checks(self) -> tuple[Check, ...]:
        change = self.response.estimates.change(self.telling, self.level)
        hidden = Check("hidden" if change.clear else "observed", "caution", self.sensitivity.robustness)
        return (
            *self.design_checks,
            check_width(change, self.spread),
            *[hidden] * (self.design == "observed"),
        )

    @property
    def own_figures(self) -> pd.DataFrame:
        doses, results = self.seen
        figures = pd.Series(results).groupby(doses.astype(int)).agg(size="size", average="mean")
        figures.index = pd.Index([self.lever.levels[place] for place in figures.index], name=self.lever.name)
        return figures.iloc[np.argsort(figures.index != (self.compared or [None])[0], kind="stable")]

    @property
    def segments(self) -> tuple[EffectSegment, ...]:
        """Two sets of rows, the one with the larger effect first. Empty unless the difference holds up."""
        return () if self.grade == "poor" else self.sides

    def between(self, start: Value, end: Value) -> Estimate:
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
        """The band is that of the difference from the table's own average."""
        doses = self.seen[0]
        places = np.unique(doses)
        if len(places) > _CURVE_POINTS:
            low, high = np.quantile(doses, [_TAIL, 1 - _TAIL])
            places = np.linspace(low, high, _CURVE_POINTS) if low < high else places[[0, -1]]
        basis = self.response.basis
        heights = self.scale.heights(basis(places), basis(doses).mean(axis=0), self.level)
        values = [self.lever.levels[int(place)] for place in places] if self.lever.levels else places
        return pd.DataFrame(heights, pd.Index(values, name=self.lever.name), list(Estimate._fields))
