"""A small grid of the drivers' future values."""

from typing import Any

import pandas as pd
import streamlit as st

from core.questions.forecast.answer import Asked
from core.questions.forecast.regressors.drivers import PlannedDriver
from core.questions.forecast.regressors.grid import future_grid, with_edits
from core.questions.forecast.tables import time_title
from pages.widgets import show, state

from .common import pick
from .planning_forms import save


def grid_controls(asked: Asked) -> None:
    st.subheader("Future values of the drivers", anchor=False)
    drivers = asked.plan.drivers
    if not drivers:
        show.caption(
            "To tell the forecast of a price, a promotion or the weather, choose Drivers in the sidebar."
        )
        return
    show.caption(
        "Type the planned values, or paste them from a spreadsheet. Those in the table’s future rows are "
        "filled in already. Whycast forecasts what is left empty."
    )
    names = [None, *map(str, asked.panel.frame.columns)] if len(asked.panel.keys) > 1 else [None]
    differ = any(driver.values.shape[1] > 1 for driver in drivers)
    series = names[pick([name or "All series" for name in names], "plan-series", int(differ))]
    if series is None and differ:
        show.caption(
            "A cell in which the series differ is empty here. A value typed here holds for them all."
        )
    grid = future_grid(asked.plan, asked.panel, series)
    shown = grid.set_axis(grid.index.map(asked.panel.when)).rename_axis(time_title(grid.index))
    planned = asked.ready.settings.planned
    key = state.key(f"plan-grid-{hash((series, *shown.index, *shown.columns))}")
    with st.form(f"{key}-form", border=False):
        edited = st.data_editor(
            shown,
            key=key,
            height=min(len(shown), 8) * 35 + 38,
            column_config={"_index": st.column_config.Column(disabled=True)}
            | {driver.name: _column(driver) for driver in drivers},
            placeholder="",
            alt="Each driver's value in each period ahead",
        )
        with st.container(horizontal=True):
            if st.form_submit_button("Use these values"):
                save(
                    asked,
                    planned=with_edits(planned, grid, pd.DataFrame(edited).set_axis(grid.index), series),
                )
            if planned and st.form_submit_button("Forget what I typed", type="tertiary"):
                save(asked, planned=())


def _column(driver: PlannedDriver) -> Any:
    if driver.variable.levels:
        return st.column_config.SelectboxColumn(options=[str(level) for level in driver.variable.levels])
    return st.column_config.NumberColumn(format="localized")
