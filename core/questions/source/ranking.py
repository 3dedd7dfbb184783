"""Each column held against its causes, in the odd rows."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ...errors import InputError
from ...methods.root_cause import KINDS, Residuals, residuals
from ...runtime.progress import Progress, part, tracked
from ...stats.arrays import joined, zscores
from ...stats.bases import SplineBasis, Terms
from ...stats.calendar import TREND
from ...stats.groups import (
    demeaned,
    group_codes,
    group_count,
    group_means,
    indicators,
)
from ...stats.shifts import memory
from ..causes.graph import Graph
from .columns import Columns
from .result import RANKING, Source
from .rows import FEWEST_USUAL

_FALSE_ALARMS = 0.05
_MOST_ODD = 20_000
_CLEAR_TREND, _LEAST_TREND = 3.0, 0.2
_DAMPING = 30.0
"""Where all columns together have less evidence than this, a share of it counts for little."""


def ranked(found: Source, graph: Graph, rows: Columns, usual: np.ndarray, progress: Progress) -> Source:
    odd = np.flatnonzero(found.odd)
    odd, usual = (each[np.argsort(rows.steps[each], kind="stable")] for each in (odd, usual))
    odd = odd[:_MOST_ODD]
    # The others repeat a column, or are worked out from some.
    names = [
        name
        for name in found.table["column"]
        if name in graph.variables or rows.values[name].iloc[usual].nunique() <= 1
    ]
    values, expected, levels = rows.values.copy(), found.expected.copy(), {}
    for name in (name for name in names if rows.schema[name].kind == "category"):
        shares = [values[name].iloc[each].value_counts(normalize=True) for each in (odd, usual)]
        code = shares[0].sub(shares[1], fill_value=0).idxmax()
        values[name] = (values[name] == code).where(values[name].notna()).astype(float)
        levels[name] = rows.schema[name].levels[int(code)]

    trial = _Trial(rows, values, rows.calendar(found.usual), usual, odd)
    alone = tracked(names, part(progress, 0, 0.4), "Holding each column against its past")
    plain = {name: each for name in alone if (each := trial.of(name, []))}
    moved = {name for name, each in plain.items() if each[0][-1].max() > np.log(len(plain) / _FALSE_ALARMS)}
    lines, evidence = [], []
    for name in tracked(plain, part(progress, 0.4, 1), "Holding each column against its causes"):
        causes = _terms(graph, rows, name, usual)
        tried = [trial.of(name, [*causes.values()])]
        # A prediction from its own past follows it into a slow fault. If no cause moved, none is needed.
        if name in moved and not moved & {cause for cause, _ in causes} - {name}:
            tried.append(plain[name])
        if not any(tried):
            continue
        kinds, fit = max(filter(None, tried), key=lambda each: each[0].max())
        own, expected[name] = values[name].to_numpy(), fit.expected
        misses = (own - fit.expected)[odd]
        evidence.append(kinds.max(axis=1))
        lines.append(
            {
                "column": name,
                "clear": kinds.max() > trial.needed,
                "kind": _kind(kinds.max(axis=0), trial.needed, misses),
                "moved": name in moved,
                "usual": np.nanmean(own[usual[np.isin(rows.groups[usual], rows.groups[odd])]]),
                "actual": np.nanmean(own[odd]),
                "expected": np.nanmean(fit.expected[odd]),
                "spread": np.nanstd(misses) / fit.spread if fit.spread else np.nan,
            }
        )
    if not lines:
        raise InputError(
            "The odd rows have no values that can be held against the others. Choose other rows."
        )
    squares = np.square(evidence)  # [column, stage]
    table = pd.DataFrame(lines).assign(score=(squares / (squares.sum(axis=0) + _DAMPING**2)).mean(axis=1))
    table = table.assign(kind=table["kind"].where(table["clear"]))[list(RANKING)].astype(RANKING)
    table = table.sort_values("score", ascending=False, kind="stable", ignore_index=True)
    return replace(found, table=table, values=values, expected=expected, levels=levels)


class _Trial:
    """The `odd` and `usual` rows are positions, in the order of time."""

    def __init__(
        self, rows: Columns, values: pd.DataFrame, calendar: Terms, usual: np.ndarray, odd: np.ndarray
    ) -> None:
        self.rows, self.values, self.calendar, self.usual, self.odd = rows, values, calendar, usual, odd
        # Whatever moved first has the evidence of the first rows to itself.
        self.stages = np.unique(np.geomspace(min(len(odd), 3), len(odd), 6).round()) / len(odd)
        self.needed = float(np.log(values.shape[1] * len(self.stages) * len(KINDS) / _FALSE_ALARMS))

    def of(self, name: str, causes: list[np.ndarray]) -> tuple[np.ndarray, Residuals] | None:
        """The evidence [stage, kind] that the column broke from these causes, and the fit."""
        own, groups, usual = self.values[name].to_numpy(), self.rows.groups, self.usual
        followed = [
            block
            for key, block in self.calendar.items()
            if key != (TREND, 0) or _trends(own, block[:, 0], groups, usual)
        ]
        calendar = joined(followed, len(own))
        fit = _fitted(own, causes, calendar, groups, usual, self.odd)
        if fit is None:
            return None
        count = len(fit.scores)
        found = np.array([fit.evidence(max(round(stage * count), 1)) for stage in self.stages])
        if self.rows.schema[name].levels:  # The spread of a few labels follows from their shares.
            found[:, KINDS.index("spread")] = 0
        # The last of the usual rows stand in for odd ones: a column that breaks there too must break further.
        earlier, pretended = np.split(usual, [len(usual) - min(len(self.odd), len(usual) // 3)])
        if placebo := _fitted(own, causes, calendar, groups, earlier, pretended):
            restless = placebo.evidence(len(placebo.scores)) / len(placebo.scores) * count
            found /= np.maximum(restless / (self.needed / 2), 1)
        return found, fit


def _kind(evidence: np.ndarray, needed: float, misses: np.ndarray) -> str:
    """A changed slope shifts the level too. It is told unless that shift dwarfs all else."""
    if abs(np.nanmean(misses)) > 2 * np.nanstd(misses) and evidence[0] > needed:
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


def _terms(graph: Graph, rows: Columns, name: str, usual: np.ndarray) -> dict[tuple[str, int], np.ndarray]:
    """By (cause, delay), its own past among them: the plain value and then any curve."""
    if name not in graph.variables:
        return {}
    model = graph.model
    equation, blocks = model.fit.equation(model.names.index(name)), {}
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
        blocks[model.names[cause], delay] = np.where(np.isnan(values)[:, None], np.nan, block)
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
