"""What one click can do about a failed check: new settings for the table and for the search."""

from dataclasses import dataclass, replace
from typing import Literal

import pandas as pd

from ..tables.settings import Preparation
from ..tables.time.structure import find_structure
from ..tables.variables import declared
from .graph import Graph
from .knowledge import Knowledge
from .settings import MAX_COLUMNS, MAX_COLUMNS_OF, CausalSettings

RemedyKind = Literal["centre", "lags", "differences", "logs", "outcome", "cause", "undo"]
_MOST_LAGS = 3


@dataclass(frozen=True)
class Remedy:
    kind: RemedyKind
    preparation: Preparation
    settings: CausalSettings
    about: tuple[str, ...] = ()
    """The columns that its label should name."""


def remedies(table: pd.DataFrame, now: Preparation, settings: CausalSettings, graph: Graph) -> list[Remedy]:
    """`now` holds the remedies so far. In `table` after those, `settings` found `graph`."""
    failed = {check.kind: check for check in graph.checks if check.status == "failed"}
    used = tuple(name for name in table.columns if now.name_of(name) in graph.order)
    found = []

    def offer(kind: RemedyKind, new: Preparation, about: tuple[str, ...] = ()) -> None:
        found.append(Remedy(kind, new, _carried(settings, table, now, new), about))

    def with_used(names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(names + used))

    if "groups" in failed or "time" in failed:
        structure = find_structure(table)
        base = replace(now, time=now.time or structure.time, groups=now.groups or structure.groups)
        if "groups" in failed and not set(used) <= set(now.centre):
            groups = failed["groups"].by
            offer("centre", replace(base, centre=with_used(now.centre), groups=groups), groups)
        # Rows that share a time and a group have no row before them.
        tangled = base.time and table.duplicated([*base.time, *base.groups]).mean() > 0.5
        if "time" in failed and not tangled:
            lags = (*now.lags, max(now.lags) + 1) if set(used) <= set(now.lagged) else now.lags
            room = min(MAX_COLUMNS_OF.get(graph.method, MAX_COLUMNS), graph.rows // 3)
            own_copies = any(variable.delay for variable in declared(table).values())
            if len(lags) <= _MOST_LAGS and len(used) * (1 + len(lags)) <= room and not own_copies:
                offer("lags", replace(base, lagged=with_used(now.lagged), lags=lags))
            if not set(used) <= set(now.differences):
                offer("differences", replace(base, differences=with_used(now.differences)))
    if "linearity" in failed:
        numbers = table[[name for name in used if name not in now.logs]].astype(float)
        if skewed := tuple(numbers.columns[(numbers.min() > 0) & (numbers.skew() > 1)]):
            offer("logs", replace(now, logs=now.logs + skewed), skewed)
    knowledge = settings.knowledge or Knowledge()
    if "discrete" in failed and not knowledge.tiers and not knowledge.required:
        column = failed["discrete"].columns[:1]
        others = tuple(name for name in graph.order if name not in column and not graph.variables[name].delay)
        found.append(Remedy("outcome", now, _with_tiers(settings, others, column), column))
        found.append(Remedy("cause", now, _with_tiers(settings, column, others), column))
    if now != Preparation():
        offer("undo", Preparation())
    return found


def _with_tiers(settings: CausalSettings, *tiers: tuple[str, ...]) -> CausalSettings:
    return replace(settings, knowledge=replace(settings.knowledge or Knowledge(), tiers=tiers))


def _carried(
    settings: CausalSettings, table: pd.DataFrame, old: Preparation, new: Preparation
) -> CausalSettings:
    """The same choices under the columns' new names, with the lagged copies of those that are chosen."""
    renamed = {old.name_of(name): new.name_of(name) for name in table.columns}
    renamed |= {
        old.copy_name(name, lag): new.copy_name(name, lag)
        for name in set(old.lagged) & set(new.lagged)
        for lag in old.lags
    }
    columns = settings.columns
    if columns is not None:
        kept = [renamed[name] for name in columns if name in renamed]
        columns = (*kept, *(copy for copy, (source, _) in new.copies.items() if source in kept))
    known = (settings.knowledge or Knowledge()).about(renamed)
    parts = (known.tiers, known.forbidden, known.required)
    knowledge = Knowledge(*([[renamed[name] for name in group] for group in part] for part in parts))  # type: ignore[arg-type]
    return replace(settings, columns=columns, knowledge=knowledge or None)
