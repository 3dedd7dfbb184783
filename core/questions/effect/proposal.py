"""The question that What if opens on."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ...errors import InputError
from ...stats.arrays import some_rows
from ...stats.groups import demeaned
from ...tables.clues.identities import products_in
from ...tables.lags import row_groups
from ...tables.roles import Roles
from ...tables.schema import Table
from ..causes.arithmetic import is_part_of
from .settings import EffectSettings
from .values import can_be_lever, can_be_outcome, is_yes_no

_MOST_ROWS = 5000
_MOST_JOINT = 100
_COLLINEARITY_RIDGE = 1e-4  # Without it, two columns that repeat each other would both seem idle.
_SWITCH_BONUS = 1.5  # A yes/no column is more often something that one can set.


def outcomes_in(table: Table, roles: Roles) -> list[str]:
    apart = {*roles.time_columns, *roles.groups, *roles.ignored}
    return [name for name in table.frame if name not in apart and can_be_outcome(table.schema[name])]


def levers_in(table: Table, roles: Roles, outcome: str) -> list[str]:
    """Every column whose effect can be asked for: those with no role first."""
    names = dict.fromkeys((*roles.levers(table.frame), *roles.background, *table.frame.columns))
    apart = {outcome, *roles.time_columns, *roles.ignored}
    return [name for name in names if name not in apart and can_be_lever(table.schema[name])]


def _ranks(table: Table, names: Sequence[str], groups: Sequence[str] = ()) -> np.ndarray:
    """Of some rows, less their group's average. A gap counts as the middle."""
    sample = table.frame.iloc[some_rows(len(table.frame), _MOST_ROWS)]
    numbers = np.column_stack([table.schema[name].numbers(sample[name]) for name in names])
    ranks = pd.DataFrame(numbers).rank(pct=True).fillna(0.5).to_numpy()
    return demeaned(ranks, row_groups(sample, groups))


def by_closeness(table: Table, names: Sequence[str], to: str) -> list[str]:
    """`names`, those first whose ranks go most with that column's."""
    target, *others = _ranks(table, [to, *names]).T
    closeness = [abs(each @ target) / (np.linalg.norm(each) + 1e-12) for each in others]
    return [names[at] for at in np.argsort(-np.array(closeness), kind="stable")]


def _own_links(table: Table, names: Sequence[str], outcome: str, groups: Sequence[str]) -> dict[str, float]:
    """How clearly each column goes with the outcome, given the others: t in one regression on ranks."""
    ranks = _ranks(table, [outcome, *names], groups)
    target, design = ranks[:, 0], ranks[:, 1:]
    gram = design.T @ design
    inverse = np.linalg.inv(gram + np.diag(_COLLINEARITY_RIDGE * np.diag(gram) + 1e-6))
    slopes = inverse @ design.T @ target
    noise = np.sum((target - design @ slopes) ** 2) / max(len(target) - len(names), 1)
    return dict(
        zip(
            names, (slopes / np.sqrt(noise * np.diag(inverse @ gram @ inverse) + 1e-30)).tolist(), strict=True
        )
    )


def own_link(table: Table, roles: Roles, lever: str, outcome: str) -> float:
    """That of the lever, given all the inputs."""
    others = [
        name for name in roles.inputs(table.frame) if name != lever and can_be_lever(table.schema[name])
    ]
    return _own_links(table, [lever, *others[:_MOST_JOINT]], outcome, roles.groups)[lever]


def _counts_alike(table: Table, name: str, outcome: str) -> bool:
    """In a table that counts a whole and its parts, a count that rises with the outcome is one of those."""
    column = table.frame[name]
    is_count = table.schema[name].kind == "number" and not (column.dropna() % 1).any()
    return is_count and column.astype(float).corr(table.frame[outcome].astype(float)) > 0


def propose_effect(table: Table, roles: Roles) -> EffectSettings:
    """The outcome of the roles, and the lever that goes most clearly with it, all else alike."""
    outcomes = outcomes_in(table, roles)
    outcome = roles.outcome if roles.outcome in outcomes else next(reversed(outcomes), None)
    if outcome is None or not (levers := levers_in(table, roles, outcome)):
        raise InputError(
            "An effect needs two columns: a lever, and an outcome that is a number or has two values. "
            "Check the columns' kinds on the Data page."
        )
    suspect = {name for note in roles.suspects for name in note.columns}
    near = by_closeness(
        table, [name for name in roles.inputs(table.frame) if name in levers] or levers, outcome
    )
    near = near[:_MOST_JOINT]
    suspect |= set(products_in(table.frame, near))
    if any(is_part_of(table, outcome, name) for name in near):
        suspect |= {name for name in near if _counts_alike(table, name, outcome)}
    links = _own_links(table, [name for name in near if name not in suspect] or near, outcome, roles.groups)

    def promise(name: str) -> tuple[bool, float]:
        bonus = _SWITCH_BONUS if is_yes_no(table.schema[name]) else 1
        return name not in roles.background, bonus * abs(links[name])

    return EffectSettings(max(links, key=promise), outcome)
