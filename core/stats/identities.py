"""Whether one column is the sum, the mean or the product of others, to the rounding they were written with.

`values` has a column for each quantity, with NaN for a blank. The searches return positions among them.
"""

from collections.abc import Iterator
from itertools import combinations
from typing import Literal, NamedTuple

import numpy as np
import scipy

from .arrays import ratio, some_rows

Operation = Literal["sum", "product"]

MOST_COLUMNS = 40
"""Pairs and formulas are sought among so many."""
NEARLY_ALL = 0.95
"""An identity holds in this share of the rows, so that a few corrections by hand do not hide it."""
_MOST_DECIMALS = 8
_FEWEST_ROWS, _SEARCHED_ROWS = 12, 300
_ROWS_A_TERM = 4
# What a formula leaves unexplained is rounding, and at most this share of the result's standard deviation.
_LEFT_OVER = 0.02
_PROBE_ROWS = 7
_LONGEST_RUN = 120
_MOST_SCATTERED = 60
# Rounding excuses a difference only if it is small beside the total's own changes.
_ROUNDING_SHARE = 0.05
_FEWEST_DRAWS, _MOST_AMOUNTS = 30, 60
# What a rough product may leave, in logs, of the variance of its steadier factor.
_ROUGHLY = 0.03
# How many times more, or less, than a random draw a part may stray from its share of the whole.
_NEAR_CHANCE = 2.0
_RATIO_FORMS = [(0, 1), (0, 100), (0, 1000), (0, 100_000), (1, -1), (100, -100), (-1, 1), (-100, 100)]
_FEWEST_RATIOS, _FEWEST_STEPS = 6, 11
_ROUGH = 0.05
# The autocorrelation of the steps is -0.5 for a trend with noise, and 0 or more for a running total.
_ALTERNATING = -0.35


def rounding_step(values: np.ndarray) -> float:
    """1 for whole numbers, 0.01 for cents, and 0 for numbers that were not rounded."""
    known = values[np.isfinite(values)][:1000]
    for decimals in range(_MOST_DECIMALS + 1):
        if np.allclose(known, known.round(decimals), rtol=1e-12, atol=0):
            return 10.0**-decimals
    return 0.0


def rounding_error(values: np.ndarray) -> float:
    """How far these values may be from the true ones. Unrounded ones may have been single precision."""
    return rounding_step(values) / 2 or 1e-7 * float(np.abs(values[np.isfinite(values)]).max())


def _holds(claimed: np.ndarray, expected: np.ndarray, allowed: np.ndarray, fewest: int = 1) -> np.ndarray:
    """For each column: is it as expected in nearly all rows? Rows of zeros prove nothing."""
    misses = np.abs(claimed - expected)
    telling = np.isfinite(misses) & ((claimed != 0) | (expected != 0))
    count = telling.sum(axis=0)
    return ((telling & (misses <= allowed)).sum(axis=0) >= NEARLY_ALL * count) & (count >= fewest)


def pair_identities(values: np.ndarray) -> Iterator[tuple[int, int, int, Operation]]:
    """Each whole that is the sum or the product of two parts. One part of a product may be a percentage."""
    slack = np.array([rounding_error(column) for column in values.T])
    spread, size = np.nanstd(values, axis=0, ddof=1), np.nanmean(np.abs(values), axis=0)
    for i, j in combinations(range(values.shape[1]), 2):
        first, second = values[:, [i]], values[:, [j]]
        # A zero is taken as exact, or a column of mostly zeros times a large one would give anything.
        error = (np.abs(first) * slack[j] + np.abs(second) * slack[i]) * (first * second != 0)
        effect = min(spread[i] * size[j], spread[j] * size[i])
        # Each has its result, the error that rounding the parts leaves in it, and the lesser part's effect.
        trials: list[tuple[Operation, np.ndarray, np.ndarray, float]] = [
            ("sum", first + second, slack[i] + slack[j], min(spread[i], spread[j])),
            ("product", first * second, error, effect),
            ("product", first * second / 100, error / 100, effect / 100),
        ]
        for operation, result, error, effect in trials:
            # Rounding excuses a miss only while it is small beside what either part contributes.
            allowed = np.minimum(1.001 * (slack + error), 0.2 * effect)
            for whole in np.flatnonzero(_holds(values, result, allowed, _FEWEST_ROWS)).tolist():
                if whole not in (i, j):
                    yield whole, i, j, operation


def ratio_form(target: np.ndarray, above: np.ndarray, below: np.ndarray) -> tuple[float, float]:
    """The a and b for which a + b * above / below comes nearest to the target: a percentage, a margin."""
    some = some_rows(len(target), _SEARCHED_ROWS)
    quotient = ratio(above[some], below[some])
    misses = [np.abs(target[some] - a - b * quotient) for a, b in _RATIO_FORMS]
    return _RATIO_FORMS[int(np.argmin(np.nansum(misses, axis=1)))]


def ratios(target: np.ndarray, values: np.ndarray) -> Iterator[tuple[int, int]]:
    """Each pair of columns, above and below, whose ratio gives the target in one of those forms."""
    known = target[np.isfinite(target)]
    if len(known) < _FEWEST_RATIOS or (own := rounding_error(known)) > min(
        known.std(), np.quantile(np.abs(known), 0.75)
    ):
        return
    slack = np.array([rounding_error(column) for column in values.T])
    for below, divisor in enumerate(values.T):
        quotients = ratio(values, divisor[:, None])
        error = ratio(slack + np.abs(quotients) * slack[below], divisor[:, None], 0.0)
        holding = np.zeros(len(slack), bool)
        for a, b in _RATIO_FORMS:
            allowed = 1.001 * own + np.minimum(abs(b) * error, _ROUNDING_SHARE * known.std())
            holding |= _holds(target[:, None], a + b * quotients, allowed, _FEWEST_RATIOS)
        yield from ((above, below) for above in np.flatnonzero(holding).tolist() if above != below)


def is_counter(steps: np.ndarray) -> bool:
    """Whether these rises from period to period are those of a running total.

    It never falls, and its rises are a series in their own right. Those of a noisy trend would alternate, as
    an error that raises one step lowers the next, and those of a formula would be smooth.
    """
    steps = steps[~np.isnan(steps)]
    if len(steps) < _FEWEST_STEPS or steps.min() < 0 or np.mean(steps > 0) < 0.5:
        return False
    jumps = np.diff(steps)
    return bool(jumps.std() > _ROUGH * steps.mean() and 1 - jumps.var() / (2 * steps.var()) > _ALTERNATING)


class _Term(NamedTuple):
    column: int
    values: np.ndarray
    slack: np.ndarray
    """How far rounding may have moved each value."""


def formula_of(target: np.ndarray, values: np.ndarray) -> list[int]:
    """The fewest columns that give `target` exactly, as a weighted sum or a product of powers, or none."""
    filled = np.flatnonzero(np.isfinite(values).mean(axis=0) >= 0.9)[:MOST_COLUMNS]
    rows = np.column_stack([target, values[:, filled]])
    rows = rows[np.isfinite(rows).all(axis=1)]
    if not len(rows := rows[some_rows(len(rows), _SEARCHED_ROWS)]) or not np.ptp(rows[:, 0]):
        return []
    result, *terms = (
        _Term(position, column, np.full(len(rows), rounding_error(column)))
        for position, column in zip([-1, *filled.tolist()], rows.T, strict=True)
        if np.ptp(column)
    )
    found = _fewest(result, terms)
    if not found and result.values.min() > 0:
        found = _fewest(_logs(result)[0], [log for term in terms for log in _logs(term)])
    return list(dict.fromkeys(term.column for term in found))


def _logs(term: _Term) -> list[_Term]:
    """The log of a factor and, for a rate such as a discount or a margin, of what it leaves."""
    whole = 1 if term.values.max() < 1 else 100
    factors = [values for values in (term.values, whole - term.values) if values.min() > 0]
    return [_Term(term.column, np.log(values), term.slack / values) for values in factors]


def _fewest(target: _Term, terms: list[_Term]) -> list[_Term]:
    if len(target.values) < _ROWS_A_TERM * (len(terms) + 1) or not _is_exact(target, terms):
        return []
    for term in reversed(terms):
        if _is_exact(target, fewer := [other for other in terms if other is not term]):
            terms = fewer
    return terms


def _is_exact(target: _Term, terms: list[_Term]) -> bool:
    if not terms:
        return False
    values = np.column_stack([term.values for term in terms])
    # A term can be constant to a float: one less a rate of 1e-20, or the log of 1e15 and a little.
    spread = np.where(np.ptp(values, axis=0) > 0, values.std(axis=0), np.inf)
    design, centred = (values - values.mean(axis=0)) / spread, target.values - target.values.mean()
    weights = np.linalg.lstsq(design, centred, rcond=1e-9)[0]
    misses = centred - design @ weights
    slack = target.slack + np.column_stack([term.slack for term in terms]) @ np.abs(weights / spread)
    return bool(misses.std() < min(np.sqrt(np.mean(slack**2)), _LEFT_OVER * centred.std()))


def totals(values: np.ndarray, *, average: bool = False) -> dict[int, np.ndarray]:
    """Each column that is the sum of two or more others, or the mean of those beside it, with its parts.

    A blank part counts as zero in a sum, and is skipped in a mean.
    """
    slack = _ROUNDING_SHARE * np.ma.masked_invalid(values).std(axis=0).filled(0)
    found: dict[int, np.ndarray] = {}
    for search in (_runs,) if average else (_runs, _scattered):
        # Once the quarters are set aside, the months stand together beside their year.
        while len(pool := np.setdiff1d(np.arange(values.shape[1]), list(found))) > 2:
            before = len(found)
            for total, parts in search(values[:, pool], slack[pool], average):
                total, parts = int(pool[total]), pool[parts]
                fresh = total not in found and found.keys().isdisjoint(parts)
                if fresh and _agrees(values[:, total], values[:, parts], slack[total], average):
                    found[total] = parts
            if len(found) == before:
                break
    return dict(sorted(found.items()))


def _runs(values: np.ndarray, slack: np.ndarray, average: bool) -> Iterator[tuple[int, np.ndarray]]:
    """Columns that, in a few rows, match a run of columns just before or after them. Shortest first."""
    fullest = np.argsort(-(np.nan_to_num(values) != 0).sum(axis=1), kind="stable")[: max(len(values) // 4, 3)]
    probe = values[fullest[some_rows(len(fullest), _PROBE_ROWS)]]
    width = probe.shape[1]
    sums = np.pad(np.nancumsum(probe, axis=1), ((0, 0), (1, 0)))
    counts = np.pad(np.cumsum(~np.isnan(probe), axis=1), ((0, 0), (1, 0)))

    column = np.arange(width)
    spans = []
    for length in range(2, min(width, _LONGEST_RUN + 1)):
        spans += [(column - length, column), (column + 1, column + 1 + length)]
    spans += [(np.zeros_like(column), column), (column + 1, np.full_like(column, width))]
    for starts, ends in spans:
        totals = np.flatnonzero((starts >= 0) & (ends <= width) & (ends - starts >= 2) & (slack > 0))
        expected = sums[:, ends[totals]] - sums[:, starts[totals]]
        if average:
            expected /= np.maximum(counts[:, ends[totals]] - counts[:, starts[totals]], 1)
        claimed = probe[:, totals]
        close = (np.abs(claimed - expected) <= slack[totals]) & (claimed != 0)
        for total in totals[close.sum(axis=0) >= len(probe) - 1]:
            yield total, np.arange(starts[total], ends[total])


def _scattered(values: np.ndarray, slack: np.ndarray, average: bool) -> Iterator[tuple[int, np.ndarray]]:
    """Columns whose regression on all the others, with no negative weight, has weights of only 0 and 1."""
    rows, width = values.shape
    if width > _MOST_SCATTERED:  # In a wide table, a subtotal stands near its parts.
        for first in range(0, width - MOST_COLUMNS // 2, MOST_COLUMNS // 2):
            near = slice(first, first + MOST_COLUMNS)
            for column, parts in _scattered(values[:, near], slack[near], average):
                yield first + column, first + parts
        return
    if rows < width + 3:
        return
    filled = np.nan_to_num(values)
    sizes = np.linalg.norm(filled, axis=0).clip(min=1e-300)
    scaled = filled / sizes
    # The inverse's diagonal gives every column's unexplained part at once, and few have none.
    precision = np.linalg.inv(scaled.T @ scaled + 1e-12 * np.eye(width))
    unexplained = sizes / np.sqrt(np.abs(np.diag(precision)) * rows)
    for total in np.flatnonzero(unexplained < slack):
        others = np.delete(np.arange(width), total)
        weights = (
            scipy.optimize.nnls(scaled[:, others], filled[:, total], maxiter=100 * width)[0] / sizes[others]
        )
        yield int(total), others[np.abs(weights - 1) < 0.2]


def _agrees(total: np.ndarray, parts: np.ndarray, slack: float, average: bool) -> bool:
    """Whether the claim holds row by row, as nearly as rounding allows."""
    stated = ~np.isnan(total)
    total = total[stated]
    parts = parts[stated]
    filled = np.nan_to_num(parts)
    used = (filled != 0).any(axis=0)
    copies = (filled == total[:, None]).all(axis=0)
    if used.sum() < 2 or copies.any() or np.count_nonzero(total) < 3:
        return False
    expected = filled.sum(axis=1)
    rounding = rounding_step(parts) / 2
    if average:
        expected /= np.maximum((~np.isnan(parts)).sum(axis=1), 1)
    else:
        rounding *= used.sum()
    allowed = min(rounding + rounding_step(total) / 2, slack) + 1e-6 * np.abs(total)
    # A column that nearly repeats one part would otherwise take any small column for a second.
    needed = np.abs(total[:, None] - filled).max(axis=0).min() > 2 * allowed.max()
    return bool(needed and _holds(total, expected, allowed))


def rough_products(values: np.ndarray) -> np.ndarray:
    """Rows of (product, factor, factor), where that holds but for a little noise and a constant factor."""
    positive = (values > 0) & np.isfinite(values)
    amounts = np.flatnonzero(positive.sum(axis=0) >= NEARLY_ALL * len(values))[:_MOST_AMOUNTS]
    logs = np.log(values[positive[:, amounts].all(axis=1)][:, amounts])
    if len(amounts) < 3 or len(logs) < _FEWEST_DRAWS:
        return np.empty((0, 3), int)
    covariance = np.cov(logs.T)
    own = np.diag(covariance)
    of_pair = own[:, None] + own + 2 * covariance
    # [product, factor, factor]: the variance of log c - log a - log b.
    left = own[:, None, None] + of_pair - 2 * (covariance[:, :, None] + covariance[:, None])
    steadier = np.minimum.outer(own, own)
    return amounts[np.argwhere(np.triu(left < _ROUGHLY * steadier, 1) & (steadier > 1e-12))]


def binomial_share(part: np.ndarray, whole: np.ndarray) -> float | None:
    """The part's share, if it counts some of the same things as the whole: the dead among the injured."""
    known = (whole > 0) & np.isfinite(whole) & np.isfinite(part)
    part, whole = part[known], whole[known]
    counts = not (part % 1).any() and not (whole % 1).any() and ((part >= 0) & (part <= whole)).all()
    if not counts or len(part) < _FEWEST_DRAWS:
        return None
    share = float(part.sum() / whole.sum())
    # A random draw from the whole strays from its share by just so much. An effect has no reason to.
    chance = whole * share * (1 - share)
    if not 0 < chance.mean() < np.var(share * whole):
        return None
    return share if 1 / _NEAR_CHANCE < np.mean((part - share * whole) ** 2 / chance) < _NEAR_CHANCE else None
