"""A fit's tables: each input's effect, the weights, the sizes, the odd rows, and predictions."""

from typing import Any

import numpy as np
import pandas as pd

from .checks import oddities
from .result import CurveFit
from .terms import Curve, Levels

_MOST_ODD_ROWS = 200


def effect_curve(fit: CurveFit, name: Any, *, beyond: float = 0.0, level: float = 0.95) -> pd.DataFrame:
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


def weight_table(fit: CurveFit) -> pd.DataFrame:
    """The weights of the written equation, with their 95% intervals."""
    table = fit.weight_intervals(shifted=True).reset_index()
    return table.set_axis(["Term", "Weight", "Standard error", "Lower 95%", "Upper 95%"], axis="columns")


def size_table(comparison: pd.DataFrame) -> pd.DataFrame:
    """The result of `compare_bases`, for people."""
    titles = ["Basis", "Size", "Weights", "Training error", "Held-out error", "Log evidence"]
    return comparison.reset_index().set_axis(titles, axis="columns")


def row_numbers(fit: CurveFit, frame: pd.DataFrame) -> pd.Index:
    """What to call each row that was used. A table's own numbering, which survives filters, counts from 1."""
    labels = frame.index[fit.positions]
    return labels + 1 if labels.dtype.kind in "iu" else labels.to_flat_index()


def _beside(frame: pd.DataFrame, results: dict[str, Any], *, first: bool = False) -> pd.DataFrame:
    """The frame with more columns, none of which takes the place of one of the user's."""
    taken, renamed = set(map(str, frame.columns)), {}
    for name, values in results.items():
        while name in taken:
            name += " (Whycast)"
        renamed[name] = values
    parts = [frame.reset_index(drop=True), pd.DataFrame(renamed)]
    return pd.concat(parts[::-1] if first else parts, axis="columns")


def odd_rows(fit: CurveFit, frame: pd.DataFrame) -> pd.DataFrame:
    """The rows of `frame`, the table that was fitted, that lie far from the fit or sway it: worst first."""
    far, sways = oddities(fit)
    odd = np.flatnonzero(far | sways)
    odd = odd[np.argsort(-np.abs(fit.residuals[odd]), kind="stable")][:_MOST_ODD_ROWS]
    reasons = np.array(["", "Far from the fit", "Sways the fit", "Far from the fit, and sways it"])
    results = {
        "Row": row_numbers(fit, frame)[odd],
        "Why": reasons[far[odd] + 2 * sways[odd]],
        "Expected": fit.fitted[odd],
        "Off by": fit.residuals[odd],
    }
    return _beside(frame.iloc[fit.positions[odd]], results, first=True)


def prediction_table(fit: CurveFit, frame: pd.DataFrame, level: float = 0.95) -> pd.DataFrame:
    """`frame`, then each row's prediction, both intervals, and a remark on those not to be relied on."""
    values = fit.encode(frame)
    remarks = np.full(len(frame), "", dtype=object)
    for term, x in zip(fit.terms, values, strict=True):
        remarks[np.isnan(x)] += f"Missing {term.name}. "
        if isinstance(term, Curve):
            remarks[(x < term.functions.low) | (x > term.functions.high)] += (
                f"Outside the fitted range of {term.name}. "
            )
        else:
            remarks[x < 0] += f"A category of {term.name} that the fit has not seen. "
            x[x < 0] = np.nan
    new, curve = fit.interval(values, level), fit.interval(values, level, noise=False)
    results = {
        f"Predicted {fit.settings.target}": new["mean"],
        f"New observation, lower {level:.0%}": new["lower"],
        f"New observation, upper {level:.0%}": new["upper"],
        f"Average, lower {level:.0%}": curve["lower"],
        f"Average, upper {level:.0%}": curve["upper"],
        "Remark": pd.Series(remarks, dtype=str).str.rstrip(),
    }
    return _beside(frame, results)


def typical_row(fit: CurveFit) -> dict[Any, Any]:
    """A middling observed value of each number or date, and each category's commonest."""
    return {
        term.name: term.decode(
            np.quantile(x, [0.5], method="lower") if isinstance(term, Curve) else np.zeros(1)
        )[0]
        for term, x in zip(fit.terms, fit.values, strict=True)
    }
