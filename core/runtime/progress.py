"""How slow work reports its progress, and how it is stopped: the callback raises `Cancelled`."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

T = TypeVar("T")

COMPILING: list[None] = []
"""An entry for each kernel that is being compiled just now, as happens once after installing."""

_BLOCK_ROWS = 4096  # Few enough to stay in the processor's cache, and to bound memory.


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


def tracked(items: Collection[T], progress: Progress, message: str) -> Iterator[T]:
    """The items, with a report before each."""
    for done, item in enumerate(items):
        progress(Step(done / len(items), message))
        yield item


def row_blocks(
    count: int, progress: Progress = silent, message: str = "", size: int = _BLOCK_ROWS
) -> Iterator[slice]:
    for start in range(0, count, size):
        progress(Step(start / count, message))
        yield slice(start, start + size)
