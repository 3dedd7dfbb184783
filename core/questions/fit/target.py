"""What a fit predicts: an amount, or the chance of one value among several."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ...errors import InputError
from ...tables.schema import Table
from ...tables.tidy import is_identifier
from ...tables.variables import LEVELLED, Variable
from ...words import named, quoted
from .cells import label, numbers
from .terms import Levels

_MOST_CHOICES = 50
_SMALLEST = 1e-100  # Sums of squares vanish below this.


@dataclass(frozen=True)
class Target:
    variable: Variable
    yes: str | None = None
    """The value whose chance is predicted. None for an amount, or for a scale's step counted from 1."""

    @property
    def is_chance(self) -> bool:
        return self.yes is not None


def read_target(column: pd.Series, variable: Variable, yes: Any = None) -> tuple[Target, np.ndarray]:
    """The target, and its value in each row: NaN for a gap, and 1 or 0 for a chance."""
    is_number = column.dtype.kind in "iuf"
    if yes is None and (variable.kind not in LEVELLED or (is_number and variable.kind != "yes_no")):
        return Target(replace(variable, levels=())), numbers(column)
    if yes is None and variable.kind == "scale":
        return Target(variable), variable.numbers(column) + 1
    levels = Levels(variable, tuple(map(label, variable.levels or column.dropna().unique())))
    codes = levels.encode(column)
    require_variation(column.name, codes[~np.isnan(codes)])
    if yes is None and len(levels.levels) > 2:
        raise InputError(
            f"{quoted(column.name)} holds categories. Say which is meant, with the setting “yes”: "
            f"{named(levels.levels, joiner='or')}."
        )
    chosen = (
        1 if variable.kind == "yes_no" and not variable.either_way else int(np.nanmean(codes) <= 0.5)
    )  # Of two, the rarer.
    if yes is not None and (chosen := int(levels.encode(pd.Series([yes]))[0])) < 0:
        raise InputError(
            f"{quoted(column.name)} is never {quoted(yes)}. Choose {named(levels.levels, joiner='or')}."
        )
    return Target(variable, levels.levels[chosen]), np.where(np.isnan(codes), np.nan, codes == chosen)


def possible_targets(table: Table) -> list[Any]:
    return [
        each.name
        for each in table.schema.values()
        if each.kind not in ("date", "text")
        and len(each.levels) <= _MOST_CHOICES
        and (each.levels or not is_identifier(table.frame[each.name], by_name=True))
    ]


def choices_of_yes(table: Table, name: Any) -> list[str]:
    """The categories that a target can mean: the rarer of two or the commonest of more first."""
    if table.schema[name].kind != "category" and not table.schema[name].either_way:
        return []
    levels = [label(each) for each in table.frame[name].value_counts().index[:_MOST_CHOICES].tolist()]
    return levels[::-1] if len(levels) == 2 else levels


def proposed_yes(table: Table, name: Any) -> str | None:
    """The category to start on, where there are several and so one must be named."""
    levels = choices_of_yes(table, name)
    return levels[0] if len(levels) > 2 else None


def require_variation(name: Any, y: np.ndarray) -> None:
    if not len(y) or np.ptp(y) == 0:
        raise InputError(f"{quoted(name)} is constant: the same in every row. Choose a target that varies.")
    if np.ptp(y) < _SMALLEST:
        raise InputError(
            f"The values of {quoted(name)} differ by less than {_SMALLEST:g}, which is too little to compute "
            "with. Take their log, or give them in smaller units."
        )
