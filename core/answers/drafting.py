"""A first report from the roles alone."""

from contextlib import suppress

from ..errors import InputError
from ..project import Choices, Pin, Project
from .answer import Run
from .pins import pin_of
from .questions import ask

_DRAFT = ("drivers", "forecast")


def draft_pins(project: Project, run: Run) -> tuple[Pin, ...]:
    """What changed, the drivers, the strongest lever's effect and the outlook, as far as the table allows."""
    choices = project.choices
    fresh = Project(project.dataset, Choices(choices.reading, choices.preparation, choices.roles))
    pins = []
    for question in _DRAFT:
        with suppress(InputError):
            pins.append(pin_of(fresh, ask(question, fresh, run), run))
    if not pins:
        raise InputError(
            "No question can be asked of this table as it stands. Check its outcome on the Data page."
        )
    return tuple(pins)
