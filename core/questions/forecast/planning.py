"""A project's holidays, drivers and events: possible drivers, typed plans, and `forecast`'s keywords."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ...errors import InputError
from ...notes import Note, Weight
from ...tables.roles import Roles
from ...tables.schema import Table
from ...tables.time.panels.panel import Panel
from ...tables.time.panels.proposal import value_columns
from ...tables.time.settings import PanelSettings
from ...tables.time.timeline import as_stamps
from ...tables.time.times import part_of, row_times
from ...words import named
from ..answer import Call, Code
from ..panel import PANEL, ReadyPanel, followed, ready_panel, shows_total
from ..table import FRAME, ReadyTable
from .inputs import propose_forecast
from .regressors.events import events_within
from .regressors.explaining import found_place
from .regressors.plan import Plan, read_plan
from .regressors.table_drivers import panel_rows, to_drivers
from .result import Forecast
from .scenarios import Scenario, scenario
from .settings import (
    AUTO,
    COMMON,
    MAX_DRIVERS,
    Change,
    ForecastSettings,
    ForecastView,
    Planned,
    PlanSettings,
    as_moment,
)

_MOST_COLUMNS = 200
"""A wider table holds series."""
_MOSTLY_FILLED = 0.8


@dataclass(frozen=True, eq=False)
class ReadyPlan:
    keywords: dict[str, Any]
    """`drivers`, `holidays`, `calendar` and `events`."""
    settings: PlanSettings
    """With the proposed drivers filled in."""
    notes: tuple[str, ...]
    calls: tuple[Call, ...]
    """The lines of a script that follow the panel's."""
    script_keywords: dict[str, Any]


def plan_settings(table: ReadyTable, ready: ReadyPanel) -> PlanSettings:
    """The project's. Unless it names the drivers, they are the columns that are filled in for the future."""
    settings = table.project.choices.plan or PlanSettings()
    settings = replace(settings, holidays=table.stated.place(settings.holidays))
    if settings.drivers is not None:
        return settings
    layout = ready.settings
    outcomes = layout.value
    # In a wide table of like series, one that ends early is only late, or closed.
    chosen = (table.project.choices.forecast_view or ForecastView()).series is not None
    if (
        not outcomes
        and not layout.across
        and not shows_total(table, ready.panel)
        and (table.roles.outcome or not chosen)
    ):
        outcomes = (followed(table, value_columns(table.frame, layout.columns_used), ready.panel),)
    found = table.run("Looking for plans", filled_ahead, table.prepared, layout, table.roles, outcomes)
    return replace(settings, drivers=found)


def possible_drivers(table: ReadyTable, layout: PanelSettings) -> tuple[str, ...]:
    return table.run("Looking for drivers", driver_columns, table.prepared, layout, table.roles)


def planned_panel(table: ReadyTable, layout: PanelSettings | None = None) -> tuple[ReadyPanel, PlanSettings]:
    """The panel without the columns that are its drivers, and the settings that name them."""
    ready = ready_panel(table, layout)
    settings = plan_settings(table, ready)
    layout = ready.settings
    if not settings.drivers or layout.across:
        return ready, settings
    values = layout.value or tuple(value_columns(table.prepared.frame, layout.columns_used))
    left = tuple(name for name in values if name not in settings.drivers)
    if not left:
        raise InputError(
            f"{named(values)} cannot be both what is forecast and a driver. Choose another driver."
        )
    return ready if left == values else ready_panel(table, replace(layout, value=left)), settings


def proposed_forecast(table: ReadyTable, ready: ReadyPanel, settings: PlanSettings) -> ForecastSettings:
    """For the panel and the settings of `planned_panel`. It looks as far ahead as the table's plans."""
    planned = 0
    if drivers := tuple(name for name in settings.drivers or () if name in table.prepared.frame):
        planned = table.run(
            "Measuring the plans", planned_periods, table.prepared.frame, ready.settings, ready.panel, drivers
        )
    return propose_forecast(ready.panel, planned)


def shared_holidays(table: ReadyTable) -> str | None:
    """The project's. Left to Whycast, they are those that the forecast finds, so that all pages agree."""
    holidays = (table.project.choices.plan or PlanSettings()).holidays
    if holidays != AUTO:
        return table.stated.place(holidays)
    try:
        ready, settings = planned_panel(table)
        horizon = proposed_forecast(table, ready, settings).horizon
        plan = laid_out(table, ready, ready_plan(table, ready, settings, horizon), horizon)
        return table.run("Looking for holidays", found_place, ready.panel, plan, horizon) or COMMON
    except InputError:  # There is no forecast to agree with.
        return AUTO


def laid_out(table: ReadyTable, ready: ReadyPanel, plan: ReadyPlan, horizon: int) -> Plan:
    return table.run("Laying out the plans", read_plan, ready.panel, horizon, **plan.keywords)


def ready_plan(table: ReadyTable, ready: ReadyPanel, settings: PlanSettings, horizon: int = 1) -> ReadyPlan:
    """For the panel and the settings of `planned_panel`. Events beyond `horizon` only get a note."""
    events, notes = events_within(settings.events, ready.panel, horizon)
    keywords: dict[str, Any] = {"holidays": settings.holidays, "calendar": settings.calendar}
    keywords |= {"drivers": {}, "events": events}
    usual = {"drivers": {}, "holidays": AUTO, "calendar": True, "events": ()}
    script = {name: value for name, value in keywords.items() if value != usual[name]}
    if not (names := settings.drivers):
        return ReadyPlan(keywords, settings, notes, (), script)
    layout = ready.settings
    options: dict[str, Any] = {"time": layout.time, "series": layout.series}
    read = partial(table.run, "Reading the drivers", to_drivers, table.prepared, names, ready.panel)
    typed = options | {"planned": tuple(each for each in settings.planned if each.driver in names)}
    try:
        keywords["drivers"] = read(**typed)
        options = typed if typed["planned"] else options
    except InputError as problem:
        # If the fault is the table's own, it is raised again here.
        keywords["drivers"] = read(**options)
        notes += (
            Note(f"{problem} The values that were typed in are left out.", "unusable_plan", Weight.CAVEAT),
        )
    call = Call("drivers", "to_drivers", [FRAME, names, PANEL], options)
    return ReadyPlan(
        keywords, settings, (*notes, *table.notes_on(names)), (call,), script | {"drivers": Code("drivers")}
    )


def scenarios_of(
    result: Forecast, changes: Sequence[Change], series: Hashable | None
) -> tuple[list[Scenario], list[Note]]:
    """One that no longer fits, as when its dates have passed, only gets a note."""
    found, problems = [], []
    for name in dict.fromkeys(change.scenario for change in changes):
        try:
            found.append(scenario(result, _named(changes, name), series))
        except InputError as problem:
            problems.append(Note(str(problem), "unusable_scenario", Weight.CONTEXT))
    return found, problems


def scenario_calls(
    found: Sequence[Scenario], changes: Sequence[Change], series: Hashable | None
) -> list[Call]:
    return [
        Call(f"scenario_{number}", "scenario", [Code("result"), _named(changes, each.name), series])
        for number, each in enumerate(found, 1)
    ]


def _named(changes: Sequence[Change], name: str) -> list[Change]:
    return [change for change in changes if change.scenario == name]


def driver_columns(table: Table, layout: PanelSettings, roles: Roles) -> tuple[str, ...]:
    """Those that change over time within a series, and are neither its keys nor a part of the date."""
    if layout.across or layout.time is None:
        return ()
    frame = table.frame
    only_value = layout.value if len(layout.value) == 1 else ()
    taken = {*layout.time, *layout.series, *only_value, *roles.ignored}
    names = [name for name in frame.columns if name not in taken][:_MOST_COLUMNS]
    usable = [name for name in names if table.schema[name].kind not in ("text", "date")]
    keys = [frame[name] for name in layout.series] or np.zeros(len(frame))
    varies = frame[usable].groupby(keys, dropna=False).nunique(dropna=False).max() > 1
    return tuple(name for name in usable if varies[name] and not part_of(frame[name]))


def filled_ahead(
    table: Table, layout: PanelSettings, roles: Roles, outcomes: Sequence[str]
) -> tuple[str, ...]:
    """The columns with values in the rows after the outcomes' last: plans, or a weather forecast."""
    if layout.across or layout.time is None or not outcomes:
        return ()
    frame = table.frame
    times = as_stamps(row_times(frame, layout.time)[0])
    recorded = frame[list(outcomes)].notna().any(axis="columns").to_numpy()
    ahead = np.asarray(times > times[recorded].max())
    if not ahead.any():
        return ()
    never = {*outcomes, *roles.consequences}
    names = (name for name in driver_columns(table, layout, roles) if name not in never)
    return tuple(name for name in names if frame[name][ahead].notna().any())[:MAX_DRIVERS]


def planned_periods(frame: pd.DataFrame, layout: PanelSettings, panel: Panel, drivers: Sequence[str]) -> int:
    """How far past the panel's end the table's plans reach. A driver that has none does not count."""
    ahead = panel_rows(panel, row_times(frame, layout.time or ())[0]) + 1 - len(panel.frame)
    horizons = []
    for name in drivers:
        filled = frame[name].notna().to_numpy()
        # A column such as Promotion is left blank when there is none.
        known = filled if filled[ahead <= 0].mean() > _MOSTLY_FILLED else slice(None)
        horizons.append(int(ahead[known].max(initial=0)))
    return min(filter(None, horizons), default=0)


def future_grid(plan: Plan, panel: Panel, series: str | None) -> pd.DataFrame:
    """Periods ahead x drivers, for one series or, with None, where all that still run agree."""
    steps = len(panel.frame)
    chosen = panel.running if series is None else panel.frame.columns.map(str) == series
    columns = {}
    for driver in plan.drivers:
        values = np.broadcast_to(driver.values[steps:], (len(plan.index) - steps, len(chosen)))[:, chosen]
        column = pd.Series(np.where((values == values[:, :1]).all(axis=1), values[:, 0], np.nan))
        levels = dict(enumerate(map(str, driver.variable.levels)))
        columns[driver.name] = column.map(levels).astype("str") if levels else column
    return pd.DataFrame(columns).set_axis(plan.index[steps:])


def with_edits(
    planned: Sequence[Planned], before: pd.DataFrame, after: pd.DataFrame, series: str | None
) -> tuple[Planned, ...]:
    """A cell that was emptied goes back to the table's value."""
    edited = (before != after) & (before.notna() | after.notna())
    cells = {(each.driver, each.time, each.series): each for each in planned}
    for row, column in np.argwhere(edited.to_numpy()):
        stamp, driver, value = before.index[row], before.columns[column], after.iat[row, column]
        time = as_moment(stamp) if isinstance(stamp, pd.Timestamp) else float(stamp)
        # A value for all series replaces those for single ones.
        cells = {
            key: each
            for key, each in cells.items()
            if key[:2] != (driver, time) or series not in (None, key[2])
        }
        if not pd.isna(value):
            cells[driver, time, series] = Planned(
                driver, time, value if isinstance(value, str) else float(value), series
            )
    return tuple(cells.values())
