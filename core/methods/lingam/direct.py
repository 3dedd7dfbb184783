"""DirectLiNGAM's causal order (Shimizu et al. 2011, with the measure of Hyvärinen and Smith 2013).

With r_ij the standardised residual of x_i on x_j, D_ij = H(x_j) + H(r_ij) - H(x_i) - H(r_ji). The next
variable minimises sum_j min(0, D_ij)^2, and is then regressed out of the rest. `textbook.py` is the
same method without the shortcuts.
"""

import numpy as np

from ...runtime.progress import Progress, Step, silent
from .entropy import compiled, entropies, pair_entropies

_TINY = 1e-14
_CELLS_PER_CALL = 2e8


def direct_order(
    data: np.ndarray,
    correlation: np.ndarray,
    before: np.ndarray,
    *,
    complete: bool = False,
    progress: Progress = silent,
) -> tuple[np.ndarray, np.ndarray]:
    """The order of the standardised variables (rows of `data`), and the scores [round, variable].

    A variable that is no candidate in a round scores infinity. Unless `complete`, a loser's score is only
    summed until it has lost.
    """
    count, rows = data.shape
    # Residuals are updated in float64, lest rounding build up, and read from a float32 copy.
    residuals = (data.copy(), data.astype(np.float32))
    correlation = correlation.copy()
    order = np.zeros(count, np.int64)
    scores = np.full((count, count), np.inf)
    placed = np.zeros(count, bool)
    losses = 1e-4 * correlation**4
    own = entropies(data)
    stride = max(1, int(_CELLS_PER_CALL / (count * count * rows)))
    for start in range(0, count, stride):
        progress(Step(1 - (1 - start / count) ** 2, "Putting the columns in order"))
        stop = min(count, start + stride)
        _rounds(residuals, correlation, before, placed, losses, own, order, scores, start, stop, complete)
    return order, scores


@compiled
def _rounds(
    residuals: tuple[np.ndarray, np.ndarray],
    correlation: np.ndarray,
    before: np.ndarray,
    placed: np.ndarray,
    losses: np.ndarray,
    own: np.ndarray,
    order: np.ndarray,
    scores: np.ndarray,
    start: int,
    stop: int,
    complete: bool,
) -> None:
    count = len(order)
    for step in range(start, stop):
        for i in range(count):
            if not placed[i]:
                scores[step, i] = 0.0
                for j in range(count):
                    if before[j, i] and not placed[j]:
                        scores[step, i] = np.inf
        order[step] = _most_exogenous(
            residuals[1], correlation, before, placed, losses, own, scores[step], complete
        )
        placed[order[step]] = True
        _regress_out(residuals, correlation, placed, order[step])


@compiled
def _most_exogenous(
    data: np.ndarray,
    correlation: np.ndarray,
    before: np.ndarray,
    placed: np.ndarray,
    losses: np.ndarray,
    own: np.ndarray,
    score: np.ndarray,
    complete: bool,
) -> int:
    """A score only grows, so extend the lowest until it is whole: no other can then beat it.

    `losses[i, j]` remembers min(0, D_ij)^2 from earlier rounds, or guesses it. Meeting its worst rivals
    first puts a candidate out of the race soonest.
    """
    count = len(score)
    after = np.zeros((count, count))
    met = np.zeros((count, count), np.bool_)
    for i in range(count):
        for j in range(count):
            met[i, j] = i == j or placed[j]
    whole = np.zeros(count, np.bool_)
    winner = -1
    while True:
        i = -1
        for j in range(count):
            if not whole[j] and score[j] < np.inf and (i < 0 or score[j] < score[i]):
                i = j
        if i < 0:
            break
        rival = -1
        for j in range(count):
            if not met[i, j] and (rival < 0 or losses[i, j] > losses[i, rival]):
                rival = j
        if rival < 0:
            whole[i] = True
            winner = i if winner < 0 else winner
            if complete:
                continue
            break
        after[i, rival], after[rival, i] = pair_entropies(data[i], data[rival], correlation[i, rival])
        difference = own[rival] + after[i, rival] - own[i] - after[rival, i]
        if before[i, rival]:
            difference = 0.0
        losses[i, rival] = min(0.0, difference) ** 2
        losses[rival, i] = max(0.0, difference) ** 2
        score[i] += losses[i, rival]
        score[rival] += losses[rival, i]
        met[i, rival] = met[rival, i] = True
    for i in range(count):
        own[i] = after[i, winner]  # The winner met them all, so next round's H(x_i) are known.
    return winner


@compiled
def _regress_out(
    residuals: tuple[np.ndarray, np.ndarray], correlation: np.ndarray, placed: np.ndarray, chosen: int
) -> None:
    """Replace each remaining variable by its standardised residual; correlations follow in closed form."""
    data, single = residuals
    count, rows = data.shape
    rho = correlation[chosen]
    scale = np.zeros(count)
    source = data[chosen]
    for i in range(count):
        if not placed[i]:
            left = 1 - rho[i] ** 2
            column = data[i]
            copy = single[i]
            scale[i] = 1 / np.sqrt(left) if left > _TINY else 0.0  # A resample can leave nothing.
            slope = rho[i]
            stretch = scale[i]
            for row in range(rows):
                copy[row] = column[row] = (column[row] - slope * source[row]) * stretch
    for i in range(count):
        for j in range(count):
            if i != j and not placed[i] and not placed[j]:
                partial = (correlation[i, j] - rho[i] * rho[j]) * scale[i] * scale[j]
                correlation[i, j] = max(-1.0, min(1.0, partial))
