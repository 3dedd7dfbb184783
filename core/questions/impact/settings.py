"""The settings for measuring an event's impact."""

from dataclasses import dataclass
from typing import get_args

from ...settings import require_choice, require_range
from ...tables.time.settings import Combine
from ..forecast.settings import LEVELS


@dataclass(frozen=True)
class ImpactSettings:
    """Keyword arguments of `impact`."""

    start: str | None = None
    """The event's first date or step. None while the user has not said."""
    treated: tuple[str, ...] = ()
    """The series that it affected. Empty stands for all."""
    level: float = 0.9
    end: str | None = None
    """Its last date or step. None is the end of the table."""
    controls: tuple[str, ...] | None = None
    """The series to compare with. None stands for all the others."""
    combine: Combine | None = None
    """How the treated series are taken together. None sums amounts, and averages levels such as a price."""

    def __post_init__(self) -> None:
        require_range("level", self.level, *LEVELS)
        require_choice("combine", self.combine, (None, *get_args(Combine)))
