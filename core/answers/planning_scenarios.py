"""A project's scenarios, tried on its forecast."""

from collections.abc import Hashable, Sequence

from ..errors import InputError
from ..forecasting.regressors.scenarios import Scenario, scenario
from ..forecasting.regressors.settings import Change
from ..forecasting.result import Forecast
from ..notes import Note, Weight
from .answer import Call, Code


def scenarios_of(
    result: Forecast, changes: Sequence[Change], series: Hashable | None
) -> tuple[list[Scenario], list[Note]]:
    """One that no longer fits, as when its dates have passed, only gets a note."""
    found, problems = [], []
    for name in dict.fromkeys(change.scenario for change in changes):
        try:
            found.append(scenario(result, _named(changes, name), series))
        except InputError as problem:
            problems.append(Note(str(problem), "unusable_scenario", Weight.CONTEXT))
    return found, problems


def scenario_calls(
    found: Sequence[Scenario], changes: Sequence[Change], series: Hashable | None
) -> list[Call]:
    return [
        Call(f"scenario_{number}", "scenario", [Code("result"), _named(changes, each.name), series])
        for number, each in enumerate(found, 1)
    ]


def _named(changes: Sequence[Change], name: str) -> list[Change]:
    return [change for change in changes if change.scenario == name]
