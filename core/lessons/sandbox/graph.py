"""A causal graph that a student draws, and the rows that it gives."""

import graphlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from itertools import count, product
from typing import Any, Self

import numpy as np
import pandas as pd

from ...errors import InputError
from ...questions.causes.knowledge import Arrow
from ...questions.causes.simulation import NOISES
from ...settings import require_choice, require_range
from ...words import quoted

MOST_COLUMNS, LONGEST_NAME = 8, 12
ROWS = (20, 50, 100, 300, 1000, 3000)
SHAPES = {"Flat": "uniform", "Lopsided": "exponential", "Spiky": "laplace", "Bell (Gaussian)": "gaussian"}
CURVES: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "Straight": lambda x: x,
    "Levels off": lambda x: 2 * np.tanh(x),
    "U-shaped": lambda x: 2 * (np.hypot(x, 0.5) - 1),
}
X_RANGE, Y_RANGE = (-0.05, 1.05), (0.0, 1.0)
_REACH = (0.1, 0.08)
_FIRST_WEIGHT = 0.8


@dataclass(frozen=True)
class Column:
    name: str
    x: float
    y: float
    noise: str = "uniform"
    hidden: bool = False

    def __post_init__(self) -> None:
        if not (0 < len(self.name) <= LONGEST_NAME and self.name.isprintable() and self.name.strip()):
            raise InputError(f"A column needs a name of 1 to {LONGEST_NAME} characters.")
        require_range("x", self.x, 0.0, 1.0)
        require_range("y", self.y, 0.0, 1.0)
        require_choice("noise", self.noise, SHAPES.values())


@dataclass(frozen=True)
class Edge:
    cause: str
    effect: str
    weight: float = _FIRST_WEIGHT
    curve: str = "Straight"

    def __post_init__(self) -> None:
        require_range("weight", self.weight, -2.0, 2.0)
        require_choice("curve", self.curve, CURVES)


@dataclass(frozen=True)
class Drawing:
    columns: tuple[Column, ...] = (
        Column("Sun", 0.45, 0.88),
        Column("Ice cream", 0.15, 0.52, "exponential"),
        Column("Swimmers", 0.78, 0.52),
        Column("Rescues", 0.55, 0.12, "laplace"),
    )
    edges: tuple[Edge, ...] = (
        Edge("Sun", "Ice cream"),
        Edge("Sun", "Swimmers", 1.0),
        Edge("Swimmers", "Rescues", 0.7),
    )
    rows: int = 1000

    def __post_init__(self) -> None:
        if len(self.columns) > MOST_COLUMNS:
            raise InputError(f"There is room for {MOST_COLUMNS} columns.")
        if len({name.strip().casefold() for name in self.names}) < len(self.columns):
            raise InputError("Two columns cannot have one name.")
        if len(self.seen) < 2:
            raise InputError("Keep at least two columns that are not hidden.")
        ends = [(edge.cause, edge.effect) for edge in self.edges]
        if len(set(ends)) < len(ends) or {name for pair in ends for name in pair} - set(self.names):
            raise InputError("Each arrow joins two of the columns, once.")
        require_choice("rows", self.rows, ROWS)
        self.order()

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def seen(self) -> list[str]:
        return [column.name for column in self.columns if not column.hidden]

    @property
    def places(self) -> dict[str, tuple[float, float]]:
        return {column.name: (column.x, column.y) for column in self.columns}

    def into(self, name: str) -> list[Edge]:
        return [edge for edge in self.edges if edge.effect == name]

    def order(self) -> list[str]:
        causes = {name: [edge.cause for edge in self.into(name)] for name in self.names}
        try:
            return list(graphlib.TopologicalSorter(causes).static_order())
        except graphlib.CycleError as error:
            loop = " → ".join(map(quoted, error.args[1]))
            raise InputError(f"That would make a loop: {loop}. These methods allow none.") from None

    def truth(self) -> list[Arrow]:
        """The arrows among the columns that are seen. A path through hidden ones is an arrow."""

        def causes(name: str) -> list[str]:
            direct = (edge.cause for edge in self.into(name))
            return [each for cause in direct for each in ([cause] if cause in self.seen else causes(cause))]

        return list(dict.fromkeys((cause, name) for name in self.seen for cause in causes(name)))

    def simulate(
        self, seed: int, rows: int | None = None, doing: Mapping[str, float] | None = None
    ) -> pd.DataFrame:
        """More rows continue fewer. `doing` sets columns by hand, and all the noise stays as it was."""
        values: dict[str, np.ndarray] = {}
        rows = rows or self.rows
        for name in self.order():
            place = self.names.index(name)
            own = NOISES[self.columns[place].noise](np.random.default_rng([seed, place]), rows)
            own += sum(edge.weight * CURVES[edge.curve](values[edge.cause]) for edge in self.into(name))
            values[name] = np.full(rows, doing[name]) if doing and name in doing else own
        return pd.DataFrame(values)[self.seen]

    def edge(self, cause: str, effect: str) -> Edge:
        """Where there is none, it has no weight."""
        return next((each for each in self.into(effect) if each.cause == cause), Edge(cause, effect, 0.0))

    def with_edge(self, cause: str, effect: str, **changes: Any) -> Self:
        edge = replace(self.edge(cause, effect), **changes)
        others = tuple(each for each in self.edges if (each.cause, each.effect) != (cause, effect))
        return replace(self, edges=(*others, edge) if edge.weight else others)

    def joined(self, cause: str, effect: str) -> Self:
        """With that arrow or, if it has it, without."""
        return self.with_edge(cause, effect, weight=0.0 if self.edge(cause, effect).weight else _FIRST_WEIGHT)

    def with_column(self, old: str, **changes: Any) -> Self:
        renamed = dict(zip(self.names, self.names, strict=True)) | {old: changes.get("name", old)}
        return replace(
            self,
            columns=tuple(replace(each, **changes) if each.name == old else each for each in self.columns),
            edges=tuple(
                replace(each, cause=renamed[each.cause], effect=renamed[each.effect]) for each in self.edges
            ),
        )

    def without(self, name: str) -> Self:
        return replace(
            self,
            columns=tuple(each for each in self.columns if each.name != name),
            edges=tuple(each for each in self.edges if name not in (each.cause, each.effect)),
        )

    def _away(self, x: float, y: float) -> np.ndarray:
        return np.abs((np.array([*self.places.values()]) - (x, y)) / _REACH).max(axis=1)

    def at(self, x: float, y: float) -> str | None:
        away = self._away(x, y)
        return self.names[away.argmin()] if away.min() <= 1 else None

    def added(self, place: tuple[float, float] | None = None) -> Self:
        """With a new column, there or in the most open place."""
        x, y = place or max(
            product((0.1, 0.35, 0.65, 0.9), (0.1, 0.3, 0.7, 0.9)), key=lambda spot: self._away(*spot).min()
        )
        taken = {name.strip().upper() for name in self.names}
        name = next(chr(code) for code in count(ord("A")) if chr(code) not in taken)
        column = Column(name, round(min(max(x, 0.05), 0.95), 2), round(min(max(y, 0.06), 0.94), 2))
        return replace(self, columns=(*self.columns, column))
