"""Charts of what a fit says about single rows, pairs of inputs and cycles, and of its best setting."""

from itertools import cycle
from typing import Any

import numpy as np
import plotly.graph_objects as go

from ...charts import (
    BLUE,
    GREY,
    ORANGE,
    PALETTE,
    PERCENT,
    Trace,
    by_sign,
    canvas,
    dots,
    faded,
    line,
    literal,
    row_axis,
    row_bars,
    ticks,
)
from ...words import unquoted
from .auto import AutoFit
from .base import Fit
from .best.analysis import BestSetting
from .best.text import setting_words
from .checks import calibration
from .prediction_text import MOST_REASONS, row_value
from .predictions import is_logged, own_name
from .slices import Slice
from .text import ranked_inputs
from .wording import axis_title

_MOST_INPUTS = 10


def why_figure(fit: Fit, values: np.ndarray) -> go.Figure:
    """What each input adds to, or takes from, the prediction for one encoded row."""
    shares = fit.shares(values)[:, 0]
    order = np.argsort(-np.abs(shares), kind="stable")
    shown, rest = np.split(order, [MOST_REASONS if len(order) > MOST_REASONS + 1 else len(order)])
    labels = [literal(unquoted(row_value(fit, k, values[k, 0]))) for k in shown]
    sizes = list(shares[shown])
    if len(rest):
        labels.append(f"The other {len(rest)}")
        sizes.append(shares[rest].sum())
    lengths, title = np.array(sizes), f"Added to {axis_title(fit.target)}"
    if fit.target.is_chance:
        lengths, title = 100 * lengths, "Percentage points added to the chance"
    elif is_logged(fit.target.variable):
        lengths, title = 100 * np.expm1(lengths), f"Change in {own_name(fit.target.variable)} (%)"
    trace = row_bars(lengths, "", by_sign(sizes), hovertemplate="%{x:+,.3~r}<extra></extra>")
    return canvas(title, "Input", height=110 + 30 * len(labels), traces=[trace], yaxis=row_axis(labels))


def calibration_figure(fit: AutoFit) -> go.Figure:
    table = calibration(fit.held_out, fit.observed)
    top = float(table[["chance", "share"]].to_numpy().max())
    traces = [
        line([0, top], [0, top], "Perfect", GREY, 2),
        dots(table["chance"], table["share"], "Groups of unseen rows", BLUE, 10),
    ]
    return canvas("Predicted chance", "How often it happened", traces=traces, xaxis=PERCENT, yaxis=PERCENT)


def slice_figure(fit: Fit, found: Slice) -> go.Figure:
    """A line for each column of the slice."""
    table = found.means
    x = table.index.map(literal) if table.index.dtype.kind in "OT" else table.index
    mode = "lines" if len(table) > 12 else "lines+markers"
    looks = zip(table.items(), cycle(PALETTE), cycle(("solid", "dash", "dot")))
    traces = [
        line(x, means, literal(name), colour, 2, dash, mode=mode) for (name, means), colour, dash in looks
    ]
    return canvas(
        found.along,
        axis_title(fit.target),
        height=340,
        traces=traces,
        showlegend=len(traces) > 1,
        xaxis={"type": "category"} if table.index.dtype.kind in "OT" else {},
        yaxis=PERCENT if fit.target.is_chance else {},
    )


def best_figure(best: BestSetting) -> go.Figure:
    """Where the setting, and the real rows nearest to it, lie in the range of each input."""
    fit = best.fit
    terms = [term for term in ranked_inputs(fit) if np.ptp(term.range)][:_MOST_INPUTS]
    positions = [fit.inputs.index(term.name) for term in terms]
    low, high = np.array([term.range for term in terms], float).reshape(-1, 2).T[:, :, None]
    rows = fit.places(best.nearest.index)
    own = (best.values[positions, None] - low) / (high - low)

    def marks(values: np.ndarray, name: str, *look: Any) -> Trace:
        places = (values[positions] - low) / (high - low)
        lines = np.repeat(np.arange(len(terms)), values.shape[1])
        return dots(places.ravel(), lines, name, *look, hoverinfo="skip")

    traces = [
        marks(fit.values[:, rows], "Nearest real rows", faded(BLUE, 0.45), 12),
        marks(best.values[:, None], "Best setting", ORANGE, 14, "diamond"),
    ]
    labels = [f"{own_name(term.variable)}: {setting_words(best, term.name).strip('“”')}" for term in terms]
    ends = [own.min(initial=0) - 0.04, own.max(initial=1) + 0.04]
    return canvas(
        "Place in the range that was seen",
        "Input",
        height=130 + 28 * len(terms),
        traces=traces,
        xaxis=ticks(["Lowest", "Middle", "Highest"], [0, 0.5, 1]) | {"zeroline": False, "range": ends},
        yaxis=row_axis(list(map(literal, labels))) | {"showgrid": True},
    )
