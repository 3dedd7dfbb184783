"""What one curve an input cannot show: how two inputs interact, and the cycles of a date."""

import calendar
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...stats.arrays import some_rows
from .auto import AutoFit
from .classes import classes_of
from .predictions import own_name, unlogged
from .terms import Curve

_MOST_LINES = 5
_MOST_PAIRS = 8


@dataclass(frozen=True, eq=False)
class Slice:
    title: str
    along: str
    means: pd.DataFrame
    """Mean predictions: a row for each place along the axis, and a column for each line."""


def slices(fit: AutoFit) -> list[Slice]:
    """The cycles of each date, then the pairs, from the strongest."""
    rows = some_rows(len(fit.observed), 20_000)
    values = fit.values[:, rows]
    model = fit.model
    parts: dict[tuple[tuple[int, str], ...], np.ndarray] = {}
    for component in model.components:
        key = tuple(
            sorted((each.position, each.kind if each.kind in _CYCLES else "") for each in component.marginals)
        )
        parts[key] = parts.get(key, 0.0) + model.part(component, values)
    strong = [key for key, part in parts.items() if part.std() > 0.03 * fit.sums.std()]
    strong.sort(key=lambda key: (len(key), -parts[key].std()))
    found = []
    for key in [key for key in strong if len(key) == 2 or key[0][1]][:_MOST_PAIRS]:
        own = sum(part for other, part in parts.items() if set(other) <= set(key))
        means = pd.Series(unlogged(fit.target.variable, model.link.mean(fit.sums.mean() + own)))
        axes = sorted((_axis(fit, values, *each) for each in key), key=lambda axis: -axis.nunique())
        found.append(_slice(means, axes))
    return found


_CYCLES = {
    "time of year": ("month", dict(enumerate(calendar.month_abbr))),
    "day of the week": ("day_of_week", dict(enumerate(calendar.day_abbr))),
    "time of day": ("hour", {hour: f"{hour}:00" for hour in range(24)}),
}


def _axis(fit: AutoFit, values: np.ndarray, position: int, cycle: str) -> pd.Series:
    """Each row's class, along one input or along one cycle of a date."""
    term = fit.terms[position]
    x = values[position]
    if not (cycle and isinstance(term, Curve)):
        return pd.Series(classes_of(term, x), name=str(own_name(term.variable)))
    attribute, names = _CYCLES[cycle]
    dates = pd.DatetimeIndex(term.decode(np.nan_to_num(x)))
    places = pd.Series(getattr(dates, attribute), name=f"{term.name}: {cycle}").astype("category")
    return places.cat.rename_categories(names).mask(np.isnan(x))


def _slice(means: pd.Series, axes: list[pd.Series]) -> Slice:
    """Only combinations that occur are shown."""
    along = axes[0]
    if len(axes) == 1:
        table = means.groupby(along, observed=True).mean().to_frame("Fit")
        return Slice(along.name, along.name, table.set_axis(table.index.astype(str)))
    lines = axes[1]
    table = (
        means.groupby([along, lines], observed=True).mean().unstack().sort_index().sort_index(axis="columns")
    )
    table = table.loc[:, table.columns.isin(lines.value_counts().index[: _MOST_LINES + 2])]
    table = table.set_axis(table.index.astype(str)).rename(columns=lambda name: f"{lines.name}: {name}")
    return Slice(f"{along.name} × {lines.name}", along.name, table)
