"""From a project to the sections of its report, by the calls that the pages make."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import pandas as pd

from ..causal.discovery import discover, propose_causes
from ..causal.effects.what_if import propose_what_if, what_if
from ..causal.graph import Graph
from ..errors import InputError
from ..figures import effects as effect_charts
from ..figures import fit as fit_charts
from ..figures.causes import check_figure
from ..figures.forecast import forecast_figure, small_multiples
from ..figures.forecast_evidence import leaderboard_figure
from ..figures.graph import hub, result_figure
from ..forecasting.backtesting import backtest
from ..forecasting.forecast import propose_forecast, staged_forecast
from ..narration import causes, effects, forecast_tables
from ..narration.fit import NOT_A_CAUSE, bands_sentence, fit_story, method_summary
from ..narration.forecast import forecast_story, headline_series, method_sentence, subject_of
from ..narration.forecast_evidence import ERROR_MEANING, accuracy_story
from ..project import ANALYSES, Choices, Project
from ..regression.fit import fit_curve
from ..regression.proposal import propose_fit
from ..regression.tables import odd_rows, weight_table
from ..settings import arguments
from ..tables.preparing import prepare
from ..tables.time.panel import build_panel, propose_panel
from ..words import quoted
from .section import Chart, Section

Run = Callable[..., Any]
"""`run(label, function, *args, **kwargs)` makes a slow call. The app's shares results with its pages."""

_MOST_CHARTS = 6


def chosen_analyses(choices: Choices) -> list[str]:
    if choices.report.sections is None:
        return [key for key in ANALYSES if getattr(choices, key) is not None]
    return [key for key in ANALYSES if key in choices.report.sections]


def build_section(project: Project, key: str, run: Run) -> tuple[Project, Section]:
    """One of `ANALYSES`, and the project with the proposed settings that stood in for any that it lacked."""
    table = project.require_dataset().table.frame
    frame = run("Preparing the table", prepare, table, **arguments(project.choices.preparation)).frame
    choices, section = _BUILDERS[key](frame, project.choices, run)
    return replace(project, choices=choices), section


def _fit(frame: pd.DataFrame, choices: Choices, run: Run) -> tuple[Choices, Section]:
    settings = choices.fit or run("Looking at the columns", propose_fit, frame)
    fit = run("Fitting the curve", fit_curve, frame, **arguments(settings))
    story = run("Checking the fit", fit_story, fit)
    curves = run("Drawing the curve", fit_charts.effect_figures, fit, frame, most=_MOST_CHARTS)
    charts = [
        Chart(f"{quoted(settings.target)} against {quoted(name)}", curve) for name, curve in curves.items()
    ]
    charts[-1] = replace(charts[-1], caption=f"{bands_sentence(fit)} {NOT_A_CAUSE}")
    evidence = []
    if any(check.status != "passed" for check in story.checks):
        residuals = run("Drawing the residuals", fit_charts.residual_figure, fit, frame)
        evidence.append(Chart("What the curve misses", residuals))
    tables = {"Weights": weight_table(fit), "Odd rows": run("Finding odd rows", odd_rows, fit, frame)}
    section = Section(
        "What curve fits?", story, charts, tables, None, (method_summary(fit), *fit.notes), evidence
    )
    return replace(choices, fit=settings), section


def _graph(frame: pd.DataFrame, choices: Choices, run: Run) -> tuple[Choices, Graph, tuple[str, ...]]:
    """Also the notes of the remedies."""
    remedied = run("Applying the remedies", prepare, frame, **arguments(choices.remedies))
    settings = choices.causes or propose_causes(remedied.frame)
    graph = run("Checking every arrow", discover, remedied.frame, **arguments(settings))
    return replace(choices, causes=settings), graph, remedied.notes


def _causes(frame: pd.DataFrame, choices: Choices, run: Run) -> tuple[Choices, Section]:
    choices, graph, notes = _graph(frame, choices, run)
    story, focus = causes.graph_story(graph), hub(graph)
    title = "Causes above, effects below" if focus is None else f"The causes and effects of {quoted(focus)}"
    charts = [Chart(title, run("Drawing the graph", result_figure, graph, focus))]
    evidence = [
        Chart(finding.title, run(f"Drawing the check of {check.kind}", check_figure, graph, check))
        for check, finding in zip(graph.checks, story.checks[1:], strict=True)
        if check.status == "failed"
    ]
    edges = causes.edges_table(graph)
    brief = edges.filter(["Cause", "Effect", "Effect per unit", "Verdict"])
    return choices, Section(
        "What causes what?", story, charts, {"Arrows": edges}, brief, notes + graph.notes, evidence
    )


def _what_if(frame: pd.DataFrame, choices: Choices, run: Run) -> tuple[Choices, Section]:
    choices, graph, notes = _graph(frame, choices, run)
    settings = choices.what_if or run("Looking for drivers", propose_what_if, graph)
    result = run("Following the arrows", what_if, graph, **arguments(settings))
    scenario = effects.scenario_story(result)
    charts = [
        Chart("How the effect travels", run("Drawing the paths", effect_charts.paths_figure, graph, result))
    ]
    if len(result.drivers.dropna()):
        charts.append(
            Chart("The drivers", effect_charts.drivers_figure(result), effects.drivers_sentence(result))
        )
    if settings.values:
        caption = " ".join((scenario.answer, *scenario.caveats))
        charts.append(
            Chart("With the values that were set", effect_charts.scenario_figure(graph, result), caption)
        )
    tables = {
        "Paths": effects.paths_table(graph, result),
        "Drivers": effects.drivers_table(result),
        "Scenario": effects.scenario_table(result),
    }
    section = Section(
        "What would a change do?", effects.what_if_story(graph, result), charts, tables, None, notes
    )
    return replace(choices, what_if=settings), section


def _forecast(frame: pd.DataFrame, choices: Choices, run: Run) -> tuple[Choices, Section]:
    layout = choices.panel or run("Looking for the dates", propose_panel, frame)
    timeline = run("Arranging the table by time", build_panel, frame, **arguments(layout))
    settings = choices.forecast or run("Choosing a horizon", propose_forecast, timeline.frame)
    result = staged_forecast(run, timeline.frame, settings)
    first, names = headline_series(result), tuple(result.mean.columns)
    story, subject = run("Summing up", forecast_story, result, first), subject_of(result, first)
    figure = run("Drawing the forecast", forecast_figure, result, first)
    charts = [Chart(subject[0].upper() + subject[1:], figure, method_sentence(result))]
    if len(names) > 1:
        title = "Each series" if len(names) <= 2 * _MOST_CHARTS else f"The first {2 * _MOST_CHARTS} series"
        charts.append(
            Chart(title, run("Drawing the series", small_multiples, result, names[: 2 * _MOST_CHARTS]))
        )
    tables = dict(run("Listing the forecasts", forecast_tables.forecast_tables, result))
    notes = [*timeline.notes, *result.notes]
    try:
        test = run("Testing the methods on the past", backtest, timeline.frame, **arguments(settings))
    except InputError as problem:  # A history too short to test still has its forecast.
        notes.append(str(problem))
    else:
        accuracy = accuracy_story(test)
        caption = " ".join((accuracy.answer, ERROR_MEANING))
        charts.append(Chart("How the methods did on the past", leaderboard_figure(test), caption))
        story = replace(
            story, caveats=story.caveats + accuracy.caveats, checks=story.checks + accuracy.checks
        )
        tables["Leaderboard"] = forecast_tables.leaderboard_table(test)
        tables["Error by series"] = forecast_tables.series_error_table(test)
    brief = run("Listing the series", forecast_tables.series_table, result)
    section = Section("What comes next?", story, charts, tables, brief, tuple(dict.fromkeys(notes)))
    return replace(choices, panel=layout, forecast=settings), section


_BUILDERS = {"fit": _fit, "causes": _causes, "what_if": _what_if, "forecast": _forecast}
