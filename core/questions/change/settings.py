"""The settings for comparing two spans of time."""

from dataclasses import dataclass
from typing import Literal, get_args

from ...settings import require_choice
from ...tables.time.settings import Combine

Length = Literal["day", "week", "month", "quarter", "year", "year_to_date"]
Against = Literal["year", "previous"]

COLUMNS = "Series"
"""What stands in `by` and `within` for the columns of a wide table."""


@dataclass(frozen=True)
class Within:
    """One step of drilling down: the rows whose `column` has this label."""

    column: str
    label: str


@dataclass(frozen=True)
class ChangeSettings:
    """Keyword arguments of `explain_change`. None means: choose from the data."""

    value: tuple[str, ...] = ()
    """The column to compare, or a wide table's columns. Empty stands for the series' own values."""
    combine: Combine | None = None
    weight: str | None = None
    """What each row counts for in an average."""
    quantity: str | None = None
    """The units that `value` was paid for, to tell price from volume. Empty text says that there are none."""
    price: str | None = None
    """With `quantity` and no `value`, their product is compared."""
    before: tuple[str, str] | None = None
    after: tuple[str, str] | None = None
    """A first and a last date, or step. None is the latest whole `period`, whenever the file ends."""
    period: Length | None = None
    against: Against | None = None
    by: tuple[str, ...] | None = None
    within: tuple[Within, ...] = ()
    drivers: tuple[str, ...] | None = None
    """Columns that may explain the change. None takes them from the roles."""

    def __post_init__(self) -> None:
        require_choice("combine", self.combine, (None, *get_args(Combine)))
        require_choice("period", self.period, (None, *get_args(Length)))
        require_choice("against", self.against, (None, *get_args(Against)))

    @property
    def columns_used(self) -> tuple[str, ...]:
        keys = (*(self.by or ()), *(step.column for step in self.within))
        names = (*self.value, self.weight, self.quantity, self.price, *keys, *(self.drivers or ()))
        return tuple(dict.fromkeys(name for name in names if name and name != COLUMNS))


@dataclass(frozen=True)
class OddSettings:
    value: tuple[str, ...] = ()
    """The columns to look at. Empty stands for the one that is compared, the outcome, or else all of them."""

    @property
    def columns_used(self) -> tuple[str, ...]:
        return self.value
