"""What `find_source` returns."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from ...notes import Note
from ...tables.schema import Table
from ..causes.graph import Graph

RANKING = {
    "column": object,
    "score": float,
    "clear": bool,
    "kind": "str",
    "moved": bool,
    "usual": float,
    "actual": float,
    "expected": float,
    "spread": float,
}


@dataclass(frozen=True, eq=False)
class Source:
    table: pd.DataFrame
    """The likeliest first: column; score, its share of the evidence; whether it is `clear` that it broke from
    its causes, and the `kind` of change; whether it `moved` at all; its `usual` and `actual` average, and
    that `expected` from its causes; and its `spread` about that, as a multiple of the usual one."""
    start: Any
    end: Any
    """The first and last time or row. None if no span was given, and none was found."""
    odd: np.ndarray
    usual: np.ndarray
    """Masks of the rows."""
    places: pd.Index
    """Each row's time or label."""
    values: pd.DataFrame
    expected: pd.DataFrame
    """A column of labels is 1 for the one of `levels`, and otherwise 0."""
    levels: dict[str, Any]
    graph: Graph | None
    """That of the usual rows."""
    sought: bool
    """Whether Whycast chose the span."""
    notes: tuple[Note, ...]
    cases: Table = field(repr=False)
    period: str = ""
    group: tuple[Any, ...] = ()
    """The keys of the one series that the span was found in, if the others were as usual."""
