"""Which directions follow from others (Meek 1995): a graph has no loop, and no further collider.

`links` is symmetric, and `arrows` [cause, effect] holds the links whose direction is settled.
"""

from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np


class ClassStep(NamedTuple):
    """One step of PC or GES, and the graph after it. `given` separates a pair, or is where it collides."""

    kind: Literal["unlink", "collider", "insert", "delete"]
    pair: tuple[int, int]
    given: tuple[int, ...]
    links: np.ndarray
    arrows: np.ndarray


Watcher = Callable[[ClassStep], None] | None


def colliders(arrows: np.ndarray, links: np.ndarray) -> np.ndarray:
    """The arrows that meet another head on, whose cause is not linked to theirs."""
    apart = ~links & ~np.eye(len(links), dtype=bool)
    return arrows & (apart @ arrows)


def propagate(arrows: np.ndarray, links: np.ndarray, among: np.ndarray | None = None) -> np.ndarray:
    """`arrows`, and all that the four rules add. With `among`, only those links are given a direction."""
    arrows = arrows.copy()
    apart = ~links & ~np.eye(len(links), dtype=bool)
    candidates = links if among is None else among

    def follows(a: int, b: int) -> bool:
        open_at_a = links[a] & ~arrows[a] & ~arrows[:, a]
        shared_causes = open_at_a & arrows[:, b]
        return bool(
            (arrows[:, a] & apart[b]).any()  # 1: b -> a would make a new collider.
            or (arrows[a] & arrows[:, b]).any()  # 2: b -> a would close a loop.
            or apart[np.ix_(shared_causes, shared_causes)].any()  # 3: two unlinked neighbours cause b.
            or arrows[np.ix_(open_at_a & apart[b], links[a] & arrows[:, b])].any()  # 4: a - c -> d -> b.
        )

    settled = -1
    while settled < (settled := arrows.sum()):
        for a, b in np.argwhere(candidates & ~arrows & ~arrows.T):
            if not arrows[b, a] and follows(a, b):
                arrows[a, b] = True
    return arrows
