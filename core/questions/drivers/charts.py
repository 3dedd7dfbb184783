"""Charts of what goes with an outcome."""

import textwrap
from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from ...charts import (
    BLUE,
    GREY,
    ORANGE,
    PERCENT,
    bars,
    canvas,
    dots,
    faded,
    literal,
    row_axis,
    row_bars,
    ticks,
)
from ..fit.wording import axis_title
from .result import Driver, Drivers

_MOST_BARS = 10
_FEWEST_BARS = 5
_LABEL_WIDTH = 26


def _label(names: Sequence[object]) -> str:
    lines = [textwrap.shorten(str(name), 2 * _LABEL_WIDTH, placeholder="…") for name in names[:2]]
    lines = textwrap.wrap(lines[0], _LABEL_WIDTH) if len(names) == 1 else [lines[0], f"with {lines[1]}"]
    more = f" and {len(names) - 2} more" if len(names) > 2 else ""
    return "<br>".join(map(literal, lines)) + more


def importance_figure(found: Drivers) -> go.Figure:
    """A bar for each driver, or collinear cluster: the clear ones, and the next few."""
    ranked = [each for each in found.drivers if each.leads]
    last_clear = max((rank for rank, each in enumerate(ranked) if each.clear), default=0)
    shown = ranked[: int(np.clip(last_clear + 3, _FEWEST_BARS, _MOST_BARS))]
    traces = []
    for clear, name, colour in ((True, "Clear", BLUE), (False, "Could be chance", faded(GREY, 0.5))):
        if rows := [row for row, each in enumerate(shown) if each.clear == clear]:
            lengths = [shown[row].importance for row in rows]
            errors = {
                "array": [shown[row].ends[1] - shown[row].importance for row in rows],
                "arrayminus": [shown[row].importance - shown[row].ends[0] for row in rows],
                "color": GREY,
                "thickness": 1.5,
                "width": 3,
            }
            hover = "%{x:.1%}<extra></extra>"
            traces.append(row_bars(lengths, name, colour, y=rows, error_x=errors, hovertemplate=hover))
    longest = max(0.05, *(each.ends[1] for each in shown))
    title = "Column" if len(shown) == len(ranked) else f"Top {len(shown)} of {len(ranked)}"
    return canvas(
        f"Share of the variation in {found.own_name(found.outcome)}",
        title,
        height=120 + 32 * len(shown),
        traces=traces,
        barmode="overlay",
        showlegend=not all(each.clear for each in shown),
        xaxis=PERCENT | {"range": [0, 1.03 * longest]},
        yaxis=row_axis([_label([found.own_name(name) for name in each.cluster]) for each in shown]),
    )


def shape_figure(found: Drivers, driver: Driver) -> go.Figure:
    """The outcome in each class of a driver: as the rows have it, and with the others held fixed."""
    classes = driver.contrast.classes
    target = found.fit.target
    term = found.fit.terms[driver.position]
    ordered = driver.contrast.is_banded or getattr(term, "ordered", False)
    classes = classes if ordered else classes.sort_values("average", ascending=False)
    places = list(range(len(classes)))
    value = "%{y:.1%}" if target.is_chance else "%{y:,.4~r}"
    seen = bars(places, classes["average"], "In the rows", faded(BLUE, 0.75), customdata=classes["rows"])
    seen["hovertemplate"] = value + " in %{customdata:,} rows<extra></extra>"
    adjusted = dots(places, classes["adjusted"], "Other columns held fixed", ORANGE, 11, "diamond")
    adjusted |= {
        "mode": "lines+markers" if ordered else "markers",
        "hovertemplate": value + "<extra></extra>",
    }
    percents = {"tickformat": ".0%" if classes["average"].max() > 0.05 else ".1%"}
    labels = [literal(name.removeprefix("in the ").replace(" to under ", " to ")) for name in classes.index]
    scope = f", within each {', '.join(map(str, found.held))}" if driver.contrast.is_relative else ""
    return canvas(
        f"{found.own_name(driver.column)}{scope}",
        axis_title(target),
        height=300,
        traces=[seen, adjusted],
        xaxis=ticks(labels),
        yaxis=percents if target.is_chance else {},
    )
