"""What would changing one lever do?"""

from dataclasses import replace

import pandas as pd

from ...notes import Note, Weight
from ...project import Choices, Project
from ...settings import given
from ...tables.roles import Design
from ...tables.tidy import require_columns
from ...words import quoted
from ..answer import Answer, Call, Run
from ..asks import settle_rows, settle_timing
from ..table import FRAME, ReadyTable, ready_table
from .analysis import by_design, is_designed
from .asks import ask_design, outcome_for, required_lever
from .design import likely_design, stated_design
from .experiment import answer as experiments
from .experiment.result import Experiment
from .observed import answer as like_rows
from .result import EffectEstimate
from .rollout import answer as rollouts
from .settings import EffectSettings
from .values import can_be_outcome, ends_of, is_yes_no, measured


def asked_pair(choices: Choices, frame: pd.DataFrame) -> EffectSettings | None:
    """The question that is asked of the graph, if the table has its columns."""
    asked = choices.what_if
    if asked is None or len(frame.columns.intersection([asked.cause, asked.outcome])) < 2:
        return None
    return EffectSettings(asked.cause, asked.outcome, level=asked.level)


def saved_question(choices: Choices, frame: pd.DataFrame) -> EffectSettings | None:
    return choices.effect or asked_pair(choices, frame)


def starting_settings(table: ReadyTable) -> EffectSettings:
    if asked := saved_question(table.project.choices, table.frame):
        return asked
    outcome = outcome_for(table)
    return EffectSettings(required_lever(table, outcome), outcome)


def possible_designs(table: ReadyTable, lever: str) -> tuple[Design, ...]:
    dated = (
        table.roles.time and set(table.roles.groups) - {lever} and is_yes_no(measured(table.prepared, lever))
    )
    return ("observed", "random", "rollout") if dated else ("observed", "random")


def design_of(table: ReadyTable, settings: EffectSettings, *, insist: bool = False) -> Design:
    """As stated, or else asked for. A lever that is plainly neither drawn nor rolled out needs no asking."""
    roles = table.roles_about(settings.outcome)
    if design := stated_design(settings, roles):
        return design
    ends_of(table.prepared, settings)
    likely = table.run("Looking at how the lever was decided", likely_design, table.prepared, settings, roles)
    if likely != "observed" or insist:
        ask_design(table, settings, likely, possible_designs(table, settings.lever))
    return likely


def effect_answer(project: Project, run: Run) -> Answer[EffectEstimate]:
    table = ready_table(project, run)
    settings = starting_settings(table)
    require_columns(table.frame, settings.columns_used)
    settle_rows(table, settings.outcome, settings.lever)
    settings = replace(settings, design=design_of(table, settings))
    roles = table.roles_about(settings.outcome)
    keywords, causes = given(settings), {}
    result: EffectEstimate
    if is_designed(table.prepared, settings):
        result = found = run("Comparing the groups", by_design, table.prepared, settings, roles)
        told = (
            experiments.told(found, roles.better)
            if isinstance(found, Experiment)
            else rollouts.told(found, roles.better)
        )
    else:
        question = like_rows.question_of(table, settings)
        held = (
            like_rows.proposal_of(question, run).because("doubtful")
            if question.settings.adjust_for is None
            else ()
        )
        settle_timing(table, roles, [*held, *([settings.lever] if settings.design == "observed" else [])])
        result = compared = like_rows.estimate_of(question, run)
        like_rows.settle_order(question, compared, run)
        told = like_rows.told(question, compared, run)
        settings = replace(settings, among=result.among)
        keywords |= {"adjust_for": result.adjusted_for, "among": result.among}
        if project.choices.causes and project.choices.causes.knowledge:
            causes = {"causes": project.choices.causes}
    for name in ("lever", "outcome", "move"):
        keywords.pop(name, None)
    keywords |= {"roles": roles} | (
        {"compare": result.compared} if result.compared and settings.design != "rollout" else {}
    )
    notes = (
        *told.pop("notes"),
        *_stand_in_notes(table, settings),
        *table.notes_on((*settings.columns_used, *result.adjusted_for)),
    )
    return Answer(
        **told,
        notes=notes,
        result=result,
        settings=causes | {"effect": settings},
        calls=(
            *table.calls,
            Call("effect", "estimate_effect", [FRAME, settings.lever, settings.outcome], keywords),
        ),
    )


def _stand_in_notes(table: ReadyTable, settings: EffectSettings) -> list[Note]:
    """Why the answer is not about the table's outcome, if no effect on that can be asked for."""
    outcome = table.roles.outcome
    if outcome in (None, settings.lever) or can_be_outcome(table.prepared.schema[outcome]):
        return []
    text = f"This is not about {quoted(outcome)}: an effect is measured on a number or on two values."
    return [Note(text, "other_outcome", Weight.CONTEXT)]
