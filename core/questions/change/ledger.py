"""A table's own rows, each placed in time and in a series of the panel.

Sums are taken from the rows, so that they can be checked in a spreadsheet. The panel says what the rows
cannot: which series had opened or closed, and where values are missing.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd

from ...errors import InputError
from ...notes import Note
from ...stats.anomalies import slips
from ...stats.arrays import ratio
from ...stats.groups import group_codes, group_means
from ...tables.schema import Table
from ...tables.tidy import require_columns
from ...tables.time.calendars import period_days
from ...tables.time.panels.building import build_panel, from_columns
from ...tables.time.panels.overlaps import overlap_notes
from ...tables.time.panels.panel import Panel
from ...tables.time.panels.slips import days_of, slip_cells, slip_note, without_slips
from ...tables.time.panels.source import Arranged, arranged_rows, group_keys
from ...tables.time.settings import PanelSettings, Period
from ...tables.time.spans import Span
from ...tables.variables import LEVELLED
from ...words import quoted
from .settings import COLUMNS, Within

_FEWEST_DAYS = 3
_MOST_CANDIDATES = 30


@dataclass(frozen=True, eq=False)
class Ledger:
    panel: Panel
    source: Table
    """The table whose columns can split the change."""
    entries: pd.DataFrame
    """One for each value: its time, period and series, its `row` in `source`, holder, value, amount and
    weight."""
    over_time: Literal["sum", "mean", "last", "average level"]
    """As a `Quantity` has it. A level's average is over time, of its sum over the series."""
    notes: tuple[Note, ...] = ()
    unscreened: "Ledger | None" = None
    """With the values that were taken for slips, if any were."""

    @property
    def averaged(self) -> bool:
        return self.over_time == "mean"

    @property
    def is_level(self) -> bool:
        return self.over_time in ("last", "average level")

    @property
    def members(self) -> np.ndarray:
        """A mask of the panel's series that have entries."""
        return np.bincount(self.entries["series"], minlength=len(self.panel.keys)) > 0

    def labels(self, column: str) -> pd.Categorical:
        """Each entry's label in a column of the table, or among the keys of the series."""
        if column in (names := self.key_names):
            codes, labels = pd.factorize(pd.Index([key[names.index(column)] for key in self.panel.keys]))
            return pd.Categorical.from_codes(codes[self.entries["series"]], labels)
        require_columns(self.source.frame, [column])
        codes, keys = group_keys(self.source.frame, [column])
        return pd.Categorical.from_codes(codes[self.entries["row"]], [key for (key,) in keys])

    @property
    def key_names(self) -> tuple[str, ...]:
        """A wide table's columns go by one name, whether or not it has other keys."""
        names = self.panel.key_names
        wide = self.panel.quantity is None and names[-1] not in self.source.schema
        return (*names[:-1], COLUMNS) if wide else names

    def candidates(self, taken: Sequence[str]) -> list[str]:
        """The keys, and the other columns of labels."""
        others = (name for name in self.source.schema if name not in (*taken, *self.key_names))
        labelled = [name for name in others if self.source.schema[name].kind in LEVELLED]
        return [*self.key_names, *labelled[:_MOST_CANDIDATES]]

    def counts(self, spans: Sequence[Span]) -> tuple[int, ...]:
        """The rows that are added up in each span, if rows are."""
        if self.over_time != "sum":
            return ()
        return tuple(self.entries["row"][span.holds(self.entries["time"])].nunique() for span in spans)

    def within(self, steps: Sequence[Within]) -> "Ledger":
        keep = np.ones(len(self.entries), bool)
        for step in steps:
            keep &= self.labels(step.column) == step.label
            if not keep.any():
                raise InputError(
                    f"No row has {quoted(step.label)} in {quoted(step.column)}. Go back to the whole table."
                )
        return replace(self, entries=self.entries[keep])


def fine_panel(table: Table, layout: PanelSettings) -> tuple[Panel, Arranged | None]:
    """By day where the table's stamps are finer or irregular, and otherwise as they are. With its rows."""
    layout = replace(layout, period=None)
    source = None if layout.across else arranged_rows(table, layout, every_row=True)

    def panel_by(period: Period | None) -> Panel:
        if source is None:
            return build_panel(table, replace(layout, period=period))
        return from_columns(replace(source, settings=replace(source.settings, period=period)))

    panel = panel_by(None)
    if (
        "day" in panel.coarser
        and panel.unit != "day"
        and len(panel.frame) * period_days(panel.calendar) >= _FEWEST_DAYS
    ):
        panel = panel_by("day")
    return panel, source


def ledger_of(panel: Panel, rows: Arranged | None, weight: str | None, *, level_mean: bool = False) -> Ledger:
    """`weight` is a column of weights or quantities. With the dates across the top there are no `rows`."""
    source, entries = _from_cells(panel) if rows is None else _from_rows(rows)
    over_time = panel.measures[0].over_time
    notes = []
    entries = entries[np.isfinite(entries["amount"]) & entries["time"].notna()]
    entries["value"] = ratio(entries["amount"].to_numpy(), entries["weight"].to_numpy())
    if weight is not None:
        entries["weight"] = _weights(source.frame, weight)[entries["row"]]
    if over_time != "mean":
        entries = entries[panel.members()[entries["series"]]]
        notes += overlap_notes(panel)
    elif weight is not None:
        if (entries["weight"] < 0).any():
            raise InputError(f"{quoted(weight)} has negative values, so it cannot weigh an average.")
        entries["amount"] = np.nan_to_num(entries["value"]) * entries["weight"]
    if entries.empty:
        raise InputError("No row has both a time and a value. Choose other columns.")
    entries["period"] = panel.rows(pd.Index(entries["time"]))
    ledger = Ledger(panel, source, entries, "average level" if level_mean else over_time, tuple(notes))
    return _screened(ledger, len(rows.addends) if rows else 1)


def _screened(ledger: Ledger, columns: int) -> Ledger:
    """Without the slips: those of each column of values, and those of a series with one row a period."""
    panel, entries = ledger.panel, ledger.entries
    values, series, periods = (entries[name].to_numpy() for name in ("value", "series", "period"))
    inside = (periods >= 0) & (periods < len(panel.frame))
    cells = periods.clip(0, len(panel.frame) - 1), series
    rows_in_cell = np.zeros(panel.frame.shape)
    np.add.at(rows_in_cell, cells, 1.0 * inside)
    alone = inside & (rows_in_cell[cells] == 1)
    far = alone & slip_cells(panel)[cells]
    days = days_of(pd.Index(entries["time"]))
    for column, own in pd.Series(series).groupby(series % columns).indices.items():
        # Amounts in different currencies are no measure for each other.
        units = pd.factorize(np.array([each.variable.unit for each in panel.measures]))[0][series[own]]
        for alike in (
            ()
            if panel.measures[column].variable.keep_outliers
            else pd.Series(own).groupby(units).groups.values()
        ):
            far[own[alike]] |= slips(values[own[alike]], days[own[alike]])
    # What is usual for its own series, such as a fixed rent, is no slip.
    far &= inside & (group_means(1.0 * far, series) < 0.5)[series]
    if not far.any():
        return ledger
    emptied, excess = np.zeros(panel.frame.shape, bool), np.zeros(panel.frame.shape)
    emptied[periods[far & alone], series[far & alone]] = True
    np.add.at(excess, (periods[far], series[far]), 0.0 if ledger.averaged else values[far])
    rest = replace(panel, frame=panel.frame - excess, recorded=panel.recorded - excess)
    notes = (slip_note(panel, series[far], periods[far], values[far]), *ledger.notes)
    return replace(
        ledger, panel=without_slips(rest, emptied), entries=entries[~far], notes=notes, unscreened=ledger
    )


def _from_rows(source: Arranged) -> tuple[Table, pd.DataFrame]:
    rows = source.rows
    count = rows.numbers.shape[1]
    series = (count * rows.groups[:, None] + np.arange(count)).ravel()
    columns = {
        "time": rows.times.repeat(count),
        "series": series,
        "holder": series if rows.holders is None else group_codes(series, rows.holders.repeat(count)),
        "row": np.arange(len(rows.times)).repeat(count),
        "amount": rows.numbers.ravel(),
        "weight": 1.0 if rows.weights is None else rows.weights.ravel(),
    }
    return source.table.drop(source.settings.time or ()), pd.DataFrame(columns, copy=False)


def _from_cells(panel: Panel) -> tuple[Table, pd.DataFrame]:
    """With the dates across the top, each cell is a value, and each series a row."""
    periods, series = np.nonzero(~np.isnan(panel.recorded))
    columns = {
        "series": series,
        "holder": series,
        "row": series,
        "amount": panel.recorded[periods, series],
        "weight": 1.0,
    }
    source = Table(pd.DataFrame(list(panel.keys), columns=list(panel.key_names)))
    return source, pd.DataFrame({"time": panel.frame.index[periods], **columns})


def _weights(source: pd.DataFrame, name: str) -> np.ndarray:
    require_columns(source, [name])
    if not pd.api.types.is_numeric_dtype(source[name]):
        raise InputError(f"{quoted(name)} must hold numbers to be a weight or a quantity. Choose another.")
    return np.nan_to_num(source[name].to_numpy(float, na_value=np.nan), posinf=0, neginf=0)
