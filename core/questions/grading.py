"""Checks in words, and the grade that they give an answer. All text is plain: whoever shows it escapes it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..notes import Note, Weight
from ..stats.checks import GRADE_OF, WORST_FIRST, Grade, Status, worst

GRADE_WORDS: dict[Grade, str] = {
    "good": "Reliable",
    "fair": "Use with care",
    "poor": "Do not rely on this",
    "open": "One question first",
}


@dataclass(frozen=True)
class Finding:
    """The outcome of one check: what was looked at, what was seen, and what to try."""

    status: Status
    title: str
    text: str
    remedy: str = ""


class Verdict(NamedTuple):
    grade: Grade
    reason: str


def judge(findings: Sequence[Finding], sound: str = "Every check passed.") -> Verdict:
    """The one way to a grade: that of the worst finding, whose text is the reason unless all is `sound`."""
    if not findings:
        return Verdict("fair", "It could not be checked.")
    found = worst(findings)
    return Verdict(GRADE_OF[found.status], sound if found.status == "passed" else found.text)


@dataclass(frozen=True)
class Story:
    """The answer in a sentence or two, the caveats that change it, and the checks behind it."""

    answer: str
    caveats: tuple[str, ...] = ()
    checks: tuple[Finding, ...] = ()

    @property
    def notes(self) -> tuple[Note, ...]:
        return tuple(Note(caveat, "caveat", Weight.CAVEAT) for caveat in self.caveats)

    @property
    def verdict(self) -> Verdict:
        return judge(self.checks)


def worst_first(findings: Sequence[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: WORST_FIRST.index(finding.status))
