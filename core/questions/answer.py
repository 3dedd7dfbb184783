"""The answer to one question, built once and then only laid out."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, TypeVar

import pandas as pd
import plotly.graph_objects as go

from ..notes import Note, Weight, as_note, caveats_among, weighing
from ..runtime.jobs import call, call_key
from ..runtime.progress import Progress, silent
from ..stats.checks import Grade
from .grading import Finding, Verdict, judge

Result = TypeVar("Result")

Run = Callable[..., Any]
"""`run(label, function, *args, **kwargs)` makes a slow call. The app's shares results between its pages."""


def directly(label: str, function: Callable[..., Result], /, *args: Any, **kwargs: Any) -> Result:
    """The `Run` for when nobody is watching, and nothing need be kept."""
    return function(*args, **kwargs)


def remembering(progress: Callable[[str], Progress] = lambda label: silent) -> Run:
    """A `Run` that makes each call once. `progress` gives the callback for a call's label."""
    results: dict[Hashable, Any] = {}

    def run(label: str, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        if (key := call_key(function, args, kwargs)) not in results:
            results[key] = call(function, args, kwargs, progress(label))
        return results[key]

    return run


@dataclass(frozen=True, eq=False)
class Chart:
    title: str
    figure: go.Figure
    caption: str = ""


@dataclass(frozen=True, eq=False)
class Details:
    """What an appendix and a workbook add to an answer."""

    charts: Sequence[Chart] = ()
    tables: Mapping[str, pd.DataFrame] = field(default_factory=dict)
    """The workbook's sheets, by name."""
    brief: pd.DataFrame | None = None
    """The table that the report shows, if one would help its reader."""


@dataclass(frozen=True)
class Code:
    """A Python expression in a script, such as the name of an earlier result. Never a user's text."""

    source: str


@dataclass(frozen=True, eq=False)
class Call:
    """One line of a script: `result = function(*arguments, **keywords)`, on the public API."""

    result: str
    function: str
    arguments: Sequence[Any] = ()
    keywords: Mapping[str, Any] = field(default_factory=dict)
    attribute: str = ""
    """The part of what the function returns that is kept, if not all of it."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Answer(Generic[Result]):
    question: str
    headline: str
    """One or two sentences, in the user's names and units."""
    chart: Chart | None
    notes: Sequence[str] = ()
    """Their weights decide where they are shown."""
    checks: Sequence[Finding] = ()
    sound: str = ""
    """The reason for the grade if every check passes. Empty stands for the first check's text."""
    follows: str = ""
    """What someone who must decide can take from it, unless it is graded poor."""
    result: Result
    """What the analysis returned, for a page's further views."""
    settings: Mapping[str, Any]
    """The fields of `Choices` that made it, with Whycast's proposals filled in."""
    calls: Sequence[Call]
    printed: Sequence[str]
    """With `calls`, a script that gives its numbers again: the expressions that the script prints."""
    elaborate: Callable[[], Details] = Details
    """Builds `details`, which a page does not wait for."""
    asks: Sequence[Any] = ()
    """Each an `Ask`. While there is one, the headline says only what is true whatever the reply."""

    def __post_init__(self) -> None:
        heaviest_first = sorted(map(as_note, self.notes), key=lambda note: -note.weight)
        object.__setattr__(self, "notes", tuple(dict.fromkeys(heaviest_first)))

    @cached_property
    def verdict(self) -> Verdict:
        return (
            Verdict("open", self.asks[0].text) if self.asks else judge(self.checks, self.sound, self.caveats)
        )

    @property
    def advice(self) -> str:
        if self.grade == "poor":
            return "Do not act on this yet: the table cannot settle it."
        return "" if self.asks else self.follows

    @property
    def grade(self) -> Grade:
        return self.verdict.grade

    @property
    def reason(self) -> str:
        """Why the grade is what it is, in a sentence."""
        return self.verdict.reason

    @cached_property
    def details(self) -> Details:
        return self.elaborate()

    @property
    def caveats(self) -> tuple[Note, ...]:
        return caveats_among(self.notes)

    @property
    def context(self) -> tuple[Note, ...]:
        return weighing(Weight.CONTEXT, self.notes)

    @property
    def folded(self) -> tuple[Note, ...]:
        return weighing(Weight.DETAIL, self.notes)
