"""What `discover` returns."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import pandas as pd

from ..tables.variables import Variable
from .effects.paths import Effect, total_effect
from .knowledge import Knowledge
from .model import Model
from .settings import Method
from .trust.checks import Kind


@dataclass(frozen=True, eq=False)
class Check:
    """One assumption, and whether the table was seen to break it."""

    kind: Kind
    status: Literal["passed", "caution", "failed"]
    subjects: tuple[tuple[str, ...], ...]
    """The columns, or pairs of columns, at fault: the worst first."""
    arrows: int
    """How many edges it puts in doubt."""
    by: tuple[str, ...] = ()
    """The columns of dates or of groups that are behind it."""

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for subject in self.subjects for name in subject))


@dataclass(frozen=True, eq=False)
class Graph:
    method: Method
    order: list[str]
    """The columns, causes first."""
    edges: pd.DataFrame
    """cause, effect, weight (in the user's units), directed, support, verdict, reason, strength (the weight
    in standard deviations) and link_support (whichever way it points)."""
    checks: tuple[Check, ...]
    resamples: int
    """How many were run."""
    knowledge: Knowledge
    sample: pd.DataFrame
    """A few thousand rows for pictures, by position, with any columns of dates and groups."""
    model: Model
    variables: Mapping[str, Variable]
    notes: tuple[str, ...]

    @property
    def rows(self) -> int:
        return self.model.rows

    def effect(self, cause: str, outcome: str, level: float = 0.95) -> Effect:
        """The total effect on `outcome` of one more unit of `cause`."""
        return total_effect(self.model, self.edges, cause, outcome, level)

    def unexplained(self, name: str) -> pd.Series:
        """For the rows of `sample`, what the column's direct causes leave of it, in its own units."""
        into = self.edges[self.edges["effect"] == name]
        centred = self.sample[[name, *into["cause"]]] - self.model.summary["mean"].loc[[name, *into["cause"]]]
        return centred[name] - centred[list(into["cause"])].to_numpy() @ into["weight"].to_numpy()
