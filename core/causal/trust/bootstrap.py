"""Refitting the graph on resampled rows, to see what recurs and how far effects move."""

from dataclasses import dataclass
from itertools import chain

import numpy as np

from ...parallel import spread
from ...progress import Progress
from ..columns import Columns
from ..knowledge import Rules
from ..methods.fitting import Fit, correlate, fit_graph, standardise
from ..settings import CausalSettings, Method

FEWEST = 20
"""Resamples are never cut below this, and with fewer no arrow is `confident`."""
_MOST_ROWS = 20_000
_MOST_CELLS = 400_000
_SECONDS_EACH = 0.06
_BATCHES = 20


@dataclass(frozen=True, eq=False)
class Resamples:
    weights: np.ndarray
    """[resample, cause, effect], for the whole table's standardised columns."""
    arrows: np.ndarray
    """The share of resamples with each arrow."""
    links: np.ndarray
    """The share with an edge of any direction between each pair."""
    rows: int


def _seconds(method: Method, count: int, rows: int, links: int) -> float:
    """Roughly what one fit costs. A formula, not a clock, so that every machine gives the same result."""
    # PC and GES count threefold: they run in Python, so they use one core and hold up other visitors.
    if method == "pc":
        return 3 * 1e-4 * count * (links + 5)
    if method == "ges":
        return 3 * 6e-5 * count**2 * (links + 2)
    pruning = 2e-10 * count**4
    if method == "ica":
        return pruning + 5e-9 * count**2 * (rows + 100 * count)
    return pruning + 6e-9 * count**2 * (rows + 1000)


def resample(
    table: Columns, fit: Fit, rules: Rules, settings: CausalSettings, progress: Progress
) -> Resamples:
    """As many of the resamples asked for as stay interactive: the more are asked for, the longer that is."""
    data = table.data
    correlation = table.correlation
    count = len(data)
    links = int(np.count_nonzero(fit.weights))
    rows = min(data.shape[1], _MOST_ROWS, _MOST_CELLS // count)
    affordable = int(settings.resamples * _SECONDS_EACH / _seconds(settings.method, count, rows, links))
    total = min(settings.resamples, max(FEWEST, affordable))
    seeds = [(settings.seed, index) for index in range(total)]
    size = -(-total // _BATCHES)
    batches = [seeds[start : start + size] for start in range(0, total, size)]
    shared = (settings.method, data, correlation, rules, rows)
    fits = spread(_refit, batches, *shared, progress=progress, message="Refitting on resampled rows")
    weights, arrows = (np.array(each) for each in zip(*chain.from_iterable(fits), strict=True))
    linked = weights != 0
    return Resamples(weights, arrows.mean(axis=0), (linked | linked.swapaxes(1, 2)).mean(axis=0), rows)


def _refit(
    seeds: list[tuple[int, int]],
    method: Method,
    data: np.ndarray,
    correlation: np.ndarray,
    rules: Rules,
    rows: int,
) -> list[tuple[np.ndarray, np.ndarray]]:
    count, all_rows = data.shape
    fits = []
    for seed in seeds:
        rng = np.random.default_rng(seed)
        # Columns are shuffled too, so that a tie which their order breaks does not pass for a finding.
        shuffle = rng.permutation(count)
        square = np.ix_(shuffle, shuffle)
        back = np.ix_(*[np.argsort(shuffle)] * 2)
        drawn = np.take(data, rng.integers(all_rows, size=rows), axis=1)[shuffle]
        _, deviations = standardise(drawn)
        own = correlate(drawn)
        # Fewer rows vary more than the table would, by a known factor: shrink the covariance's deviation.
        share = np.sqrt(rows / all_rows)
        covariance = share * own * np.outer(deviations, deviations) + (1 - share) * correlation[square]
        scale = np.sqrt(np.maximum(np.diag(covariance), 1e-12))
        blended = covariance / np.outer(scale, scale)
        np.fill_diagonal(blended, 1)
        shuffled = Rules(rules.before[square], rules.allowed[square], rules.required[square])
        fit = fit_graph(method, drawn, own, shuffled, whole=(blended, all_rows))
        fits.append(((fit.weights * scale / scale[:, None])[back].astype(np.float32), fit.arrows[back]))
    return fits
