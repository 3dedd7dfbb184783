"""`to_drivers`: columns of a table as the drivers of its panel, future rows included."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ....errors import InputError
from ....tables.schema import Table, as_table
from ....tables.tidy import as_names, require_columns
from ....tables.time.panels.frames import as_panel
from ....tables.time.panels.panel import Panel
from ....tables.time.panels.proposal import propose_panel
from ....tables.time.panels.source import group_keys
from ....tables.time.timeline import as_stamps
from ....tables.time.times import row_times
from ....tables.variables import Variable
from ....words import named, quoted
from ..settings import MAX_HORIZON, Planned
from .events import series_mask
from .plan import require_driver_kind, stamps_like


def to_drivers(
    frame: pd.DataFrame | Table,
    columns: str | Sequence[str],
    panel: pd.DataFrame | Panel,
    time: str | Sequence[str] | None = None,
    series: str | Sequence[str] | None = (),
    *,
    planned: Iterable[Planned | Mapping[str, Any]] = (),
) -> dict[str, pd.Series | pd.DataFrame]:
    """The drivers of `panel`, which `to_panel` made from `frame` with this `time` and `series`.

    Rows of one period are averaged; of a category, the commonest counts. `planned` values go first.
    """
    table = as_table(frame)
    frame, panel = table.frame, panel if isinstance(panel, Panel) else as_panel(panel)
    if time is None:
        found = propose_panel(table)
        time, series = found.time, series or found.series
    names, time, series = as_names(columns), as_names(time), as_names(series)
    require_columns(frame, (*names, *time, *series))
    if taken := [name for name in names if name in (*time, *series)]:
        raise InputError(f"{named(taken)} gives the time or names the series, so it cannot be a driver.")
    rows = panel_rows(panel, row_times(frame, time)[0])
    groups, keys = group_keys(frame, series) if series else (np.zeros(len(frame), int), [()])
    places = {key: place for place, key in enumerate(keys)}
    # A series that the table lacks takes the extra column, which stays empty.
    owners = [places.get(key[: len(series)], len(keys)) for key in panel.keys]
    typed = [each if isinstance(each, Planned) else Planned(**each) for each in planned]
    drivers = {}
    for name in names:
        variable = table.schema[name]
        require_driver_kind(variable)
        cells = _gathered(variable, table.numbers(name), rows, groups, len(keys) + 1)[owners]
        cells = cells.set_axis(panel.frame.columns, axis="columns")
        cells = _with_planned(cells, [each for each in typed if each.driver == name], variable, panel)
        drivers[name] = _labelled(cells.set_axis(_stamps(panel, cells.index.to_numpy())), variable)
    return drivers


def panel_rows(panel: Panel, times: pd.Index) -> np.ndarray:
    """The period that each time belongs to, or -1. A finer one belongs to the period that it is in."""
    times = as_stamps(times)
    dated = np.asarray(times.notna())
    which, distinct = times[dated].factorize()
    found = panel.rows(distinct).clip(-1, len(panel.frame) + MAX_HORIZON)
    if len(distinct) > 1.5 * len(np.unique(found)):
        found -= np.asarray(_stamps(panel, found) > distinct)
    rows = np.full(len(times), -1)
    rows[dated] = np.where(found < len(panel.frame) + MAX_HORIZON - 1, found, -1)[which]
    return rows


def _stamps(panel: Panel, rows: np.ndarray) -> pd.Index:
    own = panel.frame.index

    inside = (rows >= 0) & (rows < len(own))
    return panel.stamps(rows).where(~inside, own[rows.clip(0, len(own) - 1)])


def _gathered(
    variable: Variable, numbers: np.ndarray, rows: np.ndarray, groups: np.ndarray, width: int
) -> pd.DataFrame:
    """The periods that have rows x groups."""
    cells = pd.DataFrame({"row": rows, "group": groups, "value": numbers})[rows >= 0]
    if variable.kind == "category":
        commonest = cells.value_counts().reset_index().drop_duplicates(["row", "group"])
        values = commonest.set_index(["row", "group"])["value"]
    else:
        values = cells.groupby(["row", "group"])["value"].mean()
    return values.unstack().reindex(index=np.unique(cells["row"]), columns=range(width))


def _with_planned(
    cells: pd.DataFrame, planned: Sequence[Planned], variable: Variable, panel: Panel
) -> pd.DataFrame:
    """A value typed for a period that has since passed gives way to the table's."""
    if not planned:
        return cells
    subject = f"The plan for {quoted(variable.name)}"
    rows = panel.rows(stamps_like(pd.Index([each.time for each in planned]), panel, subject))
    cells = cells.reindex(cells.index.union(np.unique(rows[rows >= len(panel.frame)])))
    values = cells.to_numpy(float, copy=True)
    for row, each in zip(rows, planned, strict=True):
        if row >= len(panel.frame):
            touched = series_mask(() if each.series is None else [each.series], panel, subject)
            np.copyto(values[cells.index.get_loc(row)], coded(each.value, variable, subject), where=touched)
    return pd.DataFrame(values, cells.index, cells.columns)


def coded(value: object, variable: Variable, subject: str) -> float:
    """A value that the user gave for a driver, as a number or as its level's place."""
    if variable.levels:
        words = [str(level) for level in variable.levels]
        place = words.index(str(value)) if str(value) in words else variable.positions([value])[0]
        if np.isnan(place):
            raise InputError(f"{subject} has {quoted(value)}. Choose {named(variable.levels, joiner='or')}.")
        return place
    if not np.isfinite(number := pd.to_numeric(value, errors="coerce")):
        raise InputError(f"{subject} has {quoted(value)}, but {quoted(variable.name)} is a number.")
    return float(number)


def _labelled(cells: pd.DataFrame, variable: Variable) -> pd.Series | pd.DataFrame:
    """In the table's own words, unless periods were averaged; and as one Series, if all series agree."""
    if cells.min(axis=1).equals(cells.max(axis=1)) and _blank_alike(cells):
        cells = cells.max(axis=1).to_frame(variable.name)
    if variable.levels and not (cells % 1).any(axis=None):
        is_scale = variable.kind == "scale"
        levels = variable.levels if variable.kind == "yes_no" else [str(each) for each in variable.levels]
        kind = pd.CategoricalDtype(levels, ordered=is_scale)
        cells = cells.apply(lambda codes: pd.Categorical.from_codes(codes.fillna(-1).astype(int), dtype=kind))
        cells = cells.astype(object).infer_objects() if variable.kind == "yes_no" else cells
    return cells[variable.name] if list(cells.columns) == [variable.name] else cells


def _blank_alike(cells: pd.DataFrame) -> bool:
    return cells.isna().all(axis=1).equals(cells.isna().any(axis=1))
