"""Which setting is best?"""

import numpy as np
import pandas as pd

from ..figures.fit_auto import best_figure
from ..narration.fit import NOT_A_CAUSE, fit_story, ranked_inputs
from ..narration.fit_predictions import best_notes, best_story, setting_words
from ..project import Project
from ..regression.base import Fit
from ..regression.best import BestSetting, best_setting
from ..regression.cells import moment
from ..regression.predictions import typical_values
from ..regression.settings import BestSettings
from ..regression.tables import beside, row_numbers
from ..settings import arguments, given
from ..tables.roles import Roles
from ..words import quoted
from .answer import Answer, Call, Chart, Code, Details, Run
from .fit import fit_answer
from .table import ready_table


def propose_best(fit: Fit, roles: Roles) -> BestSettings:
    """The highest prediction, with the time and the background at typical values: nobody can set those."""
    given_inputs = {*roles.background, *roles.time_columns}
    fixed: dict[str, float | str] = {}
    for term, typical in zip(fit.terms, typical_values(fit), strict=True):
        if term.name in given_inputs and len(fixed) < len(fit.terms) - 1:
            (value,) = term.decode(np.array([typical]))
            is_date = isinstance(value, np.datetime64)
            fixed[term.name] = moment(value) if is_date else value if isinstance(value, str) else float(value)
    return BestSettings(fixed=fixed)


def best_answer(project: Project, run: Run) -> Answer[BestSetting]:
    fitted = fit_answer(project, run)
    fit = fitted.result
    table = ready_table(project, run)
    settings = (project.choices.best or propose_best(fit, table.roles)).among(fit.inputs)
    best = run("Looking for the best setting", best_setting, fit, **arguments(settings))
    story = run("Judging the setting", best_story, best, run("Checking the fit", fit_story, fit))
    advice = (
        "Try this setting on a small scale first: the fit shows what went together, not what a change does."
    )

    def details() -> Details:
        frame = table.frame
        names = [term.name for term in ranked_inputs(fit)]
        values = [setting_words(best, name).strip("“”") for name in names]
        setting = pd.DataFrame({"Input": list(map(str, names)), "Best setting": values})
        numbers = row_numbers(fit, frame)[pd.Index(fit.positions).get_indexer(best.nearest.index)]
        nearest = frame.iloc[best.nearest.index][[fit.settings.target, *names]]
        tables = {"Best setting": setting, "Nearest rows": beside(nearest, {"Row": numbers}, first=True)}
        return Details(tables=tables, brief=setting)

    return Answer(
        question=f"Which setting is best for {quoted(fit.settings.target)}?",
        headline=story.answer,
        chart=Chart("The best setting", run("Drawing the setting", best_figure, best), NOT_A_CAUSE),
        grade=story.grade,
        reason=story.checks[0].text if story.grade == "good" else story.reason,
        notes=(*best_notes(best), *fitted.notes),
        checks=story.checks,
        advice="Do not act on this setting." if story.grade == "poor" else advice,
        result=best,
        settings={**fitted.settings, "best": settings},
        calls=(*fitted.calls, Call("best", "best_setting", [Code("fit")], given(settings))),
        printed=("best.setting", "best.estimate, best.lower, best.upper"),
        elaborate=details,
    )
