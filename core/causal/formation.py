"""The steps by which a method reaches its graph, for watching."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from ..errors import InputError
from ..progress import Progress, part, silent
from .knowledge import Knowledge
from .methods.direct import direct_order
from .methods.fitting import weigh
from .methods.ica import ica_order
from .methods.pruning import precedes
from .methods.search import search_order
from .problem import pose
from .settings import MAX_WATCHED, METHOD_NAMES, CausalSettings, Method

StageKind = Literal["round", "prune", "move", "done", "found", "permuted", "scaled", "weights", "triangular"]


@dataclass(frozen=True, eq=False)
class Stage:
    kind: StageKind
    order: np.ndarray
    """The variables as they stand, the placed ones first."""
    matrix: np.ndarray
    """The weights [cause, effect] so far, NaN where an arrow is still possible. For ICA, its matrix."""
    subject: int = -1
    """The variable that is chosen, pruned or moved."""
    scores: np.ndarray | None = None
    """In a round, each candidate's complete score."""
    gain: float = 0.0


@dataclass(frozen=True, eq=False)
class Formation:
    method: Method
    names: list[str]
    stages: tuple[Stage, ...]


def watch_formation(
    frame: pd.DataFrame,
    method: Method = "auto",
    knowledge: Knowledge | None = None,
    *,
    columns: Sequence[str] | None = None,
    progress: Progress = silent,
) -> Formation:
    """The last stage holds the graph that `discover` gives for the same arguments."""
    problem = pose(frame, CausalSettings(columns, method, knowledge))  # type: ignore[arg-type]
    table, rules = problem.table, problem.rules
    data, correlation = table.data, table.correlation
    count, rows = data.shape
    if method in ("pc", "ges"):
        raise InputError(f"{METHOD_NAMES[method]} does not report its steps. Choose another method to watch.")
    if count > MAX_WATCHED:
        raise InputError(
            f"{count} columns are too many to follow by eye. Choose at most {MAX_WATCHED} to watch."
        )

    def weights_for(order: np.ndarray) -> np.ndarray:
        return weigh(method, correlation, rows, order, rules)

    if method == "ica":
        ica, start = ica_order(data, correlation, rules.before, progress), np.arange(count)
        stages = [
            Stage("found", start, ica.found),
            Stage("permuted", start, ica.permuted),
            Stage("scaled", start, ica.scaled),
            Stage("weights", start, np.eye(count) - ica.scaled),
            Stage("triangular", ica.order, np.eye(count) - ica.scaled),
            Stage("done", ica.order, weights_for(ica.order).T),
        ]
        return Formation(method, table.names, tuple(stages))

    order, scores = direct_order(
        data, correlation, rules.before, complete=True, progress=part(progress, 0, 0.9)
    )
    possible, position = np.where(precedes(order) & rules.allowed, np.nan, 0), np.argsort(order)
    stages = []
    for step, chosen in enumerate(order.tolist()):
        waiting = sorted(order[step:], key=scores[step].__getitem__)
        standing = np.array([*order[:step], *waiting])
        stages.append(Stage("round", standing, np.where(position <= step, possible, 0), chosen, scores[step]))
    weights = weights_for(order)
    for step, pruned in enumerate(order.tolist()):
        if possible[:, pruned].any():
            stages.append(Stage("prune", order, np.where(position <= step, weights, possible), pruned))
    for move in (
        search_order(data, correlation, order, rules, part(progress, 0.9, 1))[1] if method == "auto" else ()
    ):
        order = np.insert(order[order != move.variable], move.position, move.variable)
        stages.append(Stage("move", order, weights_for(order), move.variable, gain=move.gain))
    stages.append(Stage("done", order, weights_for(order)))
    return Formation(method, table.names, tuple(stages))
