"""Every exercise, by the name that an address knows it by."""

from collections.abc import Callable

from ..sandbox.address import World
from ..sandbox.graph import Drawing
from ..sandbox.points import Points
from . import curves, effects, graphs, series
from .exercise import Exercise

EXERCISES: dict[str, Callable[[int], Exercise]] = {
    "Curves: which size?": curves.size,
    "Curves: which penalty?": curves.penalty,
    "Curves: the next point": curves.next_point,
    "Graphs: which way?": graphs.direction,
    "Graphs: the first cause": graphs.first_cause,
    "Graphs: a hidden graph": graphs.hidden_graph,
    "Series: which rank?": series.rank,
    "Series: which lag?": series.lag,
    "Series: the lag's weight": series.lag_weight,
    "Seeing or doing": effects.seeing_or_doing,
    "Turn the cloud": graphs.turn,
    "What PC can know": graphs.directed_by_pc,
    "What to hold fixed": effects.hold_fixed,
    "A campaign's effect": effects.event,
}
OF_A_WORLD = "From a sandbox"


def exercise_for(world: World, seed: int) -> Exercise:
    if isinstance(world, Points):
        return curves.size_for(world, seed)
    return graphs.graph_for(world, seed) if isinstance(world, Drawing) else series.rank_for(world, seed)
