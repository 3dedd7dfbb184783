"""`estimate_effect`: what one lever does to one outcome, by how the lever was decided."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from ...errors import InputError
from ...notes import Note, open_note
from ...runtime.progress import Progress, Step, silent
from ...runtime.threads import one_blas_thread
from ...tables.cases import cases_of, comparable, tidied
from ...tables.role_proposal import propose_roles, roles_about
from ...tables.roles import DESIGN_WORDS, Design, Roles
from ...tables.schema import Table, as_table
from ...tables.tidy import require_columns, require_unique_names
from ...words import named, quoted, uncapitalised
from ..causes.graph import Graph
from .design import likely_design, stated_design
from .experiment.analysis import analyse_experiment
from .experiment.result import Experiment
from .experiment.trial import has_arms, trial_of
from .observed.adjustment import propose_adjustment
from .observed.analysis import compare_rows
from .observed.study import require_few_held
from .result import EffectEstimate
from .rollout.analysis import analyse_rollout
from .rollout.result import Rollout
from .rollout.schedule import with_starts
from .settings import Among, EffectSettings, Value
from .values import ends_of, has_levels, measured

MAX_DESIGNED_ROWS, MAX_DESIGNED_CELLS = 5_000_000, 30_000_000
"""Of an experiment or a rollout, which use every row."""


def estimate_effect(
    frame: pd.DataFrame | Table,
    lever: str,
    outcome: str,
    adjust_for: Sequence[str] | None = None,
    among: Among = "all",
    level: float = 0.95,
    *,
    design: Design | None = None,
    roles: Roles | None = None,
    graph: Graph | None = None,
    compare: tuple[Value, Value] | None = None,
    after: Sequence[str] = (),
    by: str | None = None,
    planned_split: bool = False,
    starts: Mapping[str, Any] | Sequence[tuple[str, Any]] = (),
    progress: Progress = silent,
) -> EffectEstimate:
    """What changing `lever` does to `outcome`. `design` says how it was decided: "random", "rollout" or
    "observed".

    Observed rows are compared with the columns in `adjust_for` held fixed. With None, those are all that
    are not stated to come `after` the lever, by this or by `roles` or `graph`. The groups and the time
    that `roles` names are always held fixed. `compare` names two levels, from and to: by default the
    control and the commonest other. An experiment can be split `by` a column. A rollout that has no column
    has `starts`: each group with its date.
    """
    asked: tuple[Any, ...] = adjust_for, among, level, compare, design, after, by, planned_split, starts
    settings = EffectSettings(lever, outcome, *asked)
    table = as_table(frame)
    require_unique_names(table.frame)
    require_columns(table.frame, settings.columns_used)
    require_few_held(settings.adjust_for or ())
    progress(Step(0.0, "Looking at how the lever was decided"))
    roles = _roles_for(table, settings, roles)
    notes = []
    if (design := stated_design(settings, roles)) is None:
        design = _guessed(tidied(table, roles)[0], settings, roles)
        if design != "observed":
            text = (
                f"{quoted(lever)} looks as if it was decided {uncapitalised(DESIGN_WORDS[design])}. If "
                f"so, say design={design!r}."
            )
            notes.append(open_note(text, [lever]))
    settings = replace(settings, design=design)
    if is_designed(table, settings):
        return by_design(table, settings, roles, notes, progress)
    cases = cases_of(table, roles, outcome, lever)
    roles, settings = stating_order(cases.without_count(roles), settings), without_arms(settings)
    ends_of(cases.table, settings)
    proposal = (
        propose_adjustment(cases.table, lever, outcome, roles, graph) if settings.adjust_for is None else None
    )
    result = compare_rows(cases, settings, roles, proposal, progress).at(level)
    if late := [name for (name,) in result.swings]:
        text = (
            f"The answer takes {named(late)} to have come before {quoted(lever)}. Name in `after` what "
            "came later."
        )
        result = replace(result, notes=(*result.notes, open_note(text, late)))
    return result


def _guessed(table: Table, settings: EffectSettings, roles: Roles) -> Design:
    """Comparing like rows is right for a draw of single rows too, and safe if it only looks like one."""
    design = likely_design(table, settings, roles)
    if design != "random":
        return design
    trial = trial_of(table, *ends_of(table, settings), roles)
    drawn_together = trial.unit or (trial.per and not trial.outcome.levels)
    compared = has_levels(measured(table, settings.lever)) and settings.among != "treated"
    return design if drawn_together and compared else "observed"


def is_designed(table: Table, settings: EffectSettings) -> bool:
    """Whether it is a rollout, or an experiment with arms. A number drawn at random is told along a curve."""
    return settings.design == "rollout" or (settings.design == "random" and has_arms(table, settings.lever))


@one_blas_thread()
def by_design(
    table: Table,
    settings: EffectSettings,
    roles: Roles,
    notes: Sequence[Note] = (),
    progress: Progress = silent,
) -> Experiment | Rollout:
    if settings.by and settings.design != "random":
        raise InputError("Only an experiment can be split by a column. For a part of the rows, filter them.")
    rows, held = len(table.frame), len(settings.adjust_for or ())
    if rows > MAX_DESIGNED_ROWS or rows * held > MAX_DESIGNED_CELLS:
        raise InputError(
            f"This takes up to {MAX_DESIGNED_ROWS:,} rows, and {MAX_DESIGNED_CELLS:,} values in the columns "
            "that are held fixed. Filter the rows on the Data page, or hold fewer columns fixed."
        )
    table, on_rows = tidied(table.renumbered(), roles)
    table, on_outcome = comparable(table, settings.outcome)
    notes = (*notes, *on_rows, *on_outcome)
    if settings.design == "random":
        return analyse_experiment(table, settings, roles, notes, progress)
    return analyse_rollout(
        with_starts(table, settings, roles) if settings.starts else table, settings, roles, notes, progress
    )


def without_arms(settings: EffectSettings) -> EffectSettings:
    """The settings for a comparison of rows. After a draw at random, nothing need be held fixed."""
    if settings.by:
        raise InputError(
            "Only an experiment with a few arms can be split by a column. For a part of the rows, "
            "filter them."
        )
    return (
        replace(settings, adjust_for=settings.adjust_for or ()) if settings.design == "random" else settings
    )


def stating_order(roles: Roles, settings: EffectSettings) -> Roles:
    return roles.ordered(*((settings.lever, name) for name in settings.after)).noted(roles.notes)


def _roles_for(table: Table, settings: EffectSettings, given: Roles | None) -> Roles:
    """Proposed roles add nothing to a list of what to hold fixed: they only say which are groups and time."""
    if given is not None:
        given.check(table.frame)
        stated = (
            given if given.outcome else replace(given.without([settings.outcome]), outcome=settings.outcome)
        )
        return roles_about(table, stated, settings.outcome)
    if settings.adjust_for is None or settings.design in ("random", "rollout") or settings.starts:
        return propose_roles(table, settings.outcome)
    proposed = propose_roles(table.select(settings.columns_used), settings.outcome)
    return Roles(settings.outcome, proposed.time, proposed.groups)
