"""Making a table ready for analysis: the steps of a `Preparation`, in their order."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from ..errors import InputError
from ..notes import Note, Weight
from ..stats.groups import lagged_rows, values_at
from ..stats.outliers import is_wild
from ..words import counted, named, quoted
from .calculating import beside, with_calculation
from .filters import filtered
from .lags import row_groups, row_periods
from .limits import MAX_CELLS
from .meanings import with_blanks_as_none, with_kind, with_outliers_kept
from .schema import Table, as_table
from .settings import Calculation, ColumnKind, Filter, Preparation
from .tidy import as_names, require_columns, require_unique_names
from .variables import Variable

Step = TypeVar("Step")


@dataclass(frozen=True, eq=False)
class Prepared:
    table: Table
    notes: tuple[Note, ...] = ()

    @cached_property
    def frame(self) -> pd.DataFrame:
        """For the next call of the public API, to which it carries its kinds, units and logs."""
        return self.table.to_frame()


def prepare(
    frame: pd.DataFrame | Table,
    *,
    blank_means_none: Sequence[str] = (),
    calculated: Sequence[Calculation | Mapping[str, Any]] = (),
    kinds: Sequence[ColumnKind | Mapping[str, Any]] = (),
    keep_outliers: Sequence[str] = (),
    filters: Sequence[Filter | Mapping[str, Any]] = (),
    logs: Sequence[str] = (),
    differences: Sequence[str] = (),
    centre: Sequence[str] = (),
    lagged: Sequence[str] = (),
    lags: Sequence[int] = (1,),
    leave_out: Sequence[str] = (),
    time: Sequence[str] = (),
    groups: Sequence[str] = (),
) -> Prepared:
    """The table after these steps, taken in this order. Rows keep their order and their labels.

    A difference or lag looks back along the calendar of `time` within `groups`, so it is missing after a gap.
    """
    steps = Preparation(
        filters=_each(Filter, filters),
        logs=as_names(logs),
        differences=as_names(differences),
        centre=as_names(centre),
        lagged=as_names(lagged),
        lags=as_names(lags),
        leave_out=as_names(leave_out),
        time=as_names(time),
        groups=as_names(groups),
        blank_means_none=as_names(blank_means_none),
        calculated=_each(Calculation, calculated),
        kinds=_each(ColumnKind, kinds),
        keep_outliers=as_names(keep_outliers),
    )
    table = as_table(frame)
    require_unique_names(table.frame)
    require_columns(table.frame, steps.columns_used)
    notes: list[Note] = []
    table = _described(table, steps, notes)
    for rule in steps.filters:
        table = filtered(table, rule, notes)
    if steps.changed or steps.lagged:
        table = _transformed(table, steps, notes)
    elif steps.leave_out:
        table = table.drop(_left_out(table.frame, steps, notes))
    return Prepared(table, tuple(notes))


def _each(kind: type[Step], given: Sequence[Step | Mapping[str, Any]]) -> tuple[Step, ...]:
    return tuple(kind(**step) if isinstance(step, Mapping) else step for step in given)


def _described(table: Table, steps: Preparation, notes: list[Note]) -> Table:
    """The table with its calculated columns. A column gets its meaning before another is made of it."""
    for step in (None, *steps.calculated):
        if step is not None:
            table, note = with_calculation(table, beside(step, steps.calculated))
            notes.append(note)
        new = table.frame.columns if step is None else [step.name]
        for name in (name for name in steps.blank_means_none if name in new):
            table = with_blanks_as_none(table, name, notes)
        for said in (said for said in steps.kinds if said.column in new):
            table = with_kind(table, said, notes)
        for name in (name for name in steps.keep_outliers if name in new):
            table = with_outliers_kept(table, name, notes)
    return table


def _transformed(table: Table, steps: Preparation, notes: list[Note]) -> Table:
    frame = table.frame
    _require_transformable(frame, steps)
    values = {name: frame[name].to_numpy(float, na_value=np.nan) for name in (*steps.changed, *steps.lagged)}
    group = row_groups(frame, steps.groups)
    within = f" within each {named(steps.groups)}" if steps.groups else ""
    order = f"by {named(steps.time)}{within}" if steps.time else f"in the table's order{within}"
    for name in steps.logs:
        values[name] = _log(values[name], name, notes)
    if steps.differences or steps.lagged:
        periods, unit = row_periods(frame, steps.time, group)
    if steps.differences:
        before = lagged_rows(periods, group, 1)
        values |= {name: values[name] - values_at(values[name], before) for name in steps.differences}
        text = (
            f"Replaced {named(steps.differences)} by the change since the {unit} before, {order}. "
            f"There is no {unit} before for {counted(int((before < 0).sum()), 'row')}."
        )
        notes.append(Note(text, "difference", columns=map(steps.name_of, steps.differences)))
    origins = {}
    for name in steps.centre:
        # A slip in the average would shift every other row of its group.
        wild = is_wild(values[name]) & (not table.schema[name].keep_outliers)
        finite = pd.Series(np.where(np.isfinite(values[name]) & ~wild, values[name], np.nan))
        origins[name] = float(finite.mean()) if finite.count() else 0.0
        values[name] = values[name] - finite.groupby(group).transform("mean").to_numpy()
    if steps.centre:
        text = f"Centred {named(steps.centre)} by subtracting the average{within}."
        notes.append(Note(text, "centre", columns=map(steps.name_of, steps.centre)))

    def made(name: str, lag: int = 0) -> Variable:
        variable = steps.derived(table.schema[name], lag)
        return replace(variable, origin=variable.origin + origins.get(name, 0.0))

    copies: dict[Variable, np.ndarray] = {}
    for lag in steps.lags if steps.lagged else ():
        before = lagged_rows(periods, group, lag)
        copies |= {made(name, lag): values_at(values[name], before) for name in steps.lagged}
        text = (
            f"Added copies of {named(steps.lagged)} from {counted(lag, unit)} earlier, {order}. "
            f"There is none for {counted(int((before < 0).sum()), 'row')}."
        )
        notes.append(Note(text, "lag", columns=(steps.copy_name(name, lag) for name in steps.lagged)))
    kept = frame.drop(columns=_left_out(frame, steps, notes))
    changed = {name: values[name] for name in steps.changed if name in kept}
    assembled = Table(_assembled(kept, steps, changed, copies), table.declared)
    return assembled.declare([*map(made, changed), *copies])


def _require_transformable(frame: pd.DataFrame, steps: Preparation) -> None:
    names = dict.fromkeys((*steps.changed, *steps.lagged))
    if worded := [name for name in names if not pd.api.types.is_numeric_dtype(frame[name])]:
        raise InputError(
            f"Logs, differences, centring and lags need numbers, which {named(worded)} does not hold. "
            "Take it out of those steps on the Data page."
        )
    if steps.copies and len(frame) * (frame.shape[1] + len(steps.copies)) > MAX_CELLS:
        raise InputError(f"The lagged copies would make more than {MAX_CELLS:,} cells. Choose fewer of them.")


def _log(values: np.ndarray, name: str, notes: list[Note]) -> np.ndarray:
    if not (values > 0).any():
        raise InputError(
            f"{quoted(name)} has no value above zero, so it has no log. Take it out of that step."
        )
    text = f"Replaced {quoted(name)} by its natural log."
    if lost := int((values <= 0).sum()):
        text += f" Zero and below have no log, so {counted(lost, 'value')} became missing."
    notes.append(Note(text, "log", Weight.CONTEXT if lost else Weight.DETAIL, [name]))
    return np.log(np.where(values > 0, values, np.nan))


def _left_out(frame: pd.DataFrame, steps: Preparation, notes: list[Note]) -> list[str]:
    names = [name for name in steps.leave_out if name in frame.columns]
    if names:
        notes.append(Note(f"Left out {named(names)}.", "left_out", columns=names))
    return names


def _assembled(
    kept: pd.DataFrame,
    steps: Preparation,
    changed: Mapping[str, np.ndarray],
    copies: Mapping[Variable, np.ndarray],
) -> pd.DataFrame:
    """The changed columns in their places, under their new names, and then the lagged copies."""
    names = pd.Index([*map(steps.name_of, kept.columns), *(copy.name for copy in copies)])
    if names.has_duplicates:
        raise InputError(
            f"The table already has a column {named(names[names.duplicated()])}. Leave that one out."
        )
    columns = [*(changed.get(name, column.array) for name, column in kept.items()), *copies.values()]
    return pd.DataFrame(dict(zip(names, columns, strict=True)), kept.index)
