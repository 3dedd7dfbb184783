"""Finding what orders a table's rows in time, and what parts them into groups such as shops or machines."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..limits import MOST_REPEATS
from ..tidy import is_identifier, name_words
from .time_columns import find_time
from .times import part_of, row_times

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
            if 1 < len(distinct) <= len(frame) * (0.7 if time else 0.2):
                (labels if label else numbered)[name] = codes
    if not time:
        return tuple(labels)[:1]
    groups, cells = _separating(when, labels)
    if cells < 0.99 * len(frame) and numbered:
        # Plain numbers label series only if they make a full grid, which a measurement would not.
        wider, cells = _separating(when, labels | numbered, fill=0.7)
        return wider if cells == len(frame) else groups
    return groups


def _separating(
    when: np.ndarray, keys: dict[str, np.ndarray], fill: float = 0.05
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
                if count > 1.02 * cells and count >= max(fill * times, 1.2) * (joined.max() + 1):
                    trials[name] = (count, -joined.max(), joined)
        if not trials:
            break
        best = max(trials, key=lambda name: trials[name][:2])
        cells, _, series = trials[best]
        chosen.append(best)
    return tuple(name for name in keys if name in chosen), cells
