"""What would changing a lever do, by rows that are otherwise alike?"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise, product
from typing import Any

import numpy as np

from ....errors import InputError
from ....notes import Note
from ....stats.intervals import Estimate
from ....tables.cases import Cases, cases_of
from ....tables.roles import Roles
from ....words import named, quoted
from ...answer import Chart, Details, Run
from ...table import ReadyTable
from ..analysis import stating_order, without_arms
from ..asks import MOST_ORDERED, ask_order
from ..charts import intervals_figure
from ..proposal import own_link
from ..settings import Among, EffectSettings
from ..values import has_levels, is_yes_no, measured
from ..wording import size
from . import check_text as checks
from . import text as words
from .adjustment import AdjustmentSet, propose_adjustment
from .agreement import direct_note, disagree
from .analysis import compare_rows
from .charts import gap_figure, response_figure
from .move import LeverMove, action, move_of
from .result import LikeRows
from .text import log_notes

_FEW_COMPARED = 0.5
_WORTH_A_LOOK = 1.5  # In standard errors.
_SAID_AS_REASON = ("reversed", "held_consequence", "cut_off", "held_formula")
_MOST_TRIED = 3


@dataclass(frozen=True, eq=False)
class Question:
    """All that a comparison of like rows is made from."""

    table: ReadyTable
    cases: Cases
    settings: EffectSettings
    roles: Roles


def question_of(table: ReadyTable, settings: EffectSettings) -> Question:
    cases = table.run("Listing the cases", cases_of, table.prepared, None, settings.outcome, settings.lever)
    roles = stating_order(cases.without_count(table.roles_about(settings.outcome)), settings)
    # What Find causes has been told of the order holds here too.
    known = table.project.choices.causes and table.project.choices.causes.knowledge
    if known:
        tiers = (tier for tier in known.completed(table.frame.columns).tiers if tier)
        pairs = [*known.required, *(pair for both in pairwise(tiers) for pair in product(*both))]
        roles = roles.ordered(*pairs).noted(roles.notes)
    return Question(table, cases, without_arms(settings), roles)


def proposal_of(question: Question, run: Run) -> AdjustmentSet:
    pair = question.settings.lever, question.settings.outcome
    table = question.cases.table
    return run("Choosing what to hold fixed", propose_adjustment, table, *pair, question.roles)


def estimate_of(question: Question, run: Run) -> LikeRows:
    """Unless the user says otherwise: among all rows or, if most lack counterparts, among the treated."""
    settings = question.settings

    def among(rows: Among) -> LikeRows:
        return _estimate(question, run, f"Comparing like with like ({rows})", settings.adjust_for, rows)

    result = among(settings.among or "all")
    if settings.among is None and result.method == "weighting" and result.response.overlap < _FEW_COMPARED:
        treated = among("treated")
        if treated.rows == treated.rows_asked and treated.response.overlap >= _FEW_COMPARED:
            return treated
    return result


def _estimate(
    question: Question, run: Run, label: str, held: tuple[str, ...] | None, among: Among
) -> LikeRows:
    """Neither the level nor the size of the move is part of the slow call, so changing those is quick."""
    table = question.cases.table
    settings = question.settings
    lever = settings.move and measured(table, settings.lever)
    pair = settings.move if lever and has_levels(lever) and not is_yes_no(lever) else None
    asked = EffectSettings(
        settings.lever,
        settings.outcome,
        held,
        among,
        move=pair,
        design=settings.design,
        after=settings.after * (held is None),
    )
    proposal = proposal_of(question, run) if held is None else None
    return run(label, compare_rows, question.cases, asked, question.roles, proposal).at(settings.level)


def settle_order(question: Question, result: LikeRows, run: Run) -> None:
    """Ask about the columns of unknown order, if leaving them free would move the estimate."""
    settings = question.settings
    if settings.adjust_for is not None or any(
        check.kind in ("cut_off", "direction") for check in result.checks
    ):
        return
    if set().union(*question.roles.order_around(settings.lever)) - {settings.outcome}:  # It is asked once.
        return
    move = move_of(result, settings.move)
    doubtful = proposal_of(question, run).because("doubtful")

    def freeing(names: Sequence[str]) -> Estimate:
        held = tuple(name for name in proposal_of(question, run).held if name not in names)
        other = _estimate(question, run, f"Leaving {named(names, most=2)} free", held, result.among)
        return other.change.times(move.step) if move.step else other.between(move.start, move.end)

    names = [name for (name,) in result.swings][:MOST_ORDERED]
    if not names and result.shape != "straight":  # A straight line's reckoning can miss what moves a curve.
        suspects = [name for name in result.gap.index if name in doubtful][:_MOST_TRIED]
        names = [name for name in suspects if disagree(move.change, freeing([name]))]
    if names:
        figures = [size(result.outcome, each.estimate, signed=True) for each in (move.change, freeing(names))]
        figures = [
            figure if result.compared else f"{figure} for {action(result, move)}" for figure in figures
        ]
        ask_order(question.table, settings.lever, names, figures)


def told(question: Question, result: LikeRows, run: Run) -> dict[str, Any]:
    """The fields of the answer that depend on the design."""
    settings = question.settings
    move = move_of(result, settings.move)
    on_move = words.move_notes(result, move)
    said_already = any(note.kind == "part" for note in result.notes)
    printed = ["effect.estimate, effect.lower, effect.upper, effect.naive"]
    if not move.step:
        printed.append(f"effect.between({move.start!r}, {move.end!r})")
    return {
        "question": f"What would changing {quoted(settings.lever)} do?",
        "headline": words.headline(result, move),
        "chart": Chart("The effect, beside the raw rows", response_figure(result, move)),
        "notes": (
            *log_notes(result, move),
            *on_move,
            *(note for note in result.notes if note.kind not in _SAID_AS_REASON),
            *_other_views(question, result, move, run),
            *(
                note
                for note in question.roles.suspects
                if settings.lever in note.columns and not said_already
            ),
        ),
        "checks": checks.checked(result, on_move),
        "sound": f"As {quoted(settings.lever)} was set at random, nothing else goes with it but by chance.",
        "follows": words.advice(
            result, move, question.roles.better, settable=settings.lever not in question.roles.background
        ),
        "printed": printed,
        "elaborate": lambda: _details(result, move),
    }


def _other_views(question: Question, result: LikeRows, move: LeverMove, run: Run) -> list[Note]:
    """Why a fit on all the columns says otherwise."""
    notes = []
    frame = question.cases.table.frame
    tied_ones = proposal_of(question, run).because("restates", "stage")
    free = [
        name
        for name in question.roles.inputs(frame)
        if name not in (result.lever.name, *result.adjusted_for, *tied_ones)
    ]
    if free and result.grade != "poor" and _may_turn_round(question, result, run):
        with suppress(InputError):  # More columns than can be held fixed.
            held = (*result.adjusted_for, *free)
            direct = _estimate(question, run, "Holding everything fixed", held, result.among)
            notes.append(direct_note(result, direct, move, free))
    return [note for note in notes if note]


def _may_turn_round(question: Question, result: LikeRows, run: Run) -> bool:
    """Whether, by a quick regression, holding every column fixed could show another sign."""
    table = question.cases.table
    lever = result.lever
    if result.shape == "turning" or (has_levels(lever) and not is_yes_no(lever)):
        return True
    roles = question.roles
    link = run("Weighing the columns", own_link, table, roles, lever.name, result.outcome.name)
    way = np.sign(result.estimate) if result.change.clear else -np.sign(link)
    return bool(way * link < -_WORTH_A_LOOK)


def _details(result: LikeRows, move: LeverMove) -> Details:
    charts = []
    tables = {"Response": checks.response_table(result)}
    if len(move.delays) > 1:
        tables["Delays"] = checks.delays_table(result, move)
        charts.append(Chart("When it arrives", intervals_figure(result.outcome, tables["Delays"])))
    if (
        result.adjusted_for
        and result.shape != "turning"
        and not words.bends(result)
        and words.differs_from_raw(result, move)
    ):
        tables["Raw to adjusted"] = checks.gap_table(result, move)
        charts.append(Chart("From the raw figure to the effect", gap_figure(result, move)))
    if words.has_segments(result, move):
        tables["For whom"] = checks.segments_table(result, move)
        charts.append(Chart("For whom it is larger", intervals_figure(result.outcome, tables["For whom"])))
    return Details(charts, tables)
