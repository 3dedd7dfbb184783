"""A first report from the roles alone."""

from contextlib import suppress
from typing import Any

from ..causal.effects.settings import EffectSettings
from ..errors import InputError
from ..project import Choices, Pin, Project
from .answer import Run
from .pins import pin_of
from .questions import ask
from .table import ready_table


def draft_pins(project: Project, run: Run) -> tuple[Pin, ...]:
    """What changed, the drivers, the strongest lever's effect and the outlook, as far as the table allows."""
    choices = project.choices
    fresh = Project(project.dataset, Choices(choices.reading, choices.preparation, choices.roles))
    roles = ready_table(fresh, run).roles
    pins: list[Pin] = []

    def add(question: str, **settings: Any) -> Any:
        """The answer's result, or None if the table does not allow the question."""
        with suppress(InputError):
            answer = ask(question, fresh.choose(**settings), run)
            pins.append(pin_of(fresh, answer, run))
            return answer.result
        return None

    if roles.time:
        add("change")
    drivers = add("drivers")
    if drivers and drivers.strongest_lever and roles.outcome:
        add("effect", effect=EffectSettings(drivers.strongest_lever, roles.outcome))
    if roles.time:
        add("forecast")
    if not pins:
        raise InputError(
            "No report can be drafted: the table has no outcome that can be explained. Choose one."
        )
    return tuple(pins)
