"""What ties the inputs of a real row together: exact identities, and which values occur with which.

`values` has a row for each input, encoded, and a column for each setting.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ....stats.arrays import blocks, ratio, some_rows
from ....stats.identities import MOST_COLUMNS, NEARLY_ALL, formula_of
from ..base import Fit
from ..neighbours import Neighbours
from ..predictions import is_logged
from ..terms import Curve

FEW_VALUES = 8
"""An input with no more than this many is set only to one of them."""
_MOST_ROWS = 10_000
_MOST_CLASSES, _MOST_LEVELS = 12, 50
_WITNESSES = 2


@dataclass(frozen=True, eq=False)
class Identity:
    """A weighted sum of some inputs, or of their logs, that is the same in every row."""

    positions: list[int]
    forms: list[tuple[float, float]]
    """For each input, the (a, b) of its term log(a + b x), or a b of 0 for x itself."""
    logged: np.ndarray
    """Which are encoded as their logs."""
    weights: np.ndarray
    total: float
    slack: float
    """How far rounding takes the real rows from it."""

    def miss(self, values: np.ndarray) -> np.ndarray:
        own = values[self.positions]
        return self.weights @ _terms(_unlogged(own, self.logged), self.forms) - self.total

    def slopes(self, values: np.ndarray) -> np.ndarray:
        """Of `miss`, along every input."""
        own = _unlogged(values[self.positions], self.logged)
        slopes = np.zeros(values.shape)
        for k, x, (a, b), weight, logged in zip(
            self.positions, own, self.forms, self.weights, self.logged, strict=True
        ):
            slopes[k] = weight * (ratio(b, a + b * x, 0.0) if b else 1.0) * (x if logged else 1.0)
        return slopes


def _unlogged(values: np.ndarray, logged: np.ndarray) -> np.ndarray:
    return np.exp(values, out=values.copy(), where=logged[:, None])


def _terms(values: np.ndarray, forms: list[tuple[float, float]]) -> np.ndarray:
    return np.array(
        [np.log(np.maximum(a + b * x, 1e-300)) if b else x for x, (a, b) in zip(values, forms, strict=True)]
    )


def identities_of(fit: Fit) -> list[Identity]:
    """Each input that earlier ones give exactly: the last ingredient of a mix, a total, a product."""
    logged = np.array([is_logged(term.variable) for term in fit.terms])
    own = _unlogged(fit.values[:, some_rows(len(fit.observed), 2000)], logged)
    numbers = [k for k, term in enumerate(fit.terms) if isinstance(term, Curve) and term.epoch is None]
    pool, found = numbers[:MOST_COLUMNS], []
    for k in pool[::-1]:
        others = [each for each in pool if each != k]
        if others and (parts := formula_of(own[k], own[others].T)):
            positions = [k, *(others[each] for each in parts)]
            found.append(_identity(positions, own[positions], logged[positions]))
            pool = others
    return found


def _identity(positions: list[int], own: np.ndarray, logged: np.ndarray) -> Identity:
    """A sum, a product, or a product in which one factor is what a rate leaves: whichever fits best."""
    own = own[:, np.isfinite(own).all(axis=0)]
    count = len(positions)
    trials = [[(0.0, 0.0)] * count, [(0.0, 1.0)] * count]
    for k in range(1, count):
        trials.append([*trials[1][:k], (1.0 if own[k].max() < 1 else 100.0, -1.0), *trials[1][k + 1 :]])
    fitted = []
    for forms in trials:
        terms = _terms(own, forms)
        centred = terms - terms.mean(axis=1, keepdims=True)
        if (spread := centred.std(axis=1)).all():
            slopes = np.linalg.lstsq((centred[1:].T / spread[1:]), centred[0], rcond=None)[0] / spread[1:]
            # Rounding in the rows blurs weights that are plainly whole.
            weights = np.r_[
                1, -np.where(np.abs(slopes / (slopes.round() + 1e-99) - 1) < 0.01, slopes.round(), slopes)
            ]
            sums = weights @ terms
            slack = np.quantile(np.abs(sums - np.median(sums)), NEARLY_ALL) + 1e-6 * spread[0]
            fitted.append(
                (slack / spread[0], Identity(positions, forms, logged, weights, np.median(sums), slack))
            )
    return min(fitted, key=lambda pair: pair[0])[1]


def mended(values: np.ndarray, identities: list[Identity], freedom: np.ndarray) -> np.ndarray:
    """Newton's step to the nearest settings that keep the identities. `freedom` is how far each may move."""
    slopes = np.stack([each.slopes(values) * freedom for each in identities]).transpose(2, 0, 1)
    misses = np.array([each.miss(values) for each in identities]).T[:, :, None]
    return values - (np.linalg.pinv(slopes) @ misses)[:, :, 0].T * freedom


@dataclass(frozen=True, eq=False)
class Pairs:
    """How many fitted rows bear out each two values together.

    Among many inputs every row is far from every other, and distance alone lets through Christmas in July.
    Two at a time, the rows are dense enough to tell.
    """

    neighbours: Neighbours
    edges: list[np.ndarray]
    """For each of its coordinates: the upper ends of the classes, but the last."""
    lacking: np.ndarray
    """[class, class]: how many of the rows that it takes are not there."""

    def unseen(self, values: np.ndarray) -> np.ndarray:
        """For each setting: the rows that its pairs lack. Inputs that are blank throughout do not count."""
        starts = np.cumsum([0, *(len(each) + 1 for each in self.edges[:-1])])
        coordinates = self.neighbours.coordinates(values)
        classes = np.column_stack([*map(np.searchsorted, self.edges, coordinates)]) + starts
        classes = classes[:, ~np.isnan(coordinates).all(axis=1)]
        counts = np.zeros(len(classes))
        for some in blocks(len(classes), classes.shape[1] ** 2 or 1):
            counts[some] = self.lacking[classes[some, :, None], classes[some, None]].sum(axis=(1, 2))
        return counts


def pairs_of(neighbours: Neighbours) -> Pairs:
    """A row bears out its own category, and a number's own class and those beside it."""
    coordinates = neighbours.coordinates(
        neighbours.values[:, some_rows(neighbours.values.shape[1], _MOST_ROWS)]
    )
    # Of two unrelated numbers, about six rows then bear out even a corner.
    count = int(np.clip(2 * np.sqrt(coordinates.shape[1] / 6), 3, _MOST_CLASSES))
    categories = np.count_nonzero(~neighbours.is_number)
    edges, members = [], []
    for place, x in enumerate(coordinates):
        distinct = np.sort(pd.Series(x).value_counts().index[:_MOST_LEVELS].to_numpy())
        smooth = place >= categories and len(distinct) > FEW_VALUES
        ends = (
            np.nanquantile(x, np.arange(1, count) / count) if smooth else (distinct[1:] + distinct[:-1]) / 2
        )
        edges.append(np.unique(ends))
        apart = np.abs(np.searchsorted(edges[-1], x)[:, None] - np.arange(len(edges[-1]) + 1))
        members.append((apart <= smooth) & ~np.isnan(x)[:, None])
    rows = np.hstack(members).astype(np.float32)
    return Pairs(neighbours, edges, np.maximum(_WITNESSES - rows.T @ rows, 0).astype(np.uint8))
