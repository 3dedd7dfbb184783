"""A table of amounts that has no row on certain holidays, year after year, is closed on them."""

import numpy as np
import pandas as pd

from ....tables.time.panels.panel import Cell, Panel, is_whole
from ..settings import AUTO, COMMON
from .countries import best_place, holiday_table
from .events import Occurrences
from .spans import Spans

CLOSED = "Closed days"
_SHUT = 0.9
"""The chance that a holiday of a closed kind has no row. A day in lieu may be worked."""
_PROOF = 9.0
"""A log Bayes factor. The place, or the date, is the best of hundreds."""


def closures(panel: Panel, spans: Spans | None, holidays: str) -> list[Occurrences]:
    """As an event that takes all away. `spans` are those of the panel's periods and the forecast's."""
    steps = len(panel.frame)
    if spans is None or not spans.daily or not all(each.adds_up for each in panel.measures):
        return []
    lacking = (panel.states == Cell.MISSING).any(axis=1) & ~is_whole(panel.states).any(axis=1)
    absent = pd.Series(lacking).groupby(spans.first[:steps]).all()
    if absent.sum() < 2 or (panel.values < 0).any():
        return []

    def evidence(days: np.ndarray, names: np.ndarray) -> np.ndarray:
        """For each name, that it is a closed day against its being any day."""
        seen = absent.reindex(days).to_numpy(float)
        rate = (absent.sum() + 1) / (len(absent) + 2)
        odds = np.select([seen == 1, seen == 0], np.log([_SHUT / rate, (1 - _SHUT) / (1 - rate)]))
        return np.bincount(names, odds, 1)

    def mixed(days: np.ndarray, names: np.ndarray) -> np.ndarray:
        return np.logaddexp(evidence(days, names), 0) - np.log(2)

    dates = spans.days.to_numpy().astype("datetime64[D]")
    of_year = (31 * spans.days.month + spans.days.day).to_numpy()
    closed = dates[evidence(dates, of_year)[of_year] > _PROOF]
    if holidays != COMMON:
        given = None if holidays == AUTO else holidays
        place = given if given and "-" in given else best_place(mixed, spans.years, given)
        days, names, _ = holiday_table((place,), spans.years)
        if mixed(days, names).sum() > (0 if given else _PROOF):
            closed = np.append(closed, days[evidence(days, names)[names] > 1])
    cover = spans.counted(spans.marked(closed))
    cover[:steps] *= lacking
    return [Occurrences(CLOSED, cover[:, None], -100.0, False)] if cover.any() else []
