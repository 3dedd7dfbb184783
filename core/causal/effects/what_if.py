"""`what_if`: one effect, the drivers of its outcome, and what follows from setting columns by hand."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...words import named, number, quoted
from ..graph import Graph
from ..knowledge import reachable
from .paths import Effect, doubtful_edges, position_of
from .settings import WhatIfSettings


@dataclass(frozen=True, eq=False)
class WhatIf:
    effect: Effect
    drivers: pd.DataFrame
    """Each cause of the outcome, the strongest first: estimate, lower and upper for one standard deviation
    (`step`) of it, and whether that is `in_doubt`. NaN where the graph does not determine it."""
    scenario: pd.DataFrame
    """Each column that is `set` or downstream: its mean `before` and `after`, lower, upper, in_doubt,
    and its `spread` (standard deviation)."""
    notes: tuple[str, ...]
    """Warnings about the scenario. The effect has its own."""


def propose_what_if(graph: Graph) -> WhatIfSettings:
    """The outcome with the most causes, and its strongest driver: if possible, a firm root cause."""
    model = graph.model
    behind = reachable(model.fit.weights != 0).sum(axis=0)
    outcome = max(reversed(graph.order), key=lambda name: behind[model.names.index(name)])
    drivers = _drivers(graph, outcome, 0.95)
    drivers["caused"] = drivers.index.isin(graph.edges["effect"])
    drivers = drivers.sort_values(["in_doubt", "caused"])
    return WhatIfSettings(next(name for name in (*drivers.index, *graph.order) if name != outcome), outcome)


def usual_high(graph: Graph, name: str) -> float:
    """A round value that is high for this column, yet within what was seen."""
    mean, spread, _, high = graph.model.summary.iloc[position_of(graph.model, name)]
    return float(min(high, round(mean + spread, 1 - int(np.floor(np.log10(spread * 3))))))


def what_if(
    graph: Graph,
    cause: str,
    outcome: str,
    values: Mapping[str, float] | Iterable[tuple[str, float]] = (),
    level: float = 0.95,
) -> WhatIf:
    """`values` sets columns by hand. With none, the cause is set to a value that is high for it."""
    settings = WhatIfSettings(cause, outcome, tuple(dict(values).items()), level)
    effect = graph.effect(cause, outcome, level)
    scenario, notes = _scenario(graph, dict(settings.values) or {cause: usual_high(graph, cause)}, level)
    return WhatIf(effect, _drivers(graph, outcome, level), scenario, tuple(notes))


def _drivers(graph: Graph, outcome: str, level: float) -> pd.DataFrame:
    model, y = graph.model, position_of(graph.model, outcome)
    count, spread = len(model.names), model.summary["spread"].to_numpy()
    effects = model.respond(np.eye(count), level)[:, :, y].T * spread[y]
    reach = reachable(model.fit.weights != 0)
    unknown = np.array([model.fit.undirected[x].any() and y in model.undecided([x]) for x in range(count)])
    effects[unknown] = np.nan
    either = reach | np.eye(count, dtype=bool)
    in_doubt = either @ (doubtful_edges(model, graph.edges) @ either[:, y]) | unknown
    table = pd.DataFrame(effects, model.summary.index, ["estimate", "lower", "upper"])
    table = table.assign(step=spread, in_doubt=in_doubt)[reach[:, y] | unknown]
    return table.sort_values("estimate", key=abs, ascending=False, kind="stable")


def _scenario(graph: Graph, values: dict[str, float], level: float) -> tuple[pd.DataFrame, list[str]]:
    model = graph.model
    held = [position_of(model, name) for name in values]
    mean, spread, low, high = model.summary.to_numpy().T
    push, is_set = np.zeros(len(mean)), np.isin(np.arange(len(mean)), held)
    push[held] = (np.array(list(values.values())) - mean[held]) / spread[held]
    after = mean + model.respond(push[None], level, held)[:, 0] * spread
    after[:, held] = list(values.values())
    unknown = list(model.undecided(held))
    after[:, unknown] = np.nan
    reach = reachable((model.fit.weights != 0) & ~is_set) | np.eye(len(mean), dtype=bool)
    moves = reach[held].any(axis=0)
    in_doubt = moves @ (doubtful_edges(model, graph.edges) & ~is_set) @ reach
    moves[unknown] = True

    notes = [
        f"{quoted(model.names[at])} {'is set to' if is_set[at] else 'would reach'} "
        f"{number(after[0, at], 4)}, outside the observed range of {number(low[at], 4)} to "
        f"{number(high[at], 4)}. The table cannot show that the relations hold out there."
        for at in sorted(np.flatnonzero((after[0] < low) | (after[0] > high)), key=lambda at: not is_set[at])[
            :3
        ]
    ]
    if unknown:
        notes.append(
            f"What happens to {named(model.names[at] for at in unknown)} depends on which way an "
            "undirected edge points, which this method cannot tell."
        )
    columns = {"before": mean, "after": after[0], "lower": after[1], "upper": after[2]}
    table = pd.DataFrame(
        columns | {"spread": spread, "set": is_set, "in_doubt": in_doubt}, model.summary.index
    )
    return table.iloc[[at for at in model.fit.order if moves[at]]], notes
