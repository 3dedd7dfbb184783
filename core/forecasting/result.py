"""What `forecast` returns."""

from collections.abc import Hashable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from ..notes import Note
from ..tables.time.panels.panel import Measure, Panel
from .engine.running import Run
from .models.task import TrmfSettings
from .patterns import Patterns
from .settings import ForecastSettings
from .trials import Trials


@dataclass(frozen=True, eq=False, kw_only=True)
class Forecast:
    mean: pd.DataFrame
    """Future periods x series, like `lower` and `upper`."""
    lower: pd.DataFrame
    upper: pd.DataFrame
    total: pd.DataFrame
    """The sum of the series that have not closed: mean, lower and upper."""
    panel: Panel = field(repr=False)
    settings: ForecastSettings
    seasons: tuple[int, ...]
    weights: pd.DataFrame
    """Series x the members of the blend."""
    recipe: TrmfSettings
    """TRMF's settings, as they were used."""
    trials: Trials
    patterns: Patterns | None
    set_aside: pd.DataFrame
    """The odd values that the models did not see: time, series, value, expected."""
    notes: tuple[Note, ...]
    run: Run = field(repr=False)
    """The engine's arrays, from which other bands and totals can be made without fitting again."""

    @property
    def history(self) -> pd.DataFrame:
        """The panel on its calendar."""
        return self.panel.frame

    @property
    def unit(self) -> str:
        return self.panel.unit

    @property
    def quantity(self) -> Measure | None:
        return self.panel.quantity

    @property
    def totalled(self) -> pd.Index:
        """The series in the total."""
        return self.mean.columns[self.panel.members() & self.panel.running]

    def path(self, series: Hashable | None = None) -> pd.DataFrame:
        """The mean, lower and upper of one series or, for None, of the total."""
        if series is None:
            return self.total
        return pd.DataFrame({name: getattr(self, name)[series] for name in self.total.columns})

    def ongoing(self, frame: pd.DataFrame) -> pd.DataFrame:
        """`mean`, `lower` or `upper`, blank for the series that have closed."""
        return frame.mask(np.broadcast_to(self.panel.ended, frame.shape))
