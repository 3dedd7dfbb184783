"""One fit of one method to a design."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...methods.ges import ges
from ...methods.lingam.direct import direct_order
from ...methods.lingam.ica import ica_order
from ...methods.lingam.pruning import precedes, prune
from ...methods.meek import Watcher, propagate
from ...methods.order_search.design import Design, Rules, correlate, standardise
from ...methods.order_search.linear import search_order
from ...methods.order_search.mixed import best_order, choices, reversal_cost
from ...methods.order_search.mixed_score import MixedScore
from ...methods.pc import pc
from ...runtime.progress import Progress, part, silent
from ...stats.arrays import some_rows
from ...stats.graphs import reachable
from .settings import Method

_SCORED_ROWS = 3000
_CLEAR_CURVE = 20.0
_CLEAR_CURVE_PER_ROW = 0.02
"""What a curve must add to the log-likelihood, in all and for each row, to leave straight lines behind."""


@dataclass(frozen=True, eq=False)
class Equation:
    """The regression of a column, in the form that suits it, on its causes."""

    outputs: np.ndarray
    features: np.ndarray


@dataclass(frozen=True, eq=False)
class GraphFit:
    order: np.ndarray
    slopes: np.ndarray
    """[term, column]. That of a curve is the slope of the straight line nearest to it."""
    undirected: np.ndarray
    """Symmetric. Such an edge has a weight in the direction of `order`, as in one graph of its class."""
    converged: bool = True
    equations: tuple[Equation, ...] = ()
    """Under the mixed score."""
    margins: np.ndarray | None = None
    """Under the mixed score: how much worse the graph is with each arrow turned round."""

    @property
    def weights(self) -> np.ndarray:
        """[cause, effect], within one period."""
        return self.slopes[: len(self.order)]

    @property
    def arrows(self) -> np.ndarray:
        return (self.weights != 0) & ~self.undirected

    def equation(self, column: int) -> Equation:
        if self.equations:
            return self.equations[column]
        return Equation(np.array([column]), np.flatnonzero(self.slopes[:, column]))

    def without(self, design: Design, dropped: Mapping[int, Sequence[int]]) -> "GraphFit":
        """Refitted with these terms taken out of these columns' equations."""
        slopes, equations = self.slopes.copy(), [self.equation(column) for column in range(design.count)]
        for column, terms in dropped.items():
            features = equations[column].features
            equations[column] = replace(
                equations[column], features=features[~np.isin(design.terms[features], terms)]
            )
            slopes[:, column] = slopes_of(design, column, equations[column].features)
        return replace(self, slopes=slopes, equations=tuple(equations) if design.mixed else ())


def fit_graph(
    method: Method,
    design: Design,
    rules: Rules,
    progress: Progress = silent,
    preferred: np.ndarray | None = None,
) -> GraphFit:
    """`preferred` binds the order as `rules.before` does, but counts for nothing in an arrow's margin."""
    bound = rules if preferred is None else replace(rules, before=reachable(rules.before | preferred))
    if not design.mixed:
        return fit_straight(method, design, design.gram, bound, progress)
    score = mixed_score(design, rules)
    order = search_mixed(score, bound, progress)[0]
    fit = mixed_fit(design, score, order)
    margins = np.zeros(fit.weights.shape)
    for cause, effect in np.argwhere(fit.weights).tolist():
        margins[cause, effect] = reversal_cost(score, order, rules.before, cause, effect)
    # A margin is only as sure as the rows on which it was measured.
    return replace(fit, margins=margins * min(1, _SCORED_ROWS / design.data.shape[1]))


def fit_straight(
    method: Method,
    design: Design,
    correlation: np.ndarray,
    rules: Rules,
    progress: Progress = silent,
    watcher: Watcher = None,
) -> GraphFit:
    """`correlation` is that of `design.data`, which may be only some of the Gram matrix's rows."""
    data, correlation = innovations(design, correlation)
    if method in ("pc", "ges"):
        tested = correlation if design.delays else design.gram
        # The class leaves some directions open. Weights and checks need one graph: take the likeliest.
        likeliest = direct_order(data, correlation, rules.before)[0]
        order, links, undirected = find_class(
            method, tested, design.rows, rules, likeliest, progress, watcher
        )
        return GraphFit(order, _pruned(design, rules, links, links, lasso=False), undirected)
    converged = True
    if method == "ica":
        unmixing = ica_order(data, correlation, rules.before, progress)
        order, converged = unmixing.order, unmixing.converged
    else:
        order, _ = direct_order(data, correlation, rules.before, progress=part(progress, 0, 0.7))
    if method == "auto":
        order, _ = search_order(data, correlation, order, rules, part(progress, 0.7, 1))
    return GraphFit(order, weigh(method, design, order, rules), np.zeros(rules.before.shape, bool), converged)


def innovations(design: Design, correlation: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """What the past leaves of each column, standardised, and its correlations.

    VAR-LiNGAM (Hyvärinen et al. 2010) orders these, and then prunes instant and delayed arrows together.
    """
    count = design.count
    if len(design.data) == count:
        return design.data, correlation
    coefficients = np.linalg.lstsq(correlation[count:, count:], correlation[count:, :count], rcond=1e-10)[0]
    data = design.data[:count] - coefficients.T @ design.data[count:]
    standardise(data)
    return data, correlate(data)


def weigh(method: Method, design: Design, order: np.ndarray, rules: Rules) -> np.ndarray:
    """The pruned slopes for an order. `auto` keeps the parents by which its search scored the order."""
    return _pruned(design, rules, precedes(order) & rules.allowed, rules.required, lasso=method != "auto")


def _pruned(
    design: Design, rules: Rules, candidates: np.ndarray, required: np.ndarray, *, lasso: bool
) -> np.ndarray:
    count = design.count
    allowed, needed = np.zeros((2, *design.gram.shape), bool)
    allowed[:, :count] = rules.allowed_terms(design)
    allowed[:count, :count] = candidates
    needed[:count, :count] = required
    return prune(design.gram, design.rows, allowed, needed, lasso=lasso)[:, :count]


def mixed_score(design: Design, rules: Rules) -> MixedScore:
    if design.data.shape[1] > _SCORED_ROWS:
        design = design.take(some_rows(design.data.shape[1], _SCORED_ROWS))
    return MixedScore(design, rules.allowed_terms(design), rules.required)


def search_mixed(score: MixedScore, rules: Rules, progress: Progress) -> tuple[list[int], list[int]]:
    starts = int(np.clip(80 // len(rules.given), 2, 8))
    return best_order(score, rules.before, starts, np.random.default_rng(0), progress)


def mixed_fit(design: Design, score: MixedScore, order: list[int]) -> GraphFit:
    equations = tuple(
        Equation(choice.response.outputs, np.union1d(choice.features, design.terms[choice.features]))
        for _, choice in sorted(choices(score, order).items())
    )
    slopes = np.column_stack(
        [slopes_of(design, column, each.features) for column, each in enumerate(equations)]
    )
    return GraphFit(np.array(order), slopes, np.zeros((design.count,) * 2, bool), equations=equations)


def slopes_of(design: Design, column: int, features: np.ndarray) -> np.ndarray:
    """Each term's, when the column is regressed on these features."""
    slopes, terms = np.zeros(design.term_count), np.unique(design.terms[features])
    slopes[terms] = design.averaging(features, terms) @ design.solve(features, np.array([column]))[0][:, 0]
    slopes[terms[slopes[terms] == 0]] = 1e-12  # An even U is still a link.
    return slopes


def shows_a_curve(design: Design, rules: Rules) -> bool:
    """Whether, in the best straight graph, some curve would clearly help."""
    count = design.count
    gram = design.gram[:count, :count].copy()
    straight = Design(design.data[:count], gram, design.rows, count, 0, np.arange(count))
    fit = fit_straight("auto", straight, gram, rules)
    candidates = precedes(fit.order) & rules.allowed
    score = mixed_score(design, rules)
    clear = max(_CLEAR_CURVE, _CLEAR_CURVE_PER_ROW * design.rows)
    return any(score.best_curve(column, candidates[:, column]) > clear for column in range(count))


def find_class(
    method: str,
    correlation: np.ndarray,
    rows: int,
    rules: Rules,
    likeliest: np.ndarray,
    progress: Progress,
    watcher: Watcher = None,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """An order, the links [cause, effect] of the class's graph in that order, and the undirected ones."""
    count = len(correlation)
    invertible = correlation + 1e-12 * np.eye(count)  # A resample of few rows may be singular.
    one_way = rules.allowed & ~rules.allowed.T
    if method == "pc":
        found, pointed = pc(invertible, rows, one_way, progress, watcher)
    else:
        found, pointed = ges(invertible, rows, progress, watcher)
    links = found & (rules.allowed | rules.allowed.T) | rules.required | rules.required.T
    # An edge that knowledge allows only one way points that way. This is all that GES can do with it.
    known = links & one_way
    arrows = propagate(known | links & pointed & ~known.T, links | found, among=links)
    order = _extension(links, arrows, rules.before, likeliest)
    position = np.argsort(order)
    kept = links & (position[:, None] < position) & rules.allowed
    # An arrow that would close a loop has lost its direction.
    loose = kept & ~arrows & rules.allowed.T
    return order, kept, loose | loose.T


def _extension(
    links: np.ndarray, arrows: np.ndarray, before: np.ndarray, likeliest: np.ndarray
) -> np.ndarray:
    """Dor and Tarsi's (1992) order, which adds no collider, as near to `likeliest` as that allows.

    Where none exists, the least harmful.
    """
    remaining = np.ones(len(links), bool)
    order = []
    loose = links & ~arrows & ~arrows.T

    def harm(last: int) -> tuple[int, int]:
        unshielded = ~links[np.ix_(loose[last] & remaining, links[last] & remaining)]
        return (arrows[last] & remaining).sum(), unshielded.sum() - len(unshielded)

    while remaining.any():
        free = remaining & ~(before @ remaining)
        order.append(min((last for last in likeliest[::-1] if free[last]), key=harm))
        remaining[order[-1]] = False
    return np.array(order[::-1])
