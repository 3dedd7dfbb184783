"""What the user already knows about the graph."""

import graphlib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from ...errors import InputError
from ...words import listed, quoted

Arrow = tuple[str, str]


def arrow_name(cause: object, effect: object) -> str:
    return f"{quoted(cause)} → {quoted(effect)}"


def _groups(setting: str, groups: Any, example: str, size: int | None = None) -> tuple[Any, ...]:
    """Lists of names as tuples. Those of a fixed `size` are arrows, and each is kept once."""

    def is_list(value: object) -> bool:
        return isinstance(value, Iterable) and not isinstance(value, str)

    if is_list(groups):
        found = [tuple(group) if is_list(group) else None for group in groups]
        if all(group is not None and size in (None, len(group)) for group in found):
            while found and not found[-1]:
                found.pop()
            return tuple(dict.fromkeys(found) if size else found)
    raise InputError(f"The setting {quoted(setting)} needs lists of column names, such as {example}.")


@dataclass(frozen=True)
class Knowledge:
    """Tiers, and direct arrows that are ruled out or in.

    No column causes one in an earlier tier, directly or through others. A column in no tier is free,
    unless only one tier is filled: then that comes before all the rest or, if it is not the first, after.
    """

    tiers: tuple[tuple[str, ...], ...] = ()
    forbidden: tuple[Arrow, ...] = ()
    required: tuple[Arrow, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "tiers", _groups("tiers", self.tiers, '[["age"], ["income"]]'))
        for name in ("forbidden", "required"):
            object.__setattr__(self, name, _groups(name, getattr(self, name), '[("price", "sales")]', 2))
        self._refuse_contradictions()

    def __bool__(self) -> bool:
        return bool(self.tiers or self.forbidden or self.required)

    @property
    def columns(self) -> tuple[str, ...]:
        groups = (*self.tiers, *self.forbidden, *self.required)
        return tuple(dict.fromkeys(name for group in groups for name in group))

    def about(self, columns: Iterable[str]) -> "Knowledge":
        """The part that concerns only these columns."""
        kept = set(columns)
        tiers = tuple(tuple(name for name in tier if name in kept) for tier in self.tiers)
        # A tier that is left alone would come to say more than it did.
        left_alone = sum(map(bool, tiers)) == 1 < sum(map(bool, self.tiers))
        return Knowledge(
            () if left_alone else tiers,
            tuple(arrow for arrow in self.forbidden if kept.issuperset(arrow)),
            tuple(arrow for arrow in self.required if kept.issuperset(arrow)),
        )

    def completed(self, columns: Iterable[str]) -> "Knowledge":
        """With a tier for the rest of `columns`, if a lone tier would otherwise say nothing."""
        if sum(map(bool, self.tiers)) != 1:
            return self
        lone = self.tiers[-1]
        first = len(self.tiers) == 1
        import networkx as nx

        arrows = nx.DiGraph(self.required if first else [arrow[::-1] for arrow in self.required])
        exempt = {*lone, *(other for name in lone if name in arrows for other in nx.ancestors(arrows, name))}
        rest = tuple(name for name in columns if name not in exempt)
        return replace(self, tiers=(lone, rest) if first else (rest, lone))

    def _refuse_contradictions(self) -> None:
        tier_of: dict[str, int] = {}
        for level, tier in enumerate(self.tiers):
            for name in tier:
                if tier_of.setdefault(name, level) != level:
                    raise InputError(
                        f"{quoted(name)} is in tiers {tier_of[name] + 1} and {level + 1}. Keep it in one."
                    )
        for cause, effect in (*self.forbidden, *self.required):
            if cause == effect:
                raise InputError(f"{arrow_name(cause, effect)} joins a column to itself. Choose two columns.")
        for arrow in self.required:
            if arrow in self.forbidden:
                raise InputError(
                    f"{arrow_name(*arrow)} is both required and forbidden. Remove one of the two."
                )
        earlier: graphlib.TopologicalSorter[str] = graphlib.TopologicalSorter()
        for cause, effect in self.required:
            earlier.add(effect, cause)
        for first, second in pairwise(filter(None, self.tiers)):
            for name in second:
                earlier.add(name, *first)
        try:
            earlier.prepare()
        except graphlib.CycleError as error:
            loop = error.args[1]
            claims = [
                f"{arrow_name(a, b)} is required"
                if (a, b) in self.required
                else f"{quoted(a)} is in an earlier tier than {quoted(b)}"
                for a, b in pairwise(loop)
            ]
            raise InputError(
                f"These cannot all hold, as they form a loop: {listed(claims, most=12)}. Remove one of them."
            ) from None
