"""What an experiment found."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import ndtr

from ....methods.doubly_robust.response import Estimates
from ....methods.experiment import lift, relative_lift, tail_freedom
from ....stats.checks import Check, status_of
from ....stats.intervals import Estimate, critical_value, holm
from ..checks import check_cases, check_size, check_width
from ..result import EffectEstimate
from ..settings import Value
from ..values import is_yes_no
from .balance import differ_by_chance
from .trial import Trial

_SMALL_LIFT = 0.2
"""What "no effect" must rule out, as a share of the control's average."""
_FEW_LARGE = 5


@dataclass(frozen=True, eq=False, kw_only=True)
class Experiment(EffectEstimate):
    trial: Trial
    means: Estimates
    by: str | None
    parts: dict[str, tuple[float, Estimates]]
    """For each value of `by`: its size, and the arms' means within it."""
    design_checks: tuple[Check, ...]

    def contrast(self, start: Value, end: Value) -> np.ndarray:
        each = np.eye(len(self.means.values))
        return each[int(self.position(end))] - each[int(self.position(start))]

    def _lift(self, means: Estimates, start: Value, end: Value) -> Estimate:
        found = lift(means, self.contrast(start, end), self.level)
        return found.within(-1, 1, self.level) if is_yes_no(self.outcome) else found

    def between(self, start: Value, end: Value) -> Estimate:
        return self._lift(self.means, start, end)

    def share(self, start: Value, end: Value) -> Estimate | None:
        """That change as a share of the average at `start`, if the outcome has a natural zero."""
        if self.outcome.kind == "scale" or self.outcome.transforms or "°" in self.outcome.unit:
            return None
        return relative_lift(self.means, int(self.position(start)), int(self.position(end)), self.level)

    @property
    def own_figures(self) -> pd.DataFrame:
        assert self.compared
        figures = {"size": self.trial.sizes.round().astype(int), "average": self.trial.averages}
        table = pd.DataFrame(figures, pd.Index(self.lever.levels, name=self.lever.name))
        return table.iloc[np.argsort(table.index != self.compared[0], kind="stable")]

    @cached_property
    def arms(self) -> pd.DataFrame:
        """Also each lift as a share of the control's, and whether it is `clear`, given the number of arms."""
        table = super().arms
        shares = [self.share(table.index[0], arm) or [np.nan] * 3 for arm in table.index]
        table[["relative", "relative_lower", "relative_upper"]] = np.array(shares)
        lifts = [self.between(table.index[0], arm) for arm in table.index[1:]]
        return table.assign(clear=[False, *self._clear(lifts)])

    @property
    def curve(self) -> pd.DataFrame:
        means = self.means.changes(np.eye(len(self.means.values)), self.level)
        if is_yes_no(self.outcome):
            means = [each.within(0, 1, self.level) for each in means]
        return pd.DataFrame(means, pd.Index(self.lever.levels, name=self.lever.name))

    @cached_property
    def by_segment(self) -> pd.DataFrame:
        """By value of `by`, for the two `compared` arms: size, lift, lower, upper, and clear among so
        many."""
        assert self.compared
        lifts = [self._lift(means, *self.compared) for _, means in self.parts.values()]
        table = pd.DataFrame(lifts, pd.Index(list(self.parts), name=self.by), ["lift", "lower", "upper"])
        table.insert(0, "size", [round(size) for size, _ in self.parts.values()])
        return table.assign(clear=self._clear(lifts))

    @property
    def segments_differ(self) -> bool:
        table = self.by_segment
        errors = (table["upper"] - table["lower"]) / 2 / critical_value(self.level)
        return (
            len(table) > 1
            and differ_by_chance(table["lift"].to_numpy(), errors.to_numpy() ** 2) < 1 - self.level
        )

    def _clear(self, lifts: list[Estimate]) -> np.ndarray:
        z = np.array([abs(each.estimate) / (each.margin + 1e-300) for each in lifts]) * critical_value(
            self.level
        )
        return holm(2 * ndtr(-z), 1 - self.level) & np.array([each.clear for each in lifts], bool)

    @cached_property
    def checks(self) -> tuple[Check, ...]:
        trial, arms = self.trial, self.arms
        checks = [*self.design_checks, check_size(2 * trial.sizes.min(), filter(None, [trial.unit]))]
        if is_yes_no(self.outcome):
            checks += check_cases(trial.values, trial.weights)
        contrasts = [self.contrast(arms.index[0], arm) for arm in arms.index[1:]]
        if min(tail_freedom(self.means, each) for each in contrasts) < _FEW_LARGE and len(trial.values) > 100:
            checks.append(Check("tails", "caution"))
        spread = np.sqrt(
            np.average(
                (trial.values - trial.averages[trial.arms]) ** 2
                + (0 if trial.noise is None else trial.noise),
                weights=trial.weights,
            )
        )
        base = abs(arms["average"].iloc[0])
        natural = self.share(*arms.index[:2]) is not None
        # Daily totals vary far less than their cases do.
        scale = (
            (min(spread, 10 * _SMALL_LIFT * base) if not trial.per else 10 * _SMALL_LIFT * base)
            if natural
            else spread
        )
        lifts = arms[["lift", "lower", "upper"]].iloc[1:]
        told = lifts[arms["clear"].iloc[1:]] if arms["clear"].any() else lifts
        widths = [check_width(Estimate(*row), scale or 1.0) for row in told.to_numpy()]
        width = (min if arms["clear"].any() else max)(widths, key=lambda check: check.value)
        # However wide, the interval of a sound experiment is true.
        return (*checks, Check("width", status_of(caution=width.status != "passed"), width.value))
