"""The settings of a search for drivers."""

from dataclasses import dataclass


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
