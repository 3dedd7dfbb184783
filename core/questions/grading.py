"""The one grader. All text is plain: whoever shows it escapes it.

An answer is Reliable if nothing is open, no warning stands beside it, and each check of its headline passes:
that the design supports the wording, that the rows are precise enough for it, and that its model predicts.
"""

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
    aside: bool = False
    """Whether it is about the rest of the result, and not about what the headline claims."""


class Verdict(NamedTuple):
    grade: Grade
    reason: str


def judge(findings: Sequence[Finding], sound: str = "", warnings: Sequence[str] = ()) -> Verdict:
    """The grade of the worst finding, whose text is the reason unless all is `sound`."""
    bearing = [each for each in findings if not each.aside]
    if not bearing:
        return Verdict("fair", "It could not be checked.")
    found = worst([*bearing, *(Finding("caution", "Warning", text) for text in warnings)])
    return Verdict(GRADE_OF[found.status], (found.status == "passed" and sound) or found.text)


def observed(what: str, evidence: str = "") -> Finding:
    """The check of any claim that one thing changes another, from rows that nobody set at random."""
    text = f"As {what} not set at random, something that the table lacks could be the real cause. {evidence}"
    return Finding(
        "caution", "Not an experiment", text.strip(), "Try the change on some cases chosen at random."
    )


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
