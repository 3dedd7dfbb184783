"""Directed graphs as Boolean matrices, indexed [cause, effect]."""

import numpy as np


def reachable(arrows: np.ndarray) -> np.ndarray:
    """[i, j] says whether a chain of arrows leads from i to j."""
    closure = arrows.astype(bool)
    for via in np.flatnonzero(closure.any(axis=0) & closure.any(axis=1)):
        closure |= closure[:, via, None] & closure[via]
    return closure


def leads_to(edges: np.ndarray) -> np.ndarray:
    """[a, b]: is b either a itself, or downstream of it?"""
    return reachable(edges) | np.eye(len(edges), dtype=bool)
