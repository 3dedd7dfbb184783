"""Order search: move one variable at a time to its best position.

A variable costs n (log sigma + H(residual)) + c |parents| log(n) / 2, with its parents found by grow-shrink
among its predecessors. The sum is the model's penalised negative log-likelihood, so a move can undo an
early mistake of DirectLiNGAM, which never looks back.
"""

from typing import NamedTuple

import numpy as np

from ...runtime.progress import Progress, Step, silent
from ..lingam.entropy import compiled, entropy
from ..lingam.pruning import SPARSITY, grow_shrink
from .design import Rules

_MOST_SWEEPS = 10
_CELLS_PER_CALL = 1e8


class Move(NamedTuple):
    variable: int
    position: int
    gain: float


def longest_move(count: int) -> int:
    """How many places a variable may move at once. In a large graph that is not the whole way."""
    return min(count, 3600 // count)


def search_order(
    data: np.ndarray, correlation: np.ndarray, order: np.ndarray, rules: Rules, progress: Progress = silent
) -> tuple[np.ndarray, list[Move]]:
    """A better order than `order` for the standardised variables (rows of `data`), and the moves to it."""
    count, rows = data.shape
    order = order.copy()
    max_move = longest_move(count)
    tags = np.random.default_rng(0).integers(1, 2**62, (2, count))
    slots = 2 ** int(np.log2(64 * count * max_move))
    problem = (data, correlation, rules.allowed.T.copy(), rules.required.T.copy())
    memory = (tags, np.zeros(slots, np.int64), np.zeros(slots))
    stride = max(1, int(_CELLS_PER_CALL / (max_move * (rows + 50 * count) * 4)))
    moves: list[Move] = []
    for sweep in range(_MOST_SWEEPS):
        queue = order.copy()
        made = len(moves)
        for start in range(0, count, stride):
            progress(Step(1 - 0.5 ** (sweep + start / count), "Improving the order"))
            batch = queue[start : start + stride]
            found = _move_each(problem, memory, rules.before, order, batch, max_move).tolist()
            moves += [Move(int(v), int(to), gain) for v, (to, gain) in zip(batch, found, strict=True) if gain]
        if len(moves) == made:
            break
    return order, moves


@compiled
def _cost(problem: tuple, memory: tuple, target: int, earlier: np.ndarray) -> float:
    """The cost of `target` after the variables marked `earlier`, remembered by a hash of its parents."""
    data, correlation, allowed, required = problem
    tags, keys, costs = memory
    count, rows = data.shape
    candidates = np.empty(count, np.bool_)
    for j in range(count):
        candidates[j] = earlier[j] and allowed[target, j]
    weights = grow_shrink(correlation, rows, target, candidates, required[target])
    members = np.empty(count, np.int64)
    size = 0
    key = tags[0, target]
    variance = 1.0
    for j in range(count):
        if weights[j] != 0:
            key ^= tags[1, j]
            variance -= weights[j] * correlation[j, target]
            members[size] = j
            weights[size] = -weights[j]
            size += 1
    slot = key & (len(keys) - 1)
    if keys[slot] != key:
        sigma = np.sqrt(max(variance, 1e-13))
        members[size] = target
        weights[size] = 1.0
        for k in range(size + 1):
            weights[k] /= sigma
        fit = np.log(sigma) + entropy(data, members, weights, size + 1)
        keys[slot] = key
        costs[slot] = rows * fit + SPARSITY * size * np.log(rows) / 2
    return costs[slot]


@compiled
def _move_each(
    problem: tuple, memory: tuple, before: np.ndarray, order: np.ndarray, batch: np.ndarray, max_move: int
) -> np.ndarray:
    """Move each of `batch` in turn, in place. Returns its new position and the fall in cost."""
    count = len(order)
    found = np.zeros((len(batch), 2))
    current = np.empty(count)
    earlier = np.zeros(count, np.bool_)
    stale = True
    for index in range(len(batch)):
        mover = batch[index]
        home = 0
        for place in range(count):
            earlier[order[place]] = False
        for place in range(count):
            if stale:
                current[order[place]] = _cost(problem, memory, order[place], earlier)
            earlier[order[place]] = True
            if order[place] == mover:
                home = place
        best = home  # Less than this is rounding.
        gain = 1e-6 * problem[0].shape[1]
        for step in range(-1, 2, 2):
            for place in range(count):
                earlier[order[place]] = place < home
            passed = 0.0
            place = home + step
            while 0 <= place < count and abs(place - home) <= max_move:
                other = order[place]
                if before[other, mover] or before[mover, other]:
                    break
                earlier[mover] = step < 0
                earlier[other] = False
                passed += current[other] - _cost(problem, memory, other, earlier)
                earlier[mover] = False
                earlier[other] = step > 0
                total = passed + current[mover] - _cost(problem, memory, mover, earlier)
                if total > gain + 1e-6:
                    best = place
                    gain = total
                place += step
        stale = best != home
        if stale:
            step = 1 if best > home else -1
            for place in range(home, best, step):
                order[place] = order[place + step]
            order[best] = mover
            found[index, 0] = best
            found[index, 1] = gain
    return found
