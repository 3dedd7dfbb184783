"""All that a visitor has done: the table and every setting."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from functools import cached_property
from operator import attrgetter
from typing import Any

from .errors import InputError
from .questions.budget.settings import BudgetSettings
from .questions.causes.settings import CausalSettings, KnownGraph
from .questions.change.settings import ChangeSettings, OddSettings
from .questions.drivers.settings import DriverSettings, ShortlistSettings
from .questions.effect.settings import EffectSettings, WhatIfSettings, WorthSettings
from .questions.fit.settings import BestSettings, FitSettings
from .questions.forecast.settings import ForecastSettings, ForecastView, PlanSettings
from .questions.impact.settings import ImpactSettings
from .questions.source.settings import SourceSettings
from .questions.summary.settings import SummarySettings
from .settings import arguments, require_choice, with_columns_renamed
from .tables.reading.reader import Reading, read_table
from .tables.reading.settings import ReadSettings
from .tables.roles import Roles
from .tables.schema import Table, as_table
from .tables.settings import Preparation
from .tables.time.settings import PanelSettings

ANALYSES = {
    "summary": "Summary",
    "drivers": "Drivers",
    "shortlist": "Whom to call",
    "fit": "Fit a curve",
    "best": "Best setting",
    "causes": "Find causes",
    "source": "Where did it start?",
    "effect": "What if",
    "worth": "Is it worth it?",
    "budget": "Where to spend",
    "what_if": "What if, by the graph",
    "forecast": "Forecast",
    "change": "What changed",
    "odd": "Odd periods",
    "impact": "An event's impact",
}
"""The fields of `Choices` that each hold the settings of one question.

A question stands after those whose settings it also uses, so an answer's own is the last that it names.
"""
PARTS = {
    "reading": "Reading",
    "preparation": "Preparation",
    "roles": "Roles",
    **ANALYSES,
    "panel": "The table by time",
    "forecast_view": "Series shown",
    "plan": "Holidays and plans",
}
"""The fields of `Choices` on which results depend, with the names that a reader knows them by."""
MAX_PINS = 30
_ABOUT = {
    "shortlist": ("drivers", attrgetter("outcome", "yes")),
    "best": ("fit", attrgetter("target", "yes")),
    "worth": ("effect", attrgetter("lever", "outcome")),
}
"""Settings such as a goal or a cost, which mean nothing once another entry is about other columns."""


@dataclass(frozen=True)
class Pin:
    """An answer in the report. It is computed again from its own settings, whatever the pages' now are."""

    question: str
    choices: "Choices"
    """All but `reading` and `report`, which are the project's."""
    title: str = ""
    comment: str = ""
    advice: str | None = None
    """The user's own words in place of the answer's advice. Empty text leaves it out."""

    def __post_init__(self) -> None:
        require_choice("question", self.question, ANALYSES)


@dataclass(frozen=True)
class ReportSettings:
    title: str = ""
    remarks: str = ""
    pins: tuple[Pin, ...] | None = None
    """None stands for every question that has been asked, under the settings on its page."""

    def __post_init__(self) -> None:
        if len(self.pins or ()) > MAX_PINS:
            raise InputError(f"A report holds up to {MAX_PINS} answers. Remove one first.")


@dataclass(frozen=True)
class Choices:
    """Every setting. An analysis that has not been opened has None, and its page proposes a start."""

    reading: ReadSettings = field(default_factory=ReadSettings)
    preparation: Preparation = field(default_factory=Preparation)
    roles: Roles | None = None
    summary: SummarySettings | None = None
    drivers: DriverSettings | None = None
    shortlist: ShortlistSettings | None = None
    fit: FitSettings | None = None
    best: BestSettings | None = None
    causes: CausalSettings | None = None
    known_graph: KnownGraph | None = None
    source: SourceSettings | None = None
    effect: EffectSettings | None = None
    worth: WorthSettings | None = None
    budget: BudgetSettings | None = None
    what_if: WhatIfSettings | None = None
    panel: PanelSettings | None = None
    forecast: ForecastSettings | None = None
    forecast_view: ForecastView | None = None
    plan: PlanSettings | None = None
    change: ChangeSettings | None = None
    odd: OddSettings | None = None
    impact: ImpactSettings | None = None
    report: ReportSettings = field(default_factory=ReportSettings)


@dataclass(frozen=True, eq=False)
class Dataset:
    """A table as it was read, and where it came from."""

    name: str
    table: Reading
    content: bytes | None = None
    """The file itself, while it is at hand to be read again in another way."""
    sample: str | None = None
    """The key in `core.samples`, if this is one."""

    @cached_property
    def as_read(self) -> Table:
        return as_table(self.table.frame)


@dataclass(frozen=True)
class Project:
    dataset: Dataset | None = None
    choices: Choices = field(default_factory=Choices)
    earlier: Dataset | None = None
    """The table on which the settings were made, if that is another. A template keeps it without its rows."""
    on_first_table: "Callable[[Project], Project] | None" = field(default=None, compare=False)
    """The part of a template's migration that has to wait for rows."""

    def __post_init__(self) -> None:
        if self.dataset is not None:
            object.__setattr__(self, "choices", _following_preparation(self.choices, self.dataset))

    def choose(self, **changes: Any) -> "Project":
        for name, (base, about) in _ABOUT.items():
            before = getattr(self.choices, base)
            after = changes.get(base, before)
            if before and (not after or about(after) != about(before)):
                changes.setdefault(name, None)
        return replace(self, choices=replace(self.choices, **changes))

    def require_dataset(self) -> Dataset:
        if self.dataset is None:
            raise InputError("The project has no table. Load one first.")
        return self.dataset


def read_dataset(name: str, content: bytes, reading: ReadSettings) -> Dataset:
    return Dataset(name, read_table(content, **arguments(reading)), content)


def _following_preparation(choices: Choices, dataset: Dataset) -> Choices:
    """Taking a column's log, or undoing that, renames it. The analyses' settings follow."""
    analyses = {
        name: settings
        for name in (*ANALYSES, "panel", "plan", "known_graph")
        if (settings := getattr(choices, name)) is not None
    }
    named = {column for settings in analyses.values() for column in getattr(settings, "columns_used", ())}
    steps = choices.preparation
    renames = _renames(named, steps, dict.fromkeys((*dataset.table.frame.columns, *steps.added)))
    if not renames:
        return choices
    # A value that was set for a column, such as a price of 11, would mean something else for its log.
    if choices.effect and choices.effect.lever in renames:
        analyses["effect"] = replace(choices.effect, move=None)
    if choices.what_if:
        kept = tuple(pair for pair in choices.what_if.values if pair[0] not in renames)
        analyses["what_if"] = replace(choices.what_if, values=kept)
    followed: dict[str, Any] = {name: with_columns_renamed(each, renames) for name, each in analyses.items()}
    return replace(choices, **followed)


def _renames(named: set[str], steps: Preparation, columns: Collection[str]) -> dict[str, str]:
    """For each of `named` that another preparation would have called a column, what `steps` call it."""
    renames = {name: steps.name_of(name) for name in named if name in columns}
    if lost := named.difference(columns):
        for column in columns:
            one = (column,)
            for other in (Preparation(logs=one), Preparation(differences=one), Preparation((), one, one)):
                if other.name_of(column) in lost:
                    renames[other.name_of(column)] = steps.name_of(column)
    return {old: new for old, new in renames.items() if old != new}
