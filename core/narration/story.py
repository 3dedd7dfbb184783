"""The shape of an answer in words. All text is plain: whoever shows it escapes it."""

from dataclasses import dataclass
from typing import Literal

Status = Literal["passed", "caution", "failed"]
WORST_FIRST: tuple[Status, ...] = ("failed", "caution", "passed")


@dataclass(frozen=True)
class Finding:
    """The outcome of one check: what was looked at, what was seen, and what to try."""

    status: Status
    title: str
    text: str
    remedy: str = ""


@dataclass(frozen=True)
class Story:
    """The answer in a sentence or two, the caveats that change it, and the checks behind it."""

    answer: str
    caveats: tuple[str, ...] = ()
    checks: tuple[Finding, ...] = ()
