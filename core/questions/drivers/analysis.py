"""What goes with an outcome: the columns ranked by what they add on held-out rows, and segments."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ...errors import InputError
from ...methods.basis_regression.model import MOST_LEVELS
from ...notes import Note, Weight
from ...runtime.parallel import spread
from ...runtime.progress import Progress, Step, part, silent
from ...runtime.threads import one_blas_thread
from ...stats.arrays import some_rows
from ...stats.collinearity import collinear_clusters
from ...stats.intervals import holm
from ...tables.cases import cases_of
from ...tables.lags import row_groups, timeline_of
from ...tables.role_proposal import is_label, propose_roles, recurring_person, roles_about
from ...tables.roles import Roles
from ...tables.schema import Table, as_table
from ...tables.tidy import as_names, goes_with, require_columns, require_unique_names
from ...tables.time.structure import is_list
from ...tables.variables import Variable
from ...words import counted, named, quoted
from ..fit.auto import AutoFit, fit_auto
from ..fit.settings import MAX_AUTO_INPUTS, FitSettings
from ..fit.terms import standard_columns
from .contrasts import contrast
from .design import MANY_GROUPS, Designs, RowClasses, designs_for
from .importance import Fold, Verdict, fit_fold, importance
from .result import Driver, Drivers
from .segments import find_segments

MIN_ROWS = 12
MOST_ROWS = 16_000
"""The drivers are judged on so many rows at most."""
FAINT = 0.03  # Of the variation.
_ROWS_A_GROUP = 4  # With fewer, groups get no offset of their own.
_MOST_SEGMENT_INPUTS = 12


@one_blas_thread()
def find_drivers(
    frame: pd.DataFrame | Table,
    outcome: Any = None,
    *,
    roles: Roles | None = None,
    yes: Any = None,
    leave_out: Iterable[Any] = (),
    progress: Progress = silent,
) -> Drivers:
    """Rank the columns by how much of the outcome goes with them, on rows that the fit has not seen.

    The roles, by default the proposed ones, say what is left out (IDs and consequences) and what is held
    fixed (time and groups). For an outcome of several categories, `yes` names the one that is meant.
    """
    table = as_table(frame)
    roles = _roles(table, outcome, roles, as_names(leave_out))
    cases = cases_of(table, roles, roles.outcome)
    table, roles = cases.table, cases.without_count(roles)
    frame = table.frame
    candidates = [name for name in roles.inputs(frame) if name not in as_names(leave_out)]
    # A customer with a few orders has no level of their own to learn, and an offset would hide their traits.
    steady = () if is_list(table) else roles.groups
    held = [
        name
        for name in steady
        if frame[name].nunique() <= min(MOST_LEVELS, len(frame) / _ROWS_A_GROUP)
        # An outcome that belongs to the group leaves nothing to explain within it. Enough groups are
        # compared whole.
        and not (frame[name].nunique() >= MANY_GROUPS and goes_with(frame, roles.outcome, name))
    ]
    fit = _fit(table, roles, candidates, held, yes, part(progress, 0.0, 0.2))
    positions = [k for k, name in enumerate(fit.inputs) if name in candidates]
    _require_candidates(positions, roles)

    rows = some_rows(len(fit.observed), MOST_ROWS)
    designs = row_designs(frame.iloc[fit.positions[rows]], fit.observed[rows], roles, held)
    groups = row_groups(frame, held)[fit.positions]
    judged = _judge(fit, rows, positions, designs, part(progress, 0.2, 0.95))
    drivers = [driver for cluster, verdict in judged for driver in _drivers(fit, cluster, verdict, groups)]
    drivers.sort(key=lambda driver: -driver.importance)
    telling = [each.position for each in drivers if each.clear and each.contrast.speaks_for_itself]
    segments = find_segments(fit, telling[:_MOST_SEGMENT_INPUTS], rows, designs.usual)
    fit = replace(fit, positions=cases.positions[fit.positions])
    notes = (
        *cases.notes,
        *_notes(roles, held, candidates, as_names(leave_out), len(fit.observed)),
        *fit.notes,
    )
    return Drivers(fit, roles, tuple(held), tuple(drivers), tuple(segments), notes)


def _roles(table: Table, outcome: Any, roles: Roles | None, leave_out: Sequence[Any]) -> Roles:
    frame = table.frame
    require_unique_names(frame)
    require_columns(frame, leave_out)
    if roles is None:
        roles = propose_roles(table, outcome)
    else:
        roles.check(frame)
        guessed = [note for note in roles.notes if note.kind == "open" and outcome is None]
        roles = roles_about(table, roles, roles.outcome if outcome is None else outcome)
        roles = roles.noted([*roles.notes, *guessed])
    if roles.outcome is None:
        raise InputError("Choose an outcome: the column whose drivers are wanted.")
    inputs = roles.inputs(frame)[: MAX_AUTO_INPUTS + 1]
    labels = [name for name in inputs if is_label(frame[name], table.schema[name])]
    people = as_names(recurring_person(table, labels))
    others = [name for name in labels if name not in people]
    return replace(
        roles.without(labels), groups=(*roles.groups, *people), ignored=(*roles.ignored, *others)
    ).noted(roles.notes)


def _require_candidates(candidates: Sequence[Any], roles: Roles) -> None:
    if not candidates:
        raise InputError(
            f"No column is left that could drive {quoted(roles.outcome)}: the others are the time, groups, "
            "IDs, consequences or left out. Change their roles on the Data page."
        )


def _fit(
    table: Table, roles: Roles, candidates: list[Any], held: list[Any], yes: Any, progress: Progress
) -> AutoFit:
    _require_candidates(candidates, roles)
    if (known := table.frame[roles.outcome].count()) < MIN_ROWS:
        raise InputError(
            f"Drivers are checked on unseen rows, which takes at least {MIN_ROWS} rows with a value in "
            f"{quoted(roles.outcome)}. The table has {known}."
        )
    wanted = {*candidates, *held, *roles.time_columns}
    if len(wanted) > MAX_AUTO_INPUTS:
        raise InputError(
            f"There are {len(wanted):,} columns to consider, and the limit is {MAX_AUTO_INPUTS}. "
            "Leave some out."
        )
    labelled = table.declare(Variable(name, "category") for name in held)
    inputs = tuple(name for name in table.frame if name in wanted)
    return fit_auto(labelled, FitSettings(roles.outcome, inputs, "auto", yes=yes), progress)  # type: ignore[arg-type]


def row_designs(frame: pd.DataFrame, y: np.ndarray, roles: Roles, held: Sequence[Any]) -> Designs:
    groups = {name: row_groups(frame, [name]) for name in roles.groups}
    loose = [codes for name, codes in groups.items() if name not in held]
    return designs_for(y, [groups[name] for name in held], loose, timeline_of(frame, roles))


def _judge(
    fit: AutoFit, rows: np.ndarray, positions: Sequence[int], designs: Designs, progress: Progress
) -> list[tuple[list[int], Verdict]]:
    """The candidates in collinear clusters, each with its verdict."""
    values = fit.values[:, rows]
    y = fit.observed[rows]
    columns = {k: standard_columns(fit.terms[k], values[k]) for k in positions}
    by_design: dict[RowClasses, list[int]] = {}
    for k in positions:
        by_design.setdefault(designs.for_column(columns[k]), []).append(k)

    judged = []
    fitted: dict[bytes, list[Fold]] = {}  # Designs that shuffle otherwise may yet hold out the same rows.
    for done, (design, members) in enumerate(by_design.items()):
        stretch = part(progress, done / len(by_design), (done + 1) / len(by_design))
        if (key := design.folds.tobytes()) not in fitted:
            held_out = [design.folds == fold for fold in np.unique(design.folds)]
            shared = (fit.terms, values, y, fit.target.is_chance)
            fitted[key] = spread(
                fit_fold, held_out, *shared, progress=part(stretch, 0.0, 0.8), message="Holding rows out"
            )
        sets = collinear_clusters([design.detrended(columns[k]) for k in members], design.strata)
        for number, found in enumerate(sets):
            stretch(Step(0.8 + 0.2 * number / len(sets), "Shuffling each column"))
            cluster = [members[k] for k in found]
            judged.append((cluster, importance(cluster, fitted[key], design, values, y)))

    clear = holm(np.array([verdict.p_value for _, verdict in judged]))
    # A few huge rows can spoil the whole fit's error, and not the bars, in which they count for less.
    predicts = fit.beats_chance or max(verdict.importance.mean for _, verdict in judged) > FAINT
    # Columns that offset each other each hold more than is left to see. Together they hold all at most.
    whole = max(1.0, sum(max(verdict.importance.mean, 0.0) for _, verdict in judged))
    return [
        (cluster, replace(verdict, importance=verdict.importance.over(whole), clear=bool(yes) and predicts))
        for (cluster, verdict), yes in zip(judged, clear, strict=True)
    ]


def _drivers(fit: AutoFit, cluster: list[int], verdict: Verdict, groups: np.ndarray) -> list[Driver]:
    """One for each of a collinear cluster, led by that which the fit leans on most."""
    sample = fit.values[:, some_rows(len(fit.observed), 1000)]
    reliance = fit.shares(sample).std(axis=1) if len(cluster) > 1 else np.zeros(len(sample))
    cluster = sorted(cluster, key=lambda k: -reliance[k])
    names = tuple(fit.inputs[k] for k in cluster)
    return [Driver(fit.inputs[k], k, names, verdict, contrast(fit, k, cluster, groups)) for k in cluster]


def _notes(
    roles: Roles, held: Sequence[Any], candidates: Sequence[Any], leave_out: Sequence[Any], rows: int
) -> list[Note]:
    notes = [note for note in roles.suspects if set(note.columns) <= set(candidates)]
    notes += [note for note in roles.notes if note.kind in ("open", "consequence")]
    explained = {name for note in notes if note.kind == "consequence" for name in note.columns}
    aside = {
        "as an ID, free text or constant": roles.ignored,
        "as following from the outcome": tuple(name for name in roles.consequences if name not in explained),
    }
    for why, names in (aside | {"by choice": leave_out}).items():
        if names:
            notes.append(Note(f"Left out {why}: {named(names)}.", "left out", Weight.CONTEXT, names))
    if fixed := [*held, *roles.time_columns]:
        notes.append(
            Note(f"Held fixed, and not ranked: {named(fixed)}.", "held fixed", Weight.CONTEXT, fixed)
        )
    if units := [*roles.groups, *roles.time_columns]:
        text = f"Rows that are alike in {named(units, joiner='or')} are not counted as independent."
        notes.append(Note(text, "dependence", columns=units))
    if rows > MOST_ROWS:
        notes.append(Note(f"The ranking rests on {counted(MOST_ROWS, 'row')} drawn at random.", "sampled"))
    return notes
