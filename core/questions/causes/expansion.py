"""From the columns' values to a `Design`: their bases, at each delay, within groups and the calendar."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from ...methods.order_search.design import Design, EffectForm, correlate, standardise
from ...stats.arrays import zscores
from ...stats.bases import rank_cosines
from ...tables.variables import Variable
from .arrangement import Arrangement

_MOST_STEPS = 10
"""A column of numbers with at most this many values is, as an effect, a scale."""
_SKEWED = 0.75
_PILED = 0.2
_FEWEST_PER_LEVEL = 5
_CURVE_PIECES = (1, 1, 3)
"""A parabola, an S, and whatever else four cosines of the rank can follow."""

_MOST_CURVED_TERMS = 50
"""With more terms than this, earlier values act along straight lines only."""
_MOST_OUTPUTS = 4
_NOTHING_LEFT = 1e-7


@dataclass(frozen=True, eq=False)
class Basis:
    """The functions by which a column may act on another. A link takes the pieces that pay for themselves."""

    features: np.ndarray
    """[feature, row]. The first is the value itself or, for a category, a score for each level."""
    pieces: tuple[tuple[int, ...], ...]
    straight: int
    """How many of the pieces are not curves."""
    levels: np.ndarray | None = None
    """Each row's level, if there are only a few."""
    logged: bool = False
    """Whether the second feature is the log."""
    piled: bool = False
    """Whether so many rows hold one value, such as zero, that the noise's shape tells nothing."""


def has_few_values(values: np.ndarray) -> bool:
    return len(np.unique(values)) <= max(2, min(_MOST_STEPS, len(values) // 4))


def straight_basis(values: np.ndarray) -> Basis:
    return Basis(values[None], ((0,),), 1)


def basis_of(values: np.ndarray, variable: Variable, others: np.ndarray) -> Basis:
    """`others` holds all the columns' standardised values, by which a category's levels are scored."""
    distinct, levels, counts = np.unique(values, return_inverse=True, return_counts=True)
    if variable.kind == "category" and len(distinct) > 2:
        return _category(levels, counts, others)
    value = zscores(values)
    few = has_few_values(values)
    logged = not few and distinct[0] >= 0 and np.mean(value**3) > _SKEWED
    features = [value]
    if logged:
        shift = 0 if distinct[0] > 0 else distinct[1]
        features.append(np.log((values + shift) / distinct[-1]))
    pieces: list[tuple[int, ...]] = [(index,) for index in range(len(features))]
    straight = len(pieces)
    ranks = ((np.cumsum(counts) - counts / 2) / len(values))[levels]
    # Clipped, lest a single wild row be a curve of its own.
    square = zscores(np.clip(features[-1], *np.quantile(features[-1], [0.005, 0.995]))) ** 2
    curves = iter([square, *rank_cosines(ranks, 4).T])
    for size in _CURVE_PIECES:
        start = len(features)
        for curve in islice(curves, size):
            features += _new_part(curve, features)
        if len(features) > start:
            pieces.append(tuple(range(start, len(features))))
    piled = counts.max() > _PILED * len(values)
    return Basis(np.array(features), tuple(pieces), straight, levels if few else None, bool(logged), piled)


def _category(levels: np.ndarray, counts: np.ndarray, others: np.ndarray) -> Basis:
    """Orthonormal contrasts between the levels, those that go most with the other columns first."""
    common = counts >= _FEWEST_PER_LEVEL
    if common.sum() >= 2:
        levels = np.unique(np.where(common[levels], levels, -1), return_inverse=True)[1]
    indicators = np.eye(levels.max() + 1)[levels, 1:]
    contrasts = np.linalg.qr(indicators - indicators.mean(axis=0))[0].T * np.sqrt(len(levels))
    rotation = np.linalg.svd(contrasts @ others.T)[0]
    return Basis(rotation.T @ contrasts, (tuple(range(len(contrasts))),), 1, levels)


def _new_part(curve: np.ndarray, features: list[np.ndarray]) -> list[np.ndarray]:
    """What `features` cannot express of `curve`, if that is anything."""
    known = np.array([np.ones(len(curve)), *features]).T
    left = curve - known @ np.linalg.lstsq(known, curve)[0]
    return [left / left.std()] if left.var() > 1e-4 * curve.var() + 1e-12 else []


def expand(values: np.ndarray, variables: Sequence[Variable], rows: Arrangement, *, mixed: bool) -> Design:
    """`values` has a row for each column, and an entry for each row of the table."""
    count = len(values)
    delays = len(rows.earlier)
    # A basis is laid over the earlier rows too, so that a feature means the same at every delay.
    needed, places = np.unique(np.array([rows.positions, *rows.earlier]), return_inverse=True)
    bases = _bases(np.take(values, needed, axis=1), variables, mixed)
    in_order = not delays and (np.diff(places) == 1).all()  # Then no column need be copied.
    sources = [(basis, slice(None) if in_order else at) for at in places for basis in bases]

    features = [basis.features[0][at] for basis, at in sources]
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
    largest = np.maximum(data.max(axis=1), -data.min(axis=1))
    data /= largest.clip(1e-300)[:, None]  # Squares of huge units would overflow.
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
