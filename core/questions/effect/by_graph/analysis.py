"""`what_if`: one effect, the drivers of its outcome, and what follows from setting columns by hand."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from ....notes import Note, Weight
from ....settings import require_choice
from ....stats.graphs import leads_to
from ....stats.intervals import Estimate
from ....words import named, number, quoted
from ...causes.graph import Graph
from ...causes.paths import Effect, doubtful_edges
from ...causes.routes import Routes, has_slope
from ..settings import WhatIfSettings
from ..values import is_yes_no
from .simulation import bends, simulate

_MOST_RANGE_NOTES = 3


@dataclass(frozen=True, eq=False)
class WhatIf:
    effect: Effect
    drivers: pd.DataFrame
    """Each cause of the outcome, the strongest first: estimate, lower and upper for one standard deviation
    (`step`) of it, and whether that is `in_doubt`. NaN where the graph does not determine it."""
    scenario: pd.DataFrame
    """Each column that is `set` or downstream: its mean `before` and `after`, lower, upper, in_doubt,
    and its `spread` (standard deviation)."""
    notes: tuple[Note, ...]
    """Warnings about the scenario. The effect has its own."""
    copies: tuple[str, ...] = ()
    """The lagged copies whose effect is already part of their own column's."""

    @property
    def distinct_drivers(self) -> pd.DataFrame:
        """`drivers`, with each column once."""
        return self.drivers.drop(list(self.copies), errors="ignore")


def sloped_columns(graph: Graph) -> list[str]:
    """The columns that can be a cause, an outcome or set by hand: all but categories."""
    return [name for name in graph.order if has_slope(graph.variables[name])]


def _routes(graph: Graph, outcome: str) -> Routes:
    return Routes(graph.model, [graph.variables[name] for name in graph.model.names], outcome)


def _copies(graph: Graph, outcome: str) -> tuple[str, ...]:
    return tuple(graph.model.summary.index[_routes(graph, outcome).copies.any(axis=0)])


def usual_high(graph: Graph, name: str) -> float:
    """A round value that is high for this column, yet within what was seen."""
    mean, high = graph.model.summary.loc[name][["mean", "high"]] + graph.variables[name].origin
    deviation = graph.model.deviation(name)
    seen = graph.sample[name].dropna().to_numpy()
    if graph.variables[name].levels or (seen == seen.round()).all():
        return float(min(high, np.ceil(mean + deviation)))
    return float(min(high, round(mean + deviation, 1 - int(np.floor(np.log10(deviation * 3))))))


def what_if(
    graph: Graph,
    cause: str,
    outcome: str,
    values: Mapping[str, float] | Iterable[tuple[str, float]] = (),
    level: float = 0.95,
    uncentred: Literal[True] = True,
) -> WhatIf:
    """`values` sets columns by hand. With none, the cause is set to a value that is high for it.

    A column that `prepare` centred is set, and shown, in its own units. `uncentred` can only say so.
    """
    settings = WhatIfSettings(cause, outcome, tuple(dict(values).items()), level)
    require_choice("uncentred", uncentred, [True])
    effect = graph.effect(cause, outcome, level)
    origins = np.array([graph.variables[name].origin for name in graph.model.names])
    chosen = dict(settings.values) or {cause: usual_high(graph, cause)}
    scenario, notes = _scenario(graph, outcome, chosen, origins, level)
    return WhatIf(effect, _drivers(graph, outcome, level), scenario, tuple(notes), _copies(graph, outcome))


def _drivers(graph: Graph, outcome: str, level: float) -> pd.DataFrame:
    model = graph.model
    routes = _routes(graph, outcome)
    y = routes.position(outcome)
    count = len(model.names)
    leads = leads_to(routes.weights != 0)
    unknown = np.array([model.fit.undirected[x].any() and y in model.undecided([x]) for x in range(count)])
    listed = (
        (leads[:, y] | unknown) & model.summary.index.isin(sloped_columns(graph)) & (np.arange(count) != y)
    )
    pushes = (np.eye(count) + routes.copies)[listed]
    effects = model.respond(pushes, level, only=y)[:, :, 0].T * model.deviations[y]
    effects[unknown[listed]] = np.nan
    in_doubt = leads @ (doubtful_edges(model, graph.edges) @ leads[:, y]) | unknown
    table = pd.DataFrame(effects, model.summary.index[listed], ["estimate", "lower", "upper"])
    table = table.assign(step=model.deviations[listed], in_doubt=in_doubt[listed])
    return table.sort_values("estimate", key=abs, ascending=False, kind="stable")


def _scenario(
    graph: Graph, outcome: str, values: dict[str, float], origins: np.ndarray, level: float
) -> tuple[pd.DataFrame, list[Note]]:
    model = graph.model
    routes = _routes(graph, outcome)
    y = routes.position(outcome)
    held = [routes.position(name) for name in values]
    is_set = np.isin(np.arange(len(model.names)), held)
    summary = model.summary[["mean", "low", "high"]].add(origins, axis="index")
    before = summary["mean"].to_numpy()
    rises = np.zeros(len(before))
    rises[held] = np.array([*values.values()]) - before[held]
    after = before + routes.respond(rises / model.deviations, level, held) * model.deviations
    leads = leads_to((routes.weights != 0) & ~is_set)
    moves = leads[held].sum(axis=0) > 0
    if not routes.copies.any() and bends(graph, moves, is_set):
        pushes = {column: rises[column] / model.deviations[column] for column in held}
        after = before + simulate(graph, pushes, moves, level) * model.deviations
    after[:, held] = [*values.values()]
    in_doubt = moves @ (doubtful_edges(model, graph.edges) & ~is_set) @ leads
    if not moves[y]:
        # No path leads to the outcome, yet the table leaves room for an effect of each column that is set.
        room = np.zeros(2)
        for name, rise in zip(values, rises[held], strict=True):
            effect = graph.effect(name, outcome, level)
            if not effect.paths:
                room += np.sort([effect.lower * rise, effect.upper * rise])
        after[1, y] = min(after[1, y], before[y] + room[0])
        after[2, y] = max(after[2, y], before[y] + room[1])
        moves[y] = after[1, y] < after[2, y]
    if is_yes_no(graph.variables[outcome]) and not leads[held, y].any():
        after[:, y] = Estimate.around(before[y], np.ptp(after[:, y]) / 2).within(0, 1, level)
    unknown = list(model.undecided(held))
    after[:, unknown] = np.nan
    moves[unknown] = True

    columns = {"before": before, "after": after[0], "lower": after[1], "upper": after[2]}
    table = pd.DataFrame(columns, summary.index).assign(
        spread=model.deviations, set=is_set, in_doubt=in_doubt
    )
    table = table.loc[[name for name in sloped_columns(graph) if moves[model.names.index(name)]]]
    notes = _range_notes(table.join(summary))
    if unknown:
        names = [model.names[at] for at in unknown]
        text = (
            f"What happens to {named(names)} depends on which way an undirected "
            "edge points, which this method cannot tell."
        )
        notes.append(Note(text, "undirected", Weight.CAVEAT, names))
    return table, notes


def _range_notes(scenario: pd.DataFrame) -> list[Note]:
    outside = scenario[(scenario["after"] < scenario["low"]) | (scenario["after"] > scenario["high"])]
    set_first = outside.sort_values("set", ascending=False, kind="stable").head(_MOST_RANGE_NOTES)
    return [
        Note(
            f"{quoted(name)} {'is set to' if row['set'] else 'would reach'} "
            f"{number(row['after'], 4)}, outside "
            f"the observed range of {number(row['low'], 4)} to "
            f"{number(row['high'], 4)}. The table cannot show "
            "that the relations hold out there.",
            "outside",
            Weight.CAVEAT,
            [str(name)],
        )
        for name, row in set_first.iterrows()
    ]
