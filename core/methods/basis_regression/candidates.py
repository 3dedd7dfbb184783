"""The pieces that a fit may take on next, each at a price in log evidence.

The price is the log of the odds against it beforehand: the more pieces of a kind are looked through, the
better the best of them looks by chance, and the more it must show.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations

import numpy as np

from .pieces import Aspect, Factor, Piece, Shape, factor
from .shapes import Threshold

FREE = -np.inf
"""The price of a piece that is never dropped, though it can shrink to nothing."""
_CURVE_PRICE = 1.5
_STEP_PRICE = 5.0
_CORNER_PRICE = 5.0  # Beyond that of its pair.
_PAIRS_A_ROUND = 16
_FEWEST_BESIDE_A_STEP = 8
_MOST_COLUMNS = 200


@dataclass(frozen=True, eq=False)
class Offer:
    piece: Piece
    price: float = FREE


@dataclass(eq=False)
class Market:
    """What can be offered to the fit of one table."""

    aspects: Sequence[Aspect]
    values: np.ndarray
    tries: Counter[tuple[Aspect, Aspect]] = field(default_factory=Counter)
    _kept: dict[Factor | Aspect, np.ndarray] = field(default_factory=dict)

    def columns(self, each: Factor) -> np.ndarray:
        """In single precision and stored by column, in which they are multiplied fastest."""
        if each not in self._kept:
            self._kept[each] = np.asfortranarray(each(self.values[each.position]), np.float32)
        return self._kept[each]

    def for_single_inputs(self, pull: np.ndarray, weights: np.ndarray) -> Iterator[list[Offer]]:
        """For each aspect, the shapes that compete. `pull` is each row's residual times its weight."""
        for aspect in self.aspects:
            offers = [Offer(Piece((each,)), _CURVE_PRICE) for each in aspect.extras]
            if len(aspect.cuts) > 1 and isinstance(aspect.cuts[0], Threshold):
                offers += self._step(aspect, pull, weights)
            yield offers

    def for_pairs(self, pull: np.ndarray, weights: np.ndarray, taken: int) -> Iterator[list[Offer]]:
        """Likewise for the pairs that the residuals point to most. `taken` pairs are in the fit already."""
        promise = self._promise(pull, weights)
        price = _CURVE_PRICE + np.log1p(len(promise) / (1 + taken))
        ranked = sorted(promise, key=lambda pair: -promise[pair] / (1 + self.tries[pair]))
        for first, second in ranked[:_PAIRS_A_ROUND]:
            self.tries[first, second] += 1
            offers = []
            for detail in range(max(len(first.partners), len(second.partners))):
                factors = tuple(each.partners[: detail + 1][-1] for each in (first, second))
                if np.prod([self.columns(each).shape[1] for each in factors]) <= _MOST_COLUMNS:
                    offers.append(Offer(Piece(factors), price))
            if corner := self._corner(first, second, pull):
                offers.append(Offer(corner, price + _CORNER_PRICE))
            yield offers

    def _promise(self, pull: np.ndarray, weights: np.ndarray) -> dict[tuple[Aspect, Aspect], float]:
        """For each pair, how much of the residuals lies along the products of its rough shapes."""
        aspects = [aspect for aspect in self.aspects if aspect.partners]
        if len(aspects) < 2:
            return {}
        parts = [self.columns(aspect.partners[:2][-1]) for aspect in aspects]
        starts = np.cumsum([0, *(part.shape[1] for part in parts[:-1])])
        columns = np.hstack(parts, dtype=float)
        squares = np.square(columns)
        noise = np.mean(pull**2 / weights) or 1.0
        by_chance = noise * (squares.T * weights) @ squares + 1e-300
        chi_squares = np.square((columns.T * pull) @ columns) / by_chance
        totals = np.add.reduceat(np.add.reduceat(chi_squares, starts, axis=0), starts, axis=1)
        # Between the sum, which favours many columns, and the mean, which favours one.
        return {
            (aspects[i], aspects[j]): float(totals[i, j] / (parts[i].shape[1] * parts[j].shape[1]) ** 0.7)
            for i, j in combinations(range(len(aspects)), 2)
        }

    def _step(self, aspect: Aspect, pull: np.ndarray, weights: np.ndarray) -> list[Offer]:
        """A jump, at the value where the residuals on either side differ most."""
        x = self.values[aspect.plain.position]
        order = np.argsort(x)[: np.count_nonzero(~np.isnan(x))]
        ends = np.flatnonzero(np.diff(x[order]) > 0)
        ends = ends[(ends + 1 >= _FEWEST_BESIDE_A_STEP) & (len(order) - ends > _FEWEST_BESIDE_A_STEP)]
        if len(ends) < 2:
            return []
        pulled = np.cumsum(pull[order])[ends]
        weight = np.cumsum(weights[order])[ends] / weights[order].sum()
        end = ends[np.argmax(np.square(pulled - weight * pull[order].sum()) / (weight * (1 - weight)))]
        threshold = float(x[order[end : end + 2]].mean())
        return [Offer(Piece((self._cut(aspect, Threshold(threshold)),)), _STEP_PRICE)]

    def _corner(self, first: Aspect, second: Aspect, pull: np.ndarray) -> Piece | None:
        """The product of two cuts, where the residuals in the four corners differ most."""
        if len(first.cuts) * len(second.cuts) < 2:
            return None
        along = (self._sides(first).T * pull.astype(np.float32)) @ self._sides(second)
        best = np.unravel_index(np.abs(along).argmax(), along.shape)
        return Piece(
            tuple(self._cut(aspect, aspect.cuts[k]) for aspect, k in zip((first, second), best, strict=True))
        )

    def _cut(self, aspect: Aspect, shape: Shape) -> Factor:
        position = aspect.plain.position
        kind = "step" if isinstance(shape, Threshold) else aspect.plain.kind
        return factor(position, kind, shape, self.values[position], None)

    def _sides(self, aspect: Aspect) -> np.ndarray:
        """A standardised column for each of its cuts."""
        if aspect not in self._kept:
            x = self.values[aspect.plain.position]
            columns = np.hstack([cut(x) for cut in aspect.cuts], dtype=np.float32)
            self._kept[aspect] = (columns - columns.mean(axis=0)) / (columns.std(axis=0) + 1e-9)
        return self._kept[aspect]
