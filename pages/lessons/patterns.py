"""Lesson 6: many series, few patterns."""

import pandas as pd

from core.lessons import patterns
from core.lessons.patterns import patterns_figures
from core.tables.roles import Roles
from core.tables.time.settings import PanelSettings
from pages.widgets import show

from . import common


def lesson() -> None:
    common.begin("Can a few patterns fill the gaps, and the future?")
    tip = "Beside these, one month in six is hidden in every series."
    hidden = common.slider("Share of cells hidden", "hidden", 0.0, 0.8, 0.4, 0.1, tip)
    tip = "The strength of a pattern that flips its sign each month, beside a slow wave."
    zigzag = common.slider("Zigzag", "zigzag", 0.0, 1.0, 0.8, 0.1, tip)
    series = common.slider(
        "Series to show", "series", 1, patterns.SERIES, 1, 1, "Each mixes the two patterns in its own way."
    )
    result = common.simulate(patterns.complete, hidden, zigzag, common.seed())
    alts = [*(f"One series by {method}" for method in result.estimates), "The table, with its hidden cells"]
    common.present(result, patterns_figures, series, alts=alts, rows=[3, 1])
    show.text(
        "Dots are the cells that were seen, the dotted line is the truth, and the solid line is the "
        "estimate. In grey months every series is hidden. In the table, blue is high and orange is low. "
        "TRMF is temporal regularised matrix factorisation."
    )
    common.follow_up(
        [
            "Turn the zigzag to 0. Where does smoothing beat plain factorisation? Does either forecast?",
            "Turn it to 1, and look at a grey month in the past. Which way does smoothing guess?",
            "Hide 80% of the cells. How can a series be rebuilt from so few of its own?",
        ],
        r"""
All three write the table as $Y \approx F X$, with two patterns in the rows of $X$, and fit only the cells
that were seen. They differ in what they ask of a pattern over time:

| Method | Penalty | A month with no data |
|---|---|---|
| Plain factorisation | $\sum_t x_t^2$ | the average |
| Graph smoothing | $\sum_{t,s} G_{ts} (x_t - x_s)^2$, with neighbours linked | between its neighbours |
| TRMF | $\sum_t \big(x_t - \sum_l w_l\, x_{t-l}\big)^2$ | what the pattern's own rhythm expects |

The smoothing penalty is $\mathbf x^\top L \mathbf x$, for the graph's Laplacian $L$. As $G \ge 0$, it can
only pull months together; a zigzag, whose autocorrelation is negative, needs them pushed apart. Nor can $G$
be learned, since $G = 0$ always costs least. TRMF learns $w$, of either sign, and the same $w$ rolls each
pattern into the future.
""",
    )
    send_series("Wave and zigzag", result.table)


def send_series(name: str, table: pd.DataFrame) -> None:
    """The series are amounts of one thing, which their names do not say."""
    names = tuple(table.columns[1:])
    roles = Roles(time="Month", measures=dict.fromkeys(names, "amount"))
    common.send(
        name, table, "forecast", "Forecast", roles=roles, panel=PanelSettings(("Month",), value=names)
    )
