"""The settings for "X by Y"."""

from dataclasses import dataclass
from typing import Literal, get_args

from ...errors import InputError
from ...settings import require_choice
from ...tables.tidy import as_names
from ...tables.time.settings import Period

How = Literal["sum", "mean", "median", "count", "share"]
MOST_KEYS = 2


@dataclass(frozen=True)
class SummarySettings:
    value: str | None = None
    """None counts the rows."""
    by: tuple[str, ...] = ()
    how: How = "mean"
    """A share is of the total or, with two columns in `by`, of each value of the first."""
    period: Period | None = None
    """What the dates in `by` are gathered into. None chooses by their span."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "by", tuple(dict.fromkeys(as_names(self.by))))
        require_choice("how", self.how, get_args(How))
        require_choice("period", self.period, (None, *get_args(Period)))
        if len(self.by) > MOST_KEYS:
            raise InputError(f"A summary can be by one column or two, and {len(self.by)} were given.")

    @property
    def columns_used(self) -> tuple[str, ...]:
        return (*as_names(self.value), *self.by)
