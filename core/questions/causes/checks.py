"""Whether a table meets LiNGAM's assumptions, judged by the errors that the fitted graph leaves."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import chdtrc

from ...methods.lingam.entropy import entropies
from ...stats.checks import Status
from ...stats.graphs import reachable
from ...stats.independence import independence_test, pairwise_dependence, rank_features
from .fitting import GraphFit

Kind = Literal["size", "time", "groups", "discrete", "linearity", "independence", "noise"]

LEVEL = 0.01
"""The chance that a check fails a table which meets its assumption."""
MOST_LEVELS = 10
"""A column with at most this many distinct values is discrete."""
_HIDDEN_LEVEL = 0.05
_LEAST_CURVATURE = 0.01
_CLEAR_MARGIN = 10.0
"""The log-likelihood by which an arrow must beat its reverse. Chance moves that by about 4."""
_CLEAR_DEPENDENCE = 0.03


@dataclass(frozen=True, eq=False)
class Outcome:
    """What a check saw, by the positions of the columns."""

    kind: Kind
    status: Status
    subjects: list[tuple[int, ...]]
    """The columns, or pairs of them, at fault: the worst first."""
    doubted: np.ndarray
    """The edges [cause, effect] that cannot be `confident` because of it."""
    by: tuple[str, ...] = ()
    """The table's columns of dates or groups that are behind it."""
    spurious: frozenset[tuple[int, int]] = frozenset()
    """The links (term, effect) that it explains away."""


@dataclass(frozen=True, eq=False)
class Evidence:
    """What the checks look at. Arrays of values have a row for each column."""

    data: np.ndarray
    errors: np.ndarray
    fit: GraphFit
    open: np.ndarray
    """The edges whose direction came from the data, not from the user's knowledge."""
    given: np.ndarray
    """Background and lagged copies, which are taken as given: the graph does not explain them."""
    positions: np.ndarray
    """Where these rows stand in the table."""
    all_links: np.ndarray
    """With or without a delay."""
    hidden: np.ndarray
    """The pairs that were found to share a cause. Their errors are dependent, as they should be."""

    @property
    def links(self) -> np.ndarray:
        return self.fit.weights != 0

    def touching(self, columns: np.ndarray) -> np.ndarray:
        return self.all_links & (columns[:, None] | columns)


def worst_first(flagged: np.ndarray, badness: np.ndarray) -> list[tuple[int, ...]]:
    places = np.argwhere(flagged)[np.argsort(-badness[flagged], kind="stable")]
    return [tuple(place) for place in places.tolist()]


def enough_rows(count: int) -> int:
    return max(100, 10 * count)


def check_size(evidence: Evidence, rows: int) -> Outcome:
    """With very few rows the other checks pass for want of power, so they vouch for nothing."""
    count = len(evidence.data)
    too_few = rows < max(80, 3 * count)
    if too_few:
        return Outcome("size", "failed", [], evidence.all_links)
    return Outcome("size", "caution" if rows < enough_rows(count) else "passed", [], evidence.links & False)


def check_noise(evidence: Evidence, *, needed: bool) -> Outcome:
    """An edge between two Gaussian errors fits equally well both ways.

    For a Gaussian, -2nH is chi-squared with two degrees of freedom, so the p-value is exp(nH).
    """
    log_p = evidence.errors.shape[1] * entropies(evidence.errors)
    gaussian = (log_p > np.log(LEVEL)) & ~evidence.given
    doubted = evidence.links & evidence.open & np.outer(gaussian, gaussian)
    if gaussian.sum() < 2:
        return Outcome("noise", "passed", [], doubted)
    failed = doubted.any() or not evidence.links.any()
    subjects = worst_first(gaussian, log_p + 100 * (doubted | doubted.T).any(axis=0))
    return Outcome("noise", "failed" if failed and needed else "caution", subjects, doubted & needed)


def check_independence(evidence: Evidence) -> Outcome:
    """A hidden common cause leaves two errors uncorrelated, yet dependent."""
    strength, p_values = pairwise_dependence(evidence.errors, fitted=True)
    position = np.argsort(evidence.fit.order)
    # Errors within a web of undirected edges are mixtures, which would be dependent with no hidden cause.
    tested = (position[:, None] < position) & ~reachable(evidence.fit.undirected) & ~evidence.given
    tested &= ~evidence.hidden
    linked = tested & evidence.links
    unlinked = tested & ~evidence.links
    flagged = np.zeros_like(tested)
    for family in (linked, unlinked):
        flagged |= family & (p_values * family.sum() < LEVEL / 2)
    # Where a column's equation is clearly wrong, any of its arrows may only be making up for that.
    doubted = linked & (p_values < _HIDDEN_LEVEL) | evidence.links & flagged.any(axis=0)
    return Outcome(
        "independence", "failed" if flagged.any() else "passed", worst_first(flagged, strength), doubted
    )


def check_margins(evidence: Evidence) -> Outcome:
    """Under the mixed score: does the table fit clearly worse with the arrow turned round?"""
    assert evidence.fit.margins is not None
    doubted = evidence.links & evidence.open & (evidence.fit.margins < _CLEAR_MARGIN)
    subjects = worst_first(doubted, np.abs(evidence.fit.weights))
    return Outcome("noise", "caution" if subjects else "passed", subjects, doubted)


def check_mixed_independence(evidence: Evidence, smooth: np.ndarray) -> Outcome:
    """The same for the ends of each arrow between `smooth` columns. What is left of a level is no noise.

    Real noise widens with its causes, hidden cause or not. So where the direction is known, and does not
    rest on independence, the noise is first brought to an even width, and only a strong tie counts.
    """
    tested = evidence.links & np.outer(smooth, smooth)
    strength, p_values = pairwise_dependence(evidence.errors, fitted=True)
    for cause, effect in np.argwhere(tested & ~evidence.open & (p_values < LEVEL)):
        even = _evened(evidence.errors[effect], evidence.data[evidence.links[:, effect]])
        strength[cause, effect] = independence_test(evidence.errors[cause], even, fitted=True).strength
    flagged = tested & (p_values * tested.sum() < LEVEL) & (evidence.open | (strength > _CLEAR_DEPENDENCE))
    # Where a column's equation is clearly wrong, the shape of its noise vouches for none of its arrows.
    misfits = evidence.touching((flagged | flagged.T).any(axis=0)) & evidence.links
    doubted = flagged | evidence.open & (misfits | tested & (p_values < _HIDDEN_LEVEL))
    return Outcome(
        "independence", "failed" if flagged.any() else "passed", worst_first(flagged, strength), doubted
    )


def _evened(error: np.ndarray, causes: np.ndarray) -> np.ndarray:
    """The error, divided by its typical size as its causes foretell that."""
    curves = np.vstack([np.ones(len(error)), *(rank_features(cause)[0] for cause in causes)]).T
    sizes = curves @ np.linalg.lstsq(curves, np.abs(error))[0]
    return error / np.maximum(sizes, 0.2 * sizes.mean())


def check_linearity(evidence: Evidence) -> Outcome:
    """A score test, valid under uneven spread, of adding a curve in each parent to each regression."""
    data = evidence.data
    links = evidence.links
    curves = {cause: rank_features(data[cause])[0] for cause in np.flatnonzero(links.any(axis=1))}
    p_values = np.ones(links.shape)
    explained = np.zeros(links.shape)
    for effect in np.flatnonzero(links.any(axis=0)):
        parents = np.flatnonzero(links[:, effect])
        error = evidence.errors[effect]
        straight = np.linalg.qr(data[parents].T)[0]
        for cause in parents:
            shapes = curves[cause] - curves[cause] @ straight @ straight.T
            variances, axes = np.linalg.eigh(shapes @ shapes.T / len(error))
            shapes = (axes[:, variances > 1e-6] / np.sqrt(variances[variances > 1e-6])).T @ shapes
            if len(shapes):
                terms = shapes * error
                score = terms.sum(axis=1)
                p_values[cause, effect] = chdtrc(len(shapes), score @ np.linalg.pinv(terms @ terms.T) @ score)
                explained[cause, effect] = score @ score / len(error) ** 2
    curved = explained > _LEAST_CURVATURE
    flagged = curved & (p_values * links.sum() < LEVEL)
    doubted = curved & (p_values < LEVEL) | links & flagged.any(axis=0)
    return Outcome(
        "linearity", "failed" if flagged.any() else "passed", worst_first(flagged, explained), doubted
    )


def _levels(column: np.ndarray, groupings: Iterable[np.ndarray]) -> int:
    """The distinct values. Centring shifts a 0/1 column differently in each group, which must not hide it."""
    counts = [len(np.unique(column))]
    for groups in groupings:
        sizes = np.bincount(groups)
        within = len(np.unique(column[groups == sizes.argmax()]))
        if 2 <= within <= sizes.max() / 4 and counts[0] <= within * len(sizes):
            counts.append(within)
    return min(counts)


def check_discrete(evidence: Evidence, groupings: Collection[np.ndarray]) -> Outcome:
    """A column of few values looks very non-Gaussian, so LiNGAM takes even an outcome for a cause.

    That turns its edges round, and makes false ones among the columns that then seem to be its effects.
    """
    groupings = [codes[evidence.positions] for codes in groupings]
    levels = np.array([_levels(column, groupings) for column in evidence.data])
    # A column that mostly holds one value, such as zero, misleads in the same way.
    piled = (evidence.data == np.median(evidence.data, axis=1)[:, None]).mean(axis=1) > 0.5
    discrete = ((levels <= min(MOST_LEVELS, evidence.data.shape[1] / 2)) | piled) & ~evidence.given
    unsure = evidence.touching(discrete) & evidence.links & evidence.open
    taken_for_cause = discrete & unsure.any(axis=1)
    below = reachable(evidence.links)[taken_for_cause].any(axis=0)
    doubted = unsure | evidence.links & evidence.open & below[:, None] & below
    at_fault = discrete & (unsure | unsure.T).any(axis=0)
    if at_fault.any():
        return Outcome("discrete", "failed", worst_first(at_fault, -levels), doubted)
    return Outcome(
        "discrete", "caution" if discrete.any() else "passed", worst_first(discrete, -levels), doubted
    )
