"""What a check found, and the one scale on which checks grade an answer."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, Protocol, TypeVar

Status = Literal["passed", "caution", "failed"]
Grade = Literal["good", "fair", "poor", "open"]
"""An answer is open while it waits for something that only the user knows."""

WORST_FIRST: tuple[Status, ...] = ("failed", "caution", "passed")
GRADE_OF: dict[Status, Grade] = {"passed": "good", "caution": "fair", "failed": "poor"}


@dataclass(frozen=True)
class Check:
    kind: str
    status: Status
    value: float = 0.0
    """What was measured."""
    columns: tuple[str, ...] = ()
    """Those at fault, the worst first."""


class _HasStatus(Protocol):
    @property
    def status(self) -> Status: ...


Checked = TypeVar("Checked", bound=_HasStatus)


def status_of(*, caution: bool, failed: bool = False) -> Status:
    return "failed" if failed else "caution" if caution else "passed"


def worst(checks: Iterable[Checked]) -> Checked:
    """Of those that are equally bad, the first."""
    return min(checks, key=lambda check: WORST_FIRST.index(check.status))
