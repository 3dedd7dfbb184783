"""GES (Chickering 2002) with BIC, through causal-learn, which takes seconds to import."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..runtime.progress import Progress, Step
from .meek import ClassStep, Watcher


def ges_parents(count: int) -> int:
    """GES adds no parent to a variable that has more than this."""
    return count if count <= 12 else 5


class _WatchedParameters(dict[str, float]):
    """GES has no callback, but reads its parameters for each new score: there it can be stopped.

    That is no promise of the library's. The test that stops every method fails if it changes.
    """

    progress: Progress

    def __getitem__(self, key: str) -> float:
        self.progress(Step(0.5, "Adding and removing edges"))
        return super().__getitem__(key)


def ges(
    correlation: np.ndarray, rows: int, progress: Progress, watcher: Watcher = None
) -> tuple[np.ndarray, np.ndarray]:
    """The links, and the arrows [cause, effect] among them."""
    from causallearn.search.ScoreBased.GES import ges as search

    parameters = _WatchedParameters(lambda_value=0.5)
    parameters.progress = progress
    found = search(cov=correlation, n=rows, parameters=parameters, maxP=ges_parents(len(correlation)))
    if watcher:
        for step in _replayed(found):
            watcher(step)
    return _edges(found["G"])


def _edges(graph: Any) -> tuple[np.ndarray, np.ndarray]:
    ends = graph.graph  # -1 is a tail, and 1 a head.
    return ends != 0, (ends == -1) & (ends.T == 1)


def _replayed(found: dict[str, Any]) -> Iterator[ClassStep]:
    """The library's own record of each step's graph is changed by the next step."""
    from causallearn.graph.GeneralGraph import GeneralGraph
    from causallearn.utils.DAG2CPDAG import dag2cpdag
    from causallearn.utils.GESUtils import delete, insert
    from causallearn.utils.PDAG2DAG import pdag2dag

    graph = GeneralGraph(found["G"].get_nodes())
    for operator, moves in ((insert, found["update1"]), (delete, found["update2"])):
        for a, b, turned in moves:
            graph = dag2cpdag(pdag2dag(operator(graph, a, b, turned)))
            yield ClassStep("insert" if operator is insert else "delete", (a, b), (), *_edges(graph))
