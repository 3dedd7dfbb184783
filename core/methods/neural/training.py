"""Training a network: its own random numbers, rounds of a fixed size, and early stopping."""

import copy
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

import torch
from torch import Tensor, nn

from ...runtime.progress import Progress, Step

Network = TypeVar("Network", bound=nn.Module)

_AVERAGING = 0.05


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


class Chance:
    """One model's random numbers. PyTorch's own stream is shared by all threads, so it is never used.

    They are drawn on the CPU, so that a seed means the same on any device.
    """

    def __init__(self, seed: int, device: torch.device) -> None:
        self.device = device
        self._generator = torch.Generator().manual_seed(seed)

    def integers(self, highest: int, count: int) -> Tensor:
        """From 0 to `highest`, both included."""
        return torch.randint(highest + 1, (count,), generator=self._generator).to(self.device)

    def normal(self, shape: torch.Size) -> Tensor:
        return torch.randn(shape, generator=self._generator).to(self.device)

    def dropout(self, values: Tensor, share: float) -> Tensor:
        kept = torch.rand(values.shape, generator=self._generator) >= share
        return values * kept.to(self.device) / (1 - share)

    def layer(self, kind: Callable[..., Network], *sizes: int, bound: float) -> Network:
        """A layer with weights uniform within `bound`. On the meta device its constructor draws nothing."""
        layer = kind(*sizes, device="meta").to_empty(device=self.device)
        for weights in layer.parameters():
            weights.detach().copy_(bound * (2 * torch.rand(weights.shape, generator=self._generator) - 1))
        return layer


@dataclass(frozen=True)
class Schedule:
    """How much to train. These are counts, so that a busy computer gives the same forecast as an idle one."""

    rate: float
    batches: int
    """In one round."""
    rounds: int
    """At most."""
    patience: int
    """Training stops after this many rounds without a better error on the held-back steps."""
    warm_up: int
    """The first round that may count as the best. Round 0 is the untrained network."""


class Trainer(Generic[Network]):
    """Adam on `loss(network, end)`, the error on a random batch from the steps before `end`.

    Forecasts come from `averaged`, a running average of the weights, which is free of the last batch's noise.
    """

    def __init__(self, network: Network, loss: Callable[[Network, int], Tensor], schedule: Schedule) -> None:
        self._network, self._loss, self._schedule = network, loss, schedule
        self._optimiser = torch.optim.Adam(network.parameters(), schedule.rate)
        # Moving a copy, even to where it is, packs a GRU's weights together again as cuDNN needs them.
        self.averaged = copy.deepcopy(network).to(next(network.parameters()).device).requires_grad_(False)
        self.averaged.eval()
        self.best_round = 0
        self.step = Step(0.0, "")
        """The latest report of `fit`, which holds its loss curves."""

    def round(self, end: int, progress: Progress, step: Step) -> float:
        """Train for one round, reporting `step` throughout, and give the mean loss."""
        losses = []
        for _ in range(self._schedule.batches):
            progress(step)
            self._optimiser.zero_grad()
            loss = self._loss(self._network, end)
            loss.backward()
            nn.utils.clip_grad_norm_(self._network.parameters(), 1.0)
            self._optimiser.step()
            for mean, weights in zip(self.averaged.parameters(), self._network.parameters(), strict=True):
                mean.lerp_(weights.detach(), _AVERAGING)
            losses.append(loss.detach())
        return torch.stack(losses).mean().item()

    def fit(self, end: int, check: Callable[[Network], Tensor], progress: Progress, message: str) -> None:
        """Train until `check`, the error on the steps from `end` on, stops falling; then keep the best."""
        schedule = self._schedule
        trained: list[float] = []
        held: list[float] = []
        least = check(self.averaged).item()
        best = copy.deepcopy(self.averaged.state_dict())
        self.step = Step(0.0, message)
        while len(held) < min(schedule.rounds, self.best_round + schedule.patience):
            trained.append(self.round(end, progress, self.step))
            held.append(check(self.averaged).item())
            if held[-1] <= least or len(held) <= schedule.warm_up:
                least, best, self.best_round = held[-1], copy.deepcopy(self.averaged.state_dict()), len(held)
            curves = {"On the training data": tuple(trained), "On held-back data": tuple(held)}
            self.step = replace(self.step, fraction=len(held) / schedule.rounds, curves=curves)
            progress(self.step)
        self._network.load_state_dict(best)
        self.averaged.load_state_dict(best)
