"""What to hold fixed: all that may have moved both lever and outcome, and nothing that either has moved."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from ....notes import Note, Weight
from ....stats.graphs import reachable
from ....tables.roles import Roles
from ....tables.schema import Table
from ....words import named, quoted
from ...causes.graph import Graph
from ..ties import cut_off, own_counts, stages, tied
from ..values import can_be_lever

Reason = Literal[
    "background",
    "earlier",
    "doubtful",
    "follows_lever",
    "follows_outcome",
    "stage",
    "after_background",
    "restates",
]
_HELD: tuple[Reason, ...] = ("background", "earlier", "doubtful")
_SURE = ("confident", "required")
_FROM_THE_DATA = ("noise", "collider")


@dataclass(frozen=True)
class AdjustmentSet:
    reasons: dict[str, Reason]
    """For each column that could be held fixed, why it is or is not."""
    notes: tuple[Note, ...]

    def because(self, *reasons: Reason) -> tuple[str, ...]:
        return tuple(name for name, reason in self.reasons.items() if reason in reasons)

    @property
    def held(self) -> tuple[str, ...]:
        return self.because(*_HELD)


def propose_adjustment(
    table: Table, lever: str, outcome: str, roles: Roles, graph: Graph | None = None
) -> AdjustmentSet:
    """By arithmetic, the stated order and the roles. A graph has a say only if the caller vouches for it."""
    frame = table.frame
    apart = {lever, outcome, *roles.ignored, *roles.groups, *roles.time_columns}
    names = [name for name in frame if name not in apart and can_be_lever(table.schema[name])]
    before, after = roles.order_around(lever)
    by_roles: dict[str, Reason] = {name: _by_roles(table, name, lever, roles) for name in names}
    by_roles |= dict.fromkeys(
        stages(table, outcome, [name for name in names if by_roles[name] == "doubtful"]), "stage"
    )
    by_roles |= dict.fromkeys(
        own_counts(table, lever, [name for name in names if by_roles[name] == "doubtful"]), "follows_lever"
    )
    by_roles |= dict.fromkeys(before.intersection(names), "earlier")
    by_roles |= dict.fromkeys(after.intersection(names), "follows_lever")
    by_roles |= dict.fromkeys(tied(table, lever, outcome, roles, names), "restates")
    leads = _sure_routes(frame, graph)
    by_graph: dict[str, Reason] = {
        **dict.fromkeys(frame.columns[leads.loc[lever]], "follows_lever"),
        **dict.fromkeys(frame.columns[leads.loc[outcome]], "follows_outcome"),
        **dict.fromkeys(frame.columns[leads[lever]], "earlier"),
    }
    reasons = {name: by_graph.get(name, why) if why == "doubtful" else why for name, why in by_roles.items()}
    notes = _notes(reasons, lever, outcome) + cut_off(
        table, lever, [name for name in names if reasons[name] in _HELD]
    )
    if leads.loc[outcome, lever] and not leads.loc[lever, outcome]:
        text = (
            f"The graph has {quoted(outcome)} causing {quoted(lever)}, and not the other way round. "
            f"If that is right, changing {quoted(lever)} would do nothing."
        )
        notes.append(Note(text, "reversed", Weight.CAVEAT, [lever, outcome]))
    return AdjustmentSet(reasons, tuple(notes))


def _by_roles(table: Table, name: str, lever: str, roles: Roles) -> Reason:
    variable = table.schema[name]
    if name in roles.consequences:
        return "follows_outcome"
    if name in roles.background:
        return "background"
    # A label of many values, such as a state or a product, says what the row is. No lever changes that.
    if variable.delay or (variable.kind == "category" and len(variable.levels) > 2):
        return "earlier"
    return "after_background" if lever in roles.background else "doubtful"


def _sure_routes(frame: pd.DataFrame, graph: Graph | None) -> pd.DataFrame:
    """[cause, effect], for the table's columns. One that only the graph has stands for its source."""
    arrows = np.zeros((frame.shape[1] + 1,) * 2, bool)  # The last is for any that the table lacks.
    if graph:
        own = {name: name if name in frame else each.source or name for name, each in graph.variables.items()}
        edges = graph.edges
        # Freeing a column can turn the answer round, which is too much to rest on a column that fits badly.
        misfits = [name for check in graph.checks if check.status == "failed" for name in check.columns]
        shaky = edges["direction"].isin(_FROM_THE_DATA) & edges[["cause", "effect"]].isin(misfits).any(axis=1)
        sure = edges[edges["verdict"].isin(_SURE) & edges["directed"] & ~shaky]
        arrows[
            tuple(frame.columns.get_indexer(pd.Index(sure[end].map(own))) for end in ("cause", "effect"))
        ] = True
    return pd.DataFrame(reachable(arrows[:-1, :-1]), frame.columns, frame.columns)


def _notes(reasons: dict[str, Reason], lever: str, outcome: str) -> list[Note]:
    why: dict[Reason, str] = {
        "follows_lever": f"{quoted(lever)} came earlier and may have changed",
        "follows_outcome": f"{quoted(outcome)} itself leads to",
        "stage": f"there is never any {quoted(outcome)} without",
        "restates": f"{quoted(lever)} or {quoted(outcome)} is tied by arithmetic to",
        "after_background": f"{quoted(lever)} is background, and may have changed",
    }
    notes = []
    for reason, words in why.items():
        if names := [name for name, own in reasons.items() if own == reason]:
            text = (
                f"Not held fixed, as {words} {'it' if len(names) == 1 else 'them'}: {named(names, most=4)}."
            )
            notes.append(Note(text, reason, Weight.CONTEXT, names))
    return notes
