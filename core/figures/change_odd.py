"""An odd stretch among its neighbours, beside what was expected."""

import numpy as np
import plotly.graph_objects as go

from ..changes.odd import OddPeriods
from ..forecasting.impact.spans import local
from ..tables.time.panels.measures import has_total
from .style import BLUE, GREY, RED, canvas

_AROUND = 45
"""Periods shown on each side."""


def odd_figure(found: OddPeriods, row: int) -> go.Figure:
    """With nothing odd, the latest periods of the total, or of the first series."""
    panel, times = found.panel, local(found.panel.frame.index)
    odd = np.zeros(len(times), bool)
    if found.table.empty:
        series = list(panel.frame.columns[panel.members() & panel.running][: None if has_total(panel) else 1])
        shown = slice(-2 * _AROUND, None)
    else:
        entry = found.table.iloc[row]
        series = list(entry["series"])
        odd = np.asarray((times >= entry["start"]) & (times <= entry["end"]))
        first, last = np.flatnonzero(odd)[[0, -1]]
        shown = slice(max(0, first - _AROUND), last + _AROUND)
    actual = panel.frame[series]
    expected = found.expected[series].where(actual.notna())
    if found.summed:
        actual, expected = actual.sum(axis=1, min_count=1), expected.sum(axis=1, min_count=1)
    else:
        actual, expected = actual.mean(axis=1), expected.mean(axis=1)
    title = f"{panel.quantity.name}: {found.who(series)}" if panel.quantity else found.who(series)
    figure = canvas(panel.frame.index.name or "Time", title, height=320, hovermode="x unified")
    dashed = {"color": GREY, "dash": "dash"}
    figure.add_scatter(x=times[shown], y=expected.iloc[shown], name="Expected", mode="lines", line=dashed)
    figure.add_scatter(
        x=times[shown], y=actual.iloc[shown], name="What happened", mode="lines", line={"color": BLUE}
    )
    figure.add_scatter(
        x=times[odd], y=actual[odd], name="Odd", mode="markers", marker={"color": RED, "size": 10}
    )
    return figure
