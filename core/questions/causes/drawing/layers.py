"""The three steps of a layered layout: each node's layer, its rank there, and its place across."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    import networkx as nx

LANE = 9
"""The width that an edge holds in a layer that it passes through."""
_SWEEPS = 8
_MOST_SWAPPED = 60


def levels(graph: "nx.DiGraph", widths: list[float], room: float) -> list[int]:
    """Each node as high as its causes and the room allow, then lower where that shortens more edges."""
    import networkx as nx

    level = [0] * len(widths)
    filled = np.zeros(len(widths) + 2)
    linked = [node for node in nx.topological_sort(graph) if graph.degree[node]]

    def place(node: int, choices: Sequence[int]) -> None:
        level[node] = next(
            each for each in choices if not filled[each] or filled[each] + widths[node] <= room
        )
        filled[level[node]] += widths[node]

    for node in linked:
        place(node, range(max((level[parent] + 1 for parent in graph.pred[node]), default=0), len(filled)))
    for node in reversed(linked):
        if graph.out_degree[node] > graph.in_degree[node]:
            filled[level[node]] -= widths[node] + 1e-9
            filled[filled < 1] = 0
            place(node, range(min(level[child] for child in graph.succ[node]) - 1, level[node] - 1, -1))
    for node in nx.isolates(graph):
        place(node, range(max((level[each] for each in linked), default=0) + 1, len(filled)))
    used = sorted(set(level))
    return [used.index(each) for each in level]


def untangled(layers: list[list[int]], above: list[list[int]], below: list[list[int]]) -> list[list[int]]:
    """Sort each layer by the mean place of its neighbours, down and up, swap pairs, and keep the best."""
    place = {node: (rank + 0.5) / len(layer) for layer in layers for rank, node in enumerate(layer)}

    def tangle(left: int, right: int) -> int:
        return sum(place[a] > place[b] for side in (above, below) for a in side[left] for b in side[right])

    def crossings() -> int:
        total = 0
        for layer in layers:
            ends = np.array([(place[node], place[lower]) for node in layer for lower in below[node]]).reshape(
                -1, 2
            )
            total += ((ends[:, None, 0] < ends[:, 0]) & (ends[:, None, 1] > ends[:, 1])).sum()
        return total

    best = [list(layer) for layer in layers]
    fewest = crossings()
    for sweep in range(_SWEEPS):
        side = below if sweep % 2 else above
        for layer in layers[::-1] if sweep % 2 else layers:
            pull = {n: sum(place[m] for m in side[n]) / len(side[n]) if side[n] else place[n] for n in layer}
            layer.sort(key=pull.__getitem__)
            for rank in range(len(layer) - 1 if len(layer) <= _MOST_SWAPPED else 0):
                left, right = layer[rank : rank + 2]
                # A swap is taken even when it gains nothing: that is often the way out of a tangle.
                if sweep and tangle(right, left) <= tangle(left, right) > 0:
                    layer[rank : rank + 2] = right, left
            place.update((node, (rank + 0.5) / len(layer)) for rank, node in enumerate(layer))
        if (count := crossings()) < fewest:
            best = [list(layer) for layer in layers]
            fewest = count
    return best


def positions(
    layers: list[list[int]], above: list[list[int]], below: list[list[int]], widths: np.ndarray, width: float
) -> list[float]:
    """Each node as near its neighbours as the others in its layer allow: an isotonic regression."""
    from scipy.optimize import isotonic_regression

    x = np.zeros(len(widths))
    packed = []
    for layer in layers:
        spare = width - widths[layer].sum()
        sizes = widths[layer] + np.minimum(0.6 * spare / len(layer), np.where(widths[layer] > LANE, 100, 40))
        packed.append((np.cumsum(sizes) - sizes / 2, max(0, width - sizes.sum())))
        x[layer] = packed[-1][0] + packed[-1][1] / 2
    for _ in range(_SWEEPS):
        for layer, (offsets, slack) in zip(layers, packed, strict=True):
            near = [above[node] + below[node] or [node] for node in layer]
            wanted = np.array([x[nodes].sum() / len(nodes) for nodes in near])
            x[layer] = offsets + np.clip(isotonic_regression(wanted - offsets).x, 0, slack)
    return (x + (width - (x + widths / 2).max() - (x - widths / 2).min()) / 2).tolist()
