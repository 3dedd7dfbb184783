"""LSTNet (Lai et al. 2018), for many steps at once.

A convolution across all series feeds a GRU, and a skip-GRU that steps one season at a time. For each step
ahead, a dense layer joins the GRU's state to the skip-GRU's state for that point of the season. A linear
autoregression, the same for every series, is added.
"""

from dataclasses import replace

import numpy as np
import torch
from torch import Tensor, nn

from ...runtime.progress import Progress, part
from ..forecaster import Prediction, Task
from .history import FAR, History, stretches
from .training import Chance, Schedule, Trainer, best_device

_SCHEDULE = Schedule(rate=1e-2, batches=20, rounds=20, patience=5, warm_up=0)
_FILTERS = 32
_WIDTH = 6
_STATE = 32
_SKIP_STATE = 8
_STEP_STATE = 16
_RECENT = 48
"""The steps that the GRU reads. What lies further back is left to the skip-GRU."""
_DROPOUT = 0.1
_BATCH_CELLS = 1_000_000


class Lstnet(nn.Module):
    """Batch x series x window -> batch x series x leads. Untrained, it is the autoregression alone."""

    def __init__(self, series: int, window: int, season: int, leads: int, chance: Chance) -> None:
        super().__init__()
        self.window, self.season, self.leads, self.chance = window, season, leads, chance
        # Adam moves every weight by about as much, which over thousands of series would be far too much.
        self.gain = series**-0.25
        bound = (series * _WIDTH) ** -0.5 / self.gain
        self.convolution = chance.layer(nn.Conv1d, series, _FILTERS, _WIDTH, bound=bound)
        self.gru = chance.layer(nn.GRU, _FILTERS, _STATE, bound=_STATE**-0.5)
        self.skip_gru = chance.layer(nn.GRU, _FILTERS, _SKIP_STATE, bound=_SKIP_STATE**-0.5)
        self.by_step = chance.layer(nn.Linear, _STATE, leads * _STEP_STATE, bound=_STATE**-0.5)
        self.dense = chance.layer(nn.Linear, _STEP_STATE + _SKIP_STATE, series, bound=0.0)
        self.lag_weights = torch.zeros(window, leads, device=chance.device)

    def forward(self, past: Tensor) -> Tensor:
        batch = len(past)
        level = past.mean(dim=2, keepdim=True)
        centred = past - level
        features = self._dropped((self.gain * self.convolution(centred)).relu()).permute(2, 0, 1)
        state = self._dropped(self.gru(features[-_RECENT:])[1][0])
        # Whole cycles up to the present, so that a cycle's first point is that of the first step ahead.
        cycles = features[len(features) % self.season :].reshape(-1, self.season * batch, _FILTERS)
        phases = (
            self._dropped(self.skip_gru(cycles[-_RECENT:])[1]).view(self.season, batch, -1).transpose(0, 1)
        )
        skipped = phases.repeat(1, -(-self.leads // self.season), 1)[:, : self.leads]
        joined = torch.cat([self.by_step(state).view(batch, self.leads, -1), skipped], dim=2)
        return level + centred @ self.lag_weights + self.dense(joined).transpose(1, 2)

    def _dropped(self, values: Tensor) -> Tensor:
        return self.chance.dropout(values, _DROPOUT) if self.training else values

    def rolled(self, rows: Tensor, origins: Tensor, horizon: int) -> Tensor:
        """Origins x series x horizon. Beyond its leads, the network carries on from its own forecasts."""
        past = stretches(rows, origins - self.window, self.window)
        parts = []
        for _ in range(0, horizon, self.leads):
            parts.append(self(past).clamp(-FAR, FAR))
            past = torch.cat([past, parts[-1]], dim=2)[..., -self.window :]
        return torch.cat(parts, dim=2)[..., :horizon]


def lag_weights(history: History, end: int, window: int, leads: int, chance: Chance) -> Tensor:
    """The autoregression (window x reach), by ridge regression reweighted towards least absolute error.

    Gradient descent would spend all of a short training on getting this far.
    """
    series = len(history.values)
    length = window + leads
    available = series * (end - length + 1)
    count = min(4 * available, 20_000, 4_000_000 // window)
    chosen = chance.integers(series - 1, count)
    starts = chance.integers(end - length, count)
    values = history.values.unfold(1, length, 1)[chosen, starts].double()
    seen = history.seen.unfold(1, leads, 1)[chosen, starts + window].double().mean(dim=1, keepdim=True)
    past, future = (values - values[:, :window].mean(dim=1, keepdim=True)).split([window, leads], dim=1)
    errors = future
    identity = torch.eye(window).to(past)
    for _ in range(4):
        size = errors.abs().mean(dim=1, keepdim=True)
        trust = seen / (size + 0.1 * size.mean() + 1e-6)
        # A prior under which the squares of the weights add up to about 1.
        ridge = window * (trust * size**2).sum() / min(available, count) + 1e-6 * (trust.sum() + 1)
        weights = torch.linalg.solve((trust * past).T @ past + ridge * identity, (trust * past).T @ future)
        errors = future - past @ weights
    return weights.float()


def lstnet(values: np.ndarray, task: Task, progress: Progress) -> Prediction:
    chance = Chance(task.seed, best_device())
    history = History.of(values, task.reach, task.seasons, chance.device)
    series = len(history.values)
    season = min(history.seasons, default=1)
    window = max(max(history.seasons, default=1) + _WIDTH, min(max(_RECENT, 3 * season), history.split // 2))
    leads = min(task.reach, _RECENT, (history.split - window) // 3)
    batch = min(max(_BATCH_CELLS // (series * window), 1), 32)

    def loss(network: Lstnet, end: int) -> Tensor:
        starts = chance.integers(end - window - leads, batch)
        return history.error(network(stretches(history.values, starts, window)), starts + window)

    network = Lstnet(series, window, season, leads, chance)
    network.lag_weights = lag_weights(history, history.split, window, leads, chance)
    trainer = Trainer(network, loss, _SCHEDULE)
    origins, checked = history.checks(task.reach)
    trainer.fit(
        history.split,
        lambda averaged: history.error(averaged.rolled(history.values, origins, checked), origins),
        part(progress, 0.0, 0.9),
        "LSTNet is training",
    )

    # The held-back steps are the latest, and so the ones that matter most.
    network.lag_weights = lag_weights(history, history.steps, window, leads, chance)
    trainer.averaged.lag_weights = network.lag_weights
    if trainer.best_round:
        trainer.round(history.steps, progress, replace(trainer.step, fraction=0.9))
    end = origins.new_tensor([history.steps])
    return Prediction(history.restored(trainer.averaged.rolled(history.values, end, task.horizon)[0]))
