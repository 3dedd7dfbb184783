"""What the Forecast page's views share."""

from collections.abc import Hashable, Sequence
from typing import Any

import pandas as pd
import streamlit as st

from core.tables.time.panels.measures import has_total
from core.tables.time.panels.panel import Panel, is_sum
from core.tables.time.panels.subtotals import levels
from pages.widgets import controls, jobs, show


def pick(labels: Sequence[str], key: str, start: int = 0, label: str = "Show") -> int:
    """The position of one of `labels`. Another list gets a fresh box: its positions mean other things."""
    if len(labels) == 1:
        return 0
    return controls.choose(
        label,
        range(len(labels)),
        start,
        key=f"{key}-{hash(tuple(labels))}",
        names=labels.__getitem__,
        help="Type to search.",
        width=380,
        label_visibility="collapsed",
    )


def pick_series(panel: Panel, key: str, start: Hashable | None) -> Hashable | None:
    """One series or, for None, the total; or a subtotal."""
    names = list(panel.frame.columns)
    if jobs.run("Comparing the series", has_total, panel):
        every = jobs.run("Looking for subtotals", levels, panel).values()
        names = [None, *(subtotal for level in every for subtotal in level), *names]
    return names[pick([_label(name) for name in names], key, names.index(start))]


def _label(series: Hashable | None) -> str:
    return f"Total of {series or 'all series'}" if is_sum(series) else str(series)


def number_table(table: pd.DataFrame, alt: str, **columns: Any) -> None:
    numbers = {name: st.column_config.NumberColumn(format="%,.1f") for name in table.select_dtypes(float)}
    show.table(table, alt, column_config=numbers | columns)


def amount_column(values: pd.Series) -> Any:
    """Enough decimals for small numbers, and none for large ones."""
    size = values.abs().median()
    return st.column_config.NumberColumn(
        format="%,.0f" if size >= 100 else "%,.1f" if size >= 10 else "localized"
    )
