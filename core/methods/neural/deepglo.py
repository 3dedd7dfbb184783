"""DeepGLO (Sen, Yu and Dhillon 2019).

The global part factorises the standardised series, Y ~ FX, and minimises

    mean over observed cells (Y - FX)^2 + lambda mean (X - T(X))^2

where T(X) is a TCN's forecast of each pattern from its own past. The factors and T train in turn. The hybrid
part is a second TCN, shared by all series, which takes a series' past, the global forecast F T(X) and the
place in each season.
"""

from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from ...runtime.progress import Progress, Step, part
from ..forecaster import Factors, Prediction, Task
from ..trmf.factorisation import leading_patterns
from .history import History, stretches
from .tcn import Stepper
from .training import Chance, Schedule, Trainer, best_device

_SCHEDULE = Schedule(rate=5e-3, batches=50, rounds=24, patience=8, warm_up=4)
_RANK = 16
_LAMBDA = 0.2
_TURNS = 4
_FACTOR_STEPS = 10
_LAST_ROUNDS = 2


class GlobalPart:
    """The loadings F (series x rank), the patterns X (rank x steps) and the network that forecasts X."""

    def __init__(self, history: History, chance: Chance) -> None:
        self._history = history
        known = history.values[:, : history.split]
        rank = max(1, min(_RANK, len(known) // 2, history.split // 4))
        start = torch.tensor(leading_patterns(known.T.cpu().numpy(), rank).T).to(known)
        self.patterns = (start / start.square().mean(dim=1, keepdim=True).sqrt().clamp(min=1e-6)).contiguous()
        self.loadings = known @ self.patterns.T / history.split
        whole = known.new_ones(rank, history.steps)
        self.trainer = Trainer(
            Stepper(history.split, history.seasons, chance, guided=False),
            lambda network, end: network.loss(self.patterns, whole, end),
            _SCHEDULE,
        )

    def fit(self, progress: Progress) -> None:
        """Fit all three to the steps that are not held back. The patterns then follow the rest."""
        split = self._history.split
        values = self._history.values[:, :split]
        seen = self._history.seen[:, :split]
        # These share their memory with the attributes, which so follow each step.
        f = self.loadings.detach().requires_grad_()
        x = self.patterns.detach().requires_grad_()
        optimiser = torch.optim.Adam([f, x], 0.01)
        losses: list[float] = []
        for turn in range(_TURNS + 1):
            curves = {"On the shared patterns": tuple(losses)} if losses else {}
            step = Step(turn / (_TURNS + 1), "DeepGLO is finding shared patterns", curves)
            losses.append(self.trainer.round(split, progress, step))
            for _ in range(_FACTOR_STEPS if turn < _TURNS else 0):
                progress(step)
                optimiser.zero_grad()
                misfit = ((values - f @ x).square() * seen).sum() / seen.sum().clamp(min=1)
                (misfit + _LAMBDA * (x - self.trainer.averaged.followed(x)).square().mean()).backward()
                optimiser.step()
        self.patterns = torch.cat([self.patterns, self._projected(self._history.values[:, split:])], dim=1)

    def _projected(self, values: Tensor) -> Tensor:
        """The patterns at other steps, by ridge regression on the loadings."""
        f = self.loadings.double()
        ridge = 1e-4 * len(f) * torch.eye(f.shape[1]).to(f)
        return torch.linalg.solve(f.T @ f + ridge, f.T).float() @ values

    def followed(self) -> Tensor:
        """Series x steps: the global forecast of each step from the one before."""
        return self.loadings @ self.trainer.averaged.followed(self.patterns)

    def rolled(self, origins: Tensor, horizon: int) -> Tensor:
        """The patterns' futures: origins x rank x horizon, each kept within one range of its past."""
        low, high = self.patterns.aminmax(dim=1, keepdim=True)
        return self.trainer.averaged.rolled(self.patterns, origins, horizon).clamp(
            2 * low - high, 2 * high - low
        )


def deepglo(values: np.ndarray, task: Task, progress: Progress) -> Prediction:
    chance = Chance(task.seed, best_device())
    history = History.of(values, task.reach, task.seasons, chance.device)
    shared = GlobalPart(history, chance)
    shared.fit(part(progress, 0.0, 0.25))
    guide = shared.followed()
    hybrid = Trainer(
        Stepper(history.split, history.seasons, chance, guided=True),
        lambda network, end: network.loss(history.values, history.seen, end, guide),
        _SCHEDULE,
    )

    def forecast(network: Stepper, origins: Tensor, patterns: Tensor) -> Tensor:
        before = stretches(guide, origins - network.context, network.context)
        ahead = torch.cat([before, shared.loadings @ patterns], dim=2)
        return network.rolled(history.values, origins, patterns.shape[2], ahead)

    origins, leads = history.checks(task.reach)
    patterns = shared.rolled(origins, leads)
    hybrid.fit(
        history.split,
        lambda network: history.error(forecast(network, origins, patterns), origins),
        part(progress, 0.25, 0.9),
        "DeepGLO is training",
    )

    # The held-back steps are the latest, and so the ones that matter most.
    step = replace(hybrid.step, fraction=0.9)
    shared.trainer.round(history.steps, progress, step)
    guide = shared.followed()
    for _ in range(_LAST_ROUNDS):
        hybrid.round(history.steps, progress, step)

    end = origins.new_tensor([history.steps])
    future = shared.rolled(end, task.horizon)
    factors = Factors(
        torch.cat([shared.patterns, future[0]], dim=1).T.double().cpu().numpy(),
        shared.loadings.double().cpu().numpy() * history.scale[:, None],
        history.centre,
    )
    return Prediction(history.restored(forecast(hybrid.averaged, end, future)[0]), factors)
