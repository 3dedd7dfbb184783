"""Finding what orders a table's rows in time, and what parts them into groups such as shops or machines."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..limits import MOST_REPEATS
from ..tidy import is_identifier, name_words
from .time_columns import find_time
from .times import part_of, row_times

_ALL_BUT = 0.99
# Counts that arise by chance have a variance near their mean.
_STEADY = 0.4
# The most different values that a key can have, as a share of the rows: with a time, and without.
_MOST_SERIES = 0.7
_MOST_LABELS = 0.2
# The share of all times that the average series must have, and its fewest rows.
_LABELLED_FILL = 0.05
_NUMBERED_FILL = 0.4
_SHORTEST_SERIES = 1.2
_LEAST_GAIN = 1.02
_GROUP_NAME = re.compile(
    r"\b(?:shop|store|machine|site|station|sensor|item|product|dept|group|series|subject)$"
)


@dataclass(frozen=True)
class Structure:
    time: tuple[str, ...] = ()
    groups: tuple[str, ...] = ()


def find_structure(frame: pd.DataFrame) -> Structure:
    """The time columns, and the fewest columns that tell apart the rows of one time. Either may be empty."""
    frame = frame.loc[:, ~frame.columns.duplicated()]
    time = find_time(frame)
    groups = find_groups(frame, time)
    if time and frame.dropna(subset=list(time)).duplicated([*time, *groups]).mean() > MOST_REPEATS:
        # Cars have a model year, but no car comes before another.
        return Structure((), groups or find_groups(frame, ()))
    return Structure(time, groups)


def find_groups(frame: pd.DataFrame, time: tuple[str, ...]) -> tuple[str, ...]:
    when = row_times(frame, time)[0].factorize()[0] if time else np.arange(len(frame))
    frame, when = frame[when >= 0], when[when >= 0]
    if len(frame) < 2 or (time and when.max() + 1 == len(frame)):
        return ()
    labels: dict[str, np.ndarray] = {}
    numbered: dict[str, np.ndarray] = {}
    for name, column in frame.iloc[:, :200].items():
        if name in time or column.dtype.kind in "Mm" or part_of(column):
            continue
        label = column.dtype.kind in "Ob" or is_identifier(column) or _GROUP_NAME.search(name_words(name))
        if label or (time and column.dtype.kind in "iu"):
            codes, distinct = column.factorize(use_na_sentinel=False)
            if 1 < len(distinct) <= len(frame) * (_MOST_SERIES if time else _MOST_LABELS):
                (labels if label else numbered)[name] = codes
    if not time:
        return tuple(labels)[:1]
    groups, cells = _separating(when, labels)
    if cells < _ALL_BUT * len(frame):
        # Plain numbers label series only if they recur at every time, which a measurement would not.
        recurring = (name for name, codes in numbered.items() if _recurs(when, codes))
        compact_first = sorted(
            recurring, key=lambda name: float(frame[name].max()) - float(frame[name].min())
        )
        wider, cells = _separating(
            when, labels | {name: numbered[name] for name in compact_first}, fill=_NUMBERED_FILL
        )
        if cells >= _ALL_BUT * len(frame):
            return tuple(name for name in frame.columns if name in wider)
    return groups


def _recurs(when: np.ndarray, codes: np.ndarray) -> bool:
    """Whether each code has about as many rows at one time as at another. Chance would scatter them more."""
    times = int(when.max()) + 1
    cells = pd.Series(codes * times + when).value_counts()
    if len(cells) >= _ALL_BUT * len(codes):
        return True
    code = cells.index // times
    mean = cells.groupby(code).sum() / times
    variance = (cells**2).groupby(code).sum() / times - mean**2
    return bool(variance.sum() <= _STEADY * mean.sum())


def _separating(
    when: np.ndarray, keys: dict[str, np.ndarray], fill: float = _LABELLED_FILL
) -> tuple[tuple[str, ...], int]:
    """Keys, added while they part rows of the same time into series that are not mostly empty."""
    chosen: list[str] = []
    series, times = np.zeros_like(when), int(when.max()) + 1
    cells = times
    while cells < len(when):
        trials = {}
        for name, codes in keys.items():
            if name not in chosen:
                joined = pd.factorize(series * (int(codes.max()) + 1) + codes)[0]
                count = len(pd.unique(joined * times + when))
                parts_more = count > _LEAST_GAIN * cells
                mean_length = count / (joined.max() + 1)
                if parts_more and mean_length >= max(fill * times, _SHORTEST_SERIES):
                    trials[name] = (count, -joined.max(), joined)
        if not trials:
            break
        best = max(trials, key=lambda name: trials[name][:2])
        cells, _, series = trials[best]
        chosen.append(best)
    return tuple(name for name in keys if name in chosen), cells
