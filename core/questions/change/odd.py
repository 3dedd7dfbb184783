"""Odd periods: those furthest from what was expected, after seasons, holidays and drivers."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from ...notes import Note
from ...runtime.progress import Progress, silent
from ...runtime.threads import one_blas_thread
from ...tables.time.panels.frames import as_panel
from ...tables.time.panels.panel import Panel, is_whole
from ...tables.time.spans import local, span_name, span_of_rows
from ...words import counted, listed, named
from ..forecast.inputs import usable_values
from ..forecast.regressors.explaining import explain_history
from ..forecast.regressors.settings import AUTO, Event, as_moment
from .stretches import odd_stretches

MOST_LISTED = 10
_FEWEST_PERIODS = 12
_COLUMNS = ["when", "start", "end", "series", "actual", "expected", "difference", "spreads"]


@dataclass(frozen=True, eq=False)
class OddPeriods:
    table: pd.DataFrame
    """The largest first: when, start, end, series (a tuple), actual, expected, difference and spreads."""
    count: int
    """How many there are in all."""
    summed: bool
    """Whether an entry's values are added up, and not averaged."""
    expected: pd.DataFrame
    notes: tuple[Note, ...]
    panel: Panel = field(repr=False)

    def who(self, series: Sequence[Hashable], *, quote: bool = False) -> str:
        if len(series) <= 2:
            return named(series) if quote else listed(series)
        every = "all " if len(series) == self.panel.members().sum() else ""
        return every + counted(len(series), "series", "series")

    def event(self, row: int) -> Event:
        """An entry as a one-off event, which a forecast then keeps out of its pattern."""
        odd = self.table.iloc[row]
        start, end = (
            as_moment(each) if isinstance(each, pd.Timestamp) else each for each in odd[["start", "end"]]
        )
        every = len(odd["series"]) == self.panel.members().sum()
        name = f"Odd: {odd['when']}" if every else f"Odd: {self.who(odd['series'])}, {odd['when']}"
        return Event(name, start, end, () if every else tuple(map(str, odd["series"])))


def odd_periods(
    panel: pd.DataFrame,
    *,
    drivers: Mapping[str, pd.Series | pd.DataFrame] | None = None,
    holidays: str | None = AUTO,
    events: Sequence[Event] | None = None,
) -> OddPeriods:
    """The stretches of `panel` that are furthest from what was expected. The options are `forecast`'s."""
    return panel_oddities(as_panel(panel), {"drivers": drivers, "holidays": holidays, "events": events})


@one_blas_thread()
def panel_oddities(panel: Panel, plan: Mapping[str, Any], progress: Progress = silent) -> OddPeriods:
    values = np.where(is_whole(panel.states) & panel.members(), usable_values(panel, _FEWEST_PERIODS), np.nan)
    index, names = panel.frame.index, panel.frame.columns
    explained = explain_history(
        replace(panel, frame=pd.DataFrame(values, index, names)), **plan, progress=progress
    )
    expected = explained.expected.to_numpy()
    summed = all(measure.adds_up for measure in panel.measures)
    together = np.sum if summed else np.mean
    entries = []
    for rows, series, worst in odd_stretches(values, expected, explained.spread.to_numpy(), local(index)):
        seen = np.isfinite(values[rows, series])
        actual, usual = (together(cells[rows, series][seen]) for cells in (values, expected))
        when = span_name(span_of_rows(panel, rows.start, rows.stop - 1), panel)
        start, end = local(index[[rows.start, rows.stop - 1]])
        entries.append((when, start, end, tuple(names[series]), actual, usual, actual - usual, worst))
    table = pd.DataFrame(entries, columns=_COLUMNS).sort_values("difference", key=abs, ascending=False)
    listed_rows = table.head(MOST_LISTED).reset_index(drop=True)
    return OddPeriods(listed_rows, len(table), summed, explained.expected, tuple(explained.notes), panel)
