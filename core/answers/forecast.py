"""What comes next?"""

from ..errors import InputError
from ..figures.forecast import forecast_figure, small_multiples
from ..figures.forecast_evidence import leaderboard_figure
from ..forecasting.backtesting import backtest
from ..forecasting.forecast import Forecast, propose_forecast, staged_forecast
from ..narration import forecast_tables
from ..narration.forecast import forecast_story, headline_series, method_sentence, subject_of
from ..narration.forecast_evidence import ERROR_MEANING, accuracy_story
from ..project import Project
from ..settings import arguments, given
from ..tables.time.panel import build_panel, propose_panel
from .answer import Answer, Call, Chart, Code, Details, Run
from .table import FRAME, ready_table

_MOST_SERIES_DRAWN = 12


def forecast_answer(project: Project, run: Run) -> Answer[Forecast]:
    table = ready_table(project, run)
    layout = project.choices.panel or run("Looking for the dates", propose_panel, table.frame)
    timeline = run("Arranging the table by time", build_panel, table.frame, **arguments(layout))
    settings = project.choices.forecast or run("Choosing a horizon", propose_forecast, timeline.frame)
    result = staged_forecast(run, timeline.frame, settings)
    first = headline_series(result)
    story, subject = run("Summing up", forecast_story, result, first), subject_of(result, first)
    figure = run("Drawing the forecast", forecast_figure, result, first)

    def details() -> Details:
        charts, names = [], tuple(result.mean.columns)
        if len(names) > 1:
            drawn = names[:_MOST_SERIES_DRAWN]
            title = "Each series" if drawn == names else f"The first {len(drawn)} series"
            charts.append(Chart(title, run("Drawing the series", small_multiples, result, drawn)))
        tables = dict(run("Listing the forecasts", forecast_tables.forecast_tables, result))
        try:
            test = run("Testing the methods on the past", backtest, timeline.frame, **arguments(settings))
        except InputError:  # A history too short to test still has its forecast.
            pass
        else:
            accuracy = accuracy_story(test)
            caption = " ".join((accuracy.answer, *accuracy.caveats, ERROR_MEANING))
            charts.append(Chart("How the methods did on the past", leaderboard_figure(test), caption))
            tables["Leaderboard"] = forecast_tables.leaderboard_table(test)
            tables["Error by series"] = forecast_tables.series_error_table(test)
        return Details(charts, tables, run("Listing the series", forecast_tables.series_table, result))

    return Answer(
        question="What comes next?",
        headline=story.answer,
        chart=Chart(subject[0].upper() + subject[1:], figure, method_sentence(result)),
        grade=story.grade,
        reason=story.reason,
        notes=(*story.notes, *table.notes_on(layout.columns_used), *timeline.notes, *result.notes),
        checks=story.checks,
        result=result,
        settings={"panel": layout, "forecast": settings},
        calls=(
            *table.calls,
            Call("panel", "to_panel", [FRAME], given(layout)),
            Call("result", "forecast", [Code("panel")], given(settings)),
        ),
        printed=("result.mean", "result.lower", "result.upper", "result.total"),
        elaborate=details,
    )
