"""The steps by which a method reaches its graph, for watching."""

from dataclasses import dataclass
from itertools import groupby
from typing import Literal

import numpy as np
import pandas as pd

from ...errors import InputError
from ...methods.lingam.direct import direct_order
from ...methods.lingam.ica import ica_order
from ...methods.lingam.pruning import precedes
from ...methods.meek import ClassStep
from ...methods.order_search.design import Design, Rules
from ...methods.order_search.linear import search_order
from ...methods.order_search.mixed import improve
from ...runtime.progress import Progress, part, silent
from ...tables.roles import Roles
from ...tables.schema import Table, as_table
from .fitting import fit_straight, innovations, mixed_fit, mixed_score, search_mixed, weigh
from .problem import problem_of
from .settings import MAX_WATCHED, CausalSettings, Method

StageKind = Literal[
    "start",
    "round",
    "prune",
    "move",
    "done",
    "found",
    "permuted",
    "scaled",
    "weights",
    "triangular",
    "linked",
    "unlinked",
    "unlink",
    "collider",
    "insert",
    "delete",
]
_MOST_STEPS = 40
_VISIBLE = 0.1
"""Smaller entries of ICA's matrix are not drawn as arrows before the pruning."""


@dataclass(frozen=True, eq=False)
class Stage:
    kind: StageKind
    order: np.ndarray
    """The variables as they stand, the placed ones first."""
    matrix: np.ndarray
    """The weights [cause, effect] so far, NaN where an arrow is still possible."""
    subject: int = -1
    """The variable that is chosen, pruned or moved."""
    scores: np.ndarray | None = None
    """In a round, each candidate's complete score."""
    gain: float = 0.0
    grid: np.ndarray | None = None
    """ICA's matrix. As in the paper, a row is an equation and a column is a variable."""
    pair: tuple[int, ...] = ()
    given: tuple[int, ...] = ()
    """In PC and GES: the two variables of this step, and those that separate them or in which they meet."""
    skipped: int = 0
    """How many steps like it came just before, and are not shown."""


@dataclass(frozen=True, eq=False)
class Formation:
    method: Method
    names: list[str]
    stages: tuple[Stage, ...]
    dated: bool = False
    """Whether earlier values were held fixed throughout."""


def watch_formation(
    frame: pd.DataFrame | Table,
    settings: CausalSettings,
    roles: Roles | None = None,
    progress: Progress = silent,
) -> Formation:
    """The last stage holds the graph that `discover` gives for the same settings, but for delayed arrows."""
    method = settings.method
    problem = problem_of(as_table(frame), settings, roles)
    design = problem.design
    if design.count > MAX_WATCHED:
        raise InputError(
            f"{design.count} columns are too many to follow by eye. Choose at most {MAX_WATCHED} to watch."
        )
    if design.mixed:
        stages = _mixed_stages(design, problem.rules, progress)
    elif method in ("pc", "ges"):
        stages = _class_stages(method, design, problem.rules, progress)
    elif method == "ica":
        stages = _ica_stages(design, problem.rules, progress)
    else:
        stages = _direct_stages(method, design, problem.rules, progress)
    return Formation(method, problem.names, tuple(stages), dated=bool(design.delays))


def _ica_stages(design: Design, rules: Rules, progress: Progress) -> list[Stage]:
    ica = ica_order(*innovations(design, design.gram), rules.before, progress)
    start = np.arange(design.count)
    weights = np.eye(design.count) - ica.scaled
    drawn = np.where(np.abs(weights.T) > _VISIBLE, weights.T, 0)
    possible = np.where(np.eye(design.count), 0, np.nan)
    final = weigh("ica", design, ica.order, rules)[: design.count]
    return [
        Stage("found", start, possible, grid=ica.found),
        Stage("permuted", start, np.where(drawn, np.nan, 0), grid=ica.permuted),
        Stage("scaled", start, np.where(drawn, np.nan, 0), grid=ica.scaled),
        Stage("weights", start, drawn, grid=weights),
        Stage("triangular", ica.order, drawn, grid=weights),
        Stage("done", ica.order, final, grid=final.T),
    ]


def _class_stages(method: Method, design: Design, rules: Rules, progress: Progress) -> list[Stage]:
    steps: list[ClassStep] = []
    fit = fit_straight(method, design, design.gram, rules, progress, steps.append)
    forward, own = precedes(fit.order), slice(design.count)
    signs = np.where(fit.weights != 0, fit.weights, design.gram[own, own])

    def drawn(links: np.ndarray, arrows: np.ndarray) -> np.ndarray:
        return np.where(arrows, signs, np.where(links & forward & ~arrows.T, np.nan, 0))

    first = forward & (method == "pc")
    stages = [Stage("linked" if method == "pc" else "unlinked", fit.order, drawn(first, forward & False))]
    for _, run in groupby(steps, lambda step: (step.kind, len(step.given))):
        alike = list(run)
        together = -(-len(steps) // _MOST_STEPS)
        for some in (alike[start : start + together] for start in range(0, len(alike), together)):
            kind, pair, given, links, arrows = some[-1]
            stages.append(
                Stage(kind, fit.order, drawn(links, arrows), pair=pair, given=given, skipped=len(some) - 1)
            )
    return [*stages, Stage("done", fit.order, drawn(fit.weights != 0, fit.arrows))]


def _direct_stages(method: Method, design: Design, rules: Rules, progress: Progress) -> list[Stage]:
    def weights_for(order: np.ndarray) -> np.ndarray:
        return weigh(method, design, order, rules)[: design.count]

    data, correlation = innovations(design, design.gram)
    order, scores = direct_order(
        data, correlation, rules.before, complete=True, progress=part(progress, 0, 0.9)
    )
    possible = np.where(precedes(order) & rules.allowed, np.nan, 0)
    position = np.argsort(order)
    stages = []
    for step, chosen in enumerate(order.tolist()):
        waiting = sorted(order[step:], key=scores[step].__getitem__)
        standing = np.array([*order[:step], *waiting])
        stages.append(Stage("round", standing, np.where(position <= step, possible, 0), chosen, scores[step]))
    weights = weights_for(order)
    for step, pruned in enumerate(order.tolist()):
        if possible[:, pruned].any():
            stages.append(Stage("prune", order, np.where(position <= step, weights, possible), pruned))
    if method == "auto":
        for move in search_order(data, correlation, order, rules, part(progress, 0.9, 1))[1]:
            order = np.insert(order[order != move.variable], move.position, move.variable)
            stages.append(Stage("move", order, weights_for(order), move.variable, gain=move.gain))
    return [*stages, Stage("done", order, weights_for(order))]


def _mixed_stages(design: Design, rules: Rules, progress: Progress) -> list[Stage]:
    """The best of the search's starts, played again."""
    score = mixed_score(design, rules)
    start = search_mixed(score, rules, progress)[1]
    order = np.array(start)
    possible = np.where(precedes(order) & rules.allowed, np.nan, 0)
    weights = mixed_fit(design, score, start).weights
    stages = [Stage("start", order, possible)]
    for step, pruned in enumerate(start):
        if possible[:, pruned].any():
            stages.append(
                Stage("prune", order, np.where(np.argsort(order) <= step, weights, possible), pruned)
            )

    def record(moved: list[int], mover: int, gain: float) -> None:
        stages.append(
            Stage("move", np.array(moved), mixed_fit(design, score, moved).weights, mover, gain=gain)
        )

    fit = mixed_fit(design, score, improve(score, start, rules.before, watcher=record))
    return [*stages, Stage("done", fit.order, fit.weights)]
