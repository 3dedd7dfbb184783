"""A table as the networks take it: standardised, its gaps bridged from the past, its end held back."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from ...stats.series import last_seen, latest, standardised

FAR = 1e3
"""In standard deviations. A network that feeds on its own output is held within this, short of overflow."""

_LONGEST_SEASON = 700
_CHECKED_CELLS = 100_000


@dataclass(frozen=True, eq=False)
class History:
    values: Tensor
    """Series x steps, without gaps."""
    seen: Tensor
    """1 where a value was observed and 0 where it was bridged. Only the first kind is a target."""
    centre: np.ndarray
    scale: np.ndarray
    seasons: tuple[int, ...]
    """Those that recur often enough to be learned, shortest first."""
    held: int
    """How many steps at the end are held back to decide when training stops."""

    @classmethod
    def of(cls, values: np.ndarray, horizon: int, seasons: Sequence[int], device: torch.device) -> "History":
        standard, centre, scale = standardised(values)
        steps = len(values)
        usable = tuple(season for season in sorted(seasons) if season <= min(0.4 * steps, _LONGEST_SEASON))
        filled, seen = (
            torch.tensor(np.ascontiguousarray(array.T), dtype=torch.float32, device=device)
            for array in (bridged(standard, usable), ~np.isnan(values))
        )
        return cls(filled, seen, centre, scale, usable, min(max(horizon, steps // 10), steps // 5))

    @property
    def steps(self) -> int:
        return self.values.shape[1]

    @property
    def split(self) -> int:
        """The first step that is held back."""
        return self.steps - self.held

    def checks(self, horizon: int) -> tuple[Tensor, int]:
        """Where the forecasts that are scored on the held-back steps begin, and how far they reach."""
        leads = min(horizon, self.held // 2, 48)
        count = np.clip(_CHECKED_CELLS // (leads * len(self.values)), 1, 32)
        origins = np.unique(np.linspace(self.steps - leads, self.split, count, dtype=int))
        return torch.tensor(origins, device=self.values.device), leads

    def error(self, forecasts: Tensor, origins: Tensor) -> Tensor:
        """Of forecasts (origins x series x steps ahead), against what happened."""
        actual, seen = (stretches(rows, origins, forecasts.shape[2]) for rows in (self.values, self.seen))
        return absolute_error(forecasts, actual, seen)

    def restored(self, future: Tensor) -> np.ndarray:
        """Steps x series, in the data's units."""
        return self.centre + self.scale * future.T.cpu().numpy()


def bridged(values: np.ndarray, seasons: Sequence[int]) -> np.ndarray:
    """Each gap takes the latest value from the same point of a season, or else the latest of all.

    Interpolation would show a network the value that it is about to be asked for. Before a series starts,
    it stands at its first value.
    """
    filled = values
    for season in [*sorted(seasons, reverse=True), 1]:
        padded = np.pad(filled, ((0, -len(values) % season), (0, 0)), constant_values=np.nan)
        cycles = padded.reshape(-1, season, values.shape[1])
        carried = np.take_along_axis(cycles, last_seen(cycles).clip(0), axis=0)
        filled = carried.reshape(padded.shape)[: len(values)]
    return np.where(np.isnan(filled), latest(filled[::-1]), filled)


def stretches(rows: Tensor, starts: Tensor, length: int) -> Tensor:
    """Starts x rows x length."""
    return rows.unfold(1, length, 1).transpose(0, 1)[starts]


def absolute_error(forecast: Tensor, actual: Tensor, seen: Tensor) -> Tensor:
    """The mean over the cells that were observed."""
    return ((forecast - actual).abs() * seen).sum() / seen.sum().clamp(min=1)
