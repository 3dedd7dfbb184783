"""Why another view of the same two columns says otherwise: a fit on all the columns, or the graph."""

import math
from collections.abc import Sequence

from ....notes import Note, Weight
from ....stats.intervals import Estimate
from ....words import named, quoted
from ...causes.graph import Graph
from ...causes.paths import Effect
from ...grading import Finding
from ..wording import size, span
from .move import LeverMove, action, move_of
from .result import LikeRows

_SAME_SIZE = 0.15


def disagree(one: Estimate, other: Estimate) -> bool:
    """By more than chance, and by enough to matter."""
    gap = abs(one.estimate - other.estimate)
    return gap > max(math.hypot(one.margin, other.margin), _SAME_SIZE * abs(one.estimate))


def direct_note(result: LikeRows, direct: LikeRows, move: LeverMove, free: Sequence[str]) -> Note | None:
    """`direct` also holds the `free` columns fixed."""
    change = direct.between(move.start, move.end)
    if move.step:
        change = Estimate(*(move.step * end for end in direct.change))
    if not disagree(move.change, change) and not (
        change.clear and change.estimate * move.change.estimate < 0
    ):
        return None
    left = size(result.outcome, change.estimate, signed=True) if change.clear else "no clear effect"
    text = f"A fit on all the columns holds {named(free, most=3)} fixed too, and so finds {left}."
    opposite = change.estimate * move.change.estimate < 0 or not move.change.clear
    return Note(text, "direct", Weight.CONTEXT if opposite and change.clear else Weight.DETAIL, free)


def comparison(result: LikeRows, graph: Graph, effect: Effect) -> list[Finding]:
    """For the graph's answer: what comparing like rows gives and, if that is something else, why."""
    if math.isnan(effect.estimate) or result.grade == "poor":
        return []
    move = move_of(result, None)
    change = move.change
    text = (
        f"Comparing like rows gives {size(result.outcome, change.estimate, signed=True)} "
        f"({span(result.outcome, change.lower, change.upper)}) for {action(result, move)}."
    )
    if why := _why_different(result, graph, effect):
        return [Finding("caution", "Without the graph", f"{text} The graph differs, as {why}.")]
    return [Finding("passed", "Without the graph", f"{text} The graph agrees.")]


def _per_unit(result: LikeRows) -> float:
    """What turns the graph's effect of a step from no to yes into one for the levels that were compared."""
    return result.position(result.compared[1]) - result.position(result.compared[0]) if result.compared else 1


def _why_different(result: LikeRows, graph: Graph, effect: Effect) -> str:
    """Nothing where the two agree, or where either has nothing to say."""
    if math.isnan(effect.estimate) or result.grade == "poor":
        return ""
    if result.shape == "turning":
        return "it gives one slope, where the response turns"
    units = _per_unit(result)
    low, high = sorted((effect.lower * units, effect.upper * units))
    # The longer side of the graph's interval is doubt about its arrows, within which anything would agree.
    middle = effect.estimate * units
    margin = min(high - middle, middle - low)
    if not disagree(result.change, Estimate(middle, middle - margin, middle + margin)):
        return ""
    lever = result.lever.name
    if effect.lower == effect.upper == 0:
        return "the roles, or what you know, rule one out"
    between = {name for arrow in effect.arrows for name in arrow}
    if held := [name for name in result.adjusted_for if name in between]:
        return f"it lets {quoted(lever)} act through {named(held, most=3)}, which the comparison holds fixed"
    if unseen := [name for name in result.gap.index if name not in graph.order and graph.roles is None]:
        return f"it does not allow for {named(unseen, most=3)}"
    if not effect.paths:
        backwards = graph.model.links[graph.model.names.index(effect.outcome), graph.model.names.index(lever)]
        return (
            "it has the arrow the other way round" if backwards else "it keeps only the arrows that stand out"
        )
    if result.among == "treated" or result.rows < result.rows_asked:
        return "it speaks of all the rows, and the comparison only of some"
    if result.shape == "curved":
        return "it gives one slope, where the response bends"
    return "it multiplies straight slopes along its arrows, so one missing or curved link throws it off"
