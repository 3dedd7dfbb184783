"""A table's own rows, each placed in time and in a series of the panel.

Sums are taken from the rows, so that they can be checked in a spreadsheet. The panel says what the rows
cannot: which series had opened or closed, and where values are missing.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ...errors import InputError
from ...notes import Note
from ...tables.tidy import require_columns
from ...tables.time.calendars import period_days
from ...tables.time.panels.building import build_panel, group_keys
from ...tables.time.panels.overlaps import overlap_notes
from ...tables.time.panels.panel import Panel
from ...tables.time.settings import PanelSettings
from ...tables.time.times import row_times
from ...tables.variables import LEVELLED, variable_of
from ...words import quoted
from .settings import COLUMNS, Within

_FEWEST_DAYS = 3
_MOST_CANDIDATES = 30


@dataclass(frozen=True, eq=False)
class Ledger:
    panel: Panel
    source: pd.DataFrame
    """The table whose columns can split the change."""
    entries: pd.DataFrame
    """One for each value: its time, period and series, its `row` in `source`, its amount and its weight."""
    averaged: bool
    notes: tuple[Note, ...] = ()

    @property
    def members(self) -> np.ndarray:
        """A mask of the panel's series that have entries."""
        return np.bincount(self.entries["series"], minlength=len(self.panel.keys)) > 0

    def labels(self, column: str) -> pd.Categorical:
        """Each entry's label in a column of the table, or among the keys of the series."""
        if column in (names := self.key_names):
            codes, labels = pd.factorize(pd.Index([key[names.index(column)] for key in self.panel.keys]))
            return pd.Categorical.from_codes(codes[self.entries["series"]], labels)
        require_columns(self.source, [column])
        codes, keys = group_keys(self.source, [column])
        return pd.Categorical.from_codes(codes[self.entries["row"]], [key for (key,) in keys])

    @property
    def key_names(self) -> tuple[str, ...]:
        """A wide table's columns go by one name, whether or not it has other keys."""
        names = self.panel.key_names
        wide = self.panel.quantity is None and names[-1] not in self.source
        return (*names[:-1], COLUMNS) if wide else names

    def candidates(self, taken: Sequence[str]) -> list[str]:
        """The keys, and the other columns of labels."""
        others = (name for name in self.source if name not in (*taken, *self.key_names))
        labelled = [name for name in others if variable_of(self.source[name]).kind in LEVELLED]
        return [*self.key_names, *labelled[:_MOST_CANDIDATES]]

    def within(self, steps: Sequence[Within]) -> "Ledger":
        keep = np.ones(len(self.entries), bool)
        for step in steps:
            keep &= self.labels(step.column) == step.label
            if not keep.any():
                raise InputError(
                    f"No row has {quoted(step.label)} in {quoted(step.column)}. Go back to the whole table."
                )
        return replace(self, entries=self.entries[keep])


def fine_panel(frame: pd.DataFrame, layout: PanelSettings) -> Panel:
    """By day where the table's stamps are finer or irregular, and otherwise as they are."""
    panel = build_panel(frame, replace(layout, period=None))
    days = period_days(panel.calendar)
    if "day" in panel.coarser and panel.unit != "day" and len(panel.frame) * days >= _FEWEST_DAYS:
        return build_panel(frame, replace(layout, period="day"))
    return panel


def ledger_of(
    frame: pd.DataFrame, layout: PanelSettings, panel: Panel, weight: str | None, averaged: bool
) -> Ledger:
    """`layout` names the columns of values. `weight` is a column of weights or quantities."""
    if layout.across:
        source, entries = _from_cells(panel)
    else:
        source, entries = frame.drop(columns=list(layout.time or ())), _from_rows(frame, layout, panel)
    notes = []
    entries = entries[np.isfinite(entries["amount"]) & entries["time"].notna()]
    entries["weight"] = 1.0 if weight is None else _weights(source, weight)[entries["row"]]
    if averaged:
        if (entries["weight"] < 0).any():
            raise InputError(f"{quoted(weight)} has negative values, so it cannot weigh an average.")
        entries["amount"] *= entries["weight"]
    else:
        entries = entries[panel.members()[entries["series"]]]
        notes += overlap_notes(panel)
    if entries.empty:
        raise InputError("No row has both a time and a value. Choose other columns.")
    entries["period"] = panel.rows(pd.Index(entries["time"]))
    return Ledger(panel, source, entries, averaged, tuple(notes))


def _from_rows(frame: pd.DataFrame, layout: PanelSettings, panel: Panel) -> pd.DataFrame:
    count = len(layout.value)
    amounts = frame[list(layout.value)].to_numpy(float, na_value=np.nan, copy=True)
    undone = [measure.name != name for measure, name in zip(panel.measures, layout.value, strict=False)]
    amounts[:, undone] = np.exp(amounts[:, undone])
    groups = group_keys(frame, layout.series)[0] if layout.series else np.zeros(len(frame), int)
    columns = {
        "time": row_times(frame, layout.time or ())[0].repeat(count),
        "series": (count * groups[:, None] + np.arange(count)).ravel(),
        "row": np.arange(len(frame)).repeat(count),
        "amount": amounts.ravel(),
    }
    return pd.DataFrame(columns)


def _from_cells(panel: Panel) -> tuple[pd.DataFrame, pd.DataFrame]:
    """With the dates across the top, each cell is a value, and each series a row."""
    periods, series = np.nonzero(~np.isnan(panel.recorded))
    columns = {"series": series, "row": series, "amount": panel.recorded[periods, series]}
    source = pd.DataFrame(list(panel.keys), columns=list(panel.key_names))
    return source, pd.DataFrame({"time": panel.frame.index[periods], **columns})


def _weights(source: pd.DataFrame, name: str) -> np.ndarray:
    require_columns(source, [name])
    if not pd.api.types.is_numeric_dtype(source[name]):
        raise InputError(f"{quoted(name)} must hold numbers to be a weight or a quantity. Choose another.")
    return np.nan_to_num(source[name].to_numpy(float, na_value=np.nan), posinf=0, neginf=0)
