"""A layered layout (Sugiyama et al. 1981), in pixels: causes above effects, and no edge through a node.

An edge that skips layers holds a place of its own in each, and runs straight down through it.
"""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    import networkx as nx


FONT = 14
LINE = 17
_LETTER = 7.8
_PADDING = 18
_SPACE = 12
_CURVE = 9
_BESIDE = 14
# A unit in brackets, or a word: up to a space, an underscore or a capital. Some scripts have none of those.
_WORD = re.compile(
    r"\([^()]{1,16}\)\s*|[^\W_]{1,24}?(?<=[a-z])(?=[A-Z][a-z])|[^\s_/]{1,24}[\s_/]*|.", re.DOTALL
)

LANE = 9
"""The width that an edge holds in a layer that it passes through."""
_SWEEPS = 8
_MOST_SWAPPED = 60


@dataclass(frozen=True)
class Box:
    x: float
    y: float
    width: float
    height: float
    lines: tuple[str, ...]

    def overlaps(self, other: "Box") -> bool:
        return (
            2 * abs(self.x - other.x) < self.width + other.width
            and 2 * abs(self.y - other.y) < self.height + other.height
        )


@dataclass(frozen=True, eq=False)
class Placement:
    """y grows downwards."""

    boxes: dict[str, Box]
    routes: dict[tuple[str, str], np.ndarray]
    """Points [x, y] along each edge, from the cause's border to the effect's."""
    middles: dict[tuple[str, str], tuple[float, float]]
    """Where each edge carries its sign."""
    width: float
    height: float

    def heading(self, link: tuple[str, str]) -> int:
        """1 for an edge that runs down, and -1 for one that runs up."""
        return 1 if self.routes[link][-1, 1] > self.routes[link][0, 1] else -1


def _text_width(line: str) -> float:
    wide = (1.9 if unicodedata.east_asian_width(c) in "WF" else 1.2 if c.isupper() else 1 for c in line)
    return _LETTER * sum(wide)


def wrapped(text: str, letters: int) -> list[str]:
    """Lines that break between words, which an underscore or a capital may part, and never within one."""
    lines = [""]
    for word in _WORD.findall(text):
        if lines[-1] and len((lines[-1] + word).rstrip()) > letters:
            lines.append("")
        lines[-1] += word
    return [line.rstrip() for line in lines]


def _label(name: object, letters: int) -> tuple[tuple[str, ...], float, float]:
    text = str(name)
    lines = tuple(wrapped(text, max(letters, len(text) // 4)))
    return lines, max(36, max(map(_text_width, lines)) + _PADDING), LINE * len(lines) + 12


def lay_out(names: Sequence[str], links: Sequence[tuple[str, str]], width: float = 860) -> Placement:
    """Place `names`, joined by `links`. One that would close a loop with earlier ones runs upwards."""
    import networkx as nx

    downwards = nx.DiGraph()
    downwards.add_nodes_from(names)
    for cause, effect in links:
        downwards.add_edge(*((effect, cause) if nx.has_path(downwards, effect, cause) else (cause, effect)))
    boxes, laid, width, height = _lay_out_downwards(names, list(downwards.edges), width)
    routes = {}
    for link in links:
        if link in laid:
            routes[link] = laid[link]
        else:  # Where arrows run both ways, the second stands beside the first.
            routes[link] = laid[link[::-1]][::-1] + np.array([_BESIDE if link[::-1] in routes else 0, 0])
    return Placement(boxes, routes, _sign_spots(routes), width, height)


def _lay_out_downwards(
    names: Sequence[str], links: Sequence[tuple[str, str]], width: float
) -> tuple[dict[str, Box], dict[tuple[str, str], np.ndarray], float, float]:
    """The boxes, routes, width and height. It exceeds `width` only if it must."""
    import networkx as nx

    labels = [_label(name, 24 if len(names) <= 8 and width > 500 else 15) for name in names]
    index = {name: position for position, name in enumerate(names)}
    graph = nx.DiGraph()
    graph.add_nodes_from(range(len(names)))
    graph.add_edges_from((index[cause], index[effect]) for cause, effect in links)
    widths = [label[1] + _SPACE for label in labels]
    level = levels(graph, widths, max(0.8 * width, sum(widths) / 14))

    chains = {}
    for cause, effect in links:
        top = index[cause]
        bottom = index[effect]
        between = range(level[top] + 1, level[bottom])
        chains[cause, effect] = [top, *range(len(level), len(level) + len(between)), bottom]
        level += between
        widths += [LANE] * len(between)
    above: list[list[int]] = [[] for _ in level]
    below: list[list[int]] = [[] for _ in level]
    for chain in chains.values():
        for upper, lower in pairwise(chain):
            above[lower].append(upper)
            below[upper].append(lower)
    layers = [[node for node in range(len(level)) if level[node] == depth] for depth in range(max(level) + 1)]
    width = max(width, *(sum(widths[node] for node in layer) for layer in layers))
    x = positions(untangled(layers, above, below), above, below, np.array(widths, float), width)

    tops = []
    bottoms = []
    y = 4.0
    for layer in layers:
        tops.append(y)
        bottoms.append(y + max(labels[node][2] for node in layer if node < len(names)))
        y = bottoms[-1] + min(96, (72 if len(layers) < 5 else 44) + sum(len(below[node]) for node in layer))
    boxes = {
        name: Box(x[node], (tops[level[node]] + bottoms[level[node]]) / 2, *labels[node][1:], labels[node][0])
        for node, name in enumerate(names)
    }

    def port(node: int, other: int, side: list[list[int]]) -> float:
        """Edges meet a box at separate points, in the order in which they arrive."""
        if node >= len(names):
            return x[node]
        rank = sorted(side[node], key=x.__getitem__).index(other)
        return x[node] + labels[node][1] * ((rank + 1) / (len(side[node]) + 1) - 0.5)

    along = np.linspace(0, 1, _CURVE)
    eased = along**2 * (3 - 2 * along) * 0.7 + 0.3 * along
    routes = {}
    for (cause, effect), chain in chains.items():
        curves = []
        for upper, lower in pairwise(chain):
            start = port(upper, lower, below)
            end = port(lower, upper, above)
            heights = bottoms[level[upper]] + along * (tops[level[lower]] - 12 - bottoms[level[upper]])
            curves.append(np.column_stack([start + eased * (end - start), heights]))
        first = boxes[cause]
        last = boxes[effect]
        ends = [curves[0][0, 0], first.y + first.height / 2], [curves[-1][-1, 0], last.y - last.height / 2]
        routes[cause, effect] = np.vstack([ends[0], *curves, ends[1]])
    return boxes, routes, width, bottoms[-1] + 4


def _sign_spots(routes: dict[tuple[str, str], np.ndarray]) -> dict[tuple[str, str], tuple[float, float]]:
    """For each edge, a point of it that is clear of other edges and their signs, near its first bend."""
    from scipy.spatial import KDTree

    if not routes:
        return {}
    dense = [
        np.linspace(route[:-1], route[1:], 3, endpoint=False).reshape(-1, 2) for route in routes.values()
    ]
    owners = np.repeat(np.arange(len(dense)), [len(points) for points in dense])
    tree = KDTree(np.vstack(dense))
    spots = np.full((len(routes), 2), np.inf)
    for index, route in enumerate(routes.values()):
        choices = route[1:-1].reshape(-1, _CURVE, 2)[:, [4, 3, 5, 2, 6]].reshape(-1, 2)
        distances, near = tree.query(choices, 16)
        from_edges = np.where(owners[near] == index, np.inf, distances).min(axis=1)
        from_signs = np.linalg.norm(choices[:, None] - spots, axis=2).min(axis=1)
        spots[index] = choices[(np.minimum(from_edges, 11) + 2 * np.minimum(from_signs, 20)).argmax()]
    return {link: (x, y) for link, (x, y) in zip(routes, spots.tolist(), strict=True)}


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
