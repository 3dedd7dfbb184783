"""Directed graphs as Boolean matrices, indexed [cause, effect]."""

import numpy as np


def reachable(arrows: np.ndarray) -> np.ndarray:
    """[i, j] says whether a chain of arrows leads from i to j."""
    reach = arrows.astype(bool)
    for via in np.flatnonzero(reach.any(axis=0) & reach.any(axis=1)):
        reach |= reach[:, via, None] & reach[via]
    return reach


def leads_to(edges: np.ndarray) -> np.ndarray:
    """[a, b]: is b either a itself, or downstream of it?"""
    return reachable(edges) | np.eye(len(edges), dtype=bool)
