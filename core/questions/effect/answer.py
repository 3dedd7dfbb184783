"""What would changing one lever do?"""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ...errors import InputError
from ...notes import Note, Weight
from ...project import Choices, Project
from ...tables.cases import Cases, cases_of
from ...tables.roles import Roles
from ...tables.tidy import require_columns
from ...words import quoted
from ..answer import Answer, Call, Chart, Details, Run
from ..asks import required_outcome, settle_rows, settle_timing
from ..causes.answer import found_graph
from ..causes.graph import Graph
from ..table import FRAME, ReadyTable, ready_table
from . import check_text as checks
from . import text as words
from .adjustment import AdjustmentSet, propose_adjustment, quick_graph
from .agreement import direct_note, graph_note
from .analysis import compare_rows
from .charts import gap_figure, intervals_figure, response_figure
from .move import LeverMove, move_of
from .proposal import own_link, propose_effect
from .result import EffectEstimate
from .settings import Among, EffectSettings
from .text import log_notes
from .values import can_be_outcome, has_levels, is_yes_no, measured

_FEW_COMPARED = 0.5
_WORTH_A_LOOK = 1.5  # In standard errors.
_SAID_AS_REASON = ("reversed", "held_consequence")


@dataclass(frozen=True, eq=False)
class Question:
    """All that an estimate is made from."""

    table: ReadyTable
    cases: Cases
    settings: EffectSettings
    roles: Roles
    graph: Graph | None
    """The project's or, if it has none, a quick one."""
    choices: dict[str, Any]
    """The fields of `Choices` behind the project's graph."""


def asked_pair(choices: Choices, frame: pd.DataFrame) -> EffectSettings | None:
    """The question that is asked of the graph, if the table has its columns."""
    asked = choices.what_if
    if asked is None or len(frame.columns.intersection([asked.cause, asked.outcome])) < 2:
        return None
    return EffectSettings(asked.cause, asked.outcome, level=asked.level)


def starting_settings(table: ReadyTable, choices: Choices) -> EffectSettings:
    if asked := choices.effect or asked_pair(choices, table.frame):
        return asked
    outcome = required_outcome(table)
    settle_rows(table, outcome)
    cases = table.run("Listing the cases", cases_of, table.prepared, None, outcome)
    return table.run("Looking for a lever", propose_effect, cases.table, cases.without_count(table.roles))


def question_of(project: Project, run: Run) -> Question:
    table = ready_table(project, run)
    settings = starting_settings(table, project.choices)
    require_columns(table.frame, settings.columns_used)
    roles = table.roles_about(settings.outcome)
    settle_rows(table, settings.outcome, settings.lever)
    settle_timing(
        table, roles, roles.levers(table.frame) if settings.adjust_for is None else [settings.lever]
    )
    cases = table.run("Listing the cases", cases_of, table.prepared, None, settings.outcome, settings.lever)
    roles = cases.without_count(roles)
    if project.choices.causes is not None:
        try:
            found = found_graph(project, run)
        except InputError:  # The graph is only a help here. Its own question says what is wrong with it.
            pass
        else:
            return Question(table, cases, settings, roles, found.graph, {"causes": found.settings})
    graph = run("Looking at the links", quick_graph, cases.table, roles)
    return Question(table, cases, settings, roles, graph, {})


def proposal_of(question: Question, run: Run) -> AdjustmentSet:
    pair = question.settings.lever, question.settings.outcome
    table = question.cases.table
    return run(
        "Choosing what to hold fixed", propose_adjustment, table, *pair, question.roles, question.graph
    )


def estimate_of(question: Question, run: Run) -> EffectEstimate:
    """Unless the user says otherwise: among all rows or, if most lack counterparts, among the treated."""
    settings = question.settings

    def among(rows: Among) -> EffectEstimate:
        return _estimate(question, run, f"Comparing like with like ({rows})", settings.adjust_for, rows)

    result = among(settings.among or "all")
    if settings.among is None and result.method == "weighting" and result.response.overlap < _FEW_COMPARED:
        treated = among("treated")
        if treated.rows == treated.rows_asked and treated.response.overlap >= _FEW_COMPARED:
            return treated
    return result


def _estimate(
    question: Question, run: Run, label: str, held: tuple[str, ...] | None, among: Among
) -> EffectEstimate:
    """Neither the level nor the size of the move is part of the slow call, so changing those is quick."""
    table = question.cases.table
    settings = question.settings
    lever = settings.move and measured(table, settings.lever)
    pair = settings.move if lever and has_levels(lever) and not is_yes_no(lever) else None
    asked = EffectSettings(settings.lever, settings.outcome, held, among, move=pair)
    proposal = proposal_of(question, run) if held is None else None
    return run(label, compare_rows, question.cases, asked, question.roles, proposal).at(settings.level)


def effect_answer(project: Project, run: Run) -> Answer[EffectEstimate]:
    question = question_of(project, run)
    settings = question.settings
    result = estimate_of(question, run)
    move = move_of(result, settings.move)
    used = (settings.lever, settings.outcome, *result.adjusted_for)
    on_move = words.move_notes(result, move)
    findings = checks.checked(result, on_move)
    said_already = any(note.kind == "part" for note in result.notes)
    notes = (
        *log_notes(result, move),
        *on_move,
        *(note for note in result.notes if note.kind not in _SAID_AS_REASON),
        *_stand_in_notes(question),
        *_other_views(question, result, move, run),
        *(note for note in question.roles.suspects if settings.lever in note.columns and not said_already),
        *question.table.notes_on(used),
    )
    keywords: dict[str, Any] = {
        "adjust_for": result.adjusted_for,
        "among": result.among,
        "level": settings.level,
    }
    keywords |= {"roles": question.table.roles_about(settings.outcome)} | (
        {"compare": result.compared} if result.compared else {}
    )
    printed = ["effect.estimate, effect.lower, effect.upper, effect.naive"]
    if not move.step:
        printed.append(f"effect.between({move.start!r}, {move.end!r})")
    return Answer(
        question=f"What would changing {quoted(settings.lever)} do?",
        headline=words.headline(result, move),
        chart=Chart("The effect, beside the raw rows", response_figure(result, move)),
        notes=notes,
        checks=findings,
        follows=words.advice(
            result, move, question.roles.better, settable=settings.lever not in question.roles.background
        ),
        result=result,
        settings=question.choices | {"effect": replace(settings, among=result.among)},
        calls=(
            *question.table.calls,
            Call("effect", "estimate_effect", [FRAME, settings.lever, settings.outcome], keywords),
        ),
        printed=printed,
        elaborate=lambda: _details(result, move),
    )


def _stand_in_notes(question: Question) -> list[Note]:
    """Why the answer is not about the table's outcome, if no effect on that can be asked for."""
    outcome = question.table.roles.outcome
    if outcome in (None, question.settings.lever) or can_be_outcome(question.table.prepared.schema[outcome]):
        return []
    text = f"This is not about {quoted(outcome)}: an effect is measured on a number or on two values."
    return [Note(text, "other_outcome", Weight.CONTEXT)]


def _other_views(question: Question, result: EffectEstimate, move: LeverMove, run: Run) -> list[Note]:
    """Why a fit on all the columns, or the graph, says otherwise."""
    notes = []
    frame = question.cases.table.frame
    free = [
        name for name in question.roles.inputs(frame) if name not in (result.lever.name, *result.adjusted_for)
    ]
    if free and result.grade != "poor" and _may_turn_round(question, result, run):
        with suppress(InputError):  # More columns than can be held fixed.
            held = (*result.adjusted_for, *free)
            direct = _estimate(question, run, "Holding everything fixed", held, result.among)
            notes.append(direct_note(result, direct, move, free))
    if question.choices and question.graph:
        with suppress(InputError):  # Such as for a column that is not in the graph.
            pair = result.lever.name, result.outcome.name
            effect = run("Following the graph", Graph.effect, question.graph, *pair, result.level)
            notes.append(graph_note(result, move, question.graph, effect))
    return [note for note in notes if note]


def _may_turn_round(question: Question, result: EffectEstimate, run: Run) -> bool:
    """Whether, by a quick regression, holding every column fixed could show another sign."""
    table = question.cases.table
    lever = result.lever
    if result.shape == "turning" or (has_levels(lever) and not is_yes_no(lever)):
        return True
    roles = question.roles
    link = run("Weighing the columns", own_link, table, roles, lever.name, result.outcome.name)
    way = np.sign(result.estimate) if result.change.clear else -np.sign(link)
    return bool(way * link < -_WORTH_A_LOOK)


def _details(result: EffectEstimate, move: LeverMove) -> Details:
    charts = []
    tables = {"Response": checks.response_table(result)}
    if len(move.delays) > 1:
        tables["Delays"] = checks.delays_table(result, move)
        charts.append(Chart("When it arrives", intervals_figure(result, tables["Delays"])))
    if (
        result.adjusted_for
        and result.shape != "turning"
        and not words.bends(result)
        and words.differs_from_raw(result, move)
    ):
        tables["Raw to adjusted"] = checks.gap_table(result, move)
        charts.append(Chart("From the raw figure to the effect", gap_figure(result, move)))
    if result.segments:
        tables["For whom"] = checks.segments_table(result, move)
        charts.append(Chart("For whom it is larger", intervals_figure(result, tables["For whom"])))
    return Details(charts, tables)
