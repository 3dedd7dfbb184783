"""`find_source`: the column that broke from its causes in some odd rows, apart from those that followed."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from ...errors import InputError
from ...methods.root_cause import KINDS, Residuals, residuals
from ...notes import Note
from ...runtime.progress import Progress, Step, part, silent
from ...runtime.threads import one_blas_thread
from ...stats.arrays import joined, some_rows, zscores
from ...stats.bases import SplineBasis, Terms
from ...stats.calendar import TREND, calendar_followed, calendar_terms
from ...stats.groups import (
    demeaned,
    group_codes,
    group_count,
    group_means,
    indicators,
    lagged_rows,
    values_at,
)
from ...stats.shifts import memory
from ...stats.timeline import Timeline
from ...tables.cases import tidied
from ...tables.lags import row_groups, timeline_of
from ...tables.role_proposal import propose_roles
from ...tables.roles import Roles
from ...tables.schema import Table, as_table
from ...tables.settings import Filter
from ...tables.tidy import require_unique_names
from ...tables.time.times import row_times
from ...words import counted
from ..causes.analysis import graph_of
from ..causes.graph import Graph
from ..causes.knowledge import Knowledge
from ..causes.problem import problem_of
from ..causes.selection import default_columns, require_two
from ..causes.settings import MAX_CELLS, MAX_COLUMNS, CausalSettings
from .rows import FEWEST_USUAL, named_rows, odd_span, usual_rows
from .settings import SourceSettings

_FALSE_ALARMS = 0.05
_MOST_USUAL, _MOST_ODD = 20_000, 20_000
_CLEAR_TREND, _LEAST_TREND = 3.0, 0.2
_DAMPING = 30.0
"""Where all columns together have less evidence than this, a share of it counts for little."""
_COLUMNS = {
    "column": object,
    "score": float,
    "clear": bool,
    "kind": "str",
    "moved": bool,
    "usual": float,
    "actual": float,
    "expected": float,
    "spread": float,
}


@dataclass(frozen=True, eq=False)
class Source:
    table: pd.DataFrame
    """The likeliest first: column; score, its share of the evidence; whether it is `clear` that it broke from
    its causes, and the `kind` of change; whether it `moved` at all; its `usual` and `actual` average, and
    that `expected` from its causes; and its `spread` about that, as a multiple of the usual one."""
    start: Any
    end: Any
    """The first and last time or row. None if no span was given, and none was found."""
    odd: np.ndarray
    usual: np.ndarray
    """Masks of the rows."""
    places: pd.Index
    """Each row's time or label."""
    values: pd.DataFrame
    expected: pd.DataFrame
    """A column of labels is 1 for the one of `levels`, and otherwise 0."""
    levels: dict[str, Any]
    graph: Graph | None
    """That of the usual rows."""
    sought: bool
    """Whether Whycast chose the span."""
    notes: tuple[Note, ...]
    cases: Table = field(repr=False)
    period: str = ""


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
    rows = _Rows(table, roles, names)
    progress(Step(0.05, "Looking for the odd rows"))
    sought = settings.odd is None and settings.batch is None
    if sought:
        names = [name for name in names if not rows.only_rises(name)] or names
        numbers = [name for name in names if table.schema[name].kind != "category"]
        marked = odd_span(
            rows.values[numbers or names].to_numpy(),
            rows.steps,
            rows.groups,
            rows.calendar(np.ones(len(table.frame), bool)),
        )
    else:
        marked = named_rows(table.frame, rows.times, settings, labels=not isinstance(odd, tuple | list))
    places = table.frame.index if rows.times is None else rows.times
    ranking = pd.DataFrame(
        {"column": names, "score": 0.0, "clear": False, "moved": False}, columns=list(_COLUMNS)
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
        problem_of(kept.rows(positions), search, roles), search, part(progress, 0.1, 0.9), checked=True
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
    progress(Step(0.9, "Holding each column against its causes"))
    return _ranked(found, graph, rows, positions)


def _faint(graph: Graph) -> np.ndarray:
    """The edges that chance could give. They do no harm in a prediction, but would mislead in a picture."""
    model, edges = graph.model, graph.edges
    causes, effects = (pd.Index(model.names).get_indexer(pd.Index(edges[end])) for end in ("cause", "effect"))
    terms = causes + edges["delay"].to_numpy() * len(model.names)
    return np.array([*map(model.is_faint, terms.tolist(), effects.tolist())], bool)


class _Rows:
    """The table as arrays, with its time and its groups."""

    def __init__(self, table: Table, roles: Roles, names: list[str]) -> None:
        frame = table.frame
        self.schema = table.schema
        self.values = pd.DataFrame({name: table.numbers(name) + table.schema[name].origin for name in names})
        self.timeline: Timeline | None = timeline_of(frame, roles)
        self.times = row_times(frame, roles.time_columns)[0] if self.timeline else None
        self.steps = group_codes(self.timeline.times) if self.timeline else np.arange(len(frame))
        self.groups = row_groups(frame, roles.groups)
        if 2 * group_count(self.groups) > len(frame):
            self.groups = 0 * self.groups

    def calendar(self, usual: np.ndarray) -> Terms:
        """The straight trend and the seasons that the columns follow in the `usual` rows."""
        if not self.timeline:
            return {}
        times = np.nan_to_num(self.timeline.times, nan=np.nanmedian(self.timeline.times))
        terms = calendar_terms(times, dated=self.timeline.dated)
        # A curved trend cannot be carried on, nor a season that the usual rows did not see twice.
        known = calendar_terms(times[usual], dated=self.timeline.dated)
        values = self.values[usual]
        seen = {key: block[usual] for key, block in terms.items() if key != (TREND, 1) and key in known}
        followed = calendar_followed(
            seen, values.fillna(values.mean()).fillna(0).to_numpy(), group_codes(self.groups[usual])
        )[0]
        return {key: terms[key] for key in followed}

    def only_rises(self, name: str) -> bool:
        """Such a column is a clock, or what the table is sorted by. A switch that went on once is neither."""
        order = np.argsort(self.steps, kind="stable")
        values = self.values[name].iloc[order]
        return bool(values.nunique() > 2 and values.groupby(self.groups[order]).diff().min() >= 0)

    def earlier(self, name: str, delay: int) -> np.ndarray:
        values = self.values[name].to_numpy()
        if not delay or not self.timeline:
            return values
        return values_at(values, lagged_rows(self.timeline.periods, self.timeline.series, delay))


def _ranked(found: Source, graph: Graph, rows: _Rows, usual: np.ndarray) -> Source:
    odd = np.flatnonzero(found.odd)
    odd = odd[np.argsort(rows.steps[odd], kind="stable")][:_MOST_ODD]
    terms = rows.calendar(found.usual)
    trend = terms.pop((TREND, 0), None)
    values, expected, levels = rows.values.copy(), found.expected.copy(), {}
    # Whatever moved first has the evidence of the first rows to itself.
    stages = np.unique(np.geomspace(min(len(odd), 3), len(odd), 6).round()) / len(odd)
    # The last of the usual rows stand in for odd ones: a column that breaks there too must break further.
    usual = usual[np.argsort(rows.steps[usual], kind="stable")]
    earlier, pretended = np.split(usual, [len(usual) - min(len(odd), len(usual) // 3)])
    lines, evidence, moves, restless, displaced = [], [], [], [], []
    for name in found.table["column"]:
        if name not in graph.variables and values[name].iloc[usual].nunique() > 1:
            continue  # It repeats others, or is worked out from them.
        if rows.schema[name].kind == "category":
            shares = [values[name].iloc[each].value_counts(normalize=True) for each in (odd, usual)]
            code = shares[0].sub(shares[1], fill_value=0).idxmax()
            values[name] = (values[name] == code).where(values[name].notna()).astype(float)
            levels[name] = rows.schema[name].levels[int(code)]
        own = values[name].to_numpy()
        trends = [trend] if trend is not None and _trends(own, trend[:, 0], rows.groups, usual) else []
        calendar = joined([*terms.values(), *trends], len(own))
        causes = _terms(graph, rows, name, usual)
        fit = _fitted(own, causes, calendar, rows.groups, usual, odd)
        plain = _fitted(own, [], calendar, rows.groups, usual, odd)
        if fit is None or plain is None:
            continue
        expected[name] = fit.expected
        evidence.append([fit.evidence(max(round(stage * len(fit.scores)), 1)) for stage in stages])
        placebo = _fitted(own, causes, calendar, rows.groups, earlier, pretended)
        restless.append(
            placebo.evidence(len(placebo.scores)) / len(placebo.scores) * len(fit.scores)
            if placebo
            else np.zeros(len(KINDS))
        )
        moves.append(plain.evidence(len(plain.scores)).max())
        misses = (own - fit.expected)[odd]
        displaced.append(bool(abs(np.nanmean(misses)) > 2 * np.nanstd(misses)))
        spread = np.nanstd(misses) / fit.spread if fit.spread else np.nan
        lines.append(
            (name, np.nanmean(own[usual]), np.nanmean(own[odd]), np.nanmean(fit.expected[odd]), spread)
        )
    if not lines:
        raise InputError(
            "The odd rows have no values that can be held against the others. Choose other rows."
        )
    kinds = np.array(evidence)  # [column, stage, kind]
    needed = np.log(kinds.size / _FALSE_ALARMS)
    kinds /= np.maximum(np.array(restless) / (needed / 2), 1)[:, None]
    best = kinds.max(axis=2)
    table = pd.DataFrame(lines, columns=["column", "usual", "actual", "expected", "spread"]).assign(
        score=(best**2 / (np.square(best).sum(axis=0) + _DAMPING**2)).mean(axis=1),
        clear=best.max(axis=1) > needed,
        kind=[_kind(each, needed, far) for each, far in zip(kinds.max(axis=1), displaced, strict=True)],
        moved=np.array(moves) > np.log(len(lines) / _FALSE_ALARMS),
    )
    table = table.assign(kind=table["kind"].where(table["clear"]))[list(_COLUMNS)].astype(_COLUMNS)
    table = table.sort_values("score", ascending=False, kind="stable", ignore_index=True)
    return replace(found, table=table, values=values, expected=expected, levels=levels)


def _kind(evidence: np.ndarray, needed: float, displaced: bool) -> str:
    """A changed slope shifts the level too. It is told unless that shift dwarfs all else."""
    if displaced and evidence[0] > needed:
        return KINDS[0]
    return KINDS[2 if evidence[2] > max(needed, evidence.max() / 4) else int(evidence.argmax())]


def _trends(values: np.ndarray, line: np.ndarray, groups: np.ndarray, usual: np.ndarray) -> bool:
    """Whether the trend is more than a wandering, and so can be carried on."""
    usual = usual[~np.isnan(values[usual])]
    usual = usual[np.lexsort((line[usual], groups[usual]))]
    if len(usual) < FEWEST_USUAL // 2:
        return False
    x, y = zscores(demeaned(np.column_stack([line, values])[usual], group_codes(groups[usual]))).T
    r = np.mean(x * y)
    return bool(r**2 > _LEAST_TREND and len(x) * r**2 > _CLEAR_TREND**2 * (1 - r**2) * memory(y - r * x))


def _terms(graph: Graph, rows: _Rows, name: str, usual: np.ndarray) -> list[np.ndarray]:
    """For each of the column's causes, its own past among them, the plain value and then any curve."""
    if name not in graph.variables:
        return []
    model = graph.model
    equation, blocks = model.fit.equation(model.names.index(name)), []
    terms, counts = np.unique(model.design.terms[equation.features], return_counts=True)
    logged = equation.outputs[0] >= len(model.names)
    for term, count in zip(terms.tolist(), counts.tolist(), strict=True):
        delay, cause = divmod(term, len(model.names))
        values = rows.earlier(model.names[cause], delay)
        known = values[usual][~np.isnan(values[usual])]
        filled = np.nan_to_num(values, nan=known.mean())
        if rows.schema[model.names[cause]].kind == "category":
            block = indicators(np.nan_to_num(values, nan=-1))
        elif (count > 1 or logged) and np.ptp(known):
            curve = SplineBasis.over(known, len(known))  # Beyond what was usual, only the line goes on.
            block = np.column_stack([filled - known.mean(), curve(filled.clip(*curve.ends))[:, 1:]])
        else:
            block = (filled - known.mean())[:, None]
        blocks.append(np.where(np.isnan(values)[:, None], np.nan, block))
    return blocks


def _fitted(
    values: np.ndarray,
    terms: list[np.ndarray],
    calendar: np.ndarray,
    groups: np.ndarray,
    usual: np.ndarray,
    odd: np.ndarray,
) -> Residuals | None:
    """Within groups, on the rows that have every term."""
    columns = joined([values[:, None], *terms, calendar], len(values))
    whole = ~np.isnan(columns).any(axis=1)
    usual = usual[whole[usual]]
    odd = odd[whole[odd] & np.isin(groups[odd], groups[usual])]
    if len(usual) < FEWEST_USUAL // 2 + columns.shape[1] or not len(odd):
        return None
    means = group_means(columns[usual], groups[usual])
    means = means[np.minimum(groups, len(means) - 1)] * (group_count(groups) > 1)
    columns -= means
    design = np.column_stack([np.ones(len(values)), columns[:, 1:]])
    fit = residuals(columns[:, 0], design, joined([each[:, :1] for each in terms], len(values)), usual, odd)
    return replace(fit, expected=fit.expected + means[:, 0])
