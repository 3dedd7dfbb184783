"""How slow work reports its progress, and how it is stopped: the callback raises `Cancelled`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace


@dataclass(frozen=True)
class Step:
    """The share of the work that is done, what is happening now, and any loss curves so far."""

    fraction: float
    message: str
    curves: Mapping[str, Sequence[float]] = field(default_factory=dict)


Progress = Callable[[Step], None]


def silent(step: Step) -> None:
    """The callback for when nobody is watching."""


def part(progress: Progress, start: float, end: float) -> Progress:
    """A callback for the stretch of the work from `start` to `end`."""
    return lambda step: progress(replace(step, fraction=start + step.fraction * (end - start)))


COMPILING: list[None] = []
"""An entry for each kernel that is being compiled just now, as happens once after installing."""
