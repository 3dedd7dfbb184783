"""The functions of a column by which it may act on another: its value, its log, curves, or its levels.

They come in pieces, and a link takes only the pieces that pay for themselves.
"""

from dataclasses import dataclass
from itertools import islice

import numpy as np

from ...stats.arrays import zscores
from ...stats.bases import rank_spline
from ...tables.variables import Variable

_MOST_STEPS = 10
"""A column of numbers with at most this many values is, as an effect, a scale."""
_SKEWED = 0.75
_PILED = 0.2
_FEWEST_PER_LEVEL = 5
_CURVE_PIECES = (1, 1, 3)
"""A parabola, an S, and whatever else four cosines of the rank can follow."""


@dataclass(frozen=True, eq=False)
class Basis:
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
    # Clipped, lest a single wild row be a curve of its own.
    square = zscores(np.clip(features[-1], *np.quantile(features[-1], [0.005, 0.995]))) ** 2
    curves = iter([square, *rank_spline(values, 4, decay=0)(values).T])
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
