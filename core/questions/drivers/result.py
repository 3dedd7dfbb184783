"""The drivers of an outcome, in the user's names and units."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ...stats.intervals import Estimate
from ...tables.roles import Roles
from ...words import amount, listed, named, quoted
from ..fit.auto import AutoFit
from ..fit.cells import moment, unit_to_add
from ..fit.predictions import own_name, own_variable, unlogged
from ..fit.terms import Curve, Term
from .contrasts import Contrast
from .importance import Verdict
from .segments import Condition, Segment


@dataclass(frozen=True, eq=False)
class Driver:
    column: Any
    position: int
    """Among the fit's inputs."""
    cluster: tuple[Any, ...]
    """It and the columns that carry the same information, their leader first. They share one importance."""
    verdict: Verdict
    contrast: Contrast

    @property
    def importance(self) -> float:
        """The share of the outcome's variation that goes with it, on held-out rows."""
        return max(self.verdict.importance.mean, 0.0)

    @property
    def margin(self) -> float:
        return self.verdict.importance.margin

    @property
    def ends(self) -> tuple[float, float]:
        """Of the 95% interval. It starts at 0 where it does not rule out that the column adds nothing."""
        found = Estimate.around(self.importance, self.margin)
        return max(found.lower, 0.0), found.within(0, 1, 0.95).upper

    @property
    def clear(self) -> bool:
        return self.verdict.clear

    @property
    def leads(self) -> bool:
        return bool(self.column == self.cluster[0])


@dataclass(frozen=True, eq=False)
class Drivers:
    fit: AutoFit
    roles: Roles
    held: tuple[Any, ...]
    """The groups that have an offset each in the fit."""
    drivers: tuple[Driver, ...]
    """The most important first."""
    rules: tuple[Segment, ...]
    notes: tuple[str, ...]

    @property
    def outcome(self) -> Any:
        return self.fit.settings.target

    def own_name(self, column: Any) -> Any:
        """What the user's file calls the outcome or an input, whose log may have been taken since."""
        return next(own_name(each) for each in self.fit.variables if each.name == column)

    @property
    def leaders(self) -> list[Driver]:
        """The clear drivers, one for each collinear cluster."""
        return [each for each in self.drivers if each.clear and each.leads]

    @property
    def levers(self) -> list[Any]:
        """The clear drivers that could be changed and are not suspected of restating the outcome.

        Those that only share another's importance come last.
        """
        return [
            each.column
            for each in sorted(self.drivers, key=lambda driver: not driver.leads)
            if each.clear
            and each.column not in {*self.roles.background, *self.roles.suspected}
            and self.fit.terms[each.position].variable.kind != "date"
        ]

    @property
    def strongest_lever(self) -> Any | None:
        return next(iter(self.levers), None)

    @property
    def table(self) -> pd.DataFrame:
        """By column: importance with its 95% interval, whether it is clear, and its collinear columns."""
        return pd.DataFrame(
            {
                "column": each.column,
                "importance": each.importance,
                "lower": each.ends[0],
                "upper": each.ends[1],
                "clear": each.clear,
                "together_with": tuple(name for name in each.cluster if name != each.column),
            }
            for each in self.drivers
        )

    @property
    def segments(self) -> pd.DataFrame:
        """By rule: its rows, their share of all, the outcome's average in them, and in its held-out ones."""
        terms = self.fit.terms
        lines = [
            (
                listed(_in_words(each, terms[each.position]) for each in segment.conditions),
                tuple(terms[each.position].name for each in segment.conditions),
                segment.rows,
                segment.rows / len(self.fit.observed),
                segment.average,
                segment.held_out_average,
            )
            for segment in self.rules
        ]
        return pd.DataFrame(
            lines, columns=["rule", "columns", "rows", "share", "average", "held_out_average"]
        )


def _in_words(condition: Condition, term: Term) -> str:
    name = quoted(own_name(term.variable))
    if not isinstance(term, Curve):
        levels = [level for code, level in enumerate(term.levels) if condition.low <= code < condition.high]
        return f"{name} is {named(levels, joiner='or')}"

    def say(value: float) -> str:
        if term.epoch is None:
            return amount(unlogged(term.variable, value), unit_to_add(own_variable(term.variable)), 12)
        return moment(term.decode(np.array([value]))[0])

    under, more = ("under", "more") if term.epoch is None else ("before", "later")
    if np.isinf(condition.low):
        return f"{name} is {under} {say(condition.high)}"
    if np.isinf(condition.high):
        return f"{name} is {say(condition.low)} or {more}"
    return f"{name} is {say(condition.low)} to {under} {say(condition.high)}"
