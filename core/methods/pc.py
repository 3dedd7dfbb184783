"""The stable PC algorithm (Spirtes et al. 2000; Colombo and Maathuis 2014), with Fisher's z test.

A link goes when some set of neighbours, held fixed, leaves its two columns uncorrelated. Where x - y - z
and y is in no set that separates x from z, both point into y.
"""

from collections import defaultdict
from itertools import combinations

import numpy as np
from scipy.special import ndtr

from ..runtime.progress import Progress, Step
from .meek import ClassStep, Watcher

LEVEL = 0.01


def pc_depth(count: int) -> int:
    """The most variables that PC holds fixed in a test. Its work grows exponentially with this."""
    if count <= 12:
        return count
    return 3 if count <= 30 else 2


def pc(
    correlation: np.ndarray, rows: int, one_way: np.ndarray, progress: Progress, watcher: Watcher = None
) -> tuple[np.ndarray, np.ndarray]:
    """The links, and the arrows of their colliders. `one_way` [cause, effect] cannot be turned round.

    Knowledge joins after the skeleton: a link banned sooner has no separating set, and fakes colliders.
    """
    links, separators = _skeleton(correlation, rows, progress, watcher)
    arrows = links & one_way
    for middle in range(len(links)):
        for x, z in combinations(np.flatnonzero(links[middle]).tolist(), 2):
            if not links[x, z] and middle not in separators[x, z] and not arrows[middle, [x, z]].any():
                arrows[[x, z], middle] = True
                if watcher:
                    watcher(ClassStep("collider", (x, z), (middle,), links, arrows.copy()))
    return links, arrows


def _skeleton(
    correlation: np.ndarray, rows: int, progress: Progress, watcher: Watcher
) -> tuple[np.ndarray, dict[tuple[int, int], set[int]]]:
    """The links, and for each unlinked pair the members of the smallest sets that separate it."""
    links = ~np.eye(len(correlation), dtype=bool)
    separators: dict[tuple[int, int], set[int]] = defaultdict(set)
    for depth in range(pc_depth(len(links)) + 1):
        standing = links.copy()  # Each depth tests within these, so that the columns' order cannot matter.
        for x, y in np.argwhere(standing & (standing.sum(axis=1) > depth)[:, None]).tolist():
            progress(Step(1 - 0.7**depth, "Testing which columns are linked"))
            others = [other for other in np.flatnonzero(standing[x]).tolist() if other != y]
            tests = np.array([(x, y, *given) for given in combinations(others, depth)])
            separating = tests[_fisher_z(correlation, rows, tests) > LEVEL, 2:]
            if len(separating):
                is_new = links[x, y]
                links[x, y] = links[y, x] = False
                separators[min(x, y), max(x, y)].update(separating.ravel().tolist())
                if watcher and is_new:
                    watcher(ClassStep("unlink", (x, y), tuple(separating[0]), links.copy(), links & False))
    return links, separators


def _fisher_z(correlation: np.ndarray, rows: int, tests: np.ndarray) -> np.ndarray:
    """For each row of `tests`, the p-value of its first two members' correlation, given the others."""
    precision = np.linalg.inv(correlation[tests[:, :, None], tests[:, None, :]])
    partial = np.abs(precision[:, 0, 1]) / np.sqrt(np.abs(precision[:, 0, 0] * precision[:, 1, 1]))
    freedom = max(rows - tests.shape[1] - 1, 0)
    return 2 * ndtr(-np.arctanh(np.minimum(partial, 1 - 1e-12)) * np.sqrt(freedom))
