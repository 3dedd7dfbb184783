"""What a column costs, given the terms that may cause it, when links may curve and columns have levels.

Grow-shrink picks pieces of the causes' bases by the Gram matrix alone, as in Tetrad's basis-function score.
Each step is remembered (Andrews et al. 2023), so that another order costs little more than look-ups. Sets of
terms and of pieces are bits of an integer.
"""

from dataclasses import dataclass

import numpy as np

from .design import Design, EffectForm
from .determinants import log_det_falls, log_det_rises
from .likelihood import LEVEL_RIDGE, loss

_LEAST_GAIN = 0.005
"""What a piece must add to the log-likelihood of each row. Many rows would make every faint trace a link."""
_TINY = 1e-7


@dataclass(frozen=True, eq=False)
class Choice:
    cost: float
    response: EffectForm
    features: np.ndarray


def bits(members: np.ndarray) -> int:
    return sum(1 << member for member in members.tolist())


class Pieces:
    """A design's pieces, laid end to end for the compiled loop."""

    def __init__(self, design: Design) -> None:
        self.features = [piece.tolist() for piece in design.pieces]
        self.members = np.concatenate(design.pieces)
        self.sizes = np.array([len(piece) for piece in design.pieces])
        self.ends = np.cumsum(self.sizes)
        self.terms = design.terms[self.members[self.ends - 1]]
        self.first = np.unique(self.terms, return_index=True)[1]
        self._listed: dict[int, tuple[list[int], np.ndarray]] = {}

    def of(self, chosen: int) -> tuple[list[int], np.ndarray]:
        """The chosen pieces, and their features."""
        if chosen not in self._listed:
            found = []
            left = chosen
            while left:
                found.append(left.bit_length() - 1)
                left ^= 1 << found[-1]
            features = [feature for piece in found for feature in self.features[piece]]
            self._listed[chosen] = found, np.array(features, np.int64)
        return self._listed[chosen]


class Selector:
    """Grow-shrink for one response."""

    def __init__(self, design: Design, pieces: Pieces, response: EffectForm, required: np.ndarray) -> None:
        self.design = design
        self.pieces = pieces
        self.response = response
        self.required = bits(pieces.first[required])
        self.ridge = _TINY if response.levels is None else LEVEL_RIDGE
        # Half of BIC's price for each weight, and its whole price for the piece: 1.5 for a straight link.
        weights = pieces.sizes * len(response.outputs)
        prices = np.log(design.rows) / 2 * (1 + weights / 2)
        # The delays multiply the chances of a fluke.
        prices += np.log(max(1, design.delays)) * (pieces.terms >= design.count)
        # A level says less than a number does, so a cause of the same size explains less of it.
        least = _LEAST_GAIN if response.levels is None else _LEAST_GAIN / 2
        self.prices = np.maximum(prices, least * design.rows)
        self._additions: dict[int, list[tuple[int, int]]] = {}
        self._choices: dict[int, Choice] = {}

    def choose(self, allowed: int) -> Choice:
        chosen = self.required
        while True:  # The innermost loop of the search, so it makes no call that it can spare.
            for term, piece in self._additions.get(chosen) or self.additions(chosen):
                if term & allowed:
                    chosen |= piece
                    break
            else:
                return self._shrunk(chosen)

    def gains(self, chosen: int) -> np.ndarray:
        """What each piece would add to the Gaussian log-likelihood."""
        held = self.pieces.of(chosen)[1]
        outputs = self.response.outputs
        falls = log_det_falls(
            self.design.gram, held, outputs, self.pieces.members, self.pieces.ends, self.ridge
        )
        return falls * (self.design.rows - len(held)) / 2 * (4 * len(held) < self.design.rows)

    def additions(self, chosen: int) -> list[tuple[int, int]]:
        """The pieces that would pay, the best first, each with its term."""
        if chosen not in self._additions:
            profits = self.gains(chosen) - self.prices
            best = (-profits).argsort()[: np.count_nonzero(profits > 0)]
            pairs = zip(self.pieces.terms[best].tolist(), best.tolist(), strict=True)
            self._additions[chosen] = [(1 << term, 1 << piece) for term, piece in pairs]
        return self._additions[chosen]

    def _shrunk(self, chosen: int) -> Choice:
        if chosen not in self._choices:
            members, features = self.pieces.of(chosen)
            ends = self.pieces.sizes[members].cumsum()
            rises = log_det_rises(self.design.gram, features, self.response.outputs, ends, self.ridge)
            profits = rises * self.design.rows / 2 - self.prices[members]
            losers = [
                (profit, piece)
                for profit, piece in zip(profits.tolist(), members, strict=True)
                if profit < 0 and not self.required >> piece & 1
            ]
            if losers:
                self._choices[chosen] = self._shrunk(chosen ^ 1 << min(losers)[1])
            else:
                cost = (
                    self.design.rows * loss(self.design, self.response, features) + self.prices[members].sum()
                )
                self._choices[chosen] = Choice(float(cost), self.response, features)
        return self._choices[chosen]


class MixedScore:
    def __init__(self, design: Design, allowed: np.ndarray, required: np.ndarray) -> None:
        """`allowed` is [term, column], and `required` [column, column]."""
        self.pieces = pieces = Pieces(design)
        self.selectors = [
            [Selector(design, pieces, form, np.flatnonzero(required[:, column])) for form in forms]
            for column, forms in enumerate(design.responses)
        ]
        self._allowed = [bits(np.flatnonzero(terms)) for terms in allowed.T]
        self._given = bits(np.arange(design.count, len(allowed)))
        self._choices: list[dict[int, Choice]] = [{} for _ in self.selectors]

    def choice(self, column: int, earlier: int) -> Choice:
        """The best equation for `column`, when the columns `earlier` come before it."""
        allowed = (earlier | self._given) & self._allowed[column]
        known = self._choices[column]
        if allowed not in known:
            forms = [selector.choose(allowed) for selector in self.selectors[column]]
            known[allowed] = min(forms, key=lambda form: form.cost)
        return known[allowed]

    def best_curve(self, column: int, causes: np.ndarray) -> float:
        """The most that a curve adds to straight lines in all of `causes`, or a U in any column does.

        Straight lines are blind to a U, so its cause need not be among them.
        """
        selector = self.selectors[column][0]
        terms = self.pieces.terms
        added = selector.gains(bits(self.pieces.first[causes]))[causes[terms]]
        alone = selector.gains(0)
        outdoes_the_line = (terms != column) & (alone > 2 * alone[self.pieces.first][terms])
        return float(max(added.max(initial=0), alone[outdoes_the_line].max(initial=0)))
