"""What `forecast` returns."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from ...methods.forecaster import TrmfSettings
from ...notes import Note
from ...tables.tidy import as_names
from ...tables.time.panels.panel import Measure, Panel, Subtotal
from ...tables.time.panels.subtotals import subtotals
from .engine.running import Run
from .patterns import Patterns
from .regressors.adjusted_run import AdjustedRun
from .regressors.parts import Part, forecast_parts
from .regressors.trial import verdict_table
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
    adjusted: AdjustedRun = field(repr=False)
    """The arrays from which other bands, totals and scenarios can be made without fitting again."""

    @property
    def run(self) -> Run:
        return self.adjusted.run

    @property
    def holidays(self) -> str | None:
        """The place whose holidays were given, or were found in the history."""
        return self.adjusted.adjustment.place

    @property
    def effects(self) -> pd.DataFrame:
        """Each effect that was tried: its kind, whether it was kept, and the share of error that it saved."""
        return verdict_table(self.adjusted.adjustment.verdicts)

    @cached_property
    def parts(self) -> dict[Part, pd.DataFrame]:
        """Frames that add up to `mean`, by kind and name: ("level", "Level"), ("driver", "Price")."""
        return {
            part: pd.DataFrame(np.where(is_over(self.panel), 0.0, each), self.mean.index, self.mean.columns)
            for part, each in forecast_parts(self.adjusted, self.panel.values).items()
        }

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
        """The mean, lower and upper of one series, of a `Subtotal` or, for None, of the total."""
        if series is None:
            return self.total
        if isinstance(series, Subtotal):
            return total_path(self.panel, self.adjusted, self.panel.members(series), self.settings.level)
        return pd.DataFrame({name: getattr(self, name)[series] for name in self.total.columns})

    def subtotals(self, by: str | Sequence[str]) -> pd.DataFrame:
        """The mean, lower and upper of each group, such as each region. The rows are (the keys, the time)."""
        names = as_names(by)
        paths = {
            tuple(part for part in each.keys if part is not None): self.path(each)
            for each in subtotals(self.panel, names)
        }
        return pd.concat(paths, names=[name for name in self.panel.tags if name in names])

    def ongoing(self, frame: pd.DataFrame) -> pd.DataFrame:
        """`mean`, `lower` or `upper`, blank for the series that have closed."""
        return frame.mask(np.broadcast_to(self.panel.ended, frame.shape))


def is_over(panel: Panel) -> np.ndarray:
    """A closed shop sells nothing. Of a price or a reading, one can only say how it would have gone on."""
    return panel.ended & bool(panel.quantity and panel.quantity.adds_up)


def total_path(panel: Panel, adjusted: AdjustedRun, members: np.ndarray, level: float) -> pd.DataFrame:
    """The mean, lower and upper of the sum of those of `members`, a mask of the series, that still run."""
    members = members & panel.running
    lower, upper = adjusted.band_of_sum(panel.values, members, level)
    path = {"mean": adjusted.mean[:, members].sum(axis=1), "lower": lower, "upper": upper}
    return pd.DataFrame(path, panel.future(len(lower)))
