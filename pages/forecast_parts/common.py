"""What the Forecast page's views share."""

from collections.abc import Hashable, Sequence
from typing import Any

import pandas as pd
import streamlit as st

from core.tables.time.panels.measures import has_total
from core.tables.time.panels.panel import Panel
from pages.widgets import controls, jobs, show


def pick(labels: Sequence[str], key: str, start: int = 0) -> int:
    """The position of one of `labels`. Another list gets a fresh box: its positions mean other things."""
    if len(labels) == 1:
        return 0
    return controls.choose(
        "Show",
        range(len(labels)),
        start,
        key=f"{key}-{hash(tuple(labels))}",
        names=labels.__getitem__,
        help="Type to search.",
        width=380,
        label_visibility="collapsed",
    )


def pick_series(panel: Panel, key: str, start: Hashable | None) -> Hashable | None:
    """One series or, for None, the total, where there is one."""
    names = list(panel.frame.columns)
    if jobs.run("Comparing the series", has_total, panel):
        names.insert(0, None)
    labels = ["Total of all series" if name is None else str(name) for name in names]
    return names[pick(labels, key, names.index(start))]


def number_table(table: pd.DataFrame, alt: str, **columns: Any) -> None:
    numbers = {name: st.column_config.NumberColumn(format="%,.1f") for name in table.select_dtypes(float)}
    show.table(table, alt, column_config=numbers | columns)


def amount_column(values: pd.Series) -> Any:
    """Enough decimals for small numbers, and none for large ones."""
    size = values.abs().median()
    return st.column_config.NumberColumn(
        format="%,.0f" if size >= 100 else "%,.1f" if size >= 10 else "localized"
    )
