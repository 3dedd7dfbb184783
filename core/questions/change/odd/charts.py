"""One odd stretch, within its whole history."""

import numpy as np
import plotly.graph_objects as go

from ....charts import BLUE, GREY, MAX_POINTS, RED, canvas, dots, line, shading
from ....tables.time.panels.totals import has_total
from ....tables.time.spans import local
from .analysis import OddPeriods

_AROUND = 100


def odd_figure(found: OddPeriods, row: int) -> go.Figure:
    """With nothing odd, the total or the first series. A blip in a long history has only its surroundings."""
    panel, times = found.panel, local(found.panel.frame.index)
    shown, marks, shapes = slice(None), [], []
    entry = None if found.table.empty else found.table.iloc[row]
    running = panel.frame.columns[panel.members() & panel.running][: None if has_total(panel) else 1]
    series = list(running if entry is None else entry["series"])
    actual = panel.frame[series]
    expected = found.expected[series].where(actual.notna())
    if found.summed:
        actual, expected = actual.sum(axis=1, min_count=1), expected.sum(axis=1, min_count=1)
    else:
        actual, expected = actual.mean(axis=1), expected.mean(axis=1)
    if entry is not None:
        odd = np.asarray((times >= entry["start"]) & (times <= entry["end"]))
        if entry["lasting"]:
            shapes, expected = [shading(entry["start"], entry["end"])], expected.where(odd)
        else:
            first, last = np.flatnonzero(odd)[[0, -1]]
            shown = slice(max(0, first - _AROUND), last + _AROUND)
            marks = [dots(times[odd], actual[odd], "Odd", RED, 10)]
    shown = slice(shown.start, shown.stop, -(-len(times[shown]) // MAX_POINTS))
    title = f"{panel.quantity.name}: {found.who(series)}" if panel.quantity else found.who(series)
    traces = [
        line(times[shown], actual.iloc[shown], "What happened", BLUE, 1.5),
        line(times[shown], expected.iloc[shown], "Expected", GREY, 2, "dash"),
        *marks,
    ]
    axis = panel.frame.index.name or "Time"
    return canvas(axis, title, height=320, traces=traces, shapes=shapes, hovermode="x unified")
