"""What the Forecast page's views share."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from typing import Any, NoReturn, TypeVar

import pandas as pd
import streamlit as st

from core.questions.forecast.answer import ForecastInputs
from core.questions.forecast.settings import PlanSettings
from core.tables.time.panels.panel import Panel, is_sum
from core.tables.time.panels.subtotals import levels
from core.tables.time.panels.totals import has_whole
from pages.widgets import controls, jobs, show, state

T = TypeVar("T")

_DATE_RANGE = (pd.Timestamp("1900-01-01"), pd.Timestamp("2200-01-01"))


def pick(labels: Sequence[str], key: str, start: int = 0, label: str = "Show") -> int:
    """The position of one of `labels`. Another list gets a fresh box: its positions mean other things."""
    if len(labels) == 1:
        return 0
    return controls.choose(
        label,
        range(len(labels)),
        start,
        key=f"{key}-{hash(tuple(labels))}",
        format_func=labels.__getitem__,
        help="Type to search.",
        width=380,
        label_visibility="collapsed",
    )


def pick_series(panel: Panel, key: str, start: Hashable | None) -> Hashable | None:
    """One series or, for None, the total; or a subtotal."""
    names = list(panel.frame.columns)
    if jobs.run("Comparing the series", has_whole, panel):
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


def save(inputs: ForecastInputs, **changes: Any) -> NoReturn:
    """Change the plan. On a sample, that makes the sample the visitor's table."""
    project = inputs.table.project
    state.switch(project.choose(plan=replace(project.choices.plan or PlanSettings(), **changes)))


def moment(label: str, panel: Panel, *, key: str, help: str) -> Any:
    """A date or, in a table without dates, a step. None while it is empty."""
    if isinstance(panel.frame.index, pd.DatetimeIndex):
        return st.date_input(label, None, *_DATE_RANGE, key=state.key(key), help=help, format="YYYY-MM-DD")
    return st.number_input(label, value=None, step=1.0, format="%g", key=state.key(key), help=help)


def some_series(panel: Panel, *, key: str) -> tuple[str, ...]:
    """Series, or keys such as a region. None chosen means all."""
    if len(panel.keys) == 1:
        return ()

    hint = "Leave it empty for all series."
    return controls.choose_many("Only in", panel.names, (), key=key, placeholder="All series", help=hint)


def removable(items: Sequence[T], words: Callable[[T], str], *, key: str) -> tuple[T, ...] | None:
    """List the items. If the visitor removes one, those that are left."""
    for place, item in enumerate(items):
        with st.container(horizontal=True, vertical_alignment="center", gap="small"):
            pressed = st.button(
                "Remove", key=state.key(f"{key}-{place}"), type="tertiary", icon=":material/close:"
            )
            show.text(words(item))
        if pressed:
            return (*items[:place], *items[place + 1 :])
    return None
