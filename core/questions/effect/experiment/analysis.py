"""Every arm of an experiment against its control."""

from collections.abc import Sequence
from numbers import Real

import numpy as np
import pandas as pd

from ....errors import InputError
from ....methods.doubly_robust.response import Estimates
from ....notes import Note, Weight
from ....runtime.progress import Progress, Step, part, silent
from ....stats.arrays import joined
from ....stats.checks import Check
from ....stats.groups import quantile_bins
from ....tables.filters import labels
from ....tables.roles import Roles
from ....tables.schema import Table
from ....tables.time.timeline import when
from ....words import counted, listed, named, number, percent, quoted
from ..result import position_of
from ..settings import EffectSettings
from ..ties import stages, tied
from ..values import MOST_LEVELS, can_be_lever, ends_of, usual_pair
from .balance import as_columns, split_of, unbalanced
from .result import Experiment
from .trial import Trial, trial_of

_FEWEST_IN_A_PART = 5
_MOST_CHECKED = 100


def analyse_experiment(
    table: Table,
    settings: EffectSettings,
    roles: Roles,
    notes: Sequence[Note] = (),
    progress: Progress = silent,
) -> Experiment:
    """`adjust_for` names columns from before the draw. They only narrow the interval."""
    progress(Step(0.0, "Finding the arms"))
    trial = trial_of(table, *ends_of(table, settings), roles)
    lever = trial.lever
    places = (
        [int(position_of(lever, value)) for value in settings.move]
        if settings.move
        else usual_pair(lever, trial.sizes)
    )
    if places[0] == places[1]:
        raise InputError(f"Choose two different values of {quoted(lever.name)} to compare.")
    held = tuple(
        name
        for name in settings.adjust_for or ()
        if can_be_lever(table.schema[name]) and name not in roles.groups
    )
    before = joined([as_columns(table, name, trial.positions) for name in held], len(trial.arms))
    told = [*notes, *trial.notes, *_on_the_draw(table, trial, settings, roles, part(progress, 0.1, 0.8))]
    progress(Step(0.8, "Measuring each arm"))
    parts = _parts(table, trial, settings.by, told) if settings.by else {}
    return Experiment(
        design="random",
        lever=lever,
        outcome=trial.outcome,
        level=settings.level,
        naive=float(np.diff(trial.averages[list(places)])[0]),
        adjusted_for=held if trial.noise is None else (),
        among="all",
        compared=(lever.levels[places[0]], lever.levels[places[1]]),
        rows=len(trial.arms),
        notes=tuple(told),
        trial=trial,
        means=trial.means(before),
        by=settings.by,
        parts=parts,
        design_checks=tuple(Check(note.kind, "caution") for note in told if note.weight == Weight.CAVEAT),
    )


def other_columns(table: Table, trial: Trial, settings: EffectSettings, roles: Roles) -> list[str]:
    """Those that a draw would balance, unless the lever has changed them."""
    lever, outcome = settings.lever, settings.outcome
    apart = {
        lever,
        outcome,
        trial.unit,
        *roles.ignored,
        *roles.groups,
        *roles.time_columns,
        *roles.consequences,
    }
    apart |= {*settings.after, *roles.order_around(lever)[1]}
    names = [name for name in table.frame if name not in apart and can_be_lever(table.schema[name])][
        :_MOST_CHECKED
    ]
    if trial.per:  # The totals of a larger arm are larger.
        names = [name for name in names if table.schema[name].levels]
    following = tied(table, lever, outcome, roles, names) | stages(table, outcome, names)
    return [name for name in names if name not in following]


def _on_the_draw(
    table: Table, trial: Trial, settings: EffectSettings, roles: Roles, progress: Progress
) -> list[Note]:
    notes, lever = [], quoted(settings.lever)
    if not settings.planned_split and (split := split_of(trial)) != "even":
        shares = listed(map(percent, trial.sizes / trial.sizes.sum()), most=MOST_LEVELS)
        if split == "round":
            notes.append(
                Note(
                    f"The split is uneven, at {shares}. That does no harm if it was planned.",
                    "split",
                    Weight.CONTEXT,
                )
            )
        else:
            text = (
                f"The split is uneven, at {listed(map(number, trial.sizes), most=MOST_LEVELS)}, by "
                "more than chance explains. "
                "Unless that was planned, cases were lost from an arm, and the arms may not be alike."
            )
            notes.append(Note(text, "split", Weight.CAVEAT))
    known = {*roles.background, *(settings.adjust_for or ()), *roles.order_around(settings.lever)[0]}
    differing = unbalanced(table, trial, other_columns(table, trial, settings, roles), progress=progress)
    if early := [name for name in differing if name in known]:
        text = (
            f"The arms already differed in {named(early, most=3)}, by more than chance explains, so the "
            "draw may not have been fair."
        )
        notes.append(Note(text, "balance", Weight.CAVEAT, early))
    if settings.by in differing and settings.by not in known:
        text = (
            f"The arms differ in {quoted(settings.by)}. If {lever} changes it, the parts do not compare "
            "like with like."
        )
        notes.append(Note(text, "by", Weight.CAVEAT, [settings.by]))
    elif late := [name for name in differing if name not in known]:
        text = (
            f"The arms also differ in {named(late, most=3)}. That is taken for a further effect: if it "
            "was so beforehand, the draw was not fair."
        )
        notes.append(Note(text, "further", Weight.CONTEXT, late))
    return notes


def _parts(table: Table, trial: Trial, by: str, notes: list[Note]) -> dict[str, tuple[float, Estimates]]:
    column = table.frame[by].iloc[trial.positions]
    if column.nunique() <= MOST_LEVELS or table.schema[by].kind in ("category", "text"):
        names = pd.Series(labels(column)).where(column.notna().to_numpy(), "(blank)").to_numpy()
        order = pd.Series(names).value_counts().index[:MOST_LEVELS]
        order = order[
            np.argsort(
                pd.Series(table.numbers(by)[trial.positions]).groupby(names).first()[order].to_numpy(),
                kind="stable",
            )
        ]
    else:
        quarters = quantile_bins(table.numbers(by)[trial.positions], 4)
        ends = column.groupby(quarters).agg(["min", "max"])
        order = pd.Index(
            ["(blank)" if pd.isna(low) else f"{_end(low)} to {_end(high)}" for low, high in ends.to_numpy()]
        )
        names = order.to_numpy()[quarters]
    parts, count = {}, len(trial.lever.levels)
    for name in order:
        some = trial.take(names == name)
        enough = some.sizes.min() >= _FEWEST_IN_A_PART and (
            some.noise is not None or np.bincount(some.arms, minlength=count).min() > 1
        )
        if enough:
            parts[str(name)] = (float(some.sizes.sum()), some.means())
    if len(parts) < 2:
        raise InputError(
            f"{quoted(by)} has fewer than two values that occur often enough in every arm. Split by "
            "another column."
        )
    if left := len(set(names)) - len(parts):
        notes.append(
            Note(
                f"{counted(left, 'rare value')} of {quoted(by)} could not be shown.", "parts", Weight.CONTEXT
            )
        )
    return parts


def _end(value: object) -> str:
    return (
        number(float(value))
        if isinstance(value, Real)
        else when(value)
        if isinstance(value, pd.Timestamp)
        else str(value)
    )
