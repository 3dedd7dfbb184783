"""`find_source`: the column that broke from its causes in some odd rows, apart from those that followed."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ...errors import InputError
from ...notes import Note
from ...runtime.progress import Progress, Step, part, silent
from ...runtime.threads import one_blas_thread
from ...stats.arrays import some_rows
from ...tables.cases import tidied
from ...tables.role_proposal import propose_roles
from ...tables.roles import Roles
from ...tables.schema import Table, as_table
from ...tables.settings import Filter
from ...tables.tidy import require_unique_names
from ...words import counted
from ..causes.analysis import graph_of
from ..causes.graph import Graph
from ..causes.knowledge import Knowledge
from ..causes.problem import problem_of
from ..causes.selection import default_columns, require_two
from ..causes.settings import MAX_CELLS, MAX_COLUMNS, CausalSettings
from .columns import Columns
from .ranking import ranked
from .result import RANKING, Source
from .rows import FEWEST_USUAL, named_rows, odd_span, usual_rows
from .settings import SourceSettings

_MOST_USUAL = 20_000
_MOST_MISSES = 0.75


@one_blas_thread()
def find_source(
    frame: pd.DataFrame | Table,
    odd: Iterable[Any] | Filter | None = None,
    roles: Roles | None = None,
    *,
    batch: Filter | None = None,
    knowledge: Knowledge | None = None,
    progress: Progress = silent,
) -> Source:
    """`odd` is a pair (start, end), rows' labels or a mask. `batch` names them by a column. None finds a
    span."""
    table = as_table(frame)
    require_unique_names(table.frame)
    if isinstance(odd, pd.Series | np.ndarray) and odd.dtype == bool:
        odd = table.frame.index[np.asarray(odd)]
    settings = SourceSettings(odd, batch)  # type: ignore[arg-type]
    if roles is None:
        proposed = propose_roles(table)
        roles = Roles(None, proposed.time, proposed.groups, proposed.background, ignored=proposed.ignored)
    roles.check(table.frame)
    table, notes = tidied(table, roles)
    if settings.batch:  # What names the odd rows is no suspect, and has nothing to compare them with.
        roles = roles.without([name for name in settings.columns_used if name not in roles.time_columns])
    names = [name for name in default_columns(table, roles) if name not in settings.columns_used]
    require_two(names, ())
    if len(names) > MAX_COLUMNS or len(names) * len(table.frame) > MAX_CELLS:
        raise InputError(
            f"This takes up to {MAX_COLUMNS} columns and {MAX_CELLS:,} values. Leave some out on the "
            "Data page."
        )
    rows = Columns(table, roles, names)
    progress(Step(0.05, "Looking for the odd rows"))
    sought = settings.odd is None and settings.batch is None
    if sought:
        names = [name for name in names if not rows.is_clock(name)] or names
        numbers = [name for name in names if table.schema[name].kind != "category"]
        marked = odd_span(
            rows.values[numbers or names].to_numpy(),
            rows.steps,
            rows.groups,
            rows.calendar(np.ones(len(table.frame), bool)),
            part(progress, 0.05, 0.3),
        )
    else:
        marked = named_rows(table.frame, rows.times, settings, labels=not isinstance(odd, tuple | list))
    places = table.frame.index if rows.times is None else rows.times
    ranking = pd.DataFrame(
        {"column": names, "score": 0.0, "clear": False, "moved": False}, columns=list(RANKING)
    )
    found = Source(
        ranking,
        None,
        None,
        marked,
        ~marked,
        places,
        rows.values,
        rows.values * np.nan,
        {},
        None,
        sought,
        notes,
        table,
        rows.timeline.unit if rows.timeline else "",
    )
    if not marked.any():
        return found
    ends = places[marked][[rows.steps[marked].argmin(), rows.steps[marked].argmax()]].tolist()
    usual = usual_rows(rows.values.to_numpy(), rows.steps, marked, dated=rows.timeline is not None)
    if usual.sum() < FEWEST_USUAL:
        raise InputError(
            f"The odd rows are held against the others, and {counted(int(usual.sum()), 'row')} are too "
            "few for that. "
            f"Leave at least {FEWEST_USUAL}."
        )
    if left := int((~usual & ~marked).sum()):
        notes += (
            Note(
                f"The {counted(left, 'later row')} may not be back to normal, so they were left out.",
                "later",
            ),
        )
    positions = (
        np.flatnonzero(usual)[-_MOST_USUAL:]
        if rows.timeline
        else np.flatnonzero(usual)[some_rows(usual.sum(), _MOST_USUAL)]
    )
    search = CausalSettings(None, knowledge=knowledge and knowledge.about(names), resamples=0)
    kept = table.select(
        name for name in table.frame if name not in settings.columns_used or name in roles.time_columns
    )
    graph = graph_of(
        problem_of(kept.rows(positions), search, roles), search, part(progress, 0.3, 0.8), checked=True
    )
    graph = replace(graph, edges=graph.edges[~_faint(graph)])
    found = replace(
        found,
        start=ends[0],
        end=ends[1],
        usual=usual,
        graph=graph,
        notes=(*notes, *(each for each in graph.notes if each.kind == "set_aside")),
    )
    whole = ranked(found, graph, rows, positions, part(progress, 0.8, 0.9))
    if not sought or (own := _one_group(whole, rows.groups)) is None:
        return whole
    group = tuple(table.frame[list(roles.groups)].iloc[own.argmax()])
    return ranked(replace(found, odd=own, group=group), graph, rows, positions, part(progress, 0.9, 1))


def _one_group(found: Source, groups: np.ndarray) -> np.ndarray | None:
    """The odd rows of the one group, if any, that holds most of the first column's misses."""
    name = found.table["column"].iloc[0]
    squares = np.square(found.values[name] - found.expected[name])
    odd, usual = (squares[mask].groupby(groups[mask]).mean() for mask in (found.odd, found.usual))
    excess = (odd / usual - 1).clip(lower=0)
    if len(odd) < 2 or not excess.max() > _MOST_MISSES * excess.sum():
        return None
    return found.odd & (groups == excess.idxmax())


def _faint(graph: Graph) -> np.ndarray:
    """The edges that chance could give. They do no harm in a prediction, but would mislead in a picture."""
    model, edges = graph.model, graph.edges
    causes, effects = (pd.Index(model.names).get_indexer(pd.Index(edges[end])) for end in ("cause", "effect"))
    terms = causes + edges["delay"].to_numpy() * len(model.names)
    return np.array([*map(model.is_faint, terms.tolist(), effects.tolist())], bool)
