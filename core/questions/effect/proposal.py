"""The columns that What if can be asked about."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ...stats.arrays import some_rows
from ...stats.groups import demeaned
from ...tables.lags import row_groups
from ...tables.lexicon import mentions
from ...tables.roles import Roles
from ...tables.schema import Table
from .values import can_be_lever, can_be_outcome

_MOST_ROWS = 5000
_MOST_JOINT = 100
_COLLINEARITY_RIDGE = 1e-4  # Without it, two columns that repeat each other would both seem idle.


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


def likely_levers(table: Table, roles: Roles, outcome: str) -> list[str]:
    """Those first that are named like a lever or have only a few values, as what somebody sets does."""

    def order(name: str) -> tuple[bool, ...]:
        return (
            name not in roles.levers(table.frame) and name not in roles.groups,
            not mentions(name, "lever"),
            not 0 < len(table.schema[name].levels) <= 4,
        )

    return sorted(levers_in(table, roles, outcome), key=order)
