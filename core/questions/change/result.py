"""What `explain_change` returns."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from ...notes import Note
from ...tables.time.panels.panel import Panel
from ...tables.time.spans import Span, span_name
from .context import Context, Usual
from .coverage import Coverage
from .measure import Subject
from .settings import Within


@dataclass(frozen=True, eq=False, kw_only=True)
class ExplainedChange:
    before: float
    after: float
    """The sum or the average of each span's rows."""
    parts: pd.DataFrame
    """A row for each value of `by`, largest first: part, status, before, after and contribution, which is
    like_for_like + new + closed. Like for like is also rate + mix, or price + volume + mix.
    """
    by: tuple[str, ...]
    within: tuple[Within, ...]
    sharpness: pd.Series
    """For each column that could split the change, how far its most unusual part stands out."""
    like_prices: bool
    """Whether the rows of one item have much the same price, so that a change of price is not one of mix."""
    subject: Subject
    spans: tuple[Span, Span]
    new: tuple[str, ...]
    closed: tuple[str, ...]
    """The series that did not run throughout both spans."""
    base: float
    """`before`, for the series that did."""
    courses: tuple[pd.Series, pd.Series]
    """Each span's sum or average in each of its periods."""
    counts: tuple[int, ...]
    """Each span's rows, where those are a list of events that is added up. Otherwise empty."""
    coverage: Coverage
    context: Context
    notes: tuple[Note, ...]
    panel: Panel = field(repr=False)

    @property
    def total(self) -> float:
        """The change, to which `parts.contribution` adds up."""
        return self.after - self.before

    @property
    def relative(self) -> float:
        return self.total / self.before if self.before > 0 else np.nan

    @property
    def like_for_like(self) -> float:
        """The change in the series that ran throughout both spans."""
        return float(self.parts["like_for_like"].sum())

    @cached_property
    def effects(self) -> pd.Series:
        """The change as rate and mix, or as price, volume and mix, and then as new and closed series."""
        kinds = [name for name in ("rate", "price", "volume", "mix") if name in self.parts]
        return self.parts[[*(kinds or ["like_for_like"]), "new", "closed"]].sum()

    @property
    def reversed(self) -> bool:
        """Whether every group moved one way and their average the other: Simpson's paradox."""
        if not self.subject.averaged:
            return False
        moves = (self.parts["after"] - self.parts["before"]).dropna()
        return len(moves) > 1 and bool((moves * self.total < 0).all())

    @property
    def usual(self) -> Usual | None:
        """None if the history is too short to tell."""
        return self.context.usual

    @cached_property
    def names(self) -> tuple[str, str]:
        """The two spans in words."""
        return span_name(self.spans[0], self.panel), span_name(self.spans[1], self.panel)
