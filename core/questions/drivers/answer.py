"""What goes with my outcome, and for whom?"""

from dataclasses import replace

from ...project import Project
from ...settings import arguments, given
from ...words import quoted
from ..answer import Answer, Call, Chart, Details, Run
from ..asks import required_outcome, settle_rows, settle_timing
from ..fit.target import proposed_yes
from ..table import FRAME, ReadyTable, ready_table
from . import text as words
from .analysis import find_drivers
from .charts import importance_figure, shape_figure
from .result import Drivers
from .settings import DriverSettings

_CHARTS_IN_A_REPORT = 3


def propose_drivers(table: ReadyTable) -> DriverSettings:
    outcome = required_outcome(table)
    return DriverSettings(outcome, proposed_yes(table.prepared, outcome))


def drivers_answer(project: Project, run: Run) -> Answer[Drivers]:
    table = ready_table(project, run)
    settings = project.choices.drivers or propose_drivers(table)
    settings = (
        replace(settings, yes=settings.yes or proposed_yes(table.prepared, settings.outcome))
        if settings.outcome in table.frame
        else settings
    )
    roles = table.roles_about(settings.outcome)
    settle_rows(table, settings.outcome)
    settle_timing(table, roles, set(roles.levers(table.frame)).difference(settings.leave_out))
    found = run("Looking for drivers", find_drivers, table.prepared, roles=roles, **arguments(settings))
    story = words.drivers_story(found)
    outcome = quoted(found.own_name(found.outcome))
    question = f"What goes with {outcome}?"

    def details() -> Details:
        charts = [
            Chart(
                f"{outcome} by {quoted(found.own_name(driver.column))}",
                shape_figure(found, driver),
                words.driver_sentence(found, driver),
            )
            for driver in found.leaders[:_CHARTS_IN_A_REPORT]
        ]
        segments = words.segment_table(found)
        tables = {"Drivers": words.driver_table(found), "Segments": segments}
        return Details(charts, tables, segments if len(segments) else None)

    return Answer(
        question=question,
        headline=story.answer,
        chart=Chart(question, importance_figure(found), words.HOW_TO_READ),
        sound=words.sound_reason(found),
        notes=(
            *(note for note in found.notes if note != story.verdict.reason),
            *words.drivers_notes(found),
            *table.notes_on([found.outcome, *found.fit.inputs]),
        ),
        checks=story.checks,
        follows=words.drivers_advice(found),
        result=found,
        settings={"drivers": settings},
        calls=(*table.calls, Call("found", "find_drivers", [FRAME], {**given(settings), "roles": roles})),
        printed=("found.table", "found.segments"),
        elaborate=details,
    )
