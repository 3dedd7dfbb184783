"""What a start in some groups did."""

from dataclasses import dataclass

import pandas as pd

from ....stats.intervals import Estimate
from ...grading import Finding
from ..result import EffectEstimate
from ..settings import Value
from .schedule import Schedule


@dataclass(frozen=True, eq=False, kw_only=True)
class Rollout(EffectEstimate):
    """The estimate is the average over the treated rows."""

    effect: Estimate
    periods: pd.DataFrame
    figures: pd.DataFrame
    schedule: Schedule
    treated: tuple[str, ...]
    """The groups that count as treated."""
    period: str
    findings: tuple[Finding, ...]

    def between(self, start: Value, end: Value) -> Estimate:
        assert self.compared
        off, on = map(self.position, self.compared)
        return self.effect.times((self.position(end) - self.position(start)) / (on - off))

    @property
    def expected(self) -> float:
        """The treated rows' average, had there been no start."""
        return float(self.figures["average"].iloc[1]) - self.effect.estimate

    @property
    def curve(self) -> pd.DataFrame:
        return pd.DataFrame(
            [[self.expected + each for each in self.effect.times(on)] for on in (0, 1)],
            self.figures.index,
            list(Estimate._fields),
        )

    @property
    def by_period(self) -> pd.DataFrame:
        return self.periods

    @property
    def own_figures(self) -> pd.DataFrame:
        return self.figures

    @property
    def checks(self) -> tuple[Finding, ...]:
        return self.findings
