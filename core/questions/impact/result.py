"""What `impact` returns."""

from collections.abc import Hashable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from ...notes import Note
from ...stats.intervals import Estimate
from ...tables.time.panels.panel import Panel
from .placebos import Counterfactual

_ROUNDING = 1e-9


@dataclass(frozen=True, eq=False, kw_only=True)
class Impact:
    estimate: float
    """What happened less what would have, in an average period from the start on. The treated series are
    summed, unless they are `averaged`.
    """
    lower: float
    upper: float
    level: float
    path: pd.DataFrame
    """By period, before the event too: actual, expected, and from the start on its lower and upper."""
    start: int
    """The event's first row in `path`."""
    treated: tuple[Hashable, ...]
    units: tuple[Hashable, ...]
    """The whole shops, say, that those series make up."""
    controls: pd.Series
    """The series or whole units compared with, and the share of each in the comparison, largest first."""
    blend: pd.Series
    """The share of each method."""
    averaged: bool
    notes: tuple[Note, ...]
    panel: Panel = field(repr=False)
    counterfactual: Counterfactual = field(repr=False)

    @property
    def actual(self) -> pd.Series:
        """From the start on. NaN where a treated series has no whole value: such a period does not count."""
        return self.path["actual"].iloc[self.start :]

    @property
    def expected(self) -> pd.Series:
        """What would have happened from the start on, without the event."""
        return self.path["expected"].iloc[self.start :]

    @property
    def periods(self) -> int:
        return int(self.actual.count())

    @property
    def total(self) -> float:
        """The estimate over all the periods. It means nothing for a level."""
        return self.estimate * self.periods

    def share(self, difference: float) -> float:
        """A difference as a share of what would then have happened. NaN unless that is positive."""
        without = float(self.actual.mean()) - difference
        return difference / without if without > 0 else np.nan

    @property
    def relative(self) -> float:
        """The estimate as a share of what was expected: 0.1 is 10% more."""
        return self.share(self.estimate)

    @property
    def interval(self) -> Estimate:
        return Estimate(self.estimate, self.lower, self.upper)

    @property
    def clear(self) -> bool:
        return self.interval.clear and abs(self.estimate) > _ROUNDING * float(self.actual.abs().mean())

    @property
    def placebos(self) -> np.ndarray:
        """The effects that were found where there was no event, scaled to the treated series."""
        expected = float(self.actual.mean()) - self.estimate
        return self.counterfactual.moved(expected, self.counterfactual.placebos) - expected

    @property
    def as_large(self) -> int:
        """How many of the placebos are as far from nothing as the estimate."""
        return int((np.abs(self.counterfactual.placebos) >= abs(self.counterfactual.later[0])).sum())
