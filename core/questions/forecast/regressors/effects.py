"""An effect is a named set of columns, which stays or goes as one."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, Protocol

import numpy as np

Kind = Literal["trend", "season", "holidays", "calendar", "driver", "event"]
"""A "trend" only keeps the others' estimates true. It is left in the series, for the method to forecast."""
_NO_ROWS = slice(0)


class Regressor(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def kind(self) -> Kind: ...

    @property
    def likely(self) -> bool:
        """Whether it is to be expected, as when the user gave it. It then needs less proof."""

    def families(self, series: int, rows: slice) -> list[np.ndarray]:
        """Periods x columns, for each set of columns whose coefficients are alike in size."""


@dataclass(frozen=True, eq=False)
class CalendarEffect:
    name: str
    kind: Kind
    plain: tuple[np.ndarray, ...]
    resting: tuple[np.ndarray, ...] = ()
    """Columns that make a day more like a day of rest, in proportion to `rest_gap`."""
    rest_gap: np.ndarray | None = None
    """Periods x series: how the same hour of a day of rest differs from this period."""
    likely: bool = False

    def families(self, series: int, rows: slice) -> list[np.ndarray]:
        plain = [columns[rows] for columns in self.plain]
        if self.rest_gap is None:
            return plain
        return plain + [columns[rows] * self.rest_gap[rows, series, None] for columns in self.resting]


@dataclass(frozen=True, eq=False)
class EffectColumns:
    """The columns of several effects, side by side."""

    effects: Sequence[Regressor]
    chosen: np.ndarray
    """Which of all their columns are in use."""

    @classmethod
    def of(cls, effects: Sequence[Regressor]) -> "EffectColumns":
        width = sum(family.shape[1] for effect in effects for family in effect.families(0, _NO_ROWS))
        return cls(effects, np.arange(width))

    def __getitem__(self, columns: np.ndarray) -> "EffectColumns":
        """Fewer columns, without the effects that have none left."""
        chosen = self.chosen[columns]
        owners = self._labels[0]
        left = np.unique(owners[chosen])
        renumbered = np.cumsum(np.isin(owners, left)) - 1
        return EffectColumns([self.effects[number] for number in left], renumbered[chosen])

    def matrix(self, series: int, rows: slice = slice(None)) -> np.ndarray:
        whole = np.hstack([family for effect in self.effects for family in effect.families(series, rows)])
        return whole if whole.shape[1] == len(self.chosen) else whole.take(self.chosen, axis=1)

    @property
    def owners(self) -> np.ndarray:
        """Each column's effect, by its place in `effects`."""
        return self._labels[0][self.chosen]

    @property
    def families(self) -> np.ndarray:
        return self._labels[1][self.chosen]

    @cached_property
    def _labels(self) -> tuple[np.ndarray, np.ndarray]:
        each = [
            (number, family.shape[1])
            for number, effect in enumerate(self.effects)
            for family in effect.families(0, _NO_ROWS)
        ]
        owners, widths = np.array(each, int).reshape(-1, 2).T
        return np.repeat(owners, widths), np.repeat(np.arange(len(each)), widths)
