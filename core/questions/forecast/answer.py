"""What comes next?"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...errors import InputError
from ...project import Project
from ...settings import given
from ...tables.time.holiday_calendars import left_to_regions, place_name, public_holidays, regions
from ...tables.time.panels.panel import Panel, Subtotal
from ...tables.time.panels.subtotals import levels
from ...tables.time.panels.totals import has_whole
from ...words import capitalised, listed
from ..answer import Answer, Call, Chart, Details, Run
from ..asks import Ask, Unsettled
from ..panel import PANEL, ReadyPanel, followed, settle_series, shows_total
from ..table import ReadyTable, ready_table
from . import checks as forecast_checks
from . import tables as forecast_tables
from . import text as words
from .analysis import staged_forecast
from .backtesting import Backtest, backtest_panel
from .charts import MOST_PANELS, parts_figure, small_multiples, with_scenarios
from .evidence_charts import leaderboard_figure
from .evidence_text import ERROR_MEANING, accuracy_story, adjustment_finding
from .inputs import usable_values
from .planning import (
    ReadyPlan,
    laid_out,
    planned_panel,
    proposed_forecast,
    ready_plan,
    scenario_calls,
    scenarios_of,
)
from .regressors.calendar_effects import PUBLIC_HOLIDAYS
from .regressors.plan import Plan
from .regressors.spans import spans_of
from .result import Forecast
from .scenarios import Scenario
from .settings import ForecastSettings, ForecastView
from .text import advice, headline, method_sentence, subject_of


@dataclass(frozen=True, eq=False)
class ForecastInputs:
    """All that a project's forecast is made from."""

    table: ReadyTable
    arranged: ReadyPanel
    ready: ReadyPlan
    settings: ForecastSettings
    plan: Plan

    @property
    def panel(self) -> Panel:
        return self.arranged.panel

    def forecast(self) -> Forecast:
        return staged_forecast(self.table.run, self.panel, self.settings, self.plan)

    def backtest(self) -> Backtest:
        return self.table.run(
            "Testing the methods on the past", backtest_panel, self.panel, self.settings, self.plan
        )


def forecast_inputs(project: Project, run: Run) -> ForecastInputs:
    table = ready_table(project, run)
    arranged, plan_settings = planned_panel(table)
    _settle(table, arranged)
    settings = project.choices.forecast or proposed_forecast(table, arranged, plan_settings)
    ready = ready_plan(table, arranged, plan_settings, settings.horizon)
    return ForecastInputs(
        table, arranged, ready, settings, laid_out(table, arranged, ready, settings.horizon)
    )


def _settle(table: ReadyTable, arranged: ReadyPanel) -> None:
    """Whoever has chosen to see a total has said that the series add up."""
    panel = arranged.panel
    usable_values(panel)  # No reply would mend a table that is too short.
    labels = panel.frame.columns[panel.members(shown_series(table, panel))]
    chosen = (table.project.choices.forecast_view or ForecastView()).series is not None
    settle_series(table, arranged, list(labels[:1] if chosen else labels))


def _settle_region(table: ReadyTable, result: Forecast) -> None:
    """Ask where a country leaves its main holidays to its regions, and they differ within the horizon."""
    adjustment = result.adjusted.adjustment
    country, spans = adjustment.plan.place, spans_of(result.mean.index)
    matter = any(each.kept and each.effect == PUBLIC_HOLIDAYS for each in adjustment.verdicts)
    if not (country and spans and matter) or "-" in country or country == table.stated.region:
        return
    places = [f"{country}-{code}" for code in regions(country)] if left_to_regions(country) else []
    days = {spans.marked([day for day, _ in public_holidays(each, spans.years)]).tobytes() for each in places}
    if len(days) < 2:
        return
    text = (
        f"Which part of {place_name(country)} is the table about? Holidays such as "
        f"{listed(left_to_regions(country)[:2])} are set by region, and some of those ahead differ."
    )
    raise Unsettled(
        Ask(
            "region",
            (),
            text,
            (*regions(country).values(), "Several, or not known: go by the history"),
            lambda roles, place: replace(roles, region=[*places, country][place]),
            table.stated,
            len(places),
            "The forecast depends on which region’s holidays are kept.",
        )
    )


def forecast_answer(project: Project, run: Run) -> Answer[Forecast]:
    inputs = forecast_inputs(project, run)
    result = inputs.forecast()
    _settle_region(inputs.table, result)
    series = shown_series(inputs.table, inputs.panel)
    changes = inputs.ready.settings.scenarios
    scenarios, unusable = run("Trying the scenarios", scenarios_of, result, changes, series)
    notes = run("Weighing the caveats", forecast_checks.answer_notes, result, series)
    record = run("Grading the forecast", forecast_checks.track_record, result, series, notes)
    subject = subject_of(result, series)
    figure = run("Drawing the forecast", with_scenarios, result, series, scenarios)
    calls, printed = _script(inputs, series, scenarios)
    return Answer(
        question="What comes next?",
        headline=run("Summing up", headline, result, series),
        chart=Chart(capitalised(subject), figure, words.scenarios_caption(result, scenarios, series)),
        notes=(
            *notes,
            *inputs.arranged.notes,
            *inputs.ready.notes,
            *result.notes,
            *unusable,
            method_sentence(result),
        ),
        checks=(record, *(replace(each, aside=True) for each in forecast_checks.checks(result))),
        follows=run("Sizing the total", advice, result, series),
        result=result,
        settings={
            "panel": inputs.arranged.settings,
            "plan": inputs.ready.settings,
            "forecast": inputs.settings,
            "forecast_view": view_of(inputs.panel, series),
        },
        calls=calls,
        printed=printed,
        elaborate=lambda: _details(inputs, result, series, scenarios),
    )


def _script(
    inputs: ForecastInputs, series: Hashable | None, scenarios: Sequence[Scenario]
) -> tuple[list[Call], list[str]]:
    keywords = given(inputs.settings) | inputs.ready.script_keywords
    calls = [*inputs.arranged.calls, *inputs.ready.calls, Call("result", "forecast", [PANEL], keywords)]
    printed = ["result.mean", "result.lower", "result.upper"]
    if series is None:
        printed.append("result.total")
    elif isinstance(series, Subtotal):
        calls.append(Call("subtotal", "Subtotal", [series.keys]))
        printed.append("result.path(subtotal)")
    for call in scenario_calls(scenarios, inputs.ready.settings.scenarios, series):
        calls.append(call)
        printed.append(f"{call.result}.path")
    return calls, printed


def shown_series(table: ReadyTable, panel: Panel) -> Hashable | None:
    """The series that the project asks about, or None for the total. Unlike series have no total."""
    wanted = (table.project.choices.forecast_view or ForecastView()).series
    if wanted in panel.keys:
        return panel.frame.columns[panel.keys.index(wanted)]
    if wanted and None in wanted:
        every = table.run("Looking for subtotals", levels, panel).values()
        if any(Subtotal(wanted) in level for level in every):
            return Subtotal(wanted)
    of_totals = panel.quantity is not None and panel.quantity.derived == "ratio"
    if shows_total(table, panel) or (
        (wanted == () or of_totals) and table.run("Comparing the series", has_whole, panel)
    ):
        return None
    # Sizes in different currencies cannot be compared.
    in_units = panel.quantity and len({measure.variable.unit for measure in panel.measures}) > 1
    sizes = (
        ((panel.frame > 0).sum() if in_units else panel.frame.abs().mean())
        .where(panel.running, -np.inf)
        .to_numpy()
    )
    largest_first = [panel.frame.columns[place] for place in np.argsort(-sizes, kind="stable")]
    return followed(table, largest_first, panel)


def view_of(panel: Panel, series: Hashable | None) -> ForecastView:
    if isinstance(series, Subtotal):
        return ForecastView(series.keys)
    return ForecastView(() if series is None else panel.keys[panel.frame.columns.get_loc(series)])


def _details(
    inputs: ForecastInputs, result: Forecast, series: Hashable | None, scenarios: Sequence[Scenario]
) -> Details:
    run = inputs.table.run
    charts = []
    names = tuple(result.mean.columns)
    if len(names) > 1:
        drawn = names[:MOST_PANELS]
        title = "Each series" if drawn == names else f"The first {len(drawn)} series"
        charts.append(Chart(title, run("Drawing the series", small_multiples, result, drawn)))
    tables = dict(run("Listing the forecasts", forecast_tables.forecast_tables, result))
    if result.adjusted.adjustment.effects and not words.parts_of(result, series).empty:
        caption = f"{words.parts_sentence(result, series)} {words.PARTS_MEANING}"
        charts.insert(0, Chart("Why this number", parts_figure(result, series), caption))
        tables["Parts"] = forecast_tables.dated(words.parts_table(result, series))
        tables["Effects tried"] = words.effects_table(result)
    if scenarios:
        tables["Scenarios"] = forecast_tables.dated(words.scenarios_table(result, scenarios))
    try:
        test = inputs.backtest()
    except InputError:  # A history too short to test still has its forecast.
        pass
    else:
        accuracy = accuracy_story(test)
        with_and_without = adjustment_finding(test)
        compared = [f"{with_and_without.title}. {with_and_without.text}"] if with_and_without else []
        caption = " ".join((accuracy.answer, *compared, *accuracy.caveats, ERROR_MEANING))
        charts.append(Chart("How the methods did on the past", leaderboard_figure(test), caption))
        tables["Leaderboard"] = forecast_tables.leaderboard_table(test)
        tables["Error by series"] = forecast_tables.series_error_table(test)
    return Details(charts, tables, tables["Whole horizon"])
