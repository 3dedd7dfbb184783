"""Columns that are the total or the average of others, known by their arithmetic whatever their names."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from .rounding import rounding_step

_MOST_ROWS = 500
_PROBE_ROWS = 7
_LONGEST_RUN = 120
_MOST_SCATTERED = 60
_WINDOW = 40
# A typing error in a row or two does not stop a column from being the total.
_LEAST_AGREEING = 0.95
# Rounding excuses a difference only if it is small beside the total's own changes.
_ROUNDING_SHARE = 0.05


def total_columns(frame: pd.DataFrame) -> dict[str, tuple[str, ...]]:
    """Each column that is the sum of two or more others, with those parts. A blank part counts as zero."""
    return _summaries(frame, average=False)


def average_columns(frame: pd.DataFrame) -> dict[str, tuple[str, ...]]:
    """Each column that is the mean of the two or more beside it, with those parts. Blanks are skipped."""
    return _summaries(frame, average=True)


def _summaries(frame: pd.DataFrame, *, average: bool) -> dict[str, tuple[str, ...]]:
    numeric = [position for position, dtype in enumerate(frame.dtypes) if dtype.kind in "iuf"]
    if len(numeric) < 3 or len(frame) < 3:
        return {}
    sample = frame.iloc[_spaced(len(frame), _MOST_ROWS), numeric]
    values = sample.to_numpy(float, na_value=np.nan)
    values = np.where(np.isfinite(values), values, np.nan)
    slack = _ROUNDING_SHARE * np.ma.masked_invalid(values).std(axis=0).filled(0)

    found: dict[int, np.ndarray] = {}
    searches = (_runs,) if average else (_runs, _scattered)
    for search in searches:
        # Once the quarters are set aside, the months stand together beside their year.
        while len(pool := np.setdiff1d(np.arange(len(numeric)), list(found))) > 2:
            before = len(found)
            for total, parts in search(values[:, pool], slack[pool], average):
                total, parts = int(pool[total]), pool[parts]
                fresh = total not in found and found.keys().isdisjoint(parts)
                if fresh and _agrees(values[:, total], values[:, parts], slack[total], average):
                    found[total] = parts
            if len(found) == before:
                break
    names = sample.columns
    return {names[total]: tuple(names[found[total]]) for total in sorted(found)}


def _spaced(count: int, most: int) -> np.ndarray:
    return np.linspace(0, count - 1, min(count, most), dtype=int)


def _runs(values: np.ndarray, slack: np.ndarray, average: bool) -> Iterator[tuple[int, np.ndarray]]:
    """Columns that, in a few rows, match a run of columns just before or after them. Shortest first."""
    fullest = np.argsort(-(np.nan_to_num(values) != 0).sum(axis=1), kind="stable")[: max(len(values) // 4, 3)]
    probe = values[fullest[_spaced(len(fullest), _PROBE_ROWS)]]
    width = probe.shape[1]
    sums = np.pad(np.nancumsum(probe, axis=1), ((0, 0), (1, 0)))
    counts = np.pad(np.cumsum(~np.isnan(probe), axis=1), ((0, 0), (1, 0)))

    column = np.arange(width)
    spans = []
    for length in range(2, min(width, _LONGEST_RUN + 1)):
        spans += [(column - length, column), (column + 1, column + 1 + length)]
    spans += [(np.zeros_like(column), column), (column + 1, np.full_like(column, width))]
    for starts, ends in spans:
        totals = np.flatnonzero((starts >= 0) & (ends <= width) & (ends - starts >= 2) & (slack > 0))
        expected = sums[:, ends[totals]] - sums[:, starts[totals]]
        if average:
            expected /= np.maximum(counts[:, ends[totals]] - counts[:, starts[totals]], 1)
        claimed = probe[:, totals]
        close = (np.abs(claimed - expected) <= slack[totals]) & (claimed != 0)
        for total in totals[close.sum(axis=0) >= len(probe) - 1]:
            yield total, np.arange(starts[total], ends[total])


def _scattered(values: np.ndarray, slack: np.ndarray, average: bool) -> Iterator[tuple[int, np.ndarray]]:
    """Columns whose regression on all the others, with no negative weight, has weights of only 0 and 1."""
    rows, width = values.shape
    if width > _MOST_SCATTERED:  # In a wide table, a subtotal stands near its parts.
        for first in range(0, width - _WINDOW // 2, _WINDOW // 2):
            near = slice(first, first + _WINDOW)
            for column, parts in _scattered(values[:, near], slack[near], average):
                yield first + column, first + parts
        return
    if rows < width + 3:
        return
    filled = np.nan_to_num(values)
    sizes = np.linalg.norm(filled, axis=0).clip(min=1e-300)
    scaled = filled / sizes
    # The inverse's diagonal gives every column's unexplained part at once, and few have none.
    precision = np.linalg.inv(scaled.T @ scaled + 1e-12 * np.eye(width))
    unexplained = sizes / np.sqrt(np.abs(np.diag(precision)) * rows)
    for total in np.flatnonzero(unexplained < slack):
        from scipy.optimize import nnls

        others = np.delete(np.arange(width), total)
        weights = nnls(scaled[:, others], filled[:, total], maxiter=100 * width)[0] / sizes[others]
        yield int(total), others[np.abs(weights - 1) < 0.2]


def _agrees(total: np.ndarray, parts: np.ndarray, slack: float, average: bool) -> bool:
    """Whether the claim holds row by row, as nearly as rounding allows."""
    stated = ~np.isnan(total)
    total = total[stated]
    parts = parts[stated]
    filled = np.nan_to_num(parts)
    used = (filled != 0).any(axis=0)
    copies = (filled == total[:, None]).all(axis=0)
    if used.sum() < 2 or copies.any() or np.count_nonzero(total) < 3:
        return False
    expected = filled.sum(axis=1)
    rounding = rounding_step(parts) / 2
    if average:
        expected /= np.maximum((~np.isnan(parts)).sum(axis=1), 1)
    else:
        rounding *= used.sum()
    allowed = min(rounding + rounding_step(total) / 2, slack) + 1e-6 * np.abs(total)
    telling = (total != 0) | (expected != 0)
    # A column that nearly repeats one part would otherwise take any small column for a second.
    needed = np.abs(total[:, None] - filled).max(axis=0).min() > 2 * allowed.max()
    return needed and np.mean((np.abs(total - expected) <= allowed)[telling]) >= _LEAST_AGREEING
