"""The settings of a what-if."""

import math
from dataclasses import dataclass
from numbers import Real
from typing import Literal, get_args

from ...errors import InputError
from ...settings import require_choice, require_range
from ...tables.roles import Design
from ...tables.tidy import as_names
from ...words import named, quoted

Among = Literal["all", "treated"]
Value = str | bool | int | float


@dataclass(frozen=True)
class EffectSettings:
    """The arguments of `estimate_effect`, and the move of the lever that the answer speaks of."""

    lever: str
    outcome: str
    adjust_for: tuple[str, ...] | None = None
    """What to hold fixed. None stands for Whycast's proposal."""
    among: Among | None = None
    """None stands for all rows, unless only the treated ones have counterparts."""
    level: float = 0.95
    move: tuple[Value, Value] | None = None
    """The arguments of the result's `between`. None stands for a typical move."""
    design: Design | None = None
    """How the lever was decided. None leaves that to the roles."""
    after: tuple[str, ...] = ()
    """Columns that came after the lever, beside those that the roles name."""
    by: str | None = None
    """The column by which an experiment is split."""
    planned_split: bool = False
    """Whether an experiment's arms were meant to be as uneven as they are."""
    starts: tuple[tuple[str, str], ...] = ()
    """For a lever that has no column, and is only a name: each group, with the date on which it began
    there."""

    def __post_init__(self) -> None:
        if self.adjust_for is not None:
            object.__setattr__(self, "adjust_for", tuple(dict.fromkeys(as_names(self.adjust_for))))
        object.__setattr__(self, "after", as_names(self.after))
        object.__setattr__(
            self, "starts", tuple((str(a), str(b)) for a, b in dict(self.starts or ()).items())
        )
        require_choice("design", self.design, (*get_args(Design), None))
        if both := set(self.after).intersection(self.adjust_for or ()):
            raise InputError(f"{named(both)} came after the lever, and so cannot be held fixed.")
        if self.by in (self.lever, self.outcome):
            raise InputError(f"The answer cannot be split by {quoted(self.by)}, as the question is about it.")
        if self.move is not None:
            object.__setattr__(self, "move", as_names(self.move))
        if self.lever == self.outcome:
            raise InputError(
                f"{quoted(self.lever)} is both the lever and the outcome. Choose two different columns."
            )
        if ends := {self.lever, self.outcome}.intersection(self.adjust_for or ()):
            raise InputError(f"{named(ends)} cannot be held fixed, as the question is about it.")
        if self.move is not None and len(self.move) != 2:
            raise InputError(f"A move of {quoted(self.lever)} needs two values: from, and to.")
        require_choice("among", self.among, (*get_args(Among), None))
        require_range("level", self.level, 0.5, 0.999)

    @property
    def columns_used(self) -> tuple[str, ...]:
        lever = () if self.starts else (self.lever,)
        return tuple(
            dict.fromkeys((*lever, self.outcome, *(self.adjust_for or ()), *self.after, *as_names(self.by)))
        )


@dataclass(frozen=True)
class WhatIfSettings:
    """The arguments of `what_if`, after the graph."""

    cause: str
    outcome: str
    values: tuple[tuple[str, float], ...] = ()
    """Columns that are set by hand, each with its value in its own units, even if it is centred."""
    level: float = 0.95

    def __post_init__(self) -> None:
        object.__setattr__(self, "values", tuple(dict(self.values).items()))
        for name, value in self.values:
            if not isinstance(value, Real) or not math.isfinite(value):
                raise InputError(f"{quoted(name)} cannot be set to {quoted(value)}. Give it a number.")
        require_range("level", self.level, 0.5, 0.999)

    @property
    def columns_used(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((self.cause, self.outcome, *dict(self.values))))


@dataclass(frozen=True)
class WorthSettings:
    """The arguments of `net_gain`, after the effect."""

    cost: float | None = None
    """Of the action, for one case. None asks only for the cost at which it breaks even."""
    value: float | None = None
    """Of one more unit of the outcome, so negative for a loss. None is 1 or, where less is better, -1."""
    cases: int | None = None
    """How many it would reach. None stands for as many as the estimate is about."""

    def __post_init__(self) -> None:
        for name in ("cost", "value"):
            if (number := getattr(self, name)) is not None:
                require_range(name, number, -1e15, 1e15)
        if self.value == 0:
            raise InputError("With a value of 0, nothing can pay. Say what one unit of the outcome is worth.")
        if self.cases is not None:
            require_range("cases", self.cases, 1, 10**12)
