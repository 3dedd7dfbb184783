"""The settings of a budget's split."""

from dataclasses import dataclass, field

from ...errors import InputError
from ...settings import require_range
from ...tables.tidy import as_names
from ...words import named, quoted

MAX_LEVERS = 20
MAX_PERIODS = 2000
MAX_HELD = 200
"""Other columns, a category counting once for each of its values."""


@dataclass(frozen=True)
class BudgetSettings:
    """The keyword arguments of `split_budget`. Spends are for one period."""

    outcome: str
    levers: tuple[str, ...]
    budget: float | None = None
    """None keeps today's total."""
    limits: dict[str, tuple[float | None, float | None]] = field(default_factory=dict)
    """The least and the most for a lever. None leaves that end to what has been tried."""
    adjust_for: tuple[str, ...] | None = None
    """The other columns to hold fixed. None stands for Whycast's proposal."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "levers", tuple(dict.fromkeys(as_names(self.levers))))
        if self.adjust_for is not None:
            object.__setattr__(self, "adjust_for", tuple(dict.fromkeys(as_names(self.adjust_for))))
        if not 1 <= len(self.levers) <= MAX_LEVERS:
            raise InputError(f"Choose from 1 to {MAX_LEVERS} columns that hold what was spent.")
        if self.outcome in self.levers:
            raise InputError(f"{quoted(self.outcome)} is both the outcome and a spend. Take it out of one.")
        if both := {self.outcome, *self.levers}.intersection(self.adjust_for or ()):
            raise InputError(f"{named(both)} cannot be held fixed, as the question is about it.")
        if self.budget is not None:
            require_range("budget", self.budget, 1e-9, 1e18)
        if not isinstance(self.limits, dict):
            raise InputError("The limits need a lever's name for each pair of the least and the most.")
        for name, ends in self.limits.items():
            if name not in self.levers or len(as_names(ends)) != 2:
                raise InputError(
                    f"Limits are two values, the least and the most, for one of {named(self.levers)}."
                )
            for end in ends:
                require_range(f"limit of {name}", 0 if end is None else end, 0.0, float("inf"))
            if ends[1] is not None and (ends[0] or 0) > ends[1]:
                raise InputError(f"The lower limit of {quoted(name)} is above its upper limit.")
        object.__setattr__(self, "limits", {name: tuple(ends) for name, ends in self.limits.items()})

    @property
    def columns_used(self) -> tuple[str, ...]:
        return (self.outcome, *self.levers, *(self.adjust_for or ()))
