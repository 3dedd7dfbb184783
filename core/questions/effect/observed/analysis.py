"""What one lever does to one outcome, among rows that are otherwise alike."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ....errors import InputError
from ....methods.doubly_robust.partialling import partialled_response
from ....methods.doubly_robust.scales import Amounts, WeightedChances, as_odds, as_shares
from ....methods.doubly_robust.study import Study, with_fading_past
from ....methods.doubly_robust.weighting import weighted_response
from ....notes import Note, Weight, open_note
from ....runtime.progress import Progress, Step, part, silent
from ....runtime.threads import one_blas_thread
from ....tables.cases import Cases
from ....tables.roles import Roles
from ....tables.tidy import goes_with
from ....tables.variables import Variable
from ....words import named, quoted
from ...causes.arithmetic import held_whole_notes, part_notes
from ..result import position_of
from ..settings import EffectSettings
from ..values import FEWEST_OF_LEVEL, ends_of, has_levels, usual_pair
from .adjustment import AdjustmentSet
from .appraisal import USUAL_LEVEL, Appraisal
from .result import LikeRows
from .study import study_of


@one_blas_thread()
def compare_rows(
    cases: Cases,
    settings: EffectSettings,
    roles: Roles,
    proposal: AdjustmentSet | None,
    progress: Progress = silent,
) -> LikeRows:
    """The slow part, at the usual level. `proposal` stands in where the settings leave `adjust_for` open."""
    table = cases.table
    if settings.adjust_for:
        settings = replace(
            settings, adjust_for=tuple(name for name in settings.adjust_for if name != cases.count)
        )
    cause, target = ends_of(table, settings)
    if (settings.among == "treated" or settings.move) and not has_levels(cause):
        raise InputError(
            f"{quoted(cause.name)} has no treated rows or levels to compare, as it is a number or a scale. "
            "Ask for the effect among all rows, and then for that between two values."
        )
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
        if pair is None and response.delays and (longer := with_fading_past(study)):
            followed = partialled_response(longer, None, asked, part(progress, 0.5, 0.7))
            study, response = (longer, followed) if followed.fading else (study, response)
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
    result = appraisal.result(cause, target, doubtful, [*notes, *study.notes])
    return replace(result, design=settings.design or "observed")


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
        # Whoever names what came after has said that the rest came before.
        return (
            [*proposal.held],
            () if settings.after else proposal.because("doubtful"),
            [*notes, *proposal.notes],
        )
    held = [name for name in settings.adjust_for or () if name not in (*roles.groups, *roles.time_columns)]
    if late := [name for name in held if name in roles.consequences]:
        text = f"Holding {named(late)} fixed distorts the answer, as that follows from {quoted(outcome)}."
        notes.append(Note(text, "held_consequence", Weight.CAVEAT, late))
    return held, (), notes


def _pair(study: Study, lever: Variable, wanted: np.ndarray) -> tuple[int, int]:
    """The positions of the two levels to compare: from, and to."""
    counts = np.bincount(study.lever.astype(int), minlength=len(lever.levels))
    if not wanted.size:
        wanted = np.array(usual_pair(lever, counts))
    start, end = wanted.astype(int).tolist()
    if start == end:
        raise InputError(f"Choose two different values of {quoted(lever.name)} to compare.")
    if rare := [lever.levels[at] for at in (start, end) if counts[at] < FEWEST_OF_LEVEL]:
        raise InputError(
            f"{quoted(lever.name)} is {named(rare, joiner='or')} in too few rows. Choose another value."
        )
    return start, end
