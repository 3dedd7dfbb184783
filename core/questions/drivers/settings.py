"""The settings of a search for drivers."""

from dataclasses import dataclass
from typing import Literal, get_args

from ...settings import require_choice, require_range

MAX_LENGTH = 100_000


@dataclass(frozen=True)
class DriverSettings:
    """The keyword arguments of `find_drivers`, beside the roles."""

    outcome: str
    yes: str | None = None
    """For an outcome of categories: the one that is meant."""
    leave_out: tuple[str, ...] = ()
    """Columns that are not to be considered, beside those that the roles rule out."""

    @property
    def columns_used(self) -> tuple[str, ...]:
        return (self.outcome, *self.leave_out)


Among = Literal["unknown", "all"]


@dataclass(frozen=True)
class ShortlistSettings:
    """The keyword arguments of `rank_cases`."""

    length: int = 100
    label: str | None = None
    """The column that names a case. None has one proposed, and empty text stands for the row's number."""
    value: str | None = None
    """The column of what is at stake. With one, cases are ranked by their chance times that."""
    among: Among | None = None
    """The cases with no outcome yet ("unknown"), or also those to which it has not happened ("all")."""
    opposite: bool | None = None
    """Whether to list those least likely to say yes. None: if most say yes, unless less is better."""

    def __post_init__(self) -> None:
        require_range("length", self.length, 1, MAX_LENGTH)
        require_choice("among", self.among, (None, *get_args(Among)))

    @property
    def columns_used(self) -> tuple[str, ...]:
        return tuple(name for name in (self.label, self.value) if name)
