"""The settings of a what-if."""

import math
from dataclasses import dataclass
from numbers import Real

from ...errors import InputError
from ...settings import require_range
from ...words import quoted


@dataclass(frozen=True)
class WhatIfSettings:
    """The arguments of `what_if`, after the graph."""

    cause: str
    outcome: str
    values: tuple[tuple[str, float], ...] = ()
    """Columns that are set by hand, each with its value."""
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
