"""The panel: periods down, series across, and what is known of each cell."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from enum import IntEnum

import numpy as np
import pandas as pd

from ....notes import Note
from ...measures import Quantity
from ..calendars import Calendar
from ..settings import Period
from ..timeline import as_stamps, like, when

Key = tuple[str, ...]


class Cell(IntEnum):
    OBSERVED = 0
    ZERO = 1
    """No row, which is taken to mean that nothing happened."""
    MISSING = 2
    PARTIAL = 3
    """Rows for only part of the period. The value is an estimate of the whole, or NaN."""
    UNOPENED = 4
    """The series had not begun when the period did."""
    CLOSED = 5
    """The series had ended before the period did."""


def is_whole(states: np.ndarray) -> np.ndarray:
    return states <= Cell.ZERO


def is_gap(states: np.ndarray) -> np.ndarray:
    """Where something happened that the table does not hold, or not in full."""
    return (states == Cell.MISSING) | (states == Cell.PARTIAL)


@dataclass(frozen=True)
class Overlap:
    """A series that contains others. Each is given by its place in the panel."""

    whole: int
    parts: tuple[int, ...]
    exact: bool
    """Whether the parts make up all of it."""


@dataclass(frozen=True)
class Subtotal:
    """The sum of the series that have these tags. None stands for any: ("North", None)."""

    keys: tuple[str | None, ...]

    def __post_init__(self) -> None:
        object.__setattr__(self, "keys", tuple(self.keys))

    def __str__(self) -> str:
        return " | ".join(part for part in self.keys if part is not None)


def is_sum(series: Hashable | None) -> bool:
    """Whether this stands for the total or a subtotal, and not for one series."""
    return series is None or isinstance(series, Subtotal)


@dataclass(frozen=True, eq=False, kw_only=True)
class Panel:
    frame: pd.DataFrame
    """The values that models learn from, NaN where unknown. Its columns are the labels that are drawn."""
    recorded: np.ndarray
    """What the table's rows hold, periods x series: `values`, with a part period as it was written."""
    states: np.ndarray
    """Periods x series, each a `Cell`."""
    ended: np.ndarray
    """For each series, whether it has closed, which may be after the last whole period."""
    calendar: Calendar
    keys: tuple[Key, ...]
    """Each series' names: ("North", "Bread"), or in a wide table just its column's."""
    key_names: tuple[str, ...] = ("Series",)
    groupings: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """Other columns that sort the series into groups, such as a region, with each series' value."""
    overlaps: tuple[Overlap, ...] = ()
    measures: tuple[Quantity, ...]
    quantity: Quantity | None = None
    """What every series measures, if they were made from one column of values."""
    volumes: np.ndarray | None = None
    """Periods x series: what each average is taken over, such as a rate's impressions, if that is known."""
    notes: tuple[Note, ...] = ()
    coarser: tuple[Period, ...] = ()
    """The periods into which the table's own stamps can be gathered."""

    @property
    def values(self) -> np.ndarray:
        return np.ascontiguousarray(self.frame.to_numpy(float))

    @property
    def unit(self) -> str:
        """One period, as a noun that takes an s in the plural."""
        return self.calendar.unit

    def when(self, stamp: object) -> str:
        return when(stamp, self.unit)

    def extent(self, stamps: pd.Index) -> str:
        """ "1 Jan 2024 to 31 Mar 2024"."""
        return f"{self.when(stamps.min())} to {self.when(stamps.max())}"

    @property
    def tags(self) -> dict[str, tuple[str, ...]]:
        """The keys and then the groupings, each with its value for every series."""
        return dict(zip(self.key_names, zip(*self.keys, strict=True), strict=True)) | self.groupings

    def members(self, series: Hashable | None = None) -> np.ndarray:
        """A mask of one series, of a `Subtotal`'s or, for None, of the total's, closed ones included.

        Of a whole and its parts, a sum takes the parts if they make up all of it, and otherwise the whole.
        """
        if not is_sum(series):
            return np.arange(len(self.keys)) == self.frame.columns.get_loc(series)
        chosen = np.ones(len(self.keys), bool)
        if isinstance(series, Subtotal):
            for wanted, tags in zip(series.keys, self.tags.values(), strict=False):
                chosen &= wanted is None or np.array(tags, object) == wanted
        counted = chosen.copy()
        for each in self.overlaps:
            if chosen[each.whole]:
                parts = list(each.parts)
                counted[each.whole if each.exact and chosen[parts].all() else parts] = False
        return counted

    @property
    def weights(self) -> tuple[float, ...]:
        """What each series lately counts for in an average of them all. Empty if they count alike."""
        return (
            () if self.volumes is None else tuple(self.volumes[-max(1, len(self.frame) // 4) :].sum(axis=0))
        )

    @property
    def running(self) -> np.ndarray:
        """A mask of the series that have a value, and have not closed."""
        return ~self.ended & self.frame.notna().any().to_numpy()

    def stamps(self, rows: np.ndarray) -> pd.Index:
        """The times of these rows, which may lie beyond either end."""
        index = self.frame.index
        return like(self.calendar.stamps(self.calendar.positions(index[:1]) + rows), index)

    def future(self, count: int) -> pd.Index:
        """The `count` periods after the last row."""
        return self.stamps(len(self.frame) + np.arange(count))

    @property
    def names(self) -> list[str]:
        """What can be named: the keys that stand for several series, such as a shop, and then each series."""
        uses = Counter(name for column in zip(*self.keys, strict=True) for name in column)
        shared = (name for name, count in uses.items() if 1 < count < len(self.keys))
        return list(dict.fromkeys((*shared, *map(str, self.frame.columns))))

    def named(self, name: Hashable) -> np.ndarray:
        """A mask of the series with this label or else of all with this key, such as a shop."""
        labelled = np.array([str(label) == str(name) for label in self.frame.columns])
        return labelled if labelled.any() else np.array([str(name) in key for key in self.keys])

    def rows(self, index: pd.Index) -> np.ndarray:
        """The row of `frame` to which each of these stamps belongs. It may lie beyond either end."""
        return self.calendar.positions(as_stamps(index)) - self.calendar.positions(self.frame.index[:1])

    def until(self, count: int) -> "Panel":
        """The first `count` periods."""
        states = self.states[:count]
        return replace(
            self,
            frame=self.frame.iloc[:count],
            recorded=self.recorded[:count],
            states=states,
            volumes=None if self.volumes is None else self.volumes[:count],
            ended=states[-1] == Cell.CLOSED,
            notes=(),
        )
