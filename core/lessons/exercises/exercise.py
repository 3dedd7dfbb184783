"""An exercise, and its marking."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import pandas as pd

from ...questions.answer import Chart
from ...words import listed

ARROW = " → "
Reply = frozenset[str]


@dataclass(frozen=True, eq=False, kw_only=True)
class Exercise:
    question: str
    clues: Sequence[Chart]
    table: pd.DataFrame
    options: Sequence[str]
    many: bool = False
    """Whether a reply is any number of the options, and not one."""

    right: Sequence[Reply]
    """This and all below stay on the server until the student has replied."""
    explanation: str
    reveal: Sequence[Chart]
    remarks: Mapping[Reply, str] = field(default_factory=dict)

    def is_right(self, chosen: Collection[str]) -> bool:
        return frozenset(chosen) in self.right

    def _in_words(self, reply: Collection[str], joiner: str = "and") -> str:
        return listed((each for each in self.options if each in reply), most=30, joiner=joiner) or "none"

    @property
    def solution(self) -> str:
        return (
            self._in_words(self.right[0])
            if self.many
            else self._in_words(frozenset().union(*self.right), "or")
        )

    def marking(self, chosen: Collection[str]) -> str:
        reply = frozenset(chosen)
        remark = self.remarks.get(reply, "")
        if reply in self.right:
            return f"Right. {remark}".strip()
        if not self.many:
            return f"Not quite. The answer is: {self.solution}. {remark}".strip()
        nearest = min(self.right, key=lambda each: len(each ^ reply))
        turned = {each for each in reply - nearest if _reverse(each) in nearest - reply}
        parts = {
            "Right": reply & nearest,
            "Reversed": turned,
            "Missing": nearest - reply - set(map(_reverse, turned)),
            "Extra": reply - nearest - turned,
        }
        told = " ".join(f"{name}: {self._in_words(each)}." for name, each in parts.items() if each)
        return f"Not quite. {told} {remark}".strip()

    @property
    def key(self) -> str:
        return f"{self.question}\n\nAnswer: {self.solution}\n\n{self.explanation}\n"


def _reverse(option: str) -> str:
    return ARROW.join(option.split(ARROW)[::-1])


def any_of(options: Iterable[str]) -> list[Reply]:
    return [frozenset([each]) for each in options]


def nearly_least(errors: Mapping[str, float], margin: float = 1.1) -> list[Reply]:
    return any_of(name for name, error in errors.items() if error <= margin * min(errors.values()))
