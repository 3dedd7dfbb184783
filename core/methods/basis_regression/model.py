"""The components with their weights: prediction = link(constant + the sum of the components)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import add

import numpy as np

from ...runtime.progress import Progress, part, row_blocks, silent
from ...stats import ridge
from ...stats.arrays import root_mean_square, some_rows
from .candidates import ALWAYS_KEPT, CandidatePool
from .components import Component, Input, main_effects
from .design import design
from .likelihood import IdentityLink, Link, Log, Logit, NoiseScale, damped, row_weights, working_residuals
from .search import Search

_SEARCH_ROWS = 12_000
_SEARCH_CELLS = 400_000  # Rows times inputs. Each cell is expanded into some fifty columns.
_BLOCK_ROWS = 16_384  # Enough that the work on the levels, which each block repeats, is the lesser part.
MOST_LEVELS = 400
"""Over all categories with many levels."""
_SMALL = 0.1  # The quantile of the values above zero that counts as a small one.
_LOGS_MUST_GAIN = 2.0  # In log probability, on held-out rows.
_TUNING_OPTIMISM = 1.5
"""What tuning one variance adds to the log probability of rows that are only nominally held out."""


@dataclass(frozen=True, eq=False)
class AutoModel:
    components: tuple[Component, ...]
    link: Link
    groups: np.ndarray
    """For each weight: 0 for the constant, or 1 + the position of its component."""
    weights: np.ndarray
    root: np.ndarray
    """The weights have the covariance root @ root.T."""
    determined: np.ndarray
    """For each group: how many of its weights the data determines."""
    noise: float
    noise_scale: NoiseScale
    precisions: np.ndarray
    """Of each fitted row, in the last solution. A leverage from any others could pass 1, and explode."""
    log_evidence: float
    optimism: float
    """How much larger new rows' errors are than left-out rows', which helped to choose the components."""

    def noise_at(self, sums: np.ndarray) -> np.ndarray:
        """The variance of a row's miss, on the scale of the sums."""
        return self.noise / row_weights(self.link, sums, self.noise_scale(sums))

    def span(self, component: Component) -> np.ndarray:
        return self.groups == 1 + self.components.index(component)

    def part(self, component: Component, values: np.ndarray) -> np.ndarray:
        """What one component adds to each sum."""
        return component(values) @ self.weights[self.span(component)]

    def sums(self, values: np.ndarray) -> np.ndarray:
        return np.concatenate(
            [design(self.components, values[:, rows]) @ self.weights for rows in _blocks(values)]
        )

    def sums_and_variances(self, values: np.ndarray, progress: Progress = silent) -> np.ndarray:
        """Each row's sum, and the variance that doubt about the weights gives it."""
        results = np.empty((2, values.shape[1]))
        for rows in row_blocks(values.shape[1], progress, "Checking each row", _BLOCK_ROWS):
            x = design(self.components, values[:, rows])
            results[:, rows] = x @ self.weights, x.variances(self.root)
        return results


def _blocks(values: np.ndarray) -> Iterator[slice]:
    return row_blocks(max(values.shape[1], 1))


def train(
    terms: Sequence[Input],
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
    effects = [
        each for k, term in enumerate(terms) for each in main_effects(k, term, sample, y[rows], most_levels)
    ]
    pool = CandidatePool(effects, sample)
    links = _links(y, is_chance)
    searches = [Search(pool, y[rows], link) for link in links]
    for done, search in enumerate(searches):
        search.shape_inputs(part(progress, 0.3 * done / len(links), 0.3 * (done + 1) / len(links)))
    search = searches[-1] if len(links) == 1 or _logs_help(*searches) else searches[0]
    search.add_pairs(rounds_of_pairs, part(progress, 0.3, 0.8))
    return _finish(search, values, y, part(progress, 0.8, 1.0))


def levels_allowed(terms: Sequence[Input]) -> int:
    """The most levels of one category that get an offset of their own."""
    sizes = np.array([term.size + 1 for term in terms])
    return next(
        most for most in range(MOST_LEVELS, 0, -1) if np.minimum(sizes, most).sum() <= 1.5 * MOST_LEVELS
    )


def rows_to_search(terms: Sequence[Input]) -> int:
    """The shapes are chosen on so many rows at most. Their weights are found from all."""
    return min(_SEARCH_ROWS, _SEARCH_CELLS // len(terms))


def _search_rows(terms: Sequence[Input], values: np.ndarray, y: np.ndarray) -> np.ndarray:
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
    floor = (
        np.log(min(np.quantile(y[y > 0], _SMALL), plain.centre) / plain.centre) if y.min() == 0 else -np.inf
    )
    return [plain, Log(plain.centre, float(np.log(1.5 * y.max() / plain.centre)), float(floor))]


def _logs_help(plain: Search, logged: Search) -> bool:
    """Whether the log link predicts held-out rows clearly better, in the target's own units."""
    squares, variances = [], []
    for search in (plain, logged):
        sums = search.held_out()
        squares.append(np.square(search.y - search.link.mean(sums)))
        variances.append(np.square(search.link.slope(sums)) * search.fit.noise / search.weights)
    return bool(0.5 * np.sum((squares[0] - squares[1]) / np.mean(variances, axis=0)) > _LOGS_MUST_GAIN)


def _finish(search: Search, values: np.ndarray, y: np.ndarray, progress: Progress) -> AutoModel:
    """The weights of the chosen components, from all rows. Far rows count in full, as in an average."""
    components = tuple(candidate.component for candidate in search.taken)
    link = search.link
    fit = search.fit
    whole = len(y) == len(search.y)
    sums = np.full(len(y), np.nan)
    changes = np.zeros(len(y))

    def weighted(rows: slice) -> ridge.Moments:
        x = search.x if whole else design(components, values[:, rows])
        proposed = x @ fit.weights
        before = np.where(np.isnan(sums[rows]), proposed, sums[rows])
        changes[rows] = damped(link, proposed - before)
        now = sums[rows] = before + changes[rows]
        root = np.sqrt(row_weights(link, now, search.noise_scale(now)))
        return x.scaled(root).moments((now + working_residuals(link, y[rows], now)) * root)

    for done in range(1 if isinstance(link, IdentityLink) else 8):
        blocks = row_blocks(len(y), progress, "Finding the weights", len(y) if whole else _BLOCK_ROWS)
        moments = reduce(add, map(weighted, blocks))
        noise = max(fit.noise, moments.least_noise)
        fit = ridge.posterior(moments, fit.groups, fit.variances, noise)
        fit = ridge.tuned(fit, 8, known_noise=isinstance(link, Logit))
        if done and root_mean_square(changes) < 0.1:
            break
    return AutoModel(
        components,
        link,
        fit.groups,
        fit.weights,
        fit.root,
        fit.determined,
        fit.noise,
        search.noise_scale,
        row_weights(link, sums, search.noise_scale(sums)) / fit.noise,
        fit.log_evidence,
        _optimism(search, fit, len(y)),
    )


def _optimism(search: Search, fit: ridge.Posterior, rows: int) -> float:
    """A component picked from many looks better than it is by about its penalty, and a tuned one by less."""
    bias = sum(
        _TUNING_OPTIMISM * min(determined, 1.0)
        + (0.0 if candidate.penalty == ALWAYS_KEPT else candidate.penalty)
        for candidate, determined in zip(search.taken, fit.determined[1:], strict=True)
    )
    return float(np.exp(min(bias / rows, 1.0)))
