"""One column's weight in a regression, as the lessons quote it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..methods.basis_regression.linear import decompose, solve
from ..words import number


@dataclass(frozen=True)
class Slope:
    estimate: float
    lower: float
    upper: float

    def __str__(self) -> str:
        estimate, lower, upper = (number(round(each, 2)) for each in (self.estimate, self.lower, self.upper))
        return f"{estimate} ({lower} to {upper})"


def slope(table: pd.DataFrame, x: str, y: str, adjusted: Sequence[str] = ()) -> Slope:
    """The weight of `x`, with its 95% interval, when `y` is regressed on it and on `adjusted`."""
    fit = solve(decompose([(table[[x, *adjusted]].to_numpy(float), table[y].to_numpy())]), "ml")
    margin = float(fit.margin(np.square(fit.root[0]).sum(), 0.95))
    return Slope(fit.weights[0], fit.weights[0] - margin, fit.weights[0] + margin)
