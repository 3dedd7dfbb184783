"""The components that a fit may take on next, each at a penalty in log evidence.

The penalty is the log of the odds against it beforehand: the more components of a kind are looked through,
the better the best of them looks by chance, and the more it must show.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations

import numpy as np

from ...stats.bases import Threshold
from .components import Component, MainEffect, Marginal, Shape, marginal

ALWAYS_KEPT = -np.inf
"""The penalty of a component that is never dropped, though it can shrink to nothing."""
_CURVE_PENALTY = 1.5
_STEP_PENALTY = 5.0
_CORNER_PENALTY = 5.0  # Beyond that of its pair.
_PAIRS_A_ROUND = 16
_FEWEST_BESIDE_A_STEP = 8
_MOST_COLUMNS = 200


@dataclass(frozen=True, eq=False)
class Candidate:
    component: Component
    penalty: float = ALWAYS_KEPT


@dataclass(eq=False)
class CandidatePool:
    """What can be offered to the fit of one table."""

    effects: Sequence[MainEffect]
    values: np.ndarray
    tries: Counter[tuple[MainEffect, MainEffect]] = field(default_factory=Counter)
    _kept: dict[Marginal | MainEffect, np.ndarray] = field(default_factory=dict)

    def columns(self, each: Marginal) -> np.ndarray:
        """In single precision and stored by column, in which they are multiplied fastest."""
        if each not in self._kept:
            self._kept[each] = np.asfortranarray(each(self.values[each.position]), np.float32)
        return self._kept[each]

    def for_single_inputs(self, gradient: np.ndarray, weights: np.ndarray) -> Iterator[list[Candidate]]:
        """For each effect, the shapes that compete. `gradient` is each row's residual times its weight."""
        for effect in self.effects:
            candidates = [Candidate(Component((each,)), _CURVE_PENALTY) for each in effect.curves]
            if len(effect.cuts) > 1 and isinstance(effect.cuts[0], Threshold):
                candidates += self._step(effect, gradient, weights)
            yield candidates

    def for_pairs(self, gradient: np.ndarray, weights: np.ndarray, taken: int) -> Iterator[list[Candidate]]:
        """Likewise for the pairs that the residuals point to most. `taken` pairs are in the fit already."""
        scores = self._interaction_scores(gradient, weights)
        penalty = _CURVE_PENALTY + np.log1p(len(scores) / (1 + taken))
        ranked = sorted(scores, key=lambda pair: -scores[pair] / (1 + self.tries[pair]))
        for first, second in ranked[:_PAIRS_A_ROUND]:
            self.tries[first, second] += 1
            candidates = []
            for detail in range(max(len(first.in_pairs), len(second.in_pairs))):
                marginals = tuple(each.in_pairs[: detail + 1][-1] for each in (first, second))
                if np.prod([self.columns(each).shape[1] for each in marginals]) <= _MOST_COLUMNS:
                    candidates.append(Candidate(Component(marginals), penalty))
            if corner := self._corner(first, second, gradient):
                candidates.append(Candidate(corner, penalty + _CORNER_PENALTY))
            yield candidates

    def _interaction_scores(
        self, gradient: np.ndarray, weights: np.ndarray
    ) -> dict[tuple[MainEffect, MainEffect], float]:
        """For each pair, how much of the residuals lies along the products of its rough shapes."""
        effects = [effect for effect in self.effects if effect.in_pairs]
        if len(effects) < 2:
            return {}
        parts = [self.columns(effect.in_pairs[:2][-1]) for effect in effects]
        starts = np.cumsum([0, *(part.shape[1] for part in parts[:-1])])
        columns = np.hstack(parts, dtype=float)
        squares = np.square(columns)
        noise = np.mean(gradient**2 / weights) or 1.0
        by_chance = noise * (squares.T * weights) @ squares + 1e-300
        chi_squares = np.square((columns.T * gradient) @ columns) / by_chance
        totals = np.add.reduceat(np.add.reduceat(chi_squares, starts, axis=0), starts, axis=1)
        # Between the sum, which favours many columns, and the mean, which favours one.
        return {
            (effects[i], effects[j]): float(totals[i, j] / (parts[i].shape[1] * parts[j].shape[1]) ** 0.7)
            for i, j in combinations(range(len(effects)), 2)
        }

    def _step(self, effect: MainEffect, gradient: np.ndarray, weights: np.ndarray) -> list[Candidate]:
        """A jump, at the value where the residuals on either side differ most."""
        x = self.values[effect.base.position]
        order = np.argsort(x)[: np.count_nonzero(~np.isnan(x))]
        ends = np.flatnonzero(np.diff(x[order]) > 0)
        ends = ends[(ends + 1 >= _FEWEST_BESIDE_A_STEP) & (len(order) - ends > _FEWEST_BESIDE_A_STEP)]
        if len(ends) < 2:
            return []
        pulled = np.cumsum(gradient[order])[ends]
        weight = np.cumsum(weights[order])[ends] / weights[order].sum()
        end = ends[np.argmax(np.square(pulled - weight * gradient[order].sum()) / (weight * (1 - weight)))]
        threshold = float(x[order[end : end + 2]].mean())
        return [Candidate(Component((self._cut(effect, Threshold(threshold)),)), _STEP_PENALTY)]

    def _corner(self, first: MainEffect, second: MainEffect, gradient: np.ndarray) -> Component | None:
        """The product of two cuts, where the residuals in the four corners differ most."""
        if len(first.cuts) * len(second.cuts) < 2:
            return None
        along = (self._sides(first).T * gradient.astype(np.float32)) @ self._sides(second)
        best = np.unravel_index(np.abs(along).argmax(), along.shape)
        return Component(
            tuple(self._cut(effect, effect.cuts[k]) for effect, k in zip((first, second), best, strict=True))
        )

    def _cut(self, effect: MainEffect, shape: Shape) -> Marginal:
        position = effect.base.position
        kind = "step" if isinstance(shape, Threshold) else effect.base.kind
        return marginal(position, kind, shape, self.values[position], None)

    def _sides(self, effect: MainEffect) -> np.ndarray:
        """A standardised column for each of its cuts."""
        if effect not in self._kept:
            x = self.values[effect.base.position]
            columns = np.hstack([cut(x) for cut in effect.cuts], dtype=np.float32)
            self._kept[effect] = (columns - columns.mean(axis=0)) / (columns.std(axis=0) + 1e-9)
        return self._kept[effect]
