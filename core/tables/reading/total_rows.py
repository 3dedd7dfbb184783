"""The arithmetic that shows a row to be the sum or the average of others. Columns are quantities."""

import math

import numpy as np

from .rounding import rounding_step

# Published parts and totals are rounded apart from each other, and a label is evidence too.
_LABELLED_TOLERANCE = 2e-3
# How much less a match says for each column that does not match, such as a ratio or an ID.
_MISMATCH_COST = 10
_LEAST_SUBTOTAL_STEPS = 20
_LONGEST_BLOCK = 1000


def adds_up(values: np.ndarray, positions: np.ndarray, claimed: np.ndarray, means: np.ndarray) -> np.ndarray:
    """Whether each claim is the sum or mean of all the values, or of the run just above or just below it."""
    sums = np.concatenate([[0], np.nancumsum(values)])
    counts = np.concatenate([[0], np.cumsum(~np.isnan(values))])
    edges = np.concatenate([[0], positions, [len(values)]])
    found = np.zeros(len(positions), bool)
    for start, end in ((0, len(values)), (edges[:-2], positions), (positions, edges[2:])):
        total = sums[end] - sums[start]
        count = counts[end] - counts[start]
        expected = np.where(means, total / np.maximum(count, 1), total)
        found |= (
            (count > 0) & (claimed != 0) & np.isclose(claimed, expected, rtol=_LABELLED_TOLERANCE, atol=0)
        )
    return found


def chance_of_match(row: np.ndarray, parts: np.ndarray) -> tuple[float, bool]:
    """Roughly how often a row of data would match the sums or means as well, and whether all are sums."""
    chance = 1.0
    sums = means = mismatches = 0
    for claimed, column in zip(row, parts.T, strict=True):
        known = column[~np.isnan(column)]
        if np.isnan(claimed) or len(known) < 2 or (known == claimed).all():
            continue
        if as_sum := _chance_as_sum(claimed, known):
            chance *= as_sum
            sums += 1
        elif as_mean := _chance_as_mean(claimed, known):
            chance *= as_mean
            means += 1
        else:
            chance *= _MISMATCH_COST
            mismatches += 1
    return 1.0 if mismatches and not sums else chance, sums > 0 and not (means or mismatches)


def _chance_as_sum(claimed: float, parts: np.ndarray) -> float | None:
    error = abs(claimed - parts.sum())
    if not claimed or error > _allowed(len(parts), rounding_step(np.append(claimed, parts)), claimed):
        return None
    largest = np.abs(parts).max()
    doubling = abs(claimed / largest - 2) < 0.02 if largest else True
    if doubling:
        # In 1, 2, 4, 8 each value is nearly the sum of those before.
        return 1.0
    distance = max(parts.std(), abs(claimed - parts.mean()))
    standing_out = np.count_nonzero(parts) if abs(claimed) > 2 * largest else 1
    return min(1.0, (2 * error + _resolution(np.append(claimed, parts))) / distance / standing_out)


def _chance_as_mean(claimed: float, parts: np.ndarray) -> float | None:
    error = abs(claimed - parts.mean())
    step = rounding_step(np.array([claimed]))
    if error > step / 2 + rounding_step(parts) / math.sqrt(12 * len(parts)) + 1e-9 * abs(claimed):
        return None
    window = max(2 * error, _resolution(np.append(claimed, parts)))
    return min(1.0, window / (math.sqrt(2 * math.pi) * parts.std())) if parts.std() else 1.0


def _allowed(count: int, step: float, total: float) -> float:
    """Rounding errors add up like a random walk. This is about three of its standard deviations."""
    return step * min(count / 2, math.sqrt(count)) + 1e-9 * abs(total)


def _resolution(values: np.ndarray) -> float:
    """The step of the grid that the values lie on: 100 for 300, 400 and 700, which match by chance easily."""
    step = rounding_step(values)
    if not step or np.abs(values).max() / step > 2**53:
        return 1e-9 * np.abs(values).max()
    return step * float(np.gcd.reduce(np.rint(values[:1000] / step).astype(np.int64)))


def subtotals(values: np.ndarray) -> np.ndarray:
    """The rows that cut the whole table into blocks, each being the sum of the block above it, or below."""
    down = np.arange(len(values))
    for column in values.T[:3]:
        # Either way, a grand total may come first.
        for order in (down, down[1:], down[::-1], down[-2::-1]):
            positions = np.sort(order[_block_ends(column[order])])
            if len(positions) and _hold_in_most_columns(values, positions):
                return positions
    return np.array([], int)


def _block_ends(column: np.ndarray) -> np.ndarray:
    step = rounding_step(column)
    ends: list[int] = []
    sizes: list[int] = []
    total = size = 0
    for row, value in enumerate(column.tolist()):
        if math.isnan(value):
            continue
        if size > _LONGEST_BLOCK:
            return np.array([], int)
        allowed = _allowed(size, step, value) if size > 1 else 0
        if value and size >= (1 if ends else 2) and abs(value - total) <= allowed:
            ends.append(row)
            sizes.append(size)
            total = size = 0
        else:
            total += value
            size += 1
    if len(ends) < 2:
        return np.array([], int)
    # What is left over may be a grand total, or a last block that is not finished.
    covering = size <= (max(sizes) if len(ends) > 2 else 1)
    # Doses of 10, 20 and 30, over and over, add up too.
    claims = column[ends]
    varied = 2 * len(set(claims)) > len(claims)
    fine = np.median(np.abs(claims)) >= _LEAST_SUBTOTAL_STEPS * _resolution(column[~np.isnan(column)])
    return np.array(ends if covering and varied and fine and np.median(sizes) >= 2 else [], int)


def _hold_in_most_columns(values: np.ndarray, positions: np.ndarray) -> bool:
    parts = values.copy()
    parts[positions] = np.nan
    holding = claiming = 0
    for column, claimed in zip(parts.T, values[positions].T, strict=True):
        as_sums = adds_up(column, positions, claimed, np.array(False))
        as_means = adds_up(column, positions, claimed, np.array(True))
        holding += np.mean(as_sums | as_means) >= 0.5
        claiming += not np.isnan(claimed).all()
    return 2 * holding >= claiming
