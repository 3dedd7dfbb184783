"""What PC and GES share. Both use correlations alone, so they find a Markov equivalence class: the graphs
with the same links and colliders. Some of its edges have no direction.
"""

import numpy as np

from ...methods.ges import ges
from ...methods.meek import propagate
from ...methods.order_search.design import Rules
from ...methods.pc import pc
from ...runtime.progress import Progress


def find_class(
    method: str, correlation: np.ndarray, rows: int, rules: Rules, likeliest: np.ndarray, progress: Progress
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """An order, the links [cause, effect] of the class's graph in that order, and the undirected ones."""
    count = len(correlation)
    invertible = correlation + 1e-12 * np.eye(count)  # A resample of few rows may be singular.
    one_way = rules.allowed & ~rules.allowed.T
    if method == "pc":
        found, pointed = pc(invertible, rows, one_way, progress)
    else:
        found, pointed = ges(invertible, rows, progress)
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
