"""The shape of an answer in words. All text is plain: whoever shows it escapes it."""

from dataclasses import dataclass

from ..notes import Note, Weight
from ..stats.checks import GRADE_OF, Grade, Status, worst

GRADE_WORDS: dict[Grade, str] = {"good": "Reliable", "fair": "Use with care", "poor": "Do not rely on this"}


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

    @property
    def notes(self) -> tuple[Note, ...]:
        return tuple(Note(caveat, "caveat", Weight.CAVEAT) for caveat in self.caveats)

    @property
    def grade(self) -> Grade:
        """That of the worst check."""
        return GRADE_OF[worst(self.checks).status] if self.checks else "fair"

    @property
    def reason(self) -> str:
        if not self.checks:
            return "It could not be checked."
        return "Every check passed." if self.grade == "good" else worst(self.checks).text
