"""The pieces with their weights: prediction = link(constant + the sum of the pieces)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ...methods.basis_regression.candidates import FREE, Market
from ...methods.basis_regression.links import IdentityLink, Link, Log, Logit, misses, row_weights, stride
from ...methods.basis_regression.pieces import Piece, aspects_of
from ...methods.basis_regression.scatter import Scatter
from ...methods.basis_regression.search import Search
from ...runtime.progress import Progress, part, silent
from ...stats import relevance as evidence
from ...stats.arrays import root_mean_square, some_rows
from .model import blocks
from .terms import Curve, Levels, Term

_SEARCH_ROWS = 12_000
_SEARCH_CELLS = 400_000  # Rows times inputs. Each cell is expanded into some fifty columns.
MOST_LEVELS = 400
"""Over all categories with many levels."""
_LOGS_MUST_GAIN = 2.0  # In log probability, on held-out rows.
_LUCK = 1.5  # What tuning one variance adds to the log probability of rows that are only nominally held out.


@dataclass(frozen=True, eq=False)
class AutoModel:
    pieces: tuple[Piece, ...]
    link: Link
    groups: np.ndarray
    """For each weight: 0 for the constant, or 1 + the position of its piece."""
    weights: np.ndarray
    root: np.ndarray
    """The weights have the covariance root @ root.T."""
    determined: np.ndarray
    """For each group: how many of its weights the data determines."""
    noise: float
    scatter: Scatter
    log_evidence: float
    optimism: float
    """How much larger new rows' errors are than left-out rows', which helped to choose the pieces."""

    def span(self, piece: Piece) -> np.ndarray:
        return self.groups == 1 + self.pieces.index(piece)

    def part(self, piece: Piece, values: np.ndarray) -> np.ndarray:
        """What one piece adds to each sum."""
        return piece(values) @ self.weights[self.span(piece)]

    def sums(self, values: np.ndarray) -> np.ndarray:
        return np.concatenate(
            [design(self.pieces, values[:, rows]) @ self.weights for rows in _blocks(values)]
        )

    def sums_and_variances(self, values: np.ndarray, progress: Progress = silent) -> np.ndarray:
        """Each row's sum, and the variance that doubt about the weights gives it."""
        results = np.empty((2, values.shape[1]))
        for rows in blocks(values.shape[1], progress, "Checking each row"):
            x = design(self.pieces, values[:, rows])
            results[:, rows] = x @ self.weights, np.square(x @ self.root).sum(axis=1)
        return results


def _blocks(values: np.ndarray) -> Iterator[slice]:
    return blocks(max(values.shape[1], 1))


def design(pieces: Sequence[Piece], values: np.ndarray) -> np.ndarray:
    return np.hstack([np.ones((values.shape[1], 1)), *(piece(values) for piece in pieces)])


def train(
    terms: Sequence[Term],
    values: np.ndarray,
    y: np.ndarray,
    is_chance: bool,
    progress: Progress = silent,
    *,
    rounds_of_pairs: int = 6,
) -> AutoModel:
    rows = _search_rows(terms, values, y)
    sample = values[:, rows]
    most_levels = levels_allowed(terms)
    aspects = [
        each
        for k, term in enumerate(terms)
        for each in aspects_of(
            k,
            sample[k],
            most_levels,
            unordered=isinstance(term, Levels) and not term.ordered,
            dated=isinstance(term, Curve) and term.epoch is not None,
        )
    ]
    market = Market(aspects, sample)
    links = _links(y, is_chance)
    searches = [Search(market, y[rows], link) for link in links]
    for done, search in enumerate(searches):
        search.shape_inputs(part(progress, 0.3 * done / len(links), 0.3 * (done + 1) / len(links)))
    search = searches[-1] if len(links) == 1 or _logs_help(*searches) else searches[0]
    search.add_pairs(rounds_of_pairs, part(progress, 0.3, 0.8))
    return _finish(search, values, y, part(progress, 0.8, 1.0))


def levels_allowed(terms: Sequence[Term]) -> int:
    """The most levels of one category that get an offset of their own."""
    sizes = np.array([term.size + 1 for term in terms])
    return next(
        most for most in range(MOST_LEVELS, 0, -1) if np.minimum(sizes, most).sum() <= 1.5 * MOST_LEVELS
    )


def rows_to_search(terms: Sequence[Term]) -> int:
    """The shapes are chosen on so many rows at most. Their weights are found from all."""
    return min(_SEARCH_ROWS, _SEARCH_CELLS // len(terms))


def _search_rows(terms: Sequence[Term], values: np.ndarray, y: np.ndarray) -> np.ndarray:
    """A random sample, with a row for each column's least and greatest value, each level, and a gap."""
    most = rows_to_search(terms)
    rows = [some_rows(len(y), most), np.array([y.argmin(), y.argmax()])]
    for term, x in zip(terms, values, strict=True):
        if len(y) > most and not np.isnan(x).all():
            rows.append(np.array([np.nanargmin(x), np.nanargmax(x), np.isnan(x).argmax()]))
            if 1 < term.size < MOST_LEVELS:
                rows.append(np.unique(x, return_index=True)[1])
    return np.unique(np.concatenate(rows))


def _links(y: np.ndarray, is_chance: bool) -> list[Link]:
    if is_chance:
        return [Logit(float(np.clip(y.mean(), 1e-6, 1 - 1e-6)))]
    plain = IdentityLink(float(y.mean()), float(y.std()) or 1.0)
    if y.min() < 0 or y.std() <= 0.25 * y.mean():  # Over a narrow range, multiplying comes to adding.
        return [plain]
    return [plain, Log(plain.centre, ceiling=float(np.log(1.5 * y.max() / plain.centre)))]


def _logs_help(plain: Search, logged: Search) -> bool:
    """Whether the log link predicts held-out rows clearly better, in the target's own units."""
    squares, variances = [], []
    for search in (plain, logged):
        sums = search.held_out()
        squares.append(np.square(search.y - search.link.mean(sums)))
        variances.append(np.square(search.link.slope(sums)) * search.fit.noise / search.weights)
    return bool(0.5 * np.sum((squares[0] - squares[1]) / np.mean(variances, axis=0)) > _LOGS_MUST_GAIN)


def _finish(search: Search, values: np.ndarray, y: np.ndarray, progress: Progress) -> AutoModel:
    """The weights of the chosen pieces, from all rows. Wild rows count in full, as they do in an average."""
    pieces = tuple(offer.piece for offer in search.taken)
    link = search.link
    fit = search.fit
    whole = len(y) == len(search.y)
    sums = np.full(len(y), np.nan)
    changes = np.zeros(len(y))

    def weighted(rows: slice) -> tuple[np.ndarray, np.ndarray]:
        x = search.x[rows] if whole else design(pieces, values[:, rows])
        proposed = x @ fit.weights
        before = np.where(np.isnan(sums[rows]), proposed, sums[rows])
        changes[rows] = stride(link, proposed - before)
        now = sums[rows] = before + changes[rows]
        root = np.sqrt(row_weights(link, now, search.scatter(now)))
        return x * root[:, None], (now + misses(link, y[rows], now)) * root

    for done in range(1 if isinstance(link, IdentityLink) else 8):
        moments = evidence.moments_of(map(weighted, blocks(len(y), progress, "Finding the weights")))
        noise = max(fit.noise, moments.least_noise)
        fit = evidence.posterior(moments, fit.groups, fit.variances, noise)
        fit = evidence.tuned(fit, search.pooled, 8, known_noise=isinstance(link, Logit))
        if done and root_mean_square(changes) < 0.1:
            break
    return AutoModel(
        pieces,
        link,
        fit.groups,
        fit.weights,
        fit.root,
        fit.determined,
        fit.noise,
        search.scatter,
        fit.log_evidence,
        _optimism(search, fit, len(y)),
    )


def _optimism(search: Search, fit: evidence.Posterior, rows: int) -> float:
    """A piece picked from many looks better than it is by about its price, and a tuned one by less."""
    luck = sum(
        _LUCK * min(determined, 1.0) + (0.0 if offer.price == FREE else offer.price)
        for offer, determined in zip(search.taken, fit.determined[1:], strict=True)
    )
    return float(np.exp(min(luck / rows, 1.0)))
