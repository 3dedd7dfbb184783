"""Which column a table was collected to explain.

An outcome is measured and not set, so it takes many values, and it has direct links to many columns that have
little to do with each other. Among the columns whose values allow it, a name or a place at the edge decides.
"""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from ..variables import Variable
from .identities import Identity
from .names import means, mentions

# A partial correlation this many standard errors from zero is a direct link.
_CLEAR = 3.0
_RIDGE = 1e-3


def outcome_scores(
    numbers: pd.DataFrame, variables: Mapping[str, Variable], identities: Sequence[Identity]
) -> pd.Series:
    """How much each column looks like the outcome. `numbers` holds the columns that are not labels."""
    links = _link_scores(numbers)
    names = list(numbers.columns)
    scores = {}
    for name, column in numbers.items():
        scores[name] = (
            links[name]
            + _kind_score(column, variables[name])
            + _identity_score(name, identities)
            + _name_score(name)
            + {names[0]: 0.6, names[-1]: 0.9}.get(name, 0.0)
            - 3 * column.isna().mean()
        )
    return pd.Series(scores, dtype=float)


def _link_scores(numbers: pd.DataFrame) -> pd.Series:
    """From 0 to 2: the column's direct links, and more for those to columns that are otherwise unrelated."""
    ranks = numbers.rank()
    scores = ((ranks - ranks.mean()) / ranks.std()).fillna(0).to_numpy()
    rows, count = scores.shape
    correlation = scores.T @ scores / max(rows - 1, 1)
    precision = np.linalg.inv(correlation + (_RIDGE + count / rows / 10) * np.eye(count))
    scale = np.sqrt(np.diag(precision))
    partial = -precision / np.outer(scale, scale)
    np.fill_diagonal(partial, 0)
    strength = np.sqrt(np.clip(np.abs(partial) - _CLEAR / np.sqrt(rows), 0, None))
    # Causes of one effect are unrelated until it is held fixed, which then ties them: a collider.
    unrelated = np.clip(1 - np.abs(correlation) / 0.4, 0, 1)
    collisions = np.einsum("ij,jk,ik->i", strength, unrelated, strength, optimize=True)
    evidence = strength.sum(axis=1) / 4 + np.sqrt(collisions)
    return pd.Series(2 * evidence / max(evidence.max(), 0.5), numbers.columns)


def _kind_score(column: pd.Series, variable: Variable) -> float:
    if variable.kind == "yes_no":
        return 0.8
    if variable.levels:
        return -2.0 if variable.kind == "category" else 0.0
    known = column.dropna()
    if len(known) > 8 and (known.is_monotonic_increasing or known.is_monotonic_decreasing):
        return 0.0
    # A price or a dose has a few values, and what is measured has nearly one a row.
    return float(min(1.0, np.log(known.nunique()) / np.log(max(2, min(len(known), 300)))) ** 2)


def _identity_score(name: str, identities: Sequence[Identity]) -> float:
    return 1.5 if any(name == identity.whole for identity in identities) else 0.0


def _name_score(name: str) -> float:
    if mentions(name, "lever"):
        return -1.0
    if means(name, "outcome"):
        return 3.5
    return 2.5 if mentions(name, "outcome") else 1.5 if mentions(name, "measure") else 0.0
