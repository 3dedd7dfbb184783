"""What the forms for events, scenarios and future values share."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NoReturn, TypeVar

import pandas as pd
import streamlit as st

from core.questions.forecast.answer import Asked
from core.questions.forecast.regressors.settings import PlanSettings
from core.tables.time.panels.panel import Panel
from pages.widgets import controls, show, state

T = TypeVar("T")

_DATE_RANGE = (pd.Timestamp("1900-01-01"), pd.Timestamp("2200-01-01"))


def save(asked: Asked, **changes: Any) -> NoReturn:
    """Change the plan. On a sample, that makes the sample the visitor's table."""
    project = asked.table.project
    state.load(project.choose(plan=replace(project.choices.plan or PlanSettings(), **changes)))
    st.rerun()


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
