"""Scenarios: other plans, beside the forecast."""

from collections.abc import Hashable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from core.notes import Weight, weighing
from core.questions.effect.settings import EffectSettings
from core.questions.forecast import text as words
from core.questions.forecast.answer import ForecastInputs, shown_series
from core.questions.forecast.charts import difference_figure, with_scenarios
from core.questions.forecast.planning import scenarios_of
from core.questions.forecast.regressors.drivers import PlannedDriver
from core.questions.forecast.result import Forecast
from core.questions.forecast.scenarios import Scenario, scenario
from core.questions.forecast.settings import Change
from core.questions.forecast.tables import dated
from core.questions.forecast.text import quantity_of
from pages.widgets import controls, jobs, show, state

from .common import moment, pick, pick_series, removable, save, some_series

_HOW = {"percent": "Change by (%)", "add": "Change by an amount", "set": "Set to"}


def scenarios(inputs: ForecastInputs) -> tuple[str, ...]:
    changes = inputs.ready.settings.scenarios
    if not inputs.plan.drivers and not changes:
        show.info("A scenario changes a driver, such as a price. Choose Drivers in the sidebar first.")
        return ()
    result = inputs.forecast()
    if changes:
        _compared(inputs, result)
    else:
        show.headline("What would another plan bring? Change a driver, and see it beside the forecast.")
    described = partial(_described, unit=result.unit)
    if (left := removable(changes, described, key="scenario-remove")) is not None:
        save(inputs, scenarios=left)
    if inputs.plan.drivers:
        with st.expander(
            "Add a scenario", not changes, icon=":material/add:", key=state.key("scenario-open")
        ):
            _form(inputs, result)
    return result.notes


def _described(change: Change, unit: str) -> str:
    what = words.change_words(change, unit)
    return what if what == change.scenario else f"{change.scenario}: {what}"


def _compared(inputs: ForecastInputs, result: Forecast) -> None:
    row = st.container(horizontal=True)
    with row:
        series = pick_series(inputs.panel, "scenario-series", shown_series(inputs.table, inputs.panel))
    found, problems = jobs.run(
        "Trying the scenarios", scenarios_of, result, inputs.ready.settings.scenarios, series
    )
    for problem in problems:
        show.warning(problem)
    if not found:
        return
    with row:
        place = pick([each.name for each in found], "scenario-shown", len(found) - 1, "Scenario")
    other = found[place]
    show.headline(words.scenario_sentence(result, other, series), weighing(Weight.CAVEAT, other.notes))
    show.caption(" ".join(weighing(Weight.CONTEXT, other.notes)))
    left, right = st.columns([3, 2], vertical_alignment="bottom")
    with left:
        show.chart(with_scenarios(result, series, found), "The forecast, and each scenario")
    with right:
        show.chart(difference_figure(result, other, place), "The scenario's difference, with its band")
    with st.container(horizontal=True):
        show.download(
            "The scenarios, period by period",
            lambda: dated(words.scenarios_table(result, found)),
            "forecast-scenarios",
        )
        _what_if_buttons(inputs, result, other, series)


def _what_if_buttons(
    inputs: ForecastInputs, result: Forecast, other: Scenario, series: Hashable | None
) -> None:
    outcome = quantity_of(result, series).name
    if outcome not in inputs.table.frame:
        return
    for driver in (name for note in other.notes if note.kind == "association" for name in note.columns):
        label = show.plain(f"What if: is {driver} the cause?")
        if st.button(label, key=f"what-if-{driver}", icon=":material/arrow_forward:", type="tertiary"):
            state.switch(inputs.table.project.choose(effect=EffectSettings(driver, outcome)), "what_if")


def _form(inputs: ForecastInputs, result: Forecast) -> None:
    drivers = {driver.name: driver for driver in inputs.plan.drivers}
    first, second, third = st.columns(3)
    with first:
        name = controls.choose("Driver", list(drivers), None, key="scenario-driver", help="What to change.")
    with second:
        ways = {"set": _HOW["set"]} if drivers[name].variable.levels else _HOW
        hint = "Against the values in the forecast."
        how = controls.choose("How", ways, None, key=f"scenario-how-{name}", help=hint)
    with third:
        amount = _amount(drivers[name], how)
    first, second, third = st.columns(3)
    with first:
        start = moment("From", inputs.panel, key="scenario-start", help="Leave it empty to start at once.")
    with second:
        end = moment("Until", inputs.panel, key="scenario-end", help="Leave it empty to go on to the end.")
    with third:
        series = some_series(inputs.panel, key="scenario-where")
    hint = "Changes with the same name are made together, as one scenario."
    title = st.text_input("Name", key=state.key("scenario-name"), placeholder="Optional", help=hint).strip()
    if st.button("Add scenario", key="scenario-add"):
        with show.refusal():
            change = Change(title or name, name, amount, how, start, end, series)
            change = replace(change, scenario=title or words.change_words(change, result.unit))
            scenario(result, change)  # It is refused here, while the form still holds it.
            save(inputs, scenarios=tuple(dict.fromkeys((*inputs.ready.settings.scenarios, change))))


def _amount(driver: PlannedDriver, how: str) -> Any:
    key = f"scenario-amount-{driver.name}-{how}"
    if levels := [str(level) for level in driver.variable.levels]:
        return controls.choose("Value", levels, levels[-1], key=key, help="The value in every period chosen.")
    start = 5.0 if how == "percent" else 0.0
    return st.number_input(
        "Value", value=start, step=1.0, format="%g", key=state.key(key), help="A fall has a minus."
    )
