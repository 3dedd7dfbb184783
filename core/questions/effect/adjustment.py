"""What to hold fixed: all that may have moved both lever and outcome, and nothing that either has moved."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from ...errors import InputError
from ...notes import Note, Weight
from ...stats.graphs import reachable
from ...tables.clues.identities import products_in
from ...tables.roles import Roles
from ...tables.schema import Table
from ...tables.tidy import goes_with
from ...words import named, quoted
from ..causes.analysis import discover
from ..causes.bootstrap import FEWEST
from ..causes.graph import Graph
from .values import can_be_lever

Reason = Literal[
    "background", "earlier", "doubtful", "follows_lever", "follows_outcome", "after_background", "restates"
]
_HELD: tuple[Reason, ...] = ("background", "earlier", "doubtful")
_SURE = ("confident", "required")
_FROM_THE_DATA = ("noise", "collider")
_MOST_SEARCHED = 12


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
    """By the roles, then by the graph's confident arrows. With no graph, a small table gets a quick one."""
    frame = table.frame
    apart = {lever, outcome, *roles.ignored, *roles.groups, *roles.time_columns}
    names = [name for name in frame if name not in apart and can_be_lever(table.schema[name])]
    by_roles = {name: _by_roles(table, name, lever, outcome, roles) for name in names}
    for product, factors in products_in(frame, [lever, *names]).items():
        if lever in factors:
            by_roles[product] = "restates"
    factors_of_outcome = (
        name for note in roles.suspects if note.kind == "restatement" for name in note.columns
    )
    by_roles |= {name: "restates" for name in factors_of_outcome if name in by_roles}
    if graph is None and "doubtful" in by_roles.values():
        graph = quick_graph(table, roles)
    leads = _sure_routes(frame, graph)
    by_graph: dict[str, Reason] = {
        **dict.fromkeys(frame.columns[leads.loc[lever]], "follows_lever"),
        **dict.fromkeys(frame.columns[leads.loc[outcome]], "follows_outcome"),
        **dict.fromkeys(frame.columns[leads[lever]], "earlier"),
    }
    reasons = {name: by_graph.get(name, why) if why == "doubtful" else why for name, why in by_roles.items()}
    notes = _notes(reasons, lever, outcome)
    if leads.loc[outcome, lever] and not leads.loc[lever, outcome]:
        text = (
            f"The graph has {quoted(outcome)} causing {quoted(lever)}, and not the other way round. "
            f"If that is right, changing {quoted(lever)} would do nothing."
        )
        notes.append(Note(text, "reversed", Weight.CAVEAT, [lever, outcome]))
    return AdjustmentSet(reasons, tuple(notes))


def _by_roles(table: Table, name: str, lever: str, outcome: str, roles: Roles) -> Reason:
    variable = table.schema[name]
    origins = {table.schema[each].source or each for each in (lever, outcome)}
    if (variable.source or name) in origins or (
        lever in roles.groups and goes_with(table.frame, name, lever)
    ):
        return "restates"
    if name in roles.consequences:
        return "follows_outcome"
    if name in roles.background:
        return "background"
    if variable.delay:
        return "earlier"
    return "after_background" if lever in roles.background else "doubtful"


def quick_graph(table: Table, roles: Roles) -> Graph | None:
    """None where the table is too wide for one, or has no column that a graph could settle."""
    if len(roles.levers(table.frame)) < 2 or len(roles.inputs(table.frame)) > _MOST_SEARCHED:
        return None
    try:
        return discover(table, resamples=FEWEST, roles=roles)
    except InputError:
        return None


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
        "follows_lever": f"the graph shows {quoted(lever)} acting on",
        "follows_outcome": f"{quoted(outcome)} itself leads to",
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
