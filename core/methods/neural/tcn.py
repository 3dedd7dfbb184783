"""A temporal convolutional network (causal, dilated) with LeveledInit (Sen, Yu and Dhillon 2019)."""

import itertools
import math
from collections.abc import Sequence

import torch
from torch import Tensor, nn

from .history import FAR, absolute_error, stretches
from .training import Chance

_CHANNELS = 16
_SHAPES = ((3, 4), (3, 3), (3, 2), (2, 2))
"""Kernel and depth, from the largest network to the smallest."""
_SPAN = 48
_BLUR = 0.7
"""The noise on the last value in training, as a share of the usual change from one season to the next."""
_BATCH_CELLS = 2048


class Tcn(nn.Module):
    """Batch x inputs x steps -> batch x steps. Layer l has dilation 2^l.

    Nothing is padded: the first output belongs to step `field`, the first with all its past in view.

    LeveledInit: in every layer the first filter starts at 1 / kernel on the first channel, and at 0 on the
    others. The untrained network so gives a local mean of its first input, whatever that input's size. That
    channel is not rectified, so this holds for negative values too.
    """

    def __init__(self, inputs: int, channels: int, kernel: int, depth: int, chance: Chance) -> None:
        super().__init__()
        self.kernel, self.field = kernel, field_of(kernel, depth)
        widths = [inputs, *[channels] * (depth - 1), 1]
        self.layers = nn.ModuleList(
            chance.layer(nn.Conv1d, before, after, kernel, bound=math.sqrt(3 / (before * kernel)))
            for before, after in itertools.pairwise(widths)
        )
        self.shortcut = chance.layer(nn.Conv1d, inputs, 1, kernel, bound=0.0)
        with torch.no_grad():
            for layer in self.layers:
                layer.weight[0], layer.bias[0] = 0.0, 0.0
                layer.weight[0, 0] = 1 / kernel

    def forward(self, values: Tensor, memory: dict[int, Tensor] | None = None) -> Tensor:
        """Calls that share a `memory` carry on from each other, so that a further step costs only itself."""
        for level, layer in enumerate(self.layers):
            receptive_field = (self.kernel - 1) * 2**level
            if memory is not None:
                values = torch.cat([memory[level], values], dim=2) if level in memory else values
                memory[level] = values[..., -receptive_field:]
            output = nn.functional.conv1d(values, layer.weight, layer.bias, dilation=2**level)
            output = torch.cat([output[:, :1], output[:, 1:].relu()], dim=1)
            if level == 0:
                direct = self.shortcut(values)
                values = output
            else:
                values = (output + values[:, : output.shape[1], receptive_field:]) / 2
        return (values + direct[..., -values.shape[2] :])[:, 0]


def field_of(kernel: int, depth: int) -> int:
    """How many steps before its own an output depends on."""
    return (kernel - 1) * (2**depth - 1)


class Stepper(nn.Module):
    """One TCN for many rows, which forecasts each row's next value from the `context` steps before it.

    Its inputs for a step are the row's last value, its value one of each season earlier, the step's place in
    each season and, if it is `guided`, another model's forecast for that step.
    """

    def __init__(self, steps: int, seasons: Sequence[int], chance: Chance, *, guided: bool) -> None:
        super().__init__()
        self.seasons, self.lags, self.chance = seasons, (1, *seasons), chance
        room = (steps - self.lags[-1]) // 3
        shape = next((shape for shape in _SHAPES if field_of(*shape) <= room), _SHAPES[-1])
        self.tcn = Tcn(1 + 3 * len(seasons) + guided, _CHANNELS, *shape, chance)
        self.context = self.tcn.field + self.lags[-1]
        self.span = min(_SPAN, (steps - self.context) // 2)

    def forward(self, past: Tensor, starts: Tensor, guide: Tensor | None = None) -> Tensor:
        """The forecasts, each one step ahead, from step `context` of `past` to the step after its last.

        Each row of `past` and of `guide` begins at its step in `starts`. `guide` is one step longer.
        """
        level = past[:, : self.context].mean(dim=1, keepdim=True)
        return level + self.tcn(self._inputs(past, starts, self._centred(guide), level))

    def _centred(self, guide: Tensor | None) -> Tensor | None:
        return None if guide is None else guide - guide[:, : self.context].mean(dim=1, keepdim=True)

    def _inputs(self, past: Tensor, starts: Tensor, guide: Tensor | None, level: Tensor) -> Tensor:
        first = self.lags[-1]
        stop = past.shape[1] + 1
        inputs = [past[:, first - lag : stop - lag] - level for lag in self.lags]
        if self.training and self.seasons:
            # In use, the last value is the network's own forecast. It must not learn to trust it in full.
            miss = (past[:, self.seasons[0] :] - past[:, : -self.seasons[0]]).abs().mean(dim=1, keepdim=True)
            inputs[0] = inputs[0] + _BLUR * miss * self.chance.normal(inputs[0].shape)
        if guide is not None:
            inputs.append(guide[:, first:stop])
        steps = starts[:, None] + torch.arange(first, stop, device=past.device)
        for season in self.seasons:
            angle = steps % season * (2 * math.pi / season)
            inputs += [angle.sin(), angle.cos()]
        return torch.stack(inputs, dim=1)

    def loss(self, rows: Tensor, seen: Tensor, end: int, guide: Tensor | None = None) -> Tensor:
        """The error on a random batch of stretches that finish before `end`."""
        length = self.context + self.span
        count = min(_BATCH_CELLS // self.span, 128)
        chosen = self.chance.integers(len(rows) - 1, count)
        starts = self.chance.integers(end - length, count)

        def cut(table: Tensor) -> Tensor:
            return table.unfold(1, length, 1)[chosen, starts]

        values = cut(rows)
        forecast = self(values[:, :-1], starts, None if guide is None else cut(guide))
        return absolute_error(forecast, values[:, -self.span :], cut(seen)[:, -self.span :])

    def followed(self, rows: Tensor) -> Tensor:
        """`rows`, with each value from step `context` on replaced by its forecast from the step before."""
        steps = rows.shape[1]
        padded = nn.functional.pad(rows, (0, (self.context - steps) % self.span))
        pieces = padded.unfold(1, self.context + self.span, self.span)
        starts = self.span * torch.arange(pieces.shape[1], device=rows.device)
        forecast = self(pieces.flatten(0, 1)[:, :-1], starts.repeat(len(rows))).reshape(len(rows), -1)
        return torch.cat([rows[:, : self.context], forecast], dim=1)[:, :steps]

    def rolled(self, rows: Tensor, origins: Tensor, horizon: int, guide: Tensor | None = None) -> Tensor:
        """Origins x rows x horizon, each forecast feeding the next.

        `guide` is origins x rows x (context + horizon).
        """
        past = stretches(rows, origins - self.context, self.context).flatten(0, 1)
        starts = (origins - self.context).repeat_interleave(len(rows))
        level = past.mean(dim=1, keepdim=True)
        path = nn.functional.pad(past, (0, horizon))
        guide = self._centred(None if guide is None else guide.flatten(0, 1))
        memory: dict[int, Tensor] = {}
        for step in range(self.context, self.context + horizon):
            first = step - self.lags[-1] if memory else 0
            ahead = None if guide is None else guide[:, first:]
            inputs = self._inputs(path[:, first:step], starts + first, ahead, level)
            path[:, step : step + 1] = (level + self.tcn(inputs, memory)).clamp(-FAR, FAR)
        return path[:, self.context :].unflatten(0, (len(origins), len(rows)))
