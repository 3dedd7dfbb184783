"""The question that What if opens on."""

from collections.abc import Sequence

import pandas as pd

from ...errors import InputError
from ...sampling import some_rows
from ...tables.roles import Roles
from ...tables.variables import variable_of
from .settings import EffectSettings
from .values import can_be_lever, can_be_outcome

_MOST_ROWS = 5000


def outcomes_in(frame: pd.DataFrame, roles: Roles) -> list[str]:
    apart = {*roles.time_columns, *roles.groups, *roles.ignored}
    return [name for name in frame if name not in apart and can_be_outcome(variable_of(frame[name]))]


def levers_in(frame: pd.DataFrame, roles: Roles, outcome: str) -> list[str]:
    """Every column whose effect can be asked for: those with no role first."""
    names = dict.fromkeys((*roles.levers(frame), *roles.background, *frame.columns))
    apart = {outcome, *roles.time_columns, *roles.ignored}
    return [name for name in names if name not in apart and can_be_lever(variable_of(frame[name]))]


def by_closeness(frame: pd.DataFrame, names: Sequence[str], to: str) -> list[str]:
    """`names`, those first whose ranks go most with that column's."""
    sample = frame.iloc[some_rows(len(frame), _MOST_ROWS)]
    ranks = pd.DataFrame(
        {name: variable_of(frame[name]).numbers(sample[name]) for name in (to, *names)}
    ).rank()
    centred = (ranks - ranks.mean()).fillna(0)
    closeness = (centred[list(names)].T @ centred[to]).abs() / (centred[list(names)] ** 2).sum() ** 0.5
    return closeness.sort_values(ascending=False, kind="stable").index.tolist()


def propose_effect(frame: pd.DataFrame, roles: Roles) -> EffectSettings:
    """The outcome of the roles, and the lever that goes most with it."""
    outcomes = outcomes_in(frame, roles)
    outcome = roles.outcome if roles.outcome in outcomes else next(reversed(outcomes), None)
    if outcome is None or not (levers := levers_in(frame, roles, outcome)):
        raise InputError(
            "An effect needs two columns: a lever, and an outcome that is a number or has two values. "
            "Check the columns' kinds on the Data page."
        )
    suspect = {name for note in roles.notes if note.kind == "restatement" for name in note.columns}
    free = [name for name in roles.levers(frame) if name in levers and name not in suspect]
    return EffectSettings(by_closeness(frame, free or levers, outcome)[0], outcome)
