"""The methods at work, in words: their steps, how they compare, and the two directions of one pair."""

import numpy as np

from ...words import counted, listed, named, number, quoted
from ..grading import Story
from .comparison import MethodComparison
from .formation import Formation, Stage
from .pair import CLEAR_PATTERN, NO_PATTERN, Direction, PairResult
from .settings import METHOD_NAMES


def stage_caption(formation: Formation, stage: Stage) -> str:
    if formation.method in ("pc", "ges"):
        return _class_caption(formation, stage)
    name = quoted(formation.names[stage.subject])
    place = int((stage.order == stage.subject).argmax()) + 1
    match stage.kind:
        case "start":
            return "The search starts from a shuffled order. Every column may cause any below it."
        case "round" if place == len(stage.order):
            return f"Round {place}: only {name} is left. Every column may now cause any below it."
        case "round" if stage.scores is not None and np.isfinite(stage.scores).sum() == 1:
            return f"Round {place}: {name} must go next, by the roles or by what you know."
        case "round":
            return f"Round {place}: {name} looks least like an effect of the others, so it goes next."
        case "prune":
            kept = [formation.names[cause] for cause in stage.matrix[:, stage.subject].nonzero()[0]]
            needs = f"only {named(kept, most=3)}" if kept else "none of the columns above it"
            return f"Pruning: {name} needs {needs}."
        case "move":
            return f"Search: moving {name} to place {place} improves the fit's score by {number(stage.gain)}."
        case "found":
            return "ICA finds the matrix W. Each row is the recipe for one independent noise, in any order."
        case "permuted" if np.array_equal(stage.grid, formation.stages[0].grid):  # type: ignore[arg-type]
            return (
                "Each column needs its own noise. The large entries lie on the diagonal, so no rows are "
                "swapped."
            )
        case "permuted":
            return "Rows are swapped to put large entries on the diagonal: each column gets its own noise."
        case "scaled":
            return "Each row is divided by its diagonal entry, which fixes its size and sign."
        case "weights":
            return "B = I − W: each entry now says how much its column moves its row. Each is an arrow."
        case "triangular":
            return "Rows and columns are reordered to leave as little as possible above the diagonal."
    unmoved = formation.method == "auto" and all(each.kind != "move" for each in formation.stages)
    search = "No move of a column improved the fit. " if unmoved else ""
    delayed = " Delayed arrows were held fixed throughout, and are not shown." if formation.dated else ""
    arrows = counted(int((stage.matrix != 0).sum()), "arrow")
    return f"Done. {search}Pruning leaves {arrows}, with weights fitted afresh.{delayed}"


def _class_caption(formation: Formation, stage: Stage) -> str:
    pair, given = (
        named((formation.names[each] for each in some), most=3) for some in (stage.pair, stage.given)
    )
    more = f" So it went with {counted(stage.skipped, 'other pair')}." * bool(stage.skipped)
    match stage.kind:
        case "linked":
            return "PC starts with every column linked to every other."
        case "unlinked":
            return "GES starts with no link at all."
        case "unlink":
            how = f" with {given} held fixed" if given else ""
            return f"{pair} show no correlation{how}, so their link goes.{more}"
        case "collider":
            return f"{pair} are parted without holding {given} fixed, so both point into it.{more}"
        case "insert":
            return f"Linking {pair} improves the score most.{more}"
        case "delete":
            return f"The link of {pair} no longer pays for itself, so it goes.{more}"
    loose = int(np.isnan(stage.matrix).sum())
    arrows = counted(int((stage.matrix != 0).sum()) - loose, "arrow")
    return (
        f"Done, with every direction that follows: {arrows}, and {counted(loose, 'link')} that could point "
        "either way."
    )


def comparison_story(comparison: MethodComparison) -> Story:
    marks = comparison.marks.drop(columns="truth", errors="ignore")
    linked = marks != "none"
    shared = linked.all(axis="columns")
    disputed = (marks == "forward").any(axis="columns") & (marks == "backward").any(axis="columns")
    answer = (
        f"Between them the methods find {counted(linked.any(axis='columns').sum(), 'link')}. Found by every "
        f"method: {shared.sum()}. Pointed both ways: {disputed.sum() or 'none'}. A blank cell is a link that "
        "the method did not find."
    )
    if comparison.scores:
        wrong = listed(f"{METHOD_NAMES[method]} {score.wrong}" for method, score in comparison.scores.items())
        answer += f" Edges that differ from the known graph: {wrong}."
    return Story(answer, comparison.notes)


def pair_story(result: PairResult) -> Story:
    arrow = f"{quoted(result.cause)} causes {quoted(result.effect)}"
    if result.verdict == "confident":
        return Story(
            f"The evidence is that {arrow}, rather than the reverse. {result.reason} That is not proof."
        )
    return Story(f"The best guess is that {arrow}.", (f"{result.verdict.capitalize()}. {result.reason}",))


def direction_caption(direction: Direction) -> str:
    p_value = direction.dependence.p_value
    left = (
        "shows no pattern"
        if p_value >= NO_PATTERN
        else "shows a faint pattern"
        if p_value > CLEAR_PATTERN
        else "has a clear pattern"
    )
    chance = "p < 0.001" if p_value < 0.001 else f"p = {number(p_value, 2)}"
    return f"If {quoted(direction.cause)} is the cause, the noise {left} ({chance})."
