"""The routes along which a change travels through the graph, with or without a delay."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from ...errors import InputError
from ...stats.graphs import leads_to
from ...tables.variables import Variable
from ...words import named, quoted
from .model import GraphModel

_MOST_PATHS = 8
_CARRIED_PERIODS = 8


@dataclass(frozen=True, eq=False)
class Routes:
    """The graph as it bears on one outcome. A lagged copy that `prepare` made follows its own column."""

    model: GraphModel
    variables: Sequence[Variable]
    outcome: str

    def position(self, name: str) -> int:
        """Of a column whose values a slope can speak of."""
        names = self.model.names
        if name not in names:
            raise InputError(f"{quoted(name)} is not in the graph. Choose from {named(names, most=12)}.")
        if not has_slope(self.variables[names.index(name)]):
            raise InputError(
                f"{quoted(name)} is a category, so the graph has no slope for it. Estimate its effect by "
                "comparing like rows instead."
            )
        return names.index(name)

    @cached_property
    def copies(self) -> np.ndarray:
        """[column, copy]: how far the copy follows, in standard deviations. The outcome's past is given."""
        present = {
            (each.source or each.name, each.transforms): at
            for at, each in enumerate(self.variables)
            if not each.delay
        }
        deviations = self.model.deviations
        follows = np.zeros((len(deviations),) * 2)
        for at, each in enumerate(self.variables):
            source = present.get((each.source or "", each.transforms))
            if each.delay and source is not None and self.model.names[source] != self.outcome:
                follows[source, at] = deviations[source] / deviations[at]
        return follows

    @cached_property
    def weights(self) -> np.ndarray:
        """[cause, effect], all delays together, and without a column's effect on its own future."""
        weights = self.model.fit.weights + self.model.delayed.sum(axis=0) + self.copies
        own_past = np.eye(len(weights), dtype=bool) | (self.copies.T != 0)
        return np.where(own_past, 0, weights)

    def respond(self, push: np.ndarray, level: float, held: Sequence[int]) -> np.ndarray:
        """As the model's, for one push on the `held` columns that lasts until their copies have followed."""
        fixed = np.isin(np.arange(len(push)), held)
        whole = push
        for _ in range(_CARRIED_PERIODS if self.copies.any() else 0):
            moved = self.model.respond(whole[None], level, held)[0, 0]
            whole, before = np.where(fixed, push, moved @ self.copies), whole
            if np.allclose(whole, before):
                break
        return self.model.respond(whole[None], level, held)[:, 0]

    def between(self, start: int, end: int) -> np.ndarray:
        """The edges on a route from one column to another."""
        edges = self.weights != 0
        edges[:, start] = edges[end] = False
        leads = leads_to(edges)
        return edges & np.outer(leads[start], leads[:, end])

    def strongest(self, start: int, end: int) -> list[tuple[tuple[int, ...], float]]:
        """Paths with their parts. There can be exponentially many, so only the strongest are carried on."""
        weights = self.weights * self.between(start, end)
        found = []
        open_paths: dict[int, list[tuple[tuple[int, ...], float]]] = {start: [((start,), 1.0)]}
        while open_paths:
            longer: dict[int, list[tuple[tuple[int, ...], float]]] = {}
            for node, paths in open_paths.items():
                for child in np.flatnonzero(weights[node]).tolist():
                    onward = [
                        ((*path, child), part * weights[node, child])
                        for path, part in paths
                        if child not in path
                    ]
                    longer.setdefault(child, []).extend(onward)
            open_paths = {node: _largest(paths) for node, paths in longer.items() if paths}
            found += open_paths.get(end, [])
        return _largest(found)

    def delay(self, path: Sequence[int]) -> int:
        """After how many periods most of what takes this path has arrived."""
        by_delay = np.abs([self.model.fit.weights, *self.model.delayed])
        return sum(
            self.variables[b].delay if self.copies[a, b] else int(by_delay[:, a, b].argmax())
            for a, b in pairwise(path)
        )


def has_slope(variable: Variable) -> bool:
    return variable.kind != "category" or len(variable.levels) == 2


def _largest(paths: list[tuple[tuple[int, ...], float]]) -> list[tuple[tuple[int, ...], float]]:
    return sorted(paths, key=lambda each: -abs(each[1]))[:_MOST_PATHS]
