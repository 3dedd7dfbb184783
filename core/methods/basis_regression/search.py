"""Forward selection by evidence: each round takes the components that pay their penalty, and prunes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ...runtime.progress import Progress, Step
from ...stats import ridge
from ...stats.arrays import root_mean_square
from .candidates import ALWAYS_KEPT, Candidate, CandidatePool
from .components import Component, product
from .design import Design, design
from .likelihood import (
    IdentityLink,
    Link,
    Logit,
    NoiseScale,
    damped,
    fit_noise_scale,
    left_out,
    row_weights,
    working_residuals,
)
from .relevance import Remainder, worth_keeping

_MOST_WEIGHTS = 560
_ROUNDS_OF_SHAPES = 3
_PAIRS_A_ROUND = 8
_HUBER = 3.0
"""No residual counts for more than this many typical ones, or one row could earn a component by itself."""


@dataclass(frozen=True)
class _Gain:
    surplus: float
    candidate: Candidate
    variance: float
    size: int


class Search:
    """A fit in the making, to rows that fit in memory."""

    def __init__(self, pool: CandidatePool, y: np.ndarray, link: Link) -> None:
        self.pool = pool
        self.y = y
        self.link = link
        self.taken: list[Candidate] = []
        self.noise_scale = NoiseScale()
        self.x: Design = design((), pool.values)
        self._linearise(np.full(len(y), link.start), np.ones(len(y)))
        self.fit = ridge.posterior(self._moments(), np.zeros(1, int), np.array([ridge.MOST_VARIANCE]), 1.0)

    def shape_inputs(self, progress: Progress) -> None:
        """Start every input with its plain shape, and let it earn more."""
        plain = [effect.base for effect in self.pool.effects]
        variances = dict.fromkeys(plain, 1 / max(len(plain), 1))
        variances |= {each: ridge.FLAT_VARIANCE for effect in self.pool.effects for each in effect.held}
        components = [Component((each,)) for each in variances]
        self.x = design(components, self.pool.values)
        sizes = [np.size(each.mean) for each in variances]
        self._take([*map(Candidate, components)], [*variances.values()], sizes)
        self._settle()
        for done in range(_ROUNDS_OF_SHAPES):
            progress(Step(done / _ROUNDS_OF_SHAPES, "Finding each input's shape"))
            if not self._grow(self.pool.for_single_inputs(self._gradient(), self.weights), len(plain)):
                break

    def add_pairs(self, rounds: int, progress: Progress) -> None:
        idle = 0
        for done in range(rounds):
            progress(Step(done / rounds, "Looking for inputs that interact"))
            pairs = {
                candidate.component.positions
                for candidate in self.taken
                if len(candidate.component.marginals) == 2
            }
            rivalries = list(self.pool.for_pairs(self._gradient(), self.weights, len(pairs)))
            if done % 2:  # With less left unexplained, a fainter shape can show.
                rivalries += self.pool.for_single_inputs(self._gradient(), self.weights)
            idle = 0 if self._grow(rivalries, _PAIRS_A_ROUND) else idle + 1
            if idle > bool(pairs):
                break

    def held_out(self) -> np.ndarray:
        """Each row's sum under the fit to all the others."""
        leverage = self.x.variances(self.fit.root) * self.weights / self.fit.noise
        return left_out(self.link, self.y, self.sums, leverage)

    def _linearise(self, sums: np.ndarray, widths: np.ndarray) -> None:
        """Set the weighted least squares problem, z on x, that stands for the likelihood near these sums."""
        self.sums = sums
        self.weights = row_weights(self.link, sums, widths)
        self.z = sums + working_residuals(self.link, self.y, sums)

    def _moments(self) -> ridge.Moments:
        root = np.sqrt(self.weights)
        return self.x.scaled(root).moments(self.z * root)

    def _gradient(self) -> np.ndarray:
        return (self.z - self.x @ self.fit.weights) * self.weights

    def _take(
        self, candidates: Sequence[Candidate], variances: Sequence[float], sizes: Sequence[int]
    ) -> None:
        """Fit the candidates too, whose columns are the last of `x`."""
        numbers = 1 + len(self.taken) + np.arange(len(candidates))
        groups = np.append(self.fit.groups, np.repeat(numbers, sizes))
        self.taken += candidates
        all_variances = np.append(self.fit.variances, variances)
        self.fit = ridge.posterior(self._moments(), groups, all_variances, self.fit.noise)

    def _tune(self, steps: int) -> None:
        self.fit = ridge.tuned(self.fit, steps, known_noise=isinstance(self.link, Logit))

    def _settle(self) -> None:
        """Newton's steps, each with the prior variances and the noise's width measured anew."""
        for _ in range(8):
            self._tune(5)
            change = damped(self.link, self.x @ self.fit.weights - self.sums)
            self.sums = self.sums + change
            self._linearise(self.sums, self._widths())
            fit = self.fit
            self.fit = ridge.posterior(self._moments(), fit.groups, fit.variances, fit.noise)
            if isinstance(self.link, IdentityLink) or root_mean_square(change) < 0.1:
                break
        self._tune(3)

    def _widths(self) -> np.ndarray:
        if isinstance(self.link, Logit):
            return np.ones(len(self.y))
        even = np.sqrt(row_weights(self.link, self.sums, np.ones(len(self.y))))
        errors = working_residuals(self.link, self.y, self.held_out()) * even
        # Not by the held-out sums, which are lowest for just those rows that lie far above the fit.
        self.noise_scale = fit_noise_scale(self.sums, errors)
        widths = self.noise_scale(self.sums)
        bound = _HUBER * root_mean_square(errors / widths)
        return np.maximum(widths, np.abs(errors) / bound) if bound else widths

    def _grow(self, rivalries: Iterable[list[Candidate]], most: int) -> bool:
        """Take the best candidate of each set of rivals, if it pays. Returns whether any did."""
        if self.fit.determined.sum() > len(self.y) / 2:
            return False
        owned = {candidate.component.marginals for candidate in self.taken}
        root = np.sqrt(self.weights)
        remainder = Remainder(self.fit, self.x.scaled(root), self.z * root)
        fresh = ([each for each in rivals if each.component.marginals not in owned] for rivals in rivalries)
        best = [
            self._best_gain(rivals, remainder, root.astype(np.float32)[:, None]) for rivals in fresh if rivals
        ]
        earned = np.array([False, *(candidate.penalty != ALWAYS_KEPT for candidate in self.taken)])
        room = _MOST_WEIGHTS - np.count_nonzero(earned[self.fit.groups])
        chosen = []
        for scored in sorted(best, key=lambda scored: -scored.surplus)[:most]:
            if scored.surplus > 0 and scored.size <= room:
                chosen.append(scored)
                room -= scored.size
        if chosen:
            candidates = [scored.candidate for scored in chosen]
            self.x = self.x.beside([candidate.component(self.pool.values) for candidate in candidates])
            self._take(candidates, [scored.variance for scored in chosen], [scored.size for scored in chosen])
            self._tune(4)
            self._prune()
            self._settle()
        return bool(chosen)

    def _best_gain(self, rivals: Sequence[Candidate], remainder: Remainder, root: np.ndarray) -> _Gain:
        marginals = (
            [self.pool.columns(each) for each in candidate.component.marginals] for candidate in rivals
        )
        groups = [product([first * root, *rest]) for first, *rest in marginals]
        scored = (
            _Gain(gain - candidate.penalty, candidate, variance, new.shape[1])
            for candidate, new, (gain, variance) in zip(rivals, groups, remainder.gains(groups), strict=True)
        )
        return max(scored, key=lambda scored: scored.surplus)

    def _prune(self) -> None:
        fit = self.fit
        kept = worth_keeping(fit, [ALWAYS_KEPT, *(candidate.penalty for candidate in self.taken)])
        if kept.all():
            return
        columns = np.flatnonzero(kept[fit.groups])
        groups = (np.cumsum(kept) - 1)[fit.groups[columns]]
        self.taken = [candidate for candidate, stays in zip(self.taken, kept[1:], strict=True) if stays]
        self.x = self.x.only(columns)
        self.fit = ridge.posterior(fit.moments.only(columns), groups, fit.variances[kept], fit.noise)
