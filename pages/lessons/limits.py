"""Lesson 5: what can be discovered."""

from dataclasses import replace

from core.lessons.limits import Fault, compare, limits_figures
from core.lessons.marking import KEY
from core.questions.causes.check_text import check_finding
from pages.widgets import show

from . import common

_FAULTS: dict[str, Fault] = {
    "Nothing": "none",
    "Gaussian noise": "gaussian",
    "A hidden cause": "hidden",
    "A hidden cause in disguise": "disguised",
    "A curved link": "curved",
    "Cancelling paths": "cancelling",
    "Few rows": "few",
}
_STORIES: dict[Fault, str] = {
    "none": "Sun heats a machine and turns its cooling up; heat and load wear it out. Links are straight and "
    "noise is lopsided.",
    "gaussian": "All the noise is bell-shaped, so the data holds nothing beyond its correlations.",
    "hidden": "The season drives both sun and load, and is not in the table.",
    "disguised": "The season drives both sun and load, and the sun tracks it so closely that it passes for "
    "the season itself.",
    "curved": "Wear levels off as the load grows.",
    "cancelling": "The cooling takes away just the heat that the sun adds, so sun and heat are uncorrelated.",
    "few": "The table shrinks from 1,500 rows to as few as 25.",
}


def _story(fault: Fault, severity: float) -> str:
    if severity == 0:
        return f"Nothing is broken at 0. {_STORIES['none']}"
    if severity < 1:
        return f"This is {severity:.0%} of the way. At 1: {_STORIES[fault]}"
    return _STORIES[fault]


def lesson() -> None:
    common.begin("What can be discovered from data alone?")
    fault = common.option("What is wrong", "fault", _FAULTS, "Break one of the methods' assumptions.")
    severity = 1.0
    if fault != "none":
        severity = common.slider("How badly", "severity", 0.0, 1.0, 1.0, 0.1, "At 0 nothing is broken.")
    result = common.simulate(compare, fault, severity, common.seed())
    common.present(
        result, limits_figures, alts=["The true graph", *(f"{method}'s graph" for method in result.graphs)]
    )
    show.text(_story(fault, severity))
    show.caption(f"{KEY} Dashed: LiNGAM is not confident.")
    graph = result.graphs["LiNGAM"]
    for check in graph.checks:
        if check.status != "passed":
            # The remedy names another page's controls.
            show.findings(replace(check_finding(graph, check), remedy=""))
    common.follow_up(
        [
            "With nothing wrong, which edges can PC and GES direct, and what do those have in common?",
            "Before each fault, predict which method it will mislead, and whether a check will notice.",
            "Compare the two hidden causes. What would you need, beside this table, to expose the second?",
        ],
        r"""
PC tests which columns are independent given others; GES scores graphs by likelihood less a price for each
edge. Graphs with the same links and the same colliders $u \to w \leftarrow v$ ($u$ and $v$ unlinked) imply
the same independences, so both find only that **Markov equivalence class**.

Both also assume **faithfulness**: that every independence comes from the graph. With a direct effect $c$
and a path $a$, $b$ beside it, the total effect

$$
c + a b
$$

can be 0. They then drop the link, and see a collider. LiNGAM needs no faithfulness, but assumes
$\mathbf x = B \mathbf x + \mathbf e$ with no loops, and independent, non-Gaussian errors.

A hidden cause $z$, with $x = z + e_x$ and $y = z + e_y$, leaves dependent errors, which a check can see. As
$e_x$ shrinks to 0 the model becomes $y = x + e_y$: just the data that $x \to y$ would give. No test can
tell those apart.
""",
    )
    common.send("Machine", result.table, "causes", "Find causes")
