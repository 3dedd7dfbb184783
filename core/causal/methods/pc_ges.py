"""PC (Spirtes et al. 2000) and GES (Chickering 2002), through causal-learn, which takes seconds to import.

Both use correlations alone, so they find a Markov equivalence class: some edges have no direction.
"""

import math
from collections.abc import Sequence

import numpy as np

from ...progress import Progress, Step
from ..knowledge import Rules

PC_LEVEL = 0.01


def find_class(
    method: str, correlation: np.ndarray, rows: int, rules: Rules, progress: Progress
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """An order, the links [cause, effect] of the class's graph in that order, and the undirected ones."""
    count = len(correlation)
    invertible = correlation + 1e-12 * np.eye(count)  # A resample of few rows may be singular.
    marks = _pc(invertible, rows, rules, progress) if method == "pc" else _ges(invertible, rows, progress)
    links = (marks != 0) & (rules.allowed | rules.allowed.T) | rules.required | rules.required.T
    # An edge that knowledge allows only one way points that way. This is all that GES can do with it.
    pointed = (marks == -1) & (marks.T == 1)
    known = links & ~rules.allowed.T
    arrows = known | links & pointed & ~known.T
    order = _extension(links, arrows, rules.before)
    position = np.argsort(order)
    kept = links & (position[:, None] < position) & rules.allowed
    # An arrow that would close a loop has lost its direction.
    loose = kept & ~arrows & rules.allowed.T
    return order, kept, loose | loose.T


def _extension(links: np.ndarray, arrows: np.ndarray, before: np.ndarray) -> np.ndarray:
    """Dor and Tarsi's (1992) order, which adds no collider. Where none exists, the least harmful."""
    remaining, order = np.ones(len(links), bool), []
    loose = links & ~arrows & ~arrows.T

    def harm(last: int) -> tuple[int, int]:
        unshielded = ~links[np.ix_(loose[last] & remaining, links[last] & remaining)]
        return (arrows[last] & remaining).sum(), unshielded.sum() - len(unshielded)

    while remaining.any():
        order.append(min(np.flatnonzero(remaining & ~(before @ remaining))[::-1], key=harm))
        remaining[order[-1]] = False
    return np.array(order[::-1])


def pc_depth(count: int) -> int:
    """The most variables that PC holds fixed in a test. Its work grows exponentially with this."""
    return count if count <= 12 else 3 if count <= 30 else 2


def _pc(correlation: np.ndarray, rows: int, rules: Rules, progress: Progress) -> np.ndarray:
    from causallearn.utils.PCUtils import Meek, SkeletonDiscovery, UCSepset
    from causallearn.utils.PCUtils.BackgroundKnowledge import BackgroundKnowledge
    from causallearn.utils.PCUtils.BackgroundKnowledgeOrientUtils import orient_by_background_knowledge

    def fisher_z(first: int, second: int, given: Sequence[int]) -> float:
        """Ours, since it needs only correlations, and is the one place where PC can be stopped."""
        progress(Step(1 - 0.7 ** len(given), "Testing which columns are linked"))
        members = [first, second, *given]
        precision = np.linalg.inv(correlation[members][:, members])
        rho = abs(precision[0, 1]) / math.sqrt(abs(precision[0, 0] * precision[1, 1]))
        return math.erfc(math.atanh(min(rho, 1 - 1e-12)) * math.sqrt(max(rows - len(given) - 3, 0) / 2))

    fisher_z.method = "fisherz"  # type: ignore[attr-defined]
    count = len(correlation)
    found = SkeletonDiscovery.skeleton_discovery(
        correlation, PC_LEVEL, fisher_z, show_progress=False, max_k=pc_depth(count)
    )
    # Knowledge joins after the skeleton: an edge banned sooner has no separating set, and fakes colliders.
    known, nodes = BackgroundKnowledge(), found.G.nodes
    for cause, effect in np.argwhere(~rules.allowed & rules.allowed.T):
        known.add_forbidden_by_node(nodes[cause], nodes[effect])
    orient_by_background_knowledge(found, known)
    return Meek.meek(UCSepset.uc_sepset(found, 2, known), known).G.graph


class _Watched(dict[str, float]):
    """GES has no callback, but reads its parameters for each new score: there it can be stopped."""

    progress: Progress

    def __getitem__(self, key: str) -> float:
        self.progress(Step(0.5, "Adding and removing edges"))
        return super().__getitem__(key)


def _ges(correlation: np.ndarray, rows: int, progress: Progress) -> np.ndarray:
    from causallearn.search.ScoreBased.GES import ges

    parameters = _Watched(lambda_value=0.5)
    parameters.progress = progress
    return ges(cov=correlation, n=rows, parameters=parameters, maxP=ges_parents(len(correlation)))["G"].graph


def ges_parents(count: int) -> int:
    """GES adds no parent to a variable that has more than this."""
    return count if count <= 12 else 5
