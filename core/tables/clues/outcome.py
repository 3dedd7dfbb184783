"""Which column a table was collected to explain.

An outcome is measured and not set, so it takes many values, or it is the table's one yes/no. It has direct
links to many columns, and holding it fixed ties those to each other, as it does the causes of any one effect.
Several columns often pass for that. Among them, a name decides, or else a place at the edge.
"""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from ..variables import Variable
from .identities import find_identities
from .names import means, mentions

# A partial correlation is a direct link by as much as it exceeds this many standard errors.
_CHANCE = 2.0
_RIDGE = 1e-3
_FIRST, _LAST = 0.7, 1.1
_WHOLE = 1.5
_BLANK = 3.0


def outcome_scores(numbers: pd.DataFrame, variables: Mapping[str, Variable], group: np.ndarray) -> pd.Series:
    """How much each column looks like the outcome. `numbers` holds the columns that are not labels."""
    amounts = numbers[[name for name in numbers if not variables[name].levels]]
    wholes = {identity.whole for identity in find_identities(amounts)}
    two_valued = [variables[name] for name in numbers if variables[name].kind == "yes_no"]
    places = {numbers.columns[0]: _FIRST, numbers.columns[-1]: _LAST}
    own = {
        name: _values_score(column, variables[name], two_valued)
        + _name_score(variables[name])
        + places.get(name, 0.0)
        + (_WHOLE if name in wholes else 0.0)
        - _BLANK * column.isna().mean()
        for name, column in numbers.items()
    }
    # Shops differ most in what they achieve, and less in what they set.
    between_groups = numbers.groupby(group).transform("mean").var() / numbers.var()
    return between_groups + list(own.values()) + _link_scores(numbers, group)


def _link_scores(numbers: pd.DataFrame, group: np.ndarray) -> np.ndarray:
    """From 0 to 1.5: a column's direct links within the groups, and the links among others that it makes."""
    ranks = numbers.rank()
    ranks -= ranks.groupby(group).transform("mean")
    scores = (ranks / ranks.std()).fillna(0).to_numpy()
    rows, count = scores.shape
    correlation = scores.T @ scores / (rows - 1)
    np.fill_diagonal(correlation, 1 + _RIDGE + count / rows / 10)
    precision = np.linalg.inv(correlation)
    links = _links(precision, rows)
    made = np.zeros(count)
    for column in range(count):
        others = np.ix_(*[np.arange(count) != column] * 2)
        # The Schur complement is the precision of the other columns, had this one not been recorded.
        without = precision - np.outer(precision[column], precision[column]) / precision[column, column]
        made[column] = (links[others].sum() - _links(without[others], rows).sum()) / 2
    direct = links.sum(axis=1)
    return 0.75 * direct / max(direct.max(), 1) + 0.75 * (made - made.min()) / max(np.ptp(made), 1)


def _links(precision: np.ndarray, rows: int) -> np.ndarray:
    """The strength of each pair's direct link. The root makes several links count for more than one."""
    scale = np.sqrt(np.diag(precision))
    partial = np.abs(precision) / np.outer(scale, scale)
    np.fill_diagonal(partial, 0)
    return np.sqrt(np.clip(partial - _CHANCE / np.sqrt(rows), 0, None))


def _values_score(column: pd.Series, variable: Variable, two_valued: list[Variable]) -> float:
    """Up to 2.5."""
    if variable.kind == "yes_no":
        worded = isinstance(variable.levels[0], str)
        alike = sum(isinstance(other.levels[0], str) == worded for other in two_valued)
        rare = column.mean() < 0.4
        return 0.8 + 1.0 / alike + (0.5 if rare and (worded or alike == 1) else 0.0)
    if variable.levels:
        return -2.0 if variable.kind == "category" else 0.5
    known = column.dropna()
    # A column that the rows are sorted by is more often the x.
    in_order = len(known) > 8 and (known.is_monotonic_increasing or known.is_monotonic_decreasing)
    variety = np.log(known.nunique()) / np.log(len(known))
    return float(2.5 * variety**2) - (0.5 if in_order else 0.0)


def _name_score(variable: Variable) -> float:
    name = variable.name
    if mentions(name, "lever"):
        return -1.0
    if mentions(name, "outcome"):
        # A table of who left is about that, even if it has their sales too.
        return (3.5 if means(name, "outcome") else 2.5) + (1.5 if variable.kind == "yes_no" else 0.0)
    return 1.75 if mentions(name, "measure") else 0.0
