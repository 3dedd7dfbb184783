"""From the columns' values to a `Design`: their bases, at each delay, within groups and the calendar."""

from collections.abc import Sequence

import numpy as np

from ...methods.order_search.design import Design, EffectForm, correlate, standardise
from ...stats.arrays import zscores
from ...tables.variables import Variable
from .arrangement import Arrangement
from .bases import Basis, basis_of, straight_basis

_MOST_CURVED_TERMS = 50
"""With more terms than this, earlier values act along straight lines only."""
_MOST_OUTPUTS = 4
_NOTHING_LEFT = 1e-7


def expand(values: np.ndarray, variables: Sequence[Variable], rows: Arrangement, *, mixed: bool) -> Design:
    """`values` has a row for each column, and an entry for each row of the table."""
    count = len(values)
    delays = len(rows.earlier)
    # A basis is laid over the earlier rows too, so that a feature means the same at every delay.
    needed, places = np.unique(np.array([rows.positions, *rows.earlier]), return_inverse=True)
    bases = _bases(np.take(values, needed, axis=1), variables, mixed)
    sources = [(basis, at) for at in places for basis in bases]

    features = [basis.features[0].take(at) for basis, at in sources]
    terms = list(range(len(sources)))
    pieces = []
    numbering = []
    for term, (basis, at) in enumerate(sources):
        curved = term < count or count * (delays + 1) <= _MOST_CURVED_TERMS
        own = basis.pieces if curved else basis.pieces[: basis.straight]
        further = basis.features[1 : own[-1][-1] + 1, at]
        numbering.append(np.array([term, *range(len(features), len(features) + len(further))]))
        pieces += [numbering[term][list(piece)] for piece in own]
        features += list(further)
        terms += [term] * len(further)

    data = np.array(features)
    del features
    data /= np.maximum(np.abs(data).max(axis=1), 1e-300)[:, None]  # Squares of huge units would overflow.
    rows.centre(data)
    deviations = standardise(data)[1]
    data[deviations < _NOTHING_LEFT] = 0
    freedom = data.shape[1] - rows.constants + 1
    if not mixed:
        return Design(data, correlate(data), freedom, count, delays, np.array(terms))
    responses = tuple(
        _responses(basis, numbering[column], places[0], rows, variables[column], seed=column)
        for column, basis in enumerate(bases)
    )
    return Design(data, correlate(data), freedom, count, delays, np.array(terms), tuple(pieces), responses)


def _bases(values: np.ndarray, variables: Sequence[Variable], mixed: bool) -> list[Basis]:
    if not mixed:
        return [straight_basis(column) for column in values]
    standard = zscores(values.T).T
    return [
        basis_of(values[column], variable, np.delete(standard, column, axis=0))
        for column, variable in enumerate(variables)
    ]


def _responses(
    basis: Basis, numbering: np.ndarray, at: np.ndarray, rows: Arrangement, variable: Variable, seed: int
) -> tuple[EffectForm, ...]:
    features = basis.features[:, at]
    within = features.copy()
    rows.centre(within)
    deviations = np.maximum(within.std(axis=1), _NOTHING_LEFT)
    standard = (features - features.mean(axis=1, keepdims=True)) / deviations[:, None]
    if basis.levels is not None:
        outputs = min(len(basis.pieces[0]), _MOST_OUTPUTS) if variable.kind == "category" else 1
        return (_choice(basis.levels[at], standard[:outputs], numbering[:outputs], rows),)
    rounding = np.random.default_rng(seed).uniform(-0.5, 0.5, len(at))
    rounding *= np.median(np.diff(np.unique(standard[0])))
    plain = EffectForm(numbering[:1], blur=None if basis.piled else rounding)
    if not basis.logged:
        return (plain,)
    # The second feature is log(a + b x) of the first, x, whose slope is b / (a + b x).
    amounts = np.exp(features[1])
    slopes = amounts.std() / standard[0].std() / amounts / deviations[1]
    blur = None if basis.piled else rounding * slopes
    return plain, EffectForm(numbering[1:2], np.log(slopes), blur)


def _choice(levels: np.ndarray, features: np.ndarray, outputs: np.ndarray, rows: Arrangement) -> EffectForm:
    _, first, levels = np.unique(levels, return_index=True, return_inverse=True)
    indicators = np.eye(len(first))[levels].T
    overall = indicators.mean(axis=1, keepdims=True)
    unusual = indicators - overall
    rows.centre(unusual)
    sizes = np.bincount(rows.groups)[rows.groups]
    shares = np.clip(indicators - unusual, 0, 1) * sizes + overall
    shares /= shares.sum(axis=0)
    log_shares = np.ascontiguousarray(np.log(shares).T)
    return EffectForm(outputs, levels=levels, level_values=features[:, first].T, log_shares=log_shares)
