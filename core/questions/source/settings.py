"""The settings of the search for where something started."""

from dataclasses import dataclass
from numbers import Integral, Real

from ...errors import InputError
from ...tables.settings import Filter
from ...tables.tidy import as_names


@dataclass(frozen=True)
class SourceSettings:
    """Which rows are odd. With neither setting, Whycast looks for a span."""

    odd: tuple[str | int | float, ...] | None = None
    """A first and a last time or, in a table with no time, row. Any other number of items are rows'
    labels."""
    batch: Filter | None = None

    def __post_init__(self) -> None:
        if isinstance(self.odd, Filter):
            object.__setattr__(self, "batch", self.odd)
            object.__setattr__(self, "odd", None)
        if self.odd is not None:
            plain = (
                int(each)
                if isinstance(each, Integral)
                else float(each)
                if isinstance(each, Real)
                else str(each)
                for each in as_names(self.odd)
            )
            object.__setattr__(self, "odd", tuple(plain))
        if self.odd is not None and self.batch is not None:
            raise InputError("Name the odd rows in one way: as a span or rows, or as a batch.")

    @property
    def columns_used(self) -> tuple[str, ...]:
        return (self.batch.column,) if self.batch else ()
