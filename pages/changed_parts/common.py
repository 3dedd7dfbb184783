"""What the What changed page's views share."""

from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from core.errors import InputError
from core.questions.source.settings import SourceSettings
from core.tables.time.calendars import period_days
from core.tables.time.panels.panel import Panel
from core.tables.time.spans import Span, local, read_moment
from pages.widgets import state

_MOST_LISTED = 2000


def moment(
    label: str, panel: Panel, value: str | None, *, key: str, help: str, last: bool = False, blank: str = ""
) -> str | None:
    """As settings hold it. With `last`, `value` ends a span. With `blank`, which is shown, it may be None."""
    index = local(panel.frame.index)
    row = None if blank else 0
    if value is not None:
        with suppress(InputError):  # It was set on another table.
            span = read_moment(value, panel)
            row = index.searchsorted(span.last, "right") - 1 if last else index.searchsorted(span.first)
            row = int(np.clip(row, 0, len(index) - 1))
    key = state.key(f"{key}-{panel.unit}-{index[0]}")
    start = None if row is None else index[row]
    if isinstance(index, pd.DatetimeIndex) and period_days(panel.calendar) <= 1:
        day = st.date_input(label, start, index[0], index[-1], key=key, help=help, format="YYYY-MM-DD")
        return None if day is None else day.isoformat()
    if len(index) > _MOST_LISTED and not isinstance(index, pd.DatetimeIndex):
        step = st.number_input(label, index[0], index[-1], start, key=key, help=help, placeholder=blank)
        return None if step is None else str(step)
    latest_first = None if row is None else len(index) - 1 - row
    stamp = st.selectbox(label, index[::-1], latest_first, panel.when, key=key, help=help, placeholder=blank)
    return None if stamp is None else Span(stamp, stamp).ends[0]


def rounded(table: pd.DataFrame) -> dict[str, Any]:
    """A `column_config` with about three digits for each column's typical value."""
    config = {}
    for name, column in table.select_dtypes("number").items():
        typical = column[column != 0].abs().median()
        decimals = 0 if not typical < 100 else 1 if typical >= 10 else 2 if typical >= 1 else 3
        config[str(name)] = st.column_config.NumberColumn(format=f"%,.{decimals}f")
    return config


def source_button(work: state.Workspace, span: Span | None) -> None:
    """Opens Where did it start?, on this span or on the one that it finds."""
    if (
        sum(work.prepared.schema[name].kind == "number" for name in work.roles.inputs(work.frame)) < 2
        or not work.roles.time
    ):
        return
    tip = "Find the column that broke from its causes, apart from those that only followed."
    if st.button("Where did it start?", help=tip, icon=":material/troubleshoot:", type="tertiary"):
        st.session_state["causes-question"] = "Where did it start?"
        state.switch(work.project.choose(source=SourceSettings(span.ends if span else None)), "causes")
