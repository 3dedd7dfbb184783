"""Plain rules for where an outcome is unusually high or low: found on half the rows, tested on the rest."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ...stats.intervals import FALSE_ALARMS, clustered_mean
from ...tables.bands import round_edges
from ..fit.auto import AutoFit
from ..fit.predictions import is_logged, unlogged
from ..fit.terms import Curve, Term
from .design import FOLDS, RowClasses

_MOST = {1: 3, -1: 2}  # High segments, and low ones.
_DEPTH = 3
_BEAM = 8
_FEWEST_ROWS = 10
_SMALLEST_SHARE = 0.03
_LARGEST_SHARE = 0.6
_COMMONEST = 0.75
_SIZE_WEIGHT = 0.4  # A rule's quality is its gap from the average times its size to this power.
_WORTH_A_CONDITION = 1.12
_MOST_LEVELS = 20


@dataclass(frozen=True)
class Condition:
    """The input at `position` is at least `low` and under `high`. A level is a stretch of one code."""

    position: int
    low: float = -np.inf
    high: float = np.inf

    def holds(self, values: np.ndarray) -> np.ndarray:
        return (values[self.position] >= self.low) & (values[self.position] < self.high)


@dataclass(frozen=True)
class Segment:
    conditions: tuple[Condition, ...]
    rows: int
    average: float
    """Over all rows that meet the conditions."""
    held_out_average: float
    """Over those that played no part in finding them."""


def _meets(conditions: Sequence[Condition], values: np.ndarray) -> np.ndarray:
    return np.all([each.holds(values) for each in conditions], axis=0)


def _conditions(position: int, term: Term, x: np.ndarray) -> Iterator[Condition]:
    distinct, counts = np.unique(x[~np.isnan(x)], return_counts=True)
    if isinstance(term, Curve) or term.ordered:
        edges = np.array(round_edges(unlogged(term.variable, x), 10))
        edges = np.log(edges) if is_logged(term.variable) else edges
        for edge in distinct[1:] if len(distinct) <= 10 else edges:
            yield Condition(position, high=edge)
            yield Condition(position, low=edge)
    else:
        for code in distinct[np.argsort(-counts, kind="stable")[:_MOST_LEVELS]]:
            yield Condition(position, code, code + 1)


def find_segments(
    fit: AutoFit, positions: Sequence[int], rows: np.ndarray, design: RowClasses
) -> list[Segment]:
    """Rules on the inputs at `positions`: the high ones first, each covering mostly rows of its own.

    They are found and tested on the `rows` of the design, and then counted on all.
    """
    values, y = fit.values[:, rows], fit.observed[rows]
    conditions = [each for k in positions for each in _conditions(k, fit.terms[k], values[k])]
    finding = design.folds < FOLDS // 2
    if min(finding.sum(), (~finding).sum()) < 2 * _FEWEST_ROWS:
        return []
    # A condition that most rows meet would add words, and little else.
    conditions = [each for each in conditions if each.holds(values).mean() <= _COMMONEST]
    if not conditions:
        return []
    holds = np.array([each.holds(values[:, finding]) for each in conditions])
    gaps = y[finding] - y[finding].mean()
    own = unlogged(fit.target.variable, fit.observed)
    segments: list[Segment] = []
    for sign, most in _MOST.items():
        covered = np.zeros(len(gaps), bool)
        for _ in range(most):
            if not (rule := _best_rule(conditions, holds, sign * gaps, covered)):
                break
            inside = _meets(rule, values)
            covered |= inside[finding]
            if any(_only_widens(rule, each.conditions) for each in segments):
                continue
            if _confirmed(inside[~finding], sign * y[~finding], [each[~finding] for each in design.units]):
                everyone = own[_meets(rule, fit.values)]
                held_out = own[rows[inside & ~finding]]
                segments.append(Segment(rule, len(everyone), float(everyone.mean()), float(held_out.mean())))
    return segments


def _only_widens(rule: Sequence[Condition], earlier: Sequence[Condition]) -> bool:
    """As “1,800 or more” does to “2,000 or more”: it says the same again."""
    known = {each.position: each for each in earlier}
    return known.keys() == {each.position for each in rule} and all(
        each.low <= known[each.position].low and known[each.position].high <= each.high for each in rule
    )


def _best_rule(
    conditions: Sequence[Condition], holds: np.ndarray, gaps: np.ndarray, covered: np.ndarray
) -> tuple[Condition, ...]:
    """A beam search. Only rows that no earlier rule covers count, and they must be most of a rule's own."""
    fewest = max(_FEWEST_ROWS, _SMALLEST_SHARE * len(gaps))
    numbers = holds.astype(np.float32)
    beam: list[tuple[float, tuple[int, ...]]] = [(0.0, ())]
    best = beam[0]
    for _ in range(_DEPTH):
        longer = {}
        for quality, rule in beam:
            inside = holds[list(rule)].all(axis=0)
            fresh = inside & ~covered
            rows, new_rows, totals = (numbers @ np.array([inside, fresh, fresh * gaps], np.float32).T).T
            qualities = totals / np.maximum(new_rows, 1) ** (1 - _SIZE_WEIGHT)
            fitting = (new_rows >= np.maximum(fewest, rows / 2)) & (rows <= _LARGEST_SHARE * len(gaps))
            for k in np.flatnonzero(fitting & (qualities > _WORTH_A_CONDITION * quality)):
                longer[tuple(sorted((*rule, int(k))))] = float(qualities[k])
        beam = sorted(((quality, rule) for rule, quality in longer.items()), reverse=True)[:_BEAM]
        if beam and beam[0][0] > _WORTH_A_CONDITION * best[0]:
            best = beam[0]
    return _merged([conditions[k] for k in best[1]])


def _merged(conditions: Sequence[Condition]) -> tuple[Condition, ...]:
    """One condition for each input."""
    merged: dict[int, Condition] = {}
    for each in conditions:
        known = merged.get(each.position, each)
        merged[each.position] = Condition(each.position, max(known.low, each.low), min(known.high, each.high))
    return tuple(merged.values())


def _confirmed(inside: np.ndarray, y: np.ndarray, units: Sequence[np.ndarray]) -> bool:
    """Whether y is clearly higher inside the rule than outside it."""
    if min(inside.sum(), (~inside).sum()) < _FEWEST_ROWS / 2:
        return False
    covariance = clustered_mean((inside - inside.mean()) * (y - y.mean()), units)
    return covariance.p_value <= 2 * FALSE_ALARMS / sum(_MOST.values())
