"""A fit's tables: each input's effect, the weights, the sizes and the odd rows."""

from typing import Any

import numpy as np
import pandas as pd

from ...stats.arrays import some_rows
from .auto import AutoFit
from .base import Fit
from .checks import oddities
from .predictions import beside, unlogged, without_logs
from .terms import Levels

_MOST_ODD_ROWS = 200
_IN_USE = 0.2  # A component with fewer weights in effect has shrunk to nothing.


def effect_curve(fit: Fit, name: Any, *, beyond: float = 0.0, level: float = 0.95) -> pd.DataFrame:
    """The prediction as one input varies and the others add their average, indexed by that input.

    Columns: mean; curve_lower and curve_upper; lower and upper, for a new observation. A curve runs past each
    end of the data by the share `beyond` of its range.
    """
    position = fit.inputs.index(name)
    term = fit.terms[position]
    if isinstance(term, Levels):
        grid = np.arange(len(term.levels), dtype=float)
    else:
        low, high = term.range
        grid = np.linspace(low - beyond * (high - low), high + beyond * (high - low), 241)
    curve = fit.interval(grid[None], level, noise=False, only=position).add_prefix("curve_")
    table = fit.interval(grid[None], level, only=position).join(curve.drop(columns="curve_mean"))
    return table.set_axis(pd.Index(term.decode(grid), name=name))


def weight_table(fit: Fit) -> pd.DataFrame:
    """The weights of the written equation, with their 95% intervals."""
    table = fit.weight_intervals(shifted=True).reset_index()
    return table.set_axis(["Term", "Weight", "Standard error", "Lower 95%", "Upper 95%"], axis="columns")


def shape_table(fit: AutoFit) -> pd.DataFrame:
    """What each input, and each pair, has earned: the one that moves the prediction most first."""
    model = fit.model
    sample = fit.values[:, some_rows(len(fit.observed), 5000)]
    by_inputs: dict[tuple[int, ...], list[int]] = {}
    for number, component in enumerate(model.components):
        by_inputs.setdefault(tuple(sorted(set(component.positions))), []).append(number)
    lines = []
    for positions, numbers in by_inputs.items():
        parts = np.array([model.part(model.components[k], sample) for k in numbers])
        determined = model.determined[1:][numbers]
        kinds = [
            model.components[k].kind for k, used in zip(numbers, determined, strict=True) if used > _IN_USE
        ]
        if "curve" in kinds:
            kinds = [kind for kind in kinds if kind != "straight"]
        name = " × ".join(str(fit.inputs[position]) for position in positions)
        lines.append(
            (name, ", ".join(dict.fromkeys(kinds)) or "none", determined.sum(), parts.sum(axis=0).var())
        )
    table = pd.DataFrame(lines, columns=["Input", "Shape", "Weights in effect", "Share of the fit"])
    table["Share of the fit"] /= table["Share of the fit"].sum() or 1.0
    return table.sort_values("Share of the fit", ascending=False, ignore_index=True)


def size_table(comparison: pd.DataFrame) -> pd.DataFrame:
    """The result of `compare_bases`, for people."""
    titles = ["Basis", "Size", "Weights", "Training error", "Held-out error", "Log evidence"]
    return comparison.reset_index().set_axis(titles, axis="columns")


def row_numbers(fit: Fit, frame: pd.DataFrame) -> pd.Index:
    """What to call each row that was used. A table's own numbering, which survives filters, counts from 1."""
    labels = frame.index[fit.positions]
    return labels + 1 if labels.dtype.kind in "iu" else labels.to_flat_index()


def odd_rows(fit: Fit, frame: pd.DataFrame) -> pd.DataFrame:
    """The rows of `frame`, the table that was fitted, that lie far from the fit or sway it: worst first."""
    far, sways = oddities(fit)
    odd = np.flatnonzero(far | sways)
    odd = odd[np.argsort(-np.abs(fit.residuals[odd]), kind="stable")][:_MOST_ODD_ROWS]
    reasons = np.array(["", "Far from the fit", "Sways the fit", "Far from the fit, and sways it"])
    actual, expected = unlogged(fit.target.variable, np.array([fit.observed[odd], fit.fitted[odd]]))
    results = {
        "Row": row_numbers(fit, frame)[odd],
        "Why": reasons[far[odd] + 2 * sways[odd]],
        "Expected": expected,
        "Off by": actual - expected,
    }
    return beside(without_logs(fit, frame.iloc[fit.positions[odd]]), results, first=True)
