"""The settings for preparing a table."""

from dataclasses import dataclass

from ..settings import require_range
from ..words import counted
from .limits import MAX_LAG
from .variables import Transform, Variable


@dataclass(frozen=True)
class Filter:
    """Keeps the rows whose `column` is among `values`, or lies from `low` to `high`. Dates are ISO text."""

    column: str
    values: tuple[str, ...] | None = None
    low: float | str | None = None
    high: float | str | None = None
    exclude: bool = False
    """Leave those rows out instead."""


@dataclass(frozen=True)
class Preparation:
    """The steps, in the order in which they are taken. Every name is a column of the table as read."""

    filters: tuple[Filter, ...] = ()
    logs: tuple[str, ...] = ()
    differences: tuple[str, ...] = ()
    centre: tuple[str, ...] = ()
    lagged: tuple[str, ...] = ()
    lags: tuple[int, ...] = (1,)
    """How many periods back each copy of the `lagged` columns looks."""
    leave_out: tuple[str, ...] = ()
    time: tuple[str, ...] = ()
    """What orders the rows for differences and lags, as in `PanelSettings`. Empty keeps their order."""
    groups: tuple[str, ...] = ()
    """Differences, centring and lags stay within each combination of these columns."""

    def __post_init__(self) -> None:
        for lag in self.lags:
            require_range("lags", lag, 1, MAX_LAG)

    @property
    def columns_used(self) -> tuple[str, ...]:
        filtered = (rule.column for rule in self.filters)
        changed = (*self.logs, *self.differences, *self.centre, *self.lagged)
        return tuple(dict.fromkeys((*filtered, *changed, *self.time, *self.groups)))

    def name_of(self, column: str) -> str:
        """What `column` is called once prepared. A log or a difference has other units, so another name."""
        name = f"log of {column}" if column in self.logs else column
        return f"change in {name}" if column in self.differences else name

    def copy_name(self, column: str, lag: int) -> str:
        return f"{self.name_of(column)} ({counted(lag, 'step')} earlier)"

    def derived(self, column: Variable, lag: int = 0) -> Variable:
        """What `column` becomes once prepared or, with a lag, what its copy is."""
        steps: dict[Transform, tuple[str, ...]] = {
            "log": self.logs,
            "difference": self.differences,
            "centre": self.centre,
        }
        taken = tuple(step for step, names in steps.items() if column.name in names)
        return Variable(
            self.copy_name(column.name, lag) if lag else self.name_of(column.name),
            unit=column.unit,
            source=column.source or column.name,
            transforms=column.transforms + taken,
            delay=column.delay + lag,
        )

    @property
    def copies(self) -> dict[str, tuple[str, int]]:
        """For each lagged copy, by name: the prepared column that it copies, and the lag."""
        return {
            self.copy_name(column, lag): (self.name_of(column), lag)
            for column in self.lagged
            for lag in self.lags
        }
