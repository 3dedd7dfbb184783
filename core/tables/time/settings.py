"""The settings for arranging a table by time."""

from dataclasses import dataclass
from typing import Literal, get_args

from ...settings import require_choice

Period = Literal["hour", "day", "week", "month", "quarter", "year"]
Combine = Literal["sum", "mean"]
Absent = Literal["missing", "zero"]


@dataclass(frozen=True)
class PanelSettings:
    time: tuple[str, ...] | None = None
    """A column of dates or steps, or a year with its quarter, month, week, or month and day.

    An empty tuple takes the rows as they stand, one step each. None looks for the time.
    """
    series: tuple[str, ...] = ()
    """The columns that say which series a row belongs to."""
    value: tuple[str, ...] = ()
    """The columns of numbers. Empty stands for all of them."""
    across: bool = False
    """The dates are the column names, and each row is a series."""
    combine: Combine | None = None
    """None adds up amounts, and averages levels such as a price."""
    period: Period | None = None
    absent: Absent | None = None
    """None takes a period without a row for a zero in a list of transactions, and otherwise for a gap."""

    def __post_init__(self) -> None:
        require_choice("combine", self.combine, (None, *get_args(Combine)))
        require_choice("period", self.period, (None, *get_args(Period)))
        require_choice("absent", self.absent, (None, *get_args(Absent)))

    @property
    def columns_used(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((*(self.time or ()), *self.series, *self.value)))
