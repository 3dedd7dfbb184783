"""What each column is for, said once and used by every question."""

from dataclasses import dataclass

from .tidy import as_names


@dataclass(frozen=True)
class Roles:
    """A column with no role is a possible lever."""

    outcome: str | None = None
    time: str | tuple[str, ...] | None = None
    """A column of dates or steps, or the parts of a date, such as a year and a month."""
    groups: tuple[str, ...] = ()
    background: tuple[str, ...] = ()
    """What nothing else in the table causes or can change."""
    consequences: tuple[str, ...] = ()
    """What follows from the outcome."""
    ignored: tuple[str, ...] = ()
    """IDs and free text."""

    def __post_init__(self) -> None:
        for role in ("groups", "background", "consequences", "ignored"):
            object.__setattr__(self, role, as_names(getattr(self, role)))
        time = as_names(self.time)
        object.__setattr__(self, "time", time[0] if len(time) == 1 else time or None)

    @property
    def time_columns(self) -> tuple[str, ...]:
        return as_names(self.time)

    @property
    def columns_used(self) -> tuple[str, ...]:
        """The columns that a new file must have. One that is ignored may go."""
        return (
            *as_names(self.outcome),
            *self.time_columns,
            *self.groups,
            *self.background,
            *self.consequences,
        )
