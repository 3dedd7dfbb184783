"""Whether the rows are independent draws: most business tables are dated, or grouped, or both."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.special import ndtr

from ...stats.arrays import joined, orthonormal, some_rows, zscores
from ...stats.checks import status_of
from ...stats.groups import anova, demeaned, group_codes
from ...stats.independence import rank_features
from ...stats.intervals import critical_value
from ...stats.timeline import Timeline
from ...tables.lags import row_groups, timeline_of
from ...tables.roles import Roles
from ...tables.schema import Table
from ...tables.tidy import number_columns
from ...tables.time.structure import find_structure
from .arrangement import Arrangement
from .checks import LEVEL, Evidence, Outcome, worst_first
from .model import GraphModel

_LEAST_CORRELATION = 0.2
_LEAST_IF_UNDATED = 0.6
"""Where the roles name no time, neighbouring rows are more often alike because the table is sorted."""
_LEAST_GROUP_SHARE = 0.05
_MOST_ROWS = 20_000


@dataclass(frozen=True, eq=False)
class RowStructure:
    """How a table's rows are arranged. Each array has an entry for every row of the table."""

    time: tuple[str, ...] = ()
    timeline: Timeline | None = None
    """Of the rows in use alone."""
    series: np.ndarray | None = None
    """Which series (shop, machine) each row belongs to."""
    groupings: dict[tuple[str, ...], np.ndarray] = field(default_factory=dict)
    """Each way in which the rows fall into groups, by the columns that say so."""

    def columns(self, *, besides: Sequence[str]) -> list[str]:
        names = dict.fromkeys(name for group in (self.time, *self.groupings) for name in group)
        return [name for name in names if name not in besides]


def row_structure(
    table: Table, measured: Sequence[str], roles: Roles | None, rows: Arrangement
) -> RowStructure:
    """By the roles. Without any, or if they leave a column unaccounted for, it may hold dates or groups."""
    frame = table.frame
    unaccounted = roles is None or not {*measured, *roles.columns_used, *roles.ignored}.issuperset(
        frame.columns
    )
    roles = roles or Roles()
    time, series, timeline = roles.time_columns, roles.groups, rows.timeline
    if not time and unaccounted:
        found = find_structure(table.select(name for name in frame if name not in roles.ignored))
        time = found.time
        # In an undated table, a column that is being analysed is a measurement, however few its values.
        series = series or (found.groups if time or not set(found.groups) & set(measured) else ())
        whole = timeline_of(frame, Roles(time=time, groups=series))
        timeline = whole and whole.take(rows.positions)
    taken = {*number_columns(frame), *measured, *time, *roles.ignored}
    labels = [(name,) for name, column in frame.items() if name not in taken and column.dtype.kind != "M"]
    groupings = {columns: row_groups(frame, columns) for columns in (series, *labels) if columns}
    return RowStructure(
        time,
        timeline,
        groupings.get(series),
        {columns: each for columns, each in groupings.items() if 1 <= each.max() < len(frame) / 4},
    )


def _correlations(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return (zscores(first.T).T * zscores(second.T).T).mean(axis=-1)


def check_time(
    evidence: Evidence, structure: RowStructure, model: GraphModel, data: np.ndarray, *, has_roles: bool
) -> Outcome:
    """Does an error follow the calendar, or the one before it in its series? Undated rows count in order.

    Such a column's links must also show in the changes from row to row. `data` is the whole design's.
    """
    positions = evidence.positions
    errors = evidence.errors
    timeline = structure.timeline
    moments = group_codes(timeline.times) if timeline else positions
    series = np.zeros_like(positions) if structure.series is None else structure.series[positions]
    if not timeline:
        errors = _without_sorting(evidence.data, errors)
    errors = np.clip(demeaned(errors.T, series).T, -3, 3)
    # Rows that share a time have no order among themselves.
    sequence = np.lexsort((np.random.default_rng(0).random(len(moments)), moments, series))
    pairs = np.flatnonzero(np.diff(series[sequence]) == 0)
    pairs = pairs[some_rows(len(pairs), _MOST_ROWS)]
    now = sequence[pairs]
    after = sequence[pairs + 1]
    if len(pairs) < 3:
        return Outcome("time", "passed", [], evidence.links & False, structure.time)
    autocorrelation = np.abs(_correlations(errors[:, now], errors[:, after]))
    trend = np.abs(_correlations(errors[:, now], moments[now].astype(float)))
    worst = np.maximum(autocorrelation, trend)
    if timeline:
        worst = np.maximum(worst, _with_calendar(errors[:, now].T, timeline.take(now)))
    by_chance = critical_value(1 - LEVEL / (2 * len(errors))) / np.sqrt(len(pairs))
    least = _LEAST_IF_UNDATED if has_roles and not structure.time else _LEAST_CORRELATION
    flagged = (worst > max(least, by_chance)) & ~evidence.given
    if not flagged.any():
        return Outcome("time", "passed", [], evidence.links & False, structure.time)
    changes = (data[:, after] - data[:, now]).T
    if timeline:
        seasons = joined([*timeline.calendar(evidence.errors.T, series)[0].values()], len(series))
        axes = orthonormal(seasons[after] - seasons[now])
        changes -= axes @ (axes.T @ changes)
    touching = evidence.touching(flagged)
    spurious = frozenset(
        (term, effect)
        for term, effect in np.argwhere(model.fit.slopes).tolist()
        if touching[term % len(errors), effect]
        and _is_absent(changes, model, term, effect, dated=bool(timeline))
    )
    doubted = touching & evidence.links & evidence.open
    status = status_of(caution=True, failed=bool(spurious))
    return Outcome("time", status, worst_first(flagged, worst), doubted, structure.time, spurious)


def _is_absent(changes: np.ndarray, model: GraphModel, term: int, effect: int, *, dated: bool) -> bool:
    """Whether a link does not show in the changes, by a score test.

    Undated rows may be sorted, and then change too seldom to show it. They must rule out half of its weight.
    """
    equation = model.fit.equation(effect)
    own = model.design.terms[equation.features] == term
    weights = model.design.solve(equation.features, equation.outputs)[0][own]
    others = orthonormal(changes[:, equation.features[~own]])
    pull, left = (
        each - others @ (others.T @ each)
        for each in (changes[:, equation.features[own]] @ weights, changes[:, equation.outputs])
    )
    parts = (pull * left).sum(axis=1)
    # Neighbouring changes share a row.
    variance = parts @ parts + 2 * max(parts[1:] @ parts[:-1] - parts.sum() ** 2 / len(parts), 0)
    error = np.sqrt(variance + 1e-300)
    is_small = parts.sum() + 2 * error < np.square(pull).sum() / 2
    return bool(ndtr(-parts.sum() / error) > LEVEL / 10 and (dated or is_small))


def _with_calendar(errors: np.ndarray, timeline: Timeline) -> np.ndarray:
    """Each column's multiple correlation with the calendar, less what chance gives, if it follows that."""
    terms, follows = timeline.calendar(errors, group_codes(timeline.series))
    axes = orthonormal(joined([*terms.values()], len(errors)))
    explained = (np.square(axes.T @ zscores(errors)).sum(axis=0) - axes.shape[1]) / len(errors)
    return follows * np.sqrt(np.maximum(explained, 0))


def _without_sorting(data: np.ndarray, errors: np.ndarray) -> np.ndarray:
    """A table sorted by a column seems to trend in all that goes with it. That is no fault of its rows."""
    for column in data:
        steps = np.diff(column)
        if (steps >= 0).all() or (steps <= 0).all():
            curves = np.vstack([rank_features(column)[0], column]).T
            return errors - (curves @ np.linalg.lstsq(curves, errors.T)[0]).T
    return errors


def check_groups(evidence: Evidence, structure: RowStructure) -> Outcome:
    """An analysis of variance of each error, by the grouping that explains most."""
    count, rows = evidence.errors.shape
    best = Outcome("groups", "passed", [], evidence.links & False)
    most = 0.0
    for columns, codes in structure.groupings.items():
        groups = codes[evidence.positions]
        between = len(np.unique(groups)) - 1
        if not 1 <= between < rows / 2:
            continue
        share, p_values = anova(evidence.errors.T, groups)
        share -= between / rows
        flagged = (share > _LEAST_GROUP_SHARE) & (p_values * count * len(structure.groupings) < LEVEL)
        flagged &= ~evidence.given
        if share[flagged].sum() > most:
            most = share[flagged].sum()
            best = Outcome(
                "groups", "failed", worst_first(flagged, share), evidence.touching(flagged), columns
            )
    return best
