"""`estimate_effect`: what one lever does to one outcome, among rows that are otherwise alike."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from ...errors import InputError
from ...methods.doubly_robust.partialling import partialled_response
from ...methods.doubly_robust.scales import Amounts, WeightedChances, as_odds, as_shares
from ...methods.doubly_robust.study import Study
from ...methods.doubly_robust.weighting import weighted_response
from ...notes import Note, Weight, open_note
from ...runtime.progress import Progress, Step, part, silent
from ...runtime.threads import one_blas_thread
from ...tables.cases import Cases, cases_of
from ...tables.role_proposal import propose_roles, roles_about
from ...tables.roles import Roles
from ...tables.schema import Table, as_table
from ...tables.tidy import goes_with, require_columns, require_unique_names
from ...tables.variables import Variable
from ...words import named, quoted
from ..causes.arithmetic import held_whole_notes, part_notes
from ..causes.graph import Graph
from .adjustment import AdjustmentSet, propose_adjustment
from .appraisal import USUAL_LEVEL, Appraisal
from .result import EffectEstimate, position_of
from .settings import Among, EffectSettings, Value
from .study import require_few_held, study_of
from .values import FEWEST_OF_LEVEL, has_levels, measured, require_kinds


def estimate_effect(
    frame: pd.DataFrame | Table,
    lever: str,
    outcome: str,
    adjust_for: Sequence[str] | None = None,
    among: Among = "all",
    level: float = 0.95,
    *,
    roles: Roles | None = None,
    graph: Graph | None = None,
    compare: tuple[Value, Value] | None = None,
    progress: Progress = silent,
) -> EffectEstimate:
    """What changing `lever` does to `outcome`, with the columns in `adjust_for` held fixed.

    With `adjust_for=None`, `roles` and `graph` decide what those are. The groups and the time that `roles`
    names are always held fixed. `compare` names two levels of a category, from and to: by default the two
    commonest.
    """
    settings = EffectSettings(lever, outcome, adjust_for, among, level, compare)  # type: ignore[arg-type]
    table = as_table(frame)
    _ends(table, settings)
    progress(Step(0.0, "Choosing what to hold fixed"))
    roles = _roles_for(table, settings, roles)
    cases = cases_of(table, roles, outcome, lever)
    roles = cases.without_count(roles)
    proposal = propose_adjustment(cases.table, lever, outcome, roles, graph) if adjust_for is None else None
    return compare_rows(cases, settings, roles, proposal, progress).at(level)


@one_blas_thread()
def compare_rows(
    cases: Cases,
    settings: EffectSettings,
    roles: Roles,
    proposal: AdjustmentSet | None,
    progress: Progress = silent,
) -> EffectEstimate:
    """The slow part, at the usual level. `proposal` stands in where the settings leave `adjust_for` open."""
    table = cases.table
    if settings.adjust_for:
        settings = replace(
            settings, adjust_for=tuple(name for name in settings.adjust_for if name != cases.count)
        )
    cause, target = _ends(table, settings)
    among = settings.among or "all"
    held, doubtful, notes = _held_fixed(settings, roles, proposal)
    notes += cases.notes
    notes += [
        open_note(note, note.columns)
        for note in roles.suspects
        if note.kind == "timing" and proposal and note.columns[0] in held
    ]
    wanted = np.array([position_of(cause, value) for value in settings.move or ()])
    study = study_of(table, cause, target, held, _besides(table.frame, roles, cause.name), wanted)
    pair = _pair(study, cause, wanted) if has_levels(cause) else None
    asked = study.lever == pair[1] if pair and among == "treated" else np.ones(study.rows, bool)
    weighted = not (pair is None or study.timeline or study.grouping.absorbed)
    if pair and weighted:
        response = weighted_response(study, pair, among == "treated", progress)
    else:
        response = partialled_response(study, pair, asked, progress)
    scale = Amounts(response, float(study.seen[1].mean()))
    if study.yes_no:
        scale = WeightedChances(response, scale.base) if weighted else as_odds(study, response)
    appraisal = Appraisal(study, response, scale, pair, weighted, among, asked, roles.time_columns)
    plain = pair is None and not target.levels and not target.transforms
    if plain and response.estimates.change(appraisal.telling, USUAL_LEVEL).clear:
        appraisal = replace(appraisal, scale=as_shares(study, response, part(progress, 0.7, 0.9)) or scale)
    progress(Step(0.9, "Checking the answer"))
    if whole := next(
        (
            each
            for each in roles.suspects
            if each.kind == "restatement" and len(each.columns) > 1 and set(each.columns) <= set(held)
        ),
        None,
    ):
        notes.append(Note(whole, "held_formula", columns=whole.columns))
    notes += part_notes(table, target.name, [cause.name]) + held_whole_notes(table, target.name, held)
    return appraisal.result(cause, target, doubtful, [*notes, *study.notes])


def _ends(table: Table, settings: EffectSettings) -> tuple[Variable, Variable]:
    """The lever and the outcome, if the question can be asked."""
    require_unique_names(table.frame)
    require_columns(table.frame, settings.columns_used)
    require_few_held(settings.adjust_for or ())
    cause = measured(table, settings.lever)
    target = measured(table, settings.outcome)
    require_kinds(cause, target)
    if (settings.among == "treated" or settings.move) and not has_levels(cause):
        raise InputError(
            f"{quoted(cause.name)} has no treated rows or levels to compare, as it is a number or a scale. "
            "Ask for the effect among all rows, and then for that between two values."
        )
    return cause, target


def _roles_for(table: Table, settings: EffectSettings, given: Roles | None) -> Roles:
    """Proposed roles add nothing to a list of what to hold fixed: they only say which are groups and time."""
    if given is not None:
        given.check(table.frame)
        stated = (
            given if given.outcome else replace(given.without([settings.outcome]), outcome=settings.outcome)
        )
        return roles_about(table, stated, settings.outcome)
    if settings.adjust_for is None:
        return propose_roles(table, settings.outcome)
    proposed = propose_roles(table.select(settings.columns_used), settings.outcome)
    return Roles(settings.outcome, proposed.time, proposed.groups)


def _besides(frame: pd.DataFrame, roles: Roles, lever: str) -> Roles:
    """If the lever is itself a group, such as the shop, a wider group such as its region goes with it."""
    groups = roles.groups if lever in roles.groups else ()
    wider = [name for name in groups if goes_with(frame, name, lever)]
    return roles.without([lever, *wider])


def _held_fixed(
    settings: EffectSettings, roles: Roles, proposal: AdjustmentSet | None
) -> tuple[list[str], tuple[str, ...], list[Note]]:
    """The columns to hold fixed besides groups and time, those of them that are in doubt, and notes."""
    lever, outcome = settings.lever, settings.outcome
    notes = []
    if lever in roles.consequences:
        text = f"{quoted(lever)} is taken to follow from {quoted(outcome)}, so changing it would do nothing."
        notes.append(Note(text, "reversed", Weight.CAVEAT, [lever, outcome]))
    if proposal:
        return [*proposal.held], proposal.because("doubtful"), [*notes, *proposal.notes]
    held = [name for name in settings.adjust_for or () if name not in (*roles.groups, *roles.time_columns)]
    if late := [name for name in held if name in roles.consequences]:
        text = f"Holding {named(late)} fixed distorts the answer, as that follows from {quoted(outcome)}."
        notes.append(Note(text, "held_consequence", Weight.CAVEAT, late))
    return held, (), notes


def _pair(study: Study, lever: Variable, wanted: np.ndarray) -> tuple[int, int]:
    """The positions of the two levels to compare: from, and to."""
    counts = np.bincount(study.lever.astype(int), minlength=len(lever.levels))
    if not wanted.size:
        wanted = np.arange(2) if len(counts) == 2 else np.argsort(-counts, kind="stable")[:2]
    start, end = wanted.astype(int).tolist()
    if start == end:
        raise InputError(f"Choose two different values of {quoted(lever.name)} to compare.")
    if rare := [lever.levels[at] for at in (start, end) if counts[at] < FEWEST_OF_LEVEL]:
        raise InputError(
            f"{quoted(lever.name)} is {named(rare, joiner='or')} in too few rows. Choose another value."
        )
    return start, end
