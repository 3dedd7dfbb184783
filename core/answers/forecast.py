"""What comes next?"""

from collections.abc import Hashable

import numpy as np

from ..errors import InputError
from ..figures.forecast import MOST_PANELS, forecast_figure, small_multiples
from ..figures.forecast_evidence import leaderboard_figure
from ..forecasting.backtesting import backtest_panel
from ..forecasting.forecast import staged_forecast
from ..forecasting.inputs import propose_forecast
from ..forecasting.result import Forecast
from ..forecasting.settings import ForecastView
from ..narration import forecast_checks, forecast_tables
from ..narration.forecast import advice, headline, method_sentence, subject_of
from ..narration.forecast_evidence import ERROR_MEANING, accuracy_story
from ..project import Project
from ..settings import given
from ..tables.time.panels.measures import has_total, likeliest_amount
from ..tables.time.panels.panel import Panel
from .answer import Answer, Call, Chart, Details, Run
from .panel import PANEL, ready_panel
from .table import ReadyTable, ready_table


def forecast_answer(project: Project, run: Run) -> Answer[Forecast]:
    table = ready_table(project, run)
    ready = ready_panel(table)
    panel = ready.panel
    settings = project.choices.forecast or propose_forecast(panel)
    result = staged_forecast(run, panel, settings)
    series = shown_series(table, panel)
    notes = run("Weighing the caveats", forecast_checks.answer_notes, result, series)
    grade, reason = run("Grading the forecast", forecast_checks.verdict, result, series, notes)
    subject = subject_of(result, series)
    figure = run("Drawing the forecast", forecast_figure, result, series)
    return Answer(
        question="What comes next?",
        headline=run("Summing up", headline, result, series),
        chart=Chart(subject[0].upper() + subject[1:], figure),
        grade=grade,
        reason=reason,
        notes=(*notes, *ready.notes, *result.notes, method_sentence(result)),
        checks=forecast_checks.checks(result),
        advice="Do not plan on this forecast." if grade == "poor" else advice(result, series),
        result=result,
        settings={"panel": ready.settings, "forecast": settings, "forecast_view": view_of(panel, series)},
        calls=(*ready.calls, Call("result", "forecast", [PANEL], given(settings))),
        printed=(
            "result.mean",
            "result.lower",
            "result.upper",
            *(["result.total"] if series is None else []),
        ),
        elaborate=lambda: _details(result, run),
    )


def shown_series(table: ReadyTable, panel: Panel) -> Hashable | None:
    """The series that the project asks about, or None for the total. Unlike series have no total."""
    wanted = (table.project.choices.forecast_view or ForecastView()).series
    if wanted in panel.keys:
        return panel.frame.columns[panel.keys.index(wanted)]
    if table.run("Comparing the series", has_total, panel):
        return None
    sizes = panel.frame.abs().mean().where(panel.running, -np.inf).to_numpy()
    largest_first = [panel.frame.columns[place] for place in np.argsort(-sizes, kind="stable")]
    return table.roles.outcome if table.roles.outcome in largest_first else likeliest_amount(largest_first)


def view_of(panel: Panel, series: Hashable | None) -> ForecastView:
    return ForecastView(() if series is None else panel.keys[panel.frame.columns.get_loc(series)])


def _details(result: Forecast, run: Run) -> Details:
    charts = []
    names = tuple(result.mean.columns)
    if len(names) > 1:
        drawn = names[:MOST_PANELS]
        title = "Each series" if drawn == names else f"The first {len(drawn)} series"
        charts.append(Chart(title, run("Drawing the series", small_multiples, result, drawn)))
    tables = dict(run("Listing the forecasts", forecast_tables.forecast_tables, result))
    try:
        test = run("Testing the methods on the past", backtest_panel, result.panel, result.settings)
    except InputError:  # A history too short to test still has its forecast.
        pass
    else:
        accuracy = accuracy_story(test)
        caption = " ".join((accuracy.answer, *accuracy.caveats, ERROR_MEANING))
        charts.append(Chart("How the methods did on the past", leaderboard_figure(test), caption))
        tables["Leaderboard"] = forecast_tables.leaderboard_table(test)
        tables["Error by series"] = forecast_tables.series_error_table(test)
    return Details(charts, tables, run("Listing the series", forecast_tables.series_table, result))
