"""Growing a fit: round by round, it takes the pieces that pay their price in evidence, and drops the rest."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ...runtime.progress import Progress, Step
from ...stats import relevance as evidence
from ...stats.arrays import root_mean_square
from .candidates import FREE, Market, Offer
from .links import IdentityLink, Link, Logit, left_out, misses, row_weights, stride
from .pieces import Piece, product
from .scatter import Scatter, learn_scatter

_MOST_WEIGHTS = 560
_ROUNDS_OF_SHAPES = 3
_PAIRS_A_ROUND = 8
_WILD = 3.0  # No row's miss counts for more than this many typical ones, or it could buy a piece by itself.


@dataclass(frozen=True)
class _Bid:
    surplus: float
    offer: Offer
    variance: float
    size: int


class Search:
    """A fit in the making, to rows that fit in memory."""

    def __init__(self, market: Market, y: np.ndarray, link: Link) -> None:
        self.market = market
        self.y = y
        self.link = link
        self.taken: list[Offer] = []
        self.scatter = Scatter()
        self.x = np.ones((len(y), 1))
        self._linearise(np.full(len(y), link.start), np.ones(len(y)))
        self.fit = evidence.posterior(
            self._moments(self.x), np.zeros(1, int), np.array([evidence.MOST_VARIANCE]), noise=1.0
        )

    @property
    def pooled(self) -> np.ndarray:
        """For each group, the constant first: whether it is an input's plain shape."""
        return np.array([False, *(offer.price == FREE for offer in self.taken)])

    def shape_inputs(self, progress: Progress) -> None:
        """Start every input with its plain shape, and let it earn more."""
        plain = [Offer(Piece((aspect.plain,))) for aspect in self.market.aspects]
        self._take(plain, [1 / len(plain)] * len(plain))
        self._settle()
        for done in range(_ROUNDS_OF_SHAPES):
            progress(Step(done / _ROUNDS_OF_SHAPES, "Finding each input's shape"))
            if not self._grow(self.market.for_single_inputs(self._pull(), self.weights), len(plain)):
                break

    def add_pairs(self, rounds: int, progress: Progress) -> None:
        idle = 0
        for done in range(rounds):
            progress(Step(done / rounds, "Looking for inputs that interact"))
            pairs = {offer.piece.positions for offer in self.taken if len(offer.piece.factors) == 2}
            lots = list(self.market.for_pairs(self._pull(), self.weights, len(pairs)))
            if done % 2:  # With less left unexplained, a fainter shape can show.
                lots += self.market.for_single_inputs(self._pull(), self.weights)
            idle = 0 if self._grow(lots, _PAIRS_A_ROUND) else idle + 1
            if idle > bool(pairs):
                break

    def held_out(self) -> np.ndarray:
        """Each row's sum under the fit to all the others."""
        leverage = np.square(self.x @ self.fit.root).sum(axis=1) * self.weights / self.fit.noise
        return left_out(self.link, self.y, self.sums, leverage)

    def _linearise(self, sums: np.ndarray, widths: np.ndarray) -> None:
        """Set the weighted least squares problem, z on x, that stands for the likelihood near these sums."""
        self.sums = sums
        self.weights = row_weights(self.link, sums, widths)
        self.z = sums + misses(self.link, self.y, sums)

    def _moments(self, x: np.ndarray) -> evidence.Moments:
        root = np.sqrt(self.weights)
        return evidence.moments_of([(x * root[:, None], self.z * root)])

    def _pull(self) -> np.ndarray:
        return (self.z - self.x @ self.fit.weights) * self.weights

    def _take(self, offers: Sequence[Offer], variances: Sequence[float]) -> None:
        parts = [offer.piece(self.market.values) for offer in offers]
        numbers = 1 + len(self.taken) + np.arange(len(offers))
        groups = np.append(self.fit.groups, np.repeat(numbers, [part.shape[1] for part in parts]))
        self.taken += offers
        self.x = np.hstack([self.x, *parts])
        all_variances = np.append(self.fit.variances, variances)
        self.fit = evidence.posterior(self._moments(self.x), groups, all_variances, self.fit.noise)

    def _tune(self, steps: int) -> None:
        self.fit = evidence.tuned(self.fit, self.pooled, steps, known_noise=isinstance(self.link, Logit))

    def _settle(self) -> None:
        """Newton's steps, each with the prior variances and the noise's width measured anew."""
        for _ in range(8):
            self._tune(5)
            change = stride(self.link, self.x @ self.fit.weights - self.sums)
            self.sums = self.sums + change
            self._linearise(self.sums, self._widths())
            fit = self.fit
            self.fit = evidence.posterior(self._moments(self.x), fit.groups, fit.variances, fit.noise)
            if isinstance(self.link, IdentityLink) or root_mean_square(change) < 0.1:
                break
        self._tune(3)

    def _widths(self) -> np.ndarray:
        if isinstance(self.link, Logit):
            return np.ones(len(self.y))
        errors = misses(self.link, self.y, self.held_out())
        # Not by the held-out sums, which are lowest for just those rows that lie far above the fit.
        self.scatter = learn_scatter(self.sums, errors)
        widths = self.scatter(self.sums)
        wild = _WILD * root_mean_square(errors / widths)
        return np.maximum(widths, np.abs(errors) / wild) if wild else widths

    def _grow(self, lots: Iterable[list[Offer]], most: int) -> bool:
        """Take the best offer of each lot, if it pays. Returns whether any did."""
        if self.fit.determined.sum() > len(self.y) / 2:
            return False
        owned = {offer.piece.factors for offer in self.taken}
        root = np.sqrt(self.weights)
        remainder = evidence.Remainder(self.fit, self.x * root[:, None], self.z * root)
        fresh = ([each for each in lot if each.piece.factors not in owned] for lot in lots)
        best = [self._best_bid(lot, remainder, root.astype(np.float32)[:, None]) for lot in fresh if lot]
        room = _MOST_WEIGHTS - self.x.shape[1] + np.count_nonzero(self.pooled[self.fit.groups])
        chosen = []
        for bid in sorted(best, key=lambda bid: -bid.surplus)[:most]:
            if bid.surplus > 0 and bid.size <= room:
                chosen.append(bid)
                room -= bid.size
        if chosen:
            self._take([bid.offer for bid in chosen], [bid.variance for bid in chosen])
            self._tune(4)
            self._prune()
            self._settle()
        return bool(chosen)

    def _best_bid(self, lot: Sequence[Offer], remainder: evidence.Remainder, root: np.ndarray) -> _Bid:
        factors = ([self.market.columns(each) for each in offer.piece.factors] for offer in lot)
        groups = [product([first * root, *rest]) for first, *rest in factors]
        bids = (
            _Bid(gain - offer.price, offer, variance, new.shape[1])
            for offer, new, (gain, variance) in zip(lot, groups, remainder.gains(groups), strict=True)
        )
        return max(bids, key=lambda bid: bid.surplus)

    def _prune(self) -> None:
        fit = self.fit
        kept = evidence.worth_keeping(fit, [FREE, *(offer.price for offer in self.taken)])
        if kept.all():
            return
        columns = np.flatnonzero(kept[fit.groups])
        groups = (np.cumsum(kept) - 1)[fit.groups[columns]]
        self.taken = [offer for offer, stays in zip(self.taken, kept[1:], strict=True) if stays]
        self.x = self.x[:, columns]
        self.fit = evidence.posterior(fit.moments.only(columns), groups, fit.variances[kept], fit.noise)
