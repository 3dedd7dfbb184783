"""What groups of rows do to an estimate: they are held fixed, and they share their errors."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ...stats.groups import demeaned, group_codes, group_count, grouped_folds, time_blocks
from ...stats.timeline import Timeline

_FOLDS = 10
_VARIES = 0.01  # The share of the lever's variance that must lie within groups, for them to be held fixed.
_VARIES_IN_PERIOD = 0.1
_FEWEST_CLUSTERS = 10
_MANY_CLUSTERS = 30
_FEWEST_HELD_OUT = 4
_FEWEST_BLOCKS = 5


@dataclass(frozen=True, eq=False)
class Grouping:
    absorbed: dict[tuple[str, ...], np.ndarray]
    """The columns whose every level has a constant of its own, with each row's level."""
    assigned: tuple[str, ...]
    """The columns within whose groups the lever never changes."""
    clusters: np.ndarray | None
    """The groups whose rows share their errors, if the interval rests on those."""
    clusterings: list[np.ndarray]
    folds: np.ndarray

    @property
    def copies(self) -> float:
        """How many rows repeat one independent setting of the lever."""
        return (
            len(self.clusters) / group_count(self.clusters)
            if self.assigned and self.clusters is not None
            else 1
        )


def grouping_of(
    lever: np.ndarray, labels: Mapping[str, np.ndarray], dates: Timeline | None, time: tuple[str, ...]
) -> Grouping:
    """`labels` are the columns of groups, and `time` those of the `dates`."""
    timeline = None if dates and dates.spacing == "events" else dates
    singles: dict[tuple[str, ...], np.ndarray] = {
        (name,): group_codes(values) for name, values in labels.items()
    }
    singles = {key: codes for key, codes in singles.items() if 1 < group_count(codes) < len(lever)}
    changing = {key: codes for key, codes in singles.items() if _left(lever, {key: codes}) > _VARIES}
    absorbed = dict(changing)
    if len(changing) > 1:
        cells = {sum(changing, ()): group_codes(*changing.values())}
        absorbed = cells if timeline and _left(lever, cells) > _VARIES else absorbed
    if timeline:
        with_periods = absorbed | {time: group_codes(timeline.periods)}
        if _left(lever, with_periods) > _VARIES_IN_PERIOD * _left(lever, absorbed):
            absorbed = with_periods

    constant = {key: codes for key, codes in singles.items() if key not in changing}
    # A few groups that are held fixed are the whole population, and no sample of one.
    enough = [codes for codes in changing.values() if group_count(codes) >= _FEWEST_CLUSTERS]
    clusters = min([*constant.values()] or enough, key=group_count, default=None)
    blocks = time_blocks(timeline.periods) if timeline else group_codes(dates.periods) if dates else None
    clusterings = [] if clusters is None else [clusters]
    if blocks is not None and group_count(blocks) >= _FEWEST_BLOCKS:
        clusterings.append(blocks)
    rows = np.arange(len(lever))
    if all(group_count(codes) < _MANY_CLUSTERS for codes in clusterings):
        clusterings.append(rows)
    if clusters is not None and group_count(clusters) >= (_FEWEST_HELD_OUT if constant else _MANY_CLUSTERS):
        folds = grouped_folds(clusters, _FOLDS, lever)
    else:
        folds = grouped_folds(rows, _FOLDS, lever)
    return Grouping(absorbed, sum(constant, ()), clusters, clusterings, folds)


def _left(lever: np.ndarray, factors: Mapping[tuple[str, ...], np.ndarray]) -> float:
    return float(demeaned(lever, *factors.values()).var() / lever.var())
