"""What `discover` returns."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...notes import Note
from ...stats.checks import Check
from ...tables.roles import Roles
from ...tables.variables import Variable
from .knowledge import Knowledge
from .model import GraphModel
from .paths import Effect, total_effect
from .settings import Method


@dataclass(frozen=True, kw_only=True)
class GraphCheck(Check):
    """One assumption, and whether the table was seen to break it."""

    subjects: tuple[tuple[str, ...], ...]
    """The `columns` at fault, singly or in pairs."""
    arrows: int
    """How many edges it puts in doubt."""
    by: tuple[str, ...] = ()
    """The columns of dates or of groups that are behind it."""


@dataclass(frozen=True, eq=False)
class Graph:
    method: Method
    order: list[str]
    """The columns, causes first."""
    edges: pd.DataFrame
    """cause, effect, weight (in the user's units), directed, support, verdict, reason, strength (the weight
    in standard deviations), link_support (whichever way it points), link, delay, direction, shape, and
    weight_low and weight_high (the weight's range where edges are undirected)."""
    checks: tuple[GraphCheck, ...]
    resamples: int
    """How many were run."""
    knowledge: Knowledge
    sample: pd.DataFrame
    """A few thousand rows for pictures, by position, with any columns of dates and groups."""
    model: GraphModel
    variables: Mapping[str, Variable]
    notes: tuple[Note, ...]
    roles: Roles | None = None
    """Those that were taken as knowledge."""
    period: str = ""
    """What one delay is, such as "week"."""
    hidden: tuple[tuple[str, ...], ...] = ()
    """For each cause that was found to be missing from the table, the columns that it moves."""

    @property
    def rows(self) -> int:
        return self.model.rows

    def effect(self, cause: str, outcome: str, level: float = 0.95) -> Effect:
        """The total effect on `outcome` of one more unit of `cause`."""
        return total_effect(self.model, self.edges, cause, outcome, level, self.variables)

    def unexplained(self, name: str) -> pd.Series:
        """For the rows of `sample`, what the column's direct causes leave of it, in standard deviations."""
        return pd.Series(
            self.model.errors(self.model.design.data)[self.model.names.index(name)], self.sample.index
        )

    def arrow_rows(self, cause: str, effect: str, delay: int = 0) -> pd.DataFrame:
        """The rows behind an edge, in the user's units: cause, and effect and fitted net of other causes."""
        model = self.model
        design = model.design
        x, y = model.names.index(cause), model.names.index(effect)
        term = delay * design.count + x
        features = model.fit.equation(y).features
        parts = design.solve(features, np.array([y]))[0] * design.data[features]
        fitted = parts[design.terms[features] == term].sum(axis=0)
        mean = model.summary["mean"].to_numpy()
        columns = {
            "cause": mean[x] + model.deviations[x] * design.data[term],
            "effect": mean[y] + model.deviations[y] * (design.data[y] - parts.sum(axis=0) + fitted),
            "fitted": mean[y] + model.deviations[y] * fitted,
        }
        return pd.DataFrame(columns, self.sample.index)
