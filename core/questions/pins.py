"""The answers that a report holds: pinned by the user, or drafted from the roles."""

from dataclasses import dataclass, replace
from typing import Any

from ..errors import InputError
from ..project import ANALYSES, Choices, Pin, Project
from .answer import Answer, Run
from .asking import ask
from .table import ready_table, stated_roles


@dataclass(frozen=True, eq=False)
class PinnedAnswer:
    pin: Pin
    answer: Answer[Any]
    before: Answer[Any] | None = None
    """What the same settings gave on the table that they were saved with."""

    @property
    def title(self) -> str:
        return self.pin.title.strip() or self.answer.question

    @property
    def advice(self) -> str:
        return self.answer.advice if self.pin.advice is None else self.pin.advice.strip()

    @property
    def changed(self) -> bool:
        before, now = self.before, self.answer
        return before is not None and (before.headline, before.grade) != (now.headline, now.grade)


def pin_of(project: Project, answer: Answer[Any], run: Run) -> Pin:
    """The settings behind an answer, and no others. Roles are spelled out, or a new file could shift them."""
    table = Choices(preparation=project.choices.preparation, roles=stated_roles(project, run))
    question = [name for name in ANALYSES if name in answer.settings][-1]
    return Pin(question, replace(table, **answer.settings))


def pins_of(choices: Choices) -> tuple[Pin, ...]:
    """Until something is pinned, the report holds each question that has been asked."""
    if choices.report.pins is not None:
        return choices.report.pins
    settings = replace(choices, reading=Choices().reading, report=Choices().report)
    return tuple(Pin(question, settings) for question in ANALYSES if getattr(choices, question) is not None)


def with_pins(project: Project, pins: tuple[Pin, ...]) -> Project:
    return project.choose(report=replace(project.choices.report, pins=pins))


def answer_pin(project: Project, pin: Pin, run: Run) -> PinnedAnswer:
    """With its details, and beside the answer on the earlier table if there is one."""
    asked = Project(project.dataset, replace(pin.choices, reading=project.choices.reading))
    answer = ask(pin.question, asked, run)
    answer.details  # noqa: B018  Computed here, where `run` can still show progress.
    before = None
    if project.earlier is not None and len(project.earlier.table.frame):
        try:
            before = ask(pin.question, replace(asked, dataset=project.earlier), run)
        except InputError:  # The settings were made later, on the new table alone.
            before = None
    return PinnedAnswer(replace(pin, choices=pin_of(asked, answer, run).choices), answer, before)


def reopened(project: Project, pinned: PinnedAnswer) -> Project:
    """The project with the pin's settings on their pages."""
    own = pinned.pin.choices
    return project.choose(preparation=own.preparation, roles=own.roles, **pinned.answer.settings)


def draft_pins(project: Project, run: Run) -> tuple[Pin, ...]:
    """What changed, the drivers and the outlook, as far as the table allows. It picks no lever."""
    choices = project.choices
    fresh = Project(project.dataset, Choices(choices.reading, choices.preparation, choices.roles))
    dated = ready_table(fresh, run).roles.time
    pins, refusals = [], []
    for question in ("change", "drivers", "forecast") if dated else ("drivers",):
        try:
            pins.append(pin_of(fresh, ask(question, fresh, run), run))
        except InputError as refusal:
            refusals.append(f"{ANALYSES[question]}: {refusal}")
    if not pins:
        raise InputError(" ".join(["No report can be drafted.", *refusals]))
    return tuple(pins)
