"""Refitting the graph on resampled rows, to see what recurs and how far effects move."""

from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from ...methods.order_search.design import Design, Rules, correlate, standardise
from ...methods.order_search.mixed import best_order
from ...runtime.parallel import spread
from ...runtime.progress import Progress
from .fitting import GraphFit, fit_straight, mixed_fit, mixed_score
from .problem import Problem
from .settings import CausalSettings, Method

FEWEST = 20
"""Resamples are never cut below this, and with fewer no arrow is `confident`."""
_MOST_ROWS = 20_000
_MOST_CELLS = 400_000
_MOST_MIXED_ROWS = 3000
_SECONDS_EACH = 0.06
_BATCHES = 20


@dataclass(frozen=True, eq=False)
class Resamples:
    slopes: np.ndarray
    """[resample, term, column], for the whole table's standardised columns."""
    arrows: np.ndarray
    """The share of resamples with each arrow [term, column]."""
    links: np.ndarray
    """The same, whichever way an edge points."""
    rows: int


def _seconds(method: Method, design: Design, rows: int, fit: GraphFit) -> float:
    """Roughly what one fit costs. A formula, not a clock, so that every machine gives the same result."""
    count = design.count
    links = int(np.count_nonzero(fit.weights))
    # Work in Python counts threefold: it uses one core, and holds up other visitors.
    if design.mixed:
        return 3 * (3.5e-4 * count * (links + 2) * (0.5 + rows / 3000) + 1e-10 * rows * len(design.gram) ** 2)
    if method == "pc":
        return 3 * 1e-4 * count * (links + 5)
    if method == "ges":
        return 3 * 6e-5 * count**2 * (links + 2)
    pruning = 2e-10 * count * design.term_count**3
    if method == "ica":
        return pruning + 5e-9 * count**2 * (rows + 100 * count)
    return pruning + 6e-9 * count**2 * (rows + 1000)


def resample(problem: Problem, fit: GraphFit, settings: CausalSettings, progress: Progress) -> Resamples:
    """As many of the resamples asked for as stay interactive: the more are asked for, the longer that is."""
    design = problem.design
    most = _MOST_MIXED_ROWS if design.mixed else min(_MOST_ROWS, _MOST_CELLS // design.count)
    rows = min(design.data.shape[1], most)
    affordable = int(settings.resamples * _SECONDS_EACH / _seconds(settings.method, design, rows, fit))
    total = min(settings.resamples, max(FEWEST, affordable))
    seeds = [(settings.seed, index) for index in range(total)]
    size = -(-total // _BATCHES)
    batches = [seeds[start : start + size] for start in range(0, total, size)]
    shared = (settings.method, design, problem.rules, problem.rows.blocks(), rows)
    fits = spread(_refit, batches, *shared, progress=progress, message="Refitting on resampled rows")
    slopes, undirected = (np.array(each) for each in zip(*chain.from_iterable(fits), strict=True))
    arrows = slopes != 0
    links = arrows.copy()
    links[:, : design.count] |= arrows[:, : design.count].swapaxes(1, 2)
    arrows[:, : design.count] &= ~undirected
    return Resamples(slopes, arrows.mean(axis=0), links.mean(axis=0), rows)


def _refit(
    seeds: list[tuple[int, int]],
    method: Method,
    design: Design,
    rules: Rules,
    blocks: np.ndarray | None,
    rows: int,
) -> list[tuple[np.ndarray, np.ndarray]]:
    refit = _refit_mixed if design.mixed else _refit_straight
    fits = [refit(method, design, rules, blocks, rows, np.random.default_rng(seed)) for seed in seeds]
    return [(fit.slopes.astype(np.float32), fit.undirected) for fit in fits]


def _draw(design: Design, blocks: np.ndarray | None, rows: int, rng: np.random.Generator) -> Design:
    """Rows drawn with replacement, in whole blocks if there are any. The Gram matrix is a covariance."""
    all_rows = design.data.shape[1]
    if blocks is None:
        picked = rng.integers(all_rows, size=rows)
    else:
        count = blocks.max() + 1
        copies = np.bincount(rng.integers(count, size=-(-count * rows // all_rows)), minlength=count)
        picked = np.repeat(np.arange(all_rows), copies[blocks])
    drawn = design.take(picked)
    drawn.data[:] -= drawn.data.mean(axis=1, keepdims=True)
    # Fewer rows vary more than the table would, by a known factor: shrink the covariance's deviation.
    share = np.sqrt(rows / all_rows)
    return replace(drawn, gram=share * drawn.data @ drawn.data.T / len(picked) + (1 - share) * design.gram)


def _refit_mixed(
    method: Method,
    design: Design,
    rules: Rules,
    blocks: np.ndarray | None,
    rows: int,
    rng: np.random.Generator,
) -> GraphFit:
    """From a random order, lest a resample merely stay where the whole table's search ended."""
    drawn = _draw(design, blocks, rows, rng)
    score = mixed_score(drawn, rules)
    return mixed_fit(drawn, score, best_order(score, rules.before, 1, rng)[0])


def _refit_straight(
    method: Method,
    design: Design,
    rules: Rules,
    blocks: np.ndarray | None,
    rows: int,
    rng: np.random.Generator,
) -> GraphFit:
    """Columns are shuffled too, so that a tie which their order breaks does not pass for a finding."""
    count = design.count
    shuffle = rng.permutation(count)
    terms = np.add.outer(count * np.arange(design.delays + 1), shuffle).ravel()
    drawn = _draw(design, blocks, rows, rng)
    data = drawn.data[terms]
    standardise(data)
    scale = np.sqrt(np.maximum(np.diag(drawn.gram), 1e-12))[terms]
    gram = drawn.gram[np.ix_(terms, terms)] / np.outer(scale, scale)
    np.fill_diagonal(gram, 1)
    fit = fit_straight(method, replace(drawn, data=data, gram=gram), correlate(data), rules.shuffled(shuffle))
    back = np.argsort(shuffle)
    slopes = fit.slopes * scale[:count] / scale[:, None]
    return GraphFit(
        shuffle[fit.order], slopes[np.ix_(np.argsort(terms), back)], fit.undirected[np.ix_(back, back)]
    )
