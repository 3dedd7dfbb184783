"""Order search under the mixed score: each column in turn moves to its best place, until none gains."""

from collections.abc import Callable

import numpy as np

from ...runtime.progress import Progress, Step, part, silent
from ...stats.graphs import reachable
from .mixed_score import Choice, MixedScore

_MOST_SWEEPS = 10
_ROUNDING = 1e-3

Watcher = Callable[[list[int], int, float], None]
"""Is told the order after each move, the column that moved, and the fall in cost."""


def choices(score: MixedScore, order: list[int]) -> dict[int, Choice]:
    """Each column's equation."""
    found = {}
    earlier = 0
    for column in order:
        found[column] = score.choice(column, earlier)
        earlier |= 1 << column
    return found


def total_cost(score: MixedScore, order: list[int]) -> float:
    return sum(choice.cost for choice in choices(score, order).values())


def lawful(wish: list[int], before: np.ndarray) -> list[int]:
    """The order nearest to `wish` in which every column follows those that must come `before` it."""
    waiting = before.sum(axis=0)
    left = list(wish)
    order = []
    while left:
        order.append(next(column for column in left if not waiting[column]))
        left.remove(order[-1])
        waiting = waiting - before[order[-1]]
    return order


def improve(
    score: MixedScore,
    order: list[int],
    before: np.ndarray,
    progress: Progress = silent,
    watcher: Watcher | None = None,
) -> list[int]:
    bound = (before | before.T).tolist()
    for sweep in range(_MOST_SWEEPS):
        start = order
        for done, mover in enumerate(start):
            progress(Step(1 - 0.5 ** (sweep + done / len(start)), "Improving the order"))
            order, gain = best_move(score, order, mover, bound[mover])
            if gain and watcher:
                watcher(order, mover, gain)
        if order == start:
            break
    return order


def best_move(score: MixedScore, order: list[int], mover: int, bound: list[bool]) -> tuple[list[int], float]:
    """The order with `mover` in its best place, and the fall in cost. It passes no column that is `bound`."""
    home = order.index(mover)
    rest = [*order[:home], *order[home + 1 :]]
    first = max((place + 1 for place in range(home) if bound[rest[place]]), default=0)
    last = min((place for place in range(home, len(rest)) if bound[rest[place]]), default=len(rest))
    earlier = sum(1 << column for column in rest[:first])
    costs = {first: score.choice(mover, earlier).cost}
    passed = 0.0  # What the columns that it has passed lose by no longer having it before them.
    for place, other in enumerate(rest[first:last], first + 1):
        passed += score.choice(other, earlier).cost - score.choice(other, earlier | 1 << mover).cost
        earlier |= 1 << other
        costs[place] = passed + score.choice(mover, earlier).cost
    best = _first_lowest(costs)
    gain = costs[home] - costs[best]
    return ([*rest[:best], mover, *rest[best:]], gain) if gain > _ROUNDING else (order, 0.0)


def _first_lowest(costs: dict[int, float]) -> int:
    """Many orders give one graph. Rounding, and so the columns' units, must not choose among them."""
    lowest = min(costs.values())
    return next(key for key, cost in costs.items() if cost < lowest + _ROUNDING)


def best_order(
    score: MixedScore, before: np.ndarray, starts: int, rng: np.random.Generator, progress: Progress = silent
) -> tuple[list[int], list[int]]:
    """The best of the orders that are reached from random starts, and the start that led to it."""
    found = []
    for index in range(starts):
        start = lawful(rng.permutation(len(before)).tolist(), before)
        found.append(
            (improve(score, start, before, part(progress, index / starts, (index + 1) / starts)), start)
        )
    return found[_first_lowest({index: total_cost(score, order) for index, (order, _) in enumerate(found)})]


def reversal_cost(score: MixedScore, order: list[int], before: np.ndarray, cause: int, effect: int) -> float:
    """How much worse the best nearby order is in which `effect` comes before `cause`."""
    if before[cause, effect]:
        return np.inf
    turned = before.copy()
    turned[effect, cause] = True
    turned = reachable(turned)
    bound = (turned | turned.T).tolist()
    raised = [column for column in order if column != effect]
    raised.insert(raised.index(cause), effect)
    costs = []
    for wish in (order, raised):
        other = lawful(wish, turned)
        for mover in (cause, effect):
            other = best_move(score, other, mover, bound[mover])[0]
        costs.append(total_cost(score, other))
    return min(costs) - total_cost(score, order)
